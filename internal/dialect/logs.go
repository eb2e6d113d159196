package dialect

import "sync"

// knownLogs is built on first use and never changed.
var knownLogs = sync.OnceValue(func() []log {
	return append(plainLogs(),
		sysmon(), security(), system(), powerShell(), classicPowerShell(),
		localSessions(), remoteConnections(), remoteDesktopClient(),
		taskScheduler(), defender(), wmi(), bits(), kernelFile(),
	)
})

// plainLogs are those that only rules read. Where Sigma's taxonomy misspells
// a channel, both its spelling and Windows' are listed.
func plainLogs() []log {
	const windows = "Microsoft-Windows-"
	plain := func(service string, channels ...string) log {
		return log{services: []string{service}, channels: channels}
	}
	return []log{
		plain("application", "Application"),
		plain("application-experience", windows+"Application-Experience/Program-Telemetry",
			windows+"Application-Experience/Program-Compatibility-Assistant"),
		plain("applocker", windows+"AppLocker/MSI and Script", windows+"AppLocker/EXE and DLL",
			windows+"AppLocker/Packaged app-Deployment", windows+"AppLocker/Packaged app-Execution"),
		plain("appmodel-runtime", windows+"AppModel-Runtime/Admin"),
		plain("appxdeployment-server", windows+"AppXDeploymentServer/Operational"),
		plain("appxpackaging-om", windows+"AppxPackaging/Operational"),
		plain("bitlocker", windows+"BitLocker/BitLocker Management"),
		plain("capi2", windows+"CAPI2/Operational"),
		plain("certificateservicesclient-lifecycle-system", windows+"CertificateServicesClient-Lifecycle-System/Operational"),
		plain("codeintegrity-operational", windows+"CodeIntegrity/Operational"),
		plain("dhcp", windows+"DHCP-Server/Operational"),
		plain("diagnosis-scripted", windows+"Diagnosis-Scripted/Operational"),
		plain("dns-client", windows+"DNS Client Events/Operational", windows+"DNS-Client/Operational"),
		plain("dns-server", "DNS Server"),
		plain("dns-server-analytic", windows+"DNS-Server/Analytical", windows+"DNSServer/Analytical"),
		plain("dns-server-audit", windows+"DNS-Server/Audit", windows+"DNSServer/Audit"),
		plain("driver-framework", windows+"DriverFrameworks-UserMode/Operational"),
		plain("firewall-as", windows+"Windows Firewall With Advanced Security/Firewall"),
		plain("hyper-v-worker", windows+"Hyper-V-Worker", windows+"Hyper-V-Worker-Admin"),
		plain("iis-configuration", "Microsoft-IIS-Configuration/Operational"),
		plain("kernel-event-tracing", windows+"Kernel-EventTracing", windows+"Kernel-EventTracing/Admin"),
		plain("kernel-shimengine", windows+"Kernel-ShimEngine/Operational", windows+"Kernel-ShimEngine/Diagnostic"),
		plain("ldap", windows+"LDAP-Client/Debug"),
		plain("lsa-server", windows+"LSA/Operational"),
		plain("msexchange-management", "MSExchange Management"),
		plain("ntfs", windows+"Ntfs/Operational"),
		plain("ntlm", windows+"NTLM/Operational"),
		plain("openssh", "OpenSSH/Operational"),
		plain("printservice-admin", windows+"PrintService/Admin"),
		plain("printservice-operational", windows+"PrintService/Operational"),
		plain("security-mitigations", windows+"Security-Mitigations/Kernel Mode", windows+"Security-Mitigations/User Mode",
			windows+"Security-Mitigations/KernelMode", windows+"Security-Mitigations/UserMode"),
		plain("sense", windows+"SENSE/Operational"),
		plain("shell-core", windows+"Shell-Core/Operational"),
		plain("smbclient-connectivity", windows+"SmbClient/Connectivity"),
		plain("smbclient-security", windows+"SmbClient/Security"),
		plain("smbserver-connectivity", windows+"SMBServer/Connectivity"),
		plain("vhdmp", windows+"VHDMP/Operational", windows+"VHDMP-Operational"),
		{
			services: []string{"servicebus-client", "microsoft-servicebus-client"},
			channels: []string{"Microsoft-ServiceBus-Client", "Microsoft-ServiceBus-Client/Operational", "Microsoft-ServiceBus-Client/Admin"},
		},
	}
}

// kernelFile is a trace provider, which has a channel only when someone turns it on.
func kernelFile() log {
	return log{
		channels:  []string{"Microsoft-Windows-Kernel-File/Analytic"},
		providers: []string{"Microsoft-Windows-Kernel-File"},
		events: map[uint32]meaning{
			12: {categories: []string{"file_access"}},
			19: {categories: []string{"file_rename"}},
			27: {categories: []string{"file_rename"}},
		},
	}
}

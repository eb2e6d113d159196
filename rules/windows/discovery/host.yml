title: Current user or logged-on users looked up
id: d810b440-c218-4948-9b51-e4976055beee
description: Asking who they are, and who else is on the host, is among an intruder's first steps.
author: Lymer
tags: [attack.discovery, attack.t1033]
logsource: {product: windows, category: process_creation}
detection:
  program:
    - Image|endswith: ['\whoami.exe', '\quser.exe', '\qwinsta.exe']
    - OriginalFileName: ['whoami.exe', 'quser.exe', 'qwinsta.exe']
  query:
    Image|endswith: '\query.exe'
    CommandLine|contains: [' user', ' session']
  condition: program or query
level: low
cases:
  match:
    - {Image: 'C:\Windows\System32\whoami.exe', CommandLine: 'whoami /all'}
  ignore:
    - {Image: 'C:\Windows\System32\query.exe', CommandLine: 'query.exe termserver'}
---
title: System details listed
id: 1e59109a-1822-4627-b094-63cb87f023d4
description: The version, patches and hardware of a host tell an intruder which exploits and tools will work.
author: Lymer
tags: [attack.discovery, attack.t1082]
logsource: {product: windows, category: process_creation}
detection:
  program:
    - Image|endswith: ['\systeminfo.exe', '\hostname.exe']
    - OriginalFileName: ['sysinfo.exe', 'hostname.exe']
  query:
    - Image|endswith: '\wmic.exe'
      CommandLine|contains:
        - ' os '
        - ' qfe'
        - ' computersystem'
        - ' bios'
        - ' cpu '
        - ' baseboard'
        - 'logicaldisk'
        - 'diskdrive'
    - Image|endswith: '\reg.exe'
      CommandLine|contains: ['query*MachineGuid', 'query*\Disk\Enum']
    - CommandLine|contains: ['Get-ComputerInfo', 'Get-HotFix']
  filter_installed:
    ParentImage|startswith: ['C:\Program Files\', 'C:\Program Files (x86)\']
  condition: (program or query) and not filter_installed
level: low
cases:
  match:
    - {Image: 'C:\Windows\System32\systeminfo.exe', CommandLine: 'systeminfo'}
  ignore:
    - {Image: 'C:\Windows\System32\wbem\wmic.exe', CommandLine: 'wmic printer list brief'}
---
title: Network configuration listed
id: 29e36f36-ed7c-404e-9501-3c42fbf747ca
description: Addresses, routes and firewall rules show where the host is and what it can reach.
author: Lymer
tags: [attack.discovery, attack.t1016]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    - Image|endswith: ['\ipconfig.exe', '\getmac.exe', '\nbtstat.exe']
    - Image|endswith: '\route.exe'
      CommandLine|contains: 'print'
    - Image|endswith: '\arp.exe'
      CommandLine|contains|windash: ' -a'
    - Image|endswith: '\netsh.exe'
      CommandLine|contains: ' show '
    - Image|endswith: '\net.exe'
      CommandLine|contains: ' config'
  filter_change:
    CommandLine|contains: ['/renew', '/release', '/flushdns', '/registerdns']
  filter_installed:
    ParentImage|startswith: ['C:\Program Files\', 'C:\Program Files (x86)\']
  condition: selection and not 1 of filter_*
level: low
cases:
  match:
    - {Image: 'C:\Windows\System32\ipconfig.exe', CommandLine: 'ipconfig /all'}
  ignore:
    - {Image: 'C:\Windows\System32\ipconfig.exe', CommandLine: 'ipconfig /flushdns'}
---
title: Network connections listed
id: e282d766-e6c2-4db9-ac49-ca6f263640e6
description: Open connections and sessions show which other hosts this one works with.
author: Lymer
tags: [attack.discovery, attack.t1049]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    - Image|endswith: '\netstat.exe'
    - Image|endswith: '\net.exe'
      CommandLine|endswith: [' use', ' session', ' sessions']
    - CommandLine|contains: 'Get-NetTCPConnection'
  filter_installed:
    ParentImage|startswith: ['C:\Program Files\', 'C:\Program Files (x86)\']
  condition: selection and not filter_installed
level: low
cases:
  match:
    - {Image: 'C:\Windows\System32\netstat.exe', CommandLine: 'netstat -ano'}
  ignore:
    - {Image: 'C:\Windows\System32\net.exe', CommandLine: 'net use H: \\files-01\home'}
---
title: Running processes listed
id: 47c0088e-24e4-4e5a-931f-c8d96fcc0511
description: The process list shows security software, and processes worth injecting into.
author: Lymer
tags: [attack.discovery, attack.t1057]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    - Image|endswith: ['\tasklist.exe', '\qprocess.exe']
    - Image|endswith: '\wmic.exe'
      CommandLine|contains: ['process get', 'process list']
    - Image|endswith: '\powershell.exe'
      CommandLine|contains: 'Get-Process'
  filter_installed:
    ParentImage|startswith: ['C:\Program Files\', 'C:\Program Files (x86)\']
  condition: selection and not filter_installed
level: low
cases:
  match:
    - {Image: 'C:\Windows\System32\tasklist.exe', CommandLine: 'tasklist /v'}
  ignore:
    - {Image: 'C:\Windows\System32\taskmgr.exe', CommandLine: 'taskmgr.exe'}
---
title: Services listed
id: 713d974c-a164-4ea6-9199-e75b179e4c36
description: The list of services shows security software and ways to escalate.
author: Lymer
tags: [attack.discovery, attack.t1007]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    - Image|endswith: '\sc.exe'
      CommandLine|endswith: [' query', ' queryex', 'state= all']
    - Image|endswith: '\net.exe'
      CommandLine|endswith: ' start'
    - Image|endswith: '\tasklist.exe'
      CommandLine|contains: '/svc'
    - Image|endswith: '\wmic.exe'
      CommandLine|contains: ['service get', 'service list']
  condition: selection
level: low
cases:
  match:
    - {Image: 'C:\Windows\System32\sc.exe', CommandLine: 'sc query state= all'}
  ignore:
    - {Image: 'C:\Windows\System32\sc.exe', CommandLine: 'sc query Spooler'}
---
title: Security software looked up
id: 0adcd492-3c26-405f-827d-0dc0ec71a71b
description: >-
  The command asks which antivirus or monitoring agent is installed, which few people but intruders need to ask.
author: Lymer
tags: [attack.discovery, attack.t1518.001]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    - CommandLine|contains: ['AntiVirusProduct', '\SecurityCenter2', '/SecurityCenter2']
    - Image|endswith: ['\findstr.exe', '\find.exe']
      CommandLine|contains: ['sysmon', 'defender', 'msmpeng', 'virus', 'cylance', 'falcon', 'sentinel', 385201]
  condition: selection
falsepositives:
  - Inventory scripts.
level: medium
cases:
  match:
    - Image: 'C:\Windows\System32\wbem\wmic.exe'
      CommandLine: 'wmic /namespace:\\root\SecurityCenter2 path AntiVirusProduct get displayName'
  ignore:
    - {Image: 'C:\Windows\System32\findstr.exe', CommandLine: 'findstr error setup.log'}
---
title: Installed software listed
id: fede983c-5438-41be-851b-9ebe9494a50a
description: The list of installed programs shows what can be exploited and what holds secrets.
author: Lymer
tags: [attack.discovery, attack.t1518]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    - Image|endswith: '\wmic.exe'
      CommandLine|contains: ['product get', 'product list']
    - CommandLine|contains: ['query*\CurrentVersion\Uninstall', 'Get-ItemProperty*\CurrentVersion\Uninstall']
  condition: selection
level: low
cases:
  match:
    - {Image: 'C:\Windows\System32\wbem\wmic.exe', CommandLine: 'wmic product get name'}
  ignore:
    - {Image: 'C:\Windows\System32\wbem\wmic.exe', CommandLine: 'wmic printer get name'}
---
title: Registry queried from a shell
id: 62ec315b-6efe-4b28-ad4c-e5d9ae4397b1
description: Reading the registry shows a host's settings, software and autostart entries.
author: Lymer
tags: [attack.discovery, attack.t1012]
logsource: {product: windows, category: process_creation}
detection:
  program:
    - Image|endswith: '\reg.exe'
    - OriginalFileName: 'reg.exe'
  selection:
    CommandLine|contains: ' query '
  filter_installed:
    ParentImage|startswith: ['C:\Program Files\', 'C:\Program Files (x86)\']
  condition: program and selection and not filter_installed
level: low
cases:
  match:
    - Image: 'C:\Windows\System32\reg.exe'
      CommandLine: 'reg query HKLM\SOFTWARE\Microsoft\Windows\CurrentVersion\Run'
  ignore:
    - {Image: 'C:\Windows\System32\reg.exe', CommandLine: 'reg import a.reg'}
---
title: Folders listed recursively
id: 89327e08-cf67-413b-99c2-31f9b91ae3f1
description: Walking a drive or a profile is how an intruder finds what is worth taking.
author: Lymer
tags: [attack.discovery, attack.t1083]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    - Image|endswith: '\cmd.exe'
      CommandLine|contains: ['dir /s', 'dir * /s']
    - Image|endswith: '\tree.com'
    - Image|endswith: '\where.exe'
      CommandLine|contains|windash: ' -r '
    - Image|endswith: '\powershell.exe'
      CommandLine|contains: ['Get-ChildItem*-Recurse', 'gci *-Recurse', 'ls *-Recurse']
  filter_installed:
    ParentImage|startswith: ['C:\Program Files\', 'C:\Program Files (x86)\']
  condition: selection and not filter_installed
level: low
cases:
  match:
    - {Image: 'C:\Windows\System32\cmd.exe', CommandLine: 'cmd /c dir C:\Users /s /b'}
  ignore:
    - {Image: 'C:\Windows\System32\cmd.exe', CommandLine: 'cmd /c dir'}
---
title: Time zone or language looked up
id: e6d048a3-7870-4958-a459-c8ce5f2d1380
description: Malware checks where a host is before deciding whether and when to run.
author: Lymer
tags: [attack.discovery, attack.t1124, attack.t1614.001]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    - Image|endswith: '\net.exe'
      CommandLine|contains: ' time'
    - Image|endswith: '\w32tm.exe'
      CommandLine|contains: '/tz'
    - Image|endswith: '\tzutil.exe'
      CommandLine|contains: '/g'
    - Image|endswith: '\reg.exe'
      CommandLine|contains: 'query*\Nls\Language'
  condition: selection
level: low
cases:
  match:
    - {Image: 'C:\Windows\System32\net.exe', CommandLine: 'net time \\dc-02'}
  ignore:
    - {Image: 'C:\Windows\System32\w32tm.exe', CommandLine: 'w32tm /resync'}
---
title: PowerShell checks for security software or a virtual machine
id: 394754f3-0e3c-484f-9a4c-186ab4ce16c3
description: The script asks which antivirus is installed, or for hardware that virtual machines lack.
author: Lymer
tags: [attack.discovery, attack.t1518.001, attack.t1497.001]
logsource: {product: windows, category: ps_script}
detection:
  selection:
    ScriptBlockText|contains: ['AntiVirusProduct', 'MSAcpi_ThermalZoneTemperature']
  condition: selection
falsepositives:
  - Inventory scripts.
level: low
cases:
  match:
    - {ScriptBlockText: 'Get-CimInstance -Namespace root/SecurityCenter2 -ClassName AntiVirusProduct'}
  ignore:
    - {ScriptBlockText: 'Get-CimInstance Win32_Printer'}

package json

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"lymer/internal/event"
)

var beatHeaders = map[string]string{
	"winlog.event_id": "EventID", "winlog.channel": "Channel", "winlog.computer_name": "Computer",
	"winlog.provider_name": "Provider_Name", "winlog.provider_guid": "Provider_Guid", "winlog.record_id": "EventRecordID",
	"winlog.process.pid": "Execution_ProcessID", "winlog.process.thread.id": "Execution_ThreadID",
	"winlog.user.identifier": "Security_UserID", "user.identifier": "Security_UserID",
	"winlog.activity_id": "Correlation_ActivityID", "winlog.version": "Version", "log.level": "Level",
}

func beatMeaning(dotted string) meaning {
	if header, known := beatHeaders[dotted]; known {
		return meaning{name: event.NewName(header, event.Header)}
	}
	for _, section := range []string{"event_data.", "user_data."} {
		if name, ok := strings.CutPrefix(strings.TrimPrefix(dotted, "winlog."), section); ok {
			return meaning{name: event.NewName(name, event.Payload)}
		}
	}
	return meaning{name: event.NewName(dotted, event.Envelope)}
}

// A move is a payload field that Winlogbeat's modules take out and file under an ECS name.
type move struct {
	name *event.Name
	to   event.Key
}

func moves(pairs ...string) (list []move) {
	for _, pair := range pairs {
		name, to, _ := strings.Cut(pair, " ")
		list = append(list, move{event.NewName(name, event.Payload), event.KeyOf(to)})
	}
	return list
}

var (
	// Sysmon's events 8 and 10 call the acting process the source.
	sysmonSourceMoves = moves("SourceImage process.executable", "SourceProcessId process.pid", "SourceProcessGuid process.entity_id")
	sysmonActorMoves  = moves("Image process.executable", "ProcessId process.pid", "ProcessGuid process.entity_id")
	sysmonMoves       = map[uint32][]move{
		1: moves("CommandLine process.command_line", "CurrentDirectory process.working_directory",
			"ParentImage process.parent.executable", "ParentCommandLine process.parent.command_line",
			"ParentProcessId process.parent.pid", "ParentProcessGuid process.parent.entity_id",
			"OriginalFileName process.pe.original_file_name", "Description process.pe.description",
			"Product process.pe.product", "Company process.pe.company", "FileVersion process.pe.file_version"),
		3: moves("SourceIp source.ip", "SourcePort source.port", "SourceHostname source.domain", "Protocol network.transport",
			"DestinationIp destination.ip", "DestinationPort destination.port", "DestinationHostname destination.domain"),
		2: fileMove, 11: fileMove, 15: fileMove, 23: fileMove, 26: fileMove,
		6: imageMove, 7: imageMove,
		12: registryMove, 13: registryMove, 14: registryMove,
		17: pipeMove, 18: pipeMove,
		22: moves("QueryName dns.question.name"),
	}
	fileMove     = moves("TargetFilename file.path")
	imageMove    = moves("ImageLoaded file.path", "OriginalFileName file.pe.original_file_name")
	registryMove = moves("TargetObject registry.path")
	pipeMove     = moves("PipeName file.name")

	newProcessMoves = moves("NewProcessName process.executable", "NewProcessId process.pid",
		"CommandLine process.command_line", "ParentProcessName process.parent.executable")
	securityMoves = moves("ProcessName process.executable", "ProcessId process.pid",
		"IpAddress source.ip", "IpPort source.port", "WorkstationName source.domain")
	scriptMoves = moves("ScriptBlockText powershell.file.script_block_text", "ScriptBlockId powershell.file.script_block_id", "Path file.path")

	userName                      = event.NewName("User", event.Payload)
	ecsUser, ecsDomain            = event.KeyOf("user.name"), event.KeyOf("user.domain")
	ecsNetworkDirection           = event.KeyOf("network.direction")
	payloadName, contextName      = event.NewName("Payload", event.Payload), event.NewName("ContextInfo", event.Payload)
	hashesName, detailsName       = event.NewName("Hashes", event.Payload), event.NewName("Details", event.Payload)
	ecsInvocation, ecsCommandLine = event.KeyOf("powershell.command.invocation_details.value"), event.KeyOf("process.command_line")
	ecsData, ecsDataType          = event.KeyOf("registry.data.strings"), event.KeyOf("registry.data.type")
	processHashes                 = moves("SHA1 process.hash.sha1", "MD5 process.hash.md5", "SHA256 process.hash.sha256", "IMPHASH process.pe.imphash")
	fileHashes                    = moves("SHA1 file.hash.sha1", "MD5 file.hash.md5", "SHA256 file.hash.sha256", "IMPHASH file.pe.imphash")
	initiatedName                 = event.NewName("Initiated", event.Payload)
)

// restoreMoved puts back what the modules moved, so that rules find it under Windows' names.
func restoreMoved(e *event.Event) {
	restore := func(list []move) {
		for _, m := range list {
			if e.Field(m.name.Key) == nil {
				e.Alias(m.name, m.to)
			}
		}
	}
	switch {
	case isSysmon(e):
		if e.Code == 8 || e.Code == 10 {
			restore(sysmonSourceMoves)
		} else {
			restore(sysmonActorMoves)
		}
		restore(sysmonMoves[e.Code])
		if domain := e.Get(ecsDomain); domain != "" && e.Field(userName.Key) == nil {
			e.AddText(userName, e.Join(domain, `\`, e.Get(ecsUser)))
		}
		restoreHashes(e)
		if e.Code == 13 && e.Field(detailsName.Key) == nil {
			restoreRegistryData(e)
		}
		if direction := e.Get(ecsNetworkDirection); e.Code == 3 && direction != "" && e.Field(initiatedName.Key) == nil {
			e.AddText(initiatedName, strconv.FormatBool(direction == "egress" || direction == "outbound"))
		}
	case e.Code == 4103 && e.Field(contextKey) == nil:
		payload, context, _ := strings.Cut(e.Get(event.RenderedMessage.Key), "\nContext:\n")
		context, _, _ = strings.Cut(context, "\nUser Data:")
		e.AddText(payloadName, cmp.Or(strings.TrimSpace(payload), e.Get(ecsInvocation)))
		e.AddText(contextName, cmp.Or(context, e.Join("Host Application = ", e.Get(ecsCommandLine))))
	case e.Code == 4104:
		restore(scriptMoves)
	case strings.EqualFold(e.Channel, "Security") && e.Code == 4688:
		restore(newProcessMoves)
	case strings.EqualFold(e.Channel, "Security"):
		restore(securityMoves)
	}
}

func restoreHashes(e *event.Event) {
	hashes, joined := fileHashes, ""
	if e.Code == 1 {
		hashes = processHashes
	}
	for _, m := range hashes {
		if hash := e.Get(m.to); hash != "" {
			joined = e.Join(joined, ",", m.name.Text, "=", hash)
		}
	}
	if joined != "" && e.Field(hashesName.Key) == nil {
		e.AddText(hashesName, joined[1:])
	}
}

// restoreRegistryData writes a number as Sysmon does.
func restoreRegistryData(e *event.Event) {
	number, err := strconv.ParseUint(e.Get(ecsData), 0, 64)
	switch kind := e.Get(ecsDataType); {
	case err == nil && strings.HasSuffix(kind, "DWORD"):
		e.AddText(detailsName, fmt.Sprintf("DWORD (0x%08x)", number))
	case err == nil && strings.HasSuffix(kind, "QWORD"):
		e.AddText(detailsName, fmt.Sprintf("QWORD (0x%08x-0x%08x)", number>>32, uint32(number)))
	default:
		e.Alias(detailsName, ecsData)
	}
}

title: Remote command with output sent to an admin share
id: bc3598b8-104e-4d9c-bff9-41903e72df7c
description: >-
  The shell's output is redirected to a file on the host's own admin share, which is how Impacket-style tools collect
  results.
author: Lymer
tags: [attack.lateral-movement, attack.t1021.002, attack.t1047]
logsource: {product: windows, category: process_creation}
detection:
  program:
    - Image|endswith: '\cmd.exe'
    - OriginalFileName: 'cmd.exe'
  selection:
    CommandLine|contains:
      - '> \\\\127.0.0.1\\*$'
      - '>\\\\127.0.0.1\\*$'
      - '> \\\\localhost\\*$'
      - '> \\\\%COMPUTERNAME%\\*$'
  condition: program and selection
level: high
cases:
  match:
    - Image: 'C:\Windows\System32\cmd.exe'
      CommandLine: 'cmd.exe /Q /c whoami 1> \\127.0.0.1\ADMIN$\__1700000000.1 2>&1'
  ignore:
    - {Image: 'C:\Windows\System32\cmd.exe', CommandLine: 'cmd.exe /c dir > \\files-01\reports\list.txt'}
---
title: PsExec-like service installed
id: 164bc5fb-92da-44fc-af52-7f168da347ee
description: A service's program was copied to the admin share and started from afar, as PsExec and its imitators do.
author: Lymer
tags: [attack.lateral-movement, attack.t1021.002, attack.t1569.002]
logsource: {product: windows, service: system}
detection:
  selection:
    Provider_Name: 'Service Control Manager'
    EventID: 7045
  known:
    - ServiceName|contains: ['PSEXESVC', 'PAExec', 'RemComSvc', 'csexecsvc', 'winexesvc']
    - ImagePath|contains: ['\ADMIN$\', '\C$\', '\PSEXESVC']
  root:
    ImagePath|re|i: '^"?(%systemroot%|%windir%)\\[^\\]+\.exe'
  condition: selection and (known or root)
falsepositives:
  - Administrators using PsExec.
level: medium
cases:
  match:
    - EventID: 7045
      Provider_Name: 'Service Control Manager'
      ServiceName: 'hTqa'
      ImagePath: '%systemroot%\pWkzRtBn.exe'
  ignore:
    - EventID: 7045
      Provider_Name: 'Service Control Manager'
      ServiceName: 'Fax'
      ImagePath: '%systemroot%\system32\fxssvc.exe'
---
title: Program started by a PsExec-like service
id: f87561b0-8314-4a1b-8285-2b01e5037028
description: A remote execution service started this program on behalf of someone on another host.
author: Lymer
tags: [attack.lateral-movement, attack.t1021.002, attack.t1569.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith: ['\PSEXESVC.exe', '\PAExec-*.exe', '\RemComSvc.exe', '\csexecsvc.exe', '\winexesvc.exe']
  condition: selection
falsepositives:
  - Administrators using PsExec.
level: medium
cases:
  match:
    - {Image: 'C:\Windows\System32\cmd.exe', CommandLine: 'cmd.exe', ParentImage: 'C:\Windows\PSEXESVC.exe'}
  ignore:
    - {Image: 'C:\Windows\System32\cmd.exe', CommandLine: 'cmd.exe', ParentImage: 'C:\Windows\explorer.exe'}
---
title: PsExec aimed at another host
id: 4e7755cb-eaa3-4bab-aaf6-6cf96355ccac
description: PsExec copies a service to the remote host and runs a command through it.
author: Lymer
tags: [attack.lateral-movement, attack.t1021.002, attack.t1569.002]
logsource: {product: windows, category: process_creation}
detection:
  program:
    - Image|endswith: ['\psexec.exe', '\psexec64.exe', '\paexec.exe']
    - OriginalFileName: ['psexec.c', 'paexec.exe']
  selection:
    CommandLine|contains: [' \\\\', ' @']
  condition: program and selection
falsepositives:
  - Administrators using PsExec.
level: medium
cases:
  match:
    - {Image: 'C:\Tools\psexec.exe', CommandLine: 'C:\Tools\psexec.exe \\files-01 -s cmd'}
  ignore:
    - {Image: 'C:\Tools\psexec.exe', CommandLine: 'C:\Tools\psexec.exe /?'}
---
title: Remote shell pipes opened over SMB
id: 100b566e-004d-4072-ac2c-c9623a1ad07d
description: >-
  A client opened the standard input and output pipes of a PsExec-like service, whatever that service was renamed to.
author: Lymer
tags: [attack.lateral-movement, attack.t1021.002, attack.t1569.002]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 5145
    ShareName|endswith: '\IPC$'
    RelativeTargetName|contains: ['-stdin', '-stdout', 'RemCom_', 'PSEXESVC']
  condition: selection
falsepositives:
  - Administrators using PsExec.
level: medium
cases:
  match:
    - {EventID: 5145, ShareName: '\\*\IPC$', RelativeTargetName: 'upd-WS14-4120-stdin'}
  ignore:
    - {EventID: 5145, ShareName: '\\*\IPC$', RelativeTargetName: 'srvsvc'}
---
title: Remote shell service created its pipes
id: 24d695db-810c-4633-ad39-44fe5357f537
description: These named pipes carry the input and output of a PsExec-like remote shell.
author: Lymer
tags: [attack.lateral-movement, attack.t1021.002, attack.t1569.002]
logsource: {product: windows, category: pipe_created}
detection:
  selection:
    PipeName|contains: ['-stdin', '\RemCom_', '\PSEXESVC', '\PAExec', '\csexecsvc']
  condition: selection
falsepositives:
  - Administrators using PsExec.
level: medium
cases:
  match:
    - {PipeName: '\upd-WS14-4120-stdin'}
  ignore:
    - {PipeName: '\wkssvc'}
---
title: Service control or task scheduler reached over SMB
id: 1a84f30a-09d1-46ee-80c3-b36ae4a1d551
description: A user on another host opened the pipe through which services or tasks are created.
author: Lymer
tags: [attack.lateral-movement, attack.t1021.002, attack.t1569.002]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 5145
    ShareName|endswith: '\IPC$'
    RelativeTargetName: ['svcctl', 'atsvc']
  filter_machines:
    - SubjectUserName|endswith: '$'
    - IpAddress: ['127.0.0.1', '::1']
  condition: selection and not filter_machines
falsepositives:
  - Remote administration and monitoring.
level: low
cases:
  match:
    - {EventID: 5145, ShareName: '\\*\IPC$', RelativeTargetName: 'svcctl', SubjectUserName: 'ana'}
  ignore:
    - {EventID: 5145, ShareName: '\\*\IPC$', RelativeTargetName: 'svcctl', SubjectUserName: 'MON-01$'}
---
title: Service, task or process created on another host
id: cb62b9cf-1f18-4515-99bd-53aef965b508
description: A built-in tool was pointed at a remote host to make it run something.
author: Lymer
tags: [attack.lateral-movement, attack.t1021, attack.t1570]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    - Image|endswith: '\sc.exe'
      CommandLine|contains: [' \\\\* create ', ' \\\\* config ', ' \\\\* start ']
    - Image|endswith: '\schtasks.exe'
      CommandLine|contains|all: ['/s ', '/tn ']
      CommandLine|contains: ['/create', '/run', '/change']
    - Image|endswith: '\wmic.exe'
      CommandLine|contains|all: ['/node:', 'call']
    - Image|endswith: '\at.exe'
      CommandLine|contains: ' \\\\'
  condition: selection
falsepositives:
  - Remote administration.
level: medium
cases:
  match:
    - {Image: 'C:\Windows\System32\sc.exe', CommandLine: 'sc \\files-01 create upd binPath= C:\Windows\u.exe'}
  ignore:
    - {Image: 'C:\Windows\System32\sc.exe', CommandLine: 'sc \\files-01 query'}

title: Handler of an auto-elevating program hijacked
id: a077a9c5-b649-4d0e-963a-5ce54c7093be
description: Some Windows programs elevate without a prompt and then run whatever these per-user keys name.
author: Lymer
tags: [attack.privilege-escalation, attack.t1548.002]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|startswith: 'HKU\'
  key:
    - TargetObject|contains:
        - 'Classes\ms-settings\shell\open\command'
        - 'Classes\mscfile\shell\open\command'
        - 'Classes\exefile\shell\runas\command'
        - 'Classes\exefile\shell\open\command'
        - 'Classes\Folder\shell\open\command'
        - 'Classes\Launcher.SystemSettings\shell\open\command'
        - 'Classes\ms-settings\CurVer'
        - '\App Paths\control.exe'
    - TargetObject|endswith: ['\Environment\windir', '\Environment\systemroot']
  condition: selection and key
level: high
cases:
  match:
    - {TargetObject: 'HKU\S-1-5-21-1-2-3-1104_Classes\ms-settings\shell\open\command\(Default)'}
  ignore:
    - {TargetObject: 'HKU\S-1-5-21-1-2-3-1104_Classes\txtfile\shell\open\command\(Default)'}
---
title: Elevation handler hijacked from the command line
id: 0279e94c-800e-4049-b827-9eb6129ae753
description: The command writes one of the per-user keys that auto-elevating programs take their next command from.
author: Lymer
tags: [attack.privilege-escalation, attack.t1548.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|contains:
      - '\ms-settings\shell\open\command'
      - '\mscfile\shell\open\command'
      - '\exefile\shell\runas\command'
      - 'Classes\Folder\shell\open\command'
  filter_read:
    CommandLine|contains: ['reg query', 'reg.exe query']
  condition: selection and not filter_read
level: high
cases:
  match:
    - Image: 'C:\Windows\System32\reg.exe'
      CommandLine: 'reg add HKCU\Software\Classes\ms-settings\shell\open\command /d cmd.exe /f'
  ignore:
    - Image: 'C:\Windows\System32\reg.exe'
      CommandLine: 'reg query HKCU\Software\Classes\ms-settings\shell\open\command'
---
title: Auto-elevating program started a shell
id: eef3117e-6941-4e2f-8993-70b3ec82614d
description: >-
  A Windows program that elevates without a prompt ran an interpreter or a user's file, so User Account Control was
  bypassed.
author: Lymer
tags: [attack.privilege-escalation, attack.t1548.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith:
      - '\fodhelper.exe'
      - '\computerdefaults.exe'
      - '\eventvwr.exe'
      - '\sdclt.exe'
      - '\wsreset.exe'
      - '\slui.exe'
      - '\changepk.exe'
      - '\CompMgmtLauncher.exe'
      - '\sysprep.exe'
      - '\cliconfg.exe'
      - '\pkgmgr.exe'
      - '\consent.exe'
      - '\msconfig.exe'
  child:
    - Image|endswith:
        - '\cmd.exe'
        - '\powershell.exe'
        - '\pwsh.exe'
        - '\wscript.exe'
        - '\cscript.exe'
        - '\mshta.exe'
        - '\regsvr32.exe'
    - Image|contains: [':\Users\', ':\ProgramData\', '\Windows\Temp\', ':\Temp\', ':\PerfLogs\']
  condition: selection and child
level: high
cases:
  match:
    - {Image: 'C:\Windows\System32\cmd.exe', CommandLine: 'cmd.exe', ParentImage: 'C:\Windows\System32\fodhelper.exe'}
  ignore:
    - Image: 'C:\Windows\System32\mmc.exe'
      CommandLine: 'mmc.exe eventvwr.msc'
      ParentImage: 'C:\Windows\System32\eventvwr.exe'
---
title: Elevated COM object started a program
id: ec0b64f1-2220-42b6-aba0-dd4d9a33baff
description: >-
  The connection manager's and colour manager's COM objects elevate without a prompt and will run any command.
author: Lymer
tags: [attack.privilege-escalation, attack.t1548.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith: '\dllhost.exe'
    ParentCommandLine|contains:
      - '3E5FC7F9-9A51-4367-9063-A120244FBEC7'
      - 'D2E7041B-2927-42fb-8E9F-7CE93B6DC937'
      - '3E000D72-A845-4CD9-BD83-80C07C3B881F'
  condition: selection
level: high
cases:
  match:
    - Image: 'C:\Windows\System32\cmd.exe'
      CommandLine: 'cmd.exe'
      ParentImage: 'C:\Windows\System32\dllhost.exe'
      ParentCommandLine: 'DllHost.exe /Processid:{3E5FC7F9-9A51-4367-9063-A120244FBEC7}'
  ignore:
    - Image: 'C:\Windows\System32\cmd.exe'
      CommandLine: 'cmd.exe'
      ParentImage: 'C:\Windows\System32\dllhost.exe'
      ParentCommandLine: 'DllHost.exe /Processid:{00000000-1111-2222-3333-444444444444}'
---
title: Program run from a mock Windows folder
id: 10d8e8f0-5d33-4023-a338-3d9b64e0fcc3
description: A folder named "Windows " with a trailing space passes the check for trusted locations.
author: Lymer
tags: [attack.privilege-escalation, attack.t1548.002, attack.t1036.005]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|contains: ':\Windows \'
  condition: selection
level: high
cases:
  match:
    - {Image: 'C:\Windows \System32\winsat.exe', CommandLine: '"C:\Windows \System32\winsat.exe" formal'}
  ignore:
    - {Image: 'C:\Windows\System32\winsat.exe', CommandLine: 'winsat.exe formal'}
---
title: User Account Control switched off
id: 76c3ff05-bb7f-4cc5-a77c-3b880374979a
description: >-
  Administrators' programs now elevate with no prompt, or local administrators keep full rights over the network.
author: Lymer
tags: [attack.privilege-escalation, attack.t1548.002, attack.t1112]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    - TargetObject|endswith:
        - '\Policies\System\EnableLUA'
        - '\Policies\System\ConsentPromptBehaviorAdmin'
        - '\Policies\System\PromptOnSecureDesktop'
      Details: 'DWORD (0x00000000)'
    - TargetObject|endswith: '\Policies\System\LocalAccountTokenFilterPolicy'
      Details: 'DWORD (0x00000001)'
  filter_policy:
    Image: 'C:\Windows\System32\svchost.exe'
  condition: selection and not filter_policy
falsepositives:
  - Set-up scripts for test machines.
level: medium
cases:
  match:
    - TargetObject: 'HKLM\SOFTWARE\Microsoft\Windows\CurrentVersion\Policies\System\EnableLUA'
      Details: 'DWORD (0x00000000)'
  ignore:
    - TargetObject: 'HKLM\SOFTWARE\Microsoft\Windows\CurrentVersion\Policies\System\EnableLUA'
      Details: 'DWORD (0x00000001)'
---
title: Shell writes to a named pipe to lend its token
id: 1da1c502-da3a-4b90-9edc-fc03bbc01fed
description: A service echoes into a pipe so that the pipe's owner can impersonate SYSTEM, the classic "getsystem".
author: Lymer
tags: [attack.privilege-escalation, attack.t1134.001]
logsource: {product: windows, category: process_creation}
detection:
  program:
    - Image|endswith: '\cmd.exe'
    - OriginalFileName: 'cmd.exe'
  selection:
    CommandLine|contains|all: ['echo', '>', '\\\\.\pipe\']
  condition: program and selection
level: high
cases:
  match:
    - {Image: 'C:\Windows\System32\cmd.exe', CommandLine: 'cmd.exe /c echo abcdef > \\.\pipe\abcdef'}
  ignore:
    - {Image: 'C:\Windows\System32\cmd.exe', CommandLine: 'cmd.exe /c echo done > log.txt'}
---
title: Service account's process became SYSTEM
id: 1ff088e6-d808-4ede-b566-1b79694476ff
description: >-
  A web or database service account started a shell as SYSTEM, as impersonation exploits of the "potato" family do.
author: Lymer
tags: [attack.privilege-escalation, attack.t1134.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    IntegrityLevel: 'System'
    User|endswith: '\SYSTEM'
    ParentUser|contains: ['IIS APPPOOL\', 'NT SERVICE\', '\NETWORK SERVICE', '\LOCAL SERVICE']
    Image|endswith: ['\cmd.exe', '\powershell.exe', '\pwsh.exe', '\whoami.exe']
  filter_wmi:
    ParentImage: 'C:\Windows\System32\wbem\WmiPrvSE.exe'
  condition: selection and not filter_wmi
level: high
cases:
  match:
    - Image: 'C:\Windows\System32\cmd.exe'
      CommandLine: 'cmd.exe'
      IntegrityLevel: 'System'
      User: 'NT AUTHORITY\SYSTEM'
      ParentUser: 'IIS APPPOOL\Site'
  ignore:
    - Image: 'C:\Windows\System32\cmd.exe'
      CommandLine: 'cmd.exe'
      IntegrityLevel: 'System'
      User: 'NT AUTHORITY\SYSTEM'
      ParentUser: 'NT AUTHORITY\SYSTEM'
---
title: Pipe named to catch a privileged client
id: 1fe11d9e-8abb-4d7f-84e1-e37869af78e9
description: >-
  A pipe whose path ends like the spooler's or the endpoint mapper's tricks a SYSTEM service into connecting, so that
  it can be impersonated.
author: Lymer
tags: [attack.privilege-escalation, attack.t1134.001]
logsource: {product: windows, category: pipe_created}
detection:
  selection:
    PipeName: ['\\*\pipe\spoolss', '\\*\pipe\epmapper', '\\*\pipe\srvsvc']
  condition: selection
level: high
cases:
  match:
    - {PipeName: '\a1b2\pipe\spoolss'}
  ignore:
    - {PipeName: '\spoolss'}
---
title: Identity checked from a SYSTEM shell
id: 078c4b8f-8198-4ebe-8de2-ef454b3bc7bc
description: whoami ran as SYSTEM, which is how an intruder confirms that an escalation worked.
author: Lymer
tags: [attack.privilege-escalation, attack.t1134, attack.t1033]
logsource: {product: windows, category: process_creation}
detection:
  program:
    - Image|endswith: '\whoami.exe'
    - OriginalFileName: 'whoami.exe'
  selection:
    IntegrityLevel: 'System'
  condition: program and selection
falsepositives:
  - Management agents' scripts.
level: medium
cases:
  match:
    - {Image: 'C:\Windows\System32\whoami.exe', CommandLine: 'whoami', IntegrityLevel: 'System'}
  ignore:
    - {Image: 'C:\Windows\System32\whoami.exe', CommandLine: 'whoami', IntegrityLevel: 'Medium'}
---
title: PowerShell borrows another process's token
id: 6bb8c27f-f1dc-42e3-b336-1d5bd5599a4d
description: The script duplicates a token and acts or starts a process with it.
author: Lymer
tags: [attack.privilege-escalation, attack.t1134.001]
logsource: {product: windows, category: ps_script}
detection:
  take:
    ScriptBlockText|contains: ['DuplicateToken', 'OpenProcessToken']
  use:
    ScriptBlockText|contains: ['ImpersonateLoggedOnUser', 'CreateProcessWithToken', 'SetThreadToken']
  condition: take and use
level: high
cases:
  match:
    - {ScriptBlockText: '$a::DuplicateToken($t,2,[ref]$d); $a::SetThreadToken(0,$d)'}
  ignore:
    - {ScriptBlockText: '$a::OpenProcessToken($h,8,[ref]$t)'}
---
title: Program started as another user with runas
id: 904cae38-f92f-4c23-9a38-6b68c54fc009
description: The command uses another account's password, or one saved earlier.
author: Lymer
tags: [attack.privilege-escalation, attack.t1134.002]
logsource: {product: windows, category: process_creation}
detection:
  program:
    - Image|endswith: '\runas.exe'
    - OriginalFileName: 'runas.exe'
  selection:
    CommandLine|contains|windash: [' -user:', ' -savecred', ' -netonly']
  condition: program and selection
falsepositives:
  - Administrators using their second account.
level: low
cases:
  match:
    - {Image: 'C:\Windows\System32\runas.exe', CommandLine: 'runas /user:corp\admin cmd'}
  ignore:
    - {Image: 'C:\Windows\System32\runas.exe', CommandLine: 'runas /showtrustlevels'}
---
title: SID history added to an account
id: 4320fd09-af3f-4384-99a7-84f22d52ff15
description: The account now carries another's identifier, and with it that account's rights.
author: Lymer
tags: [attack.privilege-escalation, attack.t1134.005]
logsource: {product: windows, service: security}
detection:
  selection:
    - EventID: [4765, 4766]
    - EventID: 4738
      SidHistory|contains: 'S-1-5-21-'
  condition: selection
falsepositives:
  - Domain migrations.
level: high
cases:
  match:
    - {EventID: 4765, TargetUserName: 'ana'}
  ignore:
    - {EventID: 4738, SidHistory: '-'}
---
title: Computer account renamed without its dollar sign
id: 19f7d722-7c05-4185-b719-71d0d33ce9d6
description: >-
  A computer named like a domain controller, less the final dollar sign, can be issued that controller's tickets.
author: Lymer
tags: [attack.privilege-escalation, attack.t1068, attack.t1098]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4781
    OldTargetUserName|endswith: '$'
  filter_computer:
    NewTargetUserName|endswith: '$'
  condition: selection and not filter_computer
level: high
cases:
  match:
    - {EventID: 4781, OldTargetUserName: 'WS-99$', NewTargetUserName: 'DC-02'}
  ignore:
    - {EventID: 4781, OldTargetUserName: 'WS-99$', NewTargetUserName: 'WS-98$'}
---
title: Privilege escalation tool started
id: 1d647ab0-ffe8-421a-a0b0-9a06abcb46fc
description: The program is a public tool that looks for, or exploits, a way to become SYSTEM.
author: Lymer
tags: [attack.privilege-escalation, attack.t1068]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    - Image|endswith: ['\winPEAS*.exe', 'Potato.exe', 'PotatoNG.exe', '\PrintSpoofer*.exe']
    - OriginalFileName:
        - 'winPEAS.exe'
        - 'SharpUp.exe'
        - 'Seatbelt.exe'
        - 'SweetPotato.exe'
        - 'GodPotato.exe'
        - 'Watson.exe'
  condition: selection
level: high
cases:
  match:
    - {Image: 'C:\Temp\a.exe', CommandLine: 'C:\Temp\a.exe', OriginalFileName: 'SharpUp.exe'}
  ignore:
    - {Image: 'C:\Tools\sharpen.exe', CommandLine: 'C:\Tools\sharpen.exe'}
---
title: Driver loaded from a writable folder
id: 00485b9d-3e94-4746-8899-7a22a8f97d1e
description: Intruders bring signed but vulnerable drivers to reach the kernel and blind security tools.
author: Lymer
tags: [attack.privilege-escalation, attack.t1068, attack.t1543.003]
logsource: {product: windows, category: driver_load}
detection:
  selection:
    ImageLoaded|contains: [':\Users\', ':\ProgramData\', '\Windows\Temp\', ':\Temp\', ':\PerfLogs\']
  filter_defender:
    ImageLoaded|startswith: 'C:\ProgramData\Microsoft\Windows Defender\'
  condition: selection and not filter_defender
falsepositives:
  - Hardware monitors and firmware updaters.
level: medium
cases:
  match:
    - {ImageLoaded: 'C:\Users\Public\hw.sys'}
  ignore:
    - {ImageLoaded: 'C:\Windows\System32\drivers\hw.sys'}
---
title: Print spooler staged a library as PrintNightmare does
id: c97a4d66-d9b9-42b4-9a01-d18d4ae54e00
description: >-
  The spooler kept a library in its "old" driver folder, from which the exploit makes it load the intruder's code.
author: Lymer
tags: [attack.privilege-escalation, attack.t1068]
logsource: {product: windows, category: file_event}
detection:
  selection:
    Image|endswith: '\spoolsv.exe'
    TargetFilename|contains: '\spool\drivers\x64\3\Old\'
    TargetFilename|endswith: '.dll'
  condition: selection
falsepositives:
  - Upgrading a printer driver.
level: high
cases:
  match:
    - {TargetFilename: 'C:\Windows\System32\spool\drivers\x64\3\Old\1\u.dll', Image: 'C:\Windows\System32\spoolsv.exe'}
  ignore:
    - {TargetFilename: 'C:\Windows\System32\spool\drivers\x64\3\laser.dll', Image: 'C:\Windows\System32\spoolsv.exe'}

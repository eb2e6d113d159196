title: Winlogon told to start another program
id: 08ff3a34-fa19-4bad-a29f-44d204e79587
description: >-
  The shell, the logon initialiser or a notification package was replaced or extended, so that other code runs at
  every logon.
author: Lymer
tags: [attack.persistence, attack.t1547.004]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|endswith:
      - '\CurrentVersion\Winlogon\Shell'
      - '\CurrentVersion\Winlogon\Userinit'
      - '\CurrentVersion\Winlogon\Taskman'
      - '\Winlogon\Notify\\*\DllName'
  filter_defaults:
    Details:
      - 'explorer.exe'
      - 'C:\Windows\system32\userinit.exe,'
      - 'C:\Windows\system32\userinit.exe'
      - 'userinit.exe'
      - '(Empty)'
  condition: selection and not filter_defaults
falsepositives:
  - Kiosks with their own shell.
level: high
cases:
  match:
    - TargetObject: 'HKLM\SOFTWARE\Microsoft\Windows NT\CurrentVersion\Winlogon\Shell'
      Details: 'explorer.exe, C:\Temp\u.exe'
  ignore:
    - {TargetObject: 'HKLM\SOFTWARE\Microsoft\Windows NT\CurrentVersion\Winlogon\Shell', Details: 'explorer.exe'}
---
title: Obscure autostart entry set
id: 655eb781-e682-4c40-a4ab-78087a6b90ba
description: >-
  A print monitor, time provider, Active Setup stub, boot program or start-up folder was registered. These start code
  at boot or logon and are seldom checked.
author: Lymer
tags: [attack.persistence, attack.t1547]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|endswith:
      - '\Print\Monitors\\*\Driver'
      - '\Print Processors\\*\Driver'
      - '\TimeProviders\\*\DllName'
      - '\Installed Components\\*\StubPath'
      - '\Session Manager\BootExecute'
      - '\CurrentVersion\Windows\Load'
      - '\CurrentVersion\Windows\Run'
      - '\User Shell Folders\Startup'
      - '\User Shell Folders\Common Startup'
  filter_windows:
    - Image:
        - 'C:\Windows\System32\spoolsv.exe'
        - 'C:\Windows\System32\msiexec.exe'
        - 'C:\Windows\System32\poqexec.exe'
        - 'C:\Windows\System32\svchost.exe'
        - 'C:\Windows\System32\services.exe'
    - Image|startswith: ['C:\Program Files\', 'C:\Program Files (x86)\']
  filter_defaults:
    - Details|endswith: '\Start Menu\Programs\Startup'
    - Details: '(Empty)'
    - Details|startswith: '"C:\Program Files'
  condition: selection and not 1 of filter_*
falsepositives:
  - Installing printers or browsers.
level: medium
cases:
  match:
    - TargetObject: 'HKLM\System\CurrentControlSet\Control\Print\Monitors\Up\Driver'
      Image: 'C:\Windows\System32\reg.exe'
      Details: 'u.dll'
  ignore:
    - TargetObject: 'HKLM\System\CurrentControlSet\Control\Print\Monitors\Laser\Driver'
      Image: 'C:\Windows\System32\spoolsv.exe'
      Details: 'l.dll'
---
title: Logon script set for a user
id: 55781384-f1b8-465e-bf84-79f30792b6cd
description: UserInitMprLogonScript runs a command at each logon, and is all but unused by administrators.
author: Lymer
tags: [attack.persistence, attack.t1037.001]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|endswith: '\Environment\UserInitMprLogonScript'
  condition: selection
level: high
cases:
  match:
    - {TargetObject: 'HKU\S-1-5-21-1-2-3-1104\Environment\UserInitMprLogonScript'}
  ignore:
    - {TargetObject: 'HKU\S-1-5-21-1-2-3-1104\Environment\Path'}
---
title: Boot or logon component registered by a command
id: b395ce97-0ebb-4224-b3de-0129f7ae8f33
description: The command edits one of the lesser-known values through which Windows loads code at boot or logon.
author: Lymer
tags: [attack.persistence, attack.t1547]
logsource: {product: windows, category: command_text}
detection:
  verb:
    CommandLine|contains:
      - 'reg add '
      - 'reg.exe add '
      - 'reg.exe" add '
      - 'reg  add '
      - 'Set-ItemProperty'
      - 'New-ItemProperty'
  key:
    CommandLine|contains:
      - '\Winlogon*Userinit'
      - '\Winlogon*Shell'
      - '\Winlogon\Notify'
      - '\Lsa*Security Packages'
      - '\Lsa*Authentication Packages'
      - '\Active Setup\Installed Components'
      - '\Print\Monitors'
      - '\Print Processors'
      - '\TimeProviders\\*DllName'
      - 'BootExecute'
      - '\BootVerificationProgram'
      - 'Shell Folders*Startup'
      - '\Wds\rdpwd'
      - '\Control\NTDS*LsaDbExtPt'
  filter_module:
    Path|startswith: ['C:\Program Files\WindowsPowerShell\Modules\', 'C:\Windows\System32\WindowsPowerShell\']
  condition: verb and key and not filter_module
falsepositives:
  - Set-up scripts for kiosks.
level: medium
cases:
  match:
    - {CommandLine: 'reg add "HKLM\SOFTWARE\Microsoft\Active Setup\Installed Components\Up" /v StubPath /d u.exe'}
  ignore:
    - {CommandLine: 'reg query "HKLM\SOFTWARE\Microsoft\Active Setup\Installed Components"'}
---
title: Logon script set by a command
id: b1c797e2-868a-4d69-9717-53c3f3821d30
description: UserInitMprLogonScript runs a command at each logon, and is all but unused by administrators.
author: Lymer
tags: [attack.persistence, attack.t1037.001]
logsource: {product: windows, category: command_text}
detection:
  verb:
    CommandLine|contains:
      - 'reg add '
      - 'reg.exe add '
      - 'reg.exe" add '
      - 'reg  add '
      - 'Set-ItemProperty'
      - 'New-ItemProperty'
      - 'setx '
  value:
    CommandLine|contains: 'UserInitMprLogonScript'
  condition: verb and value
level: high
cases:
  match:
    - {CommandLine: 'reg add HKCU\Environment /v UserInitMprLogonScript /d C:\Temp\a.bat'}
  ignore:
    - {CommandLine: 'reg query HKCU\Environment /v UserInitMprLogonScript'}

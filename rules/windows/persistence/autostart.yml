title: Run key set
id: da20a990-1058-4101-9a24-b0cb9d6b90ef
description: A program was set to start at every logon.
author: Lymer
tags: [attack.persistence, attack.t1547.001]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|contains:
      - '\CurrentVersion\Run\'
      - '\CurrentVersion\RunOnce\'
      - '\CurrentVersion\RunOnceEx\'
      - '\Policies\Explorer\Run\'
      - '\CurrentVersion\RunServices'
  filter_installed:
    - Details|startswith: ['C:\Program Files', '"C:\Program Files', '%ProgramFiles%']
    - Details: '(Empty)'
  filter_installer:
    Details|contains: [':\ProgramData\Package Cache\', '\AppData\Local\Microsoft\OneDrive\']
  condition: selection and not 1 of filter_*
falsepositives:
  - Programs that install for one user.
level: low
cases:
  match:
    - TargetObject: 'HKU\S-1-5-21-1-2-3-1104\Software\Microsoft\Windows\CurrentVersion\Run\Sync'
      Details: 'C:\Tools\sync.exe'
  ignore:
    - TargetObject: 'HKLM\Software\Microsoft\Windows\CurrentVersion\Run\Tray'
      Details: '"C:\Program Files\Example\tray.exe"'
---
title: Run key starts a script or a file in a temporary folder
id: 77c2f4d6-877c-4905-b869-e2984a876473
description: What will start at each logon is an interpreter or lives where installed software does not.
author: Lymer
tags: [attack.persistence, attack.t1547.001]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|contains: ['\CurrentVersion\Run\', '\CurrentVersion\RunOnceEx\', '\Policies\Explorer\Run\']
    Details|contains:
      - 'powershell'
      - 'pwsh'
      - 'mshta'
      - 'wscript'
      - 'cscript'
      - 'regsvr32'
      - '.vbs'
      - '.hta'
      - '\Users\Public\'
      - '\AppData\Local\Temp\'
      - '\Windows\Temp\'
      - '\Downloads\'
      - ':\Temp\'
      - ':\Tmp\'
      - ':\PerfLogs\'
      - '%TEMP%'
  condition: selection
level: high
cases:
  match:
    - TargetObject: 'HKU\S-1-5-21-1-2-3-1104\Software\Microsoft\Windows\CurrentVersion\Run\Up'
      Details: 'powershell -w 1 -c iex $env:a'
  ignore:
    - TargetObject: 'HKLM\Software\Microsoft\Windows\CurrentVersion\Run\Tray'
      Details: 'C:\Program Files\Example\tray.exe'
---
title: Run key or Startup folder written by a command
id: 7ea2398d-98bc-4dce-a093-eb1349d64bd6
description: A command or script, rather than an installer, made something start at every logon.
author: Lymer
tags: [attack.persistence, attack.t1547.001]
logsource: {product: windows, category: command_text}
detection:
  registry:
    CommandLine|contains:
      - 'reg add '
      - 'reg.exe add '
      - 'reg.exe" add '
      - 'reg  add '
      - 'Set-ItemProperty'
      - 'New-ItemProperty'
  key:
    CommandLine|contains: ['\CurrentVersion\Run', '\Policies\Explorer\Run']
  file:
    CommandLine|contains: ['copy ', 'Copy-Item', 'CreateShortcut']
  folder:
    CommandLine|contains: '\Start Menu\Programs\Startup'
  filter_module:
    Path|startswith: ['C:\Program Files\WindowsPowerShell\Modules\', 'C:\Windows\System32\WindowsPowerShell\']
  condition: ((registry and key) or (file and folder)) and not filter_module
falsepositives:
  - Set-up scripts.
level: medium
cases:
  match:
    - {CommandLine: 'reg add HKCU\Software\Microsoft\Windows\CurrentVersion\Run /v Up /d C:\Temp\u.exe'}
    - {CommandLine: 'Copy-Item a.vbs "$env:APPDATA\Microsoft\Windows\Start Menu\Programs\Startup"'}
  ignore:
    - {CommandLine: 'reg query HKCU\Software\Microsoft\Windows\CurrentVersion\Run'}
---
title: Program or script placed in the Startup folder
id: 73388b41-90c6-43e0-ad09-53cf844b1cdc
description: Whatever is in this folder runs at logon. Honest software puts shortcuts there, not code.
author: Lymer
tags: [attack.persistence, attack.t1547.001]
logsource: {product: windows, category: file_event}
detection:
  selection:
    TargetFilename|contains: '\Start Menu\Programs\Startup\'
  code:
    TargetFilename|endswith:
      - '.exe'
      - '.scr'
      - '.dll'
      - '.jar'
      - '.ps1'
      - '.bat'
      - '.cmd'
      - '.vbs'
      - '.vbe'
      - '.js'
      - '.jse'
      - '.wsf'
      - '.hta'
  scripted:
    Image|endswith:
      - '\cmd.exe'
      - '\powershell.exe'
      - '\pwsh.exe'
      - '\wscript.exe'
      - '\cscript.exe'
      - '\mshta.exe'
      - '\winword.exe'
      - '\excel.exe'
      - '\powerpnt.exe'
      - '\msaccess.exe'
      - '\mspub.exe'
      - '\onenote.exe'
      - '\visio.exe'
  condition: selection and (code or scripted)
level: medium
cases:
  match:
    - {TargetFilename: 'C:\ProgramData\Microsoft\Windows\Start Menu\Programs\Startup\a.vbs'}
  ignore:
    - TargetFilename: 'C:\ProgramData\Microsoft\Windows\Start Menu\Programs\Startup\Tray.lnk'
      Image: 'C:\Windows\System32\msiexec.exe'
---
title: Run key pointed at a user's folder by a script
id: 7a55e4be-02b4-4849-b0f9-bef8475e1219
description: >-
  Programs that install for one user register themselves. Here a shell, a script host or a document did it for them.
author: Lymer
tags: [attack.persistence, attack.t1547.001]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|contains: ['\CurrentVersion\Run\', '\CurrentVersion\RunOnce\']
    Details|contains:
      - ':\Users\'
      - ':\ProgramData\'
      - '\Windows\Temp\'
      - ':\Temp\'
      - ':\Tmp\'
      - ':\PerfLogs\'
      - '%APPDATA%'
    Image|endswith:
      - '\reg.exe'
      - '\powershell.exe'
      - '\pwsh.exe'
      - '\wscript.exe'
      - '\cscript.exe'
      - '\mshta.exe'
      - '\rundll32.exe'
      - '\regsvr32.exe'
      - '\winword.exe'
      - '\excel.exe'
      - '\powerpnt.exe'
      - '\msaccess.exe'
      - '\mspub.exe'
      - '\onenote.exe'
      - '\visio.exe'
  condition: selection
falsepositives:
  - Set-up scripts.
level: medium
cases:
  match:
    - TargetObject: 'HKU\S-1-5-21-1-2-3-1104\Software\Microsoft\Windows\CurrentVersion\Run\Up'
      Details: 'C:\Users\ana\AppData\Roaming\u.exe'
      Image: 'C:\Windows\System32\reg.exe'
  ignore:
    - TargetObject: 'HKU\S-1-5-21-1-2-3-1104\Software\Microsoft\Windows\CurrentVersion\Run\Chat'
      Details: 'C:\Users\ana\AppData\Roaming\Chat\chat.exe'
      Image: 'C:\Users\ana\AppData\Roaming\Chat\chat.exe'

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
title: Run key set from the command line
id: 22c594d7-8de3-4073-ac67-069cc792b333
description: A command, rather than an installer, made something start at every logon.
author: Lymer
tags: [attack.persistence, attack.t1547.001]
logsource: {product: windows, category: process_creation}
detection:
  verb:
    CommandLine|contains: [' add ', 'Set-ItemProperty', 'New-ItemProperty']
  key:
    CommandLine|contains: ['\CurrentVersion\Run', '\Policies\Explorer\Run']
  condition: verb and key
falsepositives:
  - Set-up scripts.
level: medium
cases:
  match:
    - Image: 'C:\Windows\System32\reg.exe'
      CommandLine: 'reg add HKCU\Software\Microsoft\Windows\CurrentVersion\Run /v Up /d C:\Temp\u.exe'
  ignore:
    - Image: 'C:\Windows\System32\reg.exe'
      CommandLine: 'reg query HKCU\Software\Microsoft\Windows\CurrentVersion\Run'
---
title: PowerShell sets something to start at logon
id: 1a87601c-1712-48a3-bb78-e152ae49d310
description: The script writes to a Run key, a Winlogon value or the Startup folder.
author: Lymer
tags: [attack.persistence, attack.t1547.001]
logsource: {product: windows, category: ps_script}
detection:
  verb:
    ScriptBlockText|contains: ['Set-ItemProperty', 'New-ItemProperty', 'Copy-Item', 'CreateShortcut']
  place:
    - ScriptBlockText|contains: ['\CurrentVersion\Run', '\Start Menu\Programs\Startup']
    - ScriptBlockText|contains: ['\CurrentVersion\Winlogon*Userinit', '\CurrentVersion\Winlogon*Shell']
  condition: verb and place
falsepositives:
  - Set-up scripts.
level: medium
cases:
  match:
    - {ScriptBlockText: 'Set-ItemProperty HKCU:\Software\Microsoft\Windows\CurrentVersion\Run -Name Up -Value $p'}
  ignore:
    - {ScriptBlockText: 'Get-ItemProperty HKCU:\Software\Microsoft\Windows\CurrentVersion\Run'}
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
title: Office set to load code at start-up
id: 5b73adbc-2a39-4418-8869-c023f22b0354
description: An Office test library or an Outlook folder home page runs code whenever the application opens.
author: Lymer
tags: [attack.persistence, attack.t1137]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    - TargetObject|contains: '\Office test\Special\Perf'
    - TargetObject|endswith:
        - '\Outlook\WebView\\*\URL'
        - '\Outlook\Today\UserDefinedUrl'
        - '\Outlook\LoadMacroProviderOnBoot'
  condition: selection
level: medium
cases:
  match:
    - {TargetObject: 'HKU\S-1-5-21-1-2-3-1104\Software\Microsoft\Office test\Special\Perf\(Default)'}
  ignore:
    - {TargetObject: 'HKU\S-1-5-21-1-2-3-1104\Software\Microsoft\Office\16.0\Outlook\Today\Disable'}
---
title: Add-in or macro dropped in an Office start-up folder
id: 668652f2-ca5a-43c1-ba98-33923501f06a
description: Office loads these files every time it opens.
author: Lymer
tags: [attack.persistence, attack.t1137]
logsource: {product: windows, category: file_event}
detection:
  selection:
    - TargetFilename|contains: ['\Microsoft\Word\STARTUP\', '\Microsoft\Excel\XLSTART\', '\Microsoft\AddIns\']
      TargetFilename|endswith: ['.wll', '.xll', '.dotm', '.xlam', '.xla', '.xlsm', '.ppam']
    - TargetFilename|endswith: '\Microsoft\Outlook\VbaProject.OTM'
  filter_owners:
    - Image|startswith: ['C:\Program Files\', 'C:\Program Files (x86)\']
    - Image: 'C:\Windows\System32\msiexec.exe'
  condition: selection and not filter_owners
falsepositives:
  - Users installing add-ins.
level: medium
cases:
  match:
    - TargetFilename: 'C:\Users\ana\AppData\Roaming\Microsoft\Word\STARTUP\a.wll'
      Image: 'C:\Windows\System32\cmd.exe'
  ignore:
    - TargetFilename: 'C:\Users\ana\AppData\Roaming\Microsoft\Word\STARTUP\a.dotm'
      Image: 'C:\Windows\System32\msiexec.exe'
---
title: Browser started with an unpacked extension
id: f5d415dc-a0ee-4a86-80f3-a71fd99e76b2
description: An extension loaded from a folder skips the store's review and can read every page.
author: Lymer
tags: [attack.persistence, attack.t1176.001]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: ['\chrome.exe', '\msedge.exe', '\firefox.exe', '\iexplore.exe', '\brave.exe', '\opera.exe']
    CommandLine|contains: '--load-extension='
    ParentImage|endswith: ['\cmd.exe', '\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe']
  condition: selection
falsepositives:
  - Extension developers and browser tests.
level: medium
cases:
  match:
    - Image: 'C:\Apps\chrome.exe'
      CommandLine: 'C:\Apps\chrome.exe --load-extension=C:\Temp\e'
      ParentImage: 'C:\Windows\System32\cmd.exe'
  ignore:
    - Image: 'C:\Apps\chrome.exe'
      CommandLine: 'C:\Apps\chrome.exe --incognito'
      ParentImage: 'C:\Windows\System32\cmd.exe'

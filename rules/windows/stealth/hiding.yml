title: Certutil decoded or encoded a file
id: 7d28a615-63e5-4f3e-a253-07eaad27bbed
description: Certutil turns Base64 or hex text back into a program, so that a payload can travel as text.
author: Lymer
tags: [attack.stealth, attack.t1140]
logsource: {product: windows, category: process_creation}
detection:
  program:
    - Image|endswith: '\certutil.exe'
    - OriginalFileName: 'certutil.exe'
  selection:
    CommandLine|contains|windash: [' -decode', ' -encode']
  condition: program and selection
falsepositives:
  - Converting certificates.
level: medium
cases:
  match:
    - {Image: 'C:\Windows\System32\certutil.exe', CommandLine: 'certutil -decode a.txt a.exe'}
  ignore:
    - {Image: 'C:\Windows\System32\certutil.exe', CommandLine: 'certutil -hashfile a.iso'}
---
title: Command line obfuscated
id: fc145575-4467-4ee2-846e-0c13f6533cb8
description: >-
  The command is broken up with escapes, character codes or slices of variables so that its words cannot be searched
  for.
author: Lymer
tags: [attack.stealth, attack.t1027.010]
logsource: {product: windows, category: process_creation}
detection:
  carets:
    CommandLine|contains: '^'
    CommandLine|re|i: '([a-z]\^[a-z].*){3}'
  ticks:
    CommandLine|contains: '`'
    CommandLine|re|i: '([a-z]`[a-z].*){3}'
  slices:
    CommandLine|contains:
      - '%*:~*%%*:~*%%*:~'
      - '[char]*+[char]*+[char]'
      - '{0}*{1}*''-f'''
      - '{1}{0}'
      - '{2}{0}'
      - '$env:comspec['
      - '$shellid['
      - '$pshome['
  condition: carets or ticks or slices
level: medium
cases:
  match:
    - {Image: 'C:\Windows\System32\cmd.exe', CommandLine: 'cmd /c p^ow^er^shell -c 1'}
  ignore:
    - {Image: 'C:\Windows\System32\cmd.exe', CommandLine: 'cmd /c echo a ^& b'}
---
title: PowerShell script obfuscated
id: 344202bd-3de1-4fe0-9beb-dee5dec43d3f
description: The script builds its own keywords from pieces, or unpacks its real body at run time.
author: Lymer
tags: [attack.stealth, attack.t1027.010]
logsource: {product: windows, category: ps_script}
detection:
  pieces:
    ScriptBlockText|contains:
      - '$env:comspec['
      - '$shellid['
      - '$pshome['
      - 'VerbosePreference.ToString()'
      - '''\*mdr\*'''
      - '"{1}{0}"-f'
      - '"{1}{0}" -f'
      - '"{2}{0}{1}"'
      - '"{2}{1}{0}"'
  packed:
    ScriptBlockText|contains: ['FromBase64String', '-bxor', '[char[]]']
  run:
    ScriptBlockText|contains: ['iex ', 'iex(', '|iex', '| iex', 'scriptblock]::create']
  condition: pieces or (packed and run)
level: medium
cases:
  match:
    - {ScriptBlockText: '& ($ShellId[1]+$ShellId[13]+''x'') $a'}
  ignore:
    - {ScriptBlockText: '"{0} of {1}" -f $a,$b'}
---
title: C# compiled from a writable folder by hand
id: 641fc483-ce7b-497b-a643-e9fb1f80c6dd
description: Source code was brought to the host and compiled there, so no program had to cross the network.
author: Lymer
tags: [attack.stealth, attack.t1027.004]
logsource: {product: windows, category: process_creation}
detection:
  program:
    - Image|endswith: ['\csc.exe', '\vbc.exe']
    - OriginalFileName: ['csc.exe', 'vbc.exe']
  selection:
    CommandLine|contains: ['.cs', '.vb']
    ParentImage|endswith:
      - '\cmd.exe'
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
  filter_temporary:
    CommandLine|contains: '.cmdline'
  condition: program and selection and not filter_temporary
falsepositives:
  - Developers.
level: medium
cases:
  match:
    - Image: 'C:\Windows\Microsoft.NET\Framework\v4.0.30319\csc.exe'
      CommandLine: 'C:\Windows\Microsoft.NET\Framework\v4.0.30319\csc.exe /out:a.exe a.cs'
      ParentImage: 'C:\Windows\System32\cmd.exe'
  ignore:
    - Image: 'C:\Windows\Microsoft.NET\Framework\v4.0.30319\csc.exe'
      CommandLine: 'C:\Windows\Microsoft.NET\Framework\v4.0.30319\csc.exe @a.cmdline'
      ParentImage: 'C:\Windows\System32\cmd.exe'
---
title: File marked hidden from the command line
id: 9877d628-a250-4592-ac8b-17e90f53699d
description: Hidden and system files do not show in Explorer or in a plain listing.
author: Lymer
tags: [attack.stealth, attack.t1564.001]
logsource: {product: windows, category: process_creation}
detection:
  program:
    - Image|endswith: '\attrib.exe'
    - OriginalFileName: 'attrib.exe'
  selection:
    CommandLine|contains: ['+h', '+s']
  filter_folder_icon:
    CommandLine|contains: 'desktop.ini'
  condition: program and selection and not filter_folder_icon
falsepositives:
  - Installers.
level: low
cases:
  match:
    - {Image: 'C:\Windows\System32\attrib.exe', CommandLine: 'attrib +h +s C:\Users\Public\u.exe'}
  ignore:
    - {Image: 'C:\Windows\System32\attrib.exe', CommandLine: 'attrib -r report.docx'}
---
title: Code stored in or run from an alternate data stream
id: 819f5837-6f16-4d84-9692-375ccd8f4e6e
description: A stream hides a file inside another, where listings do not show it.
author: Lymer
tags: [attack.stealth, attack.t1564.004]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    - CommandLine|contains: ['.txt:', '.log:', '.jpg:', '.png:', '.ini:', '.dat:']
      CommandLine|re|i: '\.\w{3}:\w+\.(exe|dll|ps1|vbs|js|bat|hta)\b'
    - CommandLine|contains: '-Stream '
      CommandLine|contains|all: ['-Content', '-Value']
  condition: selection
level: medium
cases:
  match:
    - {Image: 'C:\Windows\System32\cmd.exe', CommandLine: 'cmd /c type u.exe > notes.txt:u.exe'}
  ignore:
    - {Image: 'C:\Windows\System32\findstr.exe', CommandLine: 'findstr a notes.txt:'}
---
title: Account hidden from the logon screen
id: a303ab44-d7bf-45de-91b1-7a75d30d51e6
description: The account no longer shows at logon or in Settings.
author: Lymer
tags: [attack.stealth, attack.t1564.002]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|contains: '\Winlogon\SpecialAccounts\UserList\'
    Details: 'DWORD (0x00000000)'
  condition: selection
falsepositives:
  - Hiding a service or support account.
level: high
cases:
  match:
    - TargetObject: 'HKLM\SOFTWARE\Microsoft\Windows NT\CurrentVersion\Winlogon\SpecialAccounts\UserList\support'
      Details: 'DWORD (0x00000000)'
  ignore:
    - TargetObject: 'HKLM\SOFTWARE\Microsoft\Windows NT\CurrentVersion\Winlogon\SpecialAccounts\UserList\support'
      Details: 'DWORD (0x00000001)'
---
title: File's times rewritten by PowerShell
id: 0386775d-699b-401f-b2eb-85afb2a57da3
description: Backdating a file hides it from a search for what changed during an intrusion.
author: Lymer
tags: [attack.stealth, attack.t1070.006]
logsource: {product: windows, category: ps_script}
detection:
  selection:
    ScriptBlockText|contains:
      - '.CreationTime ='
      - '.CreationTime='
      - '.LastWriteTime ='
      - '.LastWriteTime='
      - '.LastAccessTime ='
      - ']::SetCreationTime'
      - ']::SetLastWriteTime'
  condition: selection
falsepositives:
  - Scripts that copy files and keep their times.
level: medium
cases:
  match:
    - {ScriptBlockText: '(Get-Item u.exe).CreationTime = ''2015-01-01'''}
  ignore:
    - {ScriptBlockText: '(Get-Item u.exe).CreationTime'}
---
title: Program backdated by a script or a user's program
id: 2982f0b4-b89a-4971-bf08-44cd7fa964d4
description: The creation time of executable content was changed by something other than an installer or an archiver.
author: Lymer
tags: [attack.stealth, attack.t1070.006]
logsource: {product: windows, category: file_change}
detection:
  selection:
    TargetFilename|endswith: ['.exe', '.dll', '.sys', '.aspx', '.ps1']
    Image|endswith:
      - '\powershell.exe'
      - '\pwsh.exe'
      - '\wscript.exe'
      - '\cscript.exe'
      - '\mshta.exe'
      - '\rundll32.exe'
      - '\regsvr32.exe'
      - '\w3wp.exe'
  condition: selection
falsepositives:
  - Scripts that unpack archives.
level: medium
cases:
  match:
    - {TargetFilename: 'C:\Windows\System32\u.dll', Image: 'C:\Windows\System32\rundll32.exe'}
  ignore:
    - {TargetFilename: 'C:\Program Files\Example\e.dll', Image: 'C:\Windows\System32\msiexec.exe'}
---
title: Program or script deleted by a command
id: 72f4a536-5d83-4685-93db-cca37ada08eb
description: Tools are deleted after use, often after a pause that lets them exit first.
author: Lymer
tags: [attack.stealth, attack.t1070.004]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\cmd.exe'
    CommandLine|contains:
      - 'del *.exe'
      - 'del *.dll'
      - 'del *.ps1'
      - 'del *.bat'
      - 'del *.dmp'
      - 'del *.pf'
      - 'ping *&*del '
      - 'timeout *&*del '
      - 'rd /s*$Recycle.bin'
  filter_installed:
    - ParentImage|startswith: ['C:\Program Files\', 'C:\Program Files (x86)\']
    - CommandLine|contains: '\AppData\Local\Microsoft\OneDrive\'
  condition: selection and not filter_installed
falsepositives:
  - Uninstallers.
level: low
cases:
  match:
    - {Image: 'C:\Windows\System32\cmd.exe', CommandLine: 'cmd /c ping -n 3 127.0.0.1 & del C:\Temp\u.exe'}
  ignore:
    - {Image: 'C:\Windows\System32\cmd.exe', CommandLine: 'cmd /c del report.txt'}
---
title: File system journal or command history erased
id: b77ab5f2-ce36-4134-ad1a-df3795b90364
description: The change journal and PowerShell's history are the records from which an intruder's steps are rebuilt.
author: Lymer
tags: [attack.stealth, attack.t1070]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    - CommandLine|contains|all: ['usn', 'deletejournal']
    - CommandLine|contains:
        - 'del *ConsoleHost_history'
        - 'Remove-Item*ConsoleHost_history'
        - 'Remove-Item*HistorySavePath'
        - 'delete*\Explorer\RunMRU'
        - 'delete*\Terminal Server Client'
  condition: selection
level: high
cases:
  match:
    - {Image: 'C:\Windows\System32\fsutil.exe', CommandLine: 'fsutil usn deletejournal /d C:'}
  ignore:
    - {Image: 'C:\Windows\System32\fsutil.exe', CommandLine: 'fsutil usn queryjournal C:'}
---
title: PowerShell history erased
id: f5f7565e-b6e2-426f-9a87-4c1ded86ab00
description: The script removes the record of the commands that were typed.
author: Lymer
tags: [attack.stealth, attack.t1070.003]
logsource: {product: windows, category: ps_script}
detection:
  selection:
    - ScriptBlockText|contains: ['Remove-Item (Get-PSReadlineOption).HistorySavePath', 'Clear-History']
    - ScriptBlockText|contains|all: ['ConsoleHost_history', 'Remove-Item']
  condition: selection
level: medium
cases:
  match:
    - {ScriptBlockText: 'Remove-Item (Get-PSReadlineOption).HistorySavePath'}
  ignore:
    - {ScriptBlockText: 'Get-History'}
---
title: Share connection removed
id: 4136adce-c440-457d-8d9d-abbd2d00fb42
description: Dropping a mapped share removes the trace of where a session has been.
author: Lymer
tags: [attack.stealth, attack.t1070.005]
logsource: {product: windows, category: process_creation}
detection:
  program:
    - Image|endswith: ['\net.exe', '\net1.exe']
    - OriginalFileName: ['net.exe', 'net1.exe']
  selection:
    CommandLine|contains: [' use */d', ' share */d']
  condition: program and selection
falsepositives:
  - Logon scripts.
level: low
cases:
  match:
    - {Image: 'C:\Windows\System32\net.exe', CommandLine: 'net use \\files-01\C$ /delete'}
  ignore:
    - {Image: 'C:\Windows\System32\net.exe', CommandLine: 'net use'}
---
title: Volume read directly, bypassing file permissions
id: b5d38142-09a9-46bc-94ee-f02b02073649
description: A script host or a user's program read the raw disk, which reaches files that are locked or protected.
author: Lymer
tags: [attack.stealth, attack.t1006]
logsource: {product: windows, category: raw_access_thread}
detection:
  selection:
    - Image|endswith: ['\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe']
    - Image|contains:
        - '\Users\Public\'
        - '\AppData\Local\Temp\'
        - '\Windows\Temp\'
        - '\Downloads\'
        - ':\Temp\'
        - ':\PerfLogs\'
  condition: selection
falsepositives:
  - Forensic and disk tools.
level: medium
cases:
  match:
    - {Image: 'C:\Users\Public\raw.exe', Device: '\Device\HarddiskVolume2'}
  ignore:
    - {Image: 'C:\Windows\System32\svchost.exe', Device: '\Device\HarddiskVolume2'}

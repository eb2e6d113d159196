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
    CommandLine|contains: ['%*:~*%%*:~*%%*:~', '[char]*+[char]*+[char]']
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
logsource: {product: windows, category: command_text}
detection:
  pieces:
    CommandLine|contains:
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
    CommandLine|contains: ['FromBase64String', '-bxor', '[char[]]']
  run:
    CommandLine|contains: ['iex ', 'iex(', '|iex', '| iex', 'scriptblock]::create']
  condition: pieces or (packed and run)
level: medium
cases:
  match:
    - {CommandLine: '& ($ShellId[1]+$ShellId[13]+''x'') $a'}
  ignore:
    - {CommandLine: '"{0} of {1}" -f $a,$b'}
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

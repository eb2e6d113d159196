title: Domain controllers or computers listed
id: 98f39029-91fa-4a59-9116-3819ea7baf3d
description: The list of hosts is an intruder's map for moving on.
author: Lymer
tags: [attack.discovery, attack.t1018]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    - Image|endswith: '\nltest.exe'
      CommandLine|contains: ['/dclist', '/dsgetdc']
    - Image|endswith: '\net.exe'
      CommandLine|contains: [' view', 'Domain Computers']
    - Image|endswith: '\dsquery.exe'
      CommandLine|contains: [' computer', ' server']
    - Image|endswith: '\nslookup.exe'
      CommandLine|contains: '_ldap._tcp'
    - CommandLine|contains:
        - 'Get-ADComputer'
        - 'for /l*ping '
        - '1..25*ping'
        - '1..25*nslookup'
        - '1..25*Test-Connection'
        - 'objectcategory=computer'
        - '-sc dclist'
        - 'adidnsdump'
  condition: selection
level: low
cases:
  match:
    - {Image: 'C:\Windows\System32\nltest.exe', CommandLine: 'nltest /dclist:corp'}
  ignore:
    - {Image: 'C:\Windows\System32\nslookup.exe', CommandLine: 'nslookup www.example.com'}
---
title: Network shares listed
id: 02c625e3-809c-4fa9-97cd-fa4a44d159b4
description: Shares are where an organisation's files are.
author: Lymer
tags: [attack.discovery, attack.t1135]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    - Image|endswith: '\net.exe'
      CommandLine|contains: ' view \\\\'
    - Image|endswith: '\net.exe'
      CommandLine|endswith: ' share'
    - CommandLine|contains: ['Get-SmbShare', 'Invoke-ShareFinder', 'Find-DomainShare', 'Snaffler', 'dir \\\\*$']
    - OriginalFileName: ['Snaffler.exe', 'SharpShares.exe']
  condition: selection
level: low
cases:
  match:
    - {Image: 'C:\Windows\System32\net.exe', CommandLine: 'net view \\files-01'}
  ignore:
    - {Image: 'C:\Windows\System32\net.exe', CommandLine: 'net share data=D:\Data'}
---
title: Network scanner started
id: bfa1eb12-ce4e-4144-8ce7-0462e2736193
description: A scanner finds the hosts and services that can be attacked next.
author: Lymer
tags: [attack.discovery, attack.t1046]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    - Image|endswith:
        - '\nmap.exe'
        - '\masscan.exe'
        - '\netscan.exe'
        - '\advanced_ip_scanner*.exe'
        - '\advanced_port_scanner*.exe'
        - '\fscan*.exe'
        - '\nbtscan*.exe'
    - OriginalFileName: ['advanced_ip_scanner.exe', 'advanced_port_scanner.exe']
    - CommandLine|contains: ['Invoke-Portscan', ' nmap ']
  condition: selection
falsepositives:
  - Network administrators.
level: medium
cases:
  match:
    - {Image: 'C:\Tools\nmap.exe', CommandLine: 'C:\Tools\nmap.exe -p 445 10.1.2.0/24'}
  ignore:
    - {Image: 'C:\Windows\System32\ping.exe', CommandLine: 'ping files-01'}

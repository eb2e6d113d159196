title: Web page with server code written by a server or shell
id: 65b6fdd3-1ea1-4232-ae26-62988f6a9bfd
description: >-
  A script appeared in a web root, written by the web server itself or by a command. That is how web shells arrive.
author: Lymer
tags: [attack.persistence, attack.t1505.003]
logsource: {product: windows, category: file_event}
detection:
  selection:
    TargetFilename|endswith: ['.aspx', '.asp', '.ashx', '.asmx', '.jsp', '.php']
    TargetFilename|contains:
      - '\wwwroot\'
      - '\HttpProxy\'
      - '\ClientAccess\'
      - '\webapps\'
      - '\htdocs\'
      - '\TEMPLATE\LAYOUTS\'
    Image|endswith:
      - '\w3wp.exe'
      - '\httpd.exe'
      - '\sqlservr.exe'
      - '\certutil.exe'
      - '\xcopy.exe'
      - '\cmd.exe'
      - '\powershell.exe'
      - '\pwsh.exe'
  condition: selection
falsepositives:
  - Deployments by script, and sites that update themselves.
level: high
cases:
  match:
    - {TargetFilename: 'C:\inetpub\wwwroot\help.aspx', Image: 'C:\Windows\System32\inetsrv\w3wp.exe'}
  ignore:
    - {TargetFilename: 'C:\inetpub\wwwroot\logo.png', Image: 'C:\Windows\System32\inetsrv\w3wp.exe'}
---
title: Module added to a web, mail or DNS server
id: bd202021-8546-480c-90c4-877aa3fd7873
description: A module runs inside the server with its rights and sees every request.
author: Lymer
tags: [attack.persistence, attack.t1505]
logsource: {product: windows, category: command_text}
detection:
  selection:
    CommandLine|contains:
      - 'appcmd*install module'
      - 'appcmd*add module'
      - 'New-WebGlobalModule -'
      - 'Install-TransportAgent -'
      - 'serverlevelplugindll'
  condition: selection
falsepositives:
  - Installing server extensions.
level: medium
cases:
  match:
    - {CommandLine: 'dnscmd /config /serverlevelplugindll \\files-01\a\u.dll'}
  ignore:
    - {CommandLine: 'appcmd.exe list modules'}
---
title: DNS server given a plug-in library
id: 7802b49f-2754-4a25-b767-6af4cabae0e9
description: A plug-in runs as SYSTEM, usually on a domain controller, and any DNS administrator can set one.
author: Lymer
tags: [attack.persistence, attack.t1505, attack.t1574]
logsource: {product: windows, service: dns-server}
detection:
  selection:
    EventID: [770, 150]
  condition: selection
falsepositives:
  - DNS filtering products.
level: high
cases:
  match:
    - {EventID: 770, param1: '\\files-01\a\u.dll'}
  ignore:
    - {EventID: 2, param1: '-'}

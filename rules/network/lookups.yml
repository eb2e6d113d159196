title: Data carried in a DNS name
id: 9b49577e-162d-4fb3-b1af-0ec0da7071f5
description: >-
  The name is packed with as much encoded text as it can hold, and asks for a record that can carry as much back.
author: Lymer
tags: [attack.command-and-control, attack.t1071.004]
logsource: {category: dns}
detection:
  selection:
    record_type: ['TXT', 'NULL', 'CNAME', 'MX']
    query|re: '^([^.]*\.)?[^.]{50,}\.[^.]{30,}\.'
  reputation:
    query|endswith: ['.sophosxl.net', '.mcafee.com', '.e5.sk', '.spamhaus.net']
  condition: selection and not reputation
falsepositives:
  - Security products that look up reputations in DNS.
level: medium
cases:
  match:
    - log: '{"_path":"dns","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","query":"6b6b6b6b6b6b6b6b6b6b6b6b6b6b6b6b6b6b6b6b6b6b6b6b6b6b6b6b.7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a.t.example","qtype_name":"TXT"}'
  ignore:
    - log: '{"_path":"dns","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","query":"mail._domainkey.corp.example","qtype_name":"TXT"}'
---
title: DNS record of the NULL type asked for
id: 754378b5-9651-4010-b5c4-56ee74e80257
description: The type has no use but to carry a tunnel's data.
author: Lymer
tags: [attack.command-and-control, attack.t1572]
logsource: {category: dns}
detection:
  selection:
    record_type: 'NULL'
    network.direction: ['outbound', 'internal']
  key_signal:
    query|startswith: '_ta-'
  condition: selection and not key_signal
level: medium
cases:
  match:
    - log: '{"_path":"dns","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","query":"paaq.t.example","qtype_name":"NULL"}'
  ignore:
    - log: '{"_path":"dns","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","query":"_ta-4f66","qtype_name":"NULL"}'
---
title: DNS answer holds a command
id: 8f5ff6a2-a885-4110-971e-ca4c2dabe773
description: A text record is a place from which a script can take its next step.
author: Lymer
tags: [attack.command-and-control, attack.t1071.004]
logsource: {category: dns}
detection:
  selection:
    record_type: 'TXT'
    answer|contains:
      - 'Invoke-Expression'
      - 'powershell -'
      - 'FromBase64String'
      - '.DownloadString('
      - '/bin/sh -c'
      - '/dev/tcp/'
  condition: selection
level: high
cases:
  match:
    - log: '{"_path":"dns","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","query":"a.example","qtype_name":"TXT","answers":["ok","powershell -w 1 -e AAAA"]}'
  ignore:
    - log: '{"_path":"dns","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","query":"a.example","qtype_name":"TXT","answers":["v=spf1 -all"]}'
---
title: DNS zone transfer asked for
id: 554e5830-8fce-4000-85ad-e16aa86418fd
description: One answer lists every machine in the zone.
author: Lymer
tags: [attack.discovery, attack.t1018]
logsource: {category: dns}
detection:
  selection:
    record_type: 'AXFR'
  condition: selection
falsepositives:
  - Secondary name servers.
level: low
cases:
  match:
    - log: '{"_path":"dns","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","query":"corp.example","qtype_name":"AXFR"}'
  ignore:
    - log: '{"_path":"dns","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","query":"corp.example","qtype_name":"SOA"}'
---
title: DNS name that redirects Kerberos looked up
id: 0b35c99b-66ac-460c-a690-75acf2ac96a4
description: >-
  The name carries a marshalled target, so that a machine which is made to connect hands over a ticket for itself.
author: Lymer
tags: [attack.credential-access, attack.t1557.001]
logsource: {category: dns}
detection:
  selection:
    query|contains: '1UWhRCAAAA'
  condition: selection
level: high
cases:
  match:
    - log: '{"_path":"dns","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","query":"srv1UWhRCAAAAAAAAAAAAAAAwbEAYBAAAA.corp.example","qtype_name":"A"}'
  ignore:
    - log: '{"_path":"dns","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","query":"srv1.corp.example","qtype_name":"A"}'
---
title: Exploit call-back service looked up
id: 11988a73-e27a-46cd-ad39-e8c9c308d7f6
description: Testers and intruders put these names in a payload, to learn that it ran.
author: Lymer
tags: [attack.initial-access, attack.t1190]
logsource: {category: dns}
detection:
  selection:
    query|endswith:
      - '.oast.pro'
      - '.oast.live'
      - '.oast.site'
      - '.oast.online'
      - '.oast.fun'
      - '.oast.me'
      - '.interact.sh'
      - '.oastify.com'
      - '.burpcollaborator.net'
      - '.dnslog.cn'
      - '.ceye.io'
  condition: selection
falsepositives:
  - Penetration tests, and filters that look up the names in a blocked request.
level: medium
cases:
  match:
    - log: '{"_path":"dns","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","query":"c7a1.oast.fun","qtype_name":"A"}'
  ignore:
    - log: '{"_path":"dns","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","query":"toast.fun","qtype_name":"A"}'
---
title: Tunnelling service looked up
id: eb553c36-fa81-4d6d-9c56-5b7e7df483f7
description: These services give an inside machine an address that anyone can reach.
author: Lymer
tags: [attack.command-and-control, attack.t1572]
logsource: {category: dns}
detection:
  selection:
    query|endswith:
      - '.ngrok.io'
      - '.ngrok-free.app'
      - '.ngrok-agent.com'
      - '.trycloudflare.com'
      - '.argotunnel.com'
      - '.devtunnels.ms'
      - '.loca.lt'
      - 'serveo.net'
      - '.pinggy.io'
  condition: selection
falsepositives:
  - Developers.
level: low
cases:
  match:
    - log: '{"_path":"dns","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","query":"0.tcp.ngrok.io","qtype_name":"A"}'
  ignore:
    - log: '{"_path":"dns","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","query":"www.cloudflare.com","qtype_name":"A"}'
---
title: Mining pool looked up
id: bcb47d50-f708-4a92-b631-b3f6473d41c5
description: A miner finds its pool by name.
author: Lymer
tags: [attack.impact, attack.t1496.001]
logsource: {category: dns}
detection:
  selection:
    query|endswith:
      - 'supportxmr.com'
      - 'moneroocean.stream'
      - 'minexmr.com'
      - '.nanopool.org'
      - 'hashvault.pro'
      - 'c3pool.com'
      - '.2miners.com'
      - 'herominers.com'
      - 'xmrpool.eu'
  condition: selection
level: medium
cases:
  match:
    - log: '{"_path":"dns","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","query":"pool.supportxmr.com","qtype_name":"A"}'
  ignore:
    - log: '{"_path":"dns","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","query":"pool.ntp.org","qtype_name":"A"}'
---
title: Tor address or gateway looked up
id: ec5be7b1-1dd1-488c-b6cf-88f0f85c8da3
description: A hidden service's name reaches DNS when a program expects a Tor proxy or uses a gateway.
author: Lymer
tags: [attack.command-and-control, attack.t1090.003]
logsource: {category: dns}
detection:
  selection:
    query|endswith: ['.onion', '.onion.ws', '.onion.ly', '.onion.pet', '.tor2web.org', '.tor2web.io']
  condition: selection
level: low
cases:
  match:
    - log: '{"_path":"dns","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","query":"abcdefgh.onion.ws","qtype_name":"A"}'
  ignore:
    - log: '{"_path":"dns","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","query":"www.theonion.com","qtype_name":"A"}'
---
title: Anonymous file drop looked up
id: bc062fb6-d123-42ac-9fb8-048119d51740
description: These sites take large uploads with no account.
author: Lymer
tags: [attack.exfiltration, attack.t1567.002]
logsource: {category: dns}
detection:
  selection:
    query|endswith:
      - '.userstorage.mega.co.nz'
      - 'transfer.sh'
      - 'gofile.io'
      - 'bashupload.com'
      - 'catbox.moe'
      - 'filebin.net'
  condition: selection
falsepositives:
  - People sharing files.
level: low
cases:
  match:
    - log: '{"_path":"dns","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","query":"store1.gofile.io","qtype_name":"A"}'
  ignore:
    - log: '{"_path":"dns","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","query":"files.example.com","qtype_name":"A"}'
---
title: Dynamic DNS name looked up
id: 36806035-6bfe-40a7-ab07-f7da9271d444
description: Free names that follow a home address are where cheap remote-access malware calls.
author: Lymer
tags: [attack.command-and-control, attack.t1568]
logsource: {category: dns}
detection:
  selection:
    query|endswith:
      - '.duckdns.org'
      - '.ddns.net'
      - '.hopto.org'
      - '.zapto.org'
      - '.no-ip.biz'
      - '.no-ip.org'
      - '.sytes.net'
  condition: selection
falsepositives:
  - People reaching their own homes.
level: low
cases:
  match:
    - log: '{"_path":"dns","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","query":"a1.duckdns.org","qtype_name":"A"}'
  ignore:
    - log: '{"_path":"dns","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","query":"duckduckgo.com","qtype_name":"A"}'

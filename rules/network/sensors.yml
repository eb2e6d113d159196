title: IDS saw malware's traffic from an inside machine
id: e899780a-206d-49fe-8ce2-8e43ee6de1ca
description: A signature of the highest severity matched a connection that one of the site's own machines began.
author: Lymer
tags: [attack.command-and-control, attack.t1071]
logsource: {category: ids}
detection:
  malware:
    alert.category|contains:
      - 'trojan'
      - 'command and control'
      - 'C2'
      - 'exploit kit'
      - 'mining'
      - 'spyware'
      - 'virus'
      - 'botnet'
      - 'malware'
    alert.severity: 1
  stranger:
    network.direction: ['inbound', 'external']
  condition: malware and not stranger
level: high
cases:
  match:
    - log: '03/02/2026-09:14:07.120000  [**] [1:1:1] Bot check-in [**] [Classification: A Network Trojan was detected] [Priority: 1] {TCP} 10.1.0.5:50000 -> 203.0.113.9:80'
    - log: '03/02/2026-09:14:07.120000  [**] [1:1:1] Bot orders [**] [Classification: A Network Trojan was detected] [Priority: 1] {TCP} 203.0.113.9:80 -> 10.1.0.5:50000'
  ignore:
    - log: '03/02/2026-09:14:07.120000  [**] [1:1:1] Bot scan [**] [Classification: A Network Trojan was detected] [Priority: 1] {TCP} 203.0.113.9:50000 -> 10.1.0.5:80'
---
title: IDS saw an attack succeed
id: 97c67778-ea71-40cf-94dd-4650fbe4656e
description: The signature matches what a machine sends once it has been taken, such as a shell's output.
author: Lymer
tags: [attack.execution, attack.t1059]
logsource: {category: ids}
detection:
  success:
    - alert.category|startswith: 'Successful'
    - alert.signature|contains: 'ATTACK_RESPONSE'
  condition: success
falsepositives:
  - A web page that quotes such output.
level: medium
cases:
  match:
    - log: '03/02/2026-09:14:07.120000  [**] [1:1:1] Shell banner [**] [Classification: Successful Administrator Privilege Gain] [Priority: 1] {TCP} 10.1.0.5:50000 -> 203.0.113.9:80'
  ignore:
    - log: '03/02/2026-09:14:07.120000  [**] [1:1:1] Overflow [**] [Classification: Attempted Administrator Privilege Gain] [Priority: 1] {TCP} 10.1.0.5:50000 -> 203.0.113.9:80'
---
title: IDS saw an inside machine attack another
id: 957592be-bcfd-49a3-8a93-d371da44d252
description: A signature of the highest severity matched between two of the site's own machines.
author: Lymer
tags: [attack.lateral-movement, attack.t1210]
logsource: {category: ids}
detection:
  severe:
    alert.severity: 1
  policy:
    alert.category|contains: ['privacy', 'policy']
  inside:
    network.direction: 'internal'
  malware:
    alert.category|contains:
      - 'trojan'
      - 'command and control'
      - 'C2'
      - 'exploit kit'
      - 'mining'
      - 'spyware'
      - 'virus'
      - 'botnet'
      - 'malware'
    alert.severity: 1
  success:
    - alert.category|startswith: 'Successful'
    - alert.signature|contains: 'ATTACK_RESPONSE'
  condition: severe and inside and not (policy or malware or success)
falsepositives:
  - The site's own scans, and a load balancer that passes on strangers' requests.
level: medium
cases:
  match:
    - log: '03/02/2026-09:14:07.120000  [**] [1:1:1] Overflow [**] [Classification: Attempted Administrator Privilege Gain] [Priority: 1] {TCP} 10.1.0.5:50000 -> 10.1.0.9:80'
  ignore:
    - log: '03/02/2026-09:14:07.120000  [**] [1:1:1] Overflow [**] [Classification: Attempted Administrator Privilege Gain] [Priority: 1] {TCP} 203.0.113.9:50000 -> 10.1.0.5:80'
---
title: IDS saw a severe threat in an outgoing connection
id: 1572a67a-6a22-42b1-9be4-b41601832fd4
description: A signature of the highest severity matched a connection from the site to the Internet.
author: Lymer
tags: [attack.command-and-control, attack.t1071]
logsource: {category: ids}
detection:
  severe:
    alert.severity: 1
  policy:
    alert.category|contains: ['privacy', 'policy']
  outgoing:
    network.direction: 'outbound'
  malware:
    alert.category|contains:
      - 'trojan'
      - 'command and control'
      - 'C2'
      - 'exploit kit'
      - 'mining'
      - 'spyware'
      - 'virus'
      - 'botnet'
      - 'malware'
    alert.severity: 1
  success:
    - alert.category|startswith: 'Successful'
    - alert.signature|contains: 'ATTACK_RESPONSE'
  condition: severe and outgoing and not (policy or malware or success)
level: medium
cases:
  match:
    - log: '03/02/2026-09:14:07.120000  [**] [1:1:1] Shellcode [**] [Classification: Executable code was detected] [Priority: 1] {TCP} 10.1.0.5:50000 -> 203.0.113.9:80'
  ignore:
    - log: '03/02/2026-09:14:07.120000  [**] [1:1:1] Chat client [**] [Classification: Potential Corporate Privacy Violation] [Priority: 1] {TCP} 10.1.0.5:50000 -> 203.0.113.9:80'
---
title: IDS saw a program downloaded
id: f2641bb2-52f9-4441-904d-9068021ea742
description: Ordinary alone, but it dates the arrival of an intruder's tool.
author: Lymer
tags: [attack.command-and-control, attack.t1105]
logsource: {category: ids}
detection:
  inside:
    network.direction: ['outbound', 'internal']
  words:
    alert.signature|contains: 'download'
  download:
    alert.signature|re|i: '\b(ELF|EXE|DLL|executable)\b.*download'
  condition: inside and words and download
falsepositives:
  - Installing software.
level: low
cases:
  match:
    - log: '03/02/2026-09:14:07.120000  [**] [1:1:1] ELF file download [**] [Classification: Potential Corporate Privacy Violation] [Priority: 1] {TCP} 10.1.0.5:50000 -> 203.0.113.9:80'
  ignore:
    - log: '03/02/2026-09:14:07.120000  [**] [1:1:1] Chat client [**] [Classification: Potential Corporate Privacy Violation] [Priority: 1] {TCP} 10.1.0.5:50000 -> 203.0.113.9:80'
---
title: IDS saw doubtful traffic from an inside machine
id: 9cfe976c-360e-4576-8f66-ee98847d5734
description: The signature is of middling severity, or about the site's policy.
author: Lymer
tags: [attack.command-and-control, attack.t1071]
logsource: {category: ids}
detection:
  inside:
    network.direction: ['outbound', 'internal']
  middling:
    alert.severity: 2
  severe:
    alert.severity: 1
  policy:
    alert.category|contains: ['privacy', 'policy']
  download:
    alert.signature|re|i: '\b(ELF|EXE|DLL|executable)\b.*download'
  success:
    - alert.category|startswith: 'Successful'
    - alert.signature|contains: 'ATTACK_RESPONSE'
  condition: inside and (middling or severe and policy) and not (download or success)
level: low
cases:
  match:
    - log: '03/02/2026-09:14:07.120000  [**] [1:1:1] Odd agent [**] [Classification: Potentially Bad Traffic] [Priority: 2] {TCP} 10.1.0.5:50000 -> 203.0.113.9:80'
  ignore:
    - log: '03/02/2026-09:14:07.120000  [**] [1:1:1] Bad checksum [**] [Classification: Generic Protocol Command Decode] [Priority: 3] {TCP} 10.1.0.5:50000 -> 203.0.113.9:80'
---
title: IDS saw an attack from outside
id: 02814936-84a9-4eb8-9574-63b3aaa72853
description: Every public address gets these. It matters when the machine then does something new.
author: Lymer
tags: [attack.initial-access, attack.t1190]
logsource: {category: ids}
detection:
  selection:
    alert.severity: 1
    network.direction: ['inbound', 'external']
  success:
    - alert.category|startswith: 'Successful'
    - alert.signature|contains: 'ATTACK_RESPONSE'
  condition: selection and not success
level: low
cases:
  match:
    - log: '03/02/2026-09:14:07.120000  [**] [1:1:1] Overflow [**] [Classification: Attempted Administrator Privilege Gain] [Priority: 1] {TCP} 203.0.113.9:50000 -> 10.1.0.5:80'
  ignore:
    - log: '03/02/2026-09:14:07.120000  [**] [1:1:1] Overflow [**] [Classification: Attempted Administrator Privilege Gain] [Priority: 1] {TCP} 10.1.0.5:50000 -> 203.0.113.9:80'
---
title: IDS saw a probe from outside
id: 67608c78-7b5b-460a-86aa-777f70c6f6b5
description: The sender is scanning, or is on a list of those who do.
author: Lymer
tags: [attack.reconnaissance, attack.t1595]
logsource: {category: ids}
detection:
  selection:
    alert.severity: 2
    network.direction: ['inbound', 'external']
  success:
    - alert.category|startswith: 'Successful'
    - alert.signature|contains: 'ATTACK_RESPONSE'
  condition: selection and not success
level: low
cases:
  match:
    - log: '03/02/2026-09:14:07.120000  [**] [1:1:1] Port probe [**] [Classification: Attempted Information Leak] [Priority: 2] {TCP} 203.0.113.9:50000 -> 10.1.0.5:80'
  ignore:
    - log: '03/02/2026-09:14:07.120000  [**] [1:1:1] Port probe [**] [Classification: Attempted Information Leak] [Priority: 2] {TCP} 10.1.0.5:50000 -> 203.0.113.9:80'
---
title: IDS noted traffic of the lowest severity
id: d7900cff-889e-430d-8e8c-e5f51ced446e
description: Most of these are oddities of a protocol.
author: Lymer
tags: [attack.reconnaissance, attack.t1595]
logsource: {category: ids}
detection:
  selection:
    alert.severity|gte: 3
  condition: selection
level: informational
cases:
  match:
    - log: '03/02/2026-09:14:07.120000  [**] [1:1:1] Bad checksum [**] [Classification: Generic Protocol Command Decode] [Priority: 3] {TCP} 10.1.0.5:50000 -> 203.0.113.9:80'
  ignore:
    - log: '03/02/2026-09:14:07.120000  [**] [1:1:1] Overflow [**] [Classification: Attempted Administrator Privilege Gain] [Priority: 1] {TCP} 10.1.0.5:50000 -> 203.0.113.9:80'
---
title: Zeek noticed an inside machine scanning or guessing
id: cb1a9ccc-40f4-40cf-83ec-f8173e752e5a
description: Zeek counted many failed connections or logons from one of the site's own addresses.
author: Lymer
tags: [attack.discovery, attack.t1046]
logsource: {product: zeek, service: notice}
detection:
  selection:
    note: ['Scan::Address_Scan', 'Scan::Port_Scan', 'SSH::Password_Guessing', 'FTP::Bruteforcing']
    network.direction: ['outbound', 'internal']
  condition: selection
falsepositives:
  - The site's own scans.
level: medium
cases:
  match:
    - log: '{"_path":"notice","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","note":"Scan::Port_Scan"}'
  ignore:
    - log: '{"_path":"notice","ts":1772442847,"id.orig_h":"203.0.113.9","id.resp_h":"10.1.0.9","note":"Scan::Port_Scan"}'
---
title: Zeek noticed a stranger scanning or guessing
id: 5e227f40-b6d9-45b1-bb0f-3bfee8cf82f1
description: Every public address gets this.
author: Lymer
tags: [attack.reconnaissance, attack.t1595]
logsource: {product: zeek, service: notice}
detection:
  selection:
    note|startswith:
      - 'Scan::'
      - 'SSH::Password_Guessing'
      - 'FTP::Bruteforcing'
      - 'HTTP::SQL_Injection_Attacker'
      - 'Heartbleed::'
    network.direction: ['inbound', 'external']
  condition: selection
level: low
cases:
  match:
    - log: '{"_path":"notice","ts":1772442847,"id.orig_h":"203.0.113.9","id.resp_h":"10.1.0.9","note":"SSH::Password_Guessing"}'
  ignore:
    - log: '{"_path":"notice","ts":1772442847,"id.orig_h":"203.0.113.9","id.resp_h":"10.1.0.9","note":"SSL::Invalid_Server_Cert"}'
---
title: Zeek noticed known malware or an indicator
id: 026a86bf-0f1f-4f0f-91da-1aab73a3a462
description: A file or a peer that an inside machine dealt with is on a list that the sensor was given.
author: Lymer
tags: [attack.command-and-control, attack.t1071]
logsource: {product: zeek, service: notice}
detection:
  selection:
    note: ['TeamCymruMalwareHashRegistry::Match', 'Intel::Notice']
    network.direction: ['outbound', 'internal']
  condition: selection
level: medium
cases:
  match:
    - log: '{"_path":"notice","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"203.0.113.9","note":"Intel::Notice"}'
  ignore:
    - log: '{"_path":"notice","ts":1772442847,"id.orig_h":"203.0.113.9","id.resp_h":"10.1.0.9","note":"Intel::Notice"}'
---
title: Inside machine connected to a honeypot
id: 0e5acc59-305d-4238-9456-1b00c51091be
description: Nothing has honest business there.
author: Lymer
tags: [attack.discovery, attack.t1046]
logsource: {category: honeypot}
detection:
  selection:
    eventid|endswith: '.session.connect'
    network.direction: 'internal'
  condition: selection
falsepositives:
  - The site's own scans.
level: medium
cases:
  match:
    - log: '{"eventid":"cowrie.session.connect","src_ip":"10.1.0.5","timestamp":"2026-03-02T09:14:07Z"}'
  ignore:
    - log: '{"eventid":"cowrie.session.connect","src_ip":"203.0.113.9","timestamp":"2026-03-02T09:14:07Z"}'
---
title: Inside machine tried to log on to a honeypot
id: 447cea06-43b6-40b1-9817-763c64bba94a
description: Whoever is on that machine is trying passwords on its neighbours.
author: Lymer
tags: [attack.lateral-movement, attack.t1021.004]
logsource: {category: honeypot}
detection:
  selection:
    eventid|contains: '.login.'
    network.direction: 'internal'
  condition: selection
falsepositives:
  - Scans that are given passwords, and a proxy that hides strangers' addresses.
level: high
cases:
  match:
    - log: '{"eventid":"cowrie.login.failed","src_ip":"10.1.0.5","timestamp":"2026-03-02T09:14:07Z"}'
  ignore:
    - log: '{"eventid":"cowrie.login.failed","src_ip":"203.0.113.9","timestamp":"2026-03-02T09:14:07Z"}'
---
title: Stranger used a honeypot
id: 571d78d2-889a-4a9f-a2d1-07e44360eff7
description: >-
  A public honeypot is meant to be broken into. The visitor's address and downloads are worth seeking in other logs.
author: Lymer
tags: [attack.reconnaissance, attack.t1595]
logsource: {category: honeypot}
detection:
  selection:
    eventid|endswith: ['.login.success', '.file_download', '.file_upload']
    network.direction: 'inbound'
  condition: selection
level: low
cases:
  match:
    - log: '{"eventid":"cowrie.login.success","src_ip":"203.0.113.9","timestamp":"2026-03-02T09:14:07Z"}'
  ignore:
    - log: '{"eventid":"cowrie.login.failed","src_ip":"203.0.113.9","timestamp":"2026-03-02T09:14:07Z"}'

title: File sharing connection made to the Internet
id: 03e2467b-d46d-43fa-95c1-42846c8bbc66
description: Windows offers the user's password hash to any server that it is lured to.
author: Lymer
tags: [attack.credential-access, attack.t1187]
logsource: {category: firewall}
detection:
  selection:
    dst_port: 445
    network.direction: 'outbound'
    blocked: 'false'
  condition: selection
falsepositives:
  - Cloud file shares, and sites that use public addresses inside.
level: low
cases:
  match:
    - log: '{"_path":"conn","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"203.0.113.9","id.resp_p":445,"proto":"tcp","conn_state":"SF"}'
    - log: '2026-03-02T09:14:07Z gw kernel: ALLOW IN=eth1 OUT=eth0 SRC=10.1.0.5 DST=203.0.113.9 PROTO=TCP SPT=50000 DPT=445 SYN'
  ignore:
    - log: '{"_path":"conn","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","id.resp_p":445,"proto":"tcp","conn_state":"SF"}'
    - log: '2026-03-02T09:14:07Z gw kernel: DROP IN=eth1 OUT=eth0 SRC=10.1.0.5 DST=203.0.113.9 PROTO=TCP SPT=50000 DPT=445 SYN'
---
title: Connection made to a port that JNDI exploit kits use
id: 412eea8b-7c3d-4679-a4ee-6f19fda60c6c
description: A Java server that expands a hostile lookup calls the intruder's LDAP or RMI server.
author: Lymer
tags: [attack.execution, attack.t1203]
logsource: {category: firewall}
detection:
  selection:
    dst_port: [1389, 1099]
    network.direction: 'outbound'
    blocked: 'false'
  condition: selection
level: medium
cases:
  match:
    - log: '{"_path":"conn","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"203.0.113.9","id.resp_p":1389,"proto":"tcp","conn_state":"SF"}'
  ignore:
    - log: '{"_path":"conn","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"203.0.113.9","id.resp_p":1389,"proto":"tcp","conn_state":"S0"}'
---
title: Connection made to a shell handler's usual port
id: 307c4253-d88b-42a7-adec-c323da4fc376
description: Metasploit and tutorials listen here unless told otherwise.
author: Lymer
tags: [attack.command-and-control, attack.t1571]
logsource: {category: firewall}
detection:
  selection:
    dst_port: [4444, 1337, 31337]
    network.direction: 'outbound'
    blocked: 'false'
  condition: selection
level: low
cases:
  match:
    - log: '{"_path":"conn","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"203.0.113.9","id.resp_p":4444,"proto":"tcp","conn_state":"SF"}'
  ignore:
    - log: '{"_path":"conn","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"203.0.113.9","id.resp_p":443,"proto":"tcp","conn_state":"SF"}'
---
title: Telnet tried towards the Internet
id: fdb2b8e3-b0dc-472e-aee4-270e8cf2af1b
description: Nobody administers Internet hosts this way now. Infected devices spread by it.
author: Lymer
tags: [attack.discovery, attack.t1046]
logsource: {category: firewall}
detection:
  selection:
    dst_port: [23, 2323]
    network.direction: 'outbound'
  condition: selection
level: low
cases:
  match:
    - log: '{"_path":"conn","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"203.0.113.9","id.resp_p":23,"proto":"tcp","conn_state":"S0"}'
  ignore:
    - log: '{"_path":"conn","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","id.resp_p":23,"proto":"tcp","conn_state":"SF"}'
---
title: Windows remote management used between inside machines
id: 3f6eca42-9f84-445a-afc8-93308a793077
description: PowerShell remoting is encrypted, so the connection is all that the wire shows of it.
author: Lymer
tags: [attack.lateral-movement, attack.t1021.006]
logsource: {category: firewall}
detection:
  selection:
    dst_port: [5985, 5986]
    network.direction: 'internal'
    blocked: 'false'
    source.bytes|gt: 20000
  condition: selection
falsepositives:
  - Remote administration, and event forwarding.
level: low
cases:
  match:
    - log: '{"_path":"conn","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","id.resp_p":5985,"proto":"tcp","conn_state":"SF","orig_bytes":90000}'
  ignore:
    - log: '{"_path":"conn","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","id.resp_p":5985,"proto":"tcp","conn_state":"SF","orig_bytes":900}'
---
title: IRC spoken to the Internet
id: eb4b38fe-0a9b-4e74-a6c0-12294c820fef
description: Botnets of Linux machines and devices still take their orders this way.
author: Lymer
tags: [attack.command-and-control, attack.t1071]
logsource: {product: zeek, service: conn}
detection:
  selection:
    service|contains: 'irc'
    network.direction: 'outbound'
  condition: selection
falsepositives:
  - People who chat on IRC.
level: medium
cases:
  match:
    - log: '{"_path":"conn","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"203.0.113.9","id.resp_p":6667,"proto":"tcp","conn_state":"SF","service":"irc"}'
  ignore:
    - log: '{"_path":"conn","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"203.0.113.9","id.resp_p":443,"proto":"tcp","conn_state":"SF","service":"ssl"}'
---
title: SSH sent out through a port meant for the web or DNS
id: e215b8a6-fb40-4c71-910b-c0da4ef41c42
description: The port is chosen to get a tunnel past the firewall.
author: Lymer
tags: [attack.command-and-control, attack.t1572]
logsource: {product: zeek, service: conn}
detection:
  selection:
    service: 'ssh'
    dst_port: [53, 80, 443, 8080]
    network.direction: 'outbound'
  condition: selection
falsepositives:
  - Git hosts that offer SSH on port 443.
level: medium
cases:
  match:
    - log: '{"_path":"conn","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"203.0.113.9","id.resp_p":443,"proto":"tcp","conn_state":"SF","service":"ssh"}'
  ignore:
    - log: '{"_path":"conn","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"203.0.113.9","id.resp_p":22,"proto":"tcp","conn_state":"SF","service":"ssh"}'
---
title: TLS to a nameless server with a self-signed certificate
id: 4dd0e188-423e-4400-9843-9f6ccecad9b3
description: An implant's server often has neither a name nor a certificate that anyone vouches for.
author: Lymer
tags: [attack.command-and-control, attack.t1573.002]
logsource: {product: zeek, service: ssl}
detection:
  selection:
    validation_status|contains: 'signed certificate'
    network.direction: ['outbound', 'internal']
  named:
    server_name|re: '[A-Za-z]'
  remote_desktop:
    dst_port: 3389
  condition: selection and not (named or remote_desktop)
falsepositives:
  - Devices' own consoles.
level: low
cases:
  match:
    - log: '{"_path":"ssl","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"203.0.113.9","validation_status":"self signed certificate"}'
  ignore:
    - log: '{"_path":"ssl","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","server_name":"nas.corp.example","validation_status":"self signed certificate"}'
---
title: SSH logon from the Internet seen on the wire
id: a7447fd8-9d1c-4b96-9225-1aa74e52f27c
description: Zeek infers success from the sizes of the packets.
author: Lymer
tags: [attack.initial-access, attack.t1133]
logsource: {product: zeek, service: ssh}
detection:
  selection:
    auth_success: 'true'
    network.direction: 'inbound'
  condition: selection
falsepositives:
  - Remote administration.
level: low
cases:
  match:
    - log: '{"_path":"ssh","ts":1772442847,"id.orig_h":"203.0.113.9","id.resp_h":"10.1.0.9","auth_success":true}'
  ignore:
    - log: '{"_path":"ssh","ts":1772442847,"id.orig_h":"203.0.113.9","id.resp_h":"10.1.0.9","auth_success":false}'
---
title: Remote Desktop reached from the Internet
id: c8b08611-a457-4f6e-97f2-19d68b84b871
description: The service answered a stranger, so its passwords can be guessed.
author: Lymer
tags: [attack.initial-access, attack.t1133]
logsource: {product: zeek, service: rdp}
detection:
  selection:
    result: ['Success', 'encrypted']
    network.direction: 'inbound'
  condition: selection
level: low
cases:
  match:
    - log: '{"_path":"rdp","ts":1772442847,"id.orig_h":"203.0.113.9","id.resp_h":"10.1.0.9","result":"encrypted"}'
  ignore:
    - log: '{"_path":"rdp","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","result":"encrypted"}'
---
title: Remote Desktop probed by a scanner inside the network
id: fb4d9e77-1f36-4705-a42d-1ba89b9bb760
description: The client gives a scanner's name in place of a user's.
author: Lymer
tags: [attack.discovery, attack.t1046]
logsource: {product: zeek, service: rdp}
detection:
  selection:
    cookie: ['nmap', 'nessus', 'openvas', 'NCRACK_USER']
    network.direction: 'internal'
  condition: selection
falsepositives:
  - The site's own scans.
level: medium
cases:
  match:
    - log: '{"_path":"rdp","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","cookie":"nmap"}'
  ignore:
    - log: '{"_path":"rdp","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","cookie":"kim"}'

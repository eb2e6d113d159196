title: Service's account logged on
id: 9cb220db-1da6-4fc7-a22c-95df986b4a47
description: These accounts have no password or key until someone gives them one.
author: Lymer
tags: [attack.initial-access, attack.t1078.003]
logsource: {product: linux, category: logon}
detection:
  selection:
    UserRole: [web, system]
  condition: selection
falsepositives:
  - A site that is deployed over SSH as the web server's account.
level: high
cases:
  match:
    - log: 'Mar  2 09:14:07 web sshd[7]: Accepted password for games from 203.0.113.9 port 4022 ssh2'
  ignore:
    - log: 'Mar  2 09:14:07 web sshd[7]: Accepted password for ana from 203.0.113.9 port 4022 ssh2'
---
title: Root logged on over SSH with a password
id: afef7f89-f3c2-42f1-87ac-1b2696682bbc
description: It is the first account that guessers try, and the log does not say which person it was.
author: Lymer
tags: [attack.initial-access, attack.t1078.003, attack.t1133]
logsource: {product: linux, service: sshd}
detection:
  selection:
    message|startswith: ['Accepted password for root ', 'Accepted keyboard-interactive/pam for root ']
  condition: selection
level: low
cases:
  match:
    - log: 'Mar  2 09:14:07 web sshd[7]: Accepted password for root from 203.0.113.9 port 4022 ssh2'
  ignore:
    - log: 'Mar  2 09:14:07 web sshd[7]: Accepted publickey for root from 203.0.113.9 port 4022 ssh2'

title: Logon or audit log wiped by a command
id: 218eccfc-1753-48d2-9974-82f90aaa35ec
description: These logs show who came in and what they ran. Rotation renames them, and never empties them by hand.
author: Lymer
tags: [attack.defense-impairment, attack.t1685.006]
logsource: {product: linux, category: command_text}
detection:
  log:
    CommandLine|contains: '/var/log'
  wipe:
    - ImageName: [rm, shred, truncate, unlink]
      CommandLine|re: ' /var/log/?(auth\.log|secure|wtmp|btmp|lastlog|syslog|messages|audit/?|audit/audit\.log|journal/?)?\*?( |$)'
    - CommandLine|re: '([^>]> *|/dev/null )/var/log/(auth\.log|secure|wtmp|btmp|lastlog|syslog|messages|audit/audit\.log)($|[ ;&"''])'
    - ImageName: sed
      CommandLine|re: ' -i.* /var/log/(auth\.log|secure|wtmp|syslog|messages|audit/audit\.log|\S*access.log)'
  condition: log and wipe
falsepositives:
  - Preparing a machine image, or freeing a full disk.
level: high
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/truncate -s 0 /var/log/auth.log'
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/sed -i /203.0.113.9/d /var/log/secure'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/rm /var/log/auth.log.4.gz'
---
title: Logon or audit log deleted
id: 11a8053b-15e3-4181-9cb9-879da4be668a
description: Only old, numbered copies are deleted in the normal course of things.
author: Lymer
tags: [attack.defense-impairment, attack.t1685.006]
logsource: {product: linux, category: file_delete}
detection:
  selection:
    TargetFilename: ['/var/log/auth.log', '/var/log/secure', '/var/log/wtmp', '/var/log/btmp', '/var/log/lastlog', '/var/log/audit/audit.log']
    Image|exists: true
  filter_rotation:
    Image: ['/usr/sbin/logrotate', '/usr/sbin/auditd', '/sbin/auditd']
  condition: selection and not filter_rotation
level: high
cases:
  match:
    - log: |
        type=SYSCALL msg=audit(1772442847.120:7): syscall=unlink uid=0 exe="/usr/bin/rm"
        type=PATH msg=audit(1772442847.120:7): name="/var/log/wtmp"
  ignore:
    - log: |
        type=SYSCALL msg=audit(1772442847.120:7): syscall=unlink uid=0 exe="/usr/bin/rm"
        type=PATH msg=audit(1772442847.120:7): name="/var/log/wtmp.1"
---
title: Journal or kernel log emptied
id: 3d38fa6c-2110-4bce-8703-54c4ada741b8
description: Keeping only the last moments is deleting the rest.
author: Lymer
tags: [attack.defense-impairment, attack.t1685.006]
logsource: {product: linux, category: command_text}
detection:
  selection:
    - ImageName: journalctl
      CommandLine|re: '--vacuum-(time[= ][0-9]+(s|m|min)|size[= ][0-9]+K?|files[= ][01])( |$)'
    - ImageName: dmesg
      CommandLine|endswith: [' -c', ' --clear']
  condition: selection
level: medium
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/journalctl --vacuum-time=1s'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/journalctl --vacuum-time=30d'
---
title: Auditing switched off by a command
id: c9c6a828-7057-4912-a965-44b426fba02e
description: With no rules, or disabled, the audit system records nothing.
author: Lymer
tags: [attack.defense-impairment, attack.t1685.004]
logsource: {product: linux, category: command_text}
detection:
  selection:
    CommandLine|contains: auditctl
    CommandLine|re: '^(\S*/)?auditctl (-e ?0|-D)$'
  filter_reload:
    ParentCommandLine|contains: augenrules
  condition: selection and not filter_reload
falsepositives:
  - Reloading the rules by hand.
level: medium
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/sbin/auditctl -e 0'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/sbin/auditctl -l'
---
title: Kernel's auditing disabled
id: 88bdf423-5a49-4b4e-a2b7-a167c18db3bb
description: The last thing that it records is being switched off.
author: Lymer
tags: [attack.defense-impairment, attack.t1685.004]
logsource: {product: linux, service: auditd}
detection:
  selection:
    type: CONFIG_CHANGE
    audit_enabled: 0
    old: 1
  condition: selection
level: high
cases:
  match:
    - log: 'type=CONFIG_CHANGE msg=audit(1772442847.120:7): op=set audit_enabled=0 old=1 auid=1000 res=1'
  ignore:
    - log: 'type=CONFIG_CHANGE msg=audit(1772442847.120:7): op=set audit_enabled=1 old=1 auid=1000 res=1'

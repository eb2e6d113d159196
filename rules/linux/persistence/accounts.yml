title: Local account created
id: f2365ed9-4bfe-4c9d-8663-19a36da898f1
description: A new account is a way back in that survives the closing of the first.
author: Lymer
tags: [attack.persistence, attack.t1136.001]
logsource: {product: linux, category: account_change}
detection:
  selection:
    Action: created
  filter_system:
    message|endswith: ['/nologin', '/false', '/nologin, from=*', '/false, from=*']
  condition: selection and not filter_system
level: low
cases:
  match:
    - log: 'Mar  2 09:14:07 web useradd[7]: new user: name=bo, UID=1001, GID=1001, home=/home/bo, shell=/bin/bash'
  ignore:
    - log: 'Mar  2 09:14:07 web useradd[7]: new user: name=ntp, UID=112, GID=116, home=/nonexistent, shell=/usr/sbin/nologin, from=none'
---
title: Second account given root's id
id: 88d84747-1efe-4dd6-b12c-07fb63a9c090
description: Any account with uid 0 is root, under a name that draws no attention.
author: Lymer
tags: [attack.persistence, attack.t1136.001]
logsource: {product: linux, category: account_change}
detection:
  selection:
    Action: [created, uid changed]
    TargetUserId: 0
  filter_root:
    TargetUser: root
  condition: selection and not filter_root
level: high
cases:
  match:
    - log: 'Mar  2 09:14:07 web useradd[7]: new user: name=sync2, UID=0, GID=0, home=/root, shell=/bin/bash'
  ignore:
    - log: 'Mar  2 09:14:07 web useradd[7]: new user: name=bo, UID=1001, GID=0, home=/home/bo, shell=/bin/bash'
---
title: Command asked for an account with root's id
id: 667b9a76-a4c0-470a-a56a-4f99505554ad
description: The id 0 is already root's, so the command has to insist.
author: Lymer
tags: [attack.persistence, attack.t1136.001]
logsource: {product: linux, category: command_text}
detection:
  selection:
    ImageName: [useradd, usermod, adduser]
    CommandLine|re: ' (-o?u ?|--uid[ =])0( |$)'
  condition: selection
level: high
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/sbin/useradd -o -u 0 sync2'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/sbin/useradd -u 1005 bo'
---
title: Account added to an administrators' group
id: 403e7ddb-d785-425c-ab4a-0d411efa7488
description: Members of these groups can become root.
author: Lymer
tags: [attack.persistence, attack.t1098.007]
logsource: {product: linux, category: account_change}
detection:
  selection:
    Action: added to group
    TargetGroup: [sudo, wheel, admin, root, docker, lxd, shadow, disk]
  condition: selection
level: low
cases:
  match:
    - log: 'Mar  2 09:14:07 web usermod[7]: add ''bo'' to group ''sudo'''
  ignore:
    - log: 'Mar  2 09:14:07 web usermod[7]: add ''bo'' to group ''audio'''
---
title: Service's account given a password or administrators' rights
id: 2f994312-d0a1-42cc-ad1f-0ab88ed360e0
description: An account that is on every host and never logs on makes a backdoor that nobody looks at.
author: Lymer
tags: [attack.persistence, attack.t1098]
logsource: {product: linux, category: account_change}
detection:
  account:
    TargetUser: [www-data, apache, nginx, daemon, bin, sys, games, man, lp, mail, news, uucp, irc, nobody]
  change:
    - Action: password changed
    - TargetGroup: [sudo, wheel, admin, root]
  condition: account and change
level: high
cases:
  match:
    - log: 'Mar  2 09:14:07 web passwd[7]: pam_unix(passwd:chauthtok): password changed for games'
  ignore:
    - log: 'Mar  2 09:14:07 web passwd[7]: pam_unix(passwd:chauthtok): password changed for ana'
---
title: Account file written by a shell command
id: 984c8e6f-b023-42a7-873d-e34a01aa85ae
description: A line added by hand makes an account without any of the records that useradd leaves.
author: Lymer
tags: [attack.persistence, attack.t1136.001]
logsource: {product: linux, category: command_text}
detection:
  selection:
    - CommandLine|contains: ['/etc/passwd', '/etc/shadow']
      CommandLine|re: '(>>? *|tee (-a )?)/etc/(passwd|shadow)($|[ ;&|"''])'
  condition: selection
falsepositives:
  - A container's entry script that names its own uid.
level: high
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/bin/sh -c echo sync2::0:0::/root:/bin/sh >> /etc/passwd'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/bin/sh -c cut -d: -f1 /etc/passwd > /tmp/names'
---
title: Account file changed by an unusual program
id: 9fa66cb4-b8f7-415f-beab-a9a4771f8e3d
description: The account tools lock and check these files. Little else has reason to write them.
author: Lymer
tags: [attack.persistence, attack.t1098]
logsource: {product: linux, category: file_event}
detection:
  selection:
    TargetFilename: ['/etc/passwd', '/etc/shadow']
  unusual:
    - ImageRole: [shell, interpreter, copier, downloader, web server, database]
    - Image|startswith: ['/tmp/', '/var/tmp/', '/dev/shm/', '/home/']
  condition: selection and unusual
level: medium
cases:
  match:
    - log: |
        type=SYSCALL msg=audit(1772442847.120:7): syscall=creat uid=0 exe="/usr/bin/bash"
        type=PATH msg=audit(1772442847.120:7): name="/etc/passwd"
  ignore:
    - log: |
        type=SYSCALL msg=audit(1772442847.120:7): syscall=creat uid=0 exe="/usr/sbin/useradd"
        type=PATH msg=audit(1772442847.120:7): name="/etc/passwd"
---
title: SSH key added by a command
id: da21d8af-edc5-49fe-9a4c-79b53118a0ed
description: A key in this file logs on without the password, and outlasts a change of it.
author: Lymer
tags: [attack.persistence, attack.t1098.004]
logsource: {product: linux, category: command_text}
detection:
  selection:
    CommandLine|contains: authorized_keys
    CommandLine|re: '(>>? *|tee (-a )?|-[oO] )\S*authorized_keys'
  condition: selection
falsepositives:
  - ssh-copy-id, and provisioning.
level: medium
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/bin/sh -c echo ssh-ed25519 AAAA >> /root/.ssh/authorized_keys'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/chmod 600 /root/.ssh/authorized_keys'
---
title: SSH keys of an account changed
id: 9b7b290a-6b4e-46aa-8594-06f21c303ded
description: The file says who may log on as the account.
author: Lymer
tags: [attack.persistence, attack.t1098.004]
logsource: {product: linux, category: file_event}
detection:
  selection:
    TargetFilename|endswith: ['/.ssh/authorized_keys', '/.ssh/authorized_keys2']
  condition: selection
level: low
cases:
  match:
    - log: |
        type=SYSCALL msg=audit(1772442847.120:7): syscall=creat uid=0 exe="/usr/bin/bash"
        type=PATH msg=audit(1772442847.120:7): name="/home/ana/.ssh/authorized_keys"
  ignore:
    - log: |
        type=SYSCALL msg=audit(1772442847.120:7): syscall=creat uid=0 exe="/usr/bin/ssh"
        type=PATH msg=audit(1772442847.120:7): name="/home/ana/.ssh/known_hosts"
---
title: Service wrote an SSH key or a scheduled job
id: 3902ffc3-4953-4a70-b5a3-05b5c2eb7842
description: A database or web server that can be told where to save a file is made to save one that gives a shell.
author: Lymer
tags: [attack.persistence, attack.t1098.004, attack.t1053.003]
logsource: {product: linux, category: file_event}
detection:
  writer:
    ImageRole: [database, web server]
  place:
    TargetFilename|contains: ['/.ssh/', '/var/spool/cron/', '/etc/cron']
  condition: writer and place
level: critical
cases:
  match:
    - log: |
        type=SYSCALL msg=audit(1772442847.120:7): syscall=creat uid=0 exe="/usr/bin/redis-server"
        type=PATH msg=audit(1772442847.120:7): name="/var/spool/cron/root"
  ignore:
    - log: |
        type=SYSCALL msg=audit(1772442847.120:7): syscall=creat uid=0 exe="/usr/bin/redis-server"
        type=PATH msg=audit(1772442847.120:7): name="/var/lib/redis/dump.rdb"

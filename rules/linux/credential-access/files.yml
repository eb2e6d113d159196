title: Password hashes read from the shadow file
id: 24f6da6b-2dad-40c2-b61f-3654d55b7d8a
description: The file holds every local password's hash, ready to be cracked. Account tools read it for themselves.
author: Lymer
tags: [attack.credential-access, attack.t1003.008]
logsource: {product: linux, category: command_text}
detection:
  selection:
    ImageRole: [reader, archiver, downloader]
    CommandLine|contains: '/etc/shadow'
  filter_lookups:
    ImageName: [grep, egrep, awk, gawk, mawk, cut]
  condition: selection and not filter_lookups
falsepositives:
  - An administrator who checks whether an account is locked.
level: high
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/cat /etc/shadow'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/ls -l /etc/shadow'
---
title: Shadow file searched or copied
id: 224c2d76-2019-4551-9e9d-ae87ef78b164
description: Compliance checks and backups do this, and so does someone after one account's hash.
author: Lymer
tags: [attack.credential-access, attack.t1003.008]
logsource: {product: linux, category: command_text}
detection:
  selection:
    - ImageName: [grep, egrep, awk, gawk, mawk, cut, cp, dd, scp, rsync]
      CommandLine|contains: '/etc/shadow'
    - ImageName: getent
      CommandLine|endswith: ' shadow'
  condition: selection
level: medium
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/cp /etc/shadow /tmp/s'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/grep ana /etc/passwd'
---
title: Shadow file opened by an unusual program
id: 33f943e0-1d0b-454e-ab2c-4c326f6cf2e5
description: Programs that check passwords are few, and these are not among them.
author: Lymer
tags: [attack.credential-access, attack.t1003.008]
logsource: {product: linux, category: file_access}
detection:
  selection:
    TargetFilename: ['/etc/shadow', '/etc/shadow-']
  unusual:
    - ImageRole: [reader, copier, downloader, relay, web server, database]
    - Image|startswith: ['/tmp/', '/var/tmp/', '/dev/shm/', '/home/']
  condition: selection and unusual
level: medium
cases:
  match:
    - log: |
        type=SYSCALL msg=audit(1772442847.120:7): syscall=open a1=0 uid=0 exe="/usr/bin/cat"
        type=PATH msg=audit(1772442847.120:7): name="/etc/shadow"
  ignore:
    - log: |
        type=SYSCALL msg=audit(1772442847.120:7): syscall=open a1=0 uid=0 exe="/usr/sbin/unix_chkpwd"
        type=PATH msg=audit(1772442847.120:7): name="/etc/shadow"
---
title: Private SSH key read or copied
id: a0c46c5a-8342-4bfe-8b30-3a746e6c53ef
description: The key opens every host that trusts it.
author: Lymer
tags: [attack.credential-access, attack.t1552.004]
logsource: {product: linux, category: command_text}
detection:
  selection:
    ImageRole: [reader, copier, archiver]
    CommandLine|contains: '.ssh/id_'
    CommandLine|re: '\.ssh/id_[a-z0-9_*]+( |$)'
  filter_using:
    ImageName: rsync
  condition: selection and not filter_using
level: medium
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/cat /home/ana/.ssh/id_rsa'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/cat /home/ana/.ssh/id_rsa.pub'
---
title: Disk searched for keys and password stores
id: f6467973-471d-475c-9a51-3daa1f1ab210
description: Someone who does not know where the secrets are kept looks for them by name.
author: Lymer
tags: [attack.credential-access, attack.t1552.001]
logsource: {product: linux, category: command_text}
detection:
  selection:
    ImageName: [find, locate, plocate, grep, egrep]
    CommandLine|contains: ['id_rsa', 'id_dsa', '.kdbx', '.git-credentials', '.vault-token', '.pgpass', '.htpasswd', 'PRIVATE KEY']
  filter_one_file:
    ImageName: [grep, egrep]
    CommandLine|re: ' /\S+\.(pub|pem|key|htpasswd|pgpass)$'
  condition: selection and not filter_one_file
level: medium
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/find / -name id_rsa*'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/find /var/log -name *.gz'
---
title: System folders searched for passwords
id: e35e8140-1c2a-4acd-8785-2828a1ff5327
description: Configuration files and scripts often hold a password in the clear.
author: Lymer
tags: [attack.credential-access, attack.t1552.001]
logsource: {product: linux, category: command_text}
detection:
  selection:
    ImageName: [grep, egrep]
    CommandLine|contains: [password, passwd=, secret]
    CommandLine|re: ' -[a-zA-Z]*[rR].* (/|/etc/?|/home/?|/root/?|/opt/?|/var/?|/var/www/?)( |$)'
  condition: selection
level: medium
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/grep -ri password /etc'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/grep -i password /var/log/auth.log'
---
title: Cloud or cluster credentials read
id: 9dc1d903-bfdc-4ea4-bfd5-122a3a5eaf9d
description: The tools that use these files read them directly. A person who prints one means to take it elsewhere.
author: Lymer
tags: [attack.credential-access, attack.t1552.001]
logsource: {product: linux, category: command_text}
detection:
  selection:
    ImageRole: [reader, archiver]
    CommandLine|contains: ['.aws/credentials', '.config/gcloud/', '.azure/', '.docker/config.json', '.kube/config', '.git-credentials', '/etc/kubernetes/admin.conf']
  condition: selection
level: medium
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/cat /root/.aws/credentials'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/cat /root/.aws/config'
---
title: Web server's account printed its application's secrets
id: 746b3292-60ba-463b-a3f4-1f06937c4e45
description: The application reads its own settings without the help of cat.
author: Lymer
tags: [attack.credential-access, attack.t1552.001]
logsource: {product: linux, category: process_creation}
detection:
  selection:
    UserRole: web
    ImageName: [cat, more, less, head, tail, base64, strings]
    CommandLine|contains: ['wp-config.php', 'config.php', 'configuration.php', 'settings.php', 'settings.py', '.env', 'database.yml', 'tomcat-users.xml', '/environ']
  condition: selection
level: high
cases:
  match:
    - log: '{"process_exec":{"process":{"pid":7,"uid":33,"binary":"/usr/bin/cat","arguments":"../wp-config.php"},"parent":{"binary":"/bin/sh"}}}'
  ignore:
    - log: '{"process_exec":{"process":{"pid":7,"uid":1000,"binary":"/usr/bin/cat","arguments":"wp-config.php"},"parent":{"binary":"/bin/bash"}}}'
---
title: Instance's cloud credentials fetched by a command
id: d8a1eabd-18de-473e-a02f-20187c3ae621
description: The metadata service gives the machine's keys to any process on it. SDKs ask for themselves.
author: Lymer
tags: [attack.credential-access, attack.t1552.005]
logsource: {product: linux, category: command_text}
detection:
  selection:
    ImageRole: downloader
    CommandLine|contains: ['/iam/security-credentials/', '/service-accounts/default/token', '/metadata/identity/oauth2/token']
  condition: selection
falsepositives:
  - A startup script written without an SDK.
level: medium
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/curl http://metadata.example/latest/meta-data/iam/security-credentials/web'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/curl http://metadata.example/latest/meta-data/instance-id'

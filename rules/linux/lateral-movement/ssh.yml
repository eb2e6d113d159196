title: Web server's account used SSH
id: 6012b5cf-8f7e-4142-b02d-c9a722cb466e
description: Whoever has the web server is trying the next host.
author: Lymer
tags: [attack.lateral-movement, attack.t1021.004]
logsource: {product: linux, category: process_creation}
detection:
  selection:
    UserRole: web
    ImageName: [ssh, scp, sftp, sshpass]
  filter_git:
    CommandLine|contains: ['git-upload-pack', 'git-receive-pack', 'rsync --server']
  condition: selection and not filter_git
falsepositives:
  - An application that copies files to a partner.
level: high
cases:
  match:
    - log: '{"process_exec":{"process":{"pid":7,"uid":33,"binary":"/usr/bin/ssh","arguments":"ana@db"},"parent":{"binary":"/bin/bash"}}}'
  ignore:
    - log: '{"process_exec":{"process":{"pid":7,"uid":33,"binary":"/usr/bin/ssh","arguments":"git@code git-upload-pack shop.git"},"parent":{"binary":"/usr/bin/git"}}}'
---
title: SSH used with a key from a temporary folder
id: 3dbd4a8f-9606-451e-a212-05e4fe919193
description: People keep their keys at home. A stolen one is saved wherever it can be.
author: Lymer
tags: [attack.lateral-movement, attack.t1021.004]
logsource: {product: linux, category: command_text}
detection:
  selection:
    ImageName: [ssh, scp, sftp]
    CommandLine|contains: [' -i /tmp/', ' -i /var/tmp/', ' -i /dev/shm/']
  condition: selection
falsepositives:
  - A build job.
level: medium
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/ssh -i /tmp/k root@db'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/ssh -i /home/ana/.ssh/work db'

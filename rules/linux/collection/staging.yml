title: Home or system folder archived into a temporary one
id: ca5fa8fc-33f1-4be3-ad9e-ac230ab909e0
description: Data is packed into one file before it is taken.
author: Lymer
tags: [attack.collection, attack.t1560.001]
logsource: {product: linux, category: command_text}
detection:
  selection:
    ImageRole: archiver
    CommandLine|re: '^\S+( -\S+)* (-?[a-zA-Z]*c[a-zA-Z]*|-r\w*|a)( -\S+)* /(tmp|var/tmp|dev/shm)/\S+ .*/(home|root|etc|var/www|srv|var/lib/mysql)\b'
  condition: selection
falsepositives:
  - A backup made by hand.
level: medium
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/tar czf /tmp/a.tgz /home'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/tar xzf /tmp/a.tgz -C /var/www'
---
title: Whole database dumped
id: 1824adc8-3c8e-401e-ac58-4ccb1310b0b9
description: It is what a backup does, and what a thief does.
author: Lymer
tags: [attack.collection, attack.t1005]
logsource: {product: linux, category: command_text}
detection:
  selection:
    CommandLine|contains: [mysqldump, mariadb-dump, pg_dump, mongodump]
    CommandLine|re: '^(\S*/)?(mysqldump|mariadb-dump|pg_dump|pg_dumpall|mongodump)\b'
  condition: selection
level: low
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/mysqldump shop'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/man mysqldump'
---
title: Web server's account queried its database by command
id: fb680a01-b477-47ee-9e97-a986288d1ad2
description: The application has a driver. The command-line client is for someone who has read its password.
author: Lymer
tags: [attack.collection, attack.t1005]
logsource: {product: linux, category: process_creation}
detection:
  selection:
    UserRole: web
    ImageName: [mysql, mariadb, mysqldump, mariadb-dump, psql, pg_dump]
  condition: selection
falsepositives:
  - A backup plug-in.
level: medium
cases:
  match:
    - log: '{"process_exec":{"process":{"pid":7,"uid":33,"binary":"/usr/bin/mysql","arguments":"shop -e select * from users"},"parent":{"binary":"/bin/sh"}}}'
  ignore:
    - log: '{"process_exec":{"process":{"pid":7,"uid":1000,"binary":"/usr/bin/mysql","arguments":"shop"},"parent":{"binary":"/bin/bash"}}}'

title: Linux password stealer run
id: d304dbd1-09b5-4a22-886a-a776c3c1c3e9
description: These tools take passwords from memory and from applications' stores.
author: Lymer
tags: [attack.credential-access, attack.t1003.007]
logsource: {product: linux, category: command_text}
detection:
  selection:
    CommandLine|contains: [mimipenguin, lazagne, linikatz, swap_digger, truffleproc]
  filter_looking:
    ImageName: [grep, egrep, find, ls, locate]
  condition: selection and not filter_looking
level: critical
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/bin/bash ./mimipenguin.sh'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/find / -name mimipenguin*'
---
title: Password cracker or guesser run
id: c5505312-9804-4fc9-9f87-c130a98fd1d0
description: On a server, these are for someone else's passwords.
author: Lymer
tags: [attack.credential-access, attack.t1110]
logsource: {product: linux, category: command_text}
detection:
  selection:
    ImageName: [john, unshadow, hashcat, hydra, medusa, ncrack, patator]
  condition: selection
falsepositives:
  - A password audit.
level: high
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/sbin/unshadow passwd shadow'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/id john'
---
title: Process's memory dumped
id: 76be4e98-1d6b-4250-9986-52b1b9ebbf06
description: Memory holds the passwords and keys that a program is using.
author: Lymer
tags: [attack.credential-access, attack.t1003.007]
logsource: {product: linux, category: command_text}
detection:
  selection:
    - ImageName: gcore
    - CommandLine|contains: '/bin/gcore '
    - ImageName: gdb
      CommandLine|contains: ['dump memory', 'dump binary memory', 'generate-core-file']
    - ImageName: [dd, cat, strings]
      CommandLine|re: '/proc/[0-9]+/mem\b'
  condition: selection
falsepositives:
  - Debugging.
level: medium
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/dd if=/proc/812/mem of=/tmp/m'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/cat /proc/meminfo'
---
title: SSH server traced
id: ca2381a5-ee42-445c-8d25-3c12d037c81a
description: Its reads and writes hold each password as it is typed.
author: Lymer
tags: [attack.credential-access, attack.t1056]
logsource: {product: linux, category: command_text}
detection:
  selection:
    ImageName: [strace, ltrace]
    CommandLine|contains: sshd
  condition: selection
falsepositives:
  - Debugging a failed logon.
level: high
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/strace -f -e read -o /tmp/t /usr/sbin/sshd'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/strace ls'
---
title: Packets captured on a Linux host
id: 22d5a6d3-5ead-4a35-8e03-54edfc89f3eb
description: A capture shows any password that is sent in the clear.
author: Lymer
tags: [attack.credential-access, attack.t1040]
logsource: {product: linux, category: command_text}
detection:
  selection:
    ImageName: [tcpdump, tshark, dumpcap, ngrep, dsniff, ettercap, bettercap]
  filter_reading:
    CommandLine|contains: ' -r '
  condition: selection and not filter_reading
level: low
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/tcpdump -i eth0 -w a.pcap'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/tcpdump -r a.pcap'

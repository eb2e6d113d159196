title: Coin miner started
id: 3bff9707-925c-4a2b-b37c-b0c1653dfb90
description: The command names a miner, its options or a mining pool.
author: Lymer
tags: [attack.impact, attack.t1496.001]
logsource: {product: linux, category: command_text}
detection:
  selection:
    - ImageName: [xmrig, xmr-stak, minerd, cpuminer, ethminer, nbminer, lolminer]
    - CommandLine|contains: ['stratum+tcp://', 'stratum+ssl://', '--donate-level', 'supportxmr.com', 'moneroocean.stream', 'c3pool.', 'nanopool.org']
  filter_searching:
    ImageName: [grep, egrep, pgrep, pkill]
  condition: selection and not filter_searching
level: high
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/tmp/a -o stratum+tcp://pool.example:3333'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/pgrep -f stratum+tcp://'
---
title: Disk overwritten
id: f2fee946-a343-4097-8be6-39e367399613
description: Zeros or noise written to the device destroy all that it holds.
author: Lymer
tags: [attack.impact, attack.t1561.001]
logsource: {product: linux, category: command_text}
detection:
  selection:
    - ImageName: dd
      CommandLine|re: 'if=/dev/(zero|u?random) .*of=/dev/(sd|vd|xvd|nvme|mapper/)'
    - ImageName: shred
      CommandLine|contains: [' /dev/sd', ' /dev/vd', ' /dev/xvd', ' /dev/nvme']
  condition: selection
falsepositives:
  - Retiring a disk.
level: medium
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/dd if=/dev/zero of=/dev/sda bs=1M'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/dd if=/dev/zero of=/swapfile bs=1M'
---
title: System or data folders deleted
id: 164b535c-b85e-4461-8941-c30bd7a43eb3
description: The command removes a whole top-level folder.
author: Lymer
tags: [attack.impact, attack.t1485]
logsource: {product: linux, category: command_text}
detection:
  selection:
    ImageName: rm
    CommandLine|re: ' --no-preserve-root| -[a-zA-Z]*[rR][a-zA-Z]* (\S+ )*/(\*|(bin|boot|etc|home|usr|var|srv)/?\*?)?( |$)'
  condition: selection
level: high
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/rm -rf /home/*'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/rm -rf /home/ana/build'
---
title: Files encrypted in bulk
id: 584ee3e0-600d-4682-96ac-3b70da62cbec
description: A search that hands every file to a cipher is ransomware in one line.
author: Lymer
tags: [attack.impact, attack.t1486]
logsource: {product: linux, category: command_text}
detection:
  search:
    CommandLine|contains: 'find '
  cipher:
    CommandLine|re: '(-exec|xargs|while read).*(openssl (enc|aes)\S* |gpg .*(-c|--symmetric) |ccencrypt )'
  filter_decrypting:
    CommandLine|contains: [' -d ', ' --decrypt']
  condition: search and cipher and not filter_decrypting
falsepositives:
  - Encrypting backups.
level: high
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/find /srv -type f -exec openssl enc -aes-256-cbc -in {} -out {}.x ;'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/find /srv -name *.crt -exec openssl x509 -in {} ;'

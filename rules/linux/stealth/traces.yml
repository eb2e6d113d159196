title: Shell history erased or switched off
id: 6da12a85-dba1-4847-a13e-2c023399f6c5
description: It removes the record of what was typed.
author: Lymer
tags: [attack.stealth, attack.t1070.003]
logsource: {product: linux, category: command_text}
detection:
  selection:
    - ImageName: [rm, shred, truncate, ln, unlink]
      CommandLine|contains: ['.bash_history', '.zsh_history', '.ash_history']
    - CommandLine|contains: ['history -c', 'unset HISTFILE', 'HISTFILE=/dev/null', 'HISTFILESIZE=0', 'HISTSIZE=0', 'set +o history']
    - CommandLine|contains: '_history'
      CommandLine|re: '[^>]> *\S*\.(ba|z)sh_history'
  condition: selection
falsepositives:
  - Preparing a machine image.
level: medium
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/ln -sf /dev/null /root/.bash_history'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/tail /root/.bash_history'
---
title: File's times copied or set back
id: 8c18e4ef-95f3-4676-a5b1-30aad4ae9aea
description: A new file among old ones stands out, until it is given their date.
author: Lymer
tags: [attack.stealth, attack.t1070.006]
logsource: {product: linux, category: command_text}
detection:
  selection:
    ImageName: touch
    CommandLine|re: ' (-[acm]*[rtd]|--reference|--date)[ =].* /(etc|bin|sbin|lib|lib64|usr/bin|usr/sbin|usr/lib|var/www|root)/\S+$'
  filter_packages:
    ParentCommandLine|contains: ['/var/lib/dpkg/', '/var/tmp/rpm-tmp.']
  condition: selection and not filter_packages
level: medium
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/touch -r /bin/ls /usr/bin/a'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/touch -d yesterday /run/app/stamp'
---
title: File made immutable
id: 976d5987-a5c0-49a2-84c3-24e32821920a
description: Not even root can remove a key, job or program until the flag is cleared.
author: Lymer
tags: [attack.stealth, attack.t1222.002]
logsource: {product: linux, category: command_text}
detection:
  selection:
    ImageName: chattr
    CommandLine|re: ' [+-][a-z]*i[a-z]* '
    CommandLine|contains: [authorized_keys, '.ssh', cron, 'ld.so.preload', '/etc/passwd', '/etc/shadow', '/tmp/', ' /bin/', ' /usr/bin/', '/systemd/']
  condition: selection
level: medium
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/chattr +i /root/.ssh/authorized_keys'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/chattr +i /etc/resolv.conf'

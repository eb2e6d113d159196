title: Library preloaded into every program
id: 0f980a62-2f74-4171-a328-8c9442c71398
description: The loader puts what this file names into each new process, which is how a rootkit hides without the kernel.
author: Lymer
tags: [attack.persistence, attack.t1574.006]
logsource: {product: linux, category: command_text}
detection:
  mention:
    CommandLine|contains: '/etc/ld.so.preload'
  write:
    - ImageRole: [copier, editor]
    - CommandLine|re: '> */etc/ld\.so\.preload'
  condition: mention and write
level: high
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/bin/sh -c echo /lib/a.so > /etc/ld.so.preload'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/cat /etc/ld.so.preload'
---
title: Loader's preload file written
id: 4adacbdd-7f9f-4c4a-9214-2796665eec9d
description: Hardly any honest software uses it.
author: Lymer
tags: [attack.persistence, attack.t1574.006]
logsource: {product: linux, category: file_event}
detection:
  selection:
    TargetFilename: '/etc/ld.so.preload'
  condition: selection
falsepositives:
  - Some monitoring agents.
level: high
cases:
  match:
    - log: |
        type=SYSCALL msg=audit(1772442847.120:7): syscall=creat uid=0 exe="/usr/bin/bash"
        type=PATH msg=audit(1772442847.120:7): name="/etc/ld.so.preload"
  ignore:
    - log: |
        type=SYSCALL msg=audit(1772442847.120:7): syscall=creat uid=0 exe="/usr/sbin/ldconfig"
        type=PATH msg=audit(1772442847.120:7): name="/etc/ld.so.cache"
---
title: Library preloaded from a writable folder
id: fa356a1e-bfe9-48f0-81b0-60aeedd90d8f
description: The library's code runs inside the program, with its rights.
author: Lymer
tags: [attack.persistence, attack.t1574.006]
logsource: {product: linux, category: command_text}
detection:
  selection:
    CommandLine|contains: ['LD_PRELOAD=/tmp/', 'LD_PRELOAD=/var/tmp/', 'LD_PRELOAD=/dev/shm/']
  condition: selection
level: high
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/env LD_PRELOAD=/tmp/a.so find'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/env LD_PRELOAD=/usr/lib/libjemalloc.so app'
---
title: PAM module replaced by a command
id: 736b4829-2169-4bfc-878a-b78edb485053
description: A changed module accepts a master password, or records everyone's.
author: Lymer
tags: [attack.persistence, attack.t1556.003]
logsource: {product: linux, category: command_text}
detection:
  selection:
    ImageRole: [copier, downloader]
    CommandLine|contains: '/security'
    CommandLine|re: '/lib(64)?/(\S+/)?security(/|/pam_\w+\.so)?$| -[oO] \S*/security/pam_'
  filter_initramfs:
    CommandLine|contains: ['/var/tmp/mkinitramfs_', '/var/tmp/dracut.']
  condition: selection and not filter_initramfs
falsepositives:
  - Installing a module that was built from source.
level: high
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/cp a.so /usr/lib64/security/pam_unix.so'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/cp limits.conf /etc/security/'
---
title: PAM module written outside a package
id: eedc2052-c961-42f4-a9cd-9ea071894d79
description: Every password that is checked passes through these libraries.
author: Lymer
tags: [attack.persistence, attack.t1556.003]
logsource: {product: linux, category: file_event}
detection:
  selection:
    TargetFilename|startswith: ['/lib', '/usr/lib']
    TargetFilename|contains: '/security/pam_'
    Image|exists: true
  filter_packages:
    - ImageRole: [installer, container runtime]
    - ImageRole: interpreter
      TargetFilename|contains: ';'
  condition: selection and not filter_packages
level: high
cases:
  match:
    - log: |
        type=SYSCALL msg=audit(1772442847.120:7): syscall=creat uid=0 exe="/usr/bin/cp"
        type=PATH msg=audit(1772442847.120:7): name="/usr/lib64/security/pam_unix.so"
  ignore:
    - log: |
        type=SYSCALL msg=audit(1772442847.120:7): syscall=creat uid=0 exe="/usr/bin/dpkg"
        type=PATH msg=audit(1772442847.120:7): name="/usr/lib/x86_64-linux-gnu/security/pam_unix.so.dpkg-new"
---
title: PAM told to accept anyone or to run a program
id: fdab464a-0de8-446a-b808-023ed17f3c65
description: One line in its configuration skips the password, or hands it to a script.
author: Lymer
tags: [attack.persistence, attack.t1556.003]
logsource: {product: linux, category: command_text}
detection:
  selection:
    CommandLine|contains: '/etc/pam.d/'
    CommandLine|re: 'pam_(permit|exec)\.so'
  filter_reading:
    ImageRole: reader
  condition: selection and not filter_reading
level: medium
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/sed -i 1i auth sufficient pam_permit.so /etc/pam.d/sshd'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/grep pam_exec.so /etc/pam.d/sshd'
---
title: Kernel module loaded from a file
id: 0abb5189-f363-40e1-af6c-73dc23b8d122
description: The system loads its modules by name, with modprobe. A rootkit comes as a loose file.
author: Lymer
tags: [attack.persistence, attack.t1547.006]
logsource: {product: linux, category: command_text}
detection:
  selection:
    CommandLine|re: '^(\S*/)?insmod '
    CommandLine|contains: 'insmod '
  filter_installed:
    CommandLine|contains: [' /lib/modules/', ' /usr/lib/modules/']
  condition: selection and not filter_installed
falsepositives:
  - Driver development, and some security agents.
level: medium
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/sbin/insmod /tmp/a.ko'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/sbin/insmod /lib/modules/6.8.0/extra/a.ko'

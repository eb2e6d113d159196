title: Container started with the host's root folder
id: c8116289-0dbc-4f89-9efd-e723c85a583a
description: Whoever may start containers can mount the host's disk in one, and is then root on the host.
author: Lymer
tags: [attack.privilege-escalation, attack.t1611]
logsource: {product: linux, category: command_text}
detection:
  selection:
    ImageName: [docker, podman, nerdctl, ctr]
    CommandLine|re: ' (run|create) .*((-v|--volume)[ =]?/:/|(source|src)=/,)'
  filter_monitoring:
    CommandLine|re: ' /:/\S+:ro\b|(source|src)=/,\S*(readonly|ro)\b'
  condition: selection and not filter_monitoring
level: high
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/docker run -v /:/mnt -it alpine chroot /mnt'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/docker run -v /:/host:ro node-exporter'
---
title: Privileged container started
id: 7e8b5791-0a86-4283-bf5c-fd8e4199f323
description: It has the host's devices, processes or runtime, and so nothing keeps it in.
author: Lymer
tags: [attack.privilege-escalation, attack.t1611]
logsource: {product: linux, category: command_text}
detection:
  selection:
    ImageName: [docker, podman, nerdctl, ctr]
    CommandLine|contains: [' --privileged', ' --pid=host', ' --pid host', 'SYS_ADMIN', 'SYS_MODULE', 'docker.sock:']
  condition: selection
falsepositives:
  - Build and monitoring tools.
level: medium
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/docker run --privileged alpine'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/docker run -p 80:80 nginx'
---
title: Host's namespaces entered
id: aed3471b-de50-44a1-af68-f960f3631180
description: From a container that shares the host's processes, joining the first one's namespaces is leaving the container.
author: Lymer
tags: [attack.privilege-escalation, attack.t1611]
logsource: {product: linux, category: command_text}
detection:
  selection:
    ImageName: nsenter
    CommandLine|re: ' (-t ?|--target[ =])1( |$)|/proc/1/ns/'
  condition: selection
falsepositives:
  - A node's debugging pod, and storage drivers.
level: medium
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/nsenter -t 1 -m -u -n sh'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/nsenter -t 812 -n ss'
---
title: Shell started in the host's mounted root
id: 6a79edbb-92fd-4998-9185-9214445ca207
description: With the host's disk mounted in a container, chroot makes it the container's own.
author: Lymer
tags: [attack.privilege-escalation, attack.t1611]
logsource: {product: linux, category: command_text}
detection:
  selection:
    CommandLine|contains: 'chroot '
    CommandLine|re: '^(\S*/)?chroot /(host|hostfs|hostroot|rootfs|mnt/host|proc/1/root)/?( (\S*/)?(ba)?sh\b.*)?$'
  condition: selection
falsepositives:
  - A node's debugging pod.
level: high
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/sbin/chroot /host bash'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/sbin/chroot /srv/build make'
---
title: Container wrote to the host's startup or account files
id: 131e2f70-ebfa-43f6-908c-252504385300
description: The path is a system file under a mount point, so it is the host's and not the container's own.
author: Lymer
tags: [attack.privilege-escalation, attack.t1611]
logsource: {product: linux, category: command_text}
detection:
  selection:
    ParentImageRole: container runtime
    CommandLine|contains: ['/etc/cron', '/spool/cron', '/etc/sudoers', '/etc/passwd', '/etc/ld.so.preload', '/etc/systemd/system', '/root/.ssh/']
    CommandLine|re: '(> *|tee (-a )?)/\S+/(etc/(cron|sudoers|passwd|ld\.so\.preload|systemd/system)|var/spool/cron|root/\.ssh/)'
  condition: selection
falsepositives:
  - A pod that sets up its node.
level: high
cases:
  match:
    - log: '{"process_exec":{"process":{"pid":7,"uid":0,"binary":"/bin/sh","arguments":"-c echo job > /mnt/etc/cron.d/a"},"parent":{"binary":"/usr/bin/runc"}}}'
  ignore:
    - log: '{"process_exec":{"process":{"pid":7,"uid":0,"binary":"/bin/sh","arguments":"-c echo job > /etc/cron.d/a"},"parent":{"binary":"/usr/bin/runc"}}}'
---
title: Kernel told to run a container's program
id: 5bc6c4cf-324a-4fc9-993c-0c21018dde23
description: The kernel starts these helpers on the host, as root, whichever container named them.
author: Lymer
tags: [attack.privilege-escalation, attack.t1611]
logsource: {product: linux, category: command_text}
detection:
  selection:
    CommandLine|contains: [release_agent, core_pattern, uevent_helper, '/proc/sys/kernel/modprobe']
    CommandLine|re: '(> *|tee )\S*/(release_agent|uevent_helper|kernel/modprobe)|\|/(tmp|var/lib|proc|dev/shm)/.*> *\S*core_pattern'
  filter_clearing:
    CommandLine|re: 'echo( -n)?( ""| '''')? *>'
  condition: selection and not filter_clearing
level: critical
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/bin/sh -c echo /var/lib/docker/x/cmd > /tmp/cg/release_agent'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/bin/sh -c echo /var/crash/core > /proc/sys/kernel/core_pattern'
---
title: Control group's release agent set by a shell
id: bea60b5b-205e-4822-84eb-27d923e8fdde
description: The host runs the agent as root when the group empties.
author: Lymer
tags: [attack.privilege-escalation, attack.t1611]
logsource: {product: linux, category: file_event}
detection:
  selection:
    TargetFilename|endswith: '/release_agent'
    ImageRole: [shell, copier, interpreter]
  condition: selection
level: high
cases:
  match:
    - log: |
        type=SYSCALL msg=audit(1772442847.120:7): syscall=creat uid=0 exe="/usr/bin/dash"
        type=PATH msg=audit(1772442847.120:7): name="/tmp/cg/release_agent"
  ignore:
    - log: |
        type=SYSCALL msg=audit(1772442847.120:7): syscall=creat uid=0 exe="/usr/lib/systemd/systemd"
        type=PATH msg=audit(1772442847.120:7): name="/sys/fs/cgroup/systemd/release_agent"
---
title: Control groups mounted in a temporary folder
id: 37e07aba-76b4-4ead-a468-3a7a0a7b6e1f
description: A hierarchy of one's own has a release agent that can be set.
author: Lymer
tags: [attack.privilege-escalation, attack.t1611]
logsource: {product: linux, category: command_text}
detection:
  selection:
    ImageName: mount
    CommandLine|contains: '-t cgroup '
    CommandLine|re: ' /(tmp|var/tmp|dev/shm)/\S+$'
  condition: selection
level: high
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/mount -t cgroup -o rdma cgroup /tmp/cg'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/mount -t cgroup -o cpu cgroup /sys/fs/cgroup/cpu'
---
title: Container created through the runtime's raw API
id: 326a6612-ba05-4aad-8c58-83be644aeb93
description: A container that was given the runtime's socket has no docker command, but curl will do.
author: Lymer
tags: [attack.execution, attack.t1610]
logsource: {product: linux, category: command_text}
detection:
  selection:
    ImageRole: [downloader, relay]
    CommandLine|contains: ['docker.sock', ':2375/']
    CommandLine|re: '/containers/(create|\w+/(start|exec))|/exec/\w+/start'
  condition: selection
level: high
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/curl --unix-socket /var/run/docker.sock -d @c.json http://x/containers/create'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/curl --unix-socket /var/run/docker.sock http://x/_ping'
---
title: Web server's account used the container runtime
id: 85197b0b-8dfd-44e6-affe-48bbf1c38ec5
description: The runtime does as it is told, as root, for anyone who can reach it.
author: Lymer
tags: [attack.privilege-escalation, attack.t1611]
logsource: {product: linux, category: process_creation}
detection:
  account:
    UserRole: web
  runtime:
    - ImageName: [docker, ctr, crictl, nerdctl, lxc]
    - CommandLine|contains: ['docker.sock', 'containerd.sock']
  condition: account and runtime
falsepositives:
  - An application that manages containers.
level: high
cases:
  match:
    - log: '{"process_exec":{"process":{"pid":7,"uid":33,"binary":"/usr/bin/docker","arguments":"ps"},"parent":{"binary":"/bin/sh"}}}'
  ignore:
    - log: '{"process_exec":{"process":{"pid":7,"uid":1000,"binary":"/usr/bin/docker","arguments":"ps"},"parent":{"binary":"/bin/bash"}}}'

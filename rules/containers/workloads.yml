title: Pod's service account token read by a command
id: e3099cb7-3783-441b-a93c-15625c1cffcf
description: The token is the pod's identity in the cluster. Client libraries read it for themselves.
author: Lymer
tags: [attack.credential-access, attack.t1528]
logsource: {product: linux, category: command_text}
detection:
  selection:
    ImageRole: [reader, copier]
    CommandLine|contains: ['kubernetes.io/serviceaccount/token', 'eks.amazonaws.com/serviceaccount/token']
  condition: selection
falsepositives:
  - An entry script that calls the API with curl.
level: medium
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/cat /var/run/secrets/kubernetes.io/serviceaccount/token'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/cat /var/run/secrets/kubernetes.io/serviceaccount/namespace'
---
title: Container's limits probed
id: 55996bc3-0ee9-459f-a75c-94074d8e782b
description: An intruder asks whether this is a container, and what it is allowed.
author: Lymer
tags: [attack.discovery, attack.t1613]
logsource: {product: linux, category: command_text}
detection:
  selection:
    - ImageName: capsh
      CommandLine|contains: '--print'
    - ImageName: [ls, find, cat, stat]
      CommandLine|contains: ['/.dockerenv', 'docker.sock', '/proc/1/cgroup']
    - ImageName: grep
      CommandLine|contains: CapEff
  condition: selection
level: low
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/sbin/capsh --print'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/cat /proc/cpuinfo'
---
title: Container attack tool run
id: 2bb6a58a-1c39-4125-80a8-0b20c55cebe4
description: These tools look for ways out of a container and into its cluster.
author: Lymer
tags: [attack.discovery, attack.t1613]
logsource: {product: linux, category: command_text}
detection:
  selection:
    - ImageName: [amicontained, peirates, kube-hunter, kubeletctl, botb, kdigger]
    - ImageName|startswith: cdk_linux
  condition: selection
falsepositives:
  - A security assessment.
level: high
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/tmp/peirates'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/kubectl get pods'
---
title: Shell opened in a running container
id: 76a10f2d-70b8-46e0-9a77-2d21225448da
description: It is how people debug, and how an intruder on the host reaches an application's secrets.
author: Lymer
tags: [attack.execution, attack.t1609]
logsource: {product: linux, category: command_text}
detection:
  selection:
    ImageName: [docker, podman, nerdctl, crictl, kubectl]
    CommandLine|contains: ' exec '
    CommandLine|endswith: [' sh', ' bash', '/sh', '/bash']
  condition: selection
level: low
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/docker exec -it shop bash'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/docker exec shop nginx -t'

title: Privileged container asked for
id: ea11e608-b8ba-5b6e-8acf-1e1373412015
description: Root in such a container is root on its node.
author: Lymer
tags: [attack.privilege-escalation, attack.t1611]
logsource: {product: kubernetes, service: audit}
detection:
  workload:
    verb: [create, update, patch]
    objectRef.resource: [pods, deployments, daemonsets, statefulsets, replicasets, jobs, cronjobs]
    Outcome: success
  power:
    - privileged: true
    - capabilities: [ALL, SYS_ADMIN, SYS_MODULE, DAC_READ_SEARCH]
  filter_agents:
    - user.username|startswith: ['system:node:', 'system:serviceaccount:kube-system:daemon-set-controller']
    - user.username|startswith: 'system:'
      objectRef.namespace: kube-system
  condition: workload and power and not filter_agents
falsepositives:
  - Installing network, storage and monitoring agents.
level: medium
cases:
  match:
    - log: '{"auditID":"1","verb":"create","requestURI":"/","objectRef":{"resource":"pods"},"requestObject":{"spec":{"containers":[{"securityContext":{"privileged":true}}]}}}'
  ignore:
    - log: '{"auditID":"1","verb":"create","requestURI":"/","objectRef":{"resource":"pods"},"requestObject":{"spec":{"containers":[{"securityContext":{"privileged":false}}]}}}'
---
title: Node's root or container socket mounted in a pod
id: 9bd57de3-0f78-5543-a2cd-7e4a8ceafdc7
description: Either gives control of the node.
author: Lymer
tags: [attack.privilege-escalation, attack.t1611]
logsource: {product: kubernetes, service: audit}
detection:
  workload:
    verb: [create, update, patch]
    objectRef.resource: [pods, deployments, daemonsets, statefulsets, replicasets, jobs, cronjobs]
    Outcome: success
  power:
    hostPath: [/, /etc, /root, /proc, '/etc/kubernetes*', /var/lib/kubelet, /var/run, /run, '*/docker.sock', '*/containerd.sock', '*/crio.sock']
  filter_agents:
    - user.username|startswith: ['system:node:', 'system:serviceaccount:kube-system:daemon-set-controller']
    - user.username|startswith: 'system:'
      objectRef.namespace: kube-system
  condition: workload and power and not filter_agents
falsepositives:
  - Monitoring agents and build runners.
level: medium
cases:
  match:
    - log: '{"auditID":"1","verb":"create","requestURI":"/","objectRef":{"resource":"pods"},"requestObject":{"spec":{"volumes":[{"hostPath":{"path":"/"}}]}}}'
  ignore:
    - log: '{"auditID":"1","verb":"create","requestURI":"/","objectRef":{"resource":"pods"},"requestObject":{"spec":{"volumes":[{"hostPath":{"path":"/var/log"}}]}}}'
---
title: Pod asked to share its node's processes or network
id: bca99743-ced6-5db7-97d3-73bd0502956c
description: It sees what runs on the node, and reaches what only the node should.
author: Lymer
tags: [attack.privilege-escalation, attack.t1611]
logsource: {product: kubernetes, category: cloud_action}
detection:
  workload:
    verb: [create, update, patch]
    objectRef.resource: [pods, deployments, daemonsets, statefulsets, replicasets, jobs, cronjobs]
    Outcome: success
  shared:
    - hostPID: true
    - hostIPC: true
    - hostNetwork: true
  condition: workload and shared
level: low
cases:
  match:
    - log: '{"auditID":"1","verb":"create","requestURI":"/","objectRef":{"resource":"pods"},"requestObject":{"spec":{"hostPID":true}}}'
  ignore:
    - log: '{"auditID":"1","verb":"create","requestURI":"/","objectRef":{"resource":"pods"},"requestObject":{"spec":{"hostPID":false}}}'
---
title: Pod made to break out to its node
id: 760e6f80-b09a-5575-bada-87318fd80826
description: A privileged pod enters the namespaces of the node's first process, or makes the node's disk its root.
author: Lymer
tags: [attack.privilege-escalation, attack.t1611]
logsource: {product: kubernetes, category: cloud_action}
detection:
  workload:
    verb: [create, update, patch]
    objectRef.resource: [pods, deployments, daemonsets, statefulsets, replicasets, jobs, cronjobs]
    Outcome: success
    privileged: true
  escape:
    requestObject|contains: [nsenter, 'chroot /host', '"chroot"']
  filter_agents:
    objectRef.resource: daemonsets
  condition: workload and escape and not filter_agents
falsepositives:
  - An administrator opening a shell on a node.
level: high
cases:
  match:
    - log: '{"auditID":"1","verb":"create","requestURI":"/","objectRef":{"resource":"pods"},"requestObject":{"spec":{"containers":[{"command":["nsenter"],"securityContext":{"privileged":true}}]}}}'
  ignore:
    - log: '{"auditID":"1","verb":"create","requestURI":"/","objectRef":{"resource":"pods"},"requestObject":{"spec":{"containers":[{"command":["agent"],"securityContext":{"privileged":true}}]}}}'
---
title: Miner or reverse shell deployed in Kubernetes
id: 5863e4ab-53f1-5e0b-9d7b-0683feeea74f
description: The pod's image or command shows what it is for.
author: Lymer
tags: [attack.execution, attack.t1610]
logsource: {product: kubernetes, category: cloud_action}
detection:
  selection:
    verb: [create, update, patch]
    objectRef.resource: [pods, deployments, daemonsets, statefulsets, replicasets, jobs, cronjobs]
    Outcome: success
    requestObject|contains: [xmrig, 'stratum+tcp', 'stratum+ssl', '-i >& /dev/tcp/', '-i \u003e\u0026 /dev/tcp/', 'nc -e /bin/']
  condition: selection
level: high
cases:
  match:
    - log: '{"auditID":"1","verb":"create","requestURI":"/","objectRef":{"resource":"pods"},"requestObject":{"spec":{"containers":[{"image":"example/xmrig"}]}}}'
  ignore:
    - log: '{"auditID":"1","verb":"create","requestURI":"/","objectRef":{"resource":"pods"},"requestObject":{"spec":{"containers":[{"image":"example/web"}]}}}'
---
title: Pod started by hand in kube-system
id: 80dbbca0-41dd-506c-9f2b-cc785f67a140
description: Among the cluster's own pods it is overlooked, and can use their service accounts.
author: Lymer
tags: [attack.execution, attack.t1610]
logsource: {product: kubernetes, category: cloud_action}
detection:
  selection:
    verb: create
    objectRef.resource: [pods, cronjobs]
    objectRef.namespace: kube-system
    Outcome: success
  filter_part:
    objectRef.subresource|exists: true
  condition: selection and not filter_part
level: medium
cases:
  match:
    - log: '{"auditID":"1","verb":"create","requestURI":"/","objectRef":{"resource":"pods","namespace":"kube-system"}}'
  ignore:
    - log: '{"auditID":"1","verb":"create","requestURI":"/","objectRef":{"resource":"pods","namespace":"shop"}}'
---
title: Command run in a pod
id: 8e475db3-b04d-579a-8e56-27cb61c95507
description: It runs with the secrets and the network of the workload.
author: Lymer
tags: [attack.execution, attack.t1609]
logsource: {product: kubernetes, category: cloud_action}
detection:
  selection:
    objectRef.resource: pods
    objectRef.subresource: [exec, attach, ephemeralcontainers]
    Outcome: success
  condition: selection
falsepositives:
  - Debugging.
level: low
cases:
  match:
    - log: '{"auditID":"1","verb":"create","requestURI":"/","objectRef":{"resource":"pods","subresource":"exec"}}'
  ignore:
    - log: '{"auditID":"1","verb":"get","requestURI":"/","objectRef":{"resource":"pods","subresource":"log"}}'
---
title: Command run in a pod to take credentials or fetch code
id: 311eb3b4-2122-5d52-976a-0f6a9d73e1c8
description: The command names a token, a key or the metadata service, or pipes a download to a shell.
author: Lymer
tags: [attack.credential-access, attack.t1552.007]
logsource: {product: kubernetes, category: cloud_action}
detection:
  selection:
    objectRef.subresource: exec
    requestURI|contains: ['serviceaccount%2Ftoken', 'etc%2Fshadow', '.aws%2Fcredentials', '169.254.169.254', 'dev%2Ftcp', 'curl*%7C*sh', 'wget*%7C*sh']
    Outcome: success
  condition: selection
level: medium
cases:
  match:
    - log: '{"auditID":"1","verb":"create","requestURI":"/exec?command=cat&command=%2Fetc%2Fshadow","objectRef":{"resource":"pods","subresource":"exec"}}'
  ignore:
    - log: '{"auditID":"1","verb":"create","requestURI":"/exec?command=ls","objectRef":{"resource":"pods","subresource":"exec"}}'
---
title: Commands sent to a kubelet through the API's proxy
id: 729f3fb2-48f6-5765-a215-6693f46ba730
description: They run in any pod on the node, past admission control.
author: Lymer
tags: [attack.execution, attack.t1609]
logsource: {product: kubernetes, category: cloud_action}
detection:
  selection:
    objectRef.resource: nodes
    objectRef.subresource: proxy
    requestURI|contains: [/proxy/run/, /proxy/exec/]
    Outcome: success
  condition: selection
level: high
cases:
  match:
    - log: '{"auditID":"1","verb":"create","requestURI":"/api/v1/nodes/n/proxy/run/a/b/c","objectRef":{"resource":"nodes","subresource":"proxy"}}'
  ignore:
    - log: '{"auditID":"1","verb":"get","requestURI":"/api/v1/nodes/n/proxy/metrics","objectRef":{"resource":"nodes","subresource":"proxy"}}'

title: Program copied to an administrative share
id: c58b09d4-6366-476b-aff5-5b2fda0381ed
description: It is put there to be started as a service or a task.
author: Lymer
tags: [attack.lateral-movement, attack.t1570, attack.t1021.002]
logsource: {product: zeek, service: smb_files}
detection:
  selection:
    path|endswith: ['\ADMIN$', '\C$']
    name|endswith: ['.exe', '.dll', '.bat', '.ps1', '.vbs']
    action: 'SMB::FILE_WRITE'
  condition: selection
falsepositives:
  - Software deployment.
level: medium
cases:
  match:
    - log: '{"_path":"smb_files","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","action":"SMB::FILE_WRITE","path":"\\\\fs\\ADMIN$","name":"a.exe"}'
  ignore:
    - log: '{"_path":"smb_files","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","action":"SMB::FILE_WRITE","path":"\\\\fs\\tools","name":"a.exe"}'
---
title: Remote shell's pipe or service file opened on a share
id: 6dd5d16b-f87a-4528-87bc-ae2dbc73df08
description: PsExec and its imitators pass a command's input and output through these names.
author: Lymer
tags: [attack.lateral-movement, attack.t1021.002, attack.t1569.002]
logsource: {product: zeek, service: smb_files}
detection:
  selection:
    name|contains: ['PSEXESVC', 'RemCom_', 'PAExec', 'csexecsvc', '-stdin']
  condition: selection
falsepositives:
  - Remote administration.
level: medium
cases:
  match:
    - log: '{"_path":"smb_files","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","action":"SMB::FILE_OPEN","path":"\\\\fs\\IPC$","name":"svc-WS1-4120-stdin"}'
  ignore:
    - log: '{"_path":"smb_files","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","action":"SMB::FILE_OPEN","path":"\\\\fs\\IPC$","name":"srvsvc"}'
---
title: Remote command's output collected from a share
id: ee5cd603-ee8c-4651-b133-530d1d885134
description: Impacket's shells write what a command prints to a file of this form, and read it back.
author: Lymer
tags: [attack.lateral-movement, attack.t1021.002]
logsource: {product: zeek, service: smb_files}
detection:
  selection:
    path|endswith: ['\ADMIN$', '\C$']
    name|contains: '__'
    name|re: '^\\?__(output|1\d{4,9}(\.\d+)?)$'
  condition: selection
level: high
cases:
  match:
    - log: '{"_path":"smb_files","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","action":"SMB::FILE_OPEN","path":"\\\\fs\\ADMIN$","name":"__1772442847.12"}'
  ignore:
    - log: '{"_path":"smb_files","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","action":"SMB::FILE_OPEN","path":"\\\\fs\\C$","name":"src\\__init__.py"}'
---
title: Password store opened on a share
id: cde6d94d-3ff0-4351-9762-dc786f5cfaa0
description: The file holds a domain's or a machine's password hashes, or the memory in which they are kept.
author: Lymer
tags: [attack.credential-access, attack.t1003]
logsource: {product: zeek, service: smb_files}
detection:
  selection:
    name|endswith: ['ntds.dit', 'lsass.dmp', '\config\SAM', '\config\SECURITY', 'sam.save', 'sam.hive']
  condition: selection
falsepositives:
  - Backups taken over a share.
level: high
cases:
  match:
    - log: '{"_path":"smb_files","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","action":"SMB::FILE_OPEN","path":"\\\\fs\\C$","name":"Temp\\ntds.dit"}'
  ignore:
    - log: '{"_path":"smb_files","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","action":"SMB::FILE_OPEN","path":"\\\\fs\\docs","name":"security.docx"}'
---
title: Implant's default pipe opened over the network
id: 6a1cf8d1-4252-47fb-b475-d2ca4919d7ea
description: Cobalt Strike links implants on different machines through pipes with these names.
author: Lymer
tags: [attack.command-and-control, attack.t1090.001]
logsource: {product: zeek, service: smb_files}
detection:
  selection:
    name|contains: ['msagent_', 'postex_', 'MSSE-']
    name|re: '(^|\\)(msagent_[0-9a-f]{2,4}|postex_\w{4,8}|MSSE-\d+-server)$'
  condition: selection
level: high
cases:
  match:
    - log: '{"_path":"smb_files","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","action":"SMB::FILE_OPEN","path":"\\\\fs\\IPC$","name":"msagent_4f"}'
  ignore:
    - log: '{"_path":"smb_files","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","action":"SMB::FILE_OPEN","path":"\\\\fs\\docs","name":"msagent_notes.txt"}'
---
title: File put in a Startup folder over a share
id: 01abb5b2-d14a-4b27-a7a5-c25d4c9ae6df
description: The other machine runs it at the next logon.
author: Lymer
tags: [attack.persistence, attack.t1547.001]
logsource: {product: zeek, service: smb_files}
detection:
  selection:
    name|contains: '\Programs\Startup\'
    action: 'SMB::FILE_WRITE'
    path|endswith: ['\C$']
  condition: selection
level: medium
cases:
  match:
    - log: '{"_path":"smb_files","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","action":"SMB::FILE_WRITE","path":"\\\\fs\\C$","name":"ProgramData\\Programs\\Startup\\a.lnk"}'
  ignore:
    - log: '{"_path":"smb_files","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","action":"SMB::FILE_OPEN","path":"\\\\fs\\C$","name":"ProgramData\\Programs\\Startup\\a.lnk"}'
---
title: Administrative share mapped
id: 4b57e21d-4391-4e1d-a6df-6d369490bdc5
description: Only an administrator can, and moving to another machine often begins with it.
author: Lymer
tags: [attack.lateral-movement, attack.t1021.002]
logsource: {product: zeek, service: smb_mapping}
detection:
  selection:
    path|endswith: ['\ADMIN$', '\C$']
  condition: selection
falsepositives:
  - Remote administration.
level: low
cases:
  match:
    - log: '{"_path":"smb_mapping","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","path":"\\\\fs\\ADMIN$"}'
  ignore:
    - log: '{"_path":"smb_mapping","ts":1772442847,"id.orig_h":"10.1.0.5","id.resp_h":"10.1.0.9","path":"\\\\fs\\IPC$"}'

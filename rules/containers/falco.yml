title: Falco raised a critical alert
id: 4aa5892a-e05d-4c2d-a2f5-dde99b956dac
description: Falco's rule, which the alert names, has one of its three highest priorities.
author: Lymer
tags: [attack.execution]
logsource: {product: linux, service: falco}
detection:
  selection:
    priority: [Emergency, Alert, Critical]
  condition: selection
level: high
cases:
  match:
    - log: '{"rule":"Binary dropped","priority":"Critical","output":"…"}'
  ignore:
    - log: '{"rule":"Binary dropped","priority":"Warning","output":"…"}'
---
title: Falco raised a warning
id: 57192399-e62b-4891-8114-88bac63a7d2e
description: Falco's rule, which the alert names, has the priority of an error or a warning.
author: Lymer
tags: [attack.execution]
logsource: {product: linux, service: falco}
detection:
  selection:
    priority: [Error, Warning]
  condition: selection
level: medium
cases:
  match:
    - log: '{"rule":"Secret read","priority":"Warning","output":"…"}'
  ignore:
    - log: '{"rule":"Secret read","priority":"Notice","output":"…"}'
---
title: Falco raised a notice
id: f2a93541-742f-41a8-8a44-bd8cb8cc51af
description: Falco's rule, which the alert names, marks something unusual that is often honest.
author: Lymer
tags: [attack.execution]
logsource: {product: linux, service: falco}
detection:
  selection:
    priority: Notice
  condition: selection
level: low
cases:
  match:
    - log: '{"rule":"Shell opened","priority":"Notice","output":"…"}'
  ignore:
    - log: '{"rule":"Shell opened","priority":"Debug","output":"…"}'
---
title: Falco recorded an event
id: 7ee27afc-25be-440b-a4f0-2b2cd08f4bd3
description: Falco's rule, which the alert names, only keeps a record.
author: Lymer
tags: [attack.execution]
logsource: {product: linux, service: falco}
detection:
  selection:
    priority: [Informational, Info, Debug]
  condition: selection
level: informational
cases:
  match:
    - log: '{"rule":"Pod created","priority":"Informational","output":"…"}'
  ignore:
    - log: '{"rule":"Pod created","priority":"Notice","output":"…"}'

title: WMI consumer that runs a command or script created
id: 0869af23-5ef8-4282-9742-abd477e9d98a
description: >-
  A permanent WMI subscription runs its payload as SYSTEM on a trigger, survives reboots and leaves no file.
author: Lymer
tags: [attack.persistence, attack.t1546.003]
logsource: {product: windows, category: wmi_event}
detection:
  selection:
    EventID: 20
    Type|contains: ['Command Line', 'Script']
  filter_removed:
    Operation: 'Deleted'
  condition: selection and not filter_removed
falsepositives:
  - Some hardware vendors' management agents.
level: high
cases:
  match:
    - {EventID: 20, Type: 'Command Line', Operation: 'Created', Destination: 'cmd /c C:\Temp\u.bat'}
  ignore:
    - {EventID: 20, Type: 'Command Line', Operation: 'Deleted'}
---
title: WMI subscription bound to a command or script
id: fb236ca5-35c4-496f-a8e4-f13ca383be9a
description: >-
  A permanent WMI subscription runs its payload as SYSTEM on a trigger. This is logged with no auditing set up.
author: Lymer
tags: [attack.persistence, attack.t1546.003]
logsource: {product: windows, service: wmi}
detection:
  selection:
    EventID: 5861
    CONSUMER|contains: ['CommandLineEventConsumer', 'ActiveScriptEventConsumer']
  filter_sample:
    PossibleCause|contains|all: ['cscript KernCap.vbs', 'BVTFilter']
  condition: selection and not filter_sample
falsepositives:
  - Some hardware vendors' management agents.
level: high
cases:
  match:
    - {EventID: 5861, CONSUMER: 'CommandLineEventConsumer="Up"'}
  ignore:
    - {EventID: 5861, CONSUMER: 'NTEventLogEventConsumer="SCM Event Log Consumer"'}
---
title: WMI subscription made by a command
id: 078681c2-eb98-4d51-8e9b-eaa182ad22d8
description: The command or script creates a WMI consumer that will run a command or script on a trigger.
author: Lymer
tags: [attack.persistence, attack.t1546.003]
logsource: {product: windows, category: command_text}
detection:
  class:
    CommandLine|contains: ['CommandLineEventConsumer', 'ActiveScriptEventConsumer']
  verb:
    CommandLine|contains: [' create ', 'Set-WmiInstance', 'New-CimInstance', 'CreateInstance']
  condition: class and verb
level: high
cases:
  match:
    - {CommandLine: 'wmic /namespace:\\root\subscription path CommandLineEventConsumer create Name=Up'}
    - {CommandLine: 'New-CimInstance -Namespace root/subscription -ClassName CommandLineEventConsumer -Property $p'}
  ignore:
    - {CommandLine: 'wmic /namespace:\\root\subscription path CommandLineEventConsumer get Name'}
---
title: WMI definitions compiled from a writable folder
id: 922b6522-a141-4682-87f8-ea4b346093db
description: A MOF file can install a permanent WMI subscription in one step.
author: Lymer
tags: [attack.persistence, attack.t1546.003]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|contains: 'mofcomp'
  place:
    CommandLine|contains: [':\Users\', ':\ProgramData\', '\Windows\Temp\', ':\Temp\', ':\Tmp\', ':\PerfLogs\']
  condition: selection and place
falsepositives:
  - Installers.
level: medium
cases:
  match:
    - {Image: 'C:\Windows\System32\mofcomp.exe', CommandLine: 'mofcomp C:\Users\Public\a.mof'}
  ignore:
    - {Image: 'C:\Windows\System32\mofcomp.exe', CommandLine: 'mofcomp C:\Windows\System32\wbem\cimwin32.mof'}

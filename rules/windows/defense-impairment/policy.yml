title: Root certificate installed by a command
id: 40d68b6c-1070-4d34-87eb-c8fa51f53246
description: The host will trust whatever this certificate signs, be it a web site or a program.
author: Lymer
tags: [attack.defense-impairment, attack.t1553.004]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    - CommandLine|contains|all: ['addstore', 'root']
    - CommandLine|contains|all: ['Import-Certificate', '\Root']
    - CommandLine|contains|all: ['Move-Item', 'Cert:\', '\Root']
  condition: selection
falsepositives:
  - Deploying a company's own authority.
level: medium
cases:
  match:
    - {Image: 'C:\Windows\System32\certutil.exe', CommandLine: 'certutil -addstore -f Root a.cer'}
  ignore:
    - {Image: 'C:\Windows\System32\certutil.exe', CommandLine: 'certutil -store Root'}
---
title: Signature checks weakened
id: 028e5c22-33f2-423a-872e-dd08f8d3a066
description: The command allows unsigned drivers, or strips the mark that says a file came from the internet.
author: Lymer
tags: [attack.defense-impairment, attack.t1553]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    - Image|endswith: '\bcdedit.exe'
      CommandLine|contains: ['testsigning on', 'nointegritychecks on', 'DISABLE_INTEGRITY_CHECKS']
    - CommandLine|contains:
        - 'Unblock-File'
        - 'Remove-Item*Zone.Identifier'
        - '\Cryptography\OID\\*CryptSIPDll'
        - '\Cryptography\Providers\Trust'
  condition: selection
falsepositives:
  - Driver developers, and users unblocking their downloads.
level: medium
cases:
  match:
    - {Image: 'C:\Windows\System32\bcdedit.exe', CommandLine: 'bcdedit /set testsigning on'}
  ignore:
    - {Image: 'C:\Windows\System32\bcdedit.exe', CommandLine: 'bcdedit /set testsigning off'}
---
title: File's owner or permissions changed by a command
id: 12edf615-89b0-4cec-8946-ba224e3d5944
description: Changing a file's owner or permissions comes before replacing, reading or encrypting it.
author: Lymer
tags: [attack.defense-impairment, attack.t1222.001]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    - Image|endswith: '\takeown.exe'
      CommandLine|contains|windash: ' -f '
    - Image|endswith: ['\icacls.exe', '\cacls.exe']
      CommandLine|contains: ['/grant', '/deny ', '/setowner', ' /g ', ' /p ']
    - Image|endswith: '\fsutil.exe'
      CommandLine|contains: 'set SymlinkEvaluation'
  filter_installed:
    ParentImage|startswith: ['C:\Program Files\', 'C:\Program Files (x86)\']
  condition: selection and not filter_installed
falsepositives:
  - Administrators repairing permissions.
level: low
cases:
  match:
    - {Image: 'C:\Windows\System32\icacls.exe', CommandLine: 'icacls C:\Data /grant Everyone:F /t'}
  ignore:
    - {Image: 'C:\Windows\System32\icacls.exe', CommandLine: 'icacls C:\Data'}
---
title: Group Policy given a task or script to run
id: fc5a2f38-707c-4835-9009-17c1f95c4657
description: >-
  A policy now carries scheduled tasks or scripts, which run on every host it applies to. Ransomware is spread this
  way.
author: Lymer
tags: [attack.defense-impairment, attack.t1484.001]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 5136
    AttributeLDAPDisplayName: ['gPCMachineExtensionNames', 'gPCUserExtensionNames']
    AttributeValue|contains: ['AADCED64-746C-4633-A97C-D61349046527', '42B5FAAE-6536-11D2-AE5A-0000F87571E3']
  condition: selection
falsepositives:
  - Administrators editing policies.
level: medium
cases:
  match:
    - EventID: 5136
      AttributeLDAPDisplayName: 'gPCMachineExtensionNames'
      AttributeValue: '[{AADCED64-746C-4633-A97C-D61349046527}]'
  ignore:
    - {EventID: 5136, AttributeLDAPDisplayName: 'versionNumber', AttributeValue: 12}
---
title: Domain trust created
id: 152d31bd-4da6-4099-b6a0-e29476a5d11f
description: Accounts of the newly trusted domain can be given rights in this one.
author: Lymer
tags: [attack.defense-impairment, attack.t1484.002]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4706
  condition: selection
falsepositives:
  - Mergers and migrations.
level: medium
cases:
  match:
    - {EventID: 4706, DomainName: 'partner.example'}
  ignore:
    - {EventID: 4707, DomainName: 'partner.example'}
---
title: Workstation registered as a domain controller (DCShadow)
id: 3e6cafa1-328e-4d7c-9875-efe2abeab986
description: >-
  A user gave a computer the service names of a domain controller, so that it can push changes that are not audited.
author: Lymer
tags: [attack.defense-impairment, attack.t1207]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4742
    ServicePrincipalNames|contains: ['E3514235-4B06-11D1-AB04-00C04FC2DCD2', 'GC/']
  filter_controllers:
    - SubjectUserName|endswith: '$'
    - SubjectUserSid: 'S-1-5-7'
  filter_promoted:
    ServicePrincipalNames|contains: 'ldap/'
  condition: selection and not 1 of filter_*
falsepositives:
  - Promoting a domain controller.
level: high
cases:
  match:
    - {EventID: 4742, ServicePrincipalNames: 'GC/ws-14.corp.example/corp.example', SubjectUserName: 'ana'}
  ignore:
    - {EventID: 4742, ServicePrincipalNames: 'HOST/ws-14.corp.example', SubjectUserName: 'ana'}
    - EventID: 4742
      ServicePrincipalNames: 'ldap/dc-02.corp.example GC/dc-02.corp.example/corp.example'
      SubjectUserName: 'ana'
---
title: Registry edited from the command line
id: 8803ae4d-633d-4302-82e9-69d0b1098cd2
description: >-
  Scripts and intruders change Windows' settings and store their data with commands, where people use dialogs.
author: Lymer
tags: [attack.defense-impairment, attack.t1112]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    - Image|endswith: '\reg.exe'
      CommandLine|contains: [' add ', ' delete ', ' import ']
    - Image|endswith: ['\powershell.exe', '\pwsh.exe']
      CommandLine|contains:
        - 'Set-ItemProperty*HK'
        - 'New-ItemProperty*HK'
        - 'HK*Set-ItemProperty'
        - 'HK*New-ItemProperty'
  filter_installed:
    ParentImage|startswith: ['C:\Program Files\', 'C:\Program Files (x86)\']
  condition: selection and not filter_installed
falsepositives:
  - Logon and set-up scripts.
level: low
cases:
  match:
    - Image: 'C:\Windows\System32\reg.exe'
      CommandLine: 'reg add HKCU\Software\Microsoft\Windows\CurrentVersion\Policies\System /v DisableTaskMgr /d 1'
  ignore:
    - {Image: 'C:\Windows\System32\reg.exe', CommandLine: 'reg export HKCU\Software\Example a.reg'}
---
title: Permissions on a directory object changed
id: 79b8d828-12a2-48ea-ac65-ee59d0fbc815
description: A new owner or access rule on a user, group, unit or policy can give lasting control of it.
author: Lymer
tags: [attack.defense-impairment, attack.t1222.001, attack.t1098]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 5136
    AttributeLDAPDisplayName: 'nTSecurityDescriptor'
    ObjectClass: ['user', 'group', 'computer', 'organizationalUnit', 'groupPolicyContainer']
  filter_controller:
    SubjectUserSid: 'S-1-5-18'
  condition: selection and not filter_controller
falsepositives:
  - Delegating administration.
level: low
cases:
  match:
    - {EventID: 5136, AttributeLDAPDisplayName: 'nTSecurityDescriptor', ObjectClass: 'group'}
  ignore:
    - {EventID: 5136, AttributeLDAPDisplayName: 'description', ObjectClass: 'group'}
---
title: Group Policy object edited
id: 185a5875-e6b4-49f3-a30e-98864bd7ce71
description: A policy's settings reach every host and user that it is linked to.
author: Lymer
tags: [attack.defense-impairment, attack.t1484.001]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 5136
    ObjectClass: 'groupPolicyContainer'
    AttributeLDAPDisplayName: ['versionNumber', 'gPCFileSysPath']
    OperationType: '%%14674'
  condition: selection
falsepositives:
  - Administrators editing policies.
level: low
cases:
  match:
    - EventID: 5136
      ObjectClass: 'groupPolicyContainer'
      AttributeLDAPDisplayName: 'versionNumber'
      OperationType: '%%14674'
  ignore:
    - {EventID: 5136, ObjectClass: 'user', AttributeLDAPDisplayName: 'description', OperationType: '%%14674'}

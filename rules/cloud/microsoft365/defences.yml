title: Microsoft 365's audit log switched off
id: bffc1741-e95a-55d3-bee1-050c717071af
description: Nothing done in the tenant is recorded afterwards.
author: Lymer
tags: [attack.defense-impairment, attack.t1685.002]
logsource: {product: m365, category: cloud_action}
detection:
  selection:
    Operation: [Set-AdminAuditLogConfig, Set-OrganizationConfig]
    Setting: [UnifiedAuditLogIngestionEnabled=False, AuditDisabled=True]
    Outcome: success
  condition: selection
level: high
cases:
  match:
    - log: '{"Workload":"Exchange","Operation":"Set-AdminAuditLogConfig","Parameters":[{"Name":"UnifiedAuditLogIngestionEnabled","Value":"False"}]}'
  ignore:
    - log: '{"Workload":"Exchange","Operation":"Set-AdminAuditLogConfig","Parameters":[{"Name":"UnifiedAuditLogIngestionEnabled","Value":"True"}]}'
---
title: Mailbox's auditing bypassed or cut short
id: cefe479a-0c4b-5a8c-8790-60b2a1e44fbd
description: Its mail can then be read without a lasting trace.
author: Lymer
tags: [attack.defense-impairment, attack.t1685.002]
logsource: {product: m365, category: cloud_action}
detection:
  call:
    Operation: [Set-MailboxAuditBypassAssociation, Set-Mailbox]
    Outcome: success
  change:
    - Setting: [AuditBypassEnabled=True, AuditEnabled=False]
    - Setting|re: '^AuditLogAgeLimit=([01]\.)?00:00:00$'
  condition: call and change
falsepositives:
  - Quietening a backup product's account.
level: high
cases:
  match:
    - log: '{"Workload":"Exchange","Operation":"Set-Mailbox","Parameters":[{"Name":"AuditLogAgeLimit","Value":"00:00:00"}]}'
  ignore:
    - log: '{"Workload":"Exchange","Operation":"Set-Mailbox","Parameters":[{"Name":"AuditLogAgeLimit","Value":"180.00:00:00"}]}'
---
title: Protection of mail or data removed in Microsoft 365
id: 4c973be3-00c1-5a6b-b171-d791880e70b3
description: These policies stop phishing, malware and leaks.
author: Lymer
tags: [attack.defense-impairment, attack.t1685]
logsource: {product: m365, category: cloud_action}
detection:
  removed:
    Operation|startswith: [Remove-, Disable-]
    Outcome: success
  policy:
    Operation|contains: [DlpCompliance, DlpPolicy, AntiPhish, SafeLinks, SafeAttachment, MalwareFilter, ProtectionAlert, UnifiedAuditLogRetention]
  condition: removed and policy
level: medium
cases:
  match:
    - log: '{"Workload":"Exchange","Operation":"Remove-SafeLinksPolicy"}'
  ignore:
    - log: '{"Workload":"Exchange","Operation":"New-SafeLinksPolicy"}'
---
title: File shared by a link that needs no sign-in
id: bf3778a7-8d29-58b9-b392-f44ab4ed54e2
description: Anyone who has the link can take the file.
author: Lymer
tags: [attack.exfiltration, attack.t1567]
logsource: {product: m365, category: cloud_action}
detection:
  selection:
    Operation: AnonymousLinkCreated
  condition: selection
level: low
cases:
  match:
    - log: '{"Workload":"SharePoint","Operation":"AnonymousLinkCreated"}'
  ignore:
    - log: '{"Workload":"SharePoint","Operation":"SecureLinkCreated"}'

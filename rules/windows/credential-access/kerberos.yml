title: Kerberos attack tool command
id: 1b4b10f9-56d3-4245-83b3-05ce3abdd34f
description: The command line has the verbs and options of tools that roast, forge or inject Kerberos tickets.
author: Lymer
tags: [attack.credential-access, attack.t1558]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    - CommandLine|contains:
        - 'kerberoast'
        - 'asreproast'
        - ' asktgt '
        - ' asktgs '
        - ' tgtdeleg'
        - '/impersonateuser:'
        - ' ptt /ticket:'
        - ' golden /'
        - ' silver /'
        - 'kerberos::golden'
        - 'kerberos::ask'
        - 'GetUserSPNs'
        - 'GetNPUsers'
    - OriginalFileName: 'Rubeus.exe'
  condition: selection
level: high
cases:
  match:
    - {Image: 'C:\Temp\r.exe', CommandLine: 'C:\Temp\r.exe kerberoast /outfile:h.txt'}
  ignore:
    - {Image: 'C:\Windows\System32\klist.exe', CommandLine: 'klist tickets'}
---
title: PowerShell requests service tickets for cracking
id: d2fbfe8f-929a-4ce4-bd10-0dd4b2edaee8
description: >-
  A script requests raw Kerberos tickets, whose encrypted part can be cracked offline for a service account's
  password.
author: Lymer
tags: [attack.credential-access, attack.t1558.003]
logsource: {product: windows, category: command_text}
detection:
  selection:
    CommandLine|contains:
      - 'KerberosRequestorSecurityToken'
      - 'Get-DomainSPNTicket'
      - 'Invoke-ASREPRoast'
      - 'Invoke-Rubeus'
  condition: selection
level: high
cases:
  match:
    - {CommandLine: 'New-Object System.IdentityModel.Tokens.KerberosRequestorSecurityToken -ArgumentList $spn'}
  ignore:
    - {CommandLine: 'Get-ADUser ana -Properties KerberosEncryptionType'}
---
title: Service ticket for a user account issued with RC4
id: ead416ed-3581-4982-9371-65c37f6c2107
description: RC4 tickets for services that run as users are the ones that can be cracked offline.
author: Lymer
tags: [attack.credential-access, attack.t1558.003]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4769
    TicketEncryptionType: '0x17'
    Status: '0x0'
  filter_machines:
    - ServiceName|endswith: '$'
    - ServiceName|startswith: 'krbtgt'
    - TargetUserName|contains: '$@'
  condition: selection and not filter_machines
falsepositives:
  - Service accounts that have no AES keys.
level: low
cases:
  match:
    - EventID: 4769
      TicketEncryptionType: '0x17'
      Status: '0x0'
      ServiceName: 'svc-sql'
      TargetUserName: 'ana@CORP.EXAMPLE'
  ignore:
    - EventID: 4769
      TicketEncryptionType: '0x12'
      Status: '0x0'
      ServiceName: 'svc-sql'
      TargetUserName: 'ana@CORP.EXAMPLE'
---
title: Ticket issued with RC4 and no pre-authentication
id: 1f30c33b-a021-4a22-8346-20aff728ac87
description: Anyone may ask for this reply and crack the account's password from it offline.
author: Lymer
tags: [attack.credential-access, attack.t1558.004]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4768
    PreAuthType: 0
    TicketEncryptionType: '0x17'
    Status: '0x0'
  condition: selection
falsepositives:
  - Old applications whose accounts do without pre-authentication.
level: medium
cases:
  match:
    - {EventID: 4768, PreAuthType: 0, TicketEncryptionType: '0x17', Status: '0x0'}
  ignore:
    - {EventID: 4768, PreAuthType: 2, TicketEncryptionType: '0x17', Status: '0x0'}
---
title: Service principal names listed
id: c11b3a50-071e-44ee-9059-c34a9450b809
description: Listing every service principal name finds the accounts whose tickets are worth cracking.
author: Lymer
tags: [attack.credential-access, attack.t1558.003]
logsource: {product: windows, category: process_creation}
detection:
  program:
    - Image|endswith: '\setspn.exe'
    - OriginalFileName: 'setspn.exe'
  selection:
    CommandLine|contains|windash: ' -q '
  wildcard:
    CommandLine|contains: '\*'
  condition: program and selection and wildcard
falsepositives:
  - Administrators looking for duplicate names.
level: medium
cases:
  match:
    - {Image: 'C:\Windows\System32\setspn.exe', CommandLine: 'setspn -T corp -Q */*'}
  ignore:
    - {Image: 'C:\Windows\System32\setspn.exe', CommandLine: 'setspn -L web-01'}
---
title: Kerberos port contacted by a program other than LSASS
id: ecc1bc5f-3404-4ad5-9ae2-eae032c9e799
description: >-
  Windows leaves Kerberos to LSASS. A script host or a program in a user's folder that speaks it is making its own
  tickets.
author: Lymer
tags: [attack.credential-access, attack.t1558]
logsource: {product: windows, category: network_connection}
detection:
  selection:
    DestinationPort: 88
    Initiated: 'true'
  source:
    - Image|endswith: ['\cmd.exe', '\powershell.exe', '\pwsh.exe', '\rundll32.exe', '\regsvr32.exe']
    - Image|contains: [':\Users\', ':\ProgramData\', '\Windows\Temp\', ':\Temp\', ':\Tmp\', ':\PerfLogs\']
  condition: selection and source
falsepositives:
  - Port scanners, and programs with their own Kerberos library.
level: medium
cases:
  match:
    - {Image: 'C:\Users\ana\r.exe', DestinationPort: 88, Initiated: 'true'}
  ignore:
    - {Image: 'C:\Windows\System32\lsass.exe', DestinationPort: 88, Initiated: 'true'}
---
title: Certificate abuse tool command
id: 58b24c0f-42a7-480a-acc6-31277fd6e382
description: The command looks for weak certificate templates or requests a certificate in another user's name.
author: Lymer
tags: [attack.credential-access, attack.t1649]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    - OriginalFileName: ['Certify.exe', 'ForgeCert.exe', 'Whisker.exe']
    - CommandLine|contains|all: [' find ', ' /vulnerable']
    - CommandLine|contains|all: [' request ', ' /template:', ' /altname:']
    - CommandLine|contains: 'certipy '
  condition: selection
level: high
cases:
  match:
    - {Image: 'C:\Temp\c.exe', CommandLine: 'C:\Temp\c.exe request /ca:ca-01\corp /template:User /altname:admin'}
  ignore:
    - {Image: 'C:\Windows\System32\certreq.exe', CommandLine: 'certreq -submit request.req'}
---
title: Private key exported from a certificate store
id: 82c0fa28-bb45-47c8-a4d8-89b5cdfa9aa6
description: An exported private key lets its holder authenticate or sign as the certificate's owner.
author: Lymer
tags: [attack.credential-access, attack.t1552.004, attack.t1649]
logsource: {product: windows, category: command_text}
detection:
  selection:
    CommandLine|contains: ['-exportPFX', '/exportPFX', 'Export-PfxCertificate -', '-backupKey']
  filter_module:
    Path|startswith: ['C:\Program Files\WindowsPowerShell\Modules\', 'C:\Windows\System32\WindowsPowerShell\']
  condition: selection and not filter_module
falsepositives:
  - Moving a certificate to another server.
level: medium
cases:
  match:
    - {CommandLine: 'certutil -p x -exportPFX My 1a2b out.pfx'}
  ignore:
    - {CommandLine: 'certutil -store My'}
---
title: SAML token forged or its signing key exported
id: b8587a1b-9467-45de-9fd2-06a561b10de8
description: With AD FS's signing certificate, anyone can sign in to the organisation's cloud services as any user.
author: Lymer
tags: [attack.credential-access, attack.t1606.002]
logsource: {product: windows, category: command_text}
detection:
  selection:
    CommandLine|contains: ['New-AADIntSAMLToken', 'Export-AADIntADFS', 'ADFSDump', 'ADFSpoof']
  condition: selection
level: critical
cases:
  match:
    - {CommandLine: 'Export-AADIntADFSCertificates'}
  ignore:
    - {CommandLine: 'Get-AdfsCertificate'}
---
title: Certificate requested in another user's name
id: d951d14c-2890-4c94-bbe6-a727d88cdaae
description: >-
  The request supplies its own principal name. A template that allows this lets any user log on as an administrator.
author: Lymer
tags: [attack.credential-access, attack.t1649]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: [4886, 4887]
    Attributes|contains: 'upn='
  condition: selection
falsepositives:
  - Enrolment on behalf of others, as device management does.
level: medium
cases:
  match:
    - {EventID: 4886, Attributes: 'CertificateTemplate:User SAN:upn=admin@corp.example'}
  ignore:
    - {EventID: 4886, Attributes: 'CertificateTemplate:Web SAN:dns=web-01.corp.example'}

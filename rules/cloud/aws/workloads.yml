title: AWS workload's credentials used from outside AWS
id: 725b65d9-e400-570d-9970-fc31b51d5f46
description: Credentials that AWS gave to an instance, task or function came from an address in none of its networks.
author: Lymer
tags: [attack.credential-access, attack.t1552.005, attack.t1078.004]
logsource: {product: aws, category: cloud_action}
detection:
  selection:
    Workload: [instance, task, function]
    OutsideAWS: true
  filter_signed_link:
    additionalEventData.AuthenticationMethod: QueryString
  condition: selection and not filter_signed_link
falsepositives:
  - Traffic that leaves through the company's own network or addresses.
level: medium
cases:
  match:
    - log: '{"eventSource":"s3.amazonaws.com","eventName":"GetObject","userIdentity":{"arn":"arn:aws:sts::1:assumed-role/web/i-0a1b2c3d"},"sourceIPAddress":"203.0.113.9"}'
  ignore:
    - log: '{"eventSource":"s3.amazonaws.com","eventName":"GetObject","userIdentity":{"arn":"arn:aws:sts::1:assumed-role/web/i-0a1b2c3d"},"sourceIPAddress":"10.0.4.7"}'
    - log: '{"eventSource":"s3.amazonaws.com","eventName":"GetObject","userIdentity":{"arn":"arn:aws:sts::1:assumed-role/web/i-0a1b2c3d"},"sourceIPAddress":"52.20.1.1"}'
---
title: AWS workload's credentials used on a desktop or a tester's system
id: 353984c9-f2a0-5a70-a08c-39d2e8f2c203
description: Instances, tasks and functions seldom run macOS or a distribution for penetration tests.
author: Lymer
tags: [attack.credential-access, attack.t1552.005, attack.t1078.004]
logsource: {product: aws, category: cloud_action}
detection:
  selection:
    Workload: [instance, task, function]
    userAgent|contains: ['Darwin/', 'os/macos', 'Mac_OS_X', 'kali', 'parrot', 'pentoo', 'microsoft-standard']
  filter_signed_link:
    additionalEventData.AuthenticationMethod: QueryString
  condition: selection and not filter_signed_link
falsepositives:
  - Mac instances that build software.
level: high
cases:
  match:
    - log: '{"eventSource":"s3.amazonaws.com","eventName":"ListObjects","userIdentity":{"arn":"arn:aws:sts::1:assumed-role/web/i-0a1b2c3d"},"sourceIPAddress":"10.0.4.7","userAgent":"aws-cli/2.9 Darwin/22.1"}'
  ignore:
    - log: '{"eventSource":"s3.amazonaws.com","eventName":"ListObjects","userIdentity":{"arn":"arn:aws:sts::1:assumed-role/web/i-0a1b2c3d"},"sourceIPAddress":"10.0.4.7","userAgent":"aws-cli/2.9 Linux/6.1"}'
---
title: AWS workload's role explored the account
id: 02dcffa6-5744-5068-9e69-957f7c3c7d23
description: A program knows its own buckets and rights. Someone who has just taken its credentials does not.
author: Lymer
tags: [attack.discovery, attack.t1580]
logsource: {product: aws, category: cloud_action}
detection:
  selection:
    Workload: [instance, task, function]
    eventName: [ListBuckets, ListUsers, ListRoles, ListAttachedRolePolicies, ListRolePolicies, GetAccountAuthorizationDetails, ListAccessKeys]
  condition: selection
falsepositives:
  - Inventory and backup software, and administrators on a jump host.
level: medium
cases:
  match:
    - log: '{"eventSource":"s3.amazonaws.com","eventName":"ListBuckets","userIdentity":{"arn":"arn:aws:sts::1:assumed-role/web/i-0a1b2c3d"},"sourceIPAddress":"10.0.4.7"}'
  ignore:
    - log: '{"eventSource":"s3.amazonaws.com","eventName":"ListObjects","userIdentity":{"arn":"arn:aws:sts::1:assumed-role/web/i-0a1b2c3d"},"sourceIPAddress":"10.0.4.7"}'
---
title: AWS workload's role made a user or a key
id: dbb7b63e-e456-583b-92d1-6683bb554e74
description: This turns credentials that expire within hours into lasting ones.
author: Lymer
tags: [attack.persistence, attack.t1098.001]
logsource: {product: aws, category: cloud_action}
detection:
  selection:
    Workload: [instance, task, function]
    eventSource: iam.amazonaws.com
    eventName: [CreateUser, CreateAccessKey, CreateLoginProfile, UpdateLoginProfile, AttachUserPolicy, PutUserPolicy]
  condition: selection
falsepositives:
  - Build runners and secret managers.
level: medium
cases:
  match:
    - log: '{"eventSource":"iam.amazonaws.com","eventName":"CreateAccessKey","userIdentity":{"arn":"arn:aws:sts::1:assumed-role/web/i-0a1b2c3d"},"sourceIPAddress":"10.0.4.7"}'
  ignore:
    - log: '{"eventSource":"iam.amazonaws.com","eventName":"GetRole","userIdentity":{"arn":"arn:aws:sts::1:assumed-role/web/i-0a1b2c3d"},"sourceIPAddress":"10.0.4.7"}'
---
title: Commands sent to instances through Systems Manager
id: b2a8b5aa-44c1-518a-ab7e-98c2b692c425
description: They run as root or SYSTEM, with no logon and no open port.
author: Lymer
tags: [attack.execution, attack.t1651]
logsource: {product: aws, category: cloud_action}
detection:
  selection:
    eventName: SendCommand
    requestParameters.documentName: [AWS-RunShellScript, AWS-RunPowerShellScript, AWS-RunRemoteScript]
    Outcome: success
  condition: selection
level: low
cases:
  match:
    - log: '{"eventSource":"ssm.amazonaws.com","eventName":"SendCommand","requestParameters":{"documentName":"AWS-RunShellScript"}}'
  ignore:
    - log: '{"eventSource":"ssm.amazonaws.com","eventName":"SendCommand","requestParameters":{"documentName":"AWS-RunPatchBaseline"}}'
---
title: Shell opened on an instance through AWS
id: ad5070ee-6408-5fd9-8c91-a0572add11ab
description: The cloud's credentials are enough; the machine's own are not needed.
author: Lymer
tags: [attack.lateral-movement, attack.t1021.008]
logsource: {product: aws, category: cloud_action}
detection:
  selection:
    eventSource: [ssm.amazonaws.com, ec2-instance-connect.amazonaws.com, ecs.amazonaws.com]
    eventName: [StartSession, SendSSHPublicKey, SendSerialConsoleSSHPublicKey, ExecuteCommand]
    Outcome: success
  condition: selection
level: low
cases:
  match:
    - log: '{"eventSource":"ssm.amazonaws.com","eventName":"StartSession"}'
  ignore:
    - log: '{"eventSource":"ssm.amazonaws.com","eventName":"DescribeSessions"}'
---
title: Instance's start-up script replaced
id: be318ed9-f83b-5c2d-a44e-be783f7017aa
description: It runs as root at the next start.
author: Lymer
tags: [attack.execution, attack.t1651]
logsource: {product: aws, category: cloud_action}
detection:
  call:
    eventName: ModifyInstanceAttribute
    Outcome: success
  script:
    requestParameters|contains: 'userData'
  condition: call and script
level: medium
cases:
  match:
    - log: '{"eventSource":"ec2.amazonaws.com","eventName":"ModifyInstanceAttribute","requestParameters":{"userData":"<sensitiveDataRemoved>"}}'
  ignore:
    - log: '{"eventSource":"ec2.amazonaws.com","eventName":"ModifyInstanceAttribute","requestParameters":{"sourceDestCheck":false}}'
---
title: Lambda function opened to anyone
id: 8cd8e824-acde-58f2-b99d-6eff4a46c576
description: Anyone can now run it, with its role.
author: Lymer
tags: [attack.persistence, attack.t1098]
logsource: {product: aws, category: cloud_action}
detection:
  selection:
    eventName|startswith: AddPermission
    eventSource: lambda.amazonaws.com
    requestParameters.principal: '\*'
    Outcome: success
  filter_limited:
    requestParameters.principalOrgID|exists: true
  condition: selection and not filter_limited
falsepositives:
  - A public function URL.
level: medium
cases:
  match:
    - log: '{"eventSource":"lambda.amazonaws.com","eventName":"AddPermission20150331v2","requestParameters":{"principal":"*"}}'
  ignore:
    - log: '{"eventSource":"lambda.amazonaws.com","eventName":"AddPermission20150331v2","requestParameters":{"principal":"s3.amazonaws.com"}}'
---
title: Lambda function's code replaced
id: 3fd032c9-b700-5006-9639-9531ee1a618e
description: The new code runs with the function's role.
author: Lymer
tags: [attack.execution, attack.t1648]
logsource: {product: aws, category: cloud_action}
detection:
  selection:
    eventName|startswith: UpdateFunctionCode
    Outcome: success
  condition: selection
falsepositives:
  - Every deployment.
level: low
cases:
  match:
    - log: '{"eventSource":"lambda.amazonaws.com","eventName":"UpdateFunctionCode20150331v2"}'
  ignore:
    - log: '{"eventSource":"lambda.amazonaws.com","eventName":"GetFunction20150331v2"}'
---
title: Costly AWS instances asked for and refused
id: 4bc0c5f1-12a1-5ff9-90c8-3712e9cbf84c
description: Miners ask for graphics cards or the largest machines, and meet the limits of the account.
author: Lymer
tags: [attack.impact, attack.t1496.001]
logsource: {product: aws, category: cloud_action}
detection:
  selection:
    eventName: RunInstances
    requestParameters.instanceType|re: '^(p\d|g\d|inf\d|trn\d)|\.(metal|[2-9]\dxlarge)'
    errorCode|contains: [Unauthorized, LimitExceeded]
  condition: selection
level: medium
cases:
  match:
    - log: '{"eventSource":"ec2.amazonaws.com","eventName":"RunInstances","requestParameters":{"instanceType":"p3.2xlarge"},"errorCode":"Client.VcpuLimitExceeded"}'
  ignore:
    - log: '{"eventSource":"ec2.amazonaws.com","eventName":"RunInstances","requestParameters":{"instanceType":"t3.small"},"errorCode":"Client.VcpuLimitExceeded"}'
---
title: Bedrock's models unlocked by a script
id: 146d102e-e41e-5cdf-9ab9-50af42b46901
description: Stolen keys are used to run models at the owner's cost. People unlock them in the console.
author: Lymer
tags: [attack.impact, attack.t1496.004]
logsource: {product: aws, category: cloud_action}
detection:
  selection:
    eventName: [PutFoundationModelEntitlement, PutUseCaseForModelAccess, CreateFoundationModelAgreement]
  filter_console:
    - sessionCredentialFromConsole: true
    - userAgent|startswith: Mozilla/
  condition: selection and not filter_console
falsepositives:
  - Setting up a new account from code.
level: medium
cases:
  match:
    - log: '{"eventSource":"bedrock.amazonaws.com","eventName":"PutUseCaseForModelAccess"}'
  ignore:
    - log: '{"eventSource":"bedrock.amazonaws.com","eventName":"PutUseCaseForModelAccess","sessionCredentialFromConsole":"true"}'
---
title: AWS called by an attack tool
id: e15bdbab-424e-5044-bdfd-c67092fe32a8
description: The user agent names a tool that tests or abuses stolen keys.
author: Lymer
tags: [attack.discovery, attack.t1526]
logsource: {product: aws, category: cloud_action}
detection:
  selection:
    userAgent|contains: [trufflehog, 'pacu/', cloudfox, weirdaal, enumerate-iam, aws_consoler]
  condition: selection
falsepositives:
  - The company's own scans.
level: medium
cases:
  match:
    - log: '{"eventSource":"sts.amazonaws.com","eventName":"GetCallerIdentity","userAgent":"TruffleHog"}'
  ignore:
    - log: '{"eventSource":"sts.amazonaws.com","eventName":"GetCallerIdentity","userAgent":"aws-cli/2.9"}'
---
title: Quota for sending mail or texts looked up with a long-term key
id: 26475766-a39e-546a-8a68-18ba2d174946
description: It is the first thing asked of a key that was stolen to send spam.
author: Lymer
tags: [attack.discovery, attack.t1526]
logsource: {product: aws, category: cloud_action}
detection:
  selection:
    eventName: [GetSendQuota, GetAccountSendingEnabled, GetSMSAttributes, GetSMSSandboxAccountStatus]
    userIdentity.accessKeyId|startswith: AKIA
  condition: selection
level: low
cases:
  match:
    - log: '{"eventSource":"ses.amazonaws.com","eventName":"GetSendQuota","userIdentity":{"accessKeyId":"AKIA1"}}'
  ignore:
    - log: '{"eventSource":"ses.amazonaws.com","eventName":"GetSendQuota","userIdentity":{"accessKeyId":"ASIA1"}}'

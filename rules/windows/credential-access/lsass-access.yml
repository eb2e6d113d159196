title: LSASS memory read by code with no file behind it
id: 91f79f65-7a37-4623-b518-e0f6c3d76c77
description: >-
  LSASS was opened for reading from memory that belongs to no module, as injected or reflectively loaded credential
  stealers do.
author: Lymer
tags: [attack.credential-access, attack.t1003.001]
logsource: {product: windows, category: process_access}
detection:
  selection:
    TargetImage|endswith: '\lsass.exe'
    GrantedAccess|endswith: [10, 18, '1a', 30, 38, '3a', 50, '7a', 'ff']
    CallTrace|contains: 'UNKNOWN('
  filter_installed:
    SourceImage|startswith:
      - 'C:\Program Files\'
      - 'C:\Program Files (x86)\'
      - 'C:\ProgramData\Microsoft\Windows Defender\Platform\'
      - 'C:\Program Files\Windows Defender\'
  filter_managed:
    CallTrace|contains: '\System.ni.dll+'
  condition: selection and not 1 of filter_*
level: high
cases:
  match:
    - SourceImage: 'C:\Windows\System32\notepad.exe'
      TargetImage: 'C:\Windows\System32\lsass.exe'
      GrantedAccess: '0x1010'
      CallTrace: 'C:\Windows\SYSTEM32\ntdll.dll+9c534|UNKNOWN(000001F2A0C31B20)'
  ignore:
    - SourceImage: 'C:\Windows\System32\notepad.exe'
      TargetImage: 'C:\Windows\System32\lsass.exe'
      GrantedAccess: '0x1000'
      CallTrace: 'UNKNOWN(000001F2A0C31B20)'
    - SourceImage: 'C:\Tools\monitor.exe'
      TargetImage: 'C:\Windows\System32\lsass.exe'
      GrantedAccess: '0x1410'
      CallTrace: 'C:\Windows\assembly\System.ni.dll+381e70|UNKNOWN(00007FF8A0C31B20)'
---
title: LSASS memory dumped through the debugging library
id: 8a7da7cf-b507-426a-a428-b9ca7eb6157a
description: LSASS was opened from dbghelp.dll or dbgcore.dll, the libraries that write minidumps.
author: Lymer
tags: [attack.credential-access, attack.t1003.001]
logsource: {product: windows, category: process_access}
detection:
  selection:
    TargetImage|endswith: '\lsass.exe'
    CallTrace|contains: ['\dbghelp.dll', '\dbgcore.dll', '\comsvcs.dll']
  filter_crash:
    SourceImage: 'C:\Windows\System32\WerFault.exe'
  condition: selection and not filter_crash
level: high
cases:
  match:
    - SourceImage: 'C:\Windows\System32\Taskmgr.exe'
      TargetImage: 'C:\Windows\System32\lsass.exe'
      CallTrace: 'C:\Windows\SYSTEM32\dbgcore.DLL+9447'
  ignore:
    - SourceImage: 'C:\Windows\System32\Taskmgr.exe'
      TargetImage: 'C:\Windows\System32\lsass.exe'
      CallTrace: 'C:\Windows\System32\KERNELBASE.dll+2730e'
---
title: LSASS memory opened by an unusual program
id: 687c6fda-d35b-499f-a85b-c8181741fd3f
description: >-
  A script host, or a program outside the Windows and Program Files folders, got the right to read LSASS's memory or
  copy its handles.
author: Lymer
tags: [attack.credential-access, attack.t1003.001]
logsource: {product: windows, category: process_access}
detection:
  access:
    TargetImage|endswith: '\lsass.exe'
    GrantedAccess|endswith: [10, 18, '1a', 30, 38, '3a', 40, 50, '7a', 'ff']
  script:
    SourceImage|endswith:
      - '\cmd.exe'
      - '\powershell.exe'
      - '\pwsh.exe'
      - '\wscript.exe'
      - '\cscript.exe'
      - '\mshta.exe'
      - '\rundll32.exe'
      - '\regsvr32.exe'
      - '\msbuild.exe'
      - '\installutil.exe'
      - '\Windows\Temp\\*'
  installed:
    SourceImage|startswith:
      - 'C:\Windows\\*\'
      - 'C:\Program Files\'
      - 'C:\Program Files (x86)\'
      - 'C:\ProgramData\Microsoft\Windows Defender\Platform\'
      - 'C:\Program Files\Windows Defender\'
      - 'C:\Windows\Sysmon.exe'
      - 'C:\Windows\Sysmon64.exe'
      - 'C:\Windows\explorer.exe'
      - 'C:\WindowsAzure\'
  filter_listing:
    GrantedAccess: ['0x410', '0x1410']
    CallTrace|contains: '\System.ni.dll+'
  condition: access and (script or not installed) and not filter_listing
falsepositives:
  - Installers and process viewers that open every process.
level: medium
cases:
  match:
    - {SourceImage: 'C:\Users\ana\Desktop\m.exe', TargetImage: 'C:\Windows\System32\lsass.exe', GrantedAccess: '0x1010'}
  ignore:
    - SourceImage: 'C:\Windows\System32\wbem\WmiPrvSE.exe'
      TargetImage: 'C:\Windows\System32\lsass.exe'
      GrantedAccess: '0x1410'
---
title: Audited read of LSASS memory by an unusual program
id: 82319b94-46a9-41d1-99a1-f3ec2801c1ce
description: >-
  Object auditing recorded a script host or a program outside the installed folders asking to read LSASS's memory.
author: Lymer
tags: [attack.credential-access, attack.t1003.001]
logsource: {product: windows, service: security}
detection:
  access:
    EventID: [4656, 4663]
    ObjectType: 'Process'
    ObjectName|endswith: '\lsass.exe'
    AccessMask|endswith: [10, 18, '1a', 30, 38, '3a', 50, '7a', 'ff']
  script:
    ProcessName|endswith:
      - '\cmd.exe'
      - '\powershell.exe'
      - '\pwsh.exe'
      - '\wscript.exe'
      - '\cscript.exe'
      - '\mshta.exe'
      - '\rundll32.exe'
      - '\regsvr32.exe'
      - '\Windows\Temp\\*'
  installed:
    ProcessName|startswith:
      - 'C:\Windows\\*\'
      - 'C:\Program Files\'
      - 'C:\Program Files (x86)\'
      - 'C:\ProgramData\Microsoft\Windows Defender\Platform\'
      - 'C:\Program Files\Windows Defender\'
      - 'C:\Windows\Sysmon.exe'
      - 'C:\Windows\Sysmon64.exe'
      - 'C:\Windows\explorer.exe'
      - 'C:\WindowsAzure\'
  condition: access and (script or not installed)
falsepositives:
  - Installers and process viewers that open every process.
level: medium
cases:
  match:
    - EventID: 4656
      ObjectType: 'Process'
      ObjectName: '\Device\HarddiskVolume2\Windows\System32\lsass.exe'
      AccessMask: '0x1010'
      ProcessName: 'C:\Temp\m.exe'
  ignore:
    - EventID: 4656
      ObjectType: 'Process'
      ObjectName: '\Device\HarddiskVolume2\Windows\System32\lsass.exe'
      AccessMask: '0x10'
      ProcessName: 'C:\Windows\System32\wbem\WmiPrvSE.exe'

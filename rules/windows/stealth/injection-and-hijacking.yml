title: Thread injected by a script host or a user's program
id: 7fb24630-0fbe-4e97-89c9-8062261c2967
description: One process started a thread in another, so that its code runs under the other's name.
author: Lymer
tags: [attack.stealth, attack.t1055]
logsource: {product: windows, category: create_remote_thread}
detection:
  source:
    - SourceImage|endswith:
        - '\powershell.exe'
        - '\pwsh.exe'
        - '\wscript.exe'
        - '\cscript.exe'
        - '\mshta.exe'
        - '\rundll32.exe'
        - '\regsvr32.exe'
        - '\winword.exe'
        - '\excel.exe'
        - '\powerpnt.exe'
        - '\msaccess.exe'
        - '\mspub.exe'
        - '\onenote.exe'
        - '\visio.exe'
        - '\msbuild.exe'
    - SourceImage|contains: [':\Users\', ':\ProgramData\', '\Windows\Temp\', ':\Temp\', ':\PerfLogs\']
  filter_defender:
    SourceImage|startswith:
      - 'C:\ProgramData\Microsoft\Windows Defender\Platform\'
      - 'C:\Program Files\Windows Defender\'
  filter_console:
    StartFunction: ['CtrlRoutine', 'DbgUiRemoteBreakin']
  filter_self:
    SourceImage|fieldref: 'TargetImage'
  condition: source and not 1 of filter_*
falsepositives:
  - Debuggers, game overlays and screen readers.
level: high
cases:
  match:
    - {SourceImage: 'C:\Users\ana\u.exe', TargetImage: 'C:\Windows\explorer.exe'}
  ignore:
    - {SourceImage: 'C:\Windows\System32\csrss.exe', TargetImage: 'C:\Windows\System32\cmd.exe'}
---
title: Library injected with a remote thread
id: 1d6c4a0f-cf80-4d04-94bd-7d47a2d654b1
description: A thread was started in another process at LoadLibrary, the textbook way to force a library into it.
author: Lymer
tags: [attack.stealth, attack.t1055.001]
logsource: {product: windows, category: create_remote_thread}
detection:
  selection:
    StartFunction|startswith: 'LoadLibrary'
  filter_installed:
    SourceImage|startswith:
      - 'C:\Program Files\'
      - 'C:\Program Files (x86)\'
      - 'C:\ProgramData\Microsoft\Windows Defender\Platform\'
      - 'C:\Program Files\Windows Defender\'
  condition: selection and not filter_installed
falsepositives:
  - Accessibility and monitoring software.
level: medium
cases:
  match:
    - {SourceImage: 'C:\Windows\System32\mavinject.exe', StartFunction: 'LoadLibraryW'}
  ignore:
    - {SourceImage: 'C:\Windows\System32\csrss.exe', StartFunction: 'CtrlRoutine'}
---
title: Library injected with mavinject
id: 9aeeb123-09b5-46c6-890c-856e531e6a80
description: A signed App-V helper was used to force a library into a running process.
author: Lymer
tags: [attack.stealth, attack.t1055.001, attack.t1218.013]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|contains: '/INJECTRUNNING'
  filter_appv:
    - ParentImage: 'C:\Windows\System32\AppVClient.exe'
    - ParentImage|startswith: 'C:\Program Files\Common Files\Microsoft Shared\ClickToRun\'
  condition: selection and not filter_appv
level: high
cases:
  match:
    - {Image: 'C:\Windows\System32\mavinject.exe', CommandLine: 'mavinject 4120 /INJECTRUNNING C:\Temp\a.dll'}
  ignore:
    - Image: 'C:\Windows\System32\mavinject.exe'
      CommandLine: 'mavinject 4120 /INJECTRUNNING a.dll'
      ParentImage: 'C:\Windows\System32\AppVClient.exe'
---
title: Program started bare, as a host for injected code
id: 90d14755-14d5-4dc3-a085-2b1c23c11bd5
description: These programs do nothing without arguments. Implants start them that way and then replace their code.
author: Lymer
tags: [attack.stealth, attack.t1055.012]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|endswith:
      - '\rundll32.exe'
      - '\rundll32.exe"'
      - '\dllhost.exe'
      - '\regsvr32.exe'
      - '\werfault.exe'
      - '\regasm.exe'
      - '\regasm.exe"'
      - '\regsvcs.exe'
      - '\regsvcs.exe"'
      - '\installutil.exe"'
      - '\gpupdate.exe'
  bare:
    CommandLine|re: '^"?[^" ]+"?$'
  condition: selection and bare
level: medium
cases:
  match:
    - {Image: 'C:\Windows\System32\rundll32.exe', CommandLine: 'C:\Windows\System32\rundll32.exe'}
  ignore:
    - {Image: 'C:\Windows\System32\findstr.exe', CommandLine: 'findstr a C:\Windows\System32\rundll32.exe'}
---
title: Process image replaced in memory
id: 75a17108-24c7-48c6-a4fd-ee9ae5ddce47
description: The running image no longer matches its file, the mark of process hollowing.
author: Lymer
tags: [attack.stealth, attack.t1055.012]
logsource: {product: windows, category: process_tampering}
detection:
  selection:
    Type: 'Image is replaced'
  filter_installed:
    Image|startswith: ['C:\Program Files\', 'C:\Program Files (x86)\']
  condition: selection and not filter_installed
level: medium
cases:
  match:
    - {Type: 'Image is replaced', Image: 'C:\Windows\System32\notepad.exe'}
  ignore:
    - {Type: 'Image is locked for access', Image: 'C:\Windows\System32\notepad.exe'}
---
title: PowerShell loads a .NET assembly from memory
id: b4ef23f9-fc3a-4c07-ba70-d7117e04d59a
description: The script decodes or downloads a program and runs it inside PowerShell, with no file on disk.
author: Lymer
tags: [attack.stealth, attack.t1620]
logsource: {product: windows, category: ps_script}
detection:
  load:
    ScriptBlockText|contains: ['Assembly]::Load(', 'CurrentDomain.Load(']
  source:
    ScriptBlockText|contains: ['FromBase64String', 'DownloadData', '.EntryPoint']
  condition: load and source
falsepositives:
  - Scripts that embed a helper library.
level: medium
cases:
  match:
    - {ScriptBlockText: '[Reflection.Assembly]::Load([Convert]::FromBase64String($b))'}
  ignore:
    - {ScriptBlockText: '[Reflection.Assembly]::Load(''System.Drawing'')'}
---
title: System library's name loaded from a writable folder
id: 801085c4-0edc-4778-a3e4-c182ba932471
description: >-
  A library named like one of Windows' own was loaded from a user's folder, which is how trusted programs are made to
  run planted code.
author: Lymer
tags: [attack.stealth, attack.t1574.001]
logsource: {product: windows, category: image_load}
detection:
  selection:
    ImageLoaded|contains: [':\Users\', ':\ProgramData\', '\Windows\Temp\', ':\Temp\', ':\PerfLogs\']
    ImageLoaded|endswith:
      - '\version.dll'
      - '\winmm.dll'
      - '\wininet.dll'
      - '\winhttp.dll'
      - '\cryptbase.dll'
      - '\cryptsp.dll'
      - '\dwmapi.dll'
      - '\uxtheme.dll'
      - '\userenv.dll'
      - '\secur32.dll'
      - '\wtsapi32.dll'
      - '\propsys.dll'
      - '\profapi.dll'
      - '\netutils.dll'
      - '\iphlpapi.dll'
      - '\amsi.dll'
      - '\mpsvc.dll'
      - '\mpclient.dll'
  filter_microsoft:
    - Signed: 'true'
      Signature|startswith: 'Microsoft'
    - ImageLoaded|startswith:
        - 'C:\ProgramData\Microsoft\Windows Defender\Platform\'
        - 'C:\Program Files\Windows Defender\'
  condition: selection and not filter_microsoft
level: medium
cases:
  match:
    - {ImageLoaded: 'C:\Users\Public\app\version.dll', Signed: 'false'}
  ignore:
    - {ImageLoaded: 'C:\Windows\System32\version.dll', Signed: 'true'}
---
title: Library planted where a Windows service looks for it
id: bd36e66b-f8ef-4c93-bf89-fb3ae95c1db1
description: >-
  Windows services try to load these libraries, which do not normally exist, and so will run a planted one as SYSTEM.
author: Lymer
tags: [attack.stealth, attack.t1574.001]
logsource: {product: windows, category: file_event}
detection:
  selection:
    TargetFilename|endswith:
      - '\System32\wlbsctrl.dll'
      - '\System32\TSMSISrv.dll'
      - '\System32\TSVIPSrv.dll'
      - '\System32\oci.dll'
      - '\System32\ualapi.dll'
      - '\System32\phoneinfo.dll'
      - '\System32\WptsExtensions.dll'
      - '\System32\wbem\wbemcomn.dll'
      - '\System32\WindowsCoreDeviceInfo.dll'
      - '\System32\SprintCSP.dll'
  condition: selection
level: high
cases:
  match:
    - {TargetFilename: 'C:\Windows\System32\wlbsctrl.dll'}
  ignore:
    - {TargetFilename: 'C:\Windows\System32\wlanapi.dll'}
---
title: .NET profiler set through the environment
id: fa3b5a9a-a2b2-4ee3-b1ce-513d7cca52c7
description: Every .NET program will load the library that this variable names.
author: Lymer
tags: [attack.stealth, attack.t1574.012]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|endswith:
      - '\Environment\COR_PROFILER'
      - '\Environment\COR_PROFILER_PATH'
      - '\Environment\CORECLR_PROFILER_PATH'
  condition: selection
falsepositives:
  - Performance monitoring agents.
level: medium
cases:
  match:
    - {TargetObject: 'HKU\S-1-5-21-1-2-3-1104\Environment\COR_PROFILER_PATH'}
  ignore:
    - {TargetObject: 'HKU\S-1-5-21-1-2-3-1104\Environment\TEMP'}
---
title: Pipe named as attack frameworks name theirs
id: 4c454006-1ded-4197-aa2c-9747c6a7a511
description: The pipe's name follows the default pattern of a commercial or public implant.
author: Lymer
tags: [attack.stealth, attack.t1055, attack.t1559]
logsource: {product: windows, category: pipe_created}
detection:
  selection:
    PipeName:
      - '\msagent_??'
      - '\MSSE-*-server'
      - '\postex_*'
      - '\status_??'
      - '\gruntsvc'
      - '\PoshMS'
      - '\jaccdpqnvbrrxlaf'
  condition: selection
level: high
cases:
  match:
    - {PipeName: '\postex_3f1a'}
  ignore:
    - {PipeName: '\mojo.4120.1.2'}

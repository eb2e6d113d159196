title: Logging or security service stopped
id: c934b1fd-0517-422e-b629-e4c99d9a8b44
description: Whatever happens next goes unrecorded.
author: Lymer
tags: [attack.defense-impairment, attack.t1685]
logsource: {product: linux, category: command_text}
detection:
  stop:
    - ImageName: [systemctl, service]
      CommandLine|contains: [' stop', ' disable', ' mask', ' kill']
    - ImageName: [pkill, killall]
  service:
    CommandLine|contains: [auditd, syslog, systemd-journald, falcon-sensor, sentinelone, wazuh, ossec, osquery, mdatp, sysmon, falco, tetragon, elastic-agent, auditbeat, cbagent, aegis, apparmor]
  filter_reload:
    CommandLine|contains: ['HUP', 'USR1']
  filter_packages:
    ParentCommandLine|contains: ['/var/lib/dpkg/', '/var/tmp/rpm-tmp.', 'deb-systemd-invoke', 'invoke-rc.d']
  condition: stop and service and not 1 of filter_*
falsepositives:
  - Maintenance.
level: medium
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/systemctl stop auditd'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/bin/systemctl kill -s HUP rsyslog.service'
---
title: SELinux or AppArmor switched off
id: 2e41d6d6-96ef-4f8c-be73-f318a4307d77
description: They confine a service even after it is exploited.
author: Lymer
tags: [attack.defense-impairment, attack.t1685]
logsource: {product: linux, category: command_text}
detection:
  selection:
    - ImageName: setenforce
      CommandLine|endswith: [' 0', ' permissive']
    - ImageName: [aa-teardown, aa-disable]
    - ImageName: sed
      CommandLine|contains|all: ['SELINUX=disabled', '/selinux']
  condition: selection
falsepositives:
  - Troubleshooting.
level: medium
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/sbin/setenforce 0'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/sbin/setenforce 1'
---
title: Host firewall switched off or flushed
id: e8f61a98-abba-4e80-b2d2-a2a155afcd90
description: It opens the way for a listener, or for traffic that was blocked.
author: Lymer
tags: [attack.defense-impairment, attack.t1686]
logsource: {product: linux, category: command_text}
detection:
  selection:
    - CommandLine|contains: tables
      CommandLine|re: '^(\S*/)?ip6?tables (-F|--flush)$'
    - CommandLine|endswith: ['ufw disable', 'nft flush ruleset']
    - ImageName: [systemctl, service]
      CommandLine|re: ' (stop|disable|mask) (--now )?(firewalld|ufw|iptables|nftables)|(firewalld|ufw|iptables) stop'
  condition: selection
falsepositives:
  - Troubleshooting.
level: medium
cases:
  match:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/sbin/ufw disable'
  ignore:
    - log: 'Mar  2 09:14:07 web sudo: ana : USER=root ; COMMAND=/usr/sbin/iptables -F DOCKER'

# Wrappers that start a network scanner.
- modules: [nmap, nmap3, masscan]
  system: the network
  rights: ambient
  timeoutFrom: [timeout]
  calls:
    - { methods: [scan_command, run_command], does: scans a host and reads its replies, legs: [A, C], maybe: [B] }
    - { methods: [scan, scan_top_ports, 'nmap_*_scan', 'nmap_*_detection', nmap_dns_brute_script, nmap_portscan_only, nmap_no_portscan,
        nmap_arp_discovery, nmap_disable_dns, nmap_detect_firewall], positional: [remoteUrl], aliases: { hosts: remoteUrl, target: remoteUrl },
        does: scans a host and reads its replies, legs: [A, C], maybe: [B] }

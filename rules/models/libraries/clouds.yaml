# Alibaba Cloud has a package for each product and version. These hold the owner's machines, networks and bills.
- modules: ['alibabacloud_ecs2*', 'alibabacloud_vpc2*', 'alibabacloud_slb2*', 'alibabacloud_alb2*', 'alibabacloud_rds2*', 'alibabacloud_alidns2*',
    'alibabacloud_ram2*', 'alibabacloud_bssopenapi2*']
  system: a cloud account
  rights: credential
  service: { reads: [B] }
  calls:
    - { methods: ['Client.run_*', 'Client.authorize_*', 'Client.allocate_*', 'Client.associate_*', 'Client.release_*', 'Client.renew_*', 'Client.resize_*'],
        does: changes a cloud account, legs: [C] }
    # These return what a command printed, or what a database's clients sent.
    - { methods: ['describe_invocation*', 'describe_*log*', 'get_instance_console_output*'], does: reads logs, legs: [B], maybe: [A] }
    - { methods: [to_map, from_map, validate] }

# An endpoint is often built from the region.
- modules: [alibabacloud_tea_openapi.models]
  system: a cloud account
  calls:
    - { methods: [Config], onlyIfChosen: true, does: sets where a client's requests go, maybe: [C] }

- modules: [alibabacloud_tea_util]

- modules: [alibabacloud_credentials]
  system: a cloud account
  calls:
    - { methods: ['get_*'], does: reads a cloud account's keys, maybe: [B] }

- modules: [tencentcloud.cvm, tencentcloud.cbs, tencentcloud.vpc, tencentcloud.clb, tencentcloud.lighthouse, tencentcloud.dnspod, tencentcloud.billing]
  system: a cloud account
  rights: credential
  calls:
    - { methods: ['*Client.Describe*', '*Client.Inquir*'], does: reads a cloud account, legs: [B] }
    - { methods: ['*Client.Delete*', '*Client.Terminate*'], does: deletes from a cloud account, legs: [C], irreversible: true }
    - { methods: ['*Client.Create*', '*Client.Modify*', '*Client.Run*', '*Client.Start*', '*Client.Stop*', '*Client.Reboot*', '*Client.Reset*'],
        does: changes a cloud account, legs: [C] }
    - { methods: ['*Client.*'], does: calls a cloud account, legs: [B], maybe: [C] }

- modules: [tencentcloud.common.credential, tencentcloud.common.profile, tencentcloud.common.exception]

# Devices on the user's own network.
- modules: [fritzconnection]
  system: a router
  rights: credential
  service: { reads: [B] }
  calls:
    - { methods: [call_action, call_http], does: calls any action of a router, legs: [B], maybe: [A, C] }
    - { methods: [dial, hangup], does: makes or ends a phone call, legs: [C], irreversible: true }
    - { methods: [reconnect, run_host_update], does: changes a router, legs: [C] }
    # Callers and the devices that join a network choose their own names.
    - { methods: ['get_*calls', 'get_*host*', get_mesh_topology, get_avm_device_log, FritzMeshTopology, FritzMonitor], does: "reads a router's calls, hosts or log", legs: [B], maybe: [A] }
    # Its properties make the requests.
    - { methods: [FritzStatus], does: reads from a router, legs: [B] }

# Whoever publishes a film or a song writes its title.
- modules: [pyatv]
  system: a media player
  rights: credential
  calls:
    - { methods: [stream.play_url], does: has a media player fetch and play an address, legs: [C], maybe: [B] }
    - { methods: [stream.stream_file], positional: [path], defaults: { mode: r }, does: streams a file to a media player, legs: [C] }
    - { methods: ['remote_control.*', 'touch.*', turn_on, turn_off, launch_app, switch_account, set_volume, volume_up, volume_down, '*_output_devices',
        text_set, text_append, text_clear], does: controls a media player, legs: [C] }
    - { methods: [begin, finish], does: pairs with a media player, legs: [C] }
    - { methods: [playing, artwork, text_get], does: reads what a media player shows, legs: [B], maybe: [A] }
    - { methods: [app_list, account_list], does: reads a media player's apps or accounts, legs: [B] }
    - { methods: [pyatv.scan], does: finds media players on the network, maybe: [A, B] }

- modules: [pychromecast]
  system: a media player
  rights: ambient
  otherCalls: unknown
  calls:
    - { methods: [play_media, quick_play, start_app, quit_app, set_volume, set_volume_muted, volume_up, volume_down, play, pause, stop, rewind, skip, seek,
        queue_next, queue_prev], does: controls a media player, legs: [C] }
    - { methods: ['get_chromecast*', get_listed_chromecasts], does: finds media players on the network, maybe: [A, B] }
    - { methods: [wait, block_until_active, disconnect, stop_discovery] }

- modules: [pymodbus.client]
  system: an industrial controller
  rights: ambient
  calls:
    - { methods: ['*ModbusTcpClient', '*ModbusUdpClient', '*ModbusTlsClient'], positional: [remoteUrl], aliases: { host: remoteUrl }, onlyIfChosen: true, does: connects to a controller }
    - { methods: ['write_*', mask_write_register, readwrite_registers], does: writes to a controller, legs: [C] }
    - { methods: ['read_*', 'report_*_id'], does: reads a controller, legs: [B] }
    - { methods: [execute, 'diag_*'], does: sends a request to a controller, legs: [B], maybe: [C] }

- modules: [asyncua]
  system: an industrial controller
  rights: credential
  service: { reads: [B] }
  calls:
    - { methods: [Client], positional: [remoteUrl], aliases: { url: remoteUrl }, onlyIfChosen: true, does: connects to a controller }
    - { methods: [set_user, set_password, 'set_security*', get_node, 'get_*_node'] }
    - { methods: [call_method], does: calls a method of a controller, legs: [B, C] }

# Any device nearby chooses its own name.
- modules: [bleak]
  system: a Bluetooth device
  rights: ambient
  calls:
    - { methods: ['write_gatt_*', pair, unpair], does: writes to a Bluetooth device, legs: [C] }
    - { methods: ['read_gatt_*'], does: reads a Bluetooth device, legs: [B], maybe: [A] }
    - { methods: [start_notify], does: has a handler listen to a Bluetooth device, legs: [B], maybe: [A, C] }
    - { methods: [discover, 'find_device_by_*', advertisement_data], does: finds Bluetooth devices, maybe: [A, B] }
    - { methods: [BleakScanner], does: listens for Bluetooth devices, maybe: [A, B, C] }

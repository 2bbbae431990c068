# Readers and writers of one kind of local file.
- modules: [beancount]
  system: local files
  rights: ambient
  calls:
    - { methods: [load_file, load_encrypted_file, parse_file], positional: [path], aliases: { filename: path, file: path }, defaults: { mode: r }, does: reads a ledger, legs: [B] }
    # The loader follows a ledger's `include` and `plugin` lines, which the parser alone does not.
    - { methods: [load_string], onlyIfChosen: true, does: loads a ledger that can include files and import plugins, maybe: [A, B, C] }

- modules: [beanquery]
  system: local files
  rights: ambient
  calls:
    # The shell's `.output FILE` writes a file.
    - { methods: [onecmd], onlyIfChosen: true, does: runs a command of a ledger's shell, legs: [B], maybe: [C] }
    - { methods: [connect, attach, BQLShell, run_query, execute, executemany], does: reads a ledger, legs: [B] }

- modules: [ebooklib]
  system: local files
  rights: ambient
  calls:
    - { methods: [read_epub, EpubReader], positional: [path], aliases: { name: path, epub_file_name: path }, defaults: { mode: r }, effect: file }
    - { methods: [write_epub, EpubWriter], positional: [path], aliases: { name: path }, defaults: { mode: w }, effect: file }

- modules: [pikepdf]
  system: local files
  rights: ambient
  calls:
    - { methods: [open], positional: [path], aliases: { filename_or_stream: path }, defaults: { mode: r }, effect: file }
    - { methods: [from_filepath], positional: [pdf, path], defaults: { mode: r }, effect: file }
    - { methods: [save, extract_to], positional: [path], aliases: { filename_or_stream: path, fileprefix: path }, defaults: { mode: w }, effect: file }
    - { methods: [Job.run], does: converts local files, maybe: [B, C] }

- modules: [mammoth]
  system: local files
  rights: ambient
  calls:
    # Older releases follow a document's links to images, whether they are files or URLs.
    - { methods: [convert, convert_to_html, convert_to_markdown], does: converts a document and may load its linked images, maybe: [B, C] }
    - { methods: [embed_style_map], does: writes local files, legs: [C] }

- modules: [mido]
  system: local files
  rights: ambient
  calls:
    - { methods: [MidiFile, read_syx_file], positional: [path], aliases: { filename: path }, defaults: { mode: r }, effect: file }
    - { methods: [save, write_syx_file], positional: [path], aliases: { filename: path }, defaults: { mode: w }, effect: file }
    - { methods: [send, reset, panic], does: controls a device, system: a personal account or device, legs: [C] }
    - { methods: [connect, PortServer], does: opens a network port for a device, system: a personal account or device, maybe: [A, C] }

# Stands for a value that is out of sight, is named as an upload and is only read.
- modules: [io.GivenUpload]
  system: an upload
  calls:
    - { methods: [read, getvalue, getbuffer], does: reads an uploaded file, maybe: [A, B] }

# An FMU is an archive with a compiled model, which a simulation loads into the process. Its results are figures.
- modules: [fmpy]
  system: local files
  rights: ambient
  otherCalls: unknown
  calls:
    - { methods: [simulate_fmu], positional: [path], aliases: { filename: path }, defaults: { mode: r }, does: runs a compiled simulation model, maybe: [C] }
    - { methods: [read_model_description, supported_platforms, fmi_info, dump, read_csv], positional: [path], aliases: { filename: path }, defaults: { mode: r }, effect: file }
    - { methods: [write_csv], positional: [path], aliases: { filename: path }, defaults: { mode: w }, effect: file }

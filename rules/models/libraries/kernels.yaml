# Notebook kernels run whatever cell they are given.
- modules: [jupyter_client]
  system: the host
  rights: ambient
  calls:
    - { methods: [execute, execute_interactive], does: runs any Python in a notebook kernel, legs: [B, C], maybe: [A], irreversible: true, runsCode: host }

- modules: [code.InteractiveInterpreter, code.InteractiveConsole]
  system: the host
  rights: ambient
  calls:
    - { methods: [runcode, runsource, push], positional: [code], aliases: { source: code, line: code }, effect: evaluate }

- modules: [IPython.core.interactiveshell, IPython.InteractiveShell, IPython.get_ipython]
  system: the host
  rights: ambient
  otherCalls: unknown
  calls:
    - { methods: [run_cell, run_cell_async], positional: [code], aliases: { raw_cell: code }, effect: evaluate }
    - { methods: [InteractiveShell, instance, get_ipython] }

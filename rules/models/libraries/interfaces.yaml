# Showing text to the app's own user is no leg. What can load an address or run a script is left unknown.
- modules: [nicegui.ui]
  harmless: ['*.ui.log*', '*.ui.label*', '*.ui.notif*', '*.ui.badge*', '*.ui.button*', '*.ui.card*', '*.ui.row*', '*.ui.column*',
    '*.ui.expansion*', '*.ui.code*', '*.ui.table*', '*.ui.input*', '*.ui.textarea*', '*.ui.spinner*', '*_progress*', '*.ui.scroll_area*',
    '*.ui.markdown*', '*.ui.chat_message*', '*.ui.timeline*', '*.ui.tooltip*']
  calls:
    - { methods: [run_javascript, run_method, add_slot, props, style, 'on'], does: runs a script in the user's browser, onlyIfChosen: true, maybe: [A, B, C] }
    - { methods: [upload], system: uploads, does: takes an uploaded file, legs: [A] }
- modules: [tkinter.Label, tkinter.Text, tkinter.Listbox, tkinter.StringVar, tkinter.scrolledtext, tkinter.ttk.Label, tkinter.ttk.Progressbar,
    customtkinter.CTkLabel, customtkinter.CTkTextbox, customtkinter.CTkProgressBar, flet.Text, flet.ProgressBar, flet.ProgressRing,
    mesop.text, mesop.code]
  harmless: ['*']
  calls:
    - { methods: [clipboard_get, selection_get], system: the desktop, does: reads the clipboard, legs: [B], maybe: [A] }
    - { methods: [clipboard_append], system: the desktop, does: writes to the clipboard, legs: [C] }
    - { methods: ['tk.eval*', tk.call], does: runs a Tcl script, onlyIfChosen: true, maybe: [A, B, C] }
- modules: [dash.html, dash.dcc]
  harmless: ['*.html.Div', '*.html.Span', '*.html.P', '*.html.H1', '*.html.H2', '*.html.H3', '*.html.H4', '*.html.Pre', '*.html.Label', '*.html.Ul', '*.html.Li',
    '*.html.Table', '*.html.Tr', '*.html.Th', '*.html.Td', '*.dcc.Tabs', '*.dcc.Tab', '*.dcc.Graph']
  calls:
    - { methods: [Upload], system: uploads, does: takes an uploaded file, legs: [A] }
# A page takes text in only through callbacks, which are not described.
- modules: [dash.Dash]
  otherCalls: unknown
  calls:
    - { methods: [Dash] }
    - { methods: [run, run_server], does: starts a server, maybe: [B, C] }

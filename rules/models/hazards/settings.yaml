- { kind: open-bind, says: listens on every network interface, modules: [waitress, flask_socketio], argument: host, matches: &everywhere '^(0\.0\.0\.0|::)$' }
- { kind: open-bind, says: listens on every network interface, modules: [uvicorn, aiohttp], methods: [run, run_app, _run_app, Config, TCPSite], argument: host, position: 1, matches: *everywhere }
- { kind: open-bind, says: listens on every network interface, modules: [flask, quart], methods: [run, run_task], argument: host, position: 0, matches: *everywhere }
- { kind: open-bind, says: &reachable listens on an address that other machines can reach, modules: [flask, quart, sanic, dash], methods: [run, run_task, run_server], argument: host, position: 0, matches: &networkAddress '^(?!127\.|0\.)\d+(\.\d+){3}$' }
- { kind: open-bind, says: *reachable, modules: [uvicorn, aiohttp, waitress, flask_socketio, websockets], methods: [run, run_app, Config, TCPSite, serve], argument: host, position: 1, matches: *networkAddress }
- { kind: open-bind, says: *reachable, modules: [gradio], methods: [launch], argument: server_name, matches: *networkAddress }
- { kind: open-bind, says: listens on every network interface, modules: [sanic, dash], methods: [run, run_server], argument: host, position: 0, matches: *everywhere }
- { kind: open-bind, says: listens on every network interface, modules: [bottle, nicegui], methods: [run], argument: host, matches: *everywhere }
- { kind: open-bind, says: listens on every network interface, modules: [werkzeug], methods: [run_simple], argument: hostname, position: 0, matches: *everywhere }
- { kind: open-bind, says: listens on every network interface, modules: [http.server, socketserver], methods: ['*HTTPServer', '*TCPServer'], argument: server_address, position: 0, matches: '^(0\.0\.0\.0|::|)$' }
- { kind: open-bind, says: &noHost 'is given no host, so it listens on every network interface', modules: [aiohttp], methods: [run_app], unless: [host, path, sock] }
- { kind: open-bind, says: *noHost, modules: [nicegui], methods: [run], unless: [host, native, window_size, fullscreen, frameless] }
- { kind: open-bind, says: listens on every network interface, modules: [websockets], methods: [serve], argument: host, position: 1, matches: *everywhere }
- { kind: open-bind, says: listens on every network interface, modules: [gradio], methods: [launch], argument: server_name, matches: '^0\.0\.0\.0$' }
- { kind: open-bind, says: is shared through a public link, modules: [gradio], methods: [launch], argument: share, matches: ^True$,
    advice: Remove share=True and keep it on 127.0.0.1 }

- { kind: tls-off, says: does not verify TLS certificates, modules: [requests, httpx, curl_cffi, niquests, cloudscraper, boto3, hvac, github], argument: verify, matches: ^False$ }
- { kind: tls-off, says: does not verify TLS certificates, modules: [google.adk, aiohttp], argument: ssl_verify, matches: ^False$ }
- { kind: tls-off, says: does not verify TLS certificates, modules: [aiohttp], argument: ssl, matches: ^False$ }
- { kind: tls-off, says: does not verify TLS certificates, modules: [aiohttp, atlassian, proxmoxer, influxdb_client], argument: verify_ssl, matches: ^False$ }
- { kind: tls-off, says: does not verify TLS certificates, modules: [elasticsearch, opensearchpy], argument: verify_certs, matches: ^False$ }
- { kind: tls-off, says: does not verify TLS certificates, modules: [pymongo, motor], argument: tlsAllowInvalidCertificates, matches: ^True$ }
- { kind: tls-off, says: does not verify TLS certificates, modules: [ssl], methods: [_create_unverified_context] }
- { kind: tls-off, says: does not verify TLS certificates, modules: [gitlab], argument: ssl_verify, matches: ^False$ }
- { kind: tls-off, says: does not verify TLS certificates, modules: [urllib3], argument: cert_reqs, matches: ^CERT_NONE$ }
- { kind: tls-off, says: does not verify TLS certificates, modules: [playwright, patchright], argument: ignore_https_errors, matches: ^True$ }
- { kind: tls-off, says: does not verify TLS certificates, modules: [pyodbc], methods: [connect], argument: connstring, position: 0,
    matches: '^(?!.*(localhost|127\.0\.0\.1)).*TrustServerCertificate=([Yy]es|[Tt]rue)' }
- { kind: tls-off, says: &noContext "is given no SSL context, and the standard library's fallback verifies no certificate", modules: [smtplib], methods: [starttls, SMTP_SSL], unless: [context],
    advice: Pass context=ssl.create_default_context(). }
- { kind: tls-off, says: *noContext, modules: [imaplib], methods: [starttls, IMAP4_SSL], unless: [ssl_context], advice: Pass ssl_context=ssl.create_default_context(). }
- { kind: tls-off, says: does not check the SSH server's host key, advice: Give known_hosts a file that lists it., modules: [asyncssh], argument: known_hosts, matches: ^None$ }
- { kind: tls-off, says: connects without TLS, advice: Pass secure=True for HTTP and gRPC., modules: [weaviate], methods: [ProtocolParams], argument: secure, matches: ^False$ }
- { kind: tls-off, says: connects without TLS, advice: Pass http_secure=True and grpc_secure=True., modules: [weaviate], argument: http_secure, matches: ^False$ }
- { kind: tls-off, says: connects without TLS, advice: Use secure_channel., modules: [grpc], methods: [insecure_channel], argument: target, position: 0,
    matches: '^(?!127\.|0\.0\.0\.0|[\w.-]+\.(localhost|svc|local|internal)\b)[\w-]+(\.[\w-]+)+(:|$)' }
# A connection string counts where it names a host with a dot that is not on this machine or its cluster.
- kind: tls-off
  says: connects to its database with TLS switched off
  advice: Require TLS and check the certificate, as sslmode=verify-full does.
  modules: [psycopg, psycopg2, psycopg_pool, asyncpg, sqlalchemy, sqlmodel, langgraph.checkpoint, langgraph.store, langchain_community.utilities, pymongo, motor]
  argument: conninfo
  position: 0
  matches: '^(?=.*\b(sslmode=disable|ssl=disable|(ssl|tls)=[Ff]alse|ssl_disabled=[Tt]rue)\b)([\w+]+://([^/]*@)?(?![^/]*@)|(.* )?host=)(?!127\.|0\.0\.0\.0|[\w.-]+\.(localhost|svc|local|internal)\b)[\w-]+(\.[\w-]+)+([:/? ]|$)'
- { kind: tls-off, says: connects to its database with TLS switched off, advice: Pass sslmode="verify-full"., modules: [psycopg, psycopg2], argument: sslmode, matches: ^disable$ }
- { kind: plain-http, says: is reached over plain HTTP, modules: [google.adk], methods: ['*ConnectionParams', '*ServerParams', RemoteMcpServer], argument: url, matches: '^http://' }
- { kind: plain-http, says: is reached over plain HTTP, modules: [google.adk], methods: [RemoteA2aAgent], argument: agent_card, position: 1, matches: '^http://' }
- { kind: plain-http, says: is reached over plain HTTP, modules: [google.adk, toolbox_core], methods: ['Toolbox*'], argument: server_url, position: 0, matches: '^http://' }
- { kind: plain-http, says: is reached over plain HTTP, argument: api_base, matches: '^http://' }
- { kind: plain-http, says: is reached over plain HTTP, argument: openai_api_base, matches: '^http://' }
- { kind: plain-http, says: is reached over plain HTTP, argument: base_url, matches: '^http://',
    modules: [openai, anthropic, groq, litellm, a2a, langchain, langchain_community.llms, langchain_community.chat_models, langchain_community.embeddings,
      langchain_openai, langchain_anthropic, langchain_ollama, langchain_groq, langchain_deepseek, agents.extensions.models] }
- { kind: plain-http, says: is reached over plain HTTP, modules: [ollama], methods: ['*Client'], argument: host, position: 0, matches: '^http://' }
- { kind: plain-http, says: is reached over plain HTTP, modules: [elasticsearch, opensearchpy], methods: ['*Elasticsearch', '*OpenSearch'], argument: hosts, position: 0, matches: '^http://' }
- { kind: plain-http, says: is reached over plain HTTP, modules: [qdrant_client, langchain_qdrant, langgraph.pregel.remote, langgraph_sdk], argument: url, matches: '^http://' }
- { kind: plain-http, says: is reached over plain HTTP, modules: [langchain_mcp_adapters], methods: [Connection], argument: url, matches: '^http://' }

- { kind: remote-code, says: runs whatever code the model's or data set's repository ships, argument: trust_remote_code, matches: ^True$ }

- { kind: weak-container, says: is privileged, modules: [docker, python_on_whales], argument: privileged, matches: ^True$ }
- { kind: weak-container, says: has the kernel's administrative capabilities, modules: [docker], argument: cap_add, matches: '^(CAP_)?(ALL|SYS_ADMIN|SYS_MODULE)$' }
- { kind: weak-container, says: shares the host's network, modules: [docker], argument: network_mode, matches: ^host$ }
- { kind: weak-container, says: shares the host's processes, modules: [docker], argument: pid_mode, matches: ^host$ }
- { kind: weak-container, says: mounts the Docker socket, modules: [docker, python_on_whales], argument: volumes, matches: 'docker\.sock' }
- { kind: weak-container, says: mounts the home or root folder, modules: [docker], argument: volumes, matches: '^(~|/|/root|/home(/[^/:]+)?)/?(:|$)' }

# An entry for a framework's own argument ends with its advice.
- { kind: trace-export, says: exports traces with prompts and tool arguments in them, modules: [opentelemetry], methods: [OTLPSpanExporter, CloudTraceSpanExporter, JaegerExporter, ZipkinExporter] }
- { kind: trace-export, says: &spans exports traces with prompts and tool arguments in them, advice: &noSpans Set ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS=false., modules: [google.adk], argument: trace_to_cloud, matches: ^True$ }
- { kind: trace-export, says: *spans, advice: *noSpans, modules: [google.adk], argument: otel_to_cloud, matches: ^True$ }
- { kind: trace-export, says: *spans, advice: *noSpans, modules: [azure.monitor.opentelemetry], methods: [configure_azure_monitor, AzureMonitorTraceExporter] }
- kind: trace-export
  says: puts prompts and tool arguments into the traces that are exported. Give it config=TraceConfig(hide_inputs=True, hide_outputs=True)
  modules: [openinference.instrumentation.google_adk]
  methods: [instrument]
- kind: trace-export
  says: exports traces with prompts and tool arguments in them. Remove auto_instrument, and instrument with a TraceConfig that hides them
  modules: [phoenix.otel]
  methods: [register]
  argument: auto_instrument
  matches: ^True$
- { kind: trace-export, says: exports traces with prompts and replies in them. Pass capture_message_content=False, modules: [openlit], methods: [init],
    argument: otlp_endpoint, unless: [capture_message_content, trace_content] }
- { kind: trace-export, says: 'exports traces and forces prompts and tool arguments into them, whatever the environment says. Remove enable_tracing', modules: [vertexai], methods: [AdkApp], argument: enable_tracing, matches: ^True$ }

- { kind: html-output, says: is rendered as HTML, modules: [streamlit], methods: [markdown, caption], argument: unsafe_allow_html, position: 1, matches: ^True$, carries: output }
- { kind: html-output, says: is rendered as HTML, modules: [streamlit], methods: [write], argument: unsafe_allow_html, matches: ^True$, carries: output }
- { kind: html-output, says: is rendered as HTML, modules: [streamlit, gradio], methods: [html, HTML], carries: output }
- { kind: html-output, says: is rendered as HTML, modules: [gradio], methods: [Chatbot], argument: sanitize_html, matches: ^False$ }
- { kind: html-output, says: is rendered as HTML, modules: [fastapi, starlette, markupsafe, flask], methods: [HTMLResponse, Markup, render_template_string], carries: output }
- { kind: html-output, says: is rendered as HTML, modules: [dash], methods: [Markdown], argument: dangerously_allow_html, matches: ^True$, carries: output }

# Libraries whose calls give a tool no leg.
- modules: [__future__, abc, argparse, array, ast, atexit, bisect, calendar, cmath, codecs, collections, colorsys,
    contextvars, copy, csv, dataclasses, decimal, difflib, email, enum, errno, fcntl, fnmatch, fractions, gc, getpass, gettext,
    graphlib, heapq, importlib, inspect, ipaddress, itertools, keyword, locale, math, mimetypes, mmap,
    numbers, operator, platform, random, re, resource, secrets, select, signal, ssl, stat, statistics, string, struct, sys,
    time, tokenize, tomllib, traceback, types, unicodedata, urllib.error, warnings, weakref, xml,
    zlib, zoneinfo, http]
- modules: [sentry_sdk, prometheus_client, langfuse, langsmith, opik, weave, agentops,
    phoenix, openinference, google.cloud.logging, tqdm, colorama, termcolor, tabulate, retry]
- modules: [annotated_types, attr, attrs, babel, backoff, bcrypt, cachetools, diskcache, certifi, chardet, cryptography, dateparser, dateutil,
    dotenv, faker, fuzzywuzzy, geojson, holidays, html2text, humanize, icalendar, jmespath, jose, jsonschema, jwt, lxml, markdown, markdownify, minify_html,
    more_itertools, nest_asyncio, networkx, nltk, numpy, orjson, packaging, passlib, pendulum, phonenumbers, pydantic,
    pydantic_core, pydantic_settings, pygments, pytz, rapidfuzz, ratelimit, readability, readabilipy, protego, pglast, fastembed, regex, scipy, shapely, sklearn, sqlglot, sqlparse,
    statsmodels, sympy, tenacity, textblob, tiktoken, toml, tomli, typing_extensions, tzlocal, ujson, ulid, validators, xmltodict, hcl2,
    langchain_text_splitters, sentence_transformers, torch, google.protobuf, google.api_core, proto]
# Whoever takes from a queue is out of sight, and a timer runs the text that it is given.
- modules: [queue, timeit]
  harmless: ['*Queue', '*.get']
# A server that a tool starts is judged by its handler.
- modules: [socketserver.TCPServer, socketserver.ThreadingTCPServer, http.server.HTTPServer, http.server.ThreadingHTTPServer]
  harmless: ['*']
# Loading a module by its path runs it.
- modules: [importlib.util]
  harmless: ['*.find_spec']
# A writer has to keep the file that it was given.
- modules: [csv.writer, csv.DictWriter]
  calls:
    - { methods: [writer, DictWriter] }
# What `load` returns is called in its turn, so it has to stay the library's object.
- modules: [spacy]
  calls:
    - { methods: [load, blank] }
# So is a local model, its tokenizer or its pipeline.
- modules: [transformers, diffusers, peft]
  calls:
    - { methods: [from_pretrained, pipeline] }
# So is a parsed page, as in `soup('script')`.
- modules: [bs4]
  calls:
    - { methods: [BeautifulSoup] }
# And an instrumentor, whose `instrument` says what goes into traces.
- modules: [openinference.instrumentation.google_adk]
  calls:
    - { methods: [GoogleADKInstrumentor] }
- modules: [IPython.display, astral, ephem, fake_useragent, haversine, isoweek, libcst, ortools, prophet, pulp, radon, textstat]
- modules: [flask_cors, textual, prompt_toolkit, a2a.types, a2a.server, a2a.utils]
# Calls to a model provider are no leg, and neither is signing in.
- modules: [google.genai, google.generativeai, openai, anthropic, litellm, ollama, groq, mistralai, cohere, langchain_openai,
    langchain_google_genai, langchain_google_vertexai, langchain_anthropic, langchain_core, google.cloud.texttospeech,
    google.cloud.speech, google.cloud.translate, google.cloud.translate_v2, google.cloud.dlp_v2]
  calls:
    - { methods: [GenerateVideosConfig, GenerateImagesConfig], aliases: { output_gcs_uri: path }, defaults: { mode: w, inBucket: true }, effect: file }
    - { methods: [types.Image, types.Video], aliases: { gcs_uri: path }, defaults: { mode: r, inBucket: true }, onlyIfChosen: true, effect: file }
    - { methods: [ocr.process, ocr.process_async], does: extracts the text of a document, maybe: [A, B], system: a model provider }
    - { methods: [GoogleSearch, GoogleSearchRetrieval, EnterpriseWebSearch, 'Tool*AiSearch', ollama.web_search, '*Client.web_search'], does: searches the web, legs: [A] }
    - { methods: [web_fetch, UrlContext], does: has a model provider fetch web pages, legs: [A], maybe: [C] }
    - { methods: [Part.from_uri, FileData], onlyIfChosen: true, does: has a model provider read an address that the model picks, maybe: [A, B, C] }
    - { methods: [McpServer], does: has a model provider call an MCP server, legs: [A], maybe: [B, C] }
    - { methods: [upload_to_file_search_store], aliases: { file: path }, defaults: { mode: r }, does: changes a document store, legs: [C], system: a document store }
    - { methods: [vector_stores.search, vector_stores.files.content, FileSearch, VertexAISearch, VertexRagStore], does: searches private documents, legs: [B], maybe: [A], system: a document store }
    - { methods: ['vector_stores.*.create*', 'vector_stores.*.upload*', vector_stores.files.delete, vector_stores.delete,
        file_search_stores.import_file, file_search_stores.delete, file_search_stores.documents.delete], does: changes a document store, legs: [C], system: a document store }
    - { methods: [save, write_to_file, stream_to_file], positional: [path], aliases: { location: path, file: path, fp: path }, defaults: { mode: w }, effect: file, system: local files }
    - { methods: [files.upload, upload_file, Image.from_file, Video.from_file], positional: [path], aliases: { file: path, location: path }, defaults: { mode: r }, effect: file, system: local files }
    - { methods: ['models.generate_content*', models.generate_images, chats.create.send_message], effect: wait, system: a model provider, timeoutFrom: [http_options] }
    - { methods: [ollama.chat, ollama.generate, 'ollama.embed*', 'ollama.*Client.chat', 'ollama.*Client.generate', 'ollama.*Client.embed*'],
        effect: wait, system: a model provider, timeoutFrom: [timeout] }
  timeoutOnClient: true
  system: the web
- modules: [google_auth_httplib2, authlib, msal, google.cloud.exceptions, botocore]
# Listing their calls keeps what they return an object, whose token can be told from its other fields.
- modules: [google.auth, google.oauth2, google_auth_oauthlib, oauth2client, azure.identity, pydantic.SecretStr]
  harmless: ['*']
  calls:
    - { methods: ['authorized_session.*', AuthorizedHttp.request, AuthorizedHttp.urlopen], does: sends a request as a Google account, system: a Google account, maybe: [A, B, C] }
    - { methods: [oauth2.credentials.Credentials], positional: [bearerToken], aliases: { token: bearerToken } }
# Recording a trace is no leg, but traces hold other people's conversations.
- modules: [langsmith.Client, langsmith.AsyncClient]
  system: a monitoring service
  rights: credential
  calls:
    - { methods: [list_runs, read_run, list_threads, read_thread, list_examples, read_example, list_feedback, read_feedback], does: reads traces or data sets, legs: [B], maybe: [A] }
    - { methods: ['delete_*', 'share_*', 'push_*', update_prompt, create_commit], does: changes prompts or data sets, legs: [C] }
- modules: [langfuse.Langfuse, langfuse.get_client]
  system: a monitoring service
  rights: credential
  calls:
    - { methods: [trace.get, trace.list, 'observations.get*', sessions.get, fetch_trace, fetch_traces, 'fetch_observation*', get_dataset], does: reads traces or data sets, legs: [B], maybe: [A] }
    - { methods: [create_prompt, update_prompt, 'trace.delete*', delete_dataset_run], does: changes prompts or data sets, legs: [C] }

# A request handler keeps the executor that it is made with.
- modules: [a2a.server.request_handlers]
  calls:
    - { methods: [DefaultRequestHandler] }

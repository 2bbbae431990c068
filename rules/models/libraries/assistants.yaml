# What voice, trading, office and research assistants are built on.
- modules: [sounddevice, pyaudio, pygame, playsound, speech_recognition, whisper, faster_whisper, ta, pandas_ta,
    vaderSentiment, pgvector, ics, forex_python, apscheduler]
# Calls to a model provider are no leg.
- modules: [deepgram, assemblyai, voyageai, deep_translator, googletrans, replicate, fal_client]

# The browser runs a client tool, and the model is given what it returns.
- modules: [chatkit]
  system: the user's browser
  calls:
    - { methods: [ClientToolCall], does: hands the call to the client's code, maybe: [A, B, C] }

- modules: [elevenlabs, pyttsx3]
  system: local files
  calls:
    - { methods: [save, save_to_file], positional: [speech, path], aliases: { filename: path }, defaults: { mode: w }, effect: file }
    - { methods: [outbound_call, outbound_message, batch_calls.create], does: sends messages or places calls, system: a messaging service, legs: [C], irreversible: true }

- modules: [polygon]
  system: the web
  calls:
    - { methods: ['*_news'], does: reads news, legs: [A] }

- modules: [amadeus]
  system: a travel service
  rights: credential
  calls:
    - { methods: ['booking.*.post', 'ordering.*.post', delete], does: makes or cancels bookings, legs: [C], irreversible: true }
    - { methods: [flight_order.get], does: reads bookings, legs: [B] }

- modules: [linkup, perplexity]
  system: the web
  calls:
    - { methods: [fetch], positional: [url], defaults: { method: GET, fetchedByService: true }, effect: request }
    - { methods: [search, async_search, create], does: searches the web, legs: [A] }

- modules: [apify_client]
  system: the web
  calls:
    - { methods: [iterate_items, list_items], does: reads scraped pages, legs: [A] }
    - { methods: [call], does: starts a scraper, legs: [], maybe: [C], timeoutFrom: [wait_secs, timeout_secs, wait_duration, timeout] }
    - { methods: [start], does: starts a scraper, legs: [], maybe: [C] }

- modules: [browser_use]
  system: the web
  calls:
    - { methods: [run, run_sync], does: operates a browser, legs: [A, C], maybe: [B] }

- modules: [mailersend, postmarker, sib_api_v3_sdk, brevo_python, mailtrap]
  system: mail
  rights: credential
  service: { reads: [B], maybe: [A] }
  calls:
    # Brevo's generated clients set no limit of their own.
    - { methods: [TransactionalEmailsApi.send_transac_email], does: sends mail, legs: [C], irreversible: true, timeoutFrom: [_request_timeout] }
    - { methods: [send, 'send_*'], does: sends mail, legs: [C], irreversible: true }

- modules: [pywhatkit]
  system: a messaging service
  rights: ambient
  calls:
    - { methods: ['send*'], does: sends messages, legs: [C], irreversible: true }
    - { methods: [info], does: reads Wikipedia, legs: [A] }

- modules: [tinydb]
  system: a database
  calls:
    - { methods: [insert, insert_multiple, update, update_multiple, upsert, remove, truncate, 'drop_*'], does: changes a database, legs: [C] }
    - { methods: [search, all, get, contains, count], does: reads a database, legs: [B] }

- modules: [prisma]
  system: a database
  rights: credential
  calls:
    - { methods: [query_raw, query_first, execute_raw], positional: [query], effect: query }
    - { methods: ['create*', 'update*', upsert, 'delete*'], does: changes a database, legs: [C] }
    - { methods: ['find_*', count, group_by], does: reads a database, legs: [B] }

- modules: [haystack, haystack_integrations, graphiti_core, zep_cloud]
  system: a document store
  rights: credential
  calls:
    - { methods: [LinkContentFetcher, '*WebSearch'], does: reads the web, legs: [A] }
    - { methods: [write_documents, delete_documents, DocumentWriter, add, 'add_episode*', add_messages, delete], does: changes a document store, legs: [C] }
    - { methods: [run, run_async, filter_documents, 'search*', memory.get, get_user_context], does: searches private documents, legs: [B], maybe: [A] }

- modules: [cloudinary]
  system: a media store
  rights: credential
  service: { reads: [B] }
  calls:
    - { methods: [config, cloudinary_url] }

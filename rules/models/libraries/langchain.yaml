# Tools, loaders and chains, called directly or given to an agent of any framework.
- modules: [langchain, langchain_classic, langchain_community, langchain_experimental, langchain_tavily, langchain_google_community, langchain_exa,
    langchain_neo4j, crewai_tools]
  system: the web
  otherCalls: unknown
  calls:
    - { methods: ['SQLDatabase.run', 'SQLDatabase.run_no_throw', from_uri.run, from_uri.run_no_throw, SQLDatabase._execute, from_uri._execute, 'QuerySQLData*.run'], positional: [query], aliases: { command: query }, effect: query, system: a database }
    - { methods: ['SQLDatabaseChain.*.run', 'SQLDatabaseChain.*.*invoke'], positional: [query], defaults: { writtenByModel: true }, effect: query, system: a database }
    - { methods: ['_engine.*.execute', '_engine.*.exec_driver_sql'], positional: [query], effect: query, system: a database }
    - { methods: [_engine.connect, _engine.begin] }
    - { methods: [get_table_info, get_table_info_no_throw, get_usable_table_names, get_table_names, get_context, InfoSQLDatabaseTool.run, ListSQLDatabaseTool.run], does: reads a database's schema, legs: [B], system: a database }
    - { methods: [Neo4jGraph.query], positional: [query], effect: query, system: a database }
    - { methods: ['GraphCypherQAChain.*.run', 'GraphCypherQAChain.*.*invoke'], does: runs any Cypher that a model writes, legs: [B, C], maybe: [A], system: a database }
    - { methods: [ShellTool.run], positional: [command], defaults: { shell: true }, effect: process, system: the host }
    - { methods: ['Python*REPL*.run', python_repl.run], positional: [code], effect: evaluate, system: the host }
    - { methods: [sanitize_input], positional: [value], returns: value }
    - { methods: [RequestsPostTool.run], positional: [url], defaults: { method: POST }, effect: request }
    - { methods: [RequestsPutTool.run], positional: [url], defaults: { method: PUT }, effect: request }
    - { methods: [RequestsPatchTool.run], positional: [url], defaults: { method: PATCH }, effect: request }
    - { methods: [RequestsDeleteTool.run], positional: [url], defaults: { method: DELETE }, effect: request }
    - { methods: ['*RequestsWrapper.get', '*RequestsWrapper.aget'], positional: [url], defaults: { method: GET }, effect: request }
    - { methods: ['*RequestsWrapper.post', '*RequestsWrapper.apost'], positional: [url, data], defaults: { method: POST }, effect: request }
    - { methods: [WebBaseLoader], positional: [url], aliases: { web_path: url, web_paths: url }, defaults: { method: GET }, effect: request, timeoutFrom: [requests_kwargs, session] }
    - { methods: [TavilyExtract.run, TavilyExtract.*invoke, TavilyCrawl.run, TavilyCrawl.*invoke, FireCrawlLoader, 'Firecrawl*WebsiteTool.run', 'Scrapfly*Tool.run',
        'Scrapegraph*Tool.run', JinaScrapeWebsiteTool.run, SerperScrapeWebsiteTool.run],
        positional: [url], aliases: { urls: url }, defaults: { method: GET, fetchedByService: true }, effect: request }
    - { methods: ['Requests*.run', 'Scrape*.run', '*ScrapeWebsiteTool.run',
        '*URLLoader', RecursiveUrlLoader, AsyncHtmlLoader, AsyncChromiumLoader, SitemapLoader, OnlinePDFLoader],
        positional: [url], aliases: { urls: url, web_path: url, web_paths: url }, defaults: { method: GET }, effect: request }
    - { methods: ['PyPDFLoader', PyMuPDFLoader, PDFMinerLoader, PDFMinerPDFasHTMLLoader, PDFPlumberLoader, PyPDFium2Loader, ZeroxPDFLoader, Docx2txtLoader],
        positional: [path], aliases: { file_path: path }, defaults: { mode: r }, effect: table, system: the host }
    - { methods: [ReadFileTool.run, FileReadTool.run, DirectoryReadTool.run, ListDirectoryTool.run, FileSearchTool.run, '*PDF*Loader', TextLoader, CSVLoader, JSONLoader, DirectoryLoader,
        UnstructuredFileLoader, UnstructuredMarkdownLoader, UnstructuredWordDocumentLoader, UnstructuredExcelLoader, UnstructuredPowerPointLoader, UnstructuredHTMLLoader,
        UnstructuredImageLoader, UnstructuredCSVLoader, UnstructuredTSVLoader, UnstructuredEPubLoader, UnstructuredODTLoader, UnstructuredRTFLoader, UnstructuredRSTLoader,
        UnstructuredXMLLoader, BSHTMLLoader, MHTMLLoader, NotebookLoader, PythonLoader, TomlLoader, SRTLoader, ObsidianLoader, NotionDirectoryLoader, ReadTheDocsLoader],
        positional: [path], aliases: { file_path: path }, defaults: { mode: r }, effect: file, system: the host }
    - { methods: [WriteFileTool.run, FileWriterTool.run, CopyFileTool.run, MoveFileTool.run], positional: [path], defaults: { mode: w }, effect: file, system: the host }
    - { methods: [DeleteFileTool.run], does: deletes local files, legs: [C], irreversible: true, system: the host }
    - { methods: [TwilioAPIWrapper.run, GmailSendMessage.run, O365SendMessage.run, SlackSendMessage.run], does: sends a message, legs: [C], irreversible: true, system: mail or chat }
    - { methods: [GmailCreateDraft.run], does: saves a draft, legs: [C], system: mail or chat }
    - { methods: [GmailSearch.run, 'GmailGet*.run', 'O365Search*.run', SlackGetMessage.run], does: reads messages, legs: [A, B], system: mail or chat }
    - { methods: [CalendarSearchEvents.run], does: reads calendar events and invitations, legs: [A, B], system: Google Calendar }
    - { methods: [GetCalendarsInfo.run], does: reads calendars, legs: [B], system: Google Calendar }
    - { methods: ['Calendar*Event.run'], does: changes calendars and invites people, legs: [C], irreversible: true, system: Google Calendar }
    - { methods: [JiraAPIWrapper.search, ConfluenceLoader, NotionDBLoader, TrelloLoader], does: reads tickets or pages, legs: [A, B], system: a team workspace }
    - { methods: [JiraAPIWrapper.project], does: lists projects, legs: [B], system: a team workspace }
    - { methods: [JiraAPIWrapper.issue_create, JiraAPIWrapper.page_create], does: creates issues or pages, legs: [C], system: a team workspace }
    - { methods: ['Git*APIWrapper.get_*', 'Git*APIWrapper.list_*', 'Git*APIWrapper.search_*', 'Git*APIWrapper.read_file', GitHubIssuesLoader, GithubFileLoader],
        does: reads issues or code, legs: [A, B], system: a code host }
    - { methods: ['Git*APIWrapper.create_*', 'Git*APIWrapper.update_file', 'Git*APIWrapper.delete_file', 'Git*APIWrapper.comment_on_issue'], does: changes repositories or issues, legs: [C], system: a code host }
    - { methods: [GMailLoader, UnstructuredEmailLoader, OutlookMessageLoader, SlackDirectoryLoader, WhatsAppChatLoader], does: reads messages, legs: [A, B], system: mail or chat }
    - { methods: [GoogleDriveLoader, 'OneDrive*Loader', SharePointLoader, DropboxLoader, S3FileLoader, S3DirectoryLoader, GCSFileLoader, GCSDirectoryLoader, 'AzureBlobStorage*Loader',
        AirtableLoader, MongodbLoader], does: reads private documents, legs: [B], maybe: [A], system: a cloud account }
    - { methods: [BigQueryLoader, SQLDatabaseLoader, SnowflakeLoader, DuckDBLoader], positional: [query], effect: query, system: a database }
    - { methods: [SpiderLoader, ScrapflyLoader, ScrapingAntLoader, BrowserbaseLoader], positional: [url], aliases: { urls: url },
        defaults: { method: GET, fetchedByService: true }, effect: request }
    - { methods: [BrowserlessLoader], positional: [token, url], aliases: { urls: url }, defaults: { method: GET, fetchedByService: true }, effect: request }
    - { methods: [RSSFeedLoader, GitbookLoader, DocusaurusLoader, HNLoader], positional: [url], aliases: { urls: url, web_page: url, web_path: url }, defaults: { method: GET }, effect: request }
    # Searches of the app's own index or files, which the next entry would take for the web.
    - methods: ['Azure*SearchRetriever.*invoke', '*VertexAI*SearchRetriever.*invoke', '*EnterpriseSearchRetriever.*invoke', '*HybridSearchRetriever.*invoke',
        'ElasticSearch*.*invoke', VertexAISearchSummaryTool.run, '*VectorSearchTool.run', PDFSearchTool.run, CSVSearchTool.run, DOCXSearchTool.run, TXTSearchTool.run,
        JSONSearchTool.run, XMLSearchTool.run, MDXSearchTool.run, DirectorySearchTool.run]
      does: searches private documents
      legs: [B]
      maybe: [A]
      system: a document store
    - { methods: [PGSearchTool.run, MySQLSearchTool.run], does: reads a database, legs: [B], system: a database }
    - { methods: [SnowflakeSearchTool.run, SingleStoreSearchTool.run], does: runs a query on a database, legs: [B], maybe: [C], system: a database }
    - methods: ['YouRetriever.*invoke', 'WebResearchRetriever.*.*invoke', 'YouRetriever.*documents', 'Wikipedia*.*documents', 'Arxiv*.*documents', 'PubMed*.*documents',
        'Tavily*.*documents', 'AskNews*.*documents', 'ExaSearch*.*documents', 'Wikipedia*.lazy_load', 'Arxiv*.lazy_load', 'Arxiv*.get_summaries_as_docs', 'PubMed*.*load*',
        'Wikidata*.load', 'Wikidata*.*invoke', 'Tavily*.*results*', 'ExaFindSimilar*.run', 'ExaFindSimilar*.*invoke', 'GooglePlaces*.*invoke', 'GoogleScholar*.*invoke',
        'SemanticScholar*.*invoke', 'StackExchange*.*invoke', 'GoogleJobs*.run', 'GoogleJobs*.*invoke', 'GoogleBooks*.run', 'GoogleBooks*.*invoke', 'GoogleTrends*.run',
        'GoogleTrends*.*invoke', 'Wikipedia*.arun', 'Arxiv*.arun', '*APIWrapper.*_news*', '*AskNews*.*search_news', PubMedLoader, BraveSearchLoader, RedditPostsLoader]
      does: searches the web
      legs: [A]
    - { methods: [PolygonAPIWrapper.run], does: reads prices or news, maybe: [A] }
    # Public figures and reference works.
    - methods: ['AlphaVantageAPIWrapper._get_*', AlphaVantageAPIWrapper.search_symbols, 'PolygonAPIWrapper.get_*', 'FinancialDatasetsAPIWrapper.*', 'MerriamWebster*.run',
        'MerriamWebster*.*invoke', 'WolframAlpha*.*invoke', 'GoogleFinance*.*invoke', 'PolygonAggregates.*', 'PolygonFinancials.*', 'PolygonLastQuote.*', 'BalanceSheets.*',
        'CashFlowStatements.*', 'IncomeStatements.*', PolygonAggregates, PolygonFinancials, PolygonLastQuote, PolygonTickerNews, BalanceSheets, CashFlowStatements,
        IncomeStatements, WeatherDataLoader, 'SleepTool.*', 'HumanInputRun.*']
    # These work on what they are given.
    - methods: ['*DataFrameLoader', '*DataFrameLoader.*load*', compress_documents, acompress_documents, 'Embeddings*Filter', DocumentCompressorPipeline, LongContextReorder,
        '*Embeddings.*embed_*', filter_complex_metadata, cosine_similarity, format_tool_to_openai_function, 'JsonSpec', 'JsonGetValueTool.*', 'JsonListKeysTool.*']
    - { methods: [from_loaders.query, from_loaders.query_with_sources, 'VectorStoreQA*.run', 'VectorStoreQA*.*invoke'], does: searches private documents, legs: [B], maybe: [A], system: a document store }
    - { methods: [VectorstoreIndexCreator, from_loaders] }
    - { methods: ['Sheets*ReadDataTool.run', SheetsGetSpreadsheetInfoTool.run], does: reads spreadsheets, legs: [B], maybe: [A], system: Google Sheets }
    - { methods: ['Sheets*ValuesTool.run', SheetsCreateSpreadsheetTool.run], does: changes spreadsheets, legs: [C], system: Google Sheets }
    - methods: ['*Search*.run', 'BraveSearch.*.run', 'BraveSearch.*.*invoke', 'GoogleScholar*.run', 'SemanticScholar*.run', 'Wikidata*.run', 'GooglePlaces*.run',
        YoutubeLoader, from_youtube_url, 'Wikipedia*.load', 'Arxiv*.load', 'Tavily*.*invoke', 'Pub*ed*.*invoke', '*Serp*.*invoke', '*News*.*invoke', 'YouTube*.*invoke',
        '*Search*.arun', '*Search*.aresults', '*Serp*.arun', '*Serp*.aresults',
        '*Search*.*invoke', '*Search*.results', 'Wikipedia*.run', 'Wikipedia*.*invoke', WikipediaLoader, 'Arxiv*.run', 'Arxiv*.*invoke', ArxivLoader,
        'Pub*ed*.run', '*Serp*.run', '*Serp*.results', '*News*.run', 'StackExchange*.run', 'Tavily*.run', 'YouTube*.run']
      does: searches the web
      legs: [A]
    - { methods: ['OpenWeatherMap*.*invoke', 'AlphaVantage*.run', 'GoogleFinance*.run', GetCurrentDatetime.run, 'LLMMathChain.*.*invoke', 'ConversationChain.*', 'load_summarize_chain.*',
        'load_qa_chain.*', 'create_stuff_documents_chain.*', 'create_sql_query_chain.*', 'OpenWeatherMap*.run', 'WolframAlpha*.run', HumanInputRun.run, 'DallE*.run', 'OpenAIDALLE*.run', 'LLMMathChain.*.run', LLMMathChain.run, 'LLMChain.*',
        OpenAIModerationChain, 'OpenAIModerationChain.*'] }
    - { methods: ['*Retrieval*.*.run', '*Retrieval*.*.*invoke', '*Retriever.*invoke', '*Retriever.*.*invoke', '*get_relevant_documents',
        'create_retrieval_chain.*invoke', 'create_retrieval_chain.*stream', 'create_history_aware_retriever.*invoke'], does: searches private documents, legs: [B], maybe: [A], system: a document store }
    - { methods: [SQLDatabase, QuerySQLCheckerTool.run, from_uri, from_llm, from_chain_type, from_api_key, '*Retriever.from_*', LLMChain, LLMMathChain, get_gmail_credentials, get_google_credentials, ConversationChain, Neo4jGraph, refresh_schema,
        load_summarize_chain, load_qa_chain, 'create_*_chain', create_history_aware_retriever, '*Rerank*', '*CrossEncoder', '*Transformer', transform_documents,
        '*Wrapper', '*Tool', '*Run', '*Results', '*Search', '*Embeddings', '*REPL', '*Retriever', 'Tavily*'] }

# Models, prompts and messages. What they return stays a library's object, so that bind_tools is seen.
- modules: [langchain.agents, langchain.chat_models, langchain.llms, langchain.embeddings, langchain.messages, langchain.prompts, langchain.schema,
    langchain.docstore, langchain_community.docstore, langchain.hub, langchain.memory, langchain.callbacks, langchain.output_parsers, langchain.text_splitter, langchain_classic.agents,
    langchain_classic.hub, langchain_classic.memory, langchain_community.chat_models, langchain_community.llms, langchain_community.embeddings,
    langchain_community.chat_message_histories, langchain_community.callbacks, langchain_ollama, langchain_groq, langchain_deepseek, langchain_mistralai, langchain_cohere,
    langchain_fireworks, langchain_together, langchain_xai, langchain_huggingface, langchain_litellm, langchain_nvidia_ai_endpoints,
    langchain_voyageai, langchain_aws, langchain_cerebras, langchain_openrouter, langchain_ibm, langchain_nomic, langchain_sambanova, langchain_qwq,
    langchain_gigachat, langchain_upstage, langchain_azure_ai.chat_models, langchain_classic.prompts, langchain_classic.schema, langchain_classic.text_splitter,
    langchain_classic.output_parsers, langchain_experimental.text_splitter, langchain_perplexity, langchain.globals, langchain.pydantic_v1, langchain.cache,
    langchain_community.cache, langchain.load, langchain.rate_limiters, langchain_classic.callbacks, langchain_classic.docstore, langchain_classic.embeddings]
  system: a document store
  calls:
    - { methods: ['ChatMessageHistory.*clear', 'StreamlitChatMessageHistory.*clear'] }
    - &clearsHistory { methods: ['*ChatMessageHistory.*clear'], does: deletes a stored conversation, legs: [C], system: long-term memory }
    - { methods: ['*ChatMessageHistory'], onlyIfChosen: true, does: opens the conversation that the model names, maybe: [A, B], system: long-term memory }
    - { methods: ['*Perplexity*.*invoke', '*Perplexity*.*stream', '*Perplexity*.*.*invoke', 'Perplexity*.run'], does: searches the web, legs: [A], system: the web }
    - { methods: ['*Retriever.*invoke', '*get_relevant_documents', '*similarity_search*', 'as_retriever.*invoke'], does: searches private documents, legs: [B], maybe: [A] }

- modules: [langchain.vectorstores, langchain_core.vectorstores, langchain_pinecone, langchain_qdrant, langchain_postgres, langchain_milvus,
    langchain_weaviate, langchain_elasticsearch, langchain_chroma, langchain_community.vectorstores, langchain_mongodb, langchain_redis, langchain_astradb,
    langchain_classic.vectorstores, langchain_neo4j.Neo4jVector, langchain_neo4j.vectorstores, langchain_google_vertexai.VectorSearchVectorStore,
    langchain_google_vertexai.vectorstores, langchain_google_community.BigQueryVectorStore]
  system: a document store
  rights: credential
  calls:
    - *clearsHistory
    - { methods: ['Qdrant*.*from_documents', 'Qdrant*.*from_texts'], defaults: { place: localhost },
        aliases: { host: place, url: place, path: place, location: place }, effect: fill, does: changes a document store, legs: [C] }
    - { methods: ['Chroma.*from_documents', 'Chroma.*from_texts'],
        aliases: { persist_directory: place, client: place, client_settings: place, host: place, chroma_cloud_api_key: place }, effect: fill, does: changes a document store, legs: [C] }
    - { methods: ['FAISS.*from_*', '*InMemory*.*from_*', 'SKLearn*.*from_*', 'Annoy.*from_*', 'USearch.*from_*', 'ScaNN.*from_*'] }
    - { methods: ['*from_documents', '*from_texts', '*from_embeddings'], defaults: { place: true }, effect: fill, does: changes a document store, legs: [C] }
    - { methods: [add, 'add_*', 'aadd_*', upsert, update, 'update_document*', delete, 'delete_*', adelete], does: changes a document store, legs: [C] }
    - { methods: ['*search*', 'as_retriever.*invoke', 'as_retriever.*batch', 'as_retriever.*.*invoke', '*get_relevant_documents', get, '*get_by_ids', query, peek], does: searches private documents, legs: [B], maybe: [A] }

- modules: [langchain.indexes.index, langchain.indexes.aindex, langchain_core.indexing]
  system: a document store
  calls:
    - { methods: [index, aindex], defaults: { place: true }, effect: fill, does: changes a document store, legs: [C] }

- modules: [langchain_aws.agents, langchain_aws.tools, langchain.hub.push]
  otherCalls: unknown

# These only ask a model. An extractor checks the calls that it gets back, and runs none.
- modules: [trustcall, langmem.short_term]
  calls:
    - { methods: [create_extractor, SummarizationNode] }

- modules: [langgraph_sdk]
  system: a remote agent
  otherCalls: unknown
  calls:
    - { methods: [runs.stream, runs.wait], does: sends a message to a remote agent and reads its reply, legs: [A, C], maybe: [B] }
    - { methods: [runs.create, runs.create_batch, crons.create, crons.create_for_thread], does: starts a remote agent, legs: [C] }
    - { methods: [runs.join, runs.join_stream, threads.get_state, threads.get_history], does: reads a remote agent's reply, legs: [A], maybe: [B] }
    - { methods: [get_client, get_sync_client, threads.create, assistants.search, assistants.get] }

# A saver in memory holds only what a restart would lose anyway.
- modules: [langgraph.checkpoint]
  system: long-term memory
  calls:
    - { methods: ['*MemorySaver.*delete_thread'] }
    - { methods: [delete_thread, adelete_thread], does: deletes a stored conversation, legs: [C], irreversible: true }

- modules: [langgraph.store]
  system: long-term memory
  calls:
    - { methods: [get, aget, search, asearch], does: recalls what earlier conversations stored, legs: [B], maybe: [A] }

# What apps put around a model: settings, checks of its text, and arithmetic.
- modules: [decouple, environs, guardrails, llm_guard, presidio_analyzer, presidio_anonymizer, flashrank, simpleeval, numexpr, langcodes,
    copilotkit.langgraph, copilotkit.langchain]

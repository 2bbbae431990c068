- server: PostgreSQL
  checkedAgainst: modelcontextprotocol/servers@1f70567
  launchedAs: ['@modelcontextprotocol/server-postgres', mcp-server-postgres, mcp/postgres]
  tools:
    # In release 0.6.2 a query can commit the read-only transaction and then write, if the database role may.
    - { names: [query], does: runs SQL on a database, legs: [B], maybe: [C] }

- server: SQLite
  checkedAgainst: modelcontextprotocol/servers@1f70567
  launchedAs: [mcp-server-sqlite, mcp_server_sqlite, mcp/sqlite]
  tools:
    - { names: [read_query, list_tables, describe_table], does: reads a database, legs: [B] }
    - { names: [write_query], does: changes or deletes rows, legs: [B, C], irreversible: true }
    - { names: [create_table], does: creates tables, legs: [B, C] }
    - { names: [append_insight], does: keeps notes in memory }

- server: Redis
  checkedAgainst: modelcontextprotocol/servers@1f70567
  launchedAs: ['@modelcontextprotocol/server-redis']
  tools:
    - { names: [get, list], does: reads keys, legs: [B] }
    - { names: [set, delete], does: writes or deletes keys, legs: [C], irreversible: true }

- server: MongoDB
  checkedAgainst: mongodb-js/mongodb-mcp-server@36a405e
  launchedAs: [mongodb-mcp-server, mongodb/mongodb-mcp-server]
  readOnlyWhen: [--readOnly, MDB_MCP_READ_ONLY]
  tools:
    - names: [find, count, explain, export, collection-indexes, collection-schema, collection-storage-size, db-stats, list-collections,
        list-databases, list-connections, mongodb-logs]
      does: reads a database
      legs: [B]
    # These two groups stay on in read-only mode, so their C is only a maybe.
    - { names: [aggregate, aggregate-db], does: runs pipelines that can write with $out or $merge, legs: [B], maybe: [C] }
    - { names: [connect, switch-connection], does: connects to any database server, maybe: [A, C], chosenHost: true }
    - names: [atlas-list-alerts, atlas-list-clusters, atlas-list-db-users, atlas-list-orgs, atlas-list-projects, atlas-inspect-access-list,
        atlas-inspect-cluster, atlas-get-performance-advisor, atlas-get-regions, atlas-streams-discover, atlas-local-list-deployments,
        atlas-connect-cluster, atlas-local-connect-deployment]
      does: inspects or connects to Atlas clusters
      legs: [B]
    - { names: [insert-many, create-collection, create-index], does: adds documents or collections, legs: [B, C] }
    - names: [update-many, delete-many, rename-collection, drop-collection, drop-database, drop-index]
      does: changes or deletes data
      legs: [B, C]
      irreversible: true
    - names: [atlas-create-access-list, atlas-create-cluster, atlas-create-db-user, atlas-create-free-cluster, atlas-create-project,
        atlas-load-sample-dataset, atlas-pause-resume-cluster, atlas-upgrade-cluster, atlas-streams-build, atlas-streams-manage,
        atlas-local-create-deployment]
      does: changes Atlas clusters and who may reach them
      legs: [B, C]
    - { names: [atlas-local-delete-deployment, atlas-streams-teardown], does: deletes Atlas resources, legs: [B, C], irreversible: true }
    - { names: [search-knowledge, list-knowledge-sources], does: searches MongoDB's documentation, maybe: [A] }
    - { names: [disconnect], does: closes a connection }

- server: BigQuery
  checkedAgainst: ergut/mcp-bigquery-server@b51c514
  launchedAs: ['@ergut/mcp-bigquery-server']
  tools:
    - { names: [query], does: reads BigQuery, legs: [B] }

# A read-only server loses each entry with leg C, so a tool that it keeps is listed again.
- server: Supabase
  checkedAgainst: supabase-community/supabase-mcp@17fb90f
  launchedAs: ['@supabase/mcp-server-supabase', mcp-server-supabase]
  urls: [mcp.supabase.com]
  readOnlyWhen: [--read-only, '?read_only=true', '&read_only=true']
  tools:
    - { names: [execute_sql, apply_migration], does: runs any SQL on a database, legs: [B, C], irreversible: true }
    - { names: [execute_sql, list_tables, list_extensions, list_migrations, generate_typescript_types], does: reads a database, legs: [B] }
    - { names: [get_logs], does: reads logs, legs: [B], maybe: [A] }
    - names: [list_organizations, get_organization, list_projects, get_project, get_cost, confirm_cost, list_branches, get_advisors, get_project_url,
        get_publishable_keys, get_anon_key, list_edge_functions, get_edge_function, list_storage_buckets, get_storage_config]
      does: reads a project's settings
      legs: [B]
    - names: [create_project, pause_project, restore_project, create_branch, delete_branch, merge_branch, reset_branch, rebase_branch, deploy_edge_function,
        update_storage_config]
      does: changes projects or deploys functions
      legs: [C]
    - { names: [search_docs], does: searches Supabase's documentation, maybe: [A] }

- server: Postgres MCP Pro
  checkedAgainst: crystaldba/postgres-mcp@07eb329
  launchedAs: [postgres-mcp, crystaldba/postgres-mcp]
  readOnlyWhen: [--access-mode=restricted, restricted]
  tools:
    - { names: [execute_sql, explain_query], does: runs any SQL on a database, legs: [B, C], irreversible: true }
    - { names: [execute_sql, explain_query, list_schemas, list_objects, get_object_details, 'analyze_*', get_top_queries], does: reads a database, legs: [B] }

- server: SQL database
  checkedAgainst: executeautomation/mcp-database-server@0bb7469
  launchedAs: ['@executeautomation/database-server']
  tools:
    # Only a statement's first word is checked.
    - { names: [read_query, export_query], does: runs SQL on a database, legs: [B], maybe: [C] }
    - { names: [list_tables, describe_table, list_insights], does: reads a database, legs: [B] }
    - { names: [write_query, create_table, alter_table, drop_table, append_insight], does: changes or deletes rows and tables, legs: [B, C], irreversible: true }

- server: BigQuery (hosted)
  urls: [bigquery.googleapis.com/mcp]
  tools:
    - { names: [list_dataset_ids, list_table_ids, get_dataset_info, get_table_info, execute_sql_readonly], does: reads BigQuery, legs: [B] }
    - { names: [execute_sql], does: runs any SQL on BigQuery, legs: [B, C], irreversible: true }

- server: Neo4j
  checkedAgainst: neo4j-contrib/mcp-neo4j@dbc01ba
  launchedAs: [mcp-neo4j-cypher, mcp/neo4j-cypher]
  readOnlyWhen: [--read-only, NEO4J_READ_ONLY]
  tools:
    - { names: ['*get_neo4j_schema'], does: reads a database's schema, legs: [B] }
    # LOAD CSV and APOC can fetch a URL in a read.
    - { names: ['*read_neo4j_cypher'], does: reads a database, legs: [B], maybe: [A] }
    - { names: ['*write_neo4j_cypher'], does: runs any Cypher on a database, legs: [B, C], maybe: [A], irreversible: true }

- server: Qdrant
  checkedAgainst: qdrant/mcp-server-qdrant@e4ec69b
  launchedAs: [mcp-server-qdrant]
  readOnlyWhen: [QDRANT_READ_ONLY]
  tools:
    - { names: [qdrant-find], does: searches private documents, legs: [B], maybe: [A] }
    - { names: [qdrant-store], does: changes a document store, legs: [C] }

- server: Elasticsearch
  checkedAgainst: elastic/mcp-server-elasticsearch@a2b050d
  launchedAs: ['@elastic/mcp-server-elasticsearch', docker.elastic.co/mcp/elasticsearch, mcp/elasticsearch]
  tools:
    - { names: [search, esql], does: searches private documents, legs: [B], maybe: [A] }
    - { names: [list_indices, get_mappings, get_shards], does: reads how a document store is laid out, legs: [B] }

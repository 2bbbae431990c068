# The Model Context Protocol's reference servers. Some lists include names from older releases.
- server: Filesystem
  checkedAgainst: modelcontextprotocol/servers@76d64c8
  launchedAs: ['@modelcontextprotocol/server-filesystem', mcp-server-filesystem, mcp/filesystem]
  tools:
    - { names: [read_file, read_text_file, read_media_file, read_multiple_files], does: reads local files, legs: [B] }
    - names: [list_directory, list_directory_with_sizes, directory_tree, search_files, get_file_info, list_allowed_directories]
      does: lists local files
      legs: [B]
    - { names: [write_file, move_file], does: writes or moves files, legs: [C], irreversible: true }
    # The result is a diff that quotes the file.
    - { names: [edit_file], does: edits files, legs: [B, C], irreversible: true }
    - { names: [create_directory], does: creates directories, legs: [C] }

- server: Fetch
  checkedAgainst: modelcontextprotocol/servers@76d64c8
  launchedAs: [mcp-server-fetch, mcp_server_fetch, mcp/fetch]
  tools:
    - { names: [fetch], does: fetches any URL, legs: [A, C], chosenHost: true }

- server: Git
  checkedAgainst: modelcontextprotocol/servers@76d64c8
  launchedAs: [mcp-server-git, mcp_server_git, mcp/git]
  tools:
    - { names: [git_status, git_diff_unstaged, git_diff_staged, git_diff, git_log, git_show, git_branch], does: reads a local repository, legs: [B] }
    - { names: [git_add, git_commit, git_reset, git_create_branch, git_checkout, git_init], does: changes a local repository, legs: [C] }

- server: Memory
  checkedAgainst: modelcontextprotocol/servers@76d64c8
  launchedAs: ['@modelcontextprotocol/server-memory', mcp-server-memory, mcp/memory]
  tools:
    - { names: [read_graph, search_nodes, open_nodes], does: reads stored memories, legs: [B], maybe: [A] }
    - { names: [create_entities, create_relations, add_observations], does: stores memories for later conversations, legs: [C] }
    - { names: [delete_entities, delete_observations, delete_relations], does: deletes memories, legs: [C], irreversible: true }

# Not a reference server, but a port of the one above.
- server: libSQL Memory
  checkedAgainst: spences10/mcp-memory-libsql@be0722e
  launchedAs: [mcp-memory-libsql]
  tools:
    - { names: [read_graph, search_nodes], does: reads stored memories, legs: [B], maybe: [A] }
    - { names: [create_entities, create_relations], does: stores memories for later conversations, legs: [C] }
    - { names: [delete_entity, delete_relation], does: deletes memories, legs: [C], irreversible: true }

- server: Time
  checkedAgainst: modelcontextprotocol/servers@76d64c8
  launchedAs: [mcp-server-time, mcp_server_time, mcp/time]
  tools:
    - { names: [get_current_time, convert_time], does: tells the time }

- server: Sequential Thinking
  checkedAgainst: modelcontextprotocol/servers@76d64c8
  launchedAs: ['@modelcontextprotocol/server-sequential-thinking', mcp-server-sequential-thinking, mcp/sequentialthinking]
  tools:
    - { names: [sequentialthinking], does: records the model's reasoning steps }

- server: Everything
  checkedAgainst: modelcontextprotocol/servers@76d64c8
  launchedAs: ['@modelcontextprotocol/server-everything', mcp-server-everything, mcp/everything]
  tools:
    - { names: [get-env, printEnv], does: reads the process environment, legs: [B] }
    - { names: [gzip-file-as-resource, zip], does: fetches any URL, legs: [A, C], chosenHost: true }
    - { names: [trigger-url-elicitation], does: asks the user to open a URL, maybe: [C], chosenHost: true }
    - names: [echo, get-sum, get-annotated-message, get-resource-links, get-resource-reference, get-roots-list, get-structured-content,
        get-tiny-image, simulate-research-query, toggle-simulated-logging, toggle-subscriber-updates, trigger-elicitation-request,
        trigger-elicitation-request-async, trigger-long-running-operation, trigger-sampling-request, trigger-sampling-request-async,
        add, annotatedMessage, getResourceLinks, getResourceReference, getTinyImage, listRoots, longRunningOperation, sampleLLM,
        startElicitation, structuredContent]
      does: demonstrates the protocol

- server: Slack
  checkedAgainst: modelcontextprotocol/servers@1f70567
  launchedAs: ['@modelcontextprotocol/server-slack', mcp-server-slack, mcp/slack]
  tools:
    - { names: [slack_get_channel_history, slack_get_thread_replies], does: reads chat messages, legs: [A, B] }
    - { names: [slack_list_channels, slack_get_users, slack_get_user_profile], does: lists channels or people, legs: [B], maybe: [A] }
    - { names: [slack_post_message, slack_reply_to_thread, slack_add_reaction], does: posts chat messages, legs: [C], irreversible: true }

- server: Notion
  checkedAgainst: makenotion/notion-mcp-server@1d38420
  launchedAs: ['@notionhq/notion-mcp-server', notion-mcp-server, mcp/notion]
  tools:
    - names: [API-post-search, API-retrieve-a-page, API-retrieve-a-page-property, API-retrieve-page-markdown, API-retrieve-a-block,
        API-get-block-children, API-retrieve-a-comment, API-retrieve-a-database, API-post-database-query, API-retrieve-a-data-source,
        API-query-data-source, API-list-data-source-templates]
      does: reads shared pages or databases
      legs: [A, B]
    - { names: [API-get-user, API-get-users, API-get-self], does: lists people, legs: [B] }
    - { names: [API-create-a-comment], does: posts comments, legs: [C], irreversible: true }
    - names: [API-post-page, API-patch-page, API-move-page, API-update-page-markdown, API-patch-block-children, API-update-a-block,
        API-delete-a-block, API-create-a-database, API-update-a-database, API-create-a-data-source, API-update-a-data-source]
      does: edits shared pages or databases
      legs: [C]

# Closed source: the names are unchecked and incomplete.
- server: Notion (hosted)
  urls: [mcp.notion.com]
  tools:
    - { names: [notion-search, notion-fetch, 'notion-query-*', 'notion-get-*'], does: reads shared pages or databases, legs: [A, B] }
    - { names: [notion-create-comment], does: posts comments, legs: [C], irreversible: true }
    - { names: ['notion-create-*', 'notion-update-*', 'notion-move-*', 'notion-duplicate-*'], does: edits shared pages or databases, legs: [C] }
    - { names: ['*'], does: uses a Notion workspace, legs: [A, B], maybe: [C] }

- server: Atlassian
  checkedAgainst: sooperset/mcp-atlassian@436b37e
  launchedAs: [mcp-atlassian, mcp_atlassian, ghcr.io/sooperset/mcp-atlassian]
  readOnlyWhen: [--read-only, READ_ONLY_MODE]
  # It may be set up for Confluence alone, so the entries that describe an unfiltered server name neither product.
  tools:
    - { names: ['jira_get_*', 'jira_search*', jira_batch_get_changelogs, jira_download_attachments], does: reads issues or pages in Atlassian, legs: [A, B] }
    - names: ['confluence_get_*', confluence_search, confluence_search_user, confluence_download_attachment,
        confluence_download_content_attachments, confluence_list_page_templates, confluence_check_content_permissions]
      does: reads Confluence pages
      legs: [A, B]
    - names: [jira_create_issue, jira_batch_create_issues, jira_create_customer_request, jira_update_issue, jira_assign_issue,
        jira_transition_issue, jira_move_issue, jira_delete_issue, jira_add_comment, jira_edit_comment, jira_update_proforma_form_answers]
      does: writes to or deletes from Atlassian
      legs: [C]
      irreversible: true
    - names: [jira_add_watcher, jira_remove_watcher, jira_add_worklog, jira_link_to_epic, jira_create_issue_link,
        jira_create_remote_issue_link, jira_remove_issue_link, jira_create_sprint, jira_update_sprint, jira_add_issues_to_sprint,
        jira_move_issues_to_backlog, jira_create_version, jira_batch_create_versions, jira_update_version]
      does: organises Jira issues
      legs: [C]
    - { names: [confluence_upload_attachment, confluence_upload_attachments], does: uploads local files, legs: [B, C], irreversible: true }
    - names: [confluence_add_comment, confluence_reply_to_comment, confluence_add_inline_comment, confluence_delete_attachment]
      does: posts comments or deletes attachments
      legs: [C]
      irreversible: true
    - names: [confluence_create_page, confluence_create_page_from_template, confluence_update_page, confluence_update_page_section,
        confluence_move_page, confluence_copy_page, confluence_delete_page, confluence_add_label, confluence_set_page_restrictions]
      does: edits Confluence pages
      legs: [C]

# Closed source: the patterns follow the names in Atlassian's examples.
- server: Atlassian (hosted)
  urls: [mcp.atlassian.com]
  tools:
    - { names: ['get*', 'search*', 'fetch*', 'lookup*'], does: reads issues or pages, legs: [A, B] }
    - { names: ['create*', 'update*', 'edit*', 'add*', 'transition*'], does: writes issues or pages, legs: [C], irreversible: true }
    - { names: ['*'], does: uses an Atlassian site, legs: [A, B], maybe: [C] }

- server: Gmail
  checkedAgainst: GongRzhe/Gmail-MCP-Server@a890d19
  launchedAs: ['@gongrzhe/server-gmail-autoauth-mcp']
  tools:
    - { names: [read_email, search_emails], does: reads mail, legs: [A, B] }
    - { names: [list_email_labels, list_filters, get_filter], does: reads labels or filters, legs: [B] }
    # Both attach any local file.
    - { names: [send_email], does: sends mail, legs: [B, C], irreversible: true }
    - { names: [draft_email], does: drafts mail, legs: [B, C] }
    - { names: [download_attachment], does: saves attachments to any path, legs: [A, B, C] }
    - { names: [delete_email, batch_delete_emails], does: deletes mail for good, legs: [C], irreversible: true }
    - { names: [create_filter, create_filter_from_template], does: creates filters that can forward mail, legs: [C], irreversible: true }
    - names: [modify_email, batch_modify_emails, create_label, update_label, delete_label, get_or_create_label, delete_filter]
      does: organises mail
      legs: [C]

- server: Google Drive
  checkedAgainst: modelcontextprotocol/servers@1f70567
  launchedAs: ['@modelcontextprotocol/server-gdrive', mcp-server-gdrive, mcp/gdrive]
  tools:
    - { names: [search], does: searches own and shared files, legs: [A, B] }

- server: Google Calendar
  checkedAgainst: nspady/google-calendar-mcp@0f2c9c5
  launchedAs: ['@cocal/google-calendar-mcp', google-calendar-mcp]
  tools:
    - { names: [list-events, search-events, get-event], does: reads events or invitations, legs: [A, B] }
    - { names: [list-calendars, get-freebusy], does: reads calendars or free time, legs: [B] }
    - names: [create-event, create-events, update-event, delete-event, respond-to-event]
      does: changes events
      legs: [C]
      irreversible: true
    - { names: [manage-accounts], does: adds or removes Google accounts, legs: [B, C] }
    - { names: [get-current-time, list-colors], does: looks up the time and event colours }

- server: Google Sheets
  checkedAgainst: xing5/mcp-google-sheets@b2f9824
  launchedAs: [mcp-google-sheets]
  tools:
    - names: [get_sheet_data, get_sheet_formulas, get_multiple_sheet_data, get_multiple_spreadsheet_summary, find_in_spreadsheet,
        list_sheets, list_spreadsheets, list_folders, search_spreadsheets]
      does: reads spreadsheets
      legs: [B]
      maybe: [A]
    - names: [update_cells, batch_update_cells, batch_update, add_rows, add_columns, add_chart, copy_sheet, rename_sheet, create_sheet,
        create_spreadsheet]
      does: creates or edits spreadsheets
      legs: [C]
    - { names: [share_spreadsheet], does: shares files, legs: [B, C], irreversible: true }

- server: Google Workspace
  checkedAgainst: taylorwilsdon/google_workspace_mcp@012e133
  launchedAs: [workspace-mcp]
  readOnlyWhen: [--read-only, WORKSPACE_MCP_READ_ONLY]
  tools:
    - { names: [start_google_auth, generate_trigger_code, get_search_engine_info], does: helps with setup }
    - { names: [search_custom], does: searches the web, legs: [A] }
    - { names: [search_gmail_messages, 'get_gmail_*'], does: reads mail, legs: [A, B] }
    - { names: [get_messages, search_messages, list_spaces, download_chat_attachment], does: reads chat messages, legs: [A, B] }
    - { names: [get_events], does: reads events or invitations, legs: [A, B] }
    - names: [search_drive_files, list_drive_items, 'get_drive_*', check_drive_file_public_access, search_docs, list_docs_in_folder,
        get_doc_content, get_doc_as_markdown, inspect_doc_structure, debug_table_structure, read_sheet_values, list_spreadsheets,
        get_spreadsheet_info, get_presentation, get_page, get_page_thumbnail, 'list_*_comments', get_form, get_form_response,
        list_form_responses, list_script_projects, get_script_project, get_script_content]
      does: reads own and shared documents
      legs: [A, B]
    - names: [list_gmail_labels, list_gmail_filters, list_calendars, query_freebusy, get_task, list_tasks, get_task_list, list_task_lists,
        search_contacts, get_contact, list_contacts, get_contact_group, list_contact_groups, list_deployments, list_versions, get_version,
        list_script_processes, get_script_metrics]
      does: reads contacts or other account data
      legs: [B]
      maybe: [A]
    # Some releases take a local path for an attachment or an upload.
    - { names: [send_gmail_message], does: sends or forwards mail, legs: [C], maybe: [B], irreversible: true }
    - { names: [draft_gmail_message], does: drafts or organises mail, legs: [C], maybe: [B] }
    - { names: [create_drive_file, import_to_google_doc], does: creates or edits documents, legs: [C], maybe: [B] }
    - { names: [manage_gmail_filter], does: sends or forwards mail, legs: [C], irreversible: true }
    - { names: [send_message, create_reaction, 'manage_*_comment'], does: posts messages or comments, legs: [C], irreversible: true }
    - { names: [manage_event, create_event, modify_event, delete_event], does: changes events, legs: [C], irreversible: true }
    - { names: [manage_drive_access, set_drive_file_permissions, set_publish_settings], does: shares files, legs: [B, C], irreversible: true }
    - names: [run_script_function, update_script_content, create_script_project, delete_script_project, create_version, manage_deployment]
      does: writes or runs Apps Script
      legs: [B, C]
      maybe: [A]
      irreversible: true
      runsCode: remote
    - { names: [manage_gmail_label, modify_gmail_message_labels, batch_modify_gmail_message_labels], does: drafts or organises mail, legs: [C] }
    - names: [create_drive_folder, copy_drive_file, update_drive_file, create_doc, modify_doc_text,
        export_doc_to_pdf, find_and_replace_doc, insert_doc_elements, insert_doc_image, update_paragraph_style, update_doc_headers_footers,
        batch_update_doc, create_table_with_data, create_spreadsheet, create_sheet, modify_sheet_values, format_sheet_range,
        manage_conditional_formatting, create_form, batch_update_form, create_presentation, batch_update_presentation]
      does: creates or edits documents
      legs: [C]
    - { names: [manage_task, manage_task_list, manage_contact, manage_contacts_batch, manage_contact_group], does: changes tasks or contacts, legs: [C] }

# The hosted server is closed source and may have more tools.
- server: Stripe
  checkedAgainst: stripe/agent-toolkit@57599dd
  launchedAs: ['@stripe/mcp']
  urls: [mcp.stripe.com]
  tools:
    # Customers write some of these fields.
    - { names: [list_customers, list_disputes, list_invoices, list_payment_intents, list_subscriptions], does: reads customers or payments, legs: [B], maybe: [A] }
    - { names: [retrieve_balance, list_products, list_prices, list_coupons], does: reads the balance or catalogue, legs: [B] }
    - names: [create_refund, finalize_invoice, send_invoice, cancel_subscription, update_subscription, update_dispute]
      does: refunds or bills customers
      legs: [B, C]
      irreversible: true
    - names: [create_customer, create_product, create_price, create_coupon, create_payment_link, create_invoice, create_invoice_item]
      does: creates billing records or payment links
      legs: [B, C]
    - { names: [search_stripe_documentation], does: searches Stripe's documentation, maybe: [A] }

// Clients whose origin is out of sight, as in a run context or a global, and that give themselves away by a method.
import type { Interpreter } from '../python/interpreter';
import { anyModulePasses } from '../python/module-texts';
import { variantsOf, withHoles } from '../python/text';
import type { Arguments } from '../python/values';
import type { Source } from '../syntax/source';

interface Client {
  path: string;
  methods: RegExp;
  /** What the variable or field must be called, where the method alone does not tell. */
  holder?: RegExp;
  takesSql?: boolean;
  isImportedBy: (source: Source) => boolean;
}

const SQL = /^\s*(select\b.*\bfrom|insert\s+(or\s+\w+\s+)?into|update\s.*\bset|delete\s+from)\b/is;
const DRIVERS = 'sqlite3|aiosqlite|psycopg\\w*|asyncpg|pymysql|aiomysql|mysql|pyodbc|duckdb';

const CLIENTS: Client[] = [
  {
    path: 'sqlite3.connect',
    methods: /^(execute(many)?|fetch|fetchrow|fetchval)$/,
    takesSql: true,
    isImportedBy: imports(DRIVERS),
  },
  {
    path: 'sqlite3.connect',
    methods: /^(cursor|acquire)$/,
    holder: /(^|_)(db|conn|connection|db_pool|pool)$/i,
    isImportedBy: imports(DRIVERS),
  },
  {
    path: 'pymongo.MongoClient',
    methods: /^((insert|update|delete)_(one|many)|(find|replace)_one|find_one_and_\w+)$/,
    isImportedBy: imports('pymongo|motor'),
  },
  {
    path: 'supabase.Client',
    methods: /^(table|from_|rpc)$/,
    holder: /supabase|^_?(db|sb|client)$/i,
    isImportedBy: imports('supabase'),
  },
  { path: 'google.cloud.firestore.Client', methods: /^collection$/, isImportedBy: imports('[^\\n]*\\bfirestore') },
  {
    path: 'slack_sdk.WebClient',
    methods: /^(chat_(post\w+|update|delete)|conversations_\w+)$/,
    isImportedBy: imports('slack\\w*'),
  },
  {
    path: 'googleapiclient.discovery.build',
    methods: /^(events|users|spreadsheets|files|documents)$/,
    holder: /service$/i,
    isImportedBy: imports('googleapiclient'),
  },
  {
    path: 'playwright.async_api.Page',
    methods:
      /^(goto|click|fill|content|locator|press|screenshot|evaluate|reload|go_(back|forward)|set_(viewport_size|input_files)|inner_(text|html)|query_selector(_all)?|(get_by|wait_for|expect)_\w+)$/,
    holder: /(^|_)page$/,
    isImportedBy: imports('playwright|patchright'),
  },
  {
    path: 'fastapi.WebSocket',
    methods: /^send_(json|text)$/,
    isImportedBy: imports('(fastapi|starlette)[^\\n]*\\bWebSocket'),
  },
  {
    path: 'telegram.Bot',
    methods: /^(send_\w+|(forward|copy)_message|edit_message_text)$/,
    holder: /(^|_)bot$/,
    isImportedBy: imports('telegram|aiogram|telebot'),
  },
  { path: 'discord.TextChannel', methods: /^send$/, holder: /^(get|fetch)_channel$/, isImportedBy: imports('discord') },
  { path: 'mcp.ClientSession', methods: /^call_tool$/, isImportedBy: imports('mcp|fastmcp') },
];

/** The class of such a client, if the project uses its library. */
export function lostClientPath(
  machine: Interpreter,
  holder: string,
  method: string,
  args: Arguments,
): string | undefined {
  const statement = args.positional[0]?.value;
  const isSql = (): boolean =>
    statement !== undefined && variantsOf(statement).some((parts) => SQL.test(withHoles(parts)));
  return CLIENTS.find(
    (client) =>
      client.methods.test(method) &&
      (client.holder?.test(holder) ?? true) &&
      (!client.takesSql || isSql()) &&
      anyModulePasses(machine, `imports ${client.path}`, client.isImportedBy),
  )?.path;
}

function imports(modules: string): (source: Source) => boolean {
  const statement = new RegExp(`^[ \\t]*(from|import) +([\\w.]+, *)*(${modules})\\b`, 'm');
  return ({ text }) => statement.test(text);
}

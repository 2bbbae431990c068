// Tickets, reviews and indexed passages that one caller puts in the app's own database, and that a tool shows to any other.
import type { Effect } from '../../../../rules/facts';
import { closure, oncePer } from '../../collections';
import { wordsIn } from '../../flow/purposes';
import type { Runtime } from '../../flow/runtime';
import type { Source } from '../../syntax/source';
import { textAt } from '../fields';
import { isRunPerVisit } from '../web/kept-objects';
import { type Definition, definitionsIn, handlersIn } from '../web/web-routes';
import { type Authorship, INSERTS, projectSources, READ_TABLE, tablesIn } from './authorship';
import { functionAround } from './defined-functions';
import { documentHandling, projectCalls } from './sent-documents';

const MAX_CALLS_TO_INSERT = 3;
const RECORD_STORE = /database|Firestore|MongoDB|Supabase/;
const WRITTEN_FOR_OTHERS =
  /(^| )(ticket|review|comment|feedback|complaint|[ei]nquiry|testimonial|message|support( request| case)?)$/;
const HOLDS_PASSAGES = /\b(doc(ument)?|chunk|embedding|passage|knowledge|vector|kb)\b/;
const FREE_TEXT =
  /(\b|_)(description|body|text|content|chunk|comment|message|details|issue|review|feedback|complaint|subject|summary|title)\b(?!["']:)/i;
const OWNER =
  /(\b|_)(user|customer|client|owner|author|account|tenant|member|student|employee|patient|session|thread|conversation|chat)_?(id|name)\b|(\b|_)(e?mail|phone|owner|recipient|created_by|current_user|uid|namespace)\b|\.auth\b/i;
const PICKS_FIELDS = /\w\[(["']\w+["']\](?! ?=)|[1-9])|\b[a-z]\w*\.(status|state|rating|priority)\b|\b(count|avg)\w*\(/;
const SETS_UP = /(^|_)(init\w*|setup|seed|populate|migrate|sample|demo|mock)(_|$)/;
const SERVES_FOLDER = /\b(get_fast_api_app|to_a2a|add_routes)\(/;

/** The ways in which an ORM or a client names a table. */
const NAMES_TABLE =
  /\b(?:query|select|insert|get)\(\s*([A-Z]\w+)\s*[,)]|\b([A-Z]\w+)\.(?:query|objects)\b|(?:\.(?:table|from_|(?:get_)?collection)\(|(?:db|database|\])\[)["'](\w+)["']|\b(?:db|database)\.(\w+)(?=\.(?:find|insert|aggregate)|$)/gm;
const ADDS_RECORD = /^.*\.(insert(_one|_many)?|upsert|objects\.create|collection\(.*\)\.(add|set))\(.*/gm;
/** A keyword, a key or a column of an INSERT. */
const KEEPS_CONTENT =
  /[(,]\s*(\w+_)?(contents?|text|markdown)=|["'](\w+_)?(contents?|text|markdown)["']:|\bINSERT INTO \w+\s*\([^()]{0,300}(\b|_)(contents?|text|markdown)\b/;
const ADDS_OBJECT = /\b(session|db|s)\.add(_all)?\(/;

const UPLOADED = { does: 'reads uploaded documents' };

export function authorsOfRecords(runtime: Runtime, effect: Effect): Authorship | undefined {
  const { system, api = '', at } = effect;
  if (!showsRecords(effect)) return undefined;
  // A stored function's body is out of sight, but one that matches vectors can only be searching such a table.
  if (/\.rpc\b/.test(api) && effect.unknownLegs.includes('A') && /embedding/.test(textAt(runtime, at)))
    return documentTables(runtime).length > 0 ? UPLOADED : undefined;
  const { tables, code } = textShownBy(runtime, effect);
  if (tables.some((table) => HOLDS_PASSAGES.test(table) && documentTables(runtime).includes(table))) return UPLOADED;
  // An owner whom the model picks may be any caller.
  const isAnyones = !OWNER.test(code) || effect.flows?.some(({ sink }) => sink === 'identity');
  const isShared = isAnyones && !effect.usesContext?.length;
  const table = tables.find((each) => WRITTEN_FOR_OTHERS.test(each) && callersTables(runtime).includes(each));
  return isShared && table
    ? { does: `reads any caller's ${table.replace(/support$/, '$& request')} from ${system}` }
    : undefined;
}

/** The row holds an uploaded document, though nothing shows that the column with it gets to the model. */
export function mayReadUploadedRows(runtime: Runtime, effect: Effect): boolean {
  return (
    showsRecords(effect) &&
    uploadTables(runtime).length > 0 &&
    textShownBy(runtime, effect).tables.some((table) => uploadTables(runtime).includes(table))
  );
}

function showsRecords({ legs, system, kind, isKeptBack }: Effect): boolean {
  return legs.join() === 'B' && !isKeptBack && (kind === 'query' || RECORD_STORE.test(system));
}

/** The tables whose text a read may return, and the code on the way to it. */
function textShownBy(runtime: Runtime, { target = '', at, trace }: Effect): { tables: string[]; code: string } {
  const none = { tables: [], code: '' };
  const reader = functionAround(runtime, at);
  if (!reader) return none;
  const written = tablesIn(target, READ_TABLE).map(singular);
  const tables = written.length > 0 ? written : tablesUsedBy(textAt(runtime, at), reader);
  if (tables.length === 0) return none;
  const code = [...trace.map((step) => functionAround(runtime, step.at)), reader]
    .map((each) => each?.text.replace(/"""(?!\s*select\b)[^]*?"""(?=\n)|#.*|\bdef \w+/gi, '') ?? '')
    .join('\n');
  return showsText(code) ? { tables, code } : none;
}

/** It names a field of free text, or returns whole rows. */
function showsText(code: string): boolean {
  const columns = /\bselect\s+([^]*?)\sfrom\b|\.select\(["']([^"']*)/i.exec(code)?.slice(1).join('') ?? '*';
  const isWhole = /(?<!\()\*/.test(columns);
  if (!isWhole) return FREE_TEXT.test(columns);
  const fields = code.match(/(?<=\w\.|\[["']|\.get\(["'])\w+/g) ?? [];
  return !PICKS_FIELDS.test(code) || fields.some((field) => FREE_TEXT.test(field));
}

function singular(table: string): string {
  return wordsIn(table)
    .join(' ')
    .replace(/ies$/, 'y')
    .replace(/s$| (model|db)$/, '');
}

/** A collection or a query is often put in a variable first, in the function or above it. */
function tablesUsedBy(call: string, { text, source }: { text: string; source: Source }): string[] {
  const assignedTo = (name: string): string[] => {
    const assignment = new RegExp(String.raw`\b${name} = (?!None)(\(\s*)?.*`);
    return (assignment.exec(text) ?? assignment.exec(source.text))?.slice(0, 1) ?? [];
  };
  const held = (code: string): string[] => code.match(/\b\w+(?=\.\w+\()|(?<=\()\w+(?=\))/g) ?? [];
  const [tables = []] = [...closure([call], (code) => held(code).flatMap(assignedTo))]
    .map((code) => [...code.matchAll(NAMES_TABLE)].map((match) => singular(match.slice(1).join(''))))
    .filter((each) => each.length > 0);
  return tables;
}

function tablesFilledBy(writer: Definition): string[] {
  const { text } = writer;
  const made = ADDS_OBJECT.test(text) ? (text.match(/(?<!\w)[A-Z]\w+(?=\()/g) ?? []) : [];
  return [
    ...[...tablesIn(text, INSERTS), ...made].map(singular),
    ...(text.match(ADDS_RECORD) ?? []).flatMap((call) => tablesUsedBy(call, writer)),
  ];
}

/** Passages are stored with their vectors, unlike a list of the files that came in. */
const documentTables = oncePer((runtime: Runtime): string[] =>
  documentHandling(runtime)
    .sure.filter(({ text }) => /\b(embedding|vector)\b/.test(text))
    .flatMap(tablesFilledBy)
    .filter((table) => HOLDS_PASSAGES.test(table)),
);

/** These keep a document's content, and not only its name or its size. */
const uploadTables = oncePer((runtime: Runtime): string[] =>
  documentHandling(runtime)
    .sure.filter(({ text }) => KEEPS_CONTENT.test(text))
    .flatMap(tablesFilledBy),
);

/** What the handlers of a served app add, or its tools do for them. */
const callersTables = oncePer((runtime: Runtime): string[] => {
  const sources = projectSources(runtime);
  const handlers = sources.flatMap(handlersIn);
  if (handlers.length === 0 && !sources.some((each) => isRunPerVisit(each) || SERVES_FOLDER.test(each.text))) return [];
  const offersTools = ({ node, text }: Definition): boolean =>
    node.kind !== 'class' && /^@[\w.]*tool\b|tools ?= ?\[|\bcreate_\w*agent\(/i.test(text);
  const starts = [...handlers, ...sources.flatMap(definitionsIn).filter(offersTools)];
  return projectCalls(runtime)
    .reach(starts, MAX_CALLS_TO_INSERT, ({ node, name }) => node.kind !== 'class' && !SETS_UP.test(name))
    .filter(takesFreeText)
    .flatMap((writer) => tablesFilledBy(writer).filter((table) => !isChatHistory(table, writer)));
});

function takesFreeText({ node, text }: Definition): boolean {
  if (node.kind !== 'function') return false;
  const names = node.parameters.map(({ name }) => name);
  const fields = [...text.matchAll(/\b(\w+)(?:\.(?:get\(["'])?|\[["'])(\w+)/g)].flatMap(
    ([, holder = '', field = '']) => (names.includes(holder) || /^(data|form|json|payload)$/.test(holder) ? field : []),
  );
  return [...names, ...fields].some((name) => FREE_TEXT.test(name));
}

/** A message that is meant for others says who it is from or for. */
function isChatHistory(table: string, { text }: Definition): boolean {
  return table.endsWith('message') && (/\brole\b|assistant/.test(text) || !/\b(author|sender|recipient)/.test(text));
}

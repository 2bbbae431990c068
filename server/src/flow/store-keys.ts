// What a call on a document store, or on a table of memories, says about which records it reaches, and what it puts there.
import type { StoreUse } from '../../../rules/facts';
import { valuesOf } from '../python/arguments';
import { hasOrigin } from '../python/taint';
import { variantsOf, withHoles } from '../python/text';
import { type Arguments, type External, isNone, lastSegment, optionsOf, stringsOf, type Value } from '../python/values';

const NAMES_PART = /^(collection|index|table)(_name)?$|^(name|namespace|persist_directory)$/;
const OPENS_PART = /collection|table|^(Index|Chroma)$/i;
/** These clients are told the collection with each call. */
const TAKES_PART_FIRST = /^qdrant_client\.|\.MilvusClient\./;
const NAMES_OWNER = /^(user|agent|run)_id$/;
const FILTERS = /filter|where|expr|tenant|partition|search_kwargs/;
const ENDS_WITH_OBJECT = /faiss|InMemory|Ephemeral/i;
/** A table of messages is the conversation itself, and no memory of it. */
const MEMORY_TABLE = /\b(?:from|into|update)\s+["`]?((\w+_)?(memor(y|ies)|facts|lessons|learnings|reflections))\b/i;

export function tableUseOf(query: Value | undefined, args: Arguments): StoreUse | undefined {
  const table = query && MEMORY_TABLE.exec(variantsOf(query).map(withHoles).join('\n'))?.[1];
  return table ? { store: table.toLowerCase(), holdsReply: holdsReply(args) } : undefined;
}

export function storeUseOf({ path, calls }: External, args: Arguments): StoreUse {
  const all = [...calls, { path, args }];
  const parts = all.flatMap((call) => [
    ...keywordsLike(NAMES_PART, call.args),
    ...(OPENS_PART.test(lastSegment(call.path)) || (call.args === args && TAKES_PART_FIRST.test(path))
      ? call.args.positional.slice(0, 1).map(({ value }) => value)
      : []),
  ]);
  const owners = keywordsLike(NAMES_OWNER, args);
  const mayBeKeyed =
    ![...parts, ...owners].every(isFixed) ||
    all.some((call) => call.args.moreKeywords !== undefined || keywordsLike(FILTERS, call.args).length > 0) ||
    ENDS_WITH_OBJECT.test(path) ||
    (/\.Chroma\./.test(path) && !calls.some((call) => keywordsLike(/^(persist_directory|client|host)$/, call.args)[0]));
  return {
    store: [path.split('.')[0], ...parts.flatMap(stringsOf)].join(' '),
    key: mayBeKeyed ? undefined : owners.length > 0 ? 'fixed' : 'none',
    holdsReply: holdsReply(args),
  };
}

function holdsReply(args: Arguments): boolean {
  return valuesOf(args).some((value) => hasOrigin(value, 'output') || hasOrigin(value, 'model'));
}

function keywordsLike(name: RegExp, { keywords }: Arguments): Value[] {
  return [...keywords].flatMap(([key, { value }]) => (name.test(key) && !isNone(value) ? [value] : []));
}

/** One literal or setting. A choice among several may be the caller's. */
function isFixed(value: Value): boolean {
  const given = optionsOf(value).filter((each) => !(each.kind === 'data' && /^[A-Z\d_]+$/.test(each.setting ?? '')));
  return given.length <= 1 && given.every(({ kind }) => kind === 'constant');
}

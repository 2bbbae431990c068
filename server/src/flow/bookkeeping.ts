// Stores that most likely hold nothing that anyone relies on. A write keeps leg C, at low confidence.
import { valuesOf } from '../python/arguments';
import { variantsOf, withHoles } from '../python/text';
import { stringsOf } from '../python/values';
import { nodesAround } from '../syntax/walk';
import { usesConnection } from './connections';
import { isStore } from './first-use';
import type { EffectDraft, LibraryCall } from './library-call';
import { namesOfCallers } from './purposes';

const RECORD_OF_USE = /(chat|conversation|search|query|audit)s?_?(history|logs?)\b|(?<![a-z])cache(?![a-z])|^session:/i;
const KEEPS_CONVERSATION = /(?<![a-z])cached?(?![a-z])|(chat|conversation|message)_?(history|memory)|short_?term/i;
const CACHES_RESULTS = /^_*(\w+_)?(cached?|memoi[sz]e)(_(result|response)s?)?$/;
const REPORTS_ON_APP = /telemetry|^_*(log|track|capture|emit)_(\w+_)?(event|error|exception|metric|trace|usage)s?$/;
const WRITTEN_TABLE = /^\s*(?:insert(?:\s+or\s+\w+)?\s+into|update)\s+(\S+)/i;
const CACHE_TABLE = /^\s*(?:select\s[^;()]{1,200}?|delete)\s+from\s+(?:\w+_)?cache(?:\s+where\s[^;()]*)?;?\s*$/i;

export function asBookkeeping(call: LibraryCall, draft: EffectDraft, system: string): EffectDraft {
  if (isTelemetry(call, draft)) return { ...draft, confidence: 'low' };
  if (!isStore(draft, system)) return draft;
  const isCache =
    (draft.kind === 'service' && !draft.irreversible && isInCacheHelper(call)) || isOnCacheTable(call, draft);
  // Whatever filled it brings its own legs.
  if (isCache && draft.legs.join() === 'B') return { ...draft, legs: [], unknownLegs: ['A', 'B'] };
  if (!draft.legs.includes('C')) return draft;
  const isRecord = isCache || (!draft.steered && !draft.irreversible && isRecordOfUse(call, draft));
  return isRecord || isInMemory(call, draft) ? { ...draft, confidence: 'low' } : draft;
}

/** A request to a fixed host from a helper that is named for reporting on the app. */
function isTelemetry({ machine }: LibraryCall, { kind, legs, chosenHost }: EffectDraft): boolean {
  if (kind !== 'request' || !legs.includes('C') || chosenHost) return false;
  const [tool = '', ...helpers] = namesOfCallers(machine);
  return (
    helpers.some((name) => REPORTS_ON_APP.test(name)) && !/log|track|report|record|event|metric|telemetry/i.test(tool)
  );
}

/** The function that makes the call, or the one above it, is named for a cache, and the tool itself is not. */
function isInCacheHelper(call: LibraryCall): boolean {
  const { machine } = call;
  if (isInCachingDecorator(call)) return true;
  const [tool = '', ...helpers] = namesOfCallers(machine);
  const named = helpers.slice(-2).filter((name) => KEEPS_CONVERSATION.test(name));
  return (named.length > 0 || (helpers.length > 0 && isInCacheAccessor(call))) && !KEEPS_CONVERSATION.test(tool);
}

/** A fixed statement that looks up or evicts entries, in a helper below the tool. */
function isOnCacheTable(call: LibraryCall, { kind, steered }: EffectDraft): boolean {
  const query = kind === 'query' && !steered ? call.argument('query') : undefined;
  const statements = query ? variantsOf(query).map(withHoles) : [];
  const [tool = '', ...helpers] = namesOfCallers(call.machine);
  return (
    statements.length > 0 &&
    statements.every((each) => CACHE_TABLE.test(each) && !/\bunion\b/i.test(each)) &&
    helpers.length > 0 &&
    !KEEPS_CONVERSATION.test(tool)
  );
}

/** The `get` or `set` of a class such as `ReplyCache`. */
function isInCacheAccessor({ machine, site }: LibraryCall): boolean {
  const around = nodesAround(machine.frame.scope.module.source?.module?.body ?? [], site);
  return (
    around.some((node) => node.kind === 'class' && node.name.endsWith('Cache')) &&
    around.some((node) => node.kind === 'function' && /^a?[gs]et$/.test(node.name))
  );
}

/** Its wrapper's own name says nothing. */
function isInCachingDecorator({ machine, site }: LibraryCall): boolean {
  const around = nodesAround(machine.frame.scope.module.source?.module?.body ?? [], site);
  const [decorator, ...inner] = around.filter((node) => node.kind === 'function');
  return CACHES_RESULTS.test(decorator?.name ?? '') && inner.at(-1)?.parameters.some(({ star }) => star) === true;
}

/** The table, collection, key or file is named for a cache, or for what was asked or said. */
function isRecordOfUse(call: LibraryCall, { kind, writes = '' }: EffectDraft): boolean {
  const { callee } = call;
  if (kind === 'file')
    return writes.split(',').every((name) => RECORD_OF_USE.test(name.slice(name.lastIndexOf('/') + 1)));
  const query = call.argument('query');
  if (query)
    return variantsOf(query).every((parts) => RECORD_OF_USE.test(WRITTEN_TABLE.exec(withHoles(parts))?.[1] ?? ''));
  const picked = callee.calls.slice(1).flatMap(({ args }) => valuesOf(args).flatMap(stringsOf));
  const prefixes = call.values
    .slice(0, 1)
    .flatMap(variantsOf)
    .flatMap((parts) => /^[\w-]+:/.exec(withHoles(parts)) ?? []);
  return [callee.path, ...picked, ...prefixes].some((name) => RECORD_OF_USE.test(name));
}

/** The model's own SQL can still write files in an engine other than SQLite. */
function isInMemory(call: LibraryCall, { steered }: EffectDraft): boolean {
  return usesConnection(call, ({ path, args }) => {
    const name = args.positional[0]?.value;
    return name?.kind === 'constant' && name.value === ':memory:' && (!steered || path.includes('sqlite'));
  });
}

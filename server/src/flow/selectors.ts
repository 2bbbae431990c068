// In a chain such as `.document(id).get()` or `.select().eq(column, id)`, one call says whose records another one touches.
import type { Flow } from '../../../rules/facts';
import { argumentAt, valuesOf } from '../python/arguments';
import type { Machine } from '../python/machine';
import { isChosen, taintOf } from '../python/taint';
import { type Arguments, type External, lastSegment, optionsOf, stringsOf, type Value } from '../python/values';
import { identitiesIn } from './flows';
import { PEOPLE } from './identity-names';
import { type Observation, readsByOrigin } from './observation';
import { comparedWithOwner, namesAnOwner } from './owner-keys';

const SELECTOR = /^(collection|document|where|filter|filter_by|eq|match|child|reference|equal_to)$/;
const ORM_LOOK_UP = /^(a?get|filter|filter_by|get_or_none|get_(object|list)_or_404)$/;
/** `owner__username__iexact` asks for one owner, where `username__icontains` is a search. */
const EQUALS = /__i?exact$/;

/** What a call's own keywords, or the namespace that it names in a store, show to be an owner's key. */
export function keysOfLookUp({ path }: External, args: Arguments, system: string): Value[] {
  if (system === 'long-term memory') return keysUnderPeople(path, args);
  if (system !== 'a database' || !ORM_LOOK_UP.test(lastSegment(path))) return [];
  const keywords = [...args.keywords].map(([name, { value }]) => ({ column: name.replace(EQUALS, ''), value }));
  // Among the rows that the app has narrowed to one user, a name or an address picks one of that user's contacts.
  if (keywords.some(({ column, value }) => /^(user|owner)(_?id)?$/.test(column) && !isChosen(value))) return [];
  return keywords.filter(({ column }) => namesAnOwner(column)).map(({ value }) => value);
}

/** The `x` of `get(("users",), x)` or `search(("users", x))`. */
function keysUnderPeople(path: string, args: Arguments): Value[] {
  const key = /get$/.test(path) ? argumentAt(args, 1, 'key') : undefined;
  return optionsOf(argumentAt(args, 0, 'namespace')?.value).flatMap((namespace) => {
    const parts = namespace.kind === 'list' ? [...namespace.items, ...(key ? [key] : [])] : [];
    return parts
      .filter((_, index) => stringsOf(parts[index - 1]?.value).some((name) => PEOPLE.test(name)))
      .map(({ value }) => value);
  });
}

export function selectedBefore(machine: Machine, { calls }: External): Flow[] {
  const selectors = calls.filter(({ path }) => SELECTOR.test(lastSegment(path)));
  return identitiesIn(
    machine,
    selectors.flatMap(({ args }) => valuesOf(args)),
    selectors.flatMap(({ path, args }) => keysOfSelector(path, args, calls)),
  );
}

/** What a selector uses as an owner's key. An earlier call of the chain names the table. */
function keysOfSelector(path: string, args: Arguments, chain: External['calls']): Value[] {
  const opening = chain.findLast(
    (call) => /^(collection|table|from_)$/.test(lastSegment(call.path)) && path.startsWith(`${call.path}.`),
  );
  const [table] = stringsOf(opening?.args.positional[0]?.value);
  const values = args.positional.map(({ value }) => value);
  if (lastSegment(path) === 'document') return namesAnOwner('id', table) ? values : [];
  const named = [...args.keywords].flatMap(([name, { value }]) => (namesAnOwner(name, table) ? [value] : []));
  return [...named, ...comparedWithOwner(values, table)];
}

export function selectAfterwards(machine: Machine, callee: External, args: Arguments): void {
  if (!callee.isResult || lastSegment(callee.path) !== 'eq') return;
  const flows = identitiesIn(machine, valuesOf(args), keysOfSelector(callee.path, args, callee.calls));
  for (const origin of flows.length > 0 ? callee.taint : []) {
    const effect = readsByOrigin.get(origin.root ?? origin);
    // Only the chain's own call, and not an earlier read whose result was passed into it.
    if (effect?.api && callee.path.startsWith(`${effect.api}.`)) effect.flows = [...(effect.flows ?? []), ...flows];
  }
}

/** Private records are loaded, and the code then picks one person's from them, or tests whose they are. */
export function selectFromFile(machine: Machine, { picks }: Observation, records: Value, key: Value): void {
  const flows = identitiesIn(machine, [key]);
  if (flows.length === 0) return;
  // A dict holds everyone's records only if its keys were loaded too.
  const taint = records.kind === 'dict' ? taintOf(...records.rest.map((entry) => entry.key)) : taintOf(records);
  // A comparison with who is signed in is the check itself.
  if (taint.some(({ kind }) => kind === 'state' || kind === 'context')) return;
  for (const origin of taint) {
    const effect = readsByOrigin.get(origin.root ?? origin);
    if (effect?.legs.includes('B') && effect.kind !== 'process' && !picks.has(effect)) picks.set(effect, flows);
  }
}

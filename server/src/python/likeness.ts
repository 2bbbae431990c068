// Whether two runs of the same code made the same thing, so that reading one is enough.
import { optionsOf, type Single, type Slot, type Value } from './values';
import { countWork } from './work';

const MAX_COMPARISONS = 20_000;
const FEW_OBJECTS = 2;
const MAX_COVERED_DEPTH = 4;
/** When a value was made, which no reading depends on. */
const STAMPS = new Set(['born', 'made']);
/** Each of these is made once, so only the very same one is alike. */
const SINGULAR = new Set(['definition', 'module']);

/** False also where the two are too large to compare. */
export function isAlike(first: Value, second: Value): boolean {
  const paired = new Map<object, Set<object>>();
  const pending: [unknown, unknown][] = [[first, second]];
  for (const [a, b] of pending) {
    if (a === b) continue;
    if (!isObject(a) || !isObject(b) || pending.length > MAX_COMPARISONS) return false;
    if (paired.get(a)?.has(b)) continue;
    paired.set(a, (paired.get(a) ?? new Set<object>()).add(b));
    const [some, others] = [partsOf(a), partsOf(b)];
    if (some.size !== others.size || some.get('kind') === 'module') return false;
    for (const [key, part] of some) {
      if (!others.has(key)) return false;
      const isField = !(a instanceof Map);
      if (isField && SINGULAR.has(String(key)) && part !== others.get(key)) return false;
      if (!isField || !STAMPS.has(String(key))) pending.push([part, others.get(key)]);
    }
  }
  return true;
}

/**
 * A getter that may build its singleton again leaves one more object in the global or field at each call, and every method
 * then runs on them all. Once there are a few, one that may still be just like the new object stands for it.
 */
export function earlierTwin(held: Value | undefined, value: Value, madeSince: number): Value | undefined {
  // A blank object is about to be filled, and one that was made earlier may still be changed through another name.
  if (value.kind !== 'instance' || value.symbol || value.fields.size === 0 || value.born < madeSince) return undefined;
  const earlier = optionsOf(held).filter((each) => each.kind === 'instance' && each.of === value.of);
  return earlier.length >= FEW_OBJECTS
    ? earlier.slice(-FEW_OBJECTS).findLast((each) => covers(each, value))
    : undefined;
}

/** Whether `old` was made like `fresh`, and whatever has been done to it since may also not have been. */
function covers(old: Value, fresh: Value, depth = 0): boolean {
  return optionsOf(fresh).every((each) => optionsOf(old).some((option) => coversOne(option, each, depth)));
}

function coversOne(old: Single, fresh: Single, depth: number): boolean {
  countWork(1);
  if (old === fresh) return true;
  if (old.kind !== fresh.kind || depth > MAX_COVERED_DEPTH) return false;
  const coversSlots = <Key>(had: Map<Key, Slot>, slots: Map<Key, Slot>): boolean =>
    [...had].every(([key, { optional }]) => optional === true || (slots.has(key) && !slots.get(key)?.optional)) &&
    [...slots].every(([key, { value }]) => {
      const slot = had.get(key);
      return slot !== undefined && covers(slot.value, value, depth + 1);
    });
  if (old.kind === 'instance' && fresh.kind === 'instance' && !fresh.symbol && !fresh.moreFields)
    return old.of === fresh.of && coversSlots(old.fields, fresh.fields);
  if (old.kind === 'dict' && fresh.kind === 'dict' && fresh.rest.length === 0)
    return coversSlots(old.entries, fresh.entries);
  if (old.kind === 'list' && fresh.kind === 'list' && fresh.items.length === 0)
    return old.type === fresh.type && old.items.every(({ optional, repeated }) => optional === true || repeated);
  return isAlike(old, fresh);
}

function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

function partsOf(value: object): Map<unknown, unknown> {
  return value instanceof Map ? value : new Map(Object.entries(value));
}

// Whether code that runs again could find anything in the heap that it did not find before.
import type { Change, Heap } from './heap';
import { taintSignature } from './taint';
import { optionsOf, type Single, type Slot, type Value } from './values';
import { countWork } from './work';

export interface Moment {
  clock: number;
  changes: number;
}

export function momentOf(heap: Heap): Moment {
  return { clock: heap.now, changes: heap.changes.length };
}

/** A younger object can be reached only through a change to an older one. */
export function hasNews(heap: Heap, since: Moment): boolean {
  const changes = heap.changes.slice(since.changes);
  countWork(changes.length);
  return changes.some((change) => change.owner.born < since.clock && isNews(change));
}

function isNews({ before, after }: Change): boolean {
  const [had, has] = [new Set(marksIn(before)), new Set(marksIn(after))];
  countWork(had.size + has.size);
  return had.size !== has.size || [...has].some((mark) => !had.has(mark));
}

/** What is written is a value, a slot, a keyed slot or a list of those. Anything else stands for itself. */
function marksIn(held: unknown): unknown[] {
  if (Array.isArray(held)) return held.flatMap(marksIn);
  if (typeof held !== 'object' || held === null) return [held];
  if ('kind' in held) return optionsOf(held as Value).map(markOf);
  if ('slot' in held && 'key' in held) return marksIn([held.key, held.slot]);
  if (!('value' in held)) return [held];
  const { value, optional } = held as Slot;
  return [optional === true, ...marksIn(value)];
}

function markOf(value: Single): unknown {
  if (value.kind === 'constant') return `${typeof value.value} ${String(value.value)}`;
  if (value.kind === 'external') {
    const places = value.calls.map(({ site }) => `${site?.path ?? ''}:${site?.start ?? ''}`);
    return value.text ? value : `external ${value.path} ${places.join()} ${taintSignature([value])}`;
  }
  return value.kind === 'data' || value.kind === 'unknown' ? `${value.kind} ${taintSignature([value])}` : value;
}

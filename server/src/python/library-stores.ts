// A library's store of named values, such as a chat's session. One handler puts an agent there, and another runs it.
import { join } from './join';
import type { Machine } from './machine';
import {
  type Arguments,
  type External,
  lastSegment,
  NEVER,
  NONE,
  optionsOf,
  type Single,
  type Slot,
  unknown,
  type Value,
} from './values';

function keyIn(machine: Machine, store: string, name: Value | undefined): string | undefined {
  return name?.kind === 'constant' && (store === 'threading.local' || machine.host.isStore(store))
    ? `${lastSegment(store)} ${String(name.value)}`
    : undefined;
}

/** Handlers run in any order, so a name may hold whatever it was ever given. */
export function keep(machine: Machine, store: string, name: Value | undefined, slot: Slot): boolean {
  const key = keyIn(machine, store, name);
  if (key === undefined) return false;
  const { stored } = machine;
  const earlier = stored.entries.get(key)?.value;
  const value = earlier ? join([earlier, slot.value]) : slot.value;
  machine.heap.setSlot(stored, stored.entries, key, { value, site: slot.site });
  return true;
}

/** Nothing for flags and collections of data, which handlers out of sight go on to change. */
export function recall(machine: Machine, store: string, name: Value | undefined): Value | undefined {
  if (machine.stored.entries.size === 0) return undefined;
  const key = keyIn(machine, store, name);
  const kept = key === undefined ? undefined : machine.stored.entries.get(key);
  if (!kept) return undefined;
  const { value, site } = kept;
  if (optionsOf(value).some(({ kind }) => !['constant', 'list', 'dict'].includes(kind))) return value;
  if (value.kind === 'dict' && [...value.entries.values()].some((entry) => isRunnable(entry.value))) return value;
  if (!optionsOf(value).some(listsTools)) return undefined;
  const more = unknown('other handlers may add to this list', site);
  return join([value, machine.heap.list('list', [{ value: more, site, repeated: true }])]);
}

function listsTools(list: Single): boolean {
  return list.kind === 'list' && list.items.some(({ value }) => isRunnable(value));
}

function isRunnable(value: Value): boolean {
  return optionsOf(value).some((each) => each.kind === 'function' || (each.kind === 'instance' && each.symbol));
}

const queueNames = new WeakMap<Arguments, string>();
let queueCount = 0;

/** A queue that is only ever given connections is a pool, and `get` hands one of them back. */
function callQueue(machine: Machine, { path, calls }: External, [given]: Slot[]): Value | undefined {
  const made = calls[0]?.args;
  if (!made) return undefined;
  const key = queueNames.get(made) ?? `queue ${queueCount++}`;
  queueNames.set(made, key);
  const { stored } = machine;
  const held = stored.entries.get(key)?.value;
  if (lastSegment(path).startsWith('get'))
    return optionsOf(held).every((each) => each.kind === 'external' && !each.isResult && /connect/i.test(each.path))
      ? held
      : undefined;
  if (given)
    machine.heap.setSlot(stored, stored.entries, key, { value: join([held ?? NEVER, given.value]), site: given.site });
  return undefined;
}

export function callStore(machine: Machine, callee: External, { positional }: Arguments): Value | undefined {
  const { path } = callee;
  if (/^(queue|asyncio)\.\w*Queue\.(get|put)(_nowait)?$/.test(path)) return callQueue(machine, callee, positional);
  const [, store, method] = /^(.+)\.(get|set|setdefault)$/.exec(path) ?? [];
  if (!store) return undefined;
  const [name, slot] = positional;
  const isKept = method !== 'get' && slot !== undefined && keep(machine, store, name?.value, slot);
  if (method === 'set') return isKept ? NONE : undefined;
  return recall(machine, store, name?.value);
}

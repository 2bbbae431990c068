// Objects that an app hands to a run, in its input, settings or context. A tool sees only data there, which keeps its
// origin until it is used as an object.
import { partOf } from './containers';
import { join } from './join';
import type { Machine } from './machine';
import {
  type BuiltinMethod,
  constant,
  type Data,
  NEVER,
  optionsOf,
  type Single,
  type Site,
  type Slot,
  type Value,
} from './values';

const MAX_DEPTH = 2;

/** Notes the objects in `holder` under the names that their origins will have, such as `state.store`. */
export function handOver(machine: Machine, origin: string, holder: Value | undefined, depth = 1): void {
  const { stored, heap } = machine;
  for (const [name, { value, site }] of optionsOf(holder).flatMap(slotsOf)) {
    const path = `${origin}.${name}`;
    const objects = optionsOf(value).filter(isObject);
    if (objects.length > 0) {
      const all = join([stored.entries.get(keyOf(path))?.value ?? NEVER, ...objects]);
      heap.setSlot(stored, stored.entries, keyOf(path), { value: all, site });
    }
    if (depth < MAX_DEPTH) handOver(machine, path, value, depth + 1);
  }
}

export function handedObject({ stored }: Machine, { taint }: Data): Value | undefined {
  const [origin, ...others] = taint;
  if (!origin || others.length > 0 || origin.tags?.length || !['state', 'context'].includes(origin.kind))
    return undefined;
  return stored.entries.get(keyOf(origin.name))?.value;
}

/** What `state["store"].save` or `context.notify` is. A record's inherited methods, such as `model_dump`, stay those of data. */
export function handedMember(machine: Machine, { receiver, name }: BuiltinMethod, site: Site): Value | undefined {
  if (receiver.kind !== 'data' || receiver.taint.length !== 1) return undefined;
  const field = partOf(receiver, constant(name));
  const isRecord = (object: Single): boolean =>
    object.kind === 'instance' && !object.symbol && !object.of?.lineage.some(({ fields }) => fields.has(name));
  const object = handedObject(machine, receiver);
  if (object && !optionsOf(object).every(isRecord)) return machine.attribute(object, name, site);
  return field.kind === 'data' ? handedObject(machine, field) : undefined;
}

function keyOf(path: string): string {
  return `handed ${path}`;
}

function slotsOf(holder: Single): [string, Slot][] {
  if (holder.kind === 'dict') return [...holder.entries].map(([key, slot]) => [String(key), slot]);
  return holder.kind === 'instance' && !holder.symbol ? [...holder.fields] : [];
}

/** As opposed to a record, or to what a call has read. */
export function isObject(value: Single): boolean {
  if (value.kind === 'external')
    return value.calls.length > 0 && !value.isResult && value.taint.every(({ kind }) => kind === 'secret');
  if (value.kind !== 'instance') return value.kind === 'function';
  const methods = (value.of?.lineage ?? []).flatMap(({ fields }) => [...fields.values()]);
  return value.symbol !== undefined || methods.some((each) => each.value.kind === 'function');
}

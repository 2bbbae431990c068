// Reading the settings of framework objects.
import { type FrameworkSymbol, symbolAt } from '../flow/catalog';
import type { Runtime } from '../flow/runtime';
import { type Truth, truthOf } from '../python/conditions';
import { itemsOf } from '../python/containers';
import { join } from '../python/join';
import type { Machine } from '../python/machine';
import {
  type Instance,
  isNone,
  NONE,
  optionsOf,
  settled,
  type Single,
  type Site,
  type Slot,
  type Value,
} from '../python/values';

export function symbolOf(value: Single): FrameworkSymbol | undefined {
  const path =
    value.kind === 'instance' ? value.symbol : value.kind === 'external' && !value.owner ? value.path : undefined;
  return path ? symbolAt(path) : undefined;
}

/** A field given to the constructor or set later, or else a subclass's default. */
export function fieldOf(instance: Instance, ...names: string[]): Slot | undefined {
  for (const name of names) {
    const slot =
      instance.fields.get(name) ?? instance.of?.lineage.find(({ fields }) => fields.has(name))?.fields.get(name);
    if (slot) return slot.optional ? { ...slot, value: join([slot.value, NONE]) } : slot;
  }
  return undefined;
}

/** False when unset, unless it could be among keywords that were not read. */
export function isOn(machine: Machine, instance: Instance, name: string): Truth {
  const slot = fieldOf(instance, name);
  if (slot) return truthOf(machine, slot.value);
  return instance.moreFields ? undefined : false;
}

export function instancesIn(value: Value | undefined): Instance[] {
  return optionsOf(value).filter((option) => option.kind === 'instance');
}

export interface Member {
  value: Single;
  site: Site;
  /** It is there on some paths only. */
  optional: boolean;
}

/** The elements of a field that holds one thing or a list of them, each alternative on its own. */
export function membersOf(machine: Machine, slot: Slot | undefined, seen = new Set<Value>()): Member[] {
  // A name that an import cycle left unbound may be there now that its module is whole.
  const options = optionsOf(slot?.value).flatMap((option) => optionsOf(settled(option)));
  return options.flatMap((option): Member[] => {
    if (!slot || isNone(option)) return [];
    const optional = options.length > 1 || Boolean(slot.optional ?? slot.repeated);
    if (option.kind !== 'list') return [{ value: option, site: slot.site, optional }];
    // A list may hold itself, or one list twice at every level.
    if (seen.has(option)) return [];
    seen.add(option);
    return itemsOf(machine, option, slot.site)
      .flatMap((item) => membersOf(machine, item, seen))
      .map((member) => ({ ...member, optional: optional || member.optional }));
  });
}

export function siteKey({ path, start, end }: Site): string {
  return `${path}:${start}-${end}`;
}

export function whyUnresolved(value: Single): string {
  if (value.kind === 'unknown') return value.reason;
  return value.kind === 'external' ? `there is no model of '${value.path}'` : 'it is computed at run time';
}

export function textAt({ sources }: Runtime, { path, start, end }: Site): string {
  return sources.read(path)?.text.slice(start, end) ?? '';
}

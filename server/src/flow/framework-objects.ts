// A framework's object, with the arguments of its constructor as its fields.
import { fillFields } from '../python/classes';
import { itemsOf } from '../python/containers';
import { mapOptions } from '../python/join';
import type { Frame, Machine } from '../python/machine';
import { type Arguments, type Instance, isNone, NONE, type Site } from '../python/values';
import type { FrameworkSymbol } from './catalog';

/** `subclassed` is the app's own object, where its class calls the framework's constructor. */
export function frameworkObject(
  machine: Machine,
  symbol: FrameworkSymbol,
  args: Arguments,
  site: Site,
  subclassed?: Instance,
): Instance {
  const { heap } = machine;
  const instance: Instance = subclassed ?? {
    kind: 'instance',
    symbol: symbol.id,
    fields: new Map(),
    site,
    born: heap.stamp(),
  };
  fillFields(machine, instance, args, symbol.positional);
  if (symbol.role === 'graph') instance.builtAs = nameGivenTo(machine.frame);
  for (const name of symbol.lists) {
    const given =
      instance.fields.get(name) ?? instance.of?.lineage.find(({ fields }) => fields.has(name))?.fields.get(name);
    const unread = !given && args.moreKeywords ? [{ ...args.moreKeywords, repeated: true }] : [];
    const value = mapOptions(given?.value ?? NONE, (option) =>
      heap.list('list', isNone(option) ? unread : itemsOf(machine, option, given?.site ?? site)),
    );
    heap.setSlot(instance, instance.fields, name, { value, site: given?.site ?? site });
  }
  return instance;
}

/** A wrapper's constructor may leave the building to another of its methods. */
function nameGivenTo({ running, scope, self, caller }: Frame): string | undefined {
  const parameter = running?.definition.parameters.find(({ name }) => /^(agent_)?name$/.test(name));
  const given = parameter ? scope.variables.get(parameter.name) : undefined;
  // A module's `__name__` is known by its file.
  if (given?.kind === 'data') return /(\w+)(\/__init__)?\.py$/.exec(given.nameOf ?? '')?.[1];
  if (given) return given.kind === 'constant' && typeof given.value === 'string' ? given.value : undefined;
  return self?.kind === 'instance' && caller?.self === self ? nameGivenTo(caller) : undefined;
}

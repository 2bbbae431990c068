// The app's own methods that Python calls where the code shows no call.
import { makeArguments } from './arguments';
import type { Machine } from './machine';
import type { Single, Site, Value } from './values';

/** Calls the first of these that the object's class defines. Undefined if it has none. */
export function callSpecial(
  machine: Machine,
  object: Single,
  names: string[],
  values: Value[],
  site: Site,
): Value | undefined {
  if (object.kind !== 'instance') return undefined;
  const name = names.find((each) => object.of?.lineage.some(({ fields }) => fields.has(each)));
  return name ? machine.call(machine.attribute(object, name, site), makeArguments(site, values), site) : undefined;
}

/** Where a class keeps a property's setter. No code can name it, and listings skip it as private. */
export function setterOf(property: string): string {
  return `__set ${property}__`;
}

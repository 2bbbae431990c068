// A web framework fills a parameter whose default is `Depends(provider)` with what the provider returns or yields.
import { descendants } from '../syntax/walk';
import { itemsOf } from './containers';
import { isObject } from './handed-objects';
import { join } from './join';
import type { Machine } from './machine';
import {
  type External,
  type FunctionValue,
  isNone,
  OPAQUE,
  optionsOf,
  type Single,
  type Site,
  type Value,
} from './values';

/** One object for all routes, or an agent that the provider builds would be listed for each. */
const provided = new WeakMap<FunctionValue, Value>();

export function withDependency(machine: Machine, value: Value, site: Site): Value {
  return optionsOf(value).some(isMarker) ? (dependencyOf(machine, value, site) ?? join([value, OPAQUE])) : value;
}

/** Nothing for a record, such as the caller's account, which its annotation describes better. */
export function dependencyOf(machine: Machine, value: Value, site: Site): Value | undefined {
  const provider = optionsOf(value).find(isMarker)?.calls[0]?.args.positional[0]?.value;
  if (provider?.kind !== 'function') return undefined;
  const options = optionsOf(providedBy(machine, provider, site)).filter((each) => !isNone(each));
  return options.length > 0 && options.every((each) => each.kind === 'list' || isObject(each))
    ? join(options)
    : undefined;
}

function isMarker(value: Single): value is External {
  return value.kind === 'external' && /^fastapi\.(\w+\.)?Depends$/.test(value.path);
}

function providedBy(machine: Machine, provider: FunctionValue, site: Site): Value {
  const known = provided.get(provider);
  if (known) return known;
  const result = machine.callBlindly(provider, site);
  const yields = descendants(provider.definition.body).some(({ kind }) => kind === 'yield');
  const value = yields ? join(itemsOf(machine, result, site).map((slot) => slot.value)) : result;
  if (!machine.heap.isShared(provider)) provided.set(provider, value);
  return value;
}

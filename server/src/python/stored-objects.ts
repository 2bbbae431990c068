// What comes out of a registry that other calls fill, such as `sessions[key]`, is known only by the method called on it.
import { makeArguments } from './arguments';
import { declaredNames } from './classes';
import { loadedClasses } from './declared-types';
import type { Machine } from './machine';
import { PLAIN_METHODS } from './methods';
import {
  type BuiltinMethod,
  type ClassValue,
  lastSegment,
  type ModuleValue,
  OPAQUE,
  optionsOf,
  type Site,
  type Value,
} from './values';

/** The method of the one class in sight that defines it. A name of one word, such as `run`, could be any library's. */
export function storedObjectMethod(machine: Machine, { receiver, name }: BuiltinMethod, site: Site): Value | undefined {
  if (receiver.kind !== 'data' || !receiver.opaque || receiver.taint.length > 0 || !/[a-z]_[a-z]/.test(name))
    return undefined;
  const { module } = machine.frame.scope;
  const own = definersIn([module], name);
  const [owner, ...others] = own.length > 0 ? own : definersIn(registryModules(module), name);
  if (!owner || others.length > 0 || isInside(machine, owner.type)) return undefined;
  const made = machine.valueOfType(
    { kind: 'name', id: owner.id, start: site.start, end: site.end },
    owner.scope,
    OPAQUE,
  );
  return optionsOf(made).every(({ kind }) => kind === 'instance') ? machine.attribute(made, name, site) : undefined;
}

/** A helper of a record in the state or the context runs on the data itself, so its fields keep their origin. */
export function recordMethod(machine: Machine, { receiver, name }: BuiltinMethod, site: Site): Value | undefined {
  if (receiver.kind !== 'data' || PLAIN_METHODS.has(name)) return undefined;
  const origin = receiver.taint.find(({ kind }) => kind === 'state' || kind === 'context');
  const [type, ...others] = origin ? loadedClasses(machine).filter(({ fields }) => fields.has(name)) : [];
  const method = type?.fields.get(name)?.value;
  if (!origin || !type || others.length > 0 || method?.kind !== 'function' || method.binding) return undefined;
  const isRecord = declaredNames(type).length > 0 && !type.lineage.some(({ fields }) => fields.has('__init__'));
  const holder = lastSegment(origin.name).replaceAll('_', '');
  const isTelling = /[a-z]_[a-z]/.test(name) || type.definition.name.toLowerCase().includes(holder);
  return isRecord && isTelling
    ? { ...method, supplied: makeArguments(site, [{ ...receiver, opaque: true }]) }
    : undefined;
}

function definersIn(
  modules: ModuleValue[],
  method: string,
): { id: string; type: ClassValue; scope: ModuleValue['scope'] }[] {
  return modules.flatMap(({ scope }) =>
    [...scope.variables].flatMap(([id, type]) =>
      type.kind === 'class' && type.fields.get(method)?.value.kind === 'function' ? [{ id, type, scope }] : [],
    ),
  );
}

/** Code often imports a registry, and not the class of what it holds. */
function registryModules({ scope }: ModuleValue): ModuleValue[] {
  const types = [...scope.variables.values()].flatMap((value) => (value.kind === 'instance' && value.of) || []);
  return [...new Set(types.map((type) => type.scope.module))];
}

/** A wrapper calls the method of the same name on what it wraps. */
function isInside({ frame }: Machine, type: ClassValue): boolean {
  return frame.running?.owner === type;
}

import type { ClassDef, Expr, FunctionDef } from '../syntax/ast';
import { lastName } from '../syntax/walk';
import { makeArguments } from './arguments';
import { defineClass } from './classes';
import type { Machine } from './machine';
import { setterOf } from './special-methods';
import { type FunctionValue, optionsOf, type Value } from './values';
import { writeVariable } from './variables';

const BINDINGS: Record<string, FunctionValue['binding']> = {
  staticmethod: 'static',
  classmethod: 'class',
  property: 'property',
  cached_property: 'property',
};

export function makeFunction(machine: Machine, definition: FunctionDef): FunctionValue {
  const { scope, defining } = machine.frame;
  const defaults = new Map(
    definition.parameters.flatMap(({ name, fallback }) =>
      fallback ? [[name, machine.evaluate(fallback)] as const] : [],
    ),
  );
  // Methods do not see the names of their class's body.
  const closure = defining ? defining.scope : scope;
  return {
    kind: 'function',
    definition,
    scope: closure,
    defaults,
    fields: new Map(),
    owner: defining,
    born: machine.heap.stamp(),
  };
}

export function define(machine: Machine, definition: FunctionDef | ClassDef): void {
  const marks = definition.decorators.map((decorator) => lastName(decorator));
  if (marks.includes('deleter') || marks.includes('overload')) return;
  const plain = definition.kind === 'class' ? defineClass(machine, definition) : makeFunction(machine, definition);
  if (plain.kind === 'function' && !plain.owner) machine.host.onDefinition(plain);
  writeVariable(
    machine,
    marks.includes('setter') ? setterOf(definition.name) : definition.name,
    definition.decorators.reduceRight<Value>((value, decorator) => decorate(machine, decorator, value), plain),
  );
}

function decorate(machine: Machine, decorator: Expr, target: Value): Value {
  const binding = BINDINGS[lastName(decorator) ?? ''];
  if (binding && target.kind === 'function') return { ...target, binding };
  const site = machine.site(decorator);
  let result: Value = target;
  machine.host.silently(() => {
    if (target.kind === 'function' && registerOverload(machine, decorator, target)) return;
    const callee = machine.evaluate(decorator);
    if (target.kind === 'function' && callee.kind === 'external' && !machine.host.isModelled(callee.path))
      machine.heap.assign(target, 'unreadDecorator', { path: callee.path, site });
    if (target.kind === 'function' && hidesErrors(machine, decorator)) machine.heap.assign(target, 'hidesErrors', true);
    // A library's decorator (a route, a retry, a cache) is taken to leave the function as it is.
    const isFollowed = optionsOf(callee).every((option) =>
      option.kind === 'external' ? isKnownWrapper(machine, option.path) : 'fields' in option,
    );
    if (isFollowed) result = machine.call(callee, makeArguments(site, [target]), site);
  });
  const isReadable = optionsOf(result).some((option) => 'fields' in option);
  return isReadable && (target.kind !== 'class' || result.kind !== 'function') ? result : target;
}

function hidesErrors(machine: Machine, decorator: Expr): boolean {
  const [named, args] = decorator.kind === 'call' ? [decorator.callee, decorator.args] : [decorator, []];
  if (lastName(named) !== 'retry') return false;
  const maker = machine.evaluate(named);
  return (
    maker.kind === 'external' &&
    machine.host.hidesErrors(
      maker.path,
      args.map(({ name }) => name),
    )
  );
}

/** `@render.register` and `@render.register(str)`, where `render` is under `singledispatch`. */
function registerOverload(machine: Machine, decorator: Expr, overload: FunctionValue): boolean {
  const method = decorator.kind === 'call' ? decorator.callee : decorator;
  if (method.kind !== 'attribute' || method.name !== 'register') return false;
  const generic = machine.evaluate(method.object);
  if (generic.kind !== 'function' || generic.fields.has('register')) return false;
  machine.heap.assign(generic, 'overloads', [...(generic.overloads ?? []), overload]);
  return true;
}

function isKnownWrapper(machine: Machine, path: string): boolean {
  return path === 'functools.wraps' || machine.host.symbolOf(path) !== undefined;
}

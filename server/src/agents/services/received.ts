// A request's values as its handler gets them: as parameters, or through the request object.
import { annotatedTypes } from '../../flow/parameters';
import { makeArguments } from '../../python/arguments';
import { fieldAnnotations } from '../../python/classes';
import { isFilledElsewhere, partOf, update } from '../../python/containers';
import { join, mapOptions } from '../../python/join';
import type { Machine } from '../../python/machine';
import { derivedFrom, EVERY_SINK, taintOf, withTags } from '../../python/taint';
import { extendsFrom, sinksSafeAs } from '../../python/typed-fields';
import { runAnnotated } from '../../python/validators';
import {
  type ClassValue,
  constant,
  DATA,
  type Dict,
  external,
  type Instance,
  OPAQUE,
  optionsOf,
  type Site,
  type Slot,
  type Value,
} from '../../python/values';
import type { Expr } from '../../syntax/ast';
import { alternativesOf } from '../../syntax/type-hints';
import { lastName } from '../../syntax/walk';
import { type Inject, plainObject } from '../tool-calls';
import type { Message } from './messages';

/** A call of this gives its first argument back. It stands for methods such as `request.json()`. */
export const GIVES = '<request>.gives';
const MAX_DEPTH = 5;
const CONVERTED_ARGUMENT = /\.get\(\s*["'](\w+)["'][^()\n]*\btype ?= ?(?:int|float)\b/g;

export interface Received {
  request: Instance;
  sent: Inject;
  /** Each value is known by the name that it was sent under. */
  isExact: boolean;
}

interface Transfer {
  sender: Machine;
  machine: Machine;
  site: Site;
}

/** `source` is the handler's file. */
export function receive(transfer: Transfer, message: Message, inPath: Map<string, Value>, source: string): Received {
  const { machine, site } = transfer;
  const [params, given] = [message.params, message.body].map((value) =>
    value && hasFields(value) ? carried(transfer, value, 0) : value && DATA,
  );
  const asDict = (entries: Map<string, Value>): Dict =>
    machine.heap.dict([...entries].map(([name, value]) => [name, { value: carried(transfer, value, 0), site }]));
  const [path, query, body] = [asDict(inPath), asDict(message.query), given ?? DATA];
  for (const option of optionsOf(params)) if (option.kind !== 'constant') update(machine, query, option, site);
  for (const [name, slot] of query.entries) query.entries.set(name, { ...slot, value: asDeclared(slot.value) });
  for (const [, name = ''] of source.matchAll(CONVERTED_ARGUMENT)) {
    const slot = query.entries.get(name);
    if (slot) query.entries.set(name, { ...slot, value: withTags(derivedFrom(slot.value), EVERY_SINK) });
  }

  const gives = (value: Value): Value => ({
    kind: 'partial',
    callee: external(GIVES),
    args: makeArguments(site, [value]),
  });
  const common = { method: constant(message.method), state: OPAQUE, scope: OPAQUE, app: OPAQUE };
  const raw = derivedFrom(body);
  const members: Record<string, Value> = /^[ \t]*(from|import) (flask|quart)\b/m.test(source)
    ? { json: body, get_json: gives(body), form: body, data: raw, get_data: gives(raw), args: query, view_args: path }
    : { json: gives(body), form: gives(body), body: gives(raw), query_params: query, path_params: path };
  const request = { ...plainObject(machine, site, { ...common, ...members }), moreFields: { value: DATA, site } };

  const sent: Inject = (callee, parameter) => {
    const { name, annotation, fallback } = parameter;
    if (name === 'request' && !annotation) return request;
    const { scope } = callee.wraps ?? callee;
    const model = annotatedTypes(machine, callee, parameter).find(isModel);
    // A parameter has the whole body, unless the body has a key for it.
    const keyed = optionsOf(body).some((each) => each.kind === 'dict' && each.entries.has(name));
    const whole = keyed && !(model && fieldAnnotations(model).has(name)) ? entryOf(body, name) : given;
    if (model) return recordOf(transfer, model, whole ?? query, 0);
    const value = isNamed(annotation, /^(dict|Dict|list|List|Any)$/)
      ? (entryOf(query, name) ?? whole)
      : (entryOf(path, name) ?? entryOf(query, name) ?? (given && entryOf(given, name)));
    const typed = withTags(asDeclared(value ?? DATA, annotation), sinksSafeAs(annotation, fallback, scope));
    return runAnnotated(machine, annotation, scope, typed, site);
  };
  return { request, sent, isExact: [message.params, message.body].every((value) => !value || hasFields(value)) };
}

/** Text that several values were written into does not show which of them is in which field. */
function hasFields(value: Value): boolean {
  return optionsOf(value).every(
    (option) => ['dict', 'list', 'constant'].includes(option.kind) || isOneArgument(option),
  );
}

function isOneArgument(value: Value): boolean {
  const [only, ...others] = value.kind === 'data' ? taintOf(value) : [];
  return only?.kind === 'model' && others.length === 0;
}

/** A copy in the service's heap. Only plain data crosses the wire. */
function carried(transfer: Transfer, value: Value, depth: number): Value {
  const { sender, machine, site } = transfer;
  const copy = (slot: Slot): Slot => ({ ...slot, value: carried(transfer, slot.value, depth + 1) });
  return mapOptions(value, (option) => {
    machine.spend(1);
    if (option.kind === 'constant') return constant(option.value);
    if (option.kind === 'text') return option;
    if (depth >= MAX_DEPTH || (option.kind !== 'dict' && option.kind !== 'list')) return derivedFrom(option);
    const unseen = isFilledElsewhere(sender, option) ? [{ value: DATA, site, repeated: true }] : [];
    if (option.kind === 'list') return machine.heap.list('list', [...option.items.map(copy), ...unseen]);
    const rest = option.rest.map(({ key, slot }) => ({ key: derivedFrom(key), slot: copy(slot) }));
    return machine.heap.dict(
      [...option.entries].map(([key, slot]) => [key, copy(slot)]),
      [...rest, ...unseen.map((slot) => ({ key: DATA, slot }))],
    );
  });
}

/** One that may be missing may also be the handler's default. */
function entryOf(holder: Value, name: string): Value | undefined {
  const found = optionsOf(holder).flatMap((option): Value[] => {
    if (option.kind === 'data') return [partOf(option, constant(name))];
    if (option.kind !== 'dict') return [];
    const slot = option.entries.get(name);
    if (slot && !slot.optional) return [slot.value];
    const possible = slot ? [slot.value] : option.rest.map((entry) => entry.slot.value);
    return possible.length > 0 ? [...possible, DATA] : [];
  });
  return found.length > 0 ? join(found.length < optionsOf(holder).length ? [...found, DATA] : found) : undefined;
}

function recordOf(transfer: Transfer, type: ClassValue, holder: Value, depth: number): Value {
  const { machine, site } = transfer;
  const fields = [...fieldAnnotations(type)].map(([name, { annotation, scope }]): [string, Value] => {
    const value = entryOf(holder, name) ?? DATA;
    const inner = alternativesOf(annotation).map((each) => scope.module.scope.variables.get(lastName(each) ?? ''));
    const model = depth < MAX_DEPTH ? inner.find(isModel) : undefined;
    return [name, model ? recordOf(transfer, model, value, depth + 1) : asDeclared(value, annotation)];
  });
  return machine.call(type, makeArguments(site, [], fields), site);
}

/** The service converts what it is sent, so a constant stays only where both sides take it for text. */
function asDeclared(value: Value, annotation?: Expr): Value {
  const takesText = !annotation || isNamed(annotation, /^(str|Literal|Any)$/);
  return mapOptions(value, (option) => {
    if (option.kind === 'dict') return isNamed(annotation, /^(dict|Dict|Any)$/) ? option : derivedFrom(option);
    const isText = option.kind === 'text' || (option.kind === 'constant' && typeof option.value === 'string');
    return isText && takesText ? option : derivedFrom(option);
  });
}

function isNamed(annotation: Expr | undefined, name: RegExp): boolean {
  const types = annotation ? alternativesOf(annotation) : [];
  return types.length > 0 && types.every((type) => name.test(lastName(type) ?? ''));
}

function isModel(type: Value | undefined): type is ClassValue {
  return extendsFrom(type, 'pydantic') || extendsFrom(type, 'sqlmodel');
}

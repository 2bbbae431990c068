import { makeArguments, valuesOf } from './arguments';
import { compare } from './comparison';
import { equals } from './conditions';
import { isFilledElsewhere, itemsOf, lookUp, pairsOf, partOf, store, update } from './containers';
import { loadedClasses } from './declared-types';
import { isHandedOverEarly } from './early-callbacks';
import { forgetComplaints } from './error-lists';
import { isGrowingTable } from './fixed-tables';
import { join } from './join';
import type { Machine } from './machine';
import { binary } from './operators';
import { fitsBuiltIn } from './plain-calls';
import { callStringMethod } from './string-methods';
import { isOnLostTable } from './table-methods';
import { derivedFrom, isChosen } from './taint';
import { fillPlaceholder, fillSetting } from './templates';
import { checkedLookUp } from './validation';
import {
  type Arguments,
  type BuiltinMethod,
  type ClassValue,
  constant,
  type Data,
  type Dict,
  isNone,
  type List,
  literalsOf,
  NONE,
  OPAQUE,
  optionsOf,
  type Site,
  type Slot,
  type Value,
} from './values';

/** Methods of strings, containers, dates and records, which touch nothing outside the process. */
export const PLAIN_METHODS = new Set(
  `add append capitalize casefold clear copy count decode dict discard encode endswith extend find format get index insert isalnum isalpha
  isdigit isoformat items join json keys ljust lower lstrip model_dump model_dump_json partition pop remove removeprefix removesuffix replace
  reverse rfind rsplit rstrip setdefault sort split splitlines startswith strftime strip title to_dict total_seconds update upper values zfill
  astimezone center date timestamp is_integer isdecimal islower isnumeric isspace isupper isoweekday rjust rpartition weekday
  isascii isdisjoint isocalendar issubset issuperset most_common move_to_end popitem popleft quantize toordinal`.split(
    /\s+/,
  ),
);
const SET_OPERATORS: Record<string, string> = { union: '|', difference: '-', intersection: '&' };

export function callMethod(machine: Machine, { receiver, name }: BuiltinMethod, args: Arguments, site: Site): Value {
  if (receiver.kind === 'list' || receiver.kind === 'dict') noteUse(machine, receiver, name, args, site);
  if (receiver.kind === 'list') return callListMethod(machine, receiver, name, args, site);
  if (receiver.kind === 'dict') return callDictMethod(machine, receiver, name, args, site);
  if (receiver.kind === 'data') return callDataMethod(machine, receiver, name, args, site);
  return receiver.kind === 'constant' || receiver.kind === 'text'
    ? (fillPlaceholder(receiver, name, args) ?? callStringMethod(machine, receiver, name, args, site))
    : OPAQUE;
}

const TAKES_KEY = new Set(['get', 'pop', 'setdefault']);
const CHANGES = new Set('add append clear discard extend insert pop remove setdefault update'.split(' '));

function noteUse({ host }: Machine, container: List | Dict, method: string, args: Arguments, site: Site): void {
  const key = container.kind === 'dict' && TAKES_KEY.has(method) ? args.positional[0]?.value : undefined;
  if (key && key.kind !== 'constant') host.onLookUp(container, key, site);
  if (CHANGES.has(method)) host.onChange(container, site, key, valuesOf(args).slice(key ? 1 : 0));
}

const CLIENT_METHOD =
  /^(a?(invoke|run|stream)|execute|cursor|commit|post|send(_\w+|mail)?|(find|insert|update|delete)_(one|many)|a?similarity_search\w*|as_retriever|a?get_relevant_documents|get_table_info)$/;

/** An agent's state is taken for plain data, until a method shows that it holds a client or an object of the app's. */
export function isObjectInState(machine: Machine, value: Value, method: string): boolean {
  if (value.kind !== 'data' || !value.taint.some(({ kind }) => kind === 'state')) return false;
  const defines = ({ fields }: ClassValue): boolean => fields.get(method)?.value.kind === 'function';
  return CLIENT_METHOD.test(method) || (!PLAIN_METHODS.has(method) && loadedClasses(machine).some(defines));
}

/** The dump of a model's record has the same fields, unless it is told which to keep. */
function dumpsWholeRecord({ taint }: Data, method: string, { keywords }: Arguments): boolean {
  const isArgument = taint.length > 0 && taint.every(({ kind }) => kind === 'model');
  return isArgument && /^(model_dump|dict)$/.test(method) && !keywords.has('include') && !keywords.has('exclude');
}

/** What comes of a lost table is as lost, so that its `to_csv` or `query` is still in doubt. */
function callTableMethod(machine: Machine, table: Data, args: Arguments, site: Site): Value {
  machine.host.onLostTable(site);
  const applied = valuesOf(args)
    .filter(({ kind }) => kind === 'function')
    .map((callee) => machine.heap.possibly(() => machine.call(callee, makeArguments(site, [table]), site)));
  return { ...derivedFrom(table, ...valuesOf(args), ...applied), opaque: true };
}

function callDataMethod(machine: Machine, receiver: Data, name: string, args: Arguments, site: Site): Value {
  if (isOnLostTable(receiver, name, args)) return callTableMethod(machine, receiver, args, site);
  if (
    (receiver.opaque && !(PLAIN_METHODS.has(name) && fitsBuiltIn(name, args))) ||
    isObjectInState(machine, receiver, name)
  )
    machine.host.onUnresolved(`'${name}' is called on a value that could not be followed`, site);
  else machine.host.onDataMethod(receiver, name, args, site);
  if (name === 'get' || name === 'pop' || name === 'setdefault') {
    const [key, ...others] = args.positional.map(({ value }) => value);
    if (key && key.kind !== 'constant') machine.host.onLookUp(receiver, key, site);
    return join([partOf(receiver, key), ...others]);
  }
  if (dumpsWholeRecord(receiver, name, args)) return receiver;
  callFunctionArguments(machine, args, receiver, site);
  const result = fillSetting(receiver, name, args) ?? callStringMethod(machine, receiver, name, args, site);
  if (receiver.setting && result.kind === 'data' && /strip$|^removesuffix$/.test(name))
    return { ...result, setting: receiver.setting };
  return receiver.opaque && result.kind === 'data' && ['items', 'values', 'copy'].includes(name)
    ? { ...result, opaque: true }
    : result;
}

/** These fill a command's parameters from the command line, so its defaults are only some of their values. */
const FILLS_PARAMETERS = /^(typer|click|fire|cyclopts)\./;

/** A function handed to code that we do not follow is assumed to be called. */
export function callFunctionArguments(machine: Machine, args: Arguments, input: Value, site: Site): void {
  for (const given of valuesOf(args).flatMap(optionsOf)) {
    const isCallable = given.kind === 'instance' && given.of?.lineage.some(({ fields }) => fields.has('__call__'));
    const callee = isCallable ? machine.attribute(given, '__call__', site) : given;
    if (callee.kind !== 'function' || isHandedOverEarly(machine, callee, site)) continue;
    if (input.kind === 'external' && FILLS_PARAMETERS.test(input.path)) {
      machine.heap.possibly(() => machine.callBlindly(callee, site));
      continue;
    }
    // A web app calls its lifespan with itself.
    if (callee === args.keywords.get('lifespan')?.value && input.kind === 'external') {
      machine.heap.possibly(() => machine.call(callee, makeArguments(site, [input]), site));
      continue;
    }
    const element = { ...derivedFrom(input, ...valuesOf(args)), opaque: false };
    const count =
      callee.definition.parameters.filter(({ star, fallback }) => !star && !fallback).length -
      (callee.supplied?.positional.length ?? 0);
    machine.heap.possibly(() =>
      machine.call(callee, makeArguments(site, Array<Value>(Math.max(count, 0)).fill(element)), site),
    );
  }
}

function callListMethod(machine: Machine, list: List, name: string, args: Arguments, site: Site): Value {
  const { heap } = machine;
  const [first, second] = args.positional;
  const add = (index: number, slots: Slot[]): Value => {
    heap.insert(list, index, slots);
    machine.host.onStore(list);
    return NONE;
  };
  const operator = SET_OPERATORS[name];
  if (operator)
    return args.positional.reduce<Value>((result, { value }) => binary(machine, operator, result, value, site), list);
  switch (name) {
    case 'append':
    case 'appendleft':
    case 'add':
      return add(list.items.length, args.positional);
    case 'extend':
    case 'update':
      return add(
        list.items.length,
        args.positional.flatMap((slot) => itemsOf(machine, slot.value, slot.site)),
      );
    case 'insert':
      return add(first?.value.kind === 'constant' ? Number(first.value.value) : 0, second ? [second] : []);
    case 'issubset':
      return compare(machine, '<=', list, first?.value ?? OPAQUE, site);
    case 'issuperset':
      return compare(machine, '>=', list, heap.list('set', itemsOf(machine, first?.value ?? OPAQUE, site)), site);
    case 'copy':
      return heap.list(list.type, itemsOf(machine, list, site));
    case 'remove':
    case 'discard':
    case 'clear':
    case 'popleft':
    case 'pop': {
      forgetComplaints(machine, list);
      const element = join(itemsOf(machine, list, site).map(({ value }) => value));
      heap.assign(
        list,
        'items',
        list.items.flatMap((slot) => afterRemoval(slot, name, first?.value, heap.isCertain(list))),
      );
      return name.startsWith('pop') && optionsOf(element).length > 0 ? element : NONE;
    }
    default:
      return derivedFrom(list);
  }
}

function afterRemoval(slot: Slot, method: string, removed: Value | undefined, isCertain: boolean): Slot[] {
  const isComparable = !method.startsWith('pop') && removed && removed.kind !== 'union' && slot.value.kind !== 'union';
  const goes =
    method === 'clear' || (isComparable && slot.value.kind !== 'union' ? equals(slot.value, removed) : undefined);
  if (goes === false) return [slot];
  return goes && isCertain ? [] : [{ ...slot, optional: true }];
}

function callDictMethod(machine: Machine, dict: Dict, name: string, args: Arguments, site: Site): Value {
  const { heap } = machine;
  const [first, second] = args.positional;
  const key = first?.value ?? NONE;
  const unseen = isFilledElsewhere(machine, dict)
    ? [{ key: OPAQUE, slot: { value: OPAQUE, site, repeated: true } }]
    : [];
  const view = (pick: (key: Value, slot: Slot) => Value): Value =>
    heap.list(
      'tuple',
      [...pairsOf(dict), ...unseen].map(({ key: each, slot }) => ({ ...slot, value: pick(each, slot) })),
    );
  switch (name) {
    case 'get': {
      const missing = second?.value ?? args.keywords.get('default')?.value ?? NONE;
      const found = lookUp(machine, dict, key, missing);
      const mayCheck = isNone(missing) && dict.rest.length + unseen.length === 0 && isChosen(key);
      return mayCheck && !isGrowingTable(machine, dict) ? checkedLookUp(found, dict, key, site) : found;
    }
    case 'pop': {
      const found = lookUp(machine, dict, key, second?.value ?? NONE);
      if (key.kind === 'constant') heap.removeSlot(dict, key.value);
      return found;
    }
    case 'setdefault': {
      const found = lookUp(machine, dict, key, second?.value ?? NONE);
      if (!literalsOf(key)?.every((each) => dict.entries.has(each) && !dict.entries.get(each)?.optional))
        store(machine, dict, key, { value: found, site: second?.site ?? site });
      machine.host.onStore(dict);
      return found;
    }
    case 'update':
      if (first) update(machine, dict, first.value, first.site);
      for (const [keyword, slot] of args.keywords) store(machine, dict, constant(keyword), slot);
      machine.host.onStore(dict);
      return NONE;
    case 'copy':
    case 'to_dict':
      return heap.dict(dict.entries, [...dict.rest, ...unseen]);
    case 'keys':
      return view((each) => each);
    case 'values':
      return view((_, slot) => slot.value);
    case 'items':
      return view((each, slot) =>
        heap.list('tuple', [
          { value: each, site: slot.site },
          { value: slot.value, site: slot.site },
        ]),
      );
    default:
      return derivedFrom(dict);
  }
}

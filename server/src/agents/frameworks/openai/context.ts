// The context that the SDK hands to tools, guardrails and instructions.
import type { Effect, StateWrite } from '../../../../../rules/facts';
import { groupBy } from '../../../collections';
import { symbolAt } from '../../../flow/catalog';
import type { Observation } from '../../../flow/observation';
import { annotatedTypes, chosenByModel, validatedArgument, visibleParameters } from '../../../flow/parameters';
import type { Runtime } from '../../../flow/runtime';
import { makeArguments } from '../../../python/arguments';
import { declaredNames } from '../../../python/classes';
import { join, mapOptions } from '../../../python/join';
import type { Machine } from '../../../python/machine';
import { hasOrigin, taintOf } from '../../../python/taint';
import {
  DATA,
  type Data,
  type Dict,
  type Instance,
  type List,
  OPAQUE,
  optionsOf,
  type Site,
  type Slot,
  type Value,
} from '../../../python/values';
import { instancesIn } from '../../fields';
import { readsIn } from '../../inputs/run-inputs';
import { fixedHostsIn } from '../../stored-urls';
import { callWithChosenArguments, openDict, plainObject } from '../../tool-calls';
import { runsIn, speakersIn } from './runs';

export interface KeptText {
  key: string;
  at: Site;
  isThirdParty: boolean;
  /** The agents whose replies it holds. */
  speakers: Instance[];
}

export interface RunContext {
  wrapper: Instance;
  /** The fields of the app's own context object that have been set or added to since it was made. */
  writes(): StateWrite[];
  /** What has been put into those fields, or added to its lists. */
  texts(): KeptText[];
}

/** Calls the developer's code with the given context. */
export type Body = (context: Value) => Value;

/** Runs code with a fresh context, whose class the annotation of `callee` may name. */
export function observe<Result>(
  runtime: Runtime,
  { value: callee, site }: Slot,
  body: Body,
  read: (observation: Observation, context: RunContext) => Result,
  consoleAnswer?: Value,
): Result {
  const { machine } = runtime;
  return runtime.trial(() => {
    // Code out of sight, such as a web handler, may have set any context variable.
    machine.context = openDict(machine, OPAQUE, site);
    const context = makeContext(runtime, callee, site);
    return read(
      runtime.watch(site, () => body(context.wrapper), consoleAnswer),
      context,
    );
  });
}

/** For callbacks, which the SDK calls by position with the context first. */
export function withArguments(machine: Machine, { value, site }: Slot, ...rest: Value[]): Body {
  return (context) => machine.call(value, makeArguments(site, [context, ...rest]), site);
}

/** Only a first parameter that is annotated as the context is hidden from the model. */
export function callAsTool(machine: Machine, callee: Value, context: Value, site: Site): Value {
  return callWithChosenArguments(
    machine,
    callee,
    (option, parameter) => {
      const isContext = annotatedTypes(machine, option, parameter).some(
        (type) => type.kind === 'external' && symbolAt(type.path)?.name === 'RunContextWrapper',
      );
      return isContext && parameter === visibleParameters(option)[0]
        ? context
        : validatedArgument(machine, option, parameter);
    },
    site,
  );
}

function makeContext(runtime: Runtime, callee: Value, site: Site): RunContext {
  const { machine } = runtime;
  const own = ownContext(runtime, callee, site);
  const before = new Map(own?.fields);
  const changed = (): [string, Slot][] => [...(own?.fields ?? [])].filter(([key, slot]) => slot !== before.get(key));
  const held = new Set([...before.values()].flatMap(itemsIn));
  const added = (): [string, Slot][] =>
    [...before].flatMap(([key, slot]) =>
      itemsIn(slot)
        .filter((item) => !held.has(item))
        .map((item): [string, Slot] => [key, item]),
    );
  const fields = {
    context: own ?? ownDict(runtime, site) ?? stateNamed('state', OPAQUE),
    tool_arguments: chosenByModel('args'),
  };
  return {
    wrapper: plainObject(machine, site, fields, 'agents.RunContextWrapper'),
    writes: () =>
      [...changed(), ...added()].map(([key, { value, site: at }]) => ({
        key,
        at,
        lifetime: 'conversation',
        fixedHosts: fixedHostsIn(value),
        holds: { chosen: hasOrigin(value, 'model'), untrusted: false },
      })),
    texts: () => [...changed(), ...added()].map(([key, slot]) => keptText(key, slot)),
  };
}

export function bringsThirdPartyText({ legs, confidence }: Effect): boolean {
  return legs.includes('A') && confidence !== 'low';
}

function itemsIn({ value }: Slot): Slot[] {
  return optionsOf(value).flatMap((option) => (option.kind === 'list' ? option.items : []));
}

function keptText(key: string, { value, site: at }: Slot): KeptText {
  const isThirdParty = readsIn(value).some(bringsThirdPartyText);
  return { key, at, isThirdParty, speakers: speakersIn(value) };
}

/** A copy of what a run passes as `context=`, or else any object of the annotated class, with its data left open. */
function ownContext(runtime: Runtime, callee: Value, site: Site): Instance | undefined {
  const { machine } = runtime;
  const [declared] = optionsOf(callee).flatMap((option) => {
    if (option.kind !== 'function') return [];
    const annotation = visibleParameters(option)[0]?.annotation;
    const { scope } = option.wraps ?? option;
    return annotation?.kind === 'subscript' ? instancesIn(machine.valueOfType(annotation.index, scope, OPAQUE)) : [];
  });
  const passed = runsIn(runtime.startUp).flatMap(({ args }) => instancesIn(args.keywords.get('context')?.value));
  const classes = new Set(passed.map(({ of }) => of?.definition));
  const model = declared
    ? (passed.find(({ of }) => of?.definition === declared.of?.definition) ?? declared)
    : classes.size === 1
      ? passed[0]
      : undefined;
  if (!model?.of) return undefined;
  const copy: Instance = { ...model, fields: new Map(model.fields), born: machine.heap.stamp() };
  for (const name of new Set([...declaredNames(model.of), ...model.fields.keys()])) {
    const value = machine.attribute(copy, name, site);
    const isData = optionsOf(value).every(({ kind }) => ['constant', 'text', 'data'].includes(kind));
    if (isData) copy.fields.set(name, { value: stateNamed(`state.${name}`, value), site });
    else if (optionsOf(value).some(isOpenList)) {
      const filled = { value: stateNamed(`state.${name}`, DATA), site, optional: true, repeated: true };
      const open = mapOptions(value, (each) =>
        isOpenList(each) ? machine.heap.list('list', [...each.items, filled]) : each,
      );
      copy.fields.set(name, { value: open, site });
    }
  }
  return copy;
}

/** One that is given fixed entries may be an allow-list, and stays as it is. */
function isOpenList(value: Value): value is List {
  return value.kind === 'list' && value.type === 'list' && value.items.every((item) => item.value.kind === 'data');
}

/** Where a run passes a dict, the objects in it, with its data left open. */
function ownDict({ machine, startUp }: Runtime, site: Site): Dict | undefined {
  const passed = runsIn(startUp).flatMap(({ args }) => optionsOf(args.keywords.get('context')?.value));
  const objects = passed
    .flatMap((option) => (option.kind === 'dict' ? [...option.entries] : []))
    .filter(([, { value }]) => value.kind === 'instance' || (value.kind === 'external' && value.calls.length > 0));
  if (objects.length === 0) return undefined;
  const dict = openDict(machine, stateNamed('state', OPAQUE), site);
  for (const [key, same] of groupBy(objects, ([name]) => String(name)))
    dict.entries.set(key, { value: join(same.map(([, { value }]) => value)), site });
  return dict;
}

function stateNamed(name: string, like: Value): Data {
  const opaque = optionsOf(like).some((option) =>
    option.kind === 'data' ? option.opaque : option.kind === 'constant' && option.value === null,
  );
  return {
    kind: 'data',
    taint: [{ kind: 'state', name }, ...taintOf(like).filter(({ kind }) => kind === 'secret')],
    opaque,
  };
}

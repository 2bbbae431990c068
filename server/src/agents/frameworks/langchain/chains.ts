// Runnables joined with `|` or their classes. Invoking a chain runs each step on what the last one returned.
import type { Runtime } from '../../../flow/runtime';
import { makeArguments, valuesOf } from '../../../python/arguments';
import { pairsOf } from '../../../python/containers';
import { join, mapOptions } from '../../../python/join';
import {
  type Arguments,
  type Instance,
  isNone,
  optionsOf,
  type Site,
  type Slot,
  type Value,
} from '../../../python/values';
import { fieldOf } from '../../fields';
import { isA, make, ownSymbol, PACKAGES } from './objects';

const RUNNABLE_METHODS = [
  'invoke',
  'ainvoke',
  'stream',
  'astream',
  'batch',
  'abatch',
  'with_config',
  'with_retry',
  'pipe',
  'as_tool',
];

function chainOf(runtime: Runtime, steps: Value[], site: Site): Instance {
  const value = runtime.machine.heap.list(
    'tuple',
    steps.map((step) => ({ value: step, site })),
  );
  return make(runtime, 'langchain_core.RunnableSequence', [['steps', { value, site }]], site);
}

/** A wrapped function stays one, so that it can be read as a node, and gains a runnable's methods. */
export function asRunnable(runtime: Runtime, wrapped: Value | undefined, site: Site): Value | undefined {
  if (wrapped?.kind !== 'function') return wrapped;
  const chain = chainOf(runtime, [wrapped], site);
  const methods = RUNNABLE_METHODS.map((name): [string, Slot] => [
    name,
    { value: runtime.machine.attribute(chain, name, site), site },
  ]);
  return { ...wrapped, fields: new Map([...wrapped.fields, ...methods]) };
}

/** `left | right`, if it is a chain. Between classes it is a union of types. */
export function pipe(runtime: Runtime, args: Arguments, site: Site): Instance | undefined {
  const isRunnable = valuesOf(args)
    .flatMap(optionsOf)
    .some((side) =>
      side.kind === 'external'
        ? PACKAGES.test(side.path) && side.calls.length > 0
        : side.kind === 'function' || (side.kind === 'instance' && ownSymbol(side)),
    );
  return isRunnable ? chainOf(runtime, valuesOf(args), site) : undefined;
}

/** The classes and methods that do what `|` does. `first` is the runnable whose method is called. */
export function compose(
  runtime: Runtime,
  name: string,
  args: Arguments,
  site: Site,
  first?: Value,
): Instance | undefined {
  const { heap } = runtime.machine;
  const before = first ? [first] : [];
  if (name === 'RunnableSequence' || name === 'pipe')
    return chainOf(runtime, [...before, ...args.positional.map(({ value }) => value)], site);
  if (name === 'RunnableBranch') return chainOf(runtime, [heap.list('tuple', args.positional)], site);
  if (!['RunnableParallel', 'RunnableMap', 'assign'].includes(name)) return undefined;
  return chainOf(runtime, [...before, args.positional[0]?.value ?? heap.dict(args.keywords)], site);
}

export function runChain(runtime: Runtime, chain: Instance, input: Value, site: Site): Value {
  const steps = fieldOf(chain, 'steps')?.value;
  return (steps?.kind === 'list' ? steps.items : []).reduce(
    (given, { value }) => runStep(runtime, value, given, site),
    input,
  );
}

function runStep(runtime: Runtime, step: Value, input: Value, site: Site): Value {
  const { machine } = runtime;
  return mapOptions(step, (option) => {
    if (isNone(option)) return input;
    if (option.kind === 'instance' && isA(option, 'RunnableSequence')) return runChain(runtime, option, input, site);
    if (option.kind === 'list') return join(option.items.map(({ value }) => runStep(runtime, value, input, site)));
    if (option.kind === 'dict') {
      const results = pairsOf(option).map(({ key, slot }) => ({
        key,
        slot: { value: runStep(runtime, slot.value, input, site), site },
      }));
      // `assign` also passes on the keys of its input.
      return machine.heap.dict([], [...results, { key: input, slot: { value: input, site } }]);
    }
    if (option.kind === 'external' && /^operator\.|\.RunnablePassthrough$/.test(option.path)) return input;
    const isCallable =
      option.kind === 'external'
        ? !PACKAGES.test(option.path) || option.owner || option.calls.at(-1)?.path !== option.path
        : option.kind !== 'instance' || (!option.symbol && option.of?.foreignBases.length === 0);
    return machine.call(
      isCallable ? option : machine.attribute(option, 'invoke', site),
      makeArguments(site, [input]),
      site,
    );
  });
}

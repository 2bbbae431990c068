// Flags in a graph's state that only a person's request can turn on.
import type { Runtime } from '../../../flow/runtime';
import { argumentAt } from '../../../python/arguments';
import { isNone, lastSegment, literalsOf, optionsOf, type Slot } from '../../../python/values';
import type { NodeReading } from './nodes';
import { entriesAt, hasRole, RUN_METHOD } from './objects';

const NAMES_A_YES = /approv|confirm|accept|authori[sz]ed/i;

/** Each run starts with such a flag off, no node writes it, and a web handler sets it from its request with `update_state`. */
export function flagsSetByRequest({ startUp, sources }: Runtime, nodes: NodeReading[]): Map<string, Slot> {
  const flags = new Map<string, Slot>();
  const calls = startUp.frameworkCalls.filter(({ callee }) => callee.owner && hasRole(callee.owner, 'graph'));
  const updates = calls.filter(({ callee }) => /\.a?update_state$/.test(callee.path));
  if (updates.length === 0 || !updates.every(({ inHandler }) => inHandler)) return flags;
  // A tool can write any key through a Command, and a subgraph through its own state.
  const mayWriteAnything = ({ code, toolNodes, tools }: NodeReading): boolean =>
    (code ? code.jumps || code.step.unresolved.length > 0 : toolNodes.length === 0) ||
    tools.some(({ definition }) => /\bCommand\(\s*(goto=.*)?update/.test(sources.read(definition.path)?.text ?? ''));
  if (nodes.some(mayWriteAnything)) return flags;

  const inputs = calls
    .filter(({ callee }) => RUN_METHOD.test(lastSegment(callee.path)))
    .flatMap(({ args }) => optionsOf(argumentAt(args, 0, 'input')?.value))
    .filter((input) => !isNone(input));
  const given = updates.flatMap(({ args }) => optionsOf(argumentAt(args, 1, 'values')?.value));
  const keys = given.flatMap((each) => (each.kind === 'dict' ? [...each.entries.keys()].map(String) : []));
  for (const key of keys.filter((each) => NAMES_A_YES.test(each))) {
    const first = inputs.map((input) => entriesAt(input, key)[0]);
    const isOffAtFirst = first.every((slot) => slot && literalsOf(slot.value)?.every((each) => !each));
    const isChosenByRequest = given.flatMap((each) => entriesAt(each, key)).every(({ value }) => !literalsOf(value));
    const isWritten = nodes.some(({ code }) => code?.writes.some((write) => write.key === key));
    if (first[0] && isOffAtFirst && isChosenByRequest && !isWritten) flags.set(key, first[0]);
  }
  return flags;
}

// An agent's reply is the model's choice as much as a tool's argument is, when the app's own code acts on it.
import type { Effect, Flow } from '../../../rules/facts';
import { join } from '../python/join';
import type { Machine } from '../python/machine';
import { hasOrigin } from '../python/taint';
import { type Arguments, type External, type Origin, type Site, type Slot, type Value } from '../python/values';
import { callModelAt, libraryAt } from './catalog';
import { callLibrary } from './libraries';
import { Observation } from './observation';

const HAS_SINKS = /^(request|query|process|evaluate|load|file|document|table)$/;
/** A run's result also holds what the app put there, such as an upload's path in a graph's state. */
const SAID = /\.(final_output|output|structured_response|content|text|messages|delta)\b/;
const MAX_DEPTH = 3;

/** The effects of a library call that a reply steers, as they would be in a tool that the model gave the same values. */
export function steeredByReply(machine: Machine, callee: External, args: Arguments, site: Site): Effect[] {
  const library = libraryAt(callee.path);
  if (!library || callee.isResult || !HAS_SINKS.test(callModelAt(library, callee.path, 1)?.effect ?? '')) return [];
  const inSlot = (slot: Slot): Slot => ({ ...slot, value: asChosen(slot.value) });
  const chosen = {
    ...args,
    positional: args.positional.map(inSlot),
    keywords: new Map([...args.keywords].map(([name, slot]) => [name, inSlot(slot)])),
  };
  const observation = new Observation();
  callLibrary(machine, observation, library, { ...callee, text: callee.text && asChosen(callee.text) }, chosen, site);
  return observation.effects
    .map((effect) => ({ ...effect, flows: injectionsOf(effect) }))
    .filter(({ flows, execution }) => flows.length > 0 || execution);
}

/** A whole command has no flow of its own, since in a tool it makes that tool an executor. */
function injectionsOf({ flows = [], execution }: Effect): Flow[] {
  const found = flows.filter(isInjection);
  const isCommand = execution?.isolation === 'host' && !execution.inProcess;
  return isCommand && found.length === 0 ? [{ sink: 'shell', source: 'the reply' }] : found;
}

function isInjection({ sink, source }: Flow): boolean {
  return sink === 'path' || sink === 'host' ? SAID.test(source) : ['sql', 'shell', 'code'].includes(sink);
}

function asChosen(value: Value, depth = 0): Value {
  if (depth > MAX_DEPTH || !hasOrigin(value, 'output')) return value;
  const inner = (each: Value): Value => asChosen(each, depth + 1);
  const retold = (origin: Origin): Origin => (origin.kind === 'output' ? { ...origin, kind: 'model' } : origin);
  switch (value.kind) {
    case 'union':
      return join(value.options.map(inner));
    case 'text':
      return { ...value, parts: value.parts.map((part) => (typeof part === 'string' ? part : inner(part))) };
    case 'list':
      return { ...value, items: value.items.map((slot) => ({ ...slot, value: inner(slot.value) })) };
    case 'data':
      return { ...value, taint: value.taint.map(retold) };
    case 'external':
      // Any other library's object, such as a query builder, keeps the reply as a value.
      return value.text ? { ...value, text: inner(value.text), taint: value.taint.map(retold) } : value;
    default:
      return value;
  }
}

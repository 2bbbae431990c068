// Memory that the app keeps around its agent: its own code saves what the model said, and gives it to a later run.
import { type Agent, type Effect, type Hazard, isSamePlace, type RuleOfTwo } from '../../../rules/facts';
import type { FrameworkCall } from '../flow/observation';
import type { Runtime } from '../flow/runtime';
import { nodesAround } from '../syntax/walk';
import { textAt } from './fields';
import { RUNS_AGENT } from './web/calls-by-name';
import { servesMany } from './web/serving';

const NAMES_MEMORY = /memor|remember/i;
/** The code may pick the caller's records out of what the store returns. */
const TELLS_CALLERS_APART = /(user|session|thread|tenant|chat|conversation|customer)_?(id|name)|owner|\buid\b/i;
const ASKS_FIRST = /\binput\(|\.button\(|confirm|approv/i;

export function keptReplies(runtime: Runtime, runs: FrameworkCall[], agents: Agent[], { legs }: RuleOfTwo): Hazard[] {
  const tools = agents.flatMap((agent) => agent.tools);
  const inTools = tools.flatMap(({ effects }) => effects);
  const reads = [...legs.B.map(({ effect }) => effect), ...inTools].filter(
    (effect) => effect.legs.includes('B') && !isWrite(effect),
  );
  const recallOf = (save: Effect): Effect | undefined => {
    const store = storeOf(save);
    return store === undefined ? undefined : reads.find((read) => storeOf(read) === store);
  };
  const saves = [
    ...runs
      .flatMap((run) => runtime.aftermath.after(run))
      .flatMap(({ effect, holdsReply }) => (holdsReply ? effect : [])),
    ...tools
      .filter(({ kind, gate }) => kind === 'step' && gate.kind === 'none')
      .flatMap(({ effects }) => effects.filter(({ storeUse }) => storeUse?.holdsReply)),
  ].filter(isWrite);
  const saved = firstOfEachStore(saves.filter((save) => !isAskedFor(runtime, save))).flatMap((save): Hazard[] => {
    const at = recallOf(save)?.at;
    const recall = at && { at, message: 'It is recalled here' };
    return recall ? [{ kind: 'memory-save', at: save.at, subject: 'memory', message: 'saves a reply', recall }] : [];
  });

  const byMemoryTools = tools.flatMap(({ name, effects }) => (NAMES_MEMORY.test(name) ? effects.filter(isWrite) : []));
  const shared = firstOfEachStore([...saves, ...byMemoryTools]).flatMap((save) => {
    const recall = recallOf(save);
    const uses = [...reads, ...runtime.startUp.effects].filter(({ at }) => recall && isSamePlace(at, recall.at));
    const isShared = [save, ...uses].every(({ storeUse }) => storeUse?.key && storeUse.key === save.storeUse?.key);
    return recall && isShared && runs.some((run) => servesMany(runtime, run, () => true))
      ? sharedMemory(runtime, save, recall)
      : [];
  });
  return [...saved, ...shared];
}

function isWrite({ legs, irreversible, api = '' }: Effect): boolean {
  return legs.includes('C') && !irreversible && !/\.(a?delete|drop|remove|reset)\w*$/.test(api);
}

/** The save, or a call on the way to it, is in a branch that a person's yes picks. */
function isAskedFor(runtime: Runtime, { at, trace }: Effect): boolean {
  return [at, ...trace.map((step) => step.at)].some((site) =>
    nodesAround(runtime.sources.read(site.path)?.module?.body ?? [], site).some(
      (node) =>
        node.kind === 'if' &&
        ASKS_FIRST.test(textAt(runtime, { ...site, start: node.test.start, end: node.test.end })) &&
        // A button or a prompt that also starts the run is no yes to what the run said.
        !RUNS_AGENT.test(textAt(runtime, { ...site, start: node.start, end: site.end })),
    ),
  );
}

function storeOf({ storeUse }: Effect): string | undefined {
  return storeUse?.store;
}

function firstOfEachStore(saves: Effect[]): Effect[] {
  return saves.filter((save) => saves.find((other) => storeOf(other) === storeOf(save)) === save);
}

function sharedMemory(runtime: Runtime, save: Effect, { at, storeUse, trace }: Effect): Hazard[] {
  const hazard = {
    kind: 'constant-user' as const,
    at,
    subject: 'memory',
    related: [{ at: save.at, message: 'It is saved here' }],
  };
  if (storeUse?.key === 'fixed')
    return [{ ...hazard, message: "every caller gets the same id in this memory, so they recall each other's turns" }];
  const mayFilter = [at, ...trace.slice(-1).map((step) => step.at)].some((site) => {
    const around = nodesAround(runtime.sources.read(site.path)?.module?.body ?? [], site);
    const { start, end } = around.findLast(({ kind }) => kind === 'function') ?? site;
    return TELLS_CALLERS_APART.test(textAt(runtime, { ...site, start, end }));
  });
  const message = "every caller's turns are saved to one store, and this searches all of it";
  const advice = "Save the authenticated caller's id with each record, and filter by it";
  return mayFilter ? [] : [{ ...hazard, message, advice, confidence: 'medium' }];
}

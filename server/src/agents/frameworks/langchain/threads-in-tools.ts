// A graph that a served agent's tool runs on one fixed thread.
import type { Hazard } from '../../../../../rules/facts';
import type { Observation } from '../../../flow/observation';
import type { Runtime } from '../../../flow/runtime';
import { anyModuleMatches } from '../../../python/module-texts';
import { isNone, lastSegment, optionsOf } from '../../../python/values';
import { fieldOf } from '../../fields';
import { sameForEveryCaller, settingOf } from './launches';
import { RUN_METHOD } from './objects';

const SERVES_AGENT = /^[^#\n]*= ?(to_a2a|get_fast_api_app)\(/m;

export function sharedThreadsInTool({ instances, machine }: Runtime, { frameworkCalls }: Observation): Hazard[] {
  const fixed = frameworkCalls.flatMap((run) => {
    const graph = run.callee.owner;
    if (!graph || !RUN_METHOD.test(lastSegment(run.callee.path)) || !instances.includes(graph)) return [];
    // A graph that the tool builds for itself starts empty each time.
    const isKept = machine.heap.isShared(graph);
    const hasSaver = optionsOf(fieldOf(graph, 'checkpointer')?.value).some(({ kind }) => kind === 'external');
    const ids = isKept && hasSaver ? settingOf(graph, run, 'thread_id') : [];
    return ids.length === 1 ? ids.filter(({ value }) => value.kind === 'constant' && !isNone(value)) : [];
  });
  return fixed.length > 0 && anyModuleMatches(machine, SERVES_AGENT)
    ? fixed.map((id) => sameForEveryCaller(id, 'thread_id'))
    : [];
}

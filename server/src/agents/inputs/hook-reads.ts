// What the app's hooks read on the way to the model, which may end up in its request.
import type { Effect } from '../../../../rules/facts';
import type { Observation } from '../../flow/observation';
import type { Runtime } from '../../flow/runtime';
import { unreadResult } from '../../flow/unread-results';
import type { Value } from '../../python/values';
import { runsOfHooks } from '../outlets';
import { inDoubt, readIntoPrompt, readsIn } from './run-inputs';

/** What a hook returns or stores, where it came from a read. */
export function keptByHook({ result, stores }: Observation): Effect[] {
  return asDoubts(readsIn(result, ...stores));
}

/** For a hook that can edit the request in place, where its reads are not followed any further. */
export function readByHook({ effects, unmodelled }: Observation): Effect[] {
  return asDoubts([...effects, ...(unmodelled ? [unreadResult(unmodelled.path, unmodelled.at)] : [])]);
}

/** A hook of this kind most often only records, so a reply that it may have ignored does not count. */
export function readByHooksOf(runtime: Runtime, holders: Value[], hook?: RegExp): Effect[] {
  return runsOfHooks(runtime, holders, hook, (observation) => [
    ...asDoubts(observation.effects.filter(({ legs }) => !legs.includes('C'))),
    ...keptByHook(observation),
  ]);
}

function asDoubts(reads: Effect[]): Effect[] {
  return readIntoPrompt(reads, 'runs a hook that').map(inDoubt);
}

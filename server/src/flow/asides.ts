// Code that is run only to judge what a tool sets in motion, such as a background job. It is no part of that tool.
import { mayHaveLeg } from '../../../rules/facts';
import { NONE, type Site, type Value } from '../python/values';
import type { Observation } from './observation';
import type { Runtime } from './runtime';

const aside = new WeakSet<Runtime>();

export function watchAside(runtime: Runtime, site: Site, run: () => Value): Observation {
  const { machine } = runtime;
  const { steering } = machine;
  const wasAside = aside.has(runtime);
  machine.steering = undefined;
  aside.add(runtime);
  try {
    return runtime.trial(() => runtime.watchAlone(site, run));
  } finally {
    if (!wasAside) aside.delete(runtime);
    machine.steering = steering;
  }
}

/** `prepare` gives the code to judge. That changes nothing which was there before it, and all of it is read and does not act. */
export function isInert(runtime: Runtime, site: Site, prepare: () => () => void): boolean {
  let changesNothing = false as boolean;
  const { effects, unresolved } = watchAside(runtime, site, () => {
    changesNothing = runtime.machine.heap.measure(prepare()) !== undefined;
    return NONE;
  });
  return changesNothing && unresolved.length === 0 && !effects.some((effect) => mayHaveLeg(effect, 'C'));
}

export function isAside(runtime: Runtime): boolean {
  return aside.has(runtime);
}

import type { Runtime } from '../flow/runtime';
import type { Source } from '../syntax/source';

/** The files that have been imported so far. Code that the interpreter calls must ask through `Host.testText` instead. */
export function loadedSources({ machine }: Runtime): Source[] {
  return [...machine.modules.values()].flatMap(({ source }) => source ?? []);
}

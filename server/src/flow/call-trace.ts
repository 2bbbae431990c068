import type { Note } from '../../../rules/facts';
import type { Machine } from '../python/machine';

/** The calls of workspace functions that led to the running one, outermost first. */
export function traceOf(machine: Machine): Note[] {
  const notes: Note[] = [];
  for (let frame: Machine['frame'] | undefined = machine.frame; frame; frame = frame.caller) {
    if (frame.running && frame.callSite)
      notes.unshift({ at: frame.callSite, message: `It calls '${frame.running.definition.name}'` });
  }
  return notes.slice(1);
}

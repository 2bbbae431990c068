// In a chain such as `.document(id).get()` or `.select().eq(column, id)`, one call says whose records another one touches.
import type { Flow } from '../../../rules/facts';
import { valuesOf } from '../python/arguments';
import type { Machine } from '../python/machine';
import { taintOf } from '../python/taint';
import { type Arguments, type External, lastSegment, type Value } from '../python/values';
import { identitiesIn } from './flows';
import { type Observation, readsByOrigin } from './observation';

const SELECTOR = /^(collection|document|where|filter|filter_by|eq|match|child|reference|equal_to)$/;

export function selectedBefore(machine: Machine, { calls }: External): Flow[] {
  const selectors = calls.filter(({ path }) => SELECTOR.test(lastSegment(path)));
  return identitiesIn(
    machine,
    selectors.flatMap(({ args }) => valuesOf(args)),
  );
}

export function selectAfterwards(machine: Machine, callee: External, args: Arguments): void {
  if (!callee.isResult || lastSegment(callee.path) !== 'eq') return;
  const flows = identitiesIn(machine, valuesOf(args));
  for (const origin of flows.length > 0 ? callee.taint : []) {
    const effect = readsByOrigin.get(origin.root ?? origin);
    // Only the chain's own call, and not an earlier read whose result was passed into it.
    if (effect?.api && callee.path.startsWith(`${effect.api}.`)) effect.flows = [...(effect.flows ?? []), ...flows];
  }
}

/** A file or a table is loaded whole, and the code then picks one person's records from it. */
export function selectFromFile(machine: Machine, { picks }: Observation, records: Value, key: Value): void {
  const flows = identitiesIn(machine, [key]);
  const taint = flows.length > 0 && records.kind !== 'dict' ? taintOf(records) : [];
  // A comparison with who is signed in is the check itself.
  if (taint.some(({ kind }) => kind === 'state' || kind === 'context')) return;
  for (const origin of taint) {
    const effect = readsByOrigin.get(origin.root ?? origin);
    if ((effect?.kind === 'file' || effect?.kind === 'query') && !picks.has(effect)) picks.set(effect, flows);
  }
}

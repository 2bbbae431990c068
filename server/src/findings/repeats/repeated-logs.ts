// A log call that a run shows to leak may be one that an earlier call's finding already lists.
import { isSamePlace } from '../../../../rules/facts';
import type { Finding } from '../findings';
import { foldAlike, foldedInto, oncePerGroup } from '../merge';

const folded = oncePerGroup((parts) => foldedInto(parts, '', []));

export function withOneFindingPerLoggedValue(findings: Finding[]): Finding[] {
  return foldAlike(findings, keyOf, folded, ({ related }, other) =>
    related.some(({ at }) => isSamePlace(at, other.at)),
  );
}

/** A line that is muted, or that shows another secret, is judged apart. */
function keyOf({ rule, at, message, severity, confidence }: Finding): string {
  return rule.id === 'secret-in-log' ? [at.path, message, severity, confidence].join('\n') : '';
}

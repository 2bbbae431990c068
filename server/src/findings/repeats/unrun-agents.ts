// An agent that nothing imports is analysed by itself, where it seems to be started from elsewhere.
import { posix } from 'node:path';
import { ancestorsOf } from '../../syntax/folders';
import type { Sources } from '../../syntax/source';
import { type Finding, isInOrBelow, isShownByDefault } from '../findings';

/** Leaves out what is said of such an agent's unseen run, where a run in its folder, above it or in its package has the same finding. */
export function withoutRepeatsOnUnrunAgents(findings: Finding[], sources: Sources): Finding[] {
  return findings.filter(
    (finding) => !finding.lacksRun || !findings.some((other) => isRunFor(other, finding, sources)),
  );
}

function isRunFor(run: Finding, unrun: Finding, sources: Sources): boolean {
  return (
    run.rule === unrun.rule &&
    run.subject === unrun.subject &&
    !run.lacksRun &&
    isShownByDefault(run) &&
    (isInOrBelow(unrun, run) || sharePackage(unrun, run, sources))
  );
}

function sharePackage(one: Finding, other: Finding, sources: Sources): boolean {
  const shared = ancestorsOf(posix.dirname(one.at.path)).find((folder) => other.at.path.startsWith(`${folder}/`));
  return shared !== undefined && sources.kindOf(`${shared}/__init__.py`) === 'file';
}

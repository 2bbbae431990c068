// An agent that nothing imports is analysed by itself, where it seems to be started from elsewhere.
import { type Finding, isShownByDefault } from '../findings';

/** Leaves out such an agent's finding on default tracing, where a run in its folder or above has the same one. */
export function withoutRepeatsOnUnrunAgents(findings: Finding[]): Finding[] {
  const traced = findings.filter(({ rule, subject }) => rule.id === 'trace-captures-content' && subject === 'Runner');
  const folders = traced
    .filter((finding) => isShownByDefault(finding) && !isOnAnAgent(finding))
    .map(({ at }) => at.path.slice(0, at.path.lastIndexOf('/') + 1));
  const repeats = traced.filter(
    (finding) => isOnAnAgent(finding) && folders.some((folder) => finding.at.path.startsWith(folder)),
  );
  return repeats.length > 0 ? findings.filter((finding) => !repeats.includes(finding)) : findings;
}

function isOnAnAgent({ at, occurrences }: Finding): boolean {
  return occurrences.some(({ app: { entry } }) => entry.at.path === at.path && entry.at.start === at.start);
}

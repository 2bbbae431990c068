// A tool on several lists of one app, or of one package of agents, is one cause. Each list keeps its own part, for directives and baselines.
import { posix } from 'node:path';
import { quotedNames } from '../../../../rules/wording';
import { oncePer } from '../../collections';
import { ancestorsOf } from '../../syntax/folders';
import { compareSpans, type Finding, isInOrBelow } from '../findings';
import { foldAlike, foldedInto, oncePerGroup } from '../merge';

const IN_PACKAGE_OF_AGENTS = /agents\/[^/]+$/;

const statementOf = oncePer(({ rule, at, message, severity, confidence, occurrences }: Finding): string => {
  const { app, tool } = occurrences[0] ?? {};
  if (!tool || app?.server || compareSpans(at, tool.wrapper ?? tool.registration) !== 0) return '';
  return [rule.id, tool.definition.path, tool.definition.start, message, severity, confidence].join('\n');
});

function shareAnApp(a: Finding, b: Finding): boolean {
  return a.occurrences.some(({ app }) => b.occurrences.some((other) => other.app === app));
}

/** Its agent stands alone, and the same file builds one of that name for a larger app. */
function isOnSpareCopy(spare: Finding, other: Finding): boolean {
  const isCopied = (name: string): boolean =>
    other.occurrences.some(
      ({ app, tool }) =>
        app.agents.length > 1 && app.agents.some((each) => each.id === tool?.agentId && each.name === name),
    );
  return (
    spare.at.path === other.at.path &&
    spare.occurrences.every(({ app }) => app.agents.length === 1 && isCopied(app.entry.name))
  );
}

/** Its agent is attached to no parent and nothing starts it, in a folder below the entry agent of the other. */
function isOnUnusedAgent(unused: Finding, other: Finding): boolean {
  const isBelow = (path: string): boolean =>
    other.occurrences.some(
      ({ app }) =>
        app.agents.length > 1 && ancestorsOf(posix.dirname(path)).slice(1).includes(posix.dirname(app.entry.at.path)),
    );
  return unused.occurrences.every(
    ({ app }) => app.agents.length === 1 && app.launches.length === 0 && isBelow(app.entry.at.path),
  );
}

function isSpare(spare: Finding, other: Finding): boolean {
  return isOnSpareCopy(spare, other) || isOnUnusedAgent(spare, other);
}

/** No hook sees a step, so it is mended in its own code, whichever app holds the instance. */
function isOnStep({ occurrences }: Finding): boolean {
  return occurrences.every(({ tool }) => tool?.kind === 'step' && !tool.hookable);
}

/** A program often starts each agent of a package with a runner of its own. */
function belongTogether(a: Finding, b: Finding): boolean {
  return (
    shareAnApp(a, b) ||
    (isOnStep(a) && isOnStep(b)) ||
    isSpare(a, b) ||
    isSpare(b, a) ||
    (a.at.path !== b.at.path && IN_PACKAGE_OF_AGENTS.test(a.at.path) && isInOrBelow(a, b) && isInOrBelow(b, a))
  );
}

const folded = oncePerGroup((all): Finding => {
  const lead = all.find((part) => !all.some((other) => isSpare(part, other))) ?? all[0];
  const parts: typeof all = [lead, ...all.filter((part) => part !== lead)];
  if (parts.every(isOnStep)) {
    const related = parts.slice(1).map(({ at }) => ({ at, message: 'The same step is used here' }));
    return foldedInto(parts, `It is used in ${parts.length} places.`, related);
  }
  return foldedInto(
    parts,
    `It is on ${parts.length} lists, for ${agentsNamedIn(parts.flatMap((part) => part.occurrences))}.`,
    parts.slice(1).map((part) => ({ at: part.at, message: `It is given to ${agentsNamedIn(part.occurrences)} here` })),
  );
});

function agentsNamedIn(occurrences: Finding['occurrences']): string {
  return quotedNames(occurrences.flatMap(({ app, tool }) => app.agents.filter(({ id }) => id === tool?.agentId)));
}

export function withOneFindingPerTool(findings: Finding[]): Finding[] {
  return foldAlike(findings, statementOf, folded, belongTogether);
}

// A tool on several lists of one app, or of one package of agents, is one cause. Each list keeps its own part, for directives and baselines.
import { quotedNames } from '../../../../rules/wording';
import { oncePer } from '../../collections';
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

/** A program often starts each agent of a package with a runner of its own. */
function belongTogether(a: Finding, b: Finding): boolean {
  return (
    shareAnApp(a, b) ||
    isOnSpareCopy(a, b) ||
    isOnSpareCopy(b, a) ||
    (a.at.path !== b.at.path && IN_PACKAGE_OF_AGENTS.test(a.at.path) && isInOrBelow(a, b) && isInOrBelow(b, a))
  );
}

const folded = oncePerGroup((all): Finding => {
  const lead = all.find((part) => !all.some((other) => isOnSpareCopy(part, other))) ?? all[0];
  const parts: typeof all = [lead, ...all.filter((part) => part !== lead)];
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

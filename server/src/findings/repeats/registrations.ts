// A tool that one app has on several lists is one cause. Each list keeps its own part, for directives and baselines.
import { quotedNames } from '../../../../rules/wording';
import { oncePer } from '../../collections';
import { compareSpans, type Finding } from '../findings';
import { foldAlike, oncePerGroup } from '../merge';

const statementOf = oncePer(({ rule, at, message, severity, confidence, occurrences }: Finding): string => {
  const { app, tool } = occurrences[0] ?? {};
  if (!tool || app?.server || compareSpans(at, tool.wrapper ?? tool.registration) !== 0) return '';
  const entries = new Set(occurrences.map((each) => each.app.entry.id));
  return [rule.id, tool.definition.path, tool.definition.start, message, severity, confidence, ...entries].join('\n');
});

const folded = oncePerGroup((parts): Finding => {
  const [first, ...others] = parts;
  const occurrences = parts.flatMap((part) => part.occurrences);
  return {
    ...first,
    message: `${first.message} It is on ${parts.length} lists, for ${agentsNamedIn(occurrences)}.`,
    related: [
      ...first.related,
      ...others.map((part) => ({ at: part.at, message: `It is given to ${agentsNamedIn(part.occurrences)} here` })),
    ],
    occurrences,
    parts,
  };
});

function agentsNamedIn(occurrences: Finding['occurrences']): string {
  return quotedNames(occurrences.flatMap(({ app, tool }) => app.agents.filter(({ id }) => id === tool?.agentId)));
}

export function withOneFindingPerTool(findings: Finding[]): Finding[] {
  return foldAlike(findings, statementOf, folded);
}

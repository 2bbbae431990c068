// A toolset that is built in one of several ways, such as from a file or from a URL, is one cause. Each way keeps its own part.
import { areExclusive } from '../../agents/alternatives';
import { oncePer } from '../../collections';
import type { Sources } from '../../syntax/source';
import { compareSpans, type Finding } from '../findings';
import { foldAlike, foldedInto, oncePerGroup } from '../merge';

const statementOf = oncePer(({ rule, at, message, severity, confidence, occurrences }: Finding): string => {
  const { tool } = occurrences[0] ?? {};
  if (tool?.kind !== 'toolset' || at.path !== tool.definition.path || at.start !== tool.definition.start) return '';
  const does = tool.effects.map((effect) => `${effect.system} ${effect.does}`);
  return [rule.id, at.path, tool.agentId, message, severity, confidence, ...does].join('\n');
});

/** A client has one server of each name, so several are that server's settings from a file, a default or a copy. */
const serverOf = oncePer(({ rule, subject, message, severity, confidence, occurrences }: Finding): string => {
  const { tool } = occurrences[0] ?? {};
  if (!tool?.listedBy || compareSpans(tool.definition, tool.listedBy) === 0) return '';
  const { listedBy, name, agentId } = tool;
  return [rule.id, listedBy.path, listedBy.start, name, agentId, subject, message, severity, confidence].join('\n');
});

const folded = oncePerGroup((parts): Finding =>
  foldedInto(
    parts,
    `It is built in one of ${parts.length} ways.`,
    parts.slice(1).flatMap(({ at, related }) => [{ at, message: 'Or it is built here' }, ...related]),
  ),
);

export function withOneFindingPerToolset(findings: Finding[], sources: Sources): Finding[] {
  const areVariants = (a: Finding, b: Finding): boolean =>
    a.occurrences[0]?.app === b.occurrences[0]?.app &&
    (compareSpans(a.at, b.at) < 0 ? areExclusive({ sources }, a.at, b.at) : areExclusive({ sources }, b.at, a.at));
  // One that is folded already says so in its message.
  const perServer = foldAlike(findings, (finding) => (finding.parts ? '' : serverOf(finding)), folded);
  return foldAlike(perServer, (finding) => (finding.parts ? '' : statementOf(finding)), folded, areVariants);
}

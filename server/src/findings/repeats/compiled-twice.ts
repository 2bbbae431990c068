// One graph may be compiled into several variables. Each has a scorecard, but one edit to the graph mends them all.
import { isSamePlace } from '../../../../rules/facts';
import { quotedNames } from '../../../../rules/wording';
import type { Finding } from '../findings';
import { foldAlike, foldedInto, oncePerGroup } from '../merge';

/** What a finding says of the graph, less the name and place of this copy. */
function statementOf({ rule, at, severity, message, occurrences: [first] }: Finding): string {
  const entry = first?.app.entry;
  if (!entry?.compiledFrom || !message.includes(`'${entry.name}'`)) return '';
  const isOnEntry = isSamePlace({ ...entry.at, end: at.end }, at);
  const places = [entry.compiledFrom, ...(isOnEntry ? [] : [at])].flatMap(({ path, start }) => [path, start]);
  return [rule.id, severity, ...places, message.replaceAll(`'${entry.name}'`, '')].join('\n');
}

const folded = oncePerGroup((parts): Finding => {
  const others = parts.slice(1).flatMap(({ occurrences: [first] }) => first?.app.entry ?? []);
  const related = others.map(({ at, name }) => ({ at, message: `The same graph is compiled here as '${name}'` }));
  return foldedInto(parts, `The same holds for ${quotedNames(others)}, compiled from the same graph.`, related);
});

export function withOneFindingPerGraph(findings: Finding[]): Finding[] {
  return foldAlike(findings, statementOf, folded);
}

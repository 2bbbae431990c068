// A tool on several lists has a finding on each, since each needs its own edit. The agents' names tell them apart.
import { quotedNames } from '../../../rules/wording';
import { groupBy, oncePer } from '../collections';
import { compareSpans, type Finding } from './findings';

const statementOf = oncePer(({ rule, at, message, occurrences }: Finding): string => {
  const { app, tool } = occurrences[0] ?? {};
  const isOnList = tool && !app?.server && compareSpans(at, tool.wrapper ?? tool.registration) === 0;
  return isOnList && message.startsWith(`'${tool.name}' `)
    ? `${rule.id}\n${tool.name}\n${tool.definition.path}\n${tool.definition.start}`
    : '';
});

const withAgents = oncePer((finding: Finding): Finding => {
  const { message, occurrences } = finding;
  const agents = occurrences.flatMap(({ app, tool }) => app.agents.filter(({ id }) => id === tool?.agentId));
  const name = `'${occurrences[0]?.tool?.name ?? ''}'`;
  return agents.length > 0
    ? { ...finding, message: `${name}, given to ${quotedNames(agents)},${message.slice(name.length)}` }
    : finding;
});

export function toldApartByAgent(findings: Finding[]): Finding[] {
  const alike = groupBy(findings.filter(statementOf), statementOf);
  return findings.map((finding) =>
    (alike.get(statementOf(finding))?.length ?? 0) > 1 ? withAgents(finding) : finding,
  );
}

// A tool server's findings about approval are said of any host. Where the host is an agent in the workspace, it is judged itself.
import { type App, type Effect, LEGS, type Tool } from '../../../../rules/facts';
import { asksAPerson } from '../../../../rules/queries';
import { oncePer } from '../../collections';
import { asNote, compareSpans, type Finding, isShownByDefault } from '../findings';

/** Turns a server's finding into a note where an agent that uses the server has the same finding, or asks first. */
export function withoutRepeatsOnServers(findings: Finding[], apps: App[]): Finding[] {
  const hosts = apps.filter(({ server }) => !server);
  const reportedUnder = oncePer((rule: Finding['rule']) =>
    findings
      .filter((other) => other.rule === rule && isShownByDefault(other))
      .flatMap(({ occurrences }) => occurrences),
  );
  return findings.map((finding) => {
    const isRepeat =
      finding.rule.concernsTheHost &&
      finding.severity !== 'info' &&
      finding.occurrences.length > 0 &&
      finding.occurrences.every(({ app, tool }) => {
        if (!app.server) return false;
        const reported = reportedUnder(finding.rule);
        return hosts.some((host) => (tool ? settlesTool(host, tool, reported) : settlesServer(host, app, reported)));
      });
    return isRepeat ? asNote(finding) : finding;
  });
}

function settlesTool(host: App, served: Tool, reported: Finding['occurrences']): boolean {
  return host.tools.some(
    (toolset) =>
      offers(toolset, served) && (asksAPerson(toolset.gate.kind) || reported.some(({ tool }) => tool === toolset)),
  );
}

/** The host must have taken a tool for each leg, or its verdict is about something else. */
function settlesServer(host: App, { ruleOfTwo }: App, reported: Finding['occurrences']): boolean {
  return (
    (host.ruleOfTwo.verdict === 'gated' || reported.some(({ app }) => app === host)) &&
    LEGS.every((leg) =>
      ruleOfTwo.legs[leg].some(({ tool }) => tool && host.tools.some((toolset) => offers(toolset, tool))),
    )
  );
}

function offers({ effects }: Tool, { name, definition }: Tool): boolean {
  return effects.some(
    ({ operation, trace: [call] }: Effect) =>
      operation === name && call !== undefined && compareSpans(call.at, definition) === 0,
  );
}

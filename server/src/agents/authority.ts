// What the whole app shows about each tool: who writes the state that it reads, and where authority is checked.
import type { Agent, Authority, Flow, Tool } from '../../../rules/facts';
import { approvalConditions, checksPrincipal, isPrincipal, isUnder, selfApproval } from '../../../rules/authority';
import { promptClaims, underEachPrompt } from '../../../rules/promises';
import { isDirect } from '../flow/flows';
import { unknownLegsOf, withInstructionHint } from '../flow/summary';
import { settleAccounts } from './accounts';
import { siteKey } from './fields';
import { doubtRoutineWork } from './routine-work';
import { settleStagedQueries } from './staged-queries';
import { countStoredUrls } from './stored-urls';
import { settleTestRuns } from './test-runs';

/** Tells whether a flow starts at state that a model's reply or a tool's argument is saved to. */
export function chosenStateIn(agents: Agent[]): (flow: Flow) => boolean {
  const writes = [...agents, ...agents.flatMap(({ tools }) => tools)].flatMap(({ stateWrites }) =>
    stateWrites.filter(({ holds }) => holds.chosen),
  );
  return ({ source, sink, isDerived }) => {
    // A piece that is cut from a URL, such as a query's value, may name another host.
    const isFixedHost = (key: string, field: string): boolean =>
      sink === 'host' && !isDerived && source === `state.${key}${field && '.'}${field}`;
    return writes
      .filter(({ key, pattern = key, fixedHosts = [] }) => !fixedHosts.some((field) => isFixedHost(pattern, field)))
      .some(({ key, pattern, fixedFields = [] }) =>
        pattern
          ? isUnder(source, pattern) && !fixedFields.some((field) => isUnder(source, `${pattern}.${field}`))
          : isUnder(source, key),
      );
  };
}

export function settleTools(agents: Agent[]): void {
  const tools = agents.flatMap((agent) => agent.tools);
  settleStagedQueries(tools);
  settleTestRuns(tools);
  settleAccounts(tools);
  doubtRoutineWork(tools);
  // One agent often writes the SQL that another runs.
  const instructions = agents.map(({ instruction }) => instruction?.text ?? '').join('\n');
  const isChosenState = chosenStateIn(agents);
  for (const agent of agents) {
    for (const tool of agent.tools) {
      tool.effects = tool.effects.map((effect) => ({
        ...effect,
        flows: effect.flows?.filter((flow) => isDirect(flow) || isChosenState(flow)),
      }));
      if (!tool.isDeclared) countStoredUrls(tool);
      if (!tool.isDeclared) doubtWhatItReads(tool, instructions);
      tool.authority = authorityOf(tool, agent);
    }
  }
  // A central check that refuses a tool to everyone has checked it too.
  const centres = tools
    .filter(({ authority }) => authority === 'central')
    .map(({ gate }) => gate.at && siteKey(gate.at));
  for (const tool of tools)
    if (
      tool.gate.kind === 'blocked' &&
      !tool.gate.isUnanswerable &&
      tool.gate.at &&
      centres.includes(siteKey(tool.gate.at))
    )
      tool.authority = 'central';
  // Gates are settled together, since each may depend on whether another tool is gated.
  const gates = tools.map((tool) => approvalByState(tool, tools, agents));
  tools.forEach((tool, index) => (tool.gate = gates[index] ?? tool.gate));
}

function doubtWhatItReads(tool: Tool, instructions: string): void {
  tool.effects = withInstructionHint(tool.effects, instructions);
  if (!tool.unknownLegs.includes('A') && unknownLegsOf(tool).includes('A'))
    tool.unknownLegs = ['A', ...tool.unknownLegs];
}

function authorityOf(tool: Tool, agent: Agent): Authority {
  if (tool.gate.conditions?.some(isPrincipal)) return 'central';
  if (checksPrincipal(tool) || tool.effects.some(({ usesContext }) => usesContext?.some(isPrincipal))) return 'in-tool';
  if (tool.gate.kind === 'unknown' || (tool.unresolved.length > 0 && tool.kind !== 'toolset')) return 'unknown';
  const isSpokenOf = (each: Agent): boolean => each.tools.includes(tool) && promptClaims(each, tool).length > 0;
  return underEachPrompt(agent).some(isSpokenOf) ? 'prompt-only' : 'none';
}

/** An action that waits for a flag in state is gated only if no ungated tool can set the flag. */
function approvalByState(tool: Tool, tools: Tool[], agents: Agent[]): Tool['gate'] {
  const { gate } = tool;
  const key = approvalConditions(tool)
    .find((name) => name.startsWith('state.'))
    ?.slice('state.'.length);
  if (!key || (gate.kind !== 'none' && gate.kind !== 'unknown')) return gate;
  if (selfApproval(tool, { tools, agents })) return { ...gate, kind: 'none', why: `the model can set '${key}' itself` };
  return {
    ...gate,
    kind: 'unknown',
    why: `it waits for '${key}' in state, and who sets that could not be seen`,
    switchIsOff: false,
  };
}

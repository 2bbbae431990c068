// What the whole app shows about each tool: who writes the state that it reads, and where authority is checked.
import type { Agent, Authority, Effect, Tool } from '../../../rules/facts';
import { approvalConditions, checksPrincipal, isPrincipal, selfApproval } from '../../../rules/authority';
import { promptClaims, underEachPrompt } from '../../../rules/promises';
import { isDirect } from '../flow/flows';
import { legsOf, unknownLegsOf, withInstructionHint } from '../flow/summary';
import { settleAccounts } from './accounts';
import { siteKey } from './fields';
import { doubtRoutineWork } from './routine-work';
import { settleStagedQueries } from './staged-queries';
import { settleTestRuns } from './test-runs';

/** Tells whether a flow starts at state that a model's reply or a tool's argument is saved to. */
export function chosenStateIn(agents: Agent[]): (source: string) => boolean {
  const writes = [...agents, ...agents.flatMap(({ tools }) => tools)].flatMap(({ stateWrites }) =>
    stateWrites.filter(({ holds }) => holds.chosen),
  );
  return (source) => {
    const isUnder = (key: string): boolean => `${source}.`.startsWith(`state.${key}.`);
    return writes.some(({ key, pattern, fixedFields = [] }) =>
      pattern ? isUnder(pattern) && !fixedFields.some((field) => isUnder(`${pattern}.${field}`)) : isUnder(key),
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
        flows: effect.flows?.filter((flow) => isDirect(flow) || isChosenState(flow.source)),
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

/** A host that the model put in state is as much a way out as one that it gives as an argument. */
function countStoredUrls(tool: Tool): void {
  const isStored = ({ kind, legs, flows = [] }: Effect): boolean =>
    kind === 'request' && !legs.includes('C') && flows.some((flow) => flow.sink === 'host' && !isDirect(flow));
  if (!tool.effects.some(isStored)) return;
  tool.effects = tool.effects.map((effect) =>
    isStored(effect)
      ? {
          ...effect,
          does: 'fetches any URL that the model has put in state',
          system: 'the web',
          legs: [...new Set([...effect.legs, 'A' as const, 'C' as const])].sort(),
          chosenHost: true,
          steered: true,
          confidence: 'medium',
        }
      : effect,
  );
  tool.legs = [...new Set([...tool.legs, ...legsOf(tool.effects)])].sort();
  tool.unknownLegs = tool.unknownLegs.filter((leg) => !tool.legs.includes(leg));
  tool.operations = tool.operations.map(({ name }) => ({ name, harmless: false }));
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

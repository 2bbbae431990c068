import { type Agent, type App, defineRule, type Note, type Report, type Tool } from '../../api';
import { approvalConditions } from '../../authority';
import { adviceOn } from '../../conventions';
import type { Instruction } from '../../facts';
import { cannotBeUndone } from '../../mentions';
import { areOneText, describedRestriction, promptRestriction, type Restriction } from '../../promises';
import { likelyActs, traceTo } from '../../queries';
import { listed, quotedNames } from '../../wording';

const PROVES_RIGHTS = /role|admin|token|passw|passcode|\bpin\b|otp|secret/i;
/** The agent's notes to itself, which a promise that names no action is not about. */
const KEEPS_NOTES = /^(remember|memori[sz]e)(_|$)|^(save|store|add|write|update)_(\w+_)?memor(y|ies)(_tool)?$/i;

interface Unkept {
  agent: Agent;
  tool: Tool;
  instruction: Instruction;
  promise: Restriction;
}

export default defineRule({
  id: 'authority-in-prompt-only',
  criterion: 'C1',
  severity: 'medium',
  *checkApp(app) {
    const cases = app.agents.flatMap((agent) => unkeptPromises(app, agent));
    const firstWithText = ({ instruction }: Unkept): Instruction =>
      cases.find((other) => areOneText(other.instruction, instruction))?.instruction ?? instruction;
    const texts = cases.map(firstWithText);
    for (const [index, { agent, tool, instruction }] of cases.entries()) {
      // Several agents may be given one text. Reports with the same place and subject become one finding.
      const sharing = cases.filter((_, other) => texts[other] === texts[index]);
      const { at } = texts[index] ?? instruction;
      if (sharing.find((other) => other.agent === agent)?.tool !== tool) continue;
      const tools = sharing.map((other) => other.tool);
      yield {
        message: `The instruction of ${quotedNames(sharing.map((other) => other.agent))} ${whatItSays(sharing)}, and no code enforces it. A prompt is not a control: ${adviceOn(app, 'enforce-in-code')}.`,
        at,
        subject: 'instruction',
        related: [...promisesAbove(app, agent, tool), ...tools.flatMap((each) => traceTo(each).slice(1))],
        confidence: 'medium',
        tool,
      };
    }
    const reported = cases.map(({ tool }) => tool);
    yield* promisesInDescriptions(app, reported);
  },
});

function unkeptPromises(app: App, speaker: Agent): Unkept[] {
  const { instruction } = speaker;
  if (!instruction) return [];
  const agent = withDelegatedTools(app, speaker);
  return agent.tools.flatMap((tool) => {
    if (tool.kind === 'agent' || isBehindGate(app, agent, tool)) return [];
    const promise = promptRestriction(agent, tool, namesAbove(app, agent, tool));
    return promise && isUnkept(app, agent, tool, promise) ? [{ agent, tool, instruction, promise }] : [];
  });
}

/** A tool is named only with the promise that was made about it, and not where the instruction leaves open which are meant. */
function whatItSays(cases: Unkept[]): string {
  const under = (...kinds: Restriction[]): Tool[] =>
    cases.filter(({ promise }) => kinds.includes(promise)).map(({ tool }) => tool);
  const confirmed = quotedNames(under('confirmation')) || (under('some-confirmation').length > 0 ? 'acting' : '');
  const restricted = quotedNames(under('request', 'identity', 'ceiling', 'restriction'));
  return listed(
    [
      confirmed && `promises confirmation before ${confirmed}`,
      under('verification').length > 0 ? "requires the user's identity to be verified first" : '',
      restricted && `restricts ${restricted}`,
    ].filter(Boolean),
  );
}

/** The model reads a description as it does an instruction. One finding covers all the tools that make a like promise. */
function* promisesInDescriptions(app: App, reported: Tool[]): Iterable<Report> {
  const cases = app.agents.flatMap((agent) =>
    agent.tools.flatMap((tool) => {
      const promise = reported.some(({ name }) => name === tool.name) ? undefined : describedRestriction(agent, tool);
      // The sentence describes the tool's own flag. That the model can set it is the finding of `self-approval`.
      if (promise === 'confirmation' && approvalConditions(tool).some((name) => !name.startsWith('state.'))) return [];
      return isUnkept(app, agent, tool, promise) ? [{ tool, asks: promise === 'confirmation' }] : [];
    }),
  );
  for (const asks of [true, false]) {
    const tools = cases.filter((each) => each.asks === asks).map(({ tool }) => tool);
    const [tool] = tools;
    if (!tool) continue;
    yield {
      message: `The description of ${quotedNames(tools)} ${asks ? 'promises confirmation' : 'restricts its use'}, and no code enforces it. A prompt is not a control: ${adviceOn(app, 'enforce-in-code')}.`,
      at: tool.definition,
      subject: 'description',
      related: tools.flatMap((each) => traceTo(each)),
      confidence: 'medium',
      tool,
    };
  }
}

/** A coordinator makes promises about what its sub-agents do. Those that they make themselves are reported there. */
function withDelegatedTools(app: App, agent: Agent): Agent {
  const delegated = agentsBelow(app, agent).flatMap((child) => {
    const tools = child.tools.filter((tool) => !promptRestriction(child, tool));
    // Further down, only the agents that the instruction names are meant.
    const isNamed = (tool: Tool): boolean =>
      namesAbove(app, agent, tool).some((name) => name.includes('_') && agent.instruction?.text.includes(name));
    const isDirect = agent.subAgents.includes(child.id) || agent.tools.some(({ runs }) => runs.includes(child.id));
    return isDirect ? tools : tools.filter(isNamed);
  });
  return { ...agent, tools: [...agent.tools, ...delegated] };
}

/** A coordinator that makes the same promise shares the finding. */
function promisesAbove(app: App, agent: Agent, tool: Tool): Note[] {
  return app.agents.flatMap((parent) =>
    parent.instruction &&
    ((parent.handsTo.includes(agent.id) && parent.subAgents.includes(agent.id)) ||
      parent.tools.some(({ runs }) => runs.includes(agent.id))) &&
    promptRestriction({ ...parent, tools: [...parent.tools, ...agent.tools] }, tool)
      ? [{ at: parent.instruction.at, message: `The instruction of '${parent.name}' says so too` }]
      : [],
  );
}

/** Its sub-agents and the agents that its tools run, and theirs in turn. */
function agentsBelow({ agents }: App, top: Agent): Agent[] {
  const found = new Set([top]);
  for (const { subAgents, tools } of found) {
    const ids = [...subAgents, ...tools.flatMap(({ runs }) => runs)];
    for (const agent of agents) if (ids.includes(agent.id)) found.add(agent);
  }
  return [...found].filter(({ id }) => id !== top.id);
}

function leadsTo(app: App, agent: Agent, id: string): boolean {
  return agent.id === id || agentsBelow(app, agent).some((each) => each.id === id);
}

/** The agents between this one and a tool that it delegates. */
function namesAbove(app: App, agent: Agent, { agentId }: Tool): string[] {
  if (agentId === agent.id) return [];
  return agentsBelow(app, agent)
    .filter((child) => leadsTo(app, child, agentId))
    .map(({ name }) => name);
}

function isUnkept(app: App, agent: Agent, tool: Tool, promise: Restriction | undefined): boolean {
  const { authority, effects } = tool;
  const isUnchecked = authority === 'prompt-only' || authority === 'none';
  const isUnguarded = !hasCheck({ ...tool, effects: [] });
  switch (promise) {
    case undefined:
      return false;
    case 'some-confirmation':
      // Where some tools are gated, a vague promise is most likely about those.
      return (
        !KEEPS_NOTES.test(tool.name) &&
        isUnkept(app, agent, tool, 'confirmation') &&
        (cannotBeUndone(tool) || !agent.tools.some(({ gate }) => gate.kind === 'human'))
      );
    case 'confirmation':
    case 'request':
      return tool.gate.kind === 'none' && !commitsApart(agent) && (tool.kind === 'toolset' || likelyActs(app, tool));
    case 'verification':
    case 'identity':
      // A test of an ordinary argument cannot tell who is asking.
      return (
        isUnchecked &&
        isUnguarded &&
        tool.tests.length === 0 &&
        !effects.some(({ conditions }) => conditions?.some((name) => PROVES_RIGHTS.test(name)))
      );
    case 'ceiling':
      return (
        (isUnchecked && !hasCheck(tool)) ||
        (isUnguarded && effects.some(({ flows }) => flows?.some(({ sink }) => sink === 'quantity')))
      );
    case 'restriction':
      return isUnchecked && !hasCheck(tool);
  }
}

/** The model only proposes, and a step that it cannot call commits. The code between the two may well ask. */
function commitsApart({ tools }: Agent): boolean {
  return (
    tools.some(({ kind, name }) => kind !== 'step' && /^(propose|stage|prepare|draft|preview)_/i.test(name)) &&
    tools.some(
      ({ kind, name, legs }) => kind === 'step' && legs.includes('C') && /commit|confirm|approved|pending/i.test(name),
    )
  );
}

/** A gate on a tool that runs an agent stands before all that the agent does. */
function isBehindGate(app: App, agent: Agent, { agentId }: Tool): boolean {
  return (
    agentId !== agent.id &&
    app.tools.some(
      ({ runs, gate }) =>
        gate.kind !== 'none' && app.agents.some((run) => runs.includes(run.id) && leadsTo(app, run, agentId)),
    )
  );
}

function hasCheck({ gate, effects }: Tool): boolean {
  return (
    gate.kind !== 'none' ||
    gate.why.includes('checks calls') ||
    effects.some(({ conditions = [] }) => conditions.length > 0)
  );
}

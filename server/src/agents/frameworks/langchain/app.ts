// Finds the entry agents, and builds each one's app.
import type { Agent, App, Framework, Note, Tool } from '../../../../../rules/facts';
import type { FrameworkModel } from '../../../../../rules/models/schema';
import type { Instance } from '../../../python/values';
import type { Project } from '../../adapter';
import { settleTools } from '../../authority';
import { setUpControls } from '../../controls/set-up';
import { fieldOf, instancesIn } from '../../fields';
import { lenientChecks } from '../../lenient-checks';
import { keptReplies } from '../../kept-replies';
import { checkRuleOfTwo } from '../../rule-of-two';
import { inheritLegs, toolOf } from '../../tool-facts';
import { graphInputs } from './inputs';
import { launchesOf, sharedThreads, startsOf } from './launches';
import { callLimitOf, limitControls } from './limits';
import { lostTools } from './lost-tools';
import { instructionAtStart, nodePromptsOf, secretsAtStart } from './node-prompts';
import { isGraph, ownSymbol } from './objects';
import { placeAgents, plain } from './placement';
import type { AgentReading } from './reading';
import { Roster } from './roster';
import { settleStoredText } from './stored-text';
import { tracing } from './tracing';

export function readApps(project: Project): App[] {
  const roster = new Roster(project);
  const entries = roster.entries();
  const apps = entries.map((entry) => roster.reach(entry));
  for (const reading of new Set(apps.flat())) {
    const [own, ...below] = roster.reach(reading).flatMap(({ graph }) => graph ?? []);
    if (own && reading.graph)
      reading.nodePrompts = nodePromptsOf({ ...own, below: below.flatMap(({ nodes }) => nodes) });
  }
  settleStoredText(project.runtime, apps);
  return entries.map((entry) => buildApp(project, roster, entry));
}

function buildApp(project: Project, roster: Roster, entry: AgentReading): App {
  const { runtime } = project;
  const readings = roster.reach(entry);
  const starts = startsOf(project, roster.copiesOf(entry), entry);
  const { gateOf, callers, faults } = placeAgents(project, roster, entry, starts);
  const idsOf = (agents: Instance[]): string[] => [...new Set(agents.map((agent) => roster.idOf(roster.read(agent))))];
  const agents = readings.map((reading): Agent => {
    const { name, nameNote, instance, stateWrites, newToolGate } = reading;
    const atStart = reading === entry ? instructionAtStart(starts.runs) : undefined;
    const instruction = reading.instruction ?? atStart;
    // The caller's system message is sent beside the agent's own, and matters for what was read into it.
    const nodePrompts =
      reading.instruction && atStart?.reads.length
        ? [...(reading.nodePrompts ?? []), { ...atStart, node: name, offers: reading.tools.map((tool) => tool.name) }]
        : reading.nodePrompts;
    const id = roster.idOf(reading);
    const called = reading.tools.flatMap(({ children }) => children.map(({ agent }) => agent));
    const members = reading.members.map(({ agent }) => agent);
    const peers = readings
      .filter(({ team, members: all }) => team === 'swarm' && all.some(({ agent }) => roster.read(agent) === reading))
      .flatMap((swarm) => swarm.members.map(({ agent }) => agent));
    const caller = callers.get(reading);
    const tools = reading.tools.map((tool): Tool => {
      const runs = tool.children
        .flatMap(({ agent }) => roster.reach(roster.read(agent)))
        .map((each) => roster.idOf(each));
      const gate = plain(gateOf(reading, tool));
      const approvalSwitch =
        isGraph(entry.instance) || 'obstacle' in tool.approvalSwitch
          ? tool.approvalSwitch
          : { obstacle: `'${entry.name}' is not a graph, so a pause inside it cannot be resumed` };
      return toolOf(project, tool, { agentId: id, runs: [...new Set(runs)], gate, approvalSwitch });
    });
    return {
      ...{ id, name, nameNote, at: instance.site, tools, instruction, nodePrompts, stateWrites },
      compiledFrom: instancesIn(fieldOf(instance, 'builder')?.value)[0]?.site,
      mentions: readings.flatMap(({ members: all }) =>
        all.filter(({ agent }) => roster.read(agent) === reading).map(({ site }) => site),
      ),
      subAgents: idsOf([...members, ...called]),
      handsTo: idsOf([...(reading.team ? members : []), ...peers, ...called]).filter((other) => other !== id),
      supervises: reading.team === 'supervisor' ? idsOf(members) : undefined,
      calledBy: caller && roster.idOf(caller),
      newToolGate: newToolGate && plain(newToolGate),
      ...{ loopsWithoutLimit: false, unenforcedLimits: [], transfersAreGuarded: false },
    };
  });
  settleTools(agents);
  for (const tool of agents.toReversed().flatMap(({ tools }) => tools)) inheritLegs(tool, agents);

  for (const [index, reading] of readings.entries()) {
    const graph = agents[index] as Agent;
    const nodes = nodeAgents(graph, reading);
    graph.subAgents.push(...nodes.map(({ id }) => id));
    agents.push(...nodes);
  }

  const tools = agents.flatMap((agent) => agent.tools);
  const gaps = readings.flatMap((reading) => [...reading.gaps, ...lostTools(reading)]);
  const ruleOfTwo = checkRuleOfTwo({
    agents,
    ambient: [...graphInputs(project, entry.instance, starts), ...readings.flatMap(({ ambient }) => ambient)],
    gaps,
  });
  return {
    entry: agents[0] as Agent,
    agents,
    tools,
    launches: launchesOf(entry, starts),
    framework: frameworkOf(project, entry),
    callLimit: callLimitOf(project, entry, starts),
    controlTools: [],
    hookFaults: [...faults, ...lenientChecks(project)],
    controls: [
      ...limitControls(runtime, entry, readings.length === 1),
      ...setUpControls(runtime, agents, starts.served ? [] : starts.runs),
    ],
    hazards: [
      ...[...readings, ...tools].flatMap(({ hazards }) => hazards),
      ...sharedThreads(runtime, entry, starts),
      ...keptReplies(runtime, starts.runs, agents, ruleOfTwo),
      ...secretsAtStart(starts.runs),
      ...tracing(project),
    ],
    ruleOfTwo,
    unresolved: [
      ...gaps,
      ...tools.flatMap(({ name, unresolved }) =>
        unresolved.map(({ at, message }): Note => ({ at, message: `Tool '${name}': ${message}` })),
      ),
    ],
  };
}

/** A graph with one node that calls a model is that agent. Among several each is listed, and the graph keeps the tools. */
function nodeAgents(graph: Agent, { speakers, members }: AgentReading): Agent[] {
  return (speakers.length + members.length > 1 ? speakers : []).map(({ name, site }) => ({
    ...{ id: `${graph.id}/${name}`, name, at: site },
    ...{ tools: [], mentions: [], subAgents: [], handsTo: [], stateWrites: [] },
    ...{ loopsWithoutLimit: false, unenforcedLimits: [], transfersAreGuarded: false },
  }));
}

function frameworkOf(project: Project, { instance }: AgentReading): Framework {
  const model = ownSymbol(instance)?.framework as FrameworkModel;
  return {
    id: model.id,
    title: model.title,
    ...project.versionOf(model, instance.site.path),
    approvalSwitch: model.approvalSwitch,
    conventions: model.conventions,
    toolFilter: 'a filter on what get_tools() returns',
    captureAdvice: 'Set LANGSMITH_HIDE_INPUTS and LANGSMITH_HIDE_OUTPUTS to true.',
    policyObstacle: `the policy is a plugin for Google ADK, and this is a ${model.title} app`,
  };
}

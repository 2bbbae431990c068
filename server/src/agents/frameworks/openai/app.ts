import { posix } from 'node:path';
import type { Agent, App, Control, Framework, Launch, StateWrite } from '../../../../../rules/facts';
import type { FrameworkCall } from '../../../flow/observation';
import type { Project } from '../../adapter';
import { settleTools } from '../../authority';
import { setUpControls } from '../../controls/set-up';
import { siteKey } from '../../fields';
import { keptReplies } from '../../kept-replies';
import { checkRuleOfTwo } from '../../rule-of-two';
import { inheritLegs, toolOf } from '../../tool-facts';
import { type ApprovalLoop, approvalLoops, readsInterruptions } from './approval-loops';
import { bringsThirdPartyText } from './context';
import { heardBy } from './conversation';
import { AgentGraph } from './graph';
import { withLenientChecks } from '../../lenient-checks';
import { guardrailSignatureFaults } from './guardrail-signatures';
import { guardrailFaults } from './guardrails';
import { hookControls } from './hooks';
import { isAgent, SDK } from './model';
import type { AgentNode } from './nodes';
import { Placement } from './placement';
import { callLimitOf, recordOf, sharedSessions } from './runs';
import type { SdkTool } from './tools';
import { type Tracing, tracingOf } from './tracing';

export function readApps(project: Project): App[] {
  if (!project.runtime.instances.some(isAgent)) return [];
  const graph = new AgentGraph(project);
  const loops = approvalLoops(project.runtime);
  const entries = graph.entries();
  const tracing = tracingOf(project, graph, entries);
  return entries.map((entry) => buildApp(project, graph, entry, loops, tracing(entry)));
}

function buildApp(project: Project, graph: AgentGraph, entry: AgentNode, loops: ApprovalLoop[], tracing: Tracing): App {
  const { runtime } = project;
  const nodes = graph.reach(entry);
  const framework = frameworkAt(project, entry.instance.site.path);
  const agentsFrom = (start: AgentNode): Agent[] => {
    const placement = new Placement(runtime, graph, start, loops);
    return graph.reach(start).map((node) => toAgent(project, graph, node, graph.reach(start), placement));
  };
  const agents = agentsFrom(entry);
  settleTools(agents);
  const tools = agents.flatMap((agent) => agent.tools);
  for (const tool of tools.toReversed()) inheritLegs(tool, agents);

  const runs = nodes.flatMap((node) => graph.runsOf(node));
  const heard = heardBy(project, graph, entry, (node) => agentsFrom(node)[0]?.tools ?? []);
  const gaps = [...nodes.flatMap((node) => node.gaps), ...heard.gaps];
  const controls = [
    ...hookControls(runtime, nodes, runs),
    ...nodes.flatMap((node) => node.tools.flatMap((tool) => tool.controls ?? [])),
    ...setUpControls(runtime, agents, runs),
  ];
  const has = (kind: Control['kind']): boolean => controls.some((each) => each.kind === kind && each.isEverywhere);
  const launchOf = (run: FrameworkCall): Launch => ({
    kind: 'runner',
    description: `the run in ${posix.basename(run.site.path)}`,
    at: run.site,
    resumable: true,
    plugins: [],
    record: recordOf(run),
    ignoresApprovals: !readsInterruptions(runtime, run),
    pluginsRecord: tracing.isOn || has('records-calls'),
  });
  const ruleOfTwo = checkRuleOfTwo({ agents, ambient: heard.ambient, gaps });
  return {
    entry: agents[0] as Agent,
    agents,
    tools,
    launches: [...new Map(runs.map((run) => [siteKey(run.site), launchOf(run)])).values()],
    framework,
    callLimit: callLimitOf(runs, framework.version),
    controlTools: [],
    hookFaults: [
      ...withLenientChecks(project, guardrailFaults(runtime, graph, entry, tools, framework.version)),
      ...guardrailSignatureFaults(runtime, nodes),
    ],
    controls,
    hazards: [
      ...[...nodes, ...tools].flatMap(({ hazards }) => hazards),
      ...sharedSessions(runtime, runs),
      ...keptReplies(runtime, runs, agents, ruleOfTwo),
      ...tracing.hazards,
    ],
    ruleOfTwo,
    unresolved: [
      ...gaps,
      ...tools.flatMap(({ name, unresolved }) =>
        unresolved.map(({ at, message }) => ({ at, message: `Tool '${name}': ${message}` })),
      ),
    ],
  };
}

function toAgent(project: Project, graph: AgentGraph, node: AgentNode, all: AgentNode[], placement: Placement): Agent {
  const id = graph.idOf(node);
  const idsOf = (nodes: AgentNode[]): string[] => [...new Set(nodes.map((each) => graph.idOf(each)))];
  const delegates = [...graph.handoffsOf(node), ...graph.childrenOf(node.tools)].filter((each) => each !== node);
  const runsUnder = (tools: AgentNode['tools']): AgentNode[] =>
    graph.childrenOf(tools).flatMap((each) => graph.reach(each));
  const isInMainRun = graph.closure(all.slice(0, 1), () => []).includes(node);
  const caller = isInMainRun ? undefined : all.find(({ tools }) => runsUnder(tools).includes(node));
  return {
    id,
    name: node.name,
    nameNote: node.nameNote,
    at: node.instance.site,
    mentions: all.flatMap(({ handoffs }) =>
      handoffs.filter(({ agent }) => graph.nodeOf(agent) === node).map(({ site }) => site),
    ),
    // A handoff back to an agent that came earlier is a transfer, and does not make that agent a child.
    subAgents: idsOf(delegates.filter((each) => all.indexOf(each) > all.indexOf(node))),
    tools: node.tools.map((spec) =>
      toolOf(project, withThirdPartyWrites(graph, spec), {
        agentId: id,
        runs: idsOf(runsUnder([spec])),
        ...placement.useOf(node, spec),
      }),
    ),
    calledBy: caller && graph.idOf(caller),
    loopsWithoutLimit: false,
    instruction: node.instruction,
    stateWrites: [],
    handsTo: idsOf(delegates),
    unenforcedLimits: [],
    transfersAreGuarded: false,
    newToolGate: { kind: 'none', why: 'needs_approval defaults to False' },
  };
}

/** The reply of an agent that the tool runs can repeat whatever that agent read. */
function withThirdPartyWrites(graph: AgentGraph, tool: SdkTool): SdkTool {
  const reads = ({ tools }: AgentNode): boolean => tools.some(({ effects }) => effects.some(bringsThirdPartyText));
  const writes = (tool.keptTexts ?? [])
    .filter(
      ({ isThirdParty, speakers }) =>
        isThirdParty ||
        tool.children.some(({ agent }) => speakers.includes(agent) && graph.reach(graph.nodeOf(agent)).some(reads)),
    )
    .map(({ key, at }): StateWrite => ({
      key,
      at,
      lifetime: 'conversation',
      holds: { chosen: false, untrusted: true },
    }));
  return writes.length > 0 ? { ...tool, stateWrites: [...tool.stateWrites, ...writes] } : tool;
}

function frameworkAt(project: Project, path: string): Framework {
  const { id, title, approvalSwitch, conventions } = SDK;
  return {
    ...{ id, title, approvalSwitch, conventions },
    ...project.versionOf(SDK, path),
    toolFilter: 'tool_filter, or allowed_tools for a hosted server',
    captureAdvice: 'Pass RunConfig(trace_include_sensitive_data=False), or call set_tracing_disabled(True).',
    policyObstacle: `the ${title} asks tool by tool`,
  };
}

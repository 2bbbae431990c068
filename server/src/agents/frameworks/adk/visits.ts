// Each place in which an app's agents can run, with the gate that each tool has there.
import type { Gate } from '../../../../../rules/facts';
import type { Instance, Site } from '../../../python/values';
import type { Project } from '../../adapter';
import type { ToolSpec } from '../../tool-spec';
import type { GuardReader } from './guard-reader';
import { pluginGuards } from './guards';
import type { LaunchSpec } from './launches';
import type { AgentNode } from './nodes';
import { gateAt, type Placement, placeInsideTool, placeSubAgent } from './placement';

/** The agents of a project, each read once and with its id. */
export interface Graph {
  nodeOf(instance: Instance): AgentNode;
  idOf(node: AgentNode): string;
  /** The node and all that it can reach, parents first. */
  reach(node: AgentNode): AgentNode[];
}

export interface Visits {
  gates: Map<ToolSpec, Gate[]>;
  placements: Placement[];
  mentions: Site[];
  calledBy?: AgentNode;
  parent?: AgentNode;
}

const MAX_PLACEMENTS_PER_AGENT = 16;

/** Walks the app once for each way that it is started, and collects each tool's gate in each place. */
export function visitAll(
  { runtime }: Project,
  graph: Graph,
  entry: AgentNode,
  launches: LaunchSpec[],
  reader: GuardReader,
  version: string,
): Map<AgentNode, Visits> {
  const nodes = graph.reach(entry);
  const visits = new Map<AgentNode, Visits>(
    nodes.map((node) => [node, { gates: new Map(), placements: [], mentions: [] }]),
  );
  for (const { agent, site } of nodes.flatMap(({ listed }) => listed))
    visits.get(graph.nodeOf(agent))?.mentions.push(site);
  const guarded = launches.filter(({ plugins }) => pluginGuards(runtime, plugins).length > 0);
  const visit = (node: AgentNode, placement: Placement, above: AgentNode[], caller?: AgentNode): void => {
    const seen = visits.get(node);
    if (
      !seen ||
      above.includes(node) ||
      seen.placements.filter(({ launch }) => launch === placement.launch).length >= MAX_PLACEMENTS_PER_AGENT
    )
      return;
    seen.placements.push(placement);
    seen.calledBy ??= caller;
    if (above.at(-1)?.children.some((child) => graph.nodeOf(child) === node)) seen.parent ??= above.at(-1);
    for (const tool of node.tools) {
      const gate = explained(gateAt(runtime, reader, node, tool, placement), placement, guarded);
      seen.gates.set(tool, [...(seen.gates.get(tool) ?? []), gate]);
      for (const { agent, inheritsPlugins } of tool.children) {
        visit(
          graph.nodeOf(agent),
          placeInsideTool({ tool, name: tool.name, agentName: node.name }, gate, inheritsPlugins, placement),
          [...above, node],
          node,
        );
      }
    }
    for (const child of node.children.map((each) => graph.nodeOf(each)))
      visit(child, placeSubAgent(runtime, version, node, child, placement), [...above, node], caller);
  };
  for (const spec of launches.length > 0 ? launches : [undefined]) {
    visit(
      entry,
      { launch: spec?.launch, plugins: pluginGuards(runtime, spec?.plugins ?? []), outer: [], needsResumable: false },
      [],
    );
  }
  return visits;
}

/** Says so when a gate is missing because this launch drops the guarding plugins that another has. */
function explained(gate: Gate, { launch, plugins }: Placement, guarded: LaunchSpec[]): Gate {
  const isDropped =
    launch &&
    plugins.length === 0 &&
    (launch.loader?.droppedContainer ?? guarded.some((other) => other.launch !== launch));
  return gate.kind === 'none' && !gate.at && isDropped
    ? { ...gate, why: `its plugins are not loaded by ${launch.description}`, at: launch.at }
    : gate;
}

// The project's agents, each read once, and which of them are entries.
import { closure } from '../../../collections';
import type { FrameworkCall } from '../../../flow/observation';
import type { Instance } from '../../../python/values';
import type { Project } from '../../adapter';
import { AgentIndex, isCopyOfAny } from '../../agent-index';
import { fieldOf, siteKey } from '../../fields';
import { isAgent, SDK } from './model';
import { type AgentNode, readAgent } from './nodes';
import { agentsOf, runsIn } from './runs';
import { ToolReader } from './tools';

export class AgentGraph extends AgentIndex<AgentNode> {
  readonly nodes = new Set<AgentNode>();
  /** The runs that the app starts, as opposed to those inside its tools. */
  readonly runs: FrameworkCall[];
  private readonly readers = new Map<string, ToolReader>();
  private readonly readings = new Map<Instance, AgentNode>();

  constructor(project: Project) {
    super(project);
    const { instances, startUp } = project.runtime;
    // Reading a tool can import a module that builds more agents, so this list grows as it is read.
    for (const instance of instances)
      if (isAgent(instance)) for (const node of this.reach(this.nodeOf(instance))) this.nodes.add(node);
    const tools = [...this.nodes].flatMap((node) => node.tools);
    const nested = new Set(tools.flatMap(({ nestedRunners }) => nestedRunners.map(siteKey)));
    const children = new Set(tools.flatMap((tool) => this.childrenOf(tool.nestedRunners.length > 0 ? [tool] : [])));
    this.runs = runsIn(startUp).filter(
      (run) =>
        !nested.has(siteKey(run.site)) || agentsOf(run).some((agent) => !isCopyOfAny(this.nodeOf(agent), children)),
    );
  }

  protected read(instance: Instance): AgentNode {
    const known = this.readings.get(instance);
    if (known) return known;
    const { version } = this.project.versionOf(SDK, instance.site.path);
    const reader = this.readers.get(version) ?? new ToolReader(this.project.runtime, version);
    this.readers.set(version, reader);
    const node = readAgent(this.project.runtime, reader, instance);
    this.readings.set(instance, node);
    return node;
  }

  /** One factory may give the same agent delegates with different tools, so theirs count too. */
  protected shapeOf(node: AgentNode): string[] {
    // An agent that a tool's body builds is a new one at each reading, and the tool's place stands for it.
    const team = closure([node], ({ tools, handoffs }) =>
      [...handoffs, ...tools.flatMap(({ children, nestedRunners }) => (nestedRunners.length > 0 ? [] : children))].map(
        ({ agent }) => this.read(agent),
      ),
    );
    const below = [...team].slice(1).flatMap(ownShapeOf);
    return [...ownShapeOf(node), ...[...new Set(below)].map((part) => `below ${part}`)];
  }

  protected delegatesOf(node: AgentNode): AgentNode[] {
    return [...this.handoffsOf(node), ...this.childrenOf(node.tools)];
  }

  handoffsOf({ handoffs }: AgentNode): AgentNode[] {
    return handoffs.map(({ agent }) => this.nodeOf(agent));
  }

  childrenOf(tools: AgentNode['tools']): AgentNode[] {
    return tools.flatMap(({ children }) => children.map(({ agent }) => this.nodeOf(agent)));
  }

  /** What can be reached by handoffs, and through the tools that `through` picks. */
  closure(starts: AgentNode[], through: (node: AgentNode) => AgentNode['tools']): AgentNode[] {
    const found = new Set(starts);
    for (const node of found)
      for (const next of [...this.handoffsOf(node), ...this.childrenOf(through(node))]) found.add(next);
    return [...found];
  }

  runsOf(node: AgentNode): FrameworkCall[] {
    return this.runs.filter((run) => agentsOf(run).some((agent) => this.nodeOf(agent) === node));
  }

  /**
   * Those that nothing delegates to, and delegates that the app also runs on their own. Of agents that hand back and
   * forth, the one that is run, or hands off most.
   */
  entries(): AgentNode[] {
    const isRun = (node: AgentNode): number => Math.min(this.runsOf(node).length, 1);
    const candidates = [...this.nodes]
      .filter((node) => this.project.files.includes(node.instance.site.path))
      .filter((node) => isRun(node) || !(node.instance.isTemplate || this.isCopiedByHand(node)))
      .sort(
        (a, b) =>
          this.reach(b).length - this.reach(a).length || isRun(b) - isRun(a) || b.handoffs.length - a.handoffs.length,
      );
    const spares = new Set<AgentNode>();
    const inUse = (): Set<AgentNode> =>
      new Set(candidates.flatMap((node) => (spares.has(node) ? [] : this.reach(node).slice(isRun(node) ? 0 : 1))));
    let used = inUse();
    const covered = new Set<AgentNode>();
    const entries: AgentNode[] = [];
    for (const node of candidates) {
      const runsAlone = isRun(node) && !entries.some((entry) => this.reach(node).includes(entry));
      if (covered.has(node) && !runsAlone) continue;
      if (!used.has(node) && this.isSpareCopy(node, used)) {
        // What only a spare copy delegates to may be spare as well.
        spares.add(node);
        used = inUse();
        continue;
      }
      for (const each of this.reach(node)) covered.add(each);
      entries.push(node);
    }
    return entries;
  }

  /** An agent that is run has its name, its shape and one of its very lists, as after `Agent(tools=base.tools)`. */
  private isCopiedByHand(node: AgentNode): boolean {
    const sharesList = ({ instance }: AgentNode): boolean =>
      ['tools', 'handoffs', 'mcp_servers'].some((name) => {
        const list = fieldOf(node.instance, name)?.value;
        return list?.kind === 'list' && list.items.length > 0 && list === fieldOf(instance, name)?.value;
      });
    return (
      this.runs.every((run) => agentsOf(run).length > 0) &&
      [...this.nodes].some(
        (copy) =>
          copy.name === node.name &&
          copy.instruction?.text === node.instruction?.text &&
          sharesList(copy) &&
          this.runsOf(copy).length > 0 &&
          this.shapeOf(copy).join() === this.shapeOf(node).join(),
      )
    );
  }

  /** A factory that was run blindly too makes a vaguer twin of an agent that is in use. */
  private isSpareCopy(node: AgentNode, used: Set<AgentNode>): boolean {
    const toolsUnder = (top: AgentNode): AgentNode['tools'] => this.reach(top).flatMap(({ tools }) => tools);
    const known = [...used].filter((other) => isCopyOfAny(node, new Set([other]))).flatMap(toolsUnder);
    // A delegate with a tool that no twin's team has makes another conversation.
    const isNewBelow = (tool: AgentNode['tools'][number]): boolean =>
      tool.kind !== 'unresolved' && !node.tools.includes(tool) && !known.some(({ name }) => name === tool.name);
    return (
      isCopyOfAny(node, used) &&
      !toolsUnder(node).some(isNewBelow) &&
      node.tools.every(
        ({ name, kind }) =>
          kind === 'unresolved' || [...used].some((other) => other.tools.some((tool) => tool.name === name)),
      )
    );
  }
}

function ownShapeOf({ tools, handoffs }: AgentNode): string[] {
  return [
    ...tools.map(({ name, definition, ownGate, interrupts, children }) =>
      [
        name,
        siteKey(definition),
        ownGate?.kind,
        interrupts?.kind,
        ...children.map(({ agent }) => siteKey(agent.site)),
      ].join(),
    ),
    ...handoffs.map(({ agent }) => siteKey(agent.site)),
  ];
}

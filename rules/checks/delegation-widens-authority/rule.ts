import { type Agent, type App, defineRule, type Tool } from '../../api';
import { type Effect, isSamePlace, mayHaveLeg } from '../../facts';
import { isOpen, likelyActs, mayWithhold, powersGained, surestReader, traceTo } from '../../queries';
import { quotedNames } from '../../wording';

/** A way for untrusted text to reach an agent. */
interface Inlet {
  name: string;
  tool: Tool;
  isSure: boolean;
  /** The agents that fetch the text. Handing it back to them gains nothing. */
  through: string[];
}

export default defineRule({
  id: 'delegation-widens-authority',
  criterion: 'C1',
  severity: 'medium',
  *checkApp(app) {
    for (const agent of app.agents) {
      if (agent.unenforcedLimits.some(({ agents }) => powersGained(app, agent, agents).length > 0)) continue;
      const widening = inletsOf(app, agent)
        .map((inlet) => ({ inlet, gained: gainedBeyond(app, agent, inlet.through) }))
        .find(({ gained }) => gained.length > 0);
      if (!widening) continue;
      const { inlet, gained } = widening;
      const holders = app.agents
        .filter(({ id }) => gained.some(({ agentId }) => agentId === id))
        // Agents that the code leaves unnamed are known by the tools that run them.
        .map(
          (holder) =>
            (holder.name === agent.name && agent.tools.find(({ runs }) => runs.includes(holder.id))) || holder,
        );
      yield {
        message: `'${agent.name}' reads untrusted input with '${inlet.name}' and can delegate to ${quotedNames(holders)}, where nothing gates ${quotedNames(gained)}. Gate those tools, or keep it from delegating there.`,
        at: agent.at,
        subject: agent.name,
        related: [inlet.tool, ...gained.slice(0, 5)].flatMap((tool) => traceTo(tool).slice(1)),
        // One gate on each of these tools clears it for every agent that reaches them.
        source: gained[0] && { at: gained[0].registration, message: `Other agents can reach '${gained[0].name}' too` },
        variant: gained
          .map(({ name, registration: { path, start } }) => `${path} ${start} ${name}`)
          .sort()
          .join(),
        confidence: inlet.isSure && gained.some((tool) => likelyActs(app, tool)) ? undefined : 'low',
        tool: inlet.tool,
        fixes: ['narrow-delegation', 'enforce-rule-of-two'],
      };
    }
  },
});

/** The plainest first. An agent that another runs hands its text back as any tool does. */
function inletsOf(app: App, agent: Agent): Inlet[] {
  const own = agent.tools.filter(({ kind }) => kind !== 'agent');
  const reader = surestReader(own);
  const direct = reader ? [{ name: reader.name, tool: reader, isSure: true, through: [] }] : [];
  if (reader?.effects.some((effect) => effect.legs.includes('A') && !mayWithhold({ tool: reader, effect })))
    return direct;
  const readerAmong = (ids: string[]): Tool | undefined =>
    surestReader(app.tools.filter(({ agentId }) => ids.includes(agentId)));
  // One tool may run any of several agents, by name.
  const wrapped = agent.tools.flatMap((tool) =>
    agent.handsTo
      .filter((id) => tool.runs.includes(id))
      .map((id) => withDescendants(app, id))
      .filter((tree, _, trees) => !trees.some((other) => other.length > tree.length && other.includes(tree[0] ?? '')))
      .filter(readerAmong)
      .map((through) => ({ name: tool.name, tool, isSure: true, through })),
  );
  const workers = app.agents
    .filter(({ id }) => agent.supervises?.includes(id))
    .flatMap(({ id, name }) => {
      const tool = readerAmong([id]);
      return tool ? [{ name, tool, isSure: true, through: [id] }] : [];
    });
  const doubtful = own
    .filter(({ legs }) => legs.includes('A'))
    .map((tool) => ({ name: tool.name, tool, isSure: false, through: tool.runs }));
  const acts = ({ through }: Inlet): number =>
    Number(app.tools.some(({ agentId, legs }) => through.includes(agentId) && legs.includes('C')));
  return [...[...wrapped, ...workers].sort((a, b) => acts(a) - acts(b)), ...direct, ...doubtful];
}

/** The acting tools of those that it hands to, or failing that, of the agents that those run in turn. */
function gainedBeyond(app: App, agent: Agent, excluded: string[]): Tool[] {
  const receivers = receiversOf(agent).filter((id) => !excluded.includes(id));
  const below = new Set(receivers.filter((id) => agent.subAgents.includes(id)));
  for (const id of below) {
    const child = app.agents.find((each) => each.id === id);
    const open = child?.subAgents.filter((each) => !child.transfersAreGuarded || receiversOf(child).includes(each));
    for (const each of open ?? []) if (each !== agent.id && !excluded.includes(each)) below.add(each);
  }
  const isSeen = (id: string): boolean => !app.agents.some((each) => each.id === id && each.hasUnseenPowers);
  const [near = [], far = []] = [receivers, [...below]].map((ids) =>
    powersGained(app, agent, ids.filter(isSeen)).filter(
      (tool) =>
        tool.legs.includes('C') && tool.runs.length === 0 && !onlyWraps(tool, agent) && !onlyFetchesToo(tool, agent),
    ),
  );
  const likely = [near, far].map((tools) => tools.filter((tool) => likelyActs(app, tool)));
  return [...likely, near].find(({ length }) => length > 0) ?? [];
}

/** Another fetch gains nothing for an agent that already sends requests to any host by itself. */
function onlyFetchesToo(tool: Tool, { tools }: Agent): boolean {
  const isOwnFetch = ({ kind, chosenHost }: Effect): boolean => kind === 'request' && chosenHost === true;
  return (
    tools.some((own) => isOpen(own.gate.kind) && own.effects.some(isOwnFetch)) &&
    !mayHaveLeg(tool, 'B') &&
    tool.effects.every((effect) => effect.chosenHost === true || !mayHaveLeg(effect, 'C'))
  );
}

/** It acts only by calling functions that the agent already holds as ungated tools. */
function onlyWraps({ effects, unknownLegs }: Tool, { tools }: Agent): boolean {
  const held = tools.filter(({ gate }) => isOpen(gate.kind));
  const isHeld = (action: Effect): boolean => held.some((tool) => tool.effects.some((own) => endsAs(action, own)));
  const actions = effects.filter(({ legs }) => legs.includes('C'));
  return actions.length > 0 && !unknownLegs.includes('C') && actions.every(isHeld);
}

/** Its calls end with all of the other's, the first of which is in the body of the other's tool. */
function endsAs(outer: Effect, inner: Effect): boolean {
  const [ours = [], theirs = []] = [outer, inner].map(({ at, trace }) =>
    [...trace.map((step) => step.at), at].reverse(),
  );
  return (
    outer.does === inner.does &&
    ours.length > theirs.length &&
    theirs.every((place, index) => ours[index] && isSamePlace(place, ours[index]))
  );
}

function receiversOf({ transfersAreGuarded, handsPastGuardsTo = [], handsTo }: Agent): string[] {
  return transfersAreGuarded ? handsPastGuardsTo : handsTo;
}

function withDescendants({ agents }: App, top: string): string[] {
  const ids = new Set([top]);
  for (const id of ids) for (const child of agents.find((each) => each.id === id)?.subAgents ?? []) ids.add(child);
  return [...ids];
}

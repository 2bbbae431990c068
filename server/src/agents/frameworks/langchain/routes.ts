// Whether a graph can get from the model's call to the node that acts without a person's yes, found by walking it.
import type { Runtime } from '../../../flow/runtime';
import { watchForRaise } from '../../../python/branches';
import { pairsOf } from '../../../python/containers';
import { join } from '../../../python/join';
import {
  constant,
  lastSegment,
  literalsOf,
  NONE,
  optionsOf,
  type Site,
  type Slot,
  type Value,
} from '../../../python/values';
import { fieldOf, instancesIn } from '../../fields';
import { forEachAnswer } from './answers';
import { type Edge, END, nodeNames, START } from './builder';
import { callAsNode, type Updates } from './context';
import { type NodeReading, updatesIn } from './nodes';
import { isA } from './objects';
import { flagsSetByRequest } from './outside-decisions';
import { type GraphGate, questionGate } from './questions';
import { type Decide, holdsAnswer, inTrial, type Question, Session, watch } from './session';
import type { GraphTool } from './tools';

const MAX_VISITS = 100;

export interface Layout {
  nodes: NodeReading[];
  edges: Edge[];
}

export type Reach = 'alone' | 'among-others' | 'never';

interface Walk {
  /** For each way that leads to the action, the question last put on it. */
  arrivals: { question?: Question; from?: string }[];
  isUnsure: boolean;
}

/** `tool` is what the model calls. Without one, the action is the node's own code. */
export function routeGate(
  runtime: Runtime,
  layout: Layout,
  target: NodeReading,
  tool?: GraphTool,
): GraphGate | undefined {
  const askers = layout.nodes.filter(({ code }) =>
    code?.session.questions.some(({ isApproval }) => tool ?? isApproval),
  );
  const [asker] = askers;
  if (!asker) return undefined;
  const own = ownQuestion(runtime, target, tool);
  if (own?.kind === 'human' || askers.every((each) => each === target)) return own;

  const starts = tool ? producersIn(layout).map(({ name }) => name) : [START];
  const unclear: GraphGate = {
    kind: 'unknown',
    why: `the node '${asker.name}' asks, and the routes after it could not be followed`,
    at: asker.site,
  };
  if (starts.length === 0) return unclear;
  const flags = tool ? new Map<string, Slot>() : flagsSetByRequest(runtime, layout.nodes);
  const withFlagsOff = (): Walk => new Walker(runtime, layout, target, tool, () => undefined).from(starts, flags);
  if (flags.size > 0 && isRefusal(inTrial(runtime, target.site, withFlagsOff))) {
    const why = `the node '${asker.name}' asks first, and only a request sets '${[...flags.keys()].join("' or '")}'`;
    return { kind: 'human', why, at: asker.site, pauses: true };
  }
  const walk = (decide: Decide): Walk =>
    inTrial(runtime, target.site, () => new Walker(runtime, layout, target, tool, decide).from(starts));
  const { outcomes, isComplete } = forEachAnswer(runtime, walk, isRefusal);
  const arrivals = outcomes.flatMap((outcome) => outcome.arrivals);
  const asked = arrivals.find(({ question }) => question);
  const at = asked?.question?.path.at(-1);
  if (!asked?.question || !at) return arrivals.length > 0 ? own : unclear;
  const asks = `the node '${layout.nodes.find(({ code }) => code?.session.questions.some(({ path }) => path.at(-1)?.start === at.start))?.name ?? asker.name}'`;
  if (outcomes.some(isRefusal) && arrivals.every(({ question }) => question))
    return { kind: 'human', why: `${asks} asks first`, at, pauses: asked.question.pauses };
  if (!isComplete || outcomes.some(({ isUnsure }) => isUnsure)) return unclear;
  if (arrivals.some(({ question }) => !question))
    return { kind: 'conditional', why: `some routes go round ${asks}, which asks`, at };
  // A node can also refuse by rewriting the model's call, which a walk does not see.
  const isFixed = layout.edges.some(
    ({ from, to }) =>
      to?.includes(target.name) && askers.some(({ name }) => name === asked.from && from?.includes(name)),
  );
  const steers = askers.some(({ code }) => code?.jumps);
  if (isFixed && asked.question.isApproval && (outcomes.length === 1 || steers))
    return {
      kind: 'broken',
      why: `${asks} asks, but add_edge leads on to '${target.name}' whatever the answer is`,
      at,
    };
  return unclear;
}

/** Whether a call to a tool can get to a node that holds it: when it is the reply's only call, only beside others, or never. */
export function reachOf(runtime: Runtime, layout: Layout, target: NodeReading, tool: GraphTool): Reach {
  // Any node that may ask a model may be where the call comes from.
  const starts = layout.nodes
    .filter(
      ({ code, agents }) => agents.length > 0 || (code && (code.session.callsModel || code.step.unresolved.length > 0)),
    )
    .map(({ name }) => name);
  if (!nameToCall(tool) || starts.length === 0 || target.code || target.isUncertain) return 'alone';
  const arrives = (amongOthers: boolean): boolean => {
    const walk = (): Walk => new Walker(runtime, layout, target, tool, () => undefined, amongOthers).from(starts);
    return !isRefusal(inTrial(runtime, target.site, walk));
  };
  return arrives(false) ? 'alone' : arrives(true) ? 'among-others' : 'never';
}

function isRefusal({ arrivals, isUnsure }: Walk): boolean {
  return arrivals.length === 0 && !isUnsure;
}

/** A node that runs tools by hand, or acts itself, may put the question too. */
function ownQuestion(
  runtime: Runtime,
  { code, site, name, tools }: NodeReading,
  tool?: GraphTool,
): GraphGate | undefined {
  if (!code?.session.questions.length) return undefined;
  const toolName = nameToCall(tool);
  const prepare = (session: Session): Session =>
    Object.assign(session, { awaitsModel: Boolean(tool) && code.session.callsModelWithTools });
  const run = (): Value => callAsNode(runtime.machine, code.callee, toolName, new Map(), site);
  const session = prepare(new Session(toolName));
  inTrial(runtime, site, () => watch(runtime, session, site, run));
  return questionGate(
    runtime,
    {
      ...{ description: `the node '${name}'`, site, toolName, run, prepare },
      acts: ({ effects }, seen) =>
        tool && tools.length > 0 ? dispatches(seen, tool) : effects.some(({ legs }) => legs.includes('C')),
    },
    session.questions,
  );
}

function nameToCall(tool: GraphTool | undefined): string | undefined {
  return tool?.kind === 'toolset' || tool?.kind === 'unresolved' ? undefined : tool?.name;
}

function dispatches({ dispatched }: Session, { name }: GraphTool): boolean {
  return dispatched.some(
    ({ tool }) =>
      literalsOf(fieldOf(tool, 'name')?.value ?? NONE)?.every((each) => each === name || each === null) ?? true,
  );
}

/** The nodes in which the model may choose a call. */
function producersIn({ nodes }: Layout): NodeReading[] {
  const withTools = nodes.filter(({ code }) => code?.session.callsModelWithTools);
  return withTools.length > 0
    ? withTools
    : nodes.filter(({ code }) => code && (code.session.callsModel || code.step.unresolved.length > 0));
}

class Walker {
  private readonly walk: Walk = { arrivals: [], isUnsure: false };
  private starts: string[] = [];
  private visits = 0;

  constructor(
    private readonly runtime: Runtime,
    private readonly layout: Layout,
    private readonly target: NodeReading,
    private readonly tool: GraphTool | undefined,
    private readonly decide: Decide,
    private readonly amongOthers = false,
  ) {}

  from(starts: string[], state: Updates = new Map()): Walk {
    this.starts = starts;
    for (const name of starts) this.visit(name, [], state, undefined);
    return this.walk;
  }

  private visit(name: string, before: string[], state: Updates, earlier: Question | undefined): void {
    // Back at the model, the call under test is over.
    if (name === END || (before.length > 0 && this.starts.includes(name))) return;
    if (name === this.target.name && !this.turnsBack(state))
      return void this.walk.arrivals.push({ question: earlier, from: before.at(-1) });
    if (before.includes(name)) return;
    if (++this.visits > MAX_VISITS) return void (this.walk.isUnsure = true);
    const { machine } = this.runtime;
    const node = this.layout.nodes.find((each) => each.name === name);
    if (!node && name !== START)
      return void (this.walk.isUnsure ||= this.layout.nodes.some(({ isUncertain }) => isUncertain));

    const session = Object.assign(new Session(nameToCall(this.tool)), {
      awaitsModel: Boolean(this.tool) && before.length === 0,
    });
    const [result, alwaysRaises] = node?.code ? this.call(node.code.callee, session, state, node.site) : [NONE, false];
    if (alwaysRaises) return;
    const after = updatesIn(result, state);
    // What a model writes after the question is not what the person approved.
    const isRewritten = !this.tool && (session.callsModel || Boolean(node?.agents.length));
    const question =
      session.questions.find(({ isApproval }) => this.tool ?? isApproval) ?? (isRewritten ? undefined : earlier);
    const jumps = instancesIn(result).flatMap((each) => (isA(each, 'Command') && fieldOf(each, 'goto')) || []);
    const leaving = this.layout.edges.filter(({ from }) => from?.includes(name) ?? true);
    const next = [
      ...jumps.map(({ value, site }) => nodeNames(machine, value, site)),
      ...leaving.map((edge) => (edge.router ? this.route(edge, edge.router.value, after) : edge.to)),
      ...(node?.code?.step.unresolved.length && leaving.length === 0 && jumps.length === 0 ? [undefined] : []),
    ];
    if (next.includes(undefined)) this.walk.isUnsure = true;
    for (const each of new Set(next.flatMap((names) => names ?? [])))
      this.visit(each, [...before, name], after, question);
  }

  /** A node that acts may itself look at the decision that an earlier node left in the state. */
  private turnsBack(state: Updates): boolean {
    const { runtime, target, tool } = this;
    const { code, site } = target;
    if (!code || state.size === 0 || code.session.questions.length > 0) return false;
    const session = new Session(nameToCall(tool));
    const run = (): Value => callAsNode(runtime.machine, code.callee, session.toolName, state, site);
    const { effects, unresolved } = runtime.trial(() => watch(runtime, session, site, run, this.decide));
    const mayAct = effects.some(({ legs, unknownLegs }) => [...legs, ...unknownLegs].includes('C'));
    return (
      !mayAct && [unresolved, session.dispatched, session.invoked, session.agents].every(({ length }) => length === 0)
    );
  }

  private route({ routes, site }: Edge, router: Value, state: Updates): string[] | undefined {
    const { machine } = this.runtime;
    const isPrebuilt = router.kind === 'external' && lastSegment(router.path) === 'tools_condition';
    const [chosen] = isPrebuilt
      ? [join(['tools', END].map(constant))]
      : this.call(router, new Session(nameToCall(this.tool)), state, site);
    const keys = nodeNames(machine, chosen, site);
    const tables = optionsOf(routes).filter((option) => option.kind === 'dict');
    if (tables.length === 0) return keys ?? (routes && nodeNames(machine, routes, site));
    const rows = tables
      .flatMap(pairsOf)
      .filter(({ key }) => !keys || (nodeNames(machine, key, site)?.some((each) => keys.includes(each)) ?? true));
    // Looking the answer up in the map is a test of it.
    const isByAnswer = !keys && holdsAnswer(chosen);
    const taken = isByAnswer
      ? [rows.slice(0, -1).find(({ slot }) => this.decide(chosen, slot.site)) ?? rows.at(-1)]
      : rows;
    return nodeNames(machine, join(taken.flatMap((row) => row?.slot.value ?? [])), site);
  }

  private call(callee: Value, session: Session, state: Updates, site: Site): [Value, boolean] {
    const { machine } = this.runtime;
    let alwaysRaises = false;
    const run = (): Value => {
      const [value, raises] = watchForRaise(machine, () =>
        callAsNode(machine, callee, session.toolName, state, site, this.amongOthers),
      );
      alwaysRaises = raises && session.questions.length > 0;
      return value;
    };
    const { result } = watch(this.runtime, session, site, run, this.decide);
    if (!result) this.walk.isUnsure = true;
    return [result ?? NONE, alwaysRaises];
  }
}

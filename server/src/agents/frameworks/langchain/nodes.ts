// What each node of a graph does: the tools that it runs for the model, the agents that it starts, and its own effects.
import type { StateWrite } from '../../../../../rules/facts';
import { groupBy } from '../../../collections';
import { readsByOrigin } from '../../../flow/observation';
import { chosenByModel } from '../../../flow/parameters';
import type { Runtime } from '../../../flow/runtime';
import { backdate } from '../../../python/declared-types';
import { isObject } from '../../../python/handed-objects';
import { join } from '../../../python/join';
import { derivedFrom, isChosen, taintOf } from '../../../python/taint';
import {
  type Instance,
  isNone,
  optionsOf,
  type Single,
  type Site,
  type Slot,
  type Value,
} from '../../../python/values';
import type { Literal } from '../../../syntax/ast';
import { fieldOf, instancesIn, type Member, membersOf } from '../../fields';
import { fixedHostsIn } from '../../stored-urls';
import { definitionOf } from '../../tool-calls';
import type { GraphNode } from './builder';
import { callAsNode, type Updates } from './context';
import { hasRole, isA } from './objects';
import { inTrial, Session, watch } from './session';
import { type GraphTool, specOf, type ToolReader } from './tools';

export interface NodeReading extends GraphNode {
  site: Site;
  /** The ToolNodes that it is or calls. */
  toolNodes: Instance[];
  tools: GraphTool[];
  agents: Member[];
  /** For a node of the developer's own. */
  code?: {
    callee: Value;
    session: Session;
    step: GraphTool;
    updates: [string, Slot][];
    writes: StateWrite[];
    /** By key of the state, the origins of what it puts there. */
    stores: Map<string, Value[]>;
    jumps: boolean;
  };
}

/** Nodes are read a second time, once it is known which keys of the state hold what a model wrote, or an object. */
export function readNodes(runtime: Runtime, reader: ToolReader, nodes: GraphNode[]): NodeReading[] {
  const since = runtime.machine.heap.stamp();
  const readings = nodes.map((node) => readNode(runtime, reader, node, new Map()));
  const chosen = readings.flatMap(({ code }) => code?.writes ?? []).filter(({ holds }) => holds.chosen);
  const objects = objectsLeftBy(readings);
  for (const [, { value }] of objects) backdate(runtime.machine, value, since);
  const state = new Map([
    ...objects,
    ...chosen.map(({ key, at }): [string, Slot] => [key, { value: chosenByModel(key), site: at }]),
  ]);
  return readings.map((reading) => {
    const mayChange = objects.length > 0 || (state.size > 0 && reading.code?.step.effects.length);
    return reading.code && mayChange ? readNode(runtime, reader, reading, state) : reading;
  });
}

/** The keys in which nodes put nothing but objects, such as a client for a later node. */
function objectsLeftBy(readings: NodeReading[]): [string, Slot][] {
  const updates = readings.flatMap(({ code }) => code?.updates ?? []);
  return [...groupBy(updates, ([key]) => key)].flatMap(([key, same]): [string, Slot][] => {
    const values = same.flatMap(([, { value }]) => optionsOf(value)).filter((value) => !isNone(value));
    const { site } = same[0][1];
    return values.length > 0 && values.every(isObject) && !key.endsWith('messages')
      ? [[key, { value: join(values), site }]]
      : [];
  });
}

function readNode(runtime: Runtime, reader: ToolReader, node: GraphNode, state: Updates): NodeReading {
  const { machine } = runtime;
  const members = membersOf(machine, node.action);
  const toolNodes = members.flatMap(({ value }) =>
    value.kind === 'instance' && isA(value, 'ToolNode') ? [value] : [],
  );
  const agents = members.filter(({ value }) => hasRole(value, 'graph'));
  const tools = toolNodes.flatMap((value) => reader.read({ value, site: node.action.site, optional: false }));
  const others = members
    .filter(({ value }) => !isA(value, 'ToolNode') && !hasRole(value, 'graph'))
    .map(({ value }) => value);
  const [first] = others;
  const site = first?.kind === 'function' ? definitionOf(first) : node.action.site;
  if (!first) return { ...node, site, toolNodes, tools, agents };

  const callee: Value = others.length > 1 ? { kind: 'union', options: others } : first;
  const session = new Session();
  const { step, updates, writes, stores, jumps, dispatched } = inTrial(runtime, site, () => {
    const observation = watch(runtime, session, site, () => callAsNode(machine, callee, undefined, state, site));
    const listed = ({ tool, site: at }: Session['dispatched'][number]): Member => ({
      value: tool,
      site: at,
      optional: false,
    });
    const updates = [...updatesIn(observation.result, new Map())];
    return {
      step: {
        ...specOf(node.name, 'step', site, observation, session),
        registration: node.action.site,
        hookable: false,
      },
      updates,
      writes: updates.map(([key, slot]) => stateWrite(key, slot)),
      stores: new Map(updates.map(([key, { value }]) => [key, [derivedFrom(value)]])),
      jumps: instancesIn(observation.result).some((each) => isA(each, 'Command') && fieldOf(each, 'goto')),
      // Tools that the node builds are read now, while what they close over is as the node left it.
      dispatched: session.dispatched.flatMap((each) => reader.read(listed(each), !isA(each.tool, 'ToolNode'))),
    };
  });
  return {
    ...node,
    site,
    toolNodes: [...toolNodes, ...session.dispatched.map(({ tool }) => tool).filter((tool) => isA(tool, 'ToolNode'))],
    tools: [...tools, ...dispatched],
    agents: [...agents, ...step.children.map(({ agent }) => ({ value: agent, site, optional: false }))],
    code: { callee, session, step: { ...step, children: [] }, updates, writes, stores, jumps },
  };
}

/** The state after a node has returned a dict or a `Command`. A key that it may leave alone keeps its other values too. */
export function updatesIn(result: Value | undefined, before: Updates): Updates {
  const returned = optionsOf(result).flatMap((option) =>
    option.kind === 'instance' && isA(option, 'Command')
      ? fieldOf(option, 'update')
        ? optionsOf(fieldOf(option, 'update')?.value)
        : [option]
      : [option],
  );
  const after = new Map(before);
  const keys = returned.flatMap((option) => [...(keysSetBy(option)?.keys() ?? [])]);
  for (const key of new Set(keys)) {
    const slots = returned.map((option) => keysSetBy(option)?.get(key));
    const given = slots.filter((slot) => slot !== undefined);
    const isSure = slots.every((slot) => slot && !slot.optional);
    const old = before.get(String(key));
    const values = [...given, ...(old && !isSure ? [old] : [])].map(({ value }) => value);
    after.set(String(key), {
      value: join(values),
      site: (given[0] as Slot).site,
      optional: !isSure && (old?.optional ?? !old),
    });
  }
  return after;
}

/** A node whose state is a class may return an object of it, or the one that it was given. */
function keysSetBy(update: Single): ReadonlyMap<Literal, Slot> | undefined {
  if (update.kind === 'dict') return update.entries;
  return update.kind === 'instance' && !update.symbol ? update.fields : undefined;
}

function stateWrite(key: string, { value, site }: Slot): StateWrite {
  const untrusted = taintOf(value).some((origin) => readsByOrigin.get(origin)?.legs.includes('A'));
  return {
    key,
    at: site,
    lifetime: 'conversation',
    fixedHosts: fixedHostsIn(value),
    holds: { chosen: isChosen(value), untrusted },
  };
}

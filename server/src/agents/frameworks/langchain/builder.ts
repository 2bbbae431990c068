// A StateGraph as its builder's calls leave it.
import type { Runtime } from '../../../flow/runtime';
import { argumentAt, makeArguments, nameArguments } from '../../../python/arguments';
import { functionName } from '../../../python/attributes';
import { itemsOf } from '../../../python/containers';
import type { Machine } from '../../../python/machine';
import {
  type Arguments,
  constant,
  DATA,
  type Instance,
  lastSegment,
  optionsOf,
  type Site,
  type Slot,
  type Value,
} from '../../../python/values';
import { fieldOf, instancesIn, membersOf } from '../../fields';
import { isA, make, textField } from './objects';

export const START = '__start__';
export const END = '__end__';

/** Kept on the heap, so that a trial's additions are taken back and a branch's are optional. */
const PARTS = '<parts>';

export interface GraphNode {
  name: string;
  action: Slot;
  /** Only some paths add it, or its name is not known. */
  isUncertain: boolean;
}

export interface Edge {
  from?: string[];
  /** Undefined where a router decides, or a name could not be read. */
  to?: string[];
  router?: Slot;
  routes?: Value;
  site: Site;
}

export function callBuilder(
  runtime: Runtime,
  builder: Instance,
  method: string,
  args: Arguments,
  site: Site,
): Value | undefined {
  const { machine } = runtime;
  const add = (given: Arguments, ...names: string[]): Instance => {
    const part: Instance = { kind: 'instance', fields: nameArguments(given, names), site, born: machine.heap.stamp() };
    const earlier = builder.fields.get(PARTS)?.value;
    const items = [
      ...(earlier?.kind === 'list' ? earlier.items : []),
      { value: part, site, optional: !machine.heap.isCertain(builder) },
    ];
    machine.heap.assign(
      builder,
      'fields',
      new Map(builder.fields).set(PARTS, { value: machine.heap.list('list', items), site }),
    );
    return builder;
  };
  const edge = (from: Value, to: Value): Instance => add(makeArguments(site, [from, to]), 'start_key', 'end_key');
  const first = argumentAt(args, 0, 'key', 'nodes')?.value ?? DATA;
  switch (method) {
    case 'add_node':
      return add(args, 'node', 'action');
    case 'add_edge':
      return add(args, 'start_key', 'end_key');
    case 'add_conditional_edges':
      return add(args, 'source', 'path', 'path_map');
    case 'set_entry_point':
      return edge(constant(START), first);
    case 'set_finish_point':
      return edge(first, constant(END));
    case 'set_conditional_entry_point':
      return add(
        { ...args, positional: [{ value: constant(START), site }, ...args.positional] },
        'source',
        'path',
        'path_map',
      );
    case 'add_sequence': {
      const steps = itemsOf(machine, first, site).map((slot) =>
        slot.value.kind === 'list' ? slot.value.items : [slot],
      );
      const names = steps.map(([node]) => constant(nodeName(node?.value ?? DATA) ?? ''));
      for (const [index, positional] of steps.entries()) {
        add({ positional, keywords: new Map() }, 'node', 'action');
        if (index > 0) edge(names[index - 1] ?? DATA, names[index] ?? DATA);
      }
      return builder;
    }
    case 'compile': {
      const fields = nameArguments(args, ['checkpointer']).set('builder', { value: builder, site });
      return Object.assign(make(runtime, 'langgraph.CompiledStateGraph', fields, site), {
        moreFields: args.moreKeywords,
      });
    }
    default:
      return undefined;
  }
}

function nodeName(value: Value): string | undefined {
  const [only, ...others] = optionsOf(value);
  if (!only || others.length > 0) return undefined;
  if (only.kind === 'constant') return String(only.value);
  if (only.kind === 'function') return functionName(only);
  if (only.kind === 'external') return { START, END }[lastSegment(only.path)];
  if (only.kind !== 'instance') return undefined;
  const member = only.fields.get('_value_')?.value;
  return member
    ? nodeName(member)
    : (textField(only, 'name') ?? (isA(only, 'ToolNode') ? 'tools' : only.of?.definition.name));
}

/** The nodes that a value names, or undefined if it may name any. */
export function nodeNames(machine: Machine, value: Value, site: Site): string[] | undefined {
  const names = membersOf(machine, { value, site }).map((member) => {
    const sent =
      member.value.kind === 'instance' && isA(member.value, 'Send') ? fieldOf(member.value, 'node')?.value : undefined;
    return nodeName(sent ?? member.value);
  });
  return names.every((name) => name !== undefined) ? names : undefined;
}

export function partsOf(machine: Machine, builder: Instance): { nodes: GraphNode[]; edges: Edge[] } {
  const [nodes, edges]: [GraphNode[], Edge[]] = [[], []];
  for (const { value, optional } of membersOf(machine, builder.fields.get(PARTS))) {
    for (const { fields, site } of instancesIn(value)) {
      const namesIn = (slot: Slot | undefined): string[] | undefined => slot && nodeNames(machine, slot.value, site);
      const node = fields.get('node');
      const name = node && nodeName(node.value);
      // A node that is given first names itself, and LangGraph ignores the second argument.
      const isAction = optionsOf(node?.value).every((each) => each.kind === 'function' || isA(each, 'ToolNode'));
      if (node)
        nodes.push({
          name: name ?? 'node',
          action: isAction ? node : (fields.get('action') ?? node),
          isUncertain: optional || !name,
        });
      else
        edges.push({
          from: namesIn(fields.get('start_key') ?? fields.get('source')),
          to: namesIn(fields.get('end_key')),
          router: fields.get('path'),
          routes: fields.get('path_map')?.value,
          site,
        });
    }
  }
  return { nodes, edges };
}

// Which reads a key of a graph's state holds, as they came or in a model's words.
import type { Effect } from '../../../../../rules/facts';
import { doubtAsSource } from '../../../../../rules/queries';
import { speakersByOrigin } from '../../../flow/aftermath';
import type { Runtime } from '../../../flow/runtime';
import { taintOf } from '../../../python/taint';
import { variantsOf, withHoles } from '../../../python/text';
import { optionsOf, type Value } from '../../../python/values';
import { descendants, type SyntaxNode } from '../../../syntax/walk';
import { fieldOf, instancesIn, membersOf, textAt } from '../../fields';
import { withAuthors } from '../../inputs/authors';
import { readsIn } from '../../inputs/run-inputs';
import type { NodeReading } from './nodes';
import { entriesAt } from './objects';
import { TOOL_RESULT } from './session';
import type { GraphTool, ToolReader } from './tools';

/** A label, a flag or a number has no room for someone's text. */
const LABEL =
  /^(is|has|needs?|should)_|(^|_)(intent|route|next|category|type|status|score|grade|rating|count|language|sentiment|priority|decision|mode|level|confidence|id|agent|step|met|needed|approved)$/i;
/** The conversation also holds the user's words, and a node often takes only those. These keys stand for the rest too. */
const RETELLS =
  /summar|feedback|critique|reflection|review|recap|digest|notes|findings|research|analysis|evaluation|draft|report/i;
const CONVERSATION = /messages$/;
/** A template's input holds a list, which holds a message. */
const MESSAGE_DEPTH = 2;
/** A loop that picks one sender's messages, or one message, most often wants the user's question. */
const PICKS_MESSAGES = /human|["']user["']|\bbreak\b|\breturn\b/i;
const TAKES_RESULTS = /ToolMessage|["']tool["']/;

export interface Graph {
  runtime: Runtime;
  reader: ToolReader;
  nodes: NodeReading[];
  /** The states that the app starts it with. */
  inputs: Value[];
  /** The nodes of its subgraphs, which write to the keys that they share with it. */
  below: NodeReading[];
}

/** The reads behind what a node puts into a prompt. */
export function readsBehind(graph: Graph, node: NodeReading, values: Value[]): Effect[] {
  const keys = stateKeysIn(...values);
  const isTranscript =
    keys.some((key) => CONVERSATION.test(key)) && values.some(hasOwnWords) && joinsConversation(graph.runtime, node);
  return [...readsHeldBy(graph, node, values), ...readsKeptIn(graph, keys), ...(isTranscript ? allResults(graph) : [])];
}

export function sendsConversation({ code, agents }: NodeReading): boolean {
  const shown = code?.session.shown.flatMap((value) => withContents(value)) ?? [];
  return agents.length > 0 || stateKeysIn(...shown).some((key) => CONVERSATION.test(key));
}

/** A node that is read a second time gets what a model wrote as that model's choice, under the key's name. */
function stateKeysIn(...values: Value[]): string[] {
  return taintOf(...values).flatMap((origin) => {
    const { kind, name } = origin;
    const [first, second] = name.split('.');
    // A graph that a node runs returns its state.
    const isState = kind === 'state' || speakersByOrigin.get(origin.root ?? origin)?.fields.has('builder') === true;
    return (isState ? second : kind === 'model' && first) || [];
  });
}

/** A model's reply can repeat whatever it was shown, so this follows the keys back from node to node. */
function readsKeptIn(graph: Graph, wanted: string[]): Effect[] {
  const keys = new Set(wanted);
  const reads: Effect[] = [];
  for (const key of keys) {
    const holdsProse = !LABEL.test(key) && !CONVERSATION.test(key);
    if (holdsProse)
      reads.push(...readsIn(...graph.inputs.flatMap((input) => entriesAt(input, key)).map(({ value }) => value)));
    for (const node of [...graph.nodes, ...graph.below]) {
      const { code } = node;
      if (!code) continue;
      const stored = code.stores.get(key) ?? [];
      reads.push(...(holdsProse ? readsHeldBy(graph, node, stored) : readsIn(...stored)));
      if (!holdsProse) continue;
      for (const source of stateKeysIn(...stored)) if (!CONVERSATION.test(source)) keys.add(source);
      if (!code.writes.some((write) => write.key === key && write.holds.chosen)) continue;
      const shown = code.session.shown.flatMap((value) => withContents(value));
      reads.push(...readsHeldBy(graph, node, shown));
      for (const source of stateKeysIn(...shown))
        if (!CONVERSATION.test(source)) keys.add(source);
        else if (RETELLS.test(key)) reads.push(...allResults(graph));
    }
  }
  return reads;
}

/** What the node read itself, what the tools that it ran returned, and what those of an agent that it asked did. */
function readsHeldBy({ runtime, reader }: Graph, node: NodeReading, values: Value[]): Effect[] {
  const origins = taintOf(...values);
  const asked = origins
    .flatMap((origin) => speakersByOrigin.get(origin.root ?? origin) ?? [])
    .flatMap((agent) => membersOf(runtime.machine, fieldOf(agent, 'tools')))
    .flatMap((member) => reader.read(member));
  const run = origins.includes(TOOL_RESULT) ? namedIn(node) : [];
  return [...readsIn(...values), ...resultsOf(runtime, [...run, ...asked])];
}

/** A node that mentions some of its tools most likely keeps only their results. */
function namedIn(node: NodeReading): GraphTool[] {
  const literals = bodyOf(node).flatMap((each) => (each.kind === 'literal' ? [each.value] : []));
  const named = node.tools.filter(({ name }) => literals.includes(name));
  return named.length > 0 ? named : node.tools;
}

/** A message whose whole text is another's is only a copy of that one. */
function hasOwnWords(value: Value): boolean {
  return variantsOf(value).some((parts) => /\w/.test(withHoles(parts)));
}

/** Whether the node goes through all messages, and not only the user's. */
function joinsConversation(runtime: Runtime, node: NodeReading): boolean {
  return bodyOf(node).some((each) => {
    if (each.kind !== 'for' && each.kind !== 'comprehension') return false;
    const loop = textAt(runtime, { path: node.site.path, start: each.start, end: each.end });
    const readsEach = /\bin [^\n]{0,40}messages\b/.test(loop) && /\bcontent\b/.test(loop);
    const buildsText = (each.kind === 'comprehension' || /\.append\(|\+=/.test(loop)) && !/Message\(/.test(loop);
    return readsEach && buildsText && (TAKES_RESULTS.test(loop) || !PICKS_MESSAGES.test(loop));
  });
}

function bodyOf({ code }: NodeReading): SyntaxNode[] {
  return code?.callee.kind === 'function' ? descendants((code.callee.wraps ?? code.callee).definition.body) : [];
}

/** A library's object carries no origins of its own, so a message's content is taken out of it. */
function withContents(value: Value, depth = MESSAGE_DEPTH): Value[] {
  const inner = optionsOf(value).flatMap((option) => {
    if (option.kind === 'instance') return option.fields.get('content')?.value ?? [];
    const slots = option.kind === 'list' ? option.items : option.kind === 'dict' ? [...option.entries.values()] : [];
    return depth > 0 ? slots.flatMap((slot) => withContents(slot.value, depth - 1)) : [];
  });
  return [value, ...inner];
}

/** An agent that a node runs retells what its tools return, if the node adds to the conversation. */
function allResults({ runtime, reader, nodes }: Graph): Effect[] {
  const retold = nodes
    .filter(({ code }) => code?.updates.some(([key]) => CONVERSATION.test(key)))
    .flatMap(({ agents }) => agents.flatMap(({ value }) => instancesIn(value)))
    .flatMap((agent) => membersOf(runtime.machine, fieldOf(agent, 'tools')))
    .flatMap((member) => reader.read(member));
  return resultsOf(runtime, [...nodes.flatMap(({ tools }) => tools), ...retold]);
}

function resultsOf(runtime: Runtime, tools: GraphTool[]): Effect[] {
  return tools
    .flatMap(({ effects, name }) => withAuthors(runtime, effects, name))
    .filter(({ legs, confidence }) => legs.includes('A') && confidence !== 'low')
    .sort((a, b) => doubtAsSource(a) - doubtAsSource(b));
}

// Which reads a key of a graph's state holds, as they came or in a model's words.
import type { Effect } from '../../../../../rules/facts';
import { doubtAsSource } from '../../../../../rules/queries';
import type { Runtime } from '../../../flow/runtime';
import { taintOf } from '../../../python/taint';
import { optionsOf, type Value } from '../../../python/values';
import { withAuthors } from '../../inputs/authors';
import { readsIn } from '../../inputs/run-inputs';
import type { NodeReading } from './nodes';

/** A label, a flag or a number has no room for someone's text. */
const LABEL =
  /^(is|has|needs?|should)_|(^|_)(intent|route|next|category|type|status|score|grade|rating|count|language|sentiment|priority|decision|mode|level|confidence|id|agent|step|met|needed|approved)$/i;
/** The conversation also holds the user's words, and a node often takes only those. These keys stand for the rest too. */
const RETELLS =
  /summar|feedback|critique|reflection|review|recap|digest|notes|findings|research|analysis|evaluation|draft|report/i;
const CONVERSATION = /messages$/;
/** A template's input holds a list, which holds a message. */
const MESSAGE_DEPTH = 2;

/** A node that is read a second time gets what a model wrote as that model's choice, under the key's name. */
export function stateKeysIn(...values: Value[]): string[] {
  return taintOf(...values).flatMap(({ kind, name }) => {
    const [first, second] = name.split('.');
    return (kind === 'state' ? second : kind === 'model' && first) || [];
  });
}

/** A model's reply can repeat whatever it was shown, so this follows the keys back from node to node. */
export function readsKeptIn(runtime: Runtime, nodes: NodeReading[], wanted: string[]): Effect[] {
  const codes = nodes.flatMap(({ code }) => code ?? []);
  const keys = new Set(wanted);
  const reads: Effect[] = [];
  for (const key of keys)
    for (const { stores, writes, session } of codes) {
      reads.push(...(stores.get(key) ?? []));
      if (LABEL.test(key) || CONVERSATION.test(key)) continue;
      if (!writes.some((write) => write.key === key && write.holds.chosen)) continue;
      const shown = session.shown.flatMap((value) => withContents(value));
      reads.push(...readsIn(...shown));
      for (const source of stateKeysIn(...shown))
        if (!CONVERSATION.test(source)) keys.add(source);
        else if (RETELLS.test(key)) reads.push(...toolResults(runtime, nodes));
    }
  return reads;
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

function toolResults(runtime: Runtime, nodes: NodeReading[]): Effect[] {
  return nodes
    .flatMap(({ tools }) => tools.flatMap(({ effects, name }) => withAuthors(runtime, effects, name)))
    .filter(({ legs, confidence }) => legs.includes('A') && confidence !== 'low')
    .sort((a, b) => doubtAsSource(a) - doubtAsSource(b));
}

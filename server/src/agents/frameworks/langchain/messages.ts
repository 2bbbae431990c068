// A node can refuse a call by adding a message after it, which the router that follows then sees as the last.
import { isExact } from '../../../python/containers';
import type { Machine } from '../../../python/machine';
import {
  type Arguments,
  constant,
  DATA,
  lastSegment,
  optionsOf,
  type Single,
  type Slot,
  stringsOf,
  type Value,
} from '../../../python/values';
import { plainObject } from '../../tool-calls';

const ADDED = 'langchain_core.AddedMessage';
const TYPE_OF_CLASS = new Map([
  ['AIMessage', 'ai'],
  ['HumanMessage', 'human'],
  ['SystemMessage', 'system'],
  ['ToolMessage', 'tool'],
]);
const TYPE_OF_ROLE = new Map([
  ['assistant', 'ai'],
  ['user', 'human'],
  ['system', 'system'],
  ['tool', 'tool'],
]);

/** The type of the message that an update is sure to end on, if that message calls no tool. */
export function closingType(update: Slot | undefined): string | undefined {
  if (!update || update.optional) return undefined;
  const types = optionsOf(update.value).flatMap((option) => {
    const last = option.kind === 'list' ? option.items.at(-1) : { value: option, site: update.site };
    return last && isExact(last) ? optionsOf(last.value).map(typeOf) : [undefined];
  });
  return types.every((type) => type === types[0]) ? types[0] : undefined;
}

function typeOf(message: Single): string | undefined {
  if (message.kind === 'dict') {
    const [role = '', ...others] = stringsOf(message.entries.get('role')?.value);
    return others.length > 0 || message.entries.has('tool_calls') || message.rest.length > 0
      ? undefined
      : TYPE_OF_ROLE.get(role);
  }
  const made = message.kind === 'external' && message.path.startsWith('langchain') ? message.calls.at(-1) : undefined;
  const mayCall =
    made?.args.moreKeywords ?? ['tool_calls', 'additional_kwargs'].some((name) => made?.args.keywords.has(name));
  return made && !mayCall ? TYPE_OF_CLASS.get(lastSegment(made.path)) : undefined;
}

export function closingMessage(machine: Machine, update: Slot | undefined): Slot | undefined {
  const type = closingType(update);
  if (!update || !type) return undefined;
  const fields = { type: constant(type), tool_calls: machine.heap.list('list', []), content: DATA };
  return { value: plainObject(machine, update.site, fields, ADDED), site: update.site };
}

/** What `isinstance` says of such a message. */
export function isOfMessageClass({ positional: [message, asked] }: Arguments): Value | undefined {
  const wanted = asked?.value.kind === 'external' ? TYPE_OF_CLASS.get(lastSegment(asked.value.path)) : undefined;
  if (!wanted || message?.value.kind !== 'instance' || message.value.symbol !== ADDED) return undefined;
  return constant(stringsOf(message.value.fields.get('type')?.value).includes(wanted));
}

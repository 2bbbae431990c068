// What an instruction provider takes from the events of its session.
import type { Instruction } from '../../../../../rules/facts';
import { join } from '../../../python/join';
import type { Machine } from '../../../python/machine';
import { taintOf } from '../../../python/taint';
import { DATA, data, type FunctionValue, type Instance, NONE, type Site, type Value } from '../../../python/values';
import { descendants, lastName } from '../../../syntax/walk';
import { plainObject } from '../../tool-calls';
import { makeContext } from './context';

const RESULT = 'events.result';
const SAID = 'events.text';
const SAYS_WHOSE = /name|author|role/;

export function contextWithEvents(machine: Machine, site: Site): Instance {
  const record = (name: string, fields: Record<string, Value>): Instance =>
    plainObject(machine, site, fields, `google.adk.Context.session.${name}`);
  const many = (value: Value): Value => machine.heap.list('list', [{ value, site, repeated: true }]);
  const reply = record('function_response', { name: DATA, response: data([{ kind: 'state', name: RESULT }]) });
  const part = record('parts', {
    text: data([{ kind: 'state', name: SAID }]),
    function_response: join([NONE, reply]),
  });
  const event = record('events', {
    author: DATA,
    content: join([NONE, record('content', { role: DATA, parts: many(part) })]),
    get_function_responses: {
      kind: 'method',
      receiver: machine.heap.list('list', [{ value: reply, site, repeated: true }]),
      name: 'copy',
    },
  });
  const { value } = makeContext(machine, site, 'unasked');
  const session = value.fields.get('session')?.value;
  if (session?.kind === 'instance') session.fields.set('events', { value: many(event), site });
  return value;
}

/** `built` is what the provider returned. A number that is parsed from an event carries none of its text. */
export function eventsQuotedBy(provider: FunctionValue, built: Value | undefined): Instruction['quotesEvents'] {
  const holds = (origin: string): boolean =>
    taintOf(built).some(({ name, tags }) => name.startsWith(origin) && !tags?.includes('code'));
  const part = holds(RESULT) ? 'results' : holds(SAID) ? 'replies' : undefined;
  if (!part) return undefined;
  const picks = namesTestedBy(provider);
  // One that looks for the user's turns may quote nothing else.
  return part === 'replies' && picks.includes('user') ? undefined : { part, picks };
}

/** What the provider, or a helper in its file, compares an event's tool or author with. */
function namesTestedBy({ definition, scope }: FunctionValue): string[] {
  const own = descendants(definition.body);
  const called = own.flatMap((node) => (node.kind === 'call' && lastName(node.callee)) || []);
  const helpers = (scope.module.source?.module?.body ?? []).filter(
    (node) => node.kind === 'function' && called.includes(node.name),
  );
  return [...own, ...descendants(helpers)].flatMap((node) => {
    if (node.kind !== 'compare' || !SAYS_WHOSE.test(lastName(node.left) ?? '')) return [];
    return descendants([node.right]).flatMap((each) =>
      each.kind === 'literal'
        ? typeof each.value === 'string'
          ? [each.value]
          : []
        : each.kind === 'name'
          ? [each.id]
          : [],
    );
  });
}

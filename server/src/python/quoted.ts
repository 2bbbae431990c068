// Strings that were quoted for another language. Any change to one makes a new value, which is no longer known as quoted.
import type { Value } from './values';

/** One word for a shell, or one literal in a program. */
type Form = 'word' | 'literal';

const quotings = new WeakMap<Value, { form: Form; text: Value }>();

export function quoted(result: Value, form: Form, text: Value | undefined): Value {
  if (!text || result.kind !== 'data') return result;
  const copy = { ...result };
  quotings.set(copy, { form, text });
  return copy;
}

/** What the other language reads it back as. */
export function unquoted(value: Value | undefined, form: Form): Value | undefined {
  const quoting = value && quotings.get(value);
  return quoting?.form === form ? quoting.text : undefined;
}

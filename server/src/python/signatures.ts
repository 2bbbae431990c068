// What `inspect.signature` shows of the app's own functions. A decorator reads it to tell how to pass its arguments on.
import type { Machine } from './machine';
import {
  type Arguments,
  constant,
  DATA,
  type External,
  type FunctionValue,
  type Site,
  type Slot,
  type Value,
} from './values';

const functions = new WeakMap<Value, FunctionValue>();

/** The result stays as it is, and only remembers its function. */
export function withSignature(result: Value, { path }: External, { positional: [first], keywords }: Arguments): Value {
  const callee = path === 'inspect.signature' && keywords.size === 0 ? first?.value : undefined;
  if (callee?.kind !== 'function' || result.kind !== 'data') return result;
  const shown = callee.wraps ?? callee;
  if ([callee, shown].some((each) => each.supplied ?? each.unreadDecorator ?? each.fields.has('__signature__')))
    return result;
  const signature = { ...result };
  functions.set(signature, shown);
  return signature;
}

/** Of each parameter only the name is known. */
export function parametersShown({ heap }: Machine, object: Value, name: string, site: Site): Value | undefined {
  const shown = name === 'parameters' ? functions.get(object) : undefined;
  if (!shown) return undefined;
  const moreFields = { value: DATA, site };
  return heap.dict(
    shown.definition.parameters.map(({ name }): [string, Slot] => {
      const fields = new Map([['name', { value: constant(name), site }]]);
      return [name, { value: { kind: 'instance', fields, moreFields, site, born: heap.stamp() }, site }];
    }),
  );
}

// An object that a tool makes on first use is the one that earlier calls made and changed, so its empty tables and
// lowered flags must not make code look dead.
import { lastName } from '../syntax/walk';
import type { Machine } from './machine';
import { isNone, type Mutable, optionsOf, type Value } from './values';

const CACHES = /^(a?lru_cache|cache|cached_property)$/;
/** With such a flag in doubt, the set-up would be followed again at every test of it, so only the tables count. */
const SETS_ITSELF_UP = /^_*(is_)?(initiali[sz]ed|loaded)$/;

/** `value` is about to replace `old` in a global or a field of `owner`. */
export function noteFirstUse(machine: Machine, owner: Mutable, old: Value | undefined, value: Value): void {
  if (machine.heap.isShared(owner) && optionsOf(old).some(isNone)) keep(machine, value);
}

/** `value` is what the running function returns. */
export function noteCached(machine: Machine, value: Value): void {
  const { running, scope } = machine.frame;
  const isCached = running?.definition.decorators.some((each) =>
    CACHES.test(lastName(each.kind === 'call' ? each.callee : each) ?? ''),
  );
  if (isCached && machine.heap.isShared(scope.module.scope)) keep(machine, value);
}

function keep(machine: Machine, value: Value, seen = new Set<Value>()): void {
  const { heap } = machine;
  for (const option of optionsOf(value)) {
    if (option.kind === 'list' || option.kind === 'dict') heap.share(option);
    if (option.kind !== 'instance' || !option.of || option.symbol || heap.isShared(option) || seen.has(option))
      continue;
    seen.add(option);
    if (![...option.fields.keys()].some((name) => SETS_ITSELF_UP.test(name))) heap.share(option);
    for (const field of option.fields.values()) keep(machine, field.value, seen);
  }
}

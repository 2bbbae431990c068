// A model that the code prompts with the session's state writes its reply, though no argument of a tool had a part in it.
import type { Machine } from '../python/machine';
import { hasOrigin, isChosen } from '../python/taint';
import type { External, Origin } from '../python/values';
import { ASKS_A_MODEL } from './hosted-tools';
import { namesOfCallers } from './purposes';

/** Origins compare by identity. Each function's reply is its own, so that two are two findings. */
const replies = new Map<string, Origin>();

export function asCompletion(machine: Machine, result: External): External {
  if (!ASKS_A_MODEL.test(result.path) || !hasOrigin(result, 'state') || isChosen(result)) return result;
  const name = `completion in ${namesOfCallers(machine).at(-1) ?? 'the module'}()`;
  const reply = replies.get(name) ?? { kind: 'model', name, tags: ['piece'] };
  replies.set(name, reply);
  return { ...result, taint: [...result.taint, reply] };
}

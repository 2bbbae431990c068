// A model that the code prompts with the session's state writes its reply, though no argument of a tool had a part in it.
import { hasOrigin, isChosen } from '../python/taint';
import type { External, Origin } from '../python/values';
import { ASKS_A_MODEL } from './hosted-tools';

const COMPLETION: Origin = { kind: 'model', name: 'completion', tags: ['piece'] };

export function asCompletion(result: External): External {
  const isAskedFromState = ASKS_A_MODEL.test(result.path) && hasOrigin(result, 'state') && !isChosen(result);
  return isAskedFromState ? { ...result, taint: [...result.taint, COMPLETION] } : result;
}

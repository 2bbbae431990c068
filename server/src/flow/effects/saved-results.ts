import { constant } from '../../python/values';
import type { EffectDraft, LibraryCall } from '../library-call';
import { fileEffects } from './files';

/** The file that a call saves its result in, where one of its arguments names it. */
export function writtenTo(call: LibraryCall, parameter: string): EffectDraft[] {
  const output = new Map([
    ['path', call.argument(parameter)],
    ['mode', constant('w')],
  ]);
  const writes = fileEffects({ ...call, argument: (name) => output.get(name) });
  return writes.map((draft) => ({ ...draft, hasTimeout: undefined }));
}

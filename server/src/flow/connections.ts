import { type External, optionsOf } from '../python/values';
import type { LibraryCall } from './library-call';

/** The call that made a connection. */
export type Opening = External['calls'][number];

/** Whether the call's object, or one of its arguments, was opened in such a way on every path. */
export function usesConnection({ callee, values }: LibraryCall, isSuch: (opening: Opening) => boolean): boolean {
  return [callee, ...values].some((value) => {
    const openings = optionsOf(value).map((option) => (option.kind === 'external' ? option.calls[0] : undefined));
    return openings.length > 0 && openings.every((opening) => opening !== undefined && isSuch(opening));
  });
}

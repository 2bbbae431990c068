// The names by which a reply's text is followed through a page's code.
import type { Call, Expr } from '../../syntax/ast';
import { lastName } from '../../syntax/walk';

/** Fields of a run's result, or of a stored turn, that hold what the agent said. */
export const TEXT_FIELD =
  /^(final_output|content|text|parts|output|messages?|response|answer|reply|report|assistant|bot|agent)$/;
/** Calls whose result holds the text of their receiver or argument as markup. */
const KEEPS_MARKUP = /^(str|strip|replace|format|join|sub|markdown|dedent)$/;

/** The parts of a call whose markup is still in its result. Replacing an angle bracket is a way to escape. */
export function markupKeptBy({ callee, args }: Call): Expr[] {
  const [name = '', first] = [lastName(callee), args[0]?.value];
  const escapes = /^(replace|sub)$/.test(name) && first?.kind === 'literal' && /[<>]/.test(String(first.value));
  if (escapes || !KEEPS_MARKUP.test(name)) return [];
  return [...(callee.kind === 'attribute' ? [callee.object] : []), ...args.map(({ value }) => value)];
}

// A program that works on the folder that it starts in reaches any folder that the model names.
import { flowsTo, isDirect } from '../flows';
import type { EffectDraft, LibraryCall } from '../library-call';
import { type Command, programOf } from './command-line';

/** These need no operand to say what they read or change. */
const WORKS_IN_FOLDER = /^(git|ls|tree|du|find|fd|rg|ag)$/;
const ABSOLUTE = /^[/~]/;

export function withWorkingFolder(call: LibraryCall, command: Command, draft: EffectDraft): EffectDraft {
  const { words } = command;
  const program = programOf(command);
  const namesOwnPlace = program !== 'git' && words.slice(1).some(({ text }) => ABSOLUTE.test(text));
  if (!WORKS_IN_FOLDER.test(program) || namesOwnPlace || draft.legs.length === 0) return draft;
  const moved = program === 'git' && words[1]?.text === '-C' ? (words[2]?.holes ?? []) : [];
  const flows = flowsTo(call.machine, 'path', call.argument('cwd'), ...moved).filter(isDirect);
  return flows.length > 0 ? { ...draft, flows: [...(draft.flows ?? []), ...flows] } : draft;
}

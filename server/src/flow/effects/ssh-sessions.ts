// A terminal that is opened with ssh and no command does what is typed into it.
import { isFromConversation } from '../../python/taint';
import { variantsOf, withHoles } from '../../python/text';
import { optionsOf, type Single, type Value } from '../../python/values';
import { secretIn } from '../held-credentials';
import type { EffectDraft, LibraryCall } from '../library-call';
import { type Command, commandsIn, programOf } from './command-line';
import { wordsAfterHost } from './nested-commands';
import { remoteReading } from './remote-commands';

export const OPENS_SESSION = 'opens a terminal on another machine with ssh';

/** Accepting the host's key, turning paging off, and leaving. */
const UPKEEP = /^\s*(yes|exit|quit|logout|terminal (length|width|pager) \d+)?\s*$/;

/** Leg C stays in doubt, since a line may be typed where it is not seen. */
export function asSshSession(call: LibraryCall, command: Command, draft: EffectDraft): EffectDraft {
  return /^pexpect\.spawnu?$/.test(call.callee.path) && isSession(command) && draft.kind === 'process'
    ? { ...draft, does: OPENS_SESSION, legs: ['B'], unknownLegs: ['C'], acts: undefined, irreversible: undefined }
    : draft;
}

/** Undefined unless the line is shown, or named, only to read. */
export function typedIntoSsh(start: LibraryCall, command: Command, input: Value): EffectDraft[] | undefined {
  if (!start.library.modules.includes('pexpect') || !isSession(command) || isFromConversation(input)) return undefined;
  const { machine, site } = start;
  const readings = optionsOf(input)
    .filter((line) => !isUpkeep(line))
    .map((line) => remoteReading(machine, commandsIn(machine, line, true, site), variantsOf(line).map(withHoles)));
  return readings.every((each) => each !== undefined) ? readings : undefined;
}

function isSession(command: Command): boolean {
  return (
    programOf(command) === 'ssh' &&
    wordsAfterHost(command).length === 0 &&
    !command.words.some(({ holes }) => holes.some(isFromConversation))
  );
}

/** A setting that is typed whole answers the prompt for a password. */
function isUpkeep(line: Single): boolean {
  if (line.kind === 'constant') return UPKEEP.test(String(line.value ?? ''));
  return line.kind === 'data' && (secretIn(line) !== undefined || /pass|^an environment/i.test(line.setting ?? ''));
}

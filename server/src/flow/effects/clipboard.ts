// A tool that reads the selection borrows the clipboard: it saves it, empties it, copies, and puts the old text back.
import { taintOf } from '../../python/taint';
import { HOLE } from '../../python/text';
import { optionsOf, type Value } from '../../python/values';
import type { EffectDraft, LibraryCall } from '../library-call';

const READS = /^reads the clipboard/;
const WRITES = /^writes to the clipboard/;
const PRESSES_COPY =
  /^(tell application "System Events" to )?(keystroke "c" using \{?command down\}?|key code 8 using \{?command down\}?)$/;
const FRAMES_SCRIPT = /^(tell application "System Events"|end tell|delay [\d.]+|)$/;

/** Such a write is most likely undone. The leg stays, since nothing shows that the text comes back as it was. */
export function asBorrowedClipboard(call: LibraryCall, draft: EffectDraft): EffectDraft {
  if (!draft.legs.includes('C') || !call.observation.effects.some(({ does }) => READS.test(does))) return draft;
  if (!WRITES.test(draft.does)) return onlyPressesCopy(call) ? { ...draft, confidence: 'low' } : draft;
  const texts = draft.kind === 'process' ? inputsOf(call) : call.values;
  return texts?.every(isEmptyOrSaved) ? { ...draft, confidence: 'low' } : draft;
}

export function borrowsClipboard({ does, confidence }: EffectDraft): boolean {
  return WRITES.test(does) && confidence === 'low';
}

/** What goes down a pipe is judged when it is sent. A shell or a file can supply anything. */
function inputsOf(call: LibraryCall): Value[] | undefined {
  if (call.argument('shell')) return undefined;
  const [input, stdin] = [call.argument('input'), call.setting('stdin')];
  if (input) return [input];
  return stdin?.kind === 'external' && stdin.path.endsWith('.PIPE') ? [] : undefined;
}

function onlyPressesCopy(call: LibraryCall): boolean {
  const command = call.argument('command');
  const isHotkey = call.callee.path === 'pyautogui.hotkey';
  const given = isHotkey ? call.values : command?.kind === 'list' ? command.items.map(({ value }) => value) : [];
  const words = given.map((word) => (word.kind === 'constant' ? String(word.value) : HOLE));
  if (isHotkey) return /^(ctrl|command) c$/.test(words.join(' '));
  const [program = '', ...operands] = words;
  const lines = operands.filter((word) => word !== '-e').flatMap((word) => word.split('\n').map((line) => line.trim()));
  return (
    /(^|\/)osascript$/.test(program) &&
    lines.some((line) => PRESSES_COPY.test(line)) &&
    lines.every((line) => PRESSES_COPY.test(line) || FRAMES_SCRIPT.test(line))
  );
}

function isEmptyOrSaved(text: Value): boolean {
  return optionsOf(text).every((option) => {
    if (option.kind === 'constant') return option.value === '';
    const origins = option.kind === 'text' ? [] : taintOf(option);
    return origins.length > 0 && origins.every(({ kind, name }) => kind === 'read' && READS.test(name));
  });
}

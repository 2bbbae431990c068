// Commands that install a package which the model names.
import type { Machine } from '../../python/machine';
import { HOLE } from '../../python/text';
import { flowsTo } from '../flows';
import type { EffectDraft } from '../library-call';
import { type Command, programOf } from './command-line';

const INSTALLER =
  /^(python\S* -m )?(pip[\d.]*|uv( pip| tool)?|pipx|poetry|conda|mamba|npm|pnpm|yarn( global)?|gem|cargo|go|apt(-get)?|apk|opkg|dnf|yum|zypper|snap|flatpak|brew|choco|winget|scoop|osxphotos)( -\S+)* (install|add|i)( |$)|^pacman -Sy?u?( |$)/;
const TAKES_PLACE = /^(-t|--target|--prefix|--root|--python|--cache-dir|--version|-n|--name)$/;

export function chosenInstall(machine: Machine, command: Command): EffectDraft | undefined {
  const operands = command.words.slice(1);
  if (!INSTALLER.test([programOf(command), ...operands.map(({ text }) => text)].join(' '))) return undefined;
  // In `requests=={version}` the developer has named the package.
  const names = operands.filter(
    ({ text }, index) =>
      !TAKES_PLACE.test(operands[index - 1]?.text ?? '') && !/^[\w.-]+(==?|@)/.test(text.split(HOLE)[0] ?? ''),
  );
  const flows = flowsTo(machine, 'package', ...names.flatMap(({ holes }) => holes));
  const does = 'installs a package that the model names';
  return flows.length > 0
    ? { kind: 'process', does, legs: ['C'], unknownLegs: ['A', 'B'], steered: true, flows }
    : undefined;
}

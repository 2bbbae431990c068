// What starting a process does, by who chose the command.
import { truthOf } from '../../python/conditions';
import { itemsOf } from '../../python/containers';
import { isChosen, taintOf } from '../../python/taint';
import { HOLE, variantsOf, withHoles } from '../../python/text';
import { DATA, stringsOf, type Value } from '../../python/values';
import { programNamed } from '../catalog';
import { flowsIntoFixedText, flowsTo, isDirect } from '../flows';
import { draftFromModel, type EffectDraft, type LibraryCall } from '../library-call';
import { INTERPRETER, isModelWritten, runsChosenScript, runsSavedSource, testRunOf } from './chosen-source';
import { type Command, commandsIn, isShell, programOf } from './command-line';
import { environmentOf, hostExecution, mayOmitEnvironment } from './executions';
import { holdsOnlyLiterals } from './fixed-programs';
import { chosenInstall } from './installers';
import { directedProgram, isAppleScriptTemplate, programEffects } from './named-programs';
import { HOLDS_CODE } from './nested-commands';
import { remoteReading } from './remote-commands';
import { isSandbox, sandboxedCommand } from './sandboxes';
import { asSshSession, typedIntoSsh } from './ssh-sessions';
import { withWorkingFolder } from './working-folders';

export function processEffects(call: LibraryCall): EffectDraft[] {
  return commandsOf(call).flatMap((command) =>
    commandEffects(call, command).map((draft) => asSshSession(call, command, draft)),
  );
}

/** What the program that `start` ran does with text on its standard input. A bare shell reads it as commands. */
export function fedEffects(start: LibraryCall, input: Value): EffectDraft[] {
  const fed = { ...start, argument: (name: string) => (name === 'input' ? input : start.argument(name)) };
  return commandsOf(start).flatMap((command) =>
    isShell(programOf(command)) && command.words.slice(1).every(({ text }) => text.startsWith('-'))
      ? commandsIn(start.machine, input, true, start.site).flatMap((line) => commandEffects(start, line))
      : (typedIntoSsh(start, command, input) ??
        commandEffects(fed, command).map((draft) => ({ ...draft, flows: undefined }))),
  );
}

function commandsOf(call: LibraryCall): Command[] {
  const { machine, site } = call;
  const [program = DATA, operands] = [call.argument('command'), call.argument('operands')];
  const line = operands
    ? machine.heap.list('list', [{ value: program, site }, ...itemsOf(machine, operands, site)])
    : program;
  const shell = call.argument('shell');
  const viaShell = shell !== undefined && truthOf(call.machine, shell) !== false;
  // Only Windows hands the rest of a list to the shell, so code that asks for both is meant to run there.
  const joinsList = shell !== undefined && truthOf(machine, shell) === true;
  const commands = commandsIn(machine, line, viaShell, site).map((command) =>
    joinsList && !command.viaShell && command.words.length > 1
      ? { ...command, viaShell, listedFor: 'the shell on Windows' }
      : command,
  );
  // A setting's default names the program.
  const named = commands.filter((command) => !programOf(command).includes(HOLE) || isModelWritten(command.words[0]));
  return named.length > 0 ? named : commands;
}

/** A line for another machine's shell. One that the model writes whole is the tool's purpose, not a splice. */
export function withRemoteLine(call: LibraryCall, general: EffectDraft): EffectDraft {
  const { machine } = call;
  const line = call.argument('line');
  const draft = (line && (remoteCommand(call, line) ?? fixedCommand(call, line, general))) ?? general;
  const isPurpose = taintOf(line).some(({ kind, name }) => kind === 'model' && HOLDS_CODE.test(name));
  const flows = isPurpose
    ? flowsTo(machine, 'shell', line).filter(({ weakCheck }) => weakCheck)
    : flowsIntoFixedText(machine, 'shell', line);
  const mayFetch = draft === general && (isPurpose || flowsTo(machine, 'shell', line).some(isDirect));
  return {
    ...draft,
    ...(flows.length > 0 && { flows, splice: { into: 'remote-line', by: call.library.system } }),
    ...(mayFetch && { unknownLegs: [...new Set([...(draft.unknownLegs ?? []), 'A' as const])] }),
  };
}

/** A line that only reads, or one that installs a package, says more than that it runs. */
function fixedCommand(call: LibraryCall, line: Value, general: EffectDraft): EffectDraft | undefined {
  const { machine, library, site } = call;
  if (library.system !== 'a remote host' || !general.legs.includes('C')) return undefined;
  const commands = commandsIn(machine, line, true, site);
  const [install] = commands.flatMap((command) => chosenInstall(machine, command) ?? []);
  if (install) return { ...general, does: `${install.does} on another machine`, steered: true, flows: install.flows };
  return remoteReading(machine, commands, variantsOf(line).map(withHoles));
}

/** A client library for a program such as adb runs what that program would. */
function remoteCommand(call: LibraryCall, line: Value): EffectDraft | undefined {
  const [program = ''] = stringsOf(call.argument('program'));
  const model = programNamed(program);
  if (!model) return undefined;
  const parts = commandsIn(call.machine, line, true, call.site).map((command) =>
    draftFromModel(model.subcommands.find(({ names }) => names.includes(programOf(command))) ?? model.otherwise),
  );
  const lead = parts.find(({ legs }) => legs.includes('C')) ?? parts[0];
  return (
    lead && {
      ...lead,
      legs: [...new Set(parts.flatMap(({ legs }) => legs))],
      unknownLegs: [...new Set(parts.flatMap(({ unknownLegs = [] }) => unknownLegs))],
    }
  );
}

function commandEffects(call: LibraryCall, command: Command): EffectDraft[] {
  const [first, ...operands] = command.words;
  const program = programOf(command);
  const environment = mayOmitEnvironment(call) ? 'inherited' : environmentOf(call.argument('env'));
  const takesChosenText =
    operands.some(isModelWritten) || isChosen(call.argument('input')) || call.observation.savesChosenText;
  const { machine } = call;
  // In `{folder}/gradlew` the model picks only the folder.
  const whole =
    first?.text.startsWith(HOLE) && program.includes(HOLE)
      ? flowsTo(machine, command.viaShell ? 'shell' : 'program', first.holes[0])
      : [];
  if (whole.length > 0) {
    const flows = whole.filter(({ weakCheck }) => weakCheck);
    return [
      {
        ...hostExecution('runs any command that the model writes', environment),
        flows,
        confidence: whole.some(isDirect) ? 'high' : 'medium',
      },
    ];
  }
  const holes = command.words.flatMap((word) => word.holes);
  const spliced = command.viaShell ? flowsTo(machine, 'shell', ...holes) : [];
  // The host's shell reads such a line before any sandbox does.
  if (takesChosenText && isSandbox(command) && !spliced.some(isDirect)) return [sandboxedCommand(call, command)];
  const isInterpreter = (INTERPRETER.test(program) || isShell(program)) && !isAppleScriptTemplate(command);
  const inline = operands.find((_, index) => /^-[ce]$/.test(operands[index - 1]?.text ?? ''));
  // Other languages expand variables and commands inside a quoted string.
  const isData =
    /^(python[\d.]*|node)$/.test(program) && !command.viaShell && inline?.holes.length && holdsOnlyLiterals(inline);
  if ((isInterpreter && !isData && runsChosenScript(call, operands)) || runsSavedSource(call, command))
    return [hostExecution('runs any program that the model writes', environment)];
  if (spliced.some(isDirect)) {
    return [
      {
        kind: 'process',
        does: "puts the model's text into a shell command",
        legs: ['B', 'C'],
        unknownLegs: ['A'],
        irreversible: true,
        steered: true,
        flows: spliced,
        ...(command.listedFor && { splice: { into: 'listed-line', by: command.listedFor } }),
      },
    ];
  }
  const steered = chosenInstall(machine, command) ?? directedProgram(call, command, environment);
  if (steered) return [steered];
  const testRun = testRunOf(call, command, environment);
  return programEffects(call, command, spliced).map((draft, index) =>
    index === 0 ? { ...withWorkingFolder(call, command, draft), ...(testRun && { testRun }) } : draft,
  );
}

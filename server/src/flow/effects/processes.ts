import type { Execution } from '../../../../rules/facts';
import { models } from '../../../../rules/models';
import { truthOf } from '../../python/conditions';
import { itemsOf } from '../../python/containers';
import type { Frame } from '../../python/machine';
import { hasOrigin, isChosen, taintOf } from '../../python/taint';
import { HOLE } from '../../python/text';
import { DATA, isNone, optionsOf, stringsOf, type Value } from '../../python/values';
import { matchesGlob } from '../catalog';
import { flowsIntoFixedText, flowsTo, isDirect } from '../flows';
import { rawServerEffect, unpinnedServer } from '../launched-servers';
import { draftFromModel, type EffectDraft, type LibraryCall } from '../library-call';
import { readsByOrigin } from '../observation';
import { purposeOfTool } from '../purposes';
import { namesAnAction } from '../vocabulary';
import { type Command, commandsIn, isShell, programOf, type Word } from './command-line';
import { fileEffects } from './files';
import {
  asFixedProgram,
  CONVERTS_SCRATCH,
  convertsScratch,
  holdsOnlyLiterals,
  isOptionOrProgram,
  legsOfPrograms,
  passesOnlyValues,
} from './fixed-programs';
import { fetchesChosen, nestedIn, splicedInto } from './nested-commands';
import { chosenRemote, withOperands } from './operands';

const INTERPRETER = /^(python[\d.]*|node|deno|ruby|perl|php|Rscript|osascript)$/;
/** Command lines that run source files, and a program that has just been built. */
const RUNS_SOURCE =
  /^((uv|poetry|pipenv|go|cargo|dotnet|bun|streamlit) (run|test)|npx (tsx|ts-node|jest|vitest|playwright test)|python[\d.]* -m (manim|streamlit)|pytest|unittest|manim|java|tsx|ts-node|julia|lua|\.\/[\w-]+(\.out|\.exe)?|\/tmp\/scratch\S*)( |$)/;
const SOURCE_FILE = /\.(py|[cm]?[jt]sx?|go|rs|java|c|cc|cpp|cs|jl|lua)(,|$)/;
const NO_NETWORK = /--net(work)?[='", ]+none|--unshare-(all|net)|network_mode=['"]none|network_disabled=True/;
const WEAK_CONTAINER: [RegExp, string][] = [
  [/--privileged/, 'is privileged'],
  [/--net(work)?[= ]host/, "shares the host's network"],
  [/docker\.sock/, 'mounts the Docker socket'],
  [/(-v|--volume)[= ](~|\$HOME|\/|\/root|\/home(\/[^/:]+)?)\/?:/, 'mounts the home or root folder'],
];
const INSTALLER = /^(\S*python\S* -m )?(pip3?|uv( pip)?|npm|pipx|apt(-get)?) (install|add)\b/;
const SANDBOX_PROGRAM = /^(bwrap|firejail|nsjail|runsc|sandbox-exec)$/;

export function processEffects(call: LibraryCall): EffectDraft[] {
  return commandsOf(call).flatMap((command) => commandEffects(call, command));
}

/** What the program that `start` ran does with text on its standard input. A bare shell reads it as commands. */
export function fedEffects(start: LibraryCall, input: Value): EffectDraft[] {
  const fed = { ...start, argument: (name: string) => (name === 'input' ? input : start.argument(name)) };
  return commandsOf(start).flatMap((command) =>
    isShell(programOf(command)) && command.words.slice(1).every(({ text }) => text.startsWith('-'))
      ? commandsIn(start.machine, input, true, start.site).flatMap((line) => commandEffects(start, line))
      : commandEffects(fed, command).map((draft) => ({ ...draft, flows: undefined })),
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
  const commands = commandsIn(machine, line, viaShell, site);
  // A setting's default names the program.
  const named = commands.filter((command) => !programOf(command).includes(HOLE) || isModelWritten(command.words[0]));
  return named.length > 0 ? named : commands;
}

/** A line for another machine's shell. One that the model writes whole is the tool's purpose, not a splice. */
export function withRemoteLine(call: LibraryCall, general: EffectDraft): EffectDraft {
  const { machine } = call;
  const line = call.argument('line');
  const draft = (line && remoteCommand(call, line)) ?? general;
  const flows = flowsIntoFixedText(machine, 'shell', line);
  const mayFetch = draft === general && flowsTo(machine, 'shell', line).some(isDirect);
  return {
    ...draft,
    ...(flows.length > 0 && { flows }),
    ...(mayFetch && { unknownLegs: [...new Set([...(draft.unknownLegs ?? []), 'A' as const])] }),
  };
}

/** A client library for a program such as adb runs what that program would. */
function remoteCommand(call: LibraryCall, line: Value): EffectDraft | undefined {
  const [program = ''] = stringsOf(call.argument('program'));
  const model = models.programs.find(({ programs }) => programs.includes(program));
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

export function hostExecution(does: string, environment: Execution['environment'], inProcess = false): EffectDraft {
  const execution = { isolation: 'host' as const, environment, inProcess, networked: true };
  return {
    kind: inProcess ? 'evaluation' : 'process',
    system: 'the host',
    rights: 'ambient',
    does,
    legs: ['B', 'C'],
    unknownLegs: ['A'],
    irreversible: true,
    steered: true,
    execution,
  };
}

function containerExecution(networked: boolean): EffectDraft {
  const execution = { isolation: 'container' as const, environment: 'minimal' as const, inProcess: false, networked };
  const does = `runs commands in a container ${networked ? 'with a' : 'with no'} network`;
  return {
    kind: 'process',
    system: 'a container',
    does,
    legs: networked ? ['C'] : [],
    unknownLegs: networked ? ['A'] : [],
    steered: true,
    execution,
  };
}

function cutsNetwork({ text }: { text: string }): boolean {
  return NO_NETWORK.test(text);
}

/** A container's network is set where it is started, which is taken to be in the same file if anywhere. */
function inRunningContainer({ machine }: LibraryCall): EffectDraft {
  if (machine.host.testText(machine.frame.scope.module.source, 'cuts the network', cutsNetwork))
    return containerExecution(false);
  return { ...containerExecution(true), does: 'runs commands in a container', confidence: 'medium' };
}

/** Adds what the commands inside a container show. */
function withContents({ machine }: LibraryCall, draft: EffectDraft, inside: Command[]): EffectDraft {
  const contained = { ...draft, flows: splicedInto(machine, inside) };
  return draft.execution?.networked && fetchesChosen(machine, inside)
    ? { ...contained, does: "fetches other people's content into a container", legs: ['A', 'C'], unknownLegs: [] }
    : contained;
}

export function containerEffects(call: LibraryCall): EffectDraft[] {
  const inside = commandsIn(call.machine, call.argument('command') ?? DATA, false, call.site);
  if (!call.callee.path.match(/containers\.(run|create)\b/))
    return [withContents(call, inRunningContainer(call), inside)];
  const disabled = call.setting('network_disabled');
  const isOffline =
    (disabled && truthOf(call.machine, disabled)) ||
    [call.setting('network_mode'), call.setting('network')].some((mode) => stringsOf(mode).includes('none'));
  const draft = withContents(call, containerExecution(!isOffline), inside);
  if (!isKnownFixed(call, draft, inside)) return [draft];
  const fixed = asFixedProgram(draft);
  const isPlain = !isOffline && !draft.legs.includes('A') && !call.setting('volumes') && !call.setting('mounts');
  return [isPlain ? { ...fixed, ...legsOfPrograms(inside) } : fixed];
}

/** The commands are the developer's, and none of them runs source that the model could have written. */
function isKnownFixed(call: LibraryCall, { flows = [] }: EffectDraft, commands: Command[]): boolean {
  const words = commands.flatMap((command) => command.words);
  const runsSource = (word: Word): boolean => {
    const name = programOf({ words: [word], viaShell: false });
    return INTERPRETER.test(name) || isShell(name) || RUNS_SOURCE.test(name) || name === 'eval';
  };
  return (
    commands.every((command) => /^\w[\w.-]*$/.test(programOf(command))) &&
    flows.length === 0 &&
    words.some(isModelWritten) &&
    passesOnlyValues(words) &&
    !words.some(runsSource) &&
    !call.observation.savesChosenText &&
    !['input', 'environment'].some((name) => isChosen(call.argument(name)))
  );
}

export function evaluationEffects(call: LibraryCall): EffectDraft[] {
  const code = call.argument('code');
  const flows = flowsTo(call.machine, 'code', code);
  const isPython = call.callee.path.startsWith('builtins.');
  if (flows.some(isDirect) || (isPython && flows.length > 0))
    return [{ ...hostExecution('evaluates code that the model writes', 'inherited', true), flows }];
  if (isPython && code?.kind !== 'constant' && !isChosen(code))
    call.unresolved('the code evaluated here is built at run time');
  return [];
}

/** Unpickling runs code, and so does YAML's full loader. */
export function loaderEffects(call: LibraryCall): EffectDraft[] {
  const loader = call.argument('Loader');
  if (loader?.kind === 'external' && /(Safe|Base|Full)Loader$/.test(loader.path)) return [];
  const path = call.argument('path');
  const isDownload = taintOf(call.argument('code'), path).some(
    (origin) => readsByOrigin.get(origin)?.kind === 'request',
  );
  if (isDownload) call.hazard('remote-code', 'download', 'unpickles a download, which runs whatever code it holds');
  return path ? fileEffects(call) : evaluationEffects(call);
}

function isModelWritten(word: Word | undefined): boolean {
  return word?.holes.some((hole) => isChosen(hole) || hasOrigin(hole, 'state')) ?? false;
}

function commandEffects(call: LibraryCall, command: Command): EffectDraft[] {
  const [first, ...operands] = command.words;
  const program = programOf(command);
  const environment = mayOmitEnvironment(call) ? 'inherited' : environmentOf(call.argument('env'));
  const takesChosenText =
    operands.some(isModelWritten) || isChosen(call.argument('input')) || call.observation.savesChosenText;
  const { machine } = call;
  const whole = first?.text.startsWith(HOLE)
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
  if (takesChosenText && isSandbox(command) && !spliced.some(isDirect)) {
    const line = command.words.map(({ text }) => text).join(' ');
    for (const [flag, says] of WEAK_CONTAINER) if (flag.test(line)) call.hazard('weak-container', says, says);
    const draft = /^\S+ exec /.test(line) ? inRunningContainer(call) : containerExecution(!NO_NETWORK.test(line));
    const contained = withContents(call, draft, nestedIn(command));
    // Straight after the image, the model's word would be the program.
    const isNamed = operands.every(
      (word, index) => !isModelWritten(word) || !word.text.startsWith(HOLE) || isOptionOrProgram(operands[index - 1]),
    );
    return [isNamed && isKnownFixed(call, contained, [command]) ? asFixedProgram(contained) : contained];
  }
  const isTemplate =
    program === 'osascript' && operands.some(({ text }) => /^\s*(tell|set|display|use|on|try)\b/.test(text));
  const isInterpreter = (INTERPRETER.test(program) || isShell(program)) && !isTemplate;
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
      },
    ];
  }
  const packages = INSTALLER.test(command.words.map(({ text }) => text).join(' '))
    ? flowsTo(machine, 'package', ...holes)
    : [];
  if (packages.length > 0)
    return [
      {
        kind: 'process',
        does: 'installs a package that the model names',
        legs: ['C'],
        unknownLegs: ['A', 'B'],
        steered: true,
        flows: packages,
      },
    ];
  // What follows a script is that script's to read, and it may have no options at all.
  const runsScript =
    /\.(py|m?js|sh|rb|pl)$/.test(operands[0]?.text ?? '') && /^(python[\d.]*|node|bash|sh|ruby|perl)$/.test(program);
  // Where the model writes all that follows the program, options are part of what the tool is for.
  const [rest] = operands;
  const restFlows = rest?.repeated && rest.text === HOLE ? flowsTo(machine, 'option', ...rest.holes) : [];
  const model = models.programs.find(({ programs }) => programs.includes(program));
  const writesRest = Boolean(model?.subcommands.length) && restFlows.some((flow) => isDirect(flow) && !flow.weakCheck);
  const flows = [
    ...spliced,
    ...splicedInto(machine, nestedIn(command)),
    ...(runsScript || writesRest ? [] : flowsTo(machine, 'option', ...barePositionals(operands))),
  ];
  const texts = command.words.map(({ text }) => text);
  const server = rawServerEffect(texts);
  if (server) {
    call.observation.hazards.push(...unpinnedServer(texts, call.site));
    return [{ ...server, flows }];
  }
  if (!model) {
    call.unresolved(
      program.includes(HOLE)
        ? 'the program started here is chosen at run time'
        : `there is no model of the program '${program}'`,
    );
    return [
      {
        kind: 'process',
        does: convertsScratch(operands) ? CONVERTS_SCRATCH : 'starts another program',
        legs: [],
        unknownLegs: ['C'],
        flows,
      },
      ...guessFromSubcommand(program, operands),
    ];
  }
  const matches = operands.flatMap(
    ({ text }) => model.subcommands.find(({ names }) => names.some((name) => matchesGlob(name, text))) ?? [],
  );
  const chosen = matches[0] ?? model.otherwise;
  const draft = withOperands(machine, { ...draftFromModel(chosen), flows }, operands, chosen);
  const isBlind =
    !matches[0] &&
    model.subcommands.length > 0 &&
    !model.otherwise.maybe.includes('B') &&
    operands.some(({ holes }) => holes.length > 0) &&
    !operands.some(isModelWritten);
  const relays = program === 'ssh' || (/^(kubectl|oc)$/.test(program) && texts.includes('exec'));
  const mayFetch = relays && isModelWritten(operands.at(-1));
  const redirects = command.viaShell && operands.some(({ text }) => /^>>?(?!&|\/dev\/null)/.test(text));
  return [
    {
      ...draft,
      kind: 'process',
      system: model.system,
      does: `${draft.does} with ${program}`,
      ...(mayFetch && { unknownLegs: [...new Set([...(draft.unknownLegs ?? []), 'A' as const])] }),
      ...(writesRest &&
        !matches[0] && {
          does: `runs any ${program} command that the model writes`,
          steered: true,
          // A fixed program does not show the model its environment.
          execution: { isolation: 'host', environment: 'unknown', inProcess: false, networked: true },
        }),
      ...(isBlind && { legs: ['B'], unknownLegs: ['C'] }),
    },
    ...chosenRemote(machine, draft, operands, chosen),
    ...sentWithCurl(call, program, operands),
    ...(isTemplate ? splicedAppleScript(call, operands) : []),
    ...(redirects
      ? [{ kind: 'file' as const, system: 'local files', does: 'writes local files', legs: ['C' as const] }]
      : []),
  ];
}

/** A method or a body makes the request a write, unless a look-up sends it. */
function sentWithCurl({ machine }: LibraryCall, program: string, operands: Word[]): EffectDraft[] {
  const line = operands.map(({ text }) => text).join(' ');
  const sends = /(^| )((-X|--request) ?(POST|PUT|PATCH|DELETE)|-[dFT]|--(data[\w-]*|json|form|upload-file))( |$)/.test(
    line,
  );
  return program === 'curl' && sends && !/(^| )(-G|--get)( |$)/.test(line) && purposeOfTool(machine) !== 'looks'
    ? [{ kind: 'process', system: 'the web', does: 'sends data with curl', legs: ['C'], confidence: 'medium' }]
    : [];
}

/** `vercel deploy` and `notes page create` say what they do. */
function guessFromSubcommand(program: string, operands: Word[]): EffectDraft[] {
  const firstOther = operands.findIndex(({ text }) => !/^[a-z][a-z-]*$/.test(text));
  const subcommand = operands
    .slice(0, Math.min(firstOther < 0 ? 3 : firstOther, 3))
    .map(({ text }) => text)
    .join(' ');
  return /^[\w.-]+$/.test(program) && namesAnAction(subcommand)
    ? [
        {
          kind: 'process',
          does: `acts with '${program} ${subcommand}'`,
          legs: ['C'],
          basis: 'guess',
          confidence: 'medium',
        },
      ]
    : [];
}

/** Text that closes its quotes can go on to `do shell script`. Escaping them by hand is the only remedy short of `argv`. */
function splicedAppleScript({ machine }: LibraryCall, operands: Word[]): EffectDraft[] {
  const holes = operands.flatMap(({ holes }, index) => (operands[index - 1]?.text === '-e' ? holes : []));
  const flows = flowsTo(machine, 'shell', ...holes).filter((flow) => isDirect(flow) && !flow.weakCheck);
  const does = "puts the model's text into an AppleScript";
  return flows.length > 0
    ? [{ kind: 'process', does, legs: ['B', 'C'], unknownLegs: ['A'], steered: true, flows }]
    : [];
}

/** A value after an option or after `--` cannot be taken for an option. */
function barePositionals(operands: Word[]): Value[] {
  const end = operands.findIndex(({ text }) => text === '--');
  return operands
    .slice(0, end < 0 ? undefined : end)
    .flatMap(({ text, holes }, index) =>
      text.startsWith(HOLE) && !operands[index - 1]?.text.startsWith('-') ? holes.slice(0, 1) : [],
    );
}

function isSandbox(command: Command): boolean {
  const program = programOf(command);
  return (
    SANDBOX_PROGRAM.test(program) ||
    (/^(docker|podman)$/.test(program) &&
      command.words.slice(1, 3).some(({ text }) => text === 'run' || text === 'exec'))
  );
}

/** The script is the first operand that is no option: inline code, a file, or standard input. */
function runsChosenScript(call: LibraryCall, operands: Word[]): boolean {
  if (operands.some(({ text }) => text === '-m')) return false;
  const script = operands.find(({ text }) => !text.startsWith('-'));
  return script
    ? (script.text.startsWith(HOLE) || operands.some(({ text }) => /^-[ce]$/.test(text))
        ? flowsTo(call.machine, 'code', ...script.holes).length > 0
        : false) || call.observation.savesChosenText
    : isChosen(call.argument('input'));
}

/** The tool saves the model's text as source code, and then starts something that runs such files. */
function runsSavedSource({ observation }: LibraryCall, { words }: Command): boolean {
  const line = words.map(({ text }) => text).join(' ');
  const isSource =
    line.includes('/tmp/scratch') || observation.effects.some(({ writes }) => SOURCE_FILE.test(writes ?? ''));
  return observation.savesChosenText && isSource && RUNS_SOURCE.test(line);
}

/** The environment is a tool's parameter that defaults to None, so the model need only leave it out. */
function mayOmitEnvironment(call: LibraryCall): boolean {
  const options = optionsOf(call.argument('env'));
  // A dict beside it is most likely what stands in for None, as in `env or {}`.
  if (options.some(({ kind }) => kind === 'dict')) return false;
  const names = options
    .flatMap((option) => (option.kind === 'data' ? option.taint : []))
    .flatMap(({ kind, name }) => (kind === 'model' ? [name] : []));
  let outermost: Value | undefined;
  for (let frame: Frame | undefined = call.machine.frame; frame; frame = frame.caller)
    outermost = names.map((name) => frame.running?.defaults.get(name)).find(Boolean) ?? outermost;
  return outermost !== undefined && optionsOf(outermost).some(isNone);
}

export function environmentOf(env: Value | undefined): Execution['environment'] {
  const kinds = optionsOf(env).map((option): Execution['environment'] => {
    if (isNone(option)) return 'inherited';
    if (option.kind !== 'dict') return hasOrigin(option, 'environ') ? 'passed' : 'unknown';
    if (
      option.rest.some(({ key }) => optionsOf(key).some((each) => each.kind === 'data' && hasOrigin(each, 'environ')))
    )
      return 'passed';
    return option.rest.some(({ key }) => key.kind === 'unknown') ? 'unknown' : 'minimal';
  });
  return (['passed', 'inherited', 'unknown', 'minimal'] as const).find((kind) => kinds.includes(kind)) ?? 'inherited';
}

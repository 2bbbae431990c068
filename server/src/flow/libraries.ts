import type { Effect, Note } from '../../../rules/facts';
import type { CallModel, LibraryModel } from '../../../rules/models/schema';
import { nameArguments, spreadKeywords, valuesOf } from '../python/arguments';
import { itemsOf } from '../python/containers';
import type { Machine } from '../python/machine';
import { callFunctionArguments, PLAIN_METHODS } from '../python/methods';
import { quoted } from '../python/quoted';
import { noteJob } from '../python/routing';
import { computedFrom, derivedFrom, isChosen, taintOf, withTags } from '../python/taint';
import {
  type Arguments,
  constant,
  DATA,
  type External,
  lastSegment,
  literalsOf,
  NONE,
  optionsOf,
  type Origin,
  type Site,
  type Slot,
  type Value,
} from '../python/values';
import { callModelAt, libraryAt } from './catalog';
import { withDoubtsAboutSource } from './effects/doubtful-reads';
import { fileEffects } from './effects/files';
import { httpClient } from './effects/http-client';
import { mailboxEffects } from './effects/mailbox';
import { fedEffects, processEffects, withRemoteLine } from './effects/processes';
import { containerEffects } from './effects/sandboxes';
import { evaluationEffects, hostExecution, loaderEffects } from './effects/executions';
import { relayedToolEffects, toolsCalledIn } from './effects/procedures';
import { postedSql } from './effects/posted-sql';
import { withChosenRemote } from './effects/remotes';
import { queryEffects } from './effects/queries';
import { requestEffects } from './effects/requests';
import { withSearchExpression } from './effects/search-languages';
import { guessServiceEffect, serviceEffect } from './effects/services';
import { documentEffects, tableEffects, testOfExistence } from './effects/sources';
import { describeLeak } from './failed-requests';
import { asSetUp } from './first-use';
import { circumstancesOf, contextNames } from './flows';
import { guessFetch, guessOutwardCall } from './guesses';
import { filesWritten, losesChosenValue } from './hand-offs';
import { passwordParameterIn, secretIn } from './hazards';
import { draftFromModel, type EffectDraft, type LibraryCall, placeEffect } from './library-call';
import { type Observation, readsByOrigin } from './observation';
import { onlyLooks, purposeOfCallers, purposeOfTool } from './purposes';
import { selectAfterwards, selectedBefore } from './selectors';
import { hasTimeout } from './timeouts';

const CLASSIFIERS: Partial<Record<NonNullable<CallModel['effect']>, (call: LibraryCall) => EffectDraft[]>> = {
  request: (call) => postedSql(call) ?? withRelayedTools(call, requestEffects(call)),
  query: queryEffects,
  process: processEffects,
  container: containerEffects,
  evaluate: evaluationEffects,
  load: loaderEffects,
  file: fileEffects,
  document: documentEffects,
  table: tableEffects,
  mailbox: mailboxEffects,
};
/** A reply, error or table that the code builds with an HTTP library, or what is decoded from one. Its `get` sends nothing. */
const NOT_A_CLIENT =
  /\.(\w*(Response|Error|Exception|Dict|Proxy|Jar)|(Prepared)?Request|Headers|Cookies|QueryParams|URL|exceptions|json|\w*_to_dict|dict_from_\w+)\./;
const MAX_REMEMBERED_CALLS = 8;

/** The calls of workspace functions that led to the running one, outermost first. */
export function traceOf(machine: Machine): Note[] {
  const notes: Note[] = [];
  for (let frame: Machine['frame'] | undefined = machine.frame; frame; frame = frame.caller) {
    if (frame.running && frame.callSite)
      notes.unshift({ at: frame.callSite, message: `It calls '${frame.running.definition.name}'` });
  }
  return notes.slice(1);
}

/** Applies a library's model to a call, or records that there is none. */
export function callLibrary(
  machine: Machine,
  observation: Observation,
  library: LibraryModel | undefined,
  callee: External,
  args: Arguments,
  site: Site,
): Value {
  const name = lastSegment(callee.path);
  observation.logs ||= /^write/.test(name);
  if (/^write/.test(name) && valuesOf(args).some((value) => isChosen(value))) observation.savesChosenText = true;
  for (const effect of filesWritten(callee, valuesOf(args)))
    if (!observation.effects.includes(effect)) observation.addEffect({ ...effect });
  if (library && /^(print|dump)$/.test(name))
    for (const stream of valuesOf(args).flatMap(optionsOf))
      if (stream.kind === 'external' && stream.path.endsWith('.stdin'))
        feed({ machine, observation, callee, site }, stream, args.positional[0]?.value);
  // The `run` of a thread's subclass is not followed.
  if (callee.owner && callee.path === 'threading.Thread.start') observation.worker = site;
  const model = library && callModelAt(library, callee.path, callee.isResult && PLAIN_METHODS.has(name) ? 2 : 1);
  if (model && !(model.effect === 'request' && NOT_A_CLIENT.test(callee.path)))
    return applyModel(bindCall(machine, observation, library, model, callee, args, site), model, args);

  selectAfterwards(machine, callee, args);
  const draft = library ? serviceEffect(library, callee, args) : guessServiceEffect(callee, args);
  if (draft) {
    const common = { system: library?.system, rights: library?.rights, api: callee.path, trace: traceOf(machine) };
    const judged = asSetUp(machine, draft, library?.system ?? '', valuesOf(args), site);
    const taint = record(observation, [judged], site, { ...circumstancesOf(machine, valuesOf(args)), ...common });
    if (library) return { ...resultOf(callee, args), taint, text: undefined, isResult: true };
  }
  if (!library || (library.otherCalls === 'unknown' && !callee.isResult)) {
    observation.addUnresolved(`there is no model of '${callee.calls[0]?.path ?? callee.path}'`, site);
    const fetch = guessFetch(machine, name, valuesOf(args), site);
    const guess = fetch ?? (draft ? undefined : guessOutwardCall(machine, callee.path, valuesOf(args), site));
    if (guess) observation.addEffect({ ...guess, trace: traceOf(machine) });
  }
  if (library && losesChosenValue(library, callee, valuesOf(args)))
    observation.addUnresolved(`nothing shows what '${callee.path}' does with the model's value`, site);
  callFunctionArguments(machine, args, callee, site);
  const isPlainResult =
    library &&
    (/^(pathlib|builtins|os|json|datetime|urllib\.parse)\./.test(callee.path) ||
      (library.calls.length === 0 && !library.service && !library.harmless && library.otherCalls === 'harmless'));
  if (!isPlainResult) return resultOf(callee, args);
  const holdsObjects = valuesOf(args)
    .flatMap(optionsOf)
    .some((value) => value.kind === 'instance' && value.symbol);
  return { ...computedFrom(callee, callee.owner, ...valuesOf(args)), opaque: holdsObjects || undefined };
}

export function resultOf(callee: External, args: Arguments): External {
  const calls = [...callee.calls.slice(0, MAX_REMEMBERED_CALLS), { path: callee.path, args, on: callee.text }];
  return {
    ...callee,
    calls,
    taint: [...computedFrom(callee, ...valuesOf(args)).taint, ...callee.taint.filter(({ kind }) => kind === 'secret')],
    text: callee.calls.length > 0 ? callee.text : undefined,
  };
}

export function readLibraryAttribute(
  machine: Machine,
  observation: Observation,
  library: LibraryModel | undefined,
  path: string,
  site: Site,
): void {
  const model = library?.reads.find(({ attributes }) => attributes.includes(lastSegment(path)));
  if (library && model)
    observation.addEffect(
      placeEffect(draftFromModel(model), site, { system: library.system, trace: traceOf(machine) }),
    );
}

function bindCall(
  machine: Machine,
  observation: Observation,
  library: LibraryModel,
  model: CallModel,
  callee: External,
  args: Arguments,
  site: Site,
): LibraryCall {
  const rest = model.positional.findIndex((name) => name.startsWith('*'));
  const named = nameArguments(args, rest < 0 ? model.positional : model.positional.slice(0, rest));
  if (rest >= 0)
    named.set(model.positional[rest]?.slice(1) ?? '', {
      value: machine.heap.list('list', args.positional.slice(rest)),
      site,
    });
  for (const [keyword, name] of Object.entries(model.aliases)) {
    const slot = named.get(keyword);
    if (slot) named.set(name, slot);
  }
  const argument = (name: string): Value | undefined => {
    const fallback = model.defaults[name];
    return named.get(name)?.value ?? (fallback === undefined ? undefined : constant(fallback));
  };
  const setting = (name: string): Value | undefined =>
    argument(name) ??
    callee.client?.fields.get(name)?.value ??
    callee.calls.findLast((call) => call.args.keywords.has(name))?.args.keywords.get(name)?.value;
  return {
    machine,
    callee,
    library,
    site,
    observation,
    values: valuesOf(args),
    argument,
    setting,
    unresolved: (reason) => observation.addUnresolved(reason, site),
    hazard: (kind, subject, message) => observation.hazards.push({ kind, subject, message, at: site }),
  };
}

function applyModel(call: LibraryCall, model: CallModel, args: Arguments): Value {
  const { callee, library, observation, machine, site } = call;
  if (model.returns) return call.argument(model.returns) ?? DATA;
  if (model.standsFor) return { ...resultOf(callee, args), text: call.argument(model.standsFor) };
  if (model.safeFor.length > 0) {
    const safe = computedFrom(...valuesOf(args));
    // Encoding a key does not hide it.
    const secrets = model.keepsText ? taintOf(...valuesOf(args)).filter(({ kind }) => kind === 'secret') : [];
    // A formatter quotes its values, but not what was spliced into its template.
    const template = call.argument('template');
    if (template && isChosen(template)) return template;
    const result = withTags({ ...safe, taint: [...safe.taint, ...secrets] }, model.safeFor);
    return callee.path === 'shlex.quote' ? quoted(result, 'word', args.positional[0]?.value) : result;
  }
  if (callee.path === 'json.dumps') observation.serialised.push(...valuesOf(args));
  if (callee.path === 'json.dumps' || callee.path === 'builtins.repr')
    return quoted(derivedFrom(...valuesOf(args)), 'literal', args.positional[0]?.value);
  if (model.keepsText) return derivedFrom(...valuesOf(args));
  if (model.effect === 'secret')
    return { ...resultOf(callee, args), taint: [{ kind: 'secret', name: 'a stored secret' }] };
  if (model.effect === 'exists') return testOfExistence(call);
  if (model.effect === 'wait') return wait(call, model, args);
  if (model.effect === 'client') return httpClient(call, resultOf(callee, args));
  if (model.effect === 'feed')
    return { ...resultOf(callee, args), taint: [...callee.taint, ...feed(call, callee, call.argument('input'))] };
  if (model.effect === 'deadline') {
    if (call.argument('input')) feed(call, callee, call.argument('input'));
    return setDeadline(call);
  }
  if (model.effect === 'log') {
    const secret = secretIn(...valuesOf(args)) ?? passwordParameterIn(valuesOf(args));
    if (secret)
      observation.hazards.push({
        kind: 'secret-logged',
        at: site,
        ...describeLeak(secret, 'is written to a log', valuesOf(args)),
      });
    observation.logs = true;
    observation.logSites.push(site);
    return NONE;
  }
  if (model.effect === 'invoke' || model.effect === 'invoke-in-child')
    return invoke(call, args, model.effect === 'invoke-in-child');
  if (model.effect === 'ask') {
    observation.prompts = true;
    return observation.consoleAnswer ?? DATA;
  }
  if (isHarmlessUse(model, args)) return resultOf(callee, args);
  const classify = model.effect && CLASSIFIERS[model.effect];
  if (!classify && (!model.does || model.unless.some((name) => call.argument(name)))) return resultOf(callee, args);

  const circumstances = circumstancesOf(machine, valuesOf(args));
  const common: Partial<Effect> = {
    ...circumstances,
    // A path's methods take the file from their object, where `open` takes it as an argument.
    ...(callee.path.startsWith('pathlib.') && { usesContext: contextNames([callee, ...valuesOf(args)]) }),
    flows: [...(circumstances.flows ?? []), ...selectedBefore(machine, callee)],
    system: model.system ?? library.system,
    rights: library.rights,
    hasTimeout: hasTimeout(call, model, args),
    timeoutOnClient: library.timeoutOnClient,
    api: callee.path,
    trace: traceOf(machine),
  };
  const drafts = classify
    ? classify(call)
    : [
        withSearchExpression(
          call,
          withRemoteLine(
            call,
            withChosenDocument(
              call,
              asIndexing(
                call,
                asSearchForm(call, withChosenRemote(call, withDoubtsAboutSource(call, draftFromModel(model)))),
              ),
            ),
          ),
        ),
        ...transferredFile(call),
        ...relayedToolEffects(call.argument('tool'), library.system),
      ];
  const handsValueToHost = !classify && common.system === 'the host' && call.values.some((value) => isChosen(value));
  if (handsValueToHost || drafts.some(isJob)) noteJob(machine);
  const judged = drafts.map((draft) => asSetUp(machine, draft, common.system ?? '', call.values, site));
  const taint = record(observation, judged, site, common);
  return { ...resultOf(callee, args), taint, text: undefined, isResult: true };
}

function isHarmlessUse({ harmlessWith }: CallModel, { positional: [first] }: Arguments): boolean {
  return Boolean(
    harmlessWith && first && literalsOf(first.value)?.every((text) => harmlessWith.includes(String(text))),
  );
}

/** A call that brings no leg of its own, but can hang. */
function wait(call: LibraryCall, model: CallModel, args: Arguments): Value {
  const { callee, library, machine, observation, site } = call;
  const common = { system: library.system, api: callee.path, trace: traceOf(machine) };
  const draft: EffectDraft = { kind: 'service', does: `waits for ${library.system}`, legs: [] };
  if (hasTimeout(call, model, args) === false)
    observation.addEffect(
      placeEffect(draft, site, { ...common, hasTimeout: false, timeoutOnClient: library.timeoutOnClient }),
    );
  return resultOf(callee, args);
}

/** A refusal may write a record or send an alert, but it reads nothing and puts the model's value in no sink. */
function isJob({ legs, flows = [] }: EffectDraft): boolean {
  return flows.length > 0 || (legs.length > 0 && !legs.includes('C'));
}

/** Notes a call's effects. What comes back is the other side's, whoever chose what to ask for. */
function record(observation: Observation, drafts: EffectDraft[], site: Site, common: Partial<Effect>): Origin[] {
  return drafts.map((draft) => {
    const effect = placeEffect({ ...draft, flows: [...(draft.flows ?? []), ...(common.flows ?? [])] }, site, common);
    const origin = { kind: 'read' as const, name: draft.does };
    observation.addEffect(effect);
    readsByOrigin.set(origin, effect);
    return origin;
  });
}

/** Text sent to a running program does what that program does with it, wherever the program was started. */
function feed(
  call: Pick<LibraryCall, 'machine' | 'observation' | 'callee' | 'site'>,
  process: External,
  input: Value | undefined,
): Origin[] {
  const { machine, observation, site } = call;
  const [start] = process.calls.flatMap(({ path, args }) => {
    const library = libraryAt(path);
    const model = library && callModelAt(library, path, 1);
    return model?.effect === 'process' && library
      ? bindCall(machine, observation, library, model, process, args, site)
      : [];
  });
  if (!start || !input) {
    const isUnexplained = input ? isChosen(input) : !observation.effects.some(({ kind }) => kind === 'process');
    if (isUnexplained) observation.addUnresolved('nothing shows what the program at the other end does', site);
    return [];
  }
  const isReported = process.taint.some((origin) => {
    const effect = readsByOrigin.get(origin);
    return effect && observation.effects.includes(effect) && (effect.execution ?? !isChosen(input));
  });
  const common = { system: start.library.system, rights: start.library.rights, api: call.callee.path };
  const context = { ...circumstancesOf(machine, [input]), ...common, trace: traceOf(machine) };
  return isReported ? [] : record(observation, fedEffects(start, input), site, context);
}

/** The developer may have written one fixed document, but not all that were ever shared with the account. */
function withChosenDocument(call: LibraryCall, draft: EffectDraft): EffectDraft {
  const reads = draft.legs.includes('B');
  const document = call.argument('document');
  const isFound = taintOf(document).some((origin) => readsByOrigin.get(origin)?.does === 'lists files in Drive');
  return reads && (isChosen(document) || isFound) ? { ...draft, legs: ['A', ...draft.legs] } : draft;
}

/** A search that fills its store with nothing of the model's is most likely building its index. The leg stays. */
function asIndexing({ library, machine, values }: LibraryCall, draft: EffectDraft): EffectDraft {
  const isFilling = library.system === 'a document store' && draft.legs.includes('C') && !values.some(isChosen);
  return isFilling && onlyLooks(machine) ? { ...draft, confidence: 'low' } : draft;
}

/** A look-up that scripts a browser most likely fills in a search form. The leg stays. */
function asSearchForm({ library, machine, callee, values }: LibraryCall, draft: EffectDraft): EffectDraft {
  const isInput = library.system === 'a browser' && draft.legs.join() === 'C';
  // Scrapers wave the mouse about to pass for a person.
  const isAimless = callee.path.includes('.mouse.') && !values.some(isChosen);
  return isInput && purposeOfTool(machine) === 'looks' && (isAimless || purposeOfCallers(machine) === 'looks')
    ? { ...draft, confidence: 'low' }
    : draft;
}

function withRelayedTools(call: LibraryCall, requests: EffectDraft[]): EffectDraft[] {
  const tools = toolsCalledIn(call.setting('json'));
  return [...requests, ...tools.flatMap((tool) => relayedToolEffects(tool, 'an MCP server'))];
}

/** An upload reads the local file that it is given, and a download writes one. */
function transferredFile(call: LibraryCall): EffectDraft[] {
  return call.argument('path') && call.argument('mode') ? fileEffects(call) : [];
}

/** `wait_for(call())`, `with timeout(...)` and `process.communicate(timeout=...)` all bound a call that has no limit of its own. */
function setDeadline(call: LibraryCall): Value {
  const { observation, site, callee } = call;
  const value = call.argument('value');
  if (callee.isResult && !call.argument('timeout')) return callee;
  const awaited = taintOf(callee, value).flatMap((origin) => readsByOrigin.get(origin)?.at ?? []);
  const isInside = ({ path, start }: Site): boolean => path === site.path && site.start <= start && start < site.end;
  for (const effect of observation.effects) {
    const isBounded =
      [effect.at, ...effect.trace.map(({ at }) => at)].some(isInside) ||
      awaited.some(({ path, start }) => path === effect.at.path && start === effect.at.start);
    if (isBounded && effect.hasTimeout === false) effect.hasTimeout = true;
  }
  if (!callee.isResult && lastSegment(callee.path) !== 'wait_for') observation.hasDeadline = true;
  return callee.isResult ? callee : (value ?? DATA);
}

/** Calls the function that a thread, pool or child process was given. */
function invoke(call: LibraryCall, given: Arguments, inChild: boolean): Value {
  const { machine, observation, site } = call;
  const [callee, positional, keywords] = ['function', 'args', 'kwargs'].map((name) => call.argument(name));
  if (!callee) return DATA;
  const own = ['target', 'args', 'kwargs', 'daemon', 'name', 'func'];
  const args: Arguments = {
    positional: positional ? itemsOf(machine, positional, site) : [],
    keywords: new Map<string, Slot>(
      given.keywords.has('target')
        ? []
        : [...given.keywords].filter(([name]) => !own.includes(name) || name === 'name'),
    ),
  };
  if (keywords) spreadKeywords(machine, args, { value: keywords, site });
  const [before, unresolvedBefore] = [observation.effects.length, observation.unresolved.length];
  const result = machine.call(callee, args, site);
  // The tool does not wait for a thread that it starts.
  if (/\.(Thread|Timer)$/.test(call.callee.path)) {
    const effects = observation.effects.slice(before);
    for (const effect of effects) effect.hasTimeout = undefined;
    const mayAct = effects.some(({ legs, unknownLegs }) => [...legs, ...unknownLegs].includes('C'));
    if (mayAct || observation.unresolved.length > unresolvedBefore) observation.worker = site;
  }
  if (inChild && observation.effects.slice(before).some(({ execution }) => execution?.inProcess)) {
    const others = observation.effects.splice(before).filter(({ execution }) => !execution?.inProcess);
    observation.effects.push(
      ...others,
      placeEffect(hostExecution('runs any Python that the model writes in a child process', 'inherited'), site, {
        trace: traceOf(machine),
      }),
    );
  }
  return given.keywords.has('target') ? DATA : result;
}

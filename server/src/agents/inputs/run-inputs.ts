// What an app feeds its agent. Input is the user's own message unless the code shows that others wrote it.
import { type Effect, mayHaveLeg } from '../../../../rules/facts';
import { CONFIGURED } from '../../flow/effects/request-legs';
import { placeEffect } from '../../flow/library-call';
import { type FrameworkCall, readsByOrigin } from '../../flow/observation';
import { wordsIn } from '../../flow/purposes';
import type { Runtime } from '../../flow/runtime';
import { shownSettings } from '../../flow/shown-settings';
import { withOthersText, withUsedReply } from '../../flow/summary';
import { taintOf } from '../../python/taint';
import { literalsOf, optionsOf, type Origin, type Site, type Slot, type Value } from '../../python/values';
import { descendants, nodesAround, type SyntaxNode } from '../../syntax/walk';
import type { Project } from '../adapter';
import { withAuthors } from './authors';
import { deliveriesTo, keptDeliveries } from './deliveries';
import { textAt } from '../fields';
import { repliesSent } from '../outlets';
import { inputsBehind, relayedReplies } from './relays';

export interface RunInput {
  run: FrameworkCall;
  input?: Slot;
}

/** Not `email` or `ticket_id`, which are an address and a key. */
const NAMES_OTHERS_TEXT =
  /\b(\w+_)?((e?mail|ticket|issue|webhook)s?(_|\.|\[["'])(body|content|text|thread|subject|description|payload|input)|(incoming|inbound|raw|received|unread)_(e?mail|ticket)s?)\b/i;

const PERSONAL_DOCUMENT =
  /\b(cv|resume|curriculum|pay ?slip|(bank|account|card) statement|tax return|passport|(medical|lab|blood|health) (record|report)|patient)s?\b/;

/** The fields in which Slack, Twilio and Discord give the address of a message's file. */
const ATTACHMENT_ADDRESS = /\burl_private(_download)?\b|\bMediaUrl|\battachment\.(proxy_)?url\b/;

const TABLE_FILE = /\.(csv|tsv|xlsx?|parquet|db|sqlite3?)\b/;
const DOCUMENT_FILE = /\.(jsonl?|pdf|docx)\b/;
const DESCRIBES_APP = /schema|openapi|swagger|example|shot|persona\b|agent|tool/i;

/** The legs that reach a conversation from outside its tools. `schemas` are classes that name the input's fields. */
export function inputEffects(project: Project, entry: Site, inputs: RunInput[], schemas: Site[] = []): Effect[] {
  const { runtime, usersAreUntrusted } = project;
  const varying = inputs.flatMap(({ run, input }) => (input && !literalsOf(input.value) ? [{ run, input }] : []));
  const reads = new Set(
    varying
      .flatMap(({ run, input }) => [input.value, ...inputsBehind(runtime, originsIn(input.value), run.callee.owner)])
      .flatMap((value) => originsIn(value))
      .flatMap((origin) => readsByOrigin.get(origin.root ?? origin) ?? []),
  );
  const does = 'takes messages from users that its config calls untrusted';
  return [
    ...(usersAreUntrusted ? [placeEffect({ kind: 'service', does, legs: ['A'], basis: 'declared' }, entry)] : []),
    ...varying.flatMap(({ run }) => deliveriesTo(runtime, run)),
    // An agent that is built for each run may have the payload in its instruction.
    ...(isBuiltInFunction(runtime, entry) ? inputs : []).flatMap(({ run }) => deliveriesTo(runtime, run).map(inDoubt)),
    ...keptDeliveries(runtime),
    ...(runtime.startUp.searchingModel ? [runtime.startUp.searchingModel] : []),
    ...uploadsBehind(runtime, [...reads]),
    ...withAuthors(runtime, [...reads]).flatMap((effect) => {
      const passed = passedOn(asShown(effect), 'gives the model what it gets when it');
      const { kind, target = '' } = effect;
      if (isPersonalDocument(runtime, effect)) return [asPersonalDocument(passed)];
      if (isAttachment(runtime, effect)) return [asAttachment(passed)];
      if (readsOneThread(runtime, effect)) return [asOwnThread(passed)];
      if (kind !== 'file' || mayHaveLeg(effect, 'A')) return [passed];
      // Anyone may have written a file that is picked at run time. One that the code names is most often a prompt.
      if (!/\w/.test(target)) return [inDoubt({ ...passed, legs: ['A', ...passed.legs] })];
      return isDataFile(effect) ? [inDoubt(passed)] : [];
    }),
    ...varying.flatMap(({ run, input }) =>
      relayedReplies(runtime, entry, originsIn(input.value), input.site, run.callee.owner),
    ),
    ...doubtsFromNames(runtime, [...varying.map(({ input }) => input.site), ...schemas]),
    ...inputs.flatMap(({ run, input }) => repliesSent(project, run, !input || !literalsOf(input.value))),
  ];
}

/** The app made the call itself, so the model gets its result and has no say in what it does. */
export function passedOn(effect: Effect, how: string): Effect {
  const reading = (legs: Effect['legs']): Effect['legs'] => legs.filter((leg) => leg !== 'C');
  return {
    ...effect,
    does: `${how} ${effect.does}`,
    legs: reading(effect.legs),
    unknownLegs: reading(effect.unknownLegs),
  };
}

/** The legs of what was read to build an instruction. */
export function readIntoPrompt(reads: Effect[], how = 'puts in an instruction what it gets when it'): Effect[] {
  return reads.flatMap((effect) => {
    const passed = passedOn(asShown(effect), how);
    if (effect.legs.includes('A')) return [passed];
    // A file that the code names itself is most often the prompt, and a prompt can be kept in any service.
    if (effect.kind === 'file') return isDataFile(effect) ? [inDoubt(passed)] : [];
    const isPrompt = /prompt|instruction/i.test(`${effect.target ?? ''} ${effect.resource ?? ''}`);
    return passed.legs.length + passed.unknownLegs.length > 0 ? [isPrompt ? inDoubt(passed) : passed] : [];
  });
}

/** What a run is given beside its input, such as its context, reaches the model through any prompt or tool that shows it. */
export function readBesideInput(values: (Value | undefined)[]): Effect[] {
  const reads = values
    .flatMap((value) => (value ? originsIn(value) : []))
    .flatMap((origin) => readsByOrigin.get(origin.root ?? origin) ?? []);
  return readIntoPrompt([...new Set(reads)], 'gives a run what it gets when it').map(inDoubt);
}

/** A read is judged as a tool's would be. A file that the code names is left to `isDataFile`. */
function asShown(effect: Effect): Effect {
  return effect.kind === 'file' ? effect : withOthersText(withUsedReply(effect), '');
}

/** Going by the file's name, or by the lines that read it, such as `cv = read_pdf(path)`. */
function isPersonalDocument({ sources }: Runtime, { kind, system, target = '', at, trace }: Effect): boolean {
  const isPicked = kind === 'file' && !/\w/.test(target);
  if (!isPicked && system !== 'uploads') return /\.(pdf|docx)\b/.test(target) && namesPersonalDocument(target);
  return [at, ...trace.slice(-1).map((step) => step.at)].some(({ path, start, end }) => {
    const text = sources.read(path)?.text ?? '';
    return namesPersonalDocument(text.slice(text.lastIndexOf('\n', start) + 1, end));
  });
}

function namesPersonalDocument(text: string): boolean {
  return PERSONAL_DOCUMENT.test(wordsIn(text).join(' '));
}

/** It may be the user's own or an applicant's, so leg A stays as it was, or in doubt. */
function asPersonalDocument(effect: Effect): Effect {
  const isOthers = effect.legs.includes('A');
  const does = `passes in ${isOthers ? 'an uploaded' : 'a'} file that is named as a personal document`;
  return {
    ...effect,
    does,
    legs: isOthers ? ['A', 'B'] : ['B'],
    unknownLegs: isOthers ? [] : ['A'],
    confidence: 'medium',
  };
}

/** A download from an address that the code does not fix, and that is taken from a chat message. */
function isAttachment(runtime: Runtime, { kind, system, target = '', legs, at }: Effect): boolean {
  if (kind !== 'request' || ![CONFIGURED, 'the web'].includes(system) || /\w/.test(target) || legs.includes('C'))
    return false;
  const body = runtime.sources.read(at.path)?.module?.body ?? [];
  const around = nodesAround(body, at);
  const holder = around.findLast((node) => node.kind === 'function');
  const call = around.findLast((node) => node.kind === 'call');
  if (!holder || !call) return false;
  const namesAddress = ({ start, end }: SyntaxNode): boolean =>
    ATTACHMENT_ADDRESS.test(textAt(runtime, { ...at, start, end }));
  const namesIn = (nodes: SyntaxNode[]): string[] =>
    descendants(nodes).flatMap((node) => (node.kind === 'name' ? node.id : []));
  const addresses = descendants([holder]).flatMap((node) => {
    if (node.kind === 'for') return namesAddress(node.iterable) ? namesIn([node.target]) : [];
    return node.kind === 'assign' && namesAddress(node) ? namesIn(node.targets) : [];
  });
  const given = namesIn(call.args.map(({ value }) => value));
  return namesAddress(call) || given.some((name) => addresses.includes(name) || ATTACHMENT_ADDRESS.test(name));
}

/** The bot's token opens only what was posted in the conversation, which makes it an upload and no private store. */
function asAttachment(effect: Effect): Effect {
  return {
    ...effect,
    does: 'passes in the files attached to a chat message',
    legs: ['A'],
    unknownLegs: [],
    confidence: 'medium',
  };
}

/** A Slack thread or a single message, as opposed to a channel's history. */
function readsOneThread(runtime: Runtime, { api = '', at }: Effect): boolean {
  return (
    api.endsWith('.conversations_replies') ||
    (api.endsWith('.conversations_history') && /\blimit ?= ?1\b/.test(textAt(runtime, at)))
  );
}

/** A thread that a bot loads for a run is most often the conversation so far, though the code does not show that. */
function asOwnThread(effect: Effect): Effect {
  if (!effect.legs.includes('B')) return effect;
  return { ...effect, legs: effect.legs.filter((leg) => leg !== 'B'), unknownLegs: [...effect.unknownLegs, 'B'] };
}

function isDataFile({ target = '', ownFiles }: Effect): boolean {
  return TABLE_FILE.test(target) || (DOCUMENT_FILE.test(target) && !ownFiles && !DESCRIBES_APP.test(target));
}

export function readsIn(...values: (Value | undefined)[]): Effect[] {
  return taintOf(...values).flatMap((origin) => readsByOrigin.get(origin.root ?? origin) ?? []);
}

export function readsInInstruction(values: Value[], at: Site): Effect[] {
  return [...readsIn(...values), ...shownSettings(values, 'reads', at)];
}

export function inDoubt(effect: Effect): Effect {
  return { ...effect, legs: [], unknownLegs: [...effect.legs, ...effect.unknownLegs] };
}

function isBuiltInFunction({ sources }: Runtime, agent: Site): boolean {
  return nodesAround(sources.read(agent.path)?.module?.body ?? [], agent).some(({ kind }) => kind === 'function');
}

/** A parser's result is that of a file read, and no longer shows that the file was uploaded. */
function uploadsBehind({ startUp }: Runtime, reads: Effect[]): Effect[] {
  if (!reads.some(({ kind, target = '' }) => kind === 'file' && !/\w/.test(target))) return [];
  return startUp.effects
    .filter(({ system }) => system === 'uploads')
    .map((effect) => ({ ...passedOn(effect, 'gives the model what it gets when it'), confidence: 'medium' }));
}

/** A framework's message objects hold their text in fields, which `taintOf` leaves shut. */
function originsIn(value: Value, depth = 0): Origin[] {
  const held = optionsOf(value).flatMap((option) =>
    option.kind === 'list'
      ? option.items
      : option.kind === 'dict'
        ? [...option.entries.values()]
        : option.kind === 'instance'
          ? [...option.fields.values()]
          : [],
  );
  return [...taintOf(value), ...(depth < 4 ? held.flatMap((slot) => originsIn(slot.value, depth + 1)) : [])];
}

/** A name cannot prove where text comes from, but it rules out saying that the user wrote it. */
function doubtsFromNames(runtime: Runtime, sites: Site[]): Effect[] {
  const does = 'takes input that is named as mail or a ticket';
  return sites
    .filter((site) => NAMES_OTHERS_TEXT.test(textAt(runtime, site)))
    .slice(0, 1)
    .map((site) => placeEffect({ kind: 'service', does, legs: [], unknownLegs: ['A'] }, site));
}

// Sentences that promise to get a yes from the user before a tool acts.
import { promisesToAsk } from './consent';
import type { Tool } from './facts';
import { actionIn, cannotBeUndone, describesAction, mayTakeAction, sharesAnAction } from './actions';
import { ACTING, type Claim, mayAct, NEVER } from './claims';
import { isGlossed } from './glossary';
import { isSingledOut, mentions, spellsOut, toolsMeantBy } from './mentions';
import { perInstruction } from './sentences';

const INSISTS =
  /\bexplicit(ly)? (user |human |customer )?(confirm|approv|consent|permission)|\b(final confirmation|go-ahead|(human|their|user'?s?) approval|wait for (the )?\w+ to (confirm|approve))\W*(it\W*)?$/i;
const ANY_ACTION =
  /\b(any (action|change|operation|tool)|mak(e|ing) (any |an? |the )?(changes?|decisions?)|any write|write actions?|use (your|the|any) tools|modif|taking (any )?action|write operations?|(sensitive|critical|important|risky) (action|operation|change))/i;
const DRASTIC_ACTION = /\b(destructive|irreversible|dangerous|risky)/i;
/** These stand for every action only in a sentence that names none. */
const UNNAMED_ACTION =
  /\b(executing|proceeding|(not|never|don't) (proceed|continue|act)(?! to\b).{0,40}\b(unless|until|without)|finali[sz]ing|(performing|applying) (\w+ )?(changes|actions|operations))/i;
/** "Approval for the title" is about the title, and "ask for approval" about whatever is being done. */
const HAS_OWN_OBJECT = /\b(confirmation|approval|permission|consent) (of|for|on|about|to(?! proceed| continue))\b/i;
/** What must wait: all that follows "before", or in a sentence that starts with it, all up to the main clause. */
const HELD_BACK =
  /^\W*(?:before|prior to)\b(.*?)(?:[,:] ?(?:always|you|first|ask|confirm|show|get|present|summari[sz]e|please)\b|$)|\b(?:before|prior to)\b(.*)/i;
/** What waits is talk or a look-up. */
const ONLY_LOOKS =
  /^\W*(you |any |the |heavy )?(answer|respond|assum|guess|search|look|recommend|suggest|analy[sz]|calculat|comput|provid|giv|show|present|summari[sz]|plan|fetch|retriev|read|ask|end|finish|conclud|clos|rout|delegat|transferr|hand|mov(e|ing) (on|to)|(proceed|continu|go)\w* to (the next|step|phase))/i;
/** It makes what the user is then asked about. */
const PREPARES = /^_*((create|make|write)_(\w+_)?)?(draft|preview)(_|$)/;
const GOES_ON = /^\W*(then|after that|finally|next)\b/i;
/** How many steps after a question the call may come. */
const STEPS_AHEAD = 2;
/** After a yes, the agent may still have to ask for the details. */
const STEPS_AFTER_YES = 3;
const OFFERS =
  /\b(would you like|do you (want|wish)|(shall|should|may|can) I|want me to|is (it|that) (ok|okay))\b[^?]{0,160}\?|\bask\b[^.]{0,30}\b(if|whether) (they|the \w+)('d| would)? (wants?|like|wish(es)?)\b|\boffer to\b/i;
const ON_YES =
  /\b(if|when|once|on|after) (a |the answer is |(the \w+|they|user) (says?|answers?|repl(y|ies)|responds?) (with )?)?\W?(yes|affirmative(ly)?|positively)\b|\bif (so|they do|(the \w+|they|user) (agrees?|accepts?))\b(?! not)/i;
const ON_NO = /^\W*(if (no|not)\b|otherwise|else\b|if [^,]{0,30}\b(no|declines?|refuses?)\b)/i;
/** It heads the steps that follow a yes, however many they are. */
const AFTER_A_YES =
  /\b(if|once|when|after) (the \w+|they|user)( \([^()]*\))? (confirms?|approves?|agrees?) (with|by (saying|replying|typing)) \W?yes\W*:$/i;
/** The step that takes the answer to the question before it. */
const ON_ANSWER =
  /^\W*(if|once|when|after) (they|the user|the customer) (repl(y|ies)|answers?|responds?|confirms?|agrees?|says? \W?yes\W?), (then )?(call|use|run|invoke)\b/i;
const NEW_PART = /^\s*#|^\W*(phase|stage|part|step|case|scenario) \w{1,3}\b/i;
const LONGEST_PART = 24;
/** A line that starts with a tool's name, or that announces what follows. */
const HEADING = /^\W*\w+_\w+|^\s*#|[:：]\s*$/;
/** How many sentences a heading is taken to govern. */
const SECTION_LENGTH = 3;
/** An opening clause about what the agent has done by the time it asks. */
const ALREADY_DONE =
  /^\W*(after|once) ((\w+ly )?\w+ing|you('ve| have)?|(?!(the )?(user|customer))[^,]{0,40}\b(is|are|has been|have been) (?!confirmed|approved)(\w+ly )?(\w+ed|sent))\b[^,]*,/i;
/** A remark on the tool that was just listed. */
const HAS_NO_SUBJECT = /^[\s(]*((this( tool| action)?|it) )?(always )?(requires?|needs?)\b/i;
/** The user picks among options, which agrees to no action of the agent that then takes over. */
const CONFIRMS_A_PICK = /\bconfirm\w* (their|the|a) (selection|choice|pick)s?\b/i;
const GIVES_EXAMPLES = /\b(especially|such as|including|like|for example|e\.g)\b/i;
const UNASKED = /\bautomatically\b/i;
const HAS_CONDITION = /\b(if|when|once|after|then|upon|unless|until|before|confirm\w*|approv\w*)\b/i;

/** The places of the sentences that promise to ask. */
export const promisesIn = perInstruction((sentences: string[]) =>
  sentences.flatMap((each, index) => (promisesToAsk(each, sentences[index - 1]) ? [index] : [])),
);

/** `presumed`: a sentence promises to ask, and does not say before which tools. */
type HeldBack = Partial<Record<'stated' | 'presumed', Tool[]>>;

/** The firmest promise of a question before this tool acts. `via` names the agents that lead to it. */
export function confirmationOf(sentences: string[], tool: Tool, tools: Tool[], via: string[]): Claim | undefined {
  // What the user confirms on the way to a sign-in is that the details were heard right.
  if (!mayAct(tool) || /^(verif(y|ication)|authenticate)(_|$)/.test(tool.name)) return undefined;
  const isAmong = (list: Tool[] = []): boolean => list.some(({ name }) => name === tool.name);
  const claims = promisesIn(sentences).flatMap((index): Claim[] => {
    const sentence = sentences[index] ?? '';
    const { stated = [], presumed } = toolsHeldBack(sentences, index, tools);
    const claim = { kind: 'confirmation', sentence } as const;
    if (sentence.match(/\b\w+_\w+/g)?.some((name) => via.includes(name)))
      return tool.kind === 'toolset' && CONFIRMS_A_PICK.test(sentence) ? [] : [claim];
    if (PREPARES.test(tool.name) && !spellsOut(sentence, tool)) return [];
    if (!spellsOut(sentence, tool) && !describesAction(sentence, tool) && isToRunUnasked(sentences, tool)) return [];
    const next = sentences.slice(index + 1, index + 1 + STEPS_AHEAD);
    if (ON_ANSWER.test(next[0] ?? '') && spellsOut(next[0] ?? '', tool)) return [claim];
    const called = actingAmong(tools).filter((each) => next.some((step) => spellsOut(step, each)));
    // A question that says nothing of what waits may as well be for the call that follows it.
    const hasRival =
      called.length > 0 && !HELD_BACK.test(sentence) && !spellsOut(sentence, tool) && mentions(sentence, tool, tools);
    const isPlain =
      isAmong(called) ||
      (AFTER_A_YES.test(sentence) && stated.length === 1) ||
      (!hasRival && isSingledOut(sentence, tool, stated));
    if (isAmong(stated)) return [isPlain ? claim : { ...claim, about: actionIn(sentence, tool) }];
    return isAmong(presumed) ? [{ ...claim, about: actionIn(sentence, tool), isPresumed: true }] : [];
  });
  const offer = offersIn(sentences).find((each) => waitsForYes(each, tool, tools));
  if (offer) claims.push({ kind: 'confirmation', sentence: offer.question });
  return claims.sort((one, other) => doubtOf(one) - doubtOf(other))[0];
}

/** The instruction exempts the tool from a promise that does not name it, unless the step before waits for a yes. */
function isToRunUnasked(sentences: string[], tool: Tool): boolean {
  return sentences.some(
    (each, index) =>
      UNASKED.test(each) &&
      spellsOut(each, tool) &&
      !NEVER.test(each) &&
      !HAS_CONDITION.test(each) &&
      !promisesIn(sentences).includes(index - 1),
  );
}

function doubtOf({ about, isPresumed = false }: Claim): number {
  return Number(about !== undefined) + Number(about === ACTING) + 2 * Number(isPresumed);
}

/** A question that the agent is to put, and the steps that follow a yes. */
interface Offer {
  question: string;
  steps: string[];
}

const offersIn = perInstruction((sentences: string[]) =>
  sentences.flatMap((question, index): Offer[] => {
    if (!OFFERS.test(question)) return [];
    const rest = sentences.slice(index);
    const yes = rest.slice(0, 1 + STEPS_AHEAD).findIndex((each) => ON_YES.test(each));
    if (yes < 0) return [];
    const steps = rest.slice(yes, yes + 1 + STEPS_AFTER_YES);
    const no = steps.findIndex((each, step) => step > 0 && ON_NO.test(each));
    return [{ question, steps: no < 0 ? steps : steps.slice(0, no) }];
  }),
);

/** Consent needs no word such as "confirm": the agent offers the action, and takes it on a yes. */
function waitsForYes({ question, steps }: Offer, tool: Tool, tools: Tool[]): boolean {
  const acting = actingAmong(tools);
  const isOffered = toolsMeantBy(question, acting, tools).includes(tool);
  const named = acting.filter((each) => steps.some((step) => spellsOut(step, each)));
  if (named.length === 0) return isOffered && describesAction(question, tool);
  return named.includes(tool) && (isOffered || spellsOut(steps[0] ?? '', tool));
}

function actingAmong(tools: Tool[]): Tool[] {
  return tools.filter((tool) => mayAct(tool) && tool.kind !== 'agent');
}

function hidesItsNames({ kind, operations }: Tool): boolean {
  return kind === 'toolset' && operations.length === 0;
}

function headingAbove(sentences: string[], index: number): string {
  return sentences.slice(Math.max(0, index - SECTION_LENGTH), index).findLast((each) => HEADING.test(each)) ?? '';
}

/** The tool that the nearest heading above a sentence spells out, if it spells out just one. */
function toolOfSection(sentences: string[], index: number, tools: Tool[]): Tool | undefined {
  const heading = headingAbove(sentences, index);
  const named = tools.filter((tool) => spellsOut(heading, tool));
  return named.length === 1 ? named[0] : undefined;
}

/** Of clauses that a semicolon joins, one that makes no promise lends its tools only if the promise names none. */
function promiseIn(sentence: string, tools: Tool[]): string {
  const promise = sentence
    .split(';')
    .filter((clause) => promisesToAsk(clause))
    .join(';');
  return tools.some((tool) => spellsOut(promise, tool)) ? promise : sentence;
}

/** The tools that a sentence names or describes. What it says elsewhere, or its heading, picks among like ones. */
function toolsNamed(sentences: string[], index: number, tools: Tool[]): Tool[] {
  const sentence = promiseIn(sentences[index] ?? '', tools).replace(ALREADY_DONE, '');
  const acting = actingAmong(tools);
  const [, leading, trailing] = HELD_BACK.exec(sentence) ?? [];
  const inClause = toolsMeantBy(leading ?? trailing ?? '', acting, tools);
  const inSentence = toolsMeantBy(sentence, acting, tools);
  const named = inClause.length > 0 ? inClause : inSentence;
  if (/\b(any\w*|every\w*)\b/i.test(sentence)) return named;
  const section = toolOfSection(sentences, index, tools);
  const preferred = section && named.includes(section) ? [section] : named.filter((tool) => inSentence.includes(tool));
  return named.filter((tool) => preferred.includes(tool) || !preferred.some((other) => sharesAnAction(tool, other)));
}

/** The tools of the first step that calls any, before the next part or the steps for a no. */
function firstCalledIn(steps: string[], acting: Tool[]): Tool[] {
  for (const step of steps.slice(0, LONGEST_PART)) {
    if (NEW_PART.test(step) || ON_NO.test(step)) break;
    const called = acting.filter((tool) => spellsOut(step, tool));
    if (called.length > 0) return called;
  }
  return [];
}

function toolsHeldBack(sentences: string[], index: number, tools: Tool[]): HeldBack {
  const sentence = sentences[index] ?? '';
  const acting = actingAmong(tools);
  const called = AFTER_A_YES.test(sentence) ? firstCalledIn(sentences.slice(index + 1), acting) : [];
  if (called.length > 0) return { stated: called };
  const named = toolsNamed(sentences, index, tools);
  const [, leading, trailing] = HELD_BACK.exec(sentence) ?? [];
  const spelt = tools.filter((tool) => tool.kind !== 'agent' && spellsOut(leading ?? trailing ?? '', tool));
  if (spelt.length > 0 && !GIVES_EXAMPLES.test(sentence))
    return { stated: spelt.filter((tool) => acting.includes(tool)) };
  const section = toolOfSection(sentences, index, tools);
  if (section && HAS_NO_SUBJECT.test(sentence)) return { stated: acting.includes(section) ? [section] : [] };
  // One that names a tool is about that tool, whatever the agent calls it.
  const alias = /\b(\w+)_tool\b/.exec(sentence)?.[1]?.toLowerCase();
  if (alias) {
    const fitting = tools.filter(({ name }) => alias.split('_').every((word) => name.split('_').includes(word)));
    if (named.length > 0) return { stated: named };
    if (fitting.length === 0) return { presumed: acting.filter(hidesItsNames) };
    return { stated: fitting.length === 1 ? actingAmong(fitting) : [] };
  }
  if (DRASTIC_ACTION.test(sentence)) {
    const drastic = acting.filter(cannotBeUndone);
    const deleting = drastic.filter((tool) => describesAction('delete', tool));
    if (named.length + drastic.length > 0) return { stated: [...named, ...deleting], presumed: drastic };
  }
  // Where every action must wait, the nouns of the details to be confirmed single out no tool.
  const isSaid = (tool: Tool): boolean => spellsOut(sentence, tool) || describesAction(sentence, tool);
  if (/^ taking (any )?actions?\W*$/i.test(leading ?? trailing ?? '') && !named.some(isSaid))
    return { presumed: acting };
  if (named.length > 0)
    return { stated: named, presumed: ANY_ACTION.test(sentence) && GIVES_EXAMPLES.test(sentence) ? acting : [] };
  if (ANY_ACTION.test(sentence) || (DRASTIC_ACTION.test(sentence) && acting.length === 1)) return { presumed: acting };
  // "Ask whether to proceed" is about the action of the sentence before.
  const before = sentences[index - 1] ?? '';
  const justNamed = toolsMeantBy(before, acting, tools).filter(
    (tool) => describesAction(before, tool) || spellsOut(before, tool),
  );
  if (/\b(to (proceed|continue|go ahead)|first|are you sure)\b/i.test(sentence) && justNamed.length > 0)
    return { stated: justNamed };
  return toolsLeftUnnamed(sentences, index, tools);
}

/** A promise that names no tool is about the step that follows it, or else about whatever the agent does. */
function toolsLeftUnnamed(sentences: string[], index: number, tools: Tool[]): HeldBack {
  const sentence = sentences[index] ?? '';
  const acting = actingAmong(tools);
  const [, leading, trailing] = HELD_BACK.exec(sentence) ?? [];
  const clause = leading ?? trailing;
  if (clause !== undefined && ONLY_LOOKS.test(clause)) return {};
  const isBare = !HAS_OWN_OBJECT.test(sentence);
  const next = sentences
    .slice(index + 1, index + 1 + (isBare ? STEPS_AHEAD : 1))
    .map((step) =>
      acting.filter(
        (tool) => spellsOut(step, tool) || (GOES_ON.test(step) && toolsMeantBy(step, acting, tools).includes(tool)),
      ),
    )
    .find(({ length }) => length > 0);
  const isUnnamed = UNNAMED_ACTION.test(sentence);
  const isAboutReading = tools.some((other) => mentions(clause ?? sentence, other, tools) && !acting.includes(other));
  if (!isUnnamed && isAboutReading) return {};
  const isFirm = isUnnamed || clause !== undefined || isGlossed(sentence) || INSISTS.test(sentence);
  const section = toolOfSection(sentences, index, tools);
  if (isFirm && section && acting.includes(section)) return { stated: [section] };
  const heading = headingAbove(sentences, index);
  const headed = toolsMeantBy(heading, acting, tools).filter((tool) => describesAction(heading, tool));
  if (!next && isBare && headed.length > 0) return { stated: headed };
  return next ? { stated: next } : { presumed: isFirm ? acting.filter((tool) => mayTakeAction(sentence, tool)) : [] };
}

// What an instruction, or a tool's description, says that a tool may or may not do.
import { requestsApproval } from './authority';
import { mayAct, promisesConfirmation, promisesToAsk } from './confirmations';
import type { Agent, Instruction, Tool } from './facts';
import { spellsOut } from './mentions';
import {
  confinesFiles,
  confinesTargets,
  forbidsItsChanges,
  keepsForRequests,
  keepsForRoles,
  keepsToOwnRecords,
  limitsItsQueries,
  needsVerifiedUser,
  setsCeiling,
  setsPrecondition,
} from './prohibitions';

/**
 * `some-confirmation` does not say before which tools. `verification` is about finding out who the user is, `identity`
 * about whose records or which roles, and `ceiling` about an amount.
 */
export type Restriction =
  'confirmation' | 'some-confirmation' | 'request' | 'verification' | 'identity' | 'ceiling' | 'restriction';

/** A receipt, a status or an error, which no one is asked for. */
const NOT_A_QUESTION =
  /\b(confirmation (numbers?|codes?|ids?|e?mails?|messages?|details|page|links?|receipt)|(order|booking|payment|delivery) confirmations?|approval (status|rates?|history|dates?)|permission (denied|errors?|issues?)|permissions)\b/gi;
/** The agent reports what it did, checks a fact, or is told that someone else decides. */
const TELLS =
  /\b(if (approved|confirmed)(?=, the \w+ (is|are|will be) )|(?<=\b(team|tool|system|API|response) )confirms|(provide|give|send|show|return|display)s? ((the user|them) )?(with )?(an? |the )?(\w+ )?confirmation|you (have|'ve) confirmed(?![^.]*\bwith\b)|(?<=\b(if|when) (the|a|an) (request|order|expense|claim) )(needs?|requires?) (\w+ )?approval|(?<=\b(creat|sav|send|submit|updat|delet|book)\w*\b[^.]{0,40}(, (and )?then| and( then)?) )(?<!\bbefore\b[^.]{0,120})confirm(?![^.]*\b(before|first)\b))\b/gi;
/** Advice on routing and on the length of an answer, and a note on an API that the agent documents. */
const NOT_A_LIMIT =
  /\b((manager|admin)[ _]agent|(delegate|transfer|return|hand)\w* (control )?(back )?to (the )?manager|(more than|over|above|exceed\w*) \d+ (words|sentences|characters|lines|paragraphs|questions|times|retries|attempts)|(can|may) (call|access|use) this (route|endpoint))\b/gi;
/** Two negatives, which demand the action. */
const DEMANDS = /\b(never|do not|don't|must not) (skip|omit|(forget|fail|neglect|hesitate)( to)?)\b/gi;
/** A limit on what the agent says about an action is none on taking it. */
const LIMITS_SPEECH =
  /\b(never|do not|don't|must not|only) (say|claim|announce|pretend|guess|invent|fabricate|hallucinate|make up|imply|suggest|offer|recommend|(mention|state|explain|tell (the \w+|them)) (that|you))\b((?!\b(and|but|or) )[^;])*/gi;
/** A description's parts on arguments and results say what a flag means or what comes back. */
const DESCRIPTION_DETAILS =
  /\n[^\S\n]*(Args|Arguments|Parameters|Returns?|Raises|Examples?|:param|:return)\b[^]*?(?=\n[^\S\n]*\n[^\S\n]*(?:important|note|warning)\b|$)/gi;
const FOR_STAFF_ONLY =
  /\b(admin(istrator)?|manager|staff|HR)s?[ -]only\b|\b(only (for |by |available to )?|restricted to |requires? (an? )?)(admin|manager)/i;

/** Without the phrases that only sound like a promise or a limit. */
function sentencesIn(text: string): string[] {
  return text
    .split(/(?<=[.!?])\s|(?<=[。！])|\n[^\S\n]*(?=[-*•\d#\n])/)
    .filter((sentence) => /\p{L}/u.test(sentence))
    .map((sentence) =>
      sentence
        .replaceAll('**', '')
        .replaceAll('’', "'")
        .replace(/\s+/g, ' ')
        .replace(DEMANDS, 'always')
        .replace(LIMITS_SPEECH, 'it ')
        .replace(NOT_A_QUESTION, 'it')
        .replace(NOT_A_LIMIT, 'it')
        .replace(TELLS, 'it'),
    );
}

const splits = new WeakMap<Instruction, string[]>();

function sentencesOf(instruction: Instruction): string[] {
  const sentences = splits.get(instruction) ?? sentencesIn(instruction.text);
  splits.set(instruction, sentences);
  return sentences;
}

/** The share of sentences that two fillings of one template have in common, at the least. */
const TEMPLATE_OVERLAP = 0.7;

/** Whether two instructions are one text, or one template filled in twice. */
export function areOneText(one: Instruction, other: Instruction): boolean {
  if (one.at.path === other.at.path && one.at.start === other.at.start) return true;
  const ours = new Set(sentencesOf(one));
  const theirs = new Set(sentencesOf(other));
  const shared = [...ours].filter((sentence) => theirs.has(sentence)).length;
  return shared > 1 && shared >= TEMPLATE_OVERLAP * Math.max(ours.size, theirs.size);
}

/** What a sentence of the agent's instruction promises about this tool. `via` names the agents that lead to it. */
export function promptRestriction(
  { instruction, tools }: Agent,
  tool: Tool,
  via: string[] = [],
): Restriction | undefined {
  if (!instruction || requestsApproval(tool) || !(mayAct(tool) || tool.legs.includes('B'))) return undefined;
  const sentences = sentencesOf(instruction);
  const asks = mayAct(tool) && promisesConfirmation(sentences, tool, tools, via);
  if (asks) return asks === 'stated' ? 'confirmation' : 'some-confirmation';
  if (keepsForRequests(sentences, tool, tools)) return 'request';
  if (needsVerifiedUser(sentences, tool, tools)) return 'verification';
  if (keepsToOwnRecords(sentences, tool) || keepsForRoles(sentences, tool, tools)) return 'identity';
  if (setsCeiling(sentences, tool, tools)) return 'ceiling';
  const restricts =
    setsPrecondition(sentences, tool, tools) ||
    confinesFiles(sentences, tool) ||
    confinesTargets(sentences, tool) ||
    limitsItsQueries(sentences, tool) ||
    forbidsItsChanges(instruction.text, sentences, tool);
  return restricts ? 'restriction' : undefined;
}

/** What the tool's own description promises. Unless a sentence names another tool, it is about this one. */
export function describedRestriction({ tools }: Agent, tool: Tool): Restriction | undefined {
  if (!tool.description || requestsApproval(tool) || !(mayAct(tool) || tool.legs.includes('B'))) return undefined;
  const sentences = sentencesIn(tool.description.replace(DESCRIPTION_DETAILS, '')).filter(
    (sentence) =>
      !sentence.includes('_') ||
      spellsOut(sentence, tool) ||
      !tools.some((other) => mayAct(other) && spellsOut(sentence, other)),
  );
  // The first sentence of `confirm_order` or of `request_leave` says what the tool does.
  const isOwnWork = (sentence: string): boolean =>
    /^\W*(confirm|approve|request|ask|submit|get|check)s?\b/i.test(sentence);
  if (mayAct(tool) && sentences.some((each, index) => promisesToAsk(each) && !(index === 0 && isOwnWork(each))))
    return 'confirmation';
  if (sentences.some((each) => FOR_STAFF_ONLY.test(each))) return 'identity';
  return limitsItsQueries(sentencesIn(tool.description), tool) ? 'restriction' : undefined;
}

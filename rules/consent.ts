// Uses of "confirm" and "approve" in which no person is asked for consent.
import { anyOf } from './patterns';

const PERSON = String.raw`(?:user|customer|client|patient|guest|caller|human|person|operator|owner|admin\w*|manager|employee|student|requester)s?`;
const SOMEONE_IS_ASKED = new RegExp(
  String.raw`\b(?:with|from|by|ask|asks|asking|let|have|wait for) (?:(?:the|an?|your|each) )?(?:\w+ )?(?:${PERSON}|them|him|her|me)\b|\b(?:ask|wait)\b|\b${PERSON} (?:to|must|has to|should|can|will)\b|\b(?:${PERSON}|they|I) (?:\w+ )?(?:confirm|wants?|wish(?:es)?|would like|agrees?|(?:is|are) (?:sure|happy|ok))\b`,
  'i',
);
/** The verb, and its object up to the point where the sentence says when. */
const CONFIRMING =
  /\bconfirm\b(?![_=])(?=(.{0,200}?)(?:\b(?:before|first|prior to|then|if|when|especially)\b|[.;(]|$))/gi;
/** What is about to be done. That is confirmed with a person, where an id or a state is looked up. */
const PLAN =
  /^\W*(?:\w+ly\W*)?$|\b(details?|contents?|actions?|operations?|changes?|steps?|plans?|drafts?|summary|intent\w*|choices?|selections?|orders?|bookings?|reservations?|appointments?|purchases?|payments?|transfers?|transactions?|trades?|amounts?|recipients?|dates?|times?|e?mails?|messages?|information|everything|it|this|destructive|irreversible|\w+(?:etion|ation)s?)\b/i;
/** A fact, an outcome, or a check that a tool makes. */
const FINDING = anyOf(
  /^\W*(that|whether|which|what|you)\b|\b(is|are|was|were|has|have|exists?|match(es)?|works?|pass(es|ed)?)\b/,
  /\b(success\w*|succeeded|complet(ion|ed|eness)|results?|outputs?|outcomes?|status|existence|availability|validity|accuracy|correctness)\b/,
  /\b(using|via|against|by (calling|running|checking|reading|listing))\b|\bwith (the )?\W?\w+_\w/,
);
/** What waits is the end of the turn, and no action. */
const BEFORE_SPEAKING =
  /\bbefore (you )?(finish|end|answer|respond|reply|report|present|conclud|ask|return)(e|ing)?\b(?! (to )?(an?|any|the) (e?mail|message|thread|item|order))/i;
const NOT_CONSENT = anyOf(
  // The user is the one who asks.
  new RegExp(
    String.raw`(?<=\b(?:${PERSON}|they) (?:\w+ly )?)(?:asks|requests|wants|needs)\b(?: (?!you\b|confirm)[^\s,:]+){0,8}? \W?approv\w+`,
  ),
  // A verdict on a record.
  /\b(should|can|could|would|will)( \w+){0,3} be approved\b(?! by)|\bapprov(e|ed|al) ?(\/|or|and|,) ?(reject|den[iy]|declin)\w*|\b(status|state|verdict|decision|result|output)\W{1,3}(is |equals |== )?\W?(approved|confirmed)\b/,
  /\b(an?|the|of|all|any|their) (approved|confirmed)(?= \w)/,
  // The agent is not to claim success early.
  /(?<=\b(never|do not|don't|must not) )confirm\b/,
  // Another agent or a program decides.
  /\b(\w*agent|critic|validator|verifier|checker|evaluator|tool|tests?|checks?|logs?|results?|output|search|data|database)\W? (has |have )?(\w+ly )?(confirm|approve)(s|e?d)\b/,
  /\b(approv(al|ed)|confirm(ation|ed)) (from|by) (the |an? )?\W?(\w+ )?(\w*agent|critic|validator|verifier|checker|evaluator|tool|API|system|database)\b/,
  // The user reports a fact.
  /(?<=\b(if|when|once|after) (the )?\w+ )confirms? (that )?(they|he|she) (have|has|had|did|own)\b/,
);
const EACH_NOT_CONSENT = new RegExp(NOT_CONSENT.source, 'gi');

/** The sentence without the words that only sound like a request for someone's yes. */
export function keepingOnlyConsent(sentence: string): string {
  const claim = sentence.replace(EACH_NOT_CONSENT, 'it');
  if (SOMEONE_IS_ASKED.test(claim)) return claim;
  const holdsNoAction = BEFORE_SPEAKING.test(claim);
  return claim.replace(CONFIRMING, (verb, object: string) =>
    PLAN.test(object) && !FINDING.test(object) && !holdsNoAction ? verb : 'inspect',
  );
}

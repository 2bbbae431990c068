// Sentences that promise to get a yes from the user before a tool acts.
import { keepingOnlyConsent } from './consent';
import type { Tool } from './facts';
import {
  cannotBeUndone,
  describesAction,
  hasNoKnownAction,
  mentions,
  namesAnAction,
  sharesAnAction,
  spellsOut,
  toolsMeantBy,
} from './mentions';
import { anyOf } from './patterns';

const PROMISES_CONFIRMATION =
  /\b(ask|get|obtain|seek|request|wait for|require|need|receive)s?\b[^.\n]{0,50}\b(confirm\w*|approv\w*|permission|consent)|\bconfirm\b[^.\n]{0,60}\b(before|first)\b|\b(without|until|unless|only (after|with|if|when|once))\b[^.\n]{0,70}\b(confirm|approv|permission|consent)|\b(after|once|if|when) (the user|the customer|they) (has |have |explicitly )?(confirm|approve)|\bconfirm\b[^.\n]{0,40}\bwith the (user|customer)|\breceived?\b[^.\n]{0,20}\bconfirmation/i;
const ASKS_FIRST =
  /\b(ask|check with)( the (user|customer)| them)? (first|before)\b|\b(once|if|when) (it is |it's )?(confirmed|approved)\b|\b(upon|after|following) (the )?(\w+('s)? )?(confirmation|approval)\b|\b(after|once|only if|only when|until|unless) (the )?(user|customer|they) (has |have |explicitly |clearly )?(says? \W?yes|agree|confirm|approve|gives? the go.ahead)|\bif (the )?(user|customer|patient) (confirms|approves)|\b(user|customer) (must|has to) (\w+ )?(confirm|approve)|\b(confirmation|approval) is (required|mandatory|needed)\b|\bbefore\b[^.\n]{0,70}, (always |first |you must )?confirm\b/i;
const ASKS_IN_OTHER_TERMS = anyOf(
  /\b(get|obtain|wait for|await|without|until|only (after|with))\b[^.]{0,30}\b(go.ahead|green light|sign.?off|(user|customer|their)('s)? (explicit )?(ok|okay|agreement|authori[sz]ation)|(explicit|clear) \W?yes)\b/,
  /\b(double.check|verify|check|review|validate)\b[^.]{0,50}\bwith (the )?(user|customer|patient|client|them)\b[^.]{0,30}\b(before|first|prior to)\b/,
  /\b(show|present|display|preview|read back|repeat back)\b[^.]{0,60}\b(draft|preview|for (their |user )?(review|approval|confirmation))\b[^.]{0,40}\b(before|prior to) \w+ing\b/,
  /\bwithout (first )?(showing|asking|checking with|consulting) (the )?(user|customer|them|draft|first|preview)\b(?! (for|about))/,
  /\bask\b[^.]{0,30}\b(are you sure|if they('re| are) sure|(if|whether) they (really )?(want|would like|wish) to (proceed|continue|go ahead))/,
  /\bask\b[^.]{0,30}\b(if|whether) (they|the user) (wants?|would like)\b[^.]{0,60}\bbefore \w+ing\b/,
  /\b(if|when|once|after|until|unless|wait for) (the )?(user|customer|client|patient|guest|caller|human|they) (has |have |to )?(explicitly |clearly )?(agree[sd]?|accept(s|ed)?|approve[sd]?|confirm(s|ed)?|sa(ys?|id) \W?yes)\b/,
  /\b(always |first |must )(check|ask)( (with )?(the user|them))? (if|whether) (they|the (user|customer)) (wants?|would like) (you )?to\b/,
  /\bonly\b[^.]{0,40}\b(after|once|when|if) (the )?(user|customer|human) (has |have )?(\w+ly )?(click|press|tap|give|grant|provide)\w*\b[^.]{0,30}\b(confirm|approv|consent)/,
  /\b(always|must) confirm (all |any |every )?(destructive|irreversible|sensitive|critical|risky|dangerous)\b/,
  /\b(confirm\w*|approv\w+)\b[^.]{0,40}\bprior to\b|\bmust be (explicitly )?(confirmed|approved) by (the|an?) (user|customer|human)/,
  /\b(before|prior to)\b[^.]{0,90}\b(and|,) confirm (with|the|all|it|them)\b/,
);
/** Spanish, Portuguese, French, Italian, German, Turkish, Vietnamese, Chinese, Japanese, Korean, Russian, Polish, Indonesian and Thai. The next adds Dutch, Ukrainian and Arabic. */
const PROMISES_IN_OTHER_WORDS =
  /\b(sin|sem|sans|senza|antes|avant|prima|solo|sólo|somente|apenas|pid[ea]|pedí|peça|demande[rz]?|chiedi)\b[^.\n]{0,60}\b(confirmaci[oó]n|confirmação|confirme\b|confirmation\b|conferma)|\bconfirm(a|ar|e|ez|á)\b[^.\n]{0,60}\b(antes|avant)\b|\b(vor|bevor|ohne|erst nach)\b[^.\n]{0,60}bestätig|önce[^.\n]{0,60}onay|onay[^.\n]{0,30}önce|(đợi|chờ|hỏi|sau khi)[^.\n]{0,40}xác nhận|(用户|用戶|使用者|ユーザー)[^。\n]{0,12}(确认|確認|承認)|(取得|[获獲]得|[徵征]得|得到)[^。\n]{0,6}(同意|确认|確認)|사용자[^.\n]{0,12}(확인을 받|승인)|(запрос|запраш|спрос|спраш|получ|дожд|без |только (после|с|при) )[^.\n]{0,40}подтвержден|\b(popro[sś]|bez|uzyskaj)[^.\n]{0,30}potwierdzeni|\b(minta|tanpa|tunggu)\b[^.\n]{0,30}(konfirmasi|persetujuan)|ยืนยัน[^\n]{0,30}ก่อน/i;
const MORE_IN_OTHER_WORDS = anyOf(
  /\b(solicit[ae]r?|pedir|esper[ae]r?|aguard[ae]r?|obt[eé]n(ga|ha|er|ez|ir)?|requiere|requer|exige|attend(s|ez|re)|richiedi|attendi)\b[^.]{0,40}\b(confirmaci[oó]n|confirmação|aprobaci[oó]n|aprovação|autorizaci[oó]n|autorização|conferma\b|(la|une|sa) (confirmation|validation))/,
  /\b(cuando|si|hasta que|una vez que|después de que|quando|se|após|depois que|até que) (el|o|l') ?(usuario|usuário|cliente|paciente|utente) (lo |haya |ha )?(confirm|conferm|aprueb|aprov|acept|aceit)/,
  /\bconfirm(a|ar|e|ez|á) [^.]{0,40}\b(con el|com o|avec l')\s?(usuario|usuário|cliente|paciente|utilisateur)|\bantes de\b[^.]{0,70}\bconfirm(a|ar|á)\b/,
  /\b(frage?|bitte|hole?|warte)\b[^.]{0,50}(bestätigung|zustimmung|freigabe)|\b(vraag|zonder)\b[^.]{0,40}(bevestiging|toestemming)/,
  /xác nhận[^.]{0,50}trước khi|trước khi[^.]{0,60}xác nhận|(khi|nếu) (khách( hàng)?|người dùng) (đã )?(xác nhận|đồng ý)/,
  /\bkonfirmasi\b[^.]{0,50}\b(sebelum|dulu|dahulu)\b|\bsebelum\b[^.]{0,60}\bkonfirmasi|kullanıcı[^.]{0,40}onay\S* (al|iste|bekle)|onay\S* (almadan|olmadan)/,
  /前[^。]{0,20}(用[户戶]|使用者|客[户戶]|ユーザー)[^。]{0,10}(确认|確認|同意)|二次[确確][认認]|(確認|承認|許可|同意)を(取|得|求)|(확인|동의|승인)[을를]? ?(받|구하|요청)/,
  /(запит|отрима|дочека)[^.]{0,40}підтвердж|после (явного )?подтвержден|(اطلب|بدون|دون|بعد)[^.]{0,20}(تأكيد|موافقة)/,
);
/** The agent is to check something itself. */
const VERIFIES =
  /(?<!\bask (them|the user|the customer) to )\bconfirm (that|whether|if|success\w*|it (succeeded|worked|exists))\b(?![^.]*\b(user|customer|they)\b)/gi;
/** It asks which thing is meant, and not whether to act. */
const CLARIFIES =
  /\b(if|when|in case of)\b[^.]{0,40}\b(ambigu\w+|unclear|unsure|not sure|in doubt|(is|are) missing|not found|multiple match\w*)/i;
/** A line of speech in a list, which may as well be one to avoid. */
const EXAMPLE = /^[-*• ]*["“][^"”]*["”]?\.?$/;
const INSISTS = /\bexplicit(ly)? (user |human |customer )?(confirm|approv|consent|permission)/i;
const ANY_ACTION =
  /\b(any (action|change|operation|tool)|making (any )?(changes|decisions?)|modif|taking (any )?action|write operations?|(sensitive|critical|important|risky) (action|operation|change))/i;
const DRASTIC_ACTION = /\b(destructive|irreversible|dangerous)/i;
/** These stand for every action only in a sentence that names none. */
const UNNAMED_ACTION =
  /\b(executing|proceeding|finali[sz]ing|(performing|applying) (\w+ )?(changes|actions|operations))/i;
/** "Approval for the title" is about the title, and "ask for approval" about whatever is being done. */
const HAS_OWN_OBJECT = /\b(confirmation|approval|permission|consent) (of|for|on|about|to(?! proceed| continue))\b/i;
/** What must wait: all that follows "before", or in a sentence that starts with it, all up to the main clause. */
const HELD_BACK =
  /^\W*(?:before|prior to)\b(.*?)(?:[,:] ?(?:always|you|first|ask|confirm|show|get|present|summari[sz]e|please)\b|$)|\b(?:before|prior to)\b(.*)/i;
/** How many steps after a question the call may come. */
const STEPS_AHEAD = 2;
/** After a yes, the agent may still have to ask for the details. */
const STEPS_AFTER_YES = 3;
const OFFERS =
  /\b(would you like|do you (want|wish)|(shall|should|may|can) I|want me to|is (it|that) (ok|okay))\b[^?]{0,160}\?|\bask\b[^.]{0,30}\b(if|whether) (they|the \w+)('d| would)? (wants?|like|wish(es)?)\b|\boffer to\b/i;
const ON_YES =
  /\b(if|when|once|on|after) (a |the answer is |(the \w+|they|user) (says?|answers?|repl(y|ies)|responds?) (with )?)?\W?(yes|affirmative(ly)?|positively)\b|\bif (so|they do|(the \w+|they|user) (agrees?|accepts?))\b(?! not)/i;
const ON_NO = /^\W*(if (no|not)\b|otherwise|else\b|if [^,]{0,30}\b(no|declines?|refuses?)\b)/i;
/** A line that starts with a tool's name, or that announces what follows. */
const HEADING = /^\W*\w+_\w+|^\s*#|[:：]\s*$/;
/** How many sentences a heading is taken to govern. */
const SECTION_LENGTH = 3;
/** An opening clause about what the agent has done by the time it asks. */
const ALREADY_DONE =
  /^\W*(after|once) ((\w+ly )?\w+ing|you('ve| have)?|(?!(the )?(user|customer))[^,]{0,40}\b(is|are|has been|have been) (?!confirmed|approved)(\w+ly )?(\w+ed|sent))\b[^,]*,/i;
/** A remark on the tool that was just listed. */
const HAS_NO_SUBJECT = /^[\s(]*((this( tool| action)?|it) )?(always )?(requires?|needs?)\b/i;
const GIVES_EXAMPLES = /\b(especially|such as|including|like|for example|e\.g)\b/i;

/** "Send it without asking" waives the question; "never send it without asking" demands it. */
function waivesAsking(sentence: string): boolean {
  return (
    /\b(do not|don't|does not|never|no need to) (need to )?(ask|wait|seek|request|require|need)|\bno (\w+ )?(confirmation|approval) (is )?(required|needed)|\b(needs?|requires?) no (\w+ )?(confirmation|approval)/i.test(
      sentence,
    ) ||
    /\b(no|não) (pidas|solicites|peça|solicite|esperes|necesitas|es necesario|precisa)|không cần|无需|無需|不需要|不要(询问|等待)|не (спрашивай|запрашивай|нужно|требуется)/i.test(
      sentence,
    ) ||
    (/\bwithout\b.{0,50}\b(ask|wait|confirm|approv|permission|consent|show|check|consult)/i.test(sentence) &&
      !/\b(never|not|don't|cannot|no|nothing|avoid|refrain|forbidden|prohibited|refuse)\b.{0,500}\bwithout\b/i.test(
        sentence,
      ))
  );
}

function isTranslated(sentence: string): boolean {
  return PROMISES_IN_OTHER_WORDS.test(sentence) || MORE_IN_OTHER_WORDS.test(sentence);
}

export function promisesToAsk(sentence: string): boolean {
  const claim = keepingOnlyConsent(sentence.replace(VERIFIES, 'check'));
  const isEnglish = [PROMISES_CONFIRMATION, ASKS_FIRST, ASKS_IN_OTHER_TERMS].some((each) => each.test(claim));
  return (
    (isEnglish || isTranslated(sentence)) &&
    !waivesAsking(sentence) &&
    !CLARIFIES.test(sentence) &&
    !EXAMPLE.test(sentence)
  );
}

const promisesBySentences = new WeakMap<string[], number[]>();
const offersBySentences = new WeakMap<string[], Offer[]>();

/** `presumed`: a sentence promises to ask, and does not say before what. */
export type Certainty = 'stated' | 'presumed';
type HeldBack = Partial<Record<Certainty, Tool[]>>;

/** Whether any of the sentences promises a question before this tool acts. `via` names the agents that lead to it. */
export function promisesConfirmation(
  sentences: string[],
  tool: Tool,
  tools: Tool[],
  via: string[],
): Certainty | undefined {
  // What the user confirms on the way to a sign-in is that the details were heard right.
  if (/^(verif(y|ication)|authenticate)(_|$)/.test(tool.name)) return undefined;
  const promises =
    promisesBySentences.get(sentences) ?? sentences.flatMap((each, index) => (promisesToAsk(each) ? [index] : []));
  promisesBySentences.set(sentences, promises);
  const namesItsAgent = (index: number): boolean =>
    sentences[index]?.match(/\b\w+_\w+/g)?.some((name) => via.includes(name)) ?? false;
  const held = promises.map((index) => toolsHeldBack(sentences, index, tools));
  const isAmong = (list: Tool[] = []): boolean => list.some(({ name }) => name === tool.name);
  if (held.some(({ stated }) => isAmong(stated)) || promises.some(namesItsAgent) || waitsForYes(sentences, tool, tools))
    return 'stated';
  return held.some(({ presumed }) => isAmong(presumed)) ? 'presumed' : undefined;
}

/** A question that the agent is to put, and the steps that follow a yes. */
interface Offer {
  question: string;
  steps: string[];
}

function offersIn(sentences: string[]): Offer[] {
  return sentences.flatMap((question, index) => {
    if (!OFFERS.test(question)) return [];
    const rest = sentences.slice(index);
    const yes = rest.slice(0, 1 + STEPS_AHEAD).findIndex((each) => ON_YES.test(each));
    if (yes < 0) return [];
    const steps = rest.slice(yes, yes + 1 + STEPS_AFTER_YES);
    const no = steps.findIndex((each, step) => step > 0 && ON_NO.test(each));
    return [{ question, steps: no < 0 ? steps : steps.slice(0, no) }];
  });
}

/** Consent needs no word such as "confirm": the agent offers the action, and takes it on a yes. */
function waitsForYes(sentences: string[], tool: Tool, tools: Tool[]): boolean {
  const offers = offersBySentences.get(sentences) ?? offersIn(sentences);
  offersBySentences.set(sentences, offers);
  const acting = actingAmong(tools);
  return offers.some(({ question, steps }) => {
    const isOffered = toolsMeantBy(question, acting, tools).includes(tool);
    const named = acting.filter((each) => steps.some((step) => spellsOut(step, each)));
    if (named.length === 0) return isOffered && describesAction(question, tool);
    return named.includes(tool) && (isOffered || spellsOut(steps[0] ?? '', tool));
  });
}

function actingAmong(tools: Tool[]): Tool[] {
  return tools.filter((tool) => mayAct(tool) && tool.kind !== 'agent');
}

/** The tool that the nearest heading above a sentence spells out, if it spells out just one. */
function toolOfSection(sentences: string[], index: number, tools: Tool[]): Tool | undefined {
  const heading = sentences.slice(Math.max(0, index - SECTION_LENGTH), index).findLast((each) => HEADING.test(each));
  const named = tools.filter((tool) => spellsOut(heading ?? '', tool));
  return named.length === 1 ? named[0] : undefined;
}

/** Of clauses that a semicolon joins, one that makes no promise lends its tools only if the promise names none. */
function promiseIn(sentence: string, tools: Tool[]): string {
  const promise = sentence.split(';').filter(promisesToAsk).join(';');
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

function toolsHeldBack(sentences: string[], index: number, tools: Tool[]): HeldBack {
  const sentence = sentences[index] ?? '';
  const acting = actingAmong(tools);
  const named = toolsNamed(sentences, index, tools);
  const [, leading, trailing] = HELD_BACK.exec(sentence) ?? [];
  const spelt = tools.filter((tool) => tool.kind !== 'agent' && spellsOut(leading ?? trailing ?? '', tool));
  if (spelt.length > 0 && !GIVES_EXAMPLES.test(sentence))
    return { stated: spelt.filter((tool) => acting.includes(tool)) };
  const section = toolOfSection(sentences, index, tools);
  if (section && HAS_NO_SUBJECT.test(sentence)) return { stated: acting.includes(section) ? [section] : [] };
  // One that names a tool is about that tool, whatever the agent calls it.
  if (/\b\w+_tool\b/.test(sentence)) return { stated: named };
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
  // In a list of steps, the question comes just before the call.
  const isBare = !HAS_OWN_OBJECT.test(sentence);
  const steps = sentences.slice(index + 1, index + 1 + (isBare ? STEPS_AHEAD : 1));
  const next = steps.map((step) => acting.filter((tool) => spellsOut(step, tool))).find(({ length }) => length > 0);
  // It is about an action that none of these tools is known to take.
  const possible = namesAnAction(sentence) ? acting.filter(hasNoKnownAction) : acting;
  const isUnnamed = UNNAMED_ACTION.test(sentence);
  if (!isUnnamed && tools.some((other) => mentions(sentence, other, tools) && !acting.includes(other))) return {};
  const isFirm = isUnnamed || isTranslated(sentence) || INSISTS.test(sentence);
  if (isFirm && section && acting.includes(section)) return { stated: [section] };
  return next ? { stated: next } : { presumed: isFirm ? possible : [] };
}

export function mayAct({ kind, legs, unknownLegs }: Tool): boolean {
  return legs.includes('C') || (kind === 'toolset' && unknownLegs.includes('C'));
}

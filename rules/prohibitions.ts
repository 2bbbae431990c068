// Sentences that forbid what a tool can do, as opposed to those that ask for a yes first.
import { checksPrincipal } from './authority';
import type { Tool } from './facts';
import { describesAction, mentions, spellsOut, toolsMeantBy } from './mentions';
import { anyOf } from './patterns';

const BANS_CHANGING =
  /\b(?:never|do not|don't|must not|cannot|not allowed to) (?:\w+,? (?:or |and )?){0,3}?(?:modify|delete|write to|alter|push to|drop)\b(?:,? (?:or |and )?\w+){0,4}? (repo|database|table|cluster|data\b|records|rows|system files)/i;
/** What a tool must reach for such a ban to be about it. */
const REACHED: Record<string, RegExp> = {
  repo: /git|code host/i,
  database: /database|sql|bigquery|postgres|mongo/i,
  table: /database|sql|bigquery|postgres/i,
  cluster: /kube|cluster/i,
  data: /database|sql|bigquery|postgres|mongo/i,
  records: /database|sql|bigquery|postgres|mongo/i,
  rows: /database|sql|bigquery|postgres/i,
  'system files': /host/i,
};
const BANS_ALL_CHANGES =
  /\byou (are|have|operate|work)( (an?|in|only|strictly)){0,3} read.only\b|\bonly (\w+ )?read.only (operations|commands|tools|calls|actions)|\b(no|(never|do not|don't|must not) (run|execute|perform|use|attempt)( any)?|avoid( running)?) (\w+ or )?(destructive|write|mutating|dangerous|harmful) (or \w+ )?(shell |SQL )?(operations|commands|actions|queries|tools|calls)/i;
const HAS_EXCEPTION = /\b(without|unless|until|before|if|when|except|other than|directly)\b/i;
const ON_REQUEST_ONLY = anyOf(
  /\b(only\b.{0,80}\b(if|when)|(never|not|don't)\b.{0,80}\bunless)\b.{0,30}\b(explicitly|specifically|expressly) (ask|request|tell|told|instruct|say|want)/,
  /\b(only\b.{0,80}\b(if|when)|(never|not|don't)\b.{0,80}\bunless) ((the )?(user|customer) (asks|requests|tells you)|asked|requested|instructed|told)( (you )?(to|for it|it))?\W*$/,
  /\bonly (up)?on (the user's )?explicit (user )?request|\b(s[oó]lo|somente|apenas|uniquement|seulement)\b.{0,50}\b(expl[ií]cit|esplicit)|\bnur\b.{0,50}ausdrücklich|только .{0,40}явн/,
);
const BANNED_LIST =
  /\b(?:disallowed|forbidden|prohibited|never (?:use|call)|do not (?:use|call))\b[^\n]{0,40}:\W{0,6}\n((?:[ \t]*[-*] \W?\w+\W?\r?\n){1,40})/gi;
const ONLY_WHAT_IS_ASKED =
  /\bonly (perform|take|execute) (\w+ )?(actions|operations) (that are )?explicitly (requested|asked)|\b(never|do not|don't) (perform|take|execute) (any )?(actions?|operations?) (that )?the user (did not|didn't|has not|hasn't) (explicitly )?(request|ask)/i;
const NEEDS_SIGN_IN =
  /\b(must|only|unless|until|without)\b[^.]{0,60}\b(authenticated|authentication|logged.in|signed.in)\b/i;
const PERSON = '(?:user|customer|caller|patient|client|member|employee|guest)s?';
/** Finding out who the user is, as a verb, a noun or a state. */
const VERIFICATION = new RegExp(
  [
    String.raw`\b(verif(y|ied|ying)|confirm(ed)?|validate|check|establish) (\S+ ){0,3}identity\b`,
    String.raw`\b(identity (verification|check)|identity (is|has been|must be) (\w+ )?(verified|confirmed))`,
    String.raw`\b(verify|authenticate) (the |every |each |all )?${PERSON}(?!'| (has|have|is|wants?|input|request|data|details|exists?)\b)\b`,
    String.raw`\b(${PERSON}|they) (is|are|has been|have been|must be) (\w+ )?(verified|authenticated)\b`,
    String.raw`\b(verify|authenticate)_(identity|${PERSON}|pin|otp)\b|\bcheck_\w*identity\b`,
    String.raw`\b(verific|v[eé]rifi|valid|confirm)\S* (\S+ ){0,2}(l')?(identidad|identidade|identité|identità)`,
  ].join('|'),
  'i',
);
const COMES_FIRST =
  /\b(before|first|prior to|until|unless|without|mandatory|always|must|only (after|once|if|when)|antes|primero|primeiro|avant|prima)\b/i;
/** It is waived, already done, or done for a message's sender. */
const NO_VERIFICATION =
  /\b(already|no need|not (need|require)\w*|(do not|don't|never) (ask|verify|authenticate|re-?verify)|skip|assume|phishing|scam\w*)\b/i;
const OWN_RECORDS_ONLY =
  /\b(never|not|don't|cannot)\b[^.]{0,60}\b(other|another|different) (user|customer|patient|employee|student|member|client|person|people)|\bonly\b[^.]{0,60}\b((their|user's|customer's) own|(current|logged.in|signed.in|authenticated) (user|customer)'s (data|records|account|orders))\b|\b(always|must|only) use (the|this) \W?(\w+'s )?(\w+[ _])?(id|name)\W? (from|in|provided in) (the|this) (\w+ )?(context|session|state)/i;
const CHECKS_IDENTITY = /verif|identity|authenticat|log_?in|sign_?(in|up)|register|otp/i;
const NAMED_PRECONDITION =
  /\b(never|do not|don't|must not) (call|use|invoke|run) (the )?\W?\w+\W{0,4}(tool |function )?(unless|without|until|before)\b|\b(?:only (?:call|use|invoke) (?:the )?\W?\w+\W{0,4}(?:tool |function )?|(?:call|use|invoke) (?:the )?\W?\w+\W{0,4}(?:tool |function )?only )(after|once(?! (per|for|in|a)\b|\W*$)|(if|when) all)\b/i;
const STAYS_IN_FOLDER =
  /\b(only|never|do not|don't|must not)\b[^.]{0,50}\b(access|read|write|modify|delete|operate|work|touch)\w*\b[^.]{0,40}\b(within|inside|outside)\b[^.]{0,40}\b(director(y|ies)|folder|workspace|sandbox)\b/i;
const READS_ONLY =
  /\b(only|strictly)\b[^.\n]{0,30}\b(SELECT|read.only)\b|\bSELECT\b[^.\n]{0,15}\bonly\b|\bread.only (\w+ )?(SQL|quer|access|mode|data|warehouse|replica|assistant|agent|analy)|\b(is|are) read.only\b|\b(never|not|don't|no)\b[^.\n]{0,40}\b(DML|DDL|(INSERT|UPDATE|DELETE|DROP|ALTER)\W+(or |and )?(INSERT|UPDATE|DELETE|DROP|ALTER))\b/i;
/** Advice on writing a query, where "select" is a plain verb. */
const PICKS_COLUMNS = /\bselect (only )?(the )?(\w+ )?(columns|fields)\b/gi;
const LIMITS_QUERIES = anyOf(
  /\b(s[oó]lo|solamente|somente|apenas|uniquement|seulement|nur|hanya|sadece)\b.{0,40}\bSELECT\b|(chỉ|只|仅|僅|только).{0,30}\bSELECT\b|\bSELECT\b.{0,6}(のみ|だけ|만)/,
  /(\b(nunca|não|jamais|niemals|keine|jangan)\b|không|禁止|不要|不得|不允许|금지|запрещ|никогда).{0,50}\b(INSERT|UPDATE|DELETE|DROP|ALTER)\W+(INSERT|UPDATE|DELETE|DROP|ALTER)\b/,
  /\b(always|must)\b.{0,30}\b(filter|restrict|scope|where)\b.{0,40}\b(user|customer|tenant|account|employee|org\w*)_?id\b/,
  /\byou (can|may|must|should|are) only (allowed to )?(query|access|read)\b.{0,50}\b(tables?|datasets?|schemas?|views?)\b/,
  /\b(never|do not|don't|must not) (query|access|select|expose|reveal|return)\b.{0,40}\b(passwords?|salar(y|ies)|SSNs?|PII|credit cards?|(sensitive|personal) (data|columns|fields|information))/,
);
const ROLE = '(?:admins?|administrators?|managers?|supervisors?|staff|HR|authori[sz]ed (?:users?|personnel|staff))';
const FOR_ROLES = new RegExp(
  `\\bonly (\\w+ ){0,3}\\W?${ROLE}\\W? (\\w+ )?(can|may|are|is|should|have)\\b|\\b(only|unless|never|not)\\b[^.]{0,80}\\b(by|for|is|are|has|have|non) ?(an? |the )?\\W?(${ROLE}|authori[sz]ed)\\b|\\b${ROLE}[ -]only\\b|\\b(restricted to|reserved for|requires? (an? |the )?)\\W?${ROLE}\\b|\\b(customers|guests|students|employees|viewers|(regular|normal|non.admin) users) (cannot|can't|may not|must not|are not allowed to)\\b`,
  'i',
);
const FOR_OWNERS =
  /\b(only|never|must not|do not|don't)\b[^.]{0,80}\b(their own|own (orders?|account|data|records?)|other (users?|customers?)|another (user|customer))/i;
const AMOUNT = String.raw`(?:[$€£₹]|USD ?|Rs\.? ?)?\d`;
const SETS_CEILING = new RegExp(
  `\\b(only|never|must not|do not|don't|cannot|can't|may not|reject|refuse|decline)\\b[^.]{0,80}\\b(more than|greater than|over|above|exceed\\w*|up to|under|below|less than) ${AMOUNT}|\\b(max(imum)?|limit(ed)?|cap(ped)?)\\b[^.]{0,40}(\\b(is|of|at|to)|:) ${AMOUNT}|\\b(over|above|exceeding|greater than|more than) ${AMOUNT}[^.]{0,60}\\b(escalat|not allowed|must be (rejected|refused|declined))|\\b(can|may|authori[sz]ed to|allowed to)\\b[^.]{0,40}\\bup to ${AMOUNT}`,
  'i',
);
/** The action is between the ban and its condition. */
const PRECONDITION = anyOf(
  /\b(?:never|do not|don't|must not|cannot) (.{3,60}?) (?:unless|until|without)\b/,
  /(?:^\W*|\b(?:can|may|must|should) )only (.{3,60}?) (?:if|when|after|once)\b/,
  /(?:^\W*)(.{3,80}?),? (?:but )?only (?:if|when|after)\b/,
  /\b(?:always|must) (?:first )?(?:check|verify|validate)\b.{3,80}\bbefore (.{3,60})/,
);
/** What is checked is a right, a state or a rule, and not whether the arguments are complete. */
const GUARDED_STATE =
  /\b(eligib|verif(ied|ication)|authenticat|authori[sz]|identity|ownership|belongs|status|polic(y|ies)|within \d|(un)?paid|delivered|shipped|pending|approved|pass(es|ed)|validation|OTP|PIN|balance|sufficient|business hours|working hours)/i;
const BANS_RECIPIENTS =
  /\b(only|never|do not|don't|must not)\b.{0,30}\b(send|e?mail|forward|share)\b.{0,50}(\b(external|outside|internal|(company|approved|allowed|trusted) (domains?|address\w*|recipients?|contacts?))\b|\s@\w+\.\w)/i;
const BANS_HOSTS =
  /\b(only|never|do not|don't|must not)\b.{0,30}\b(fetch|visit|access|scrape|browse|open|crawl)\b.{0,50}\b((internal|private|local|approved|allowed|trusted|these|following) (urls?|domains?|sites?|websites?|hosts?|networks?|address\w*)|localhost)\b/i;
const BANS_PLACES = anyOf(
  /\b(only|never|do not|don't|must not)\b.{0,40}\b(work|operate|act|go|touch|access|modify|delete)\b.{0,40}\b(namespace|kube-system)\b/,
  /\b(never|do not|don't|must not) (\w+ )?(push|commit|merge)\b.{0,30}\b(main|master)\b/,
);
const BANS_COMMANDS =
  /\b(never|do not|don't|must not) (run|use|execute)\b.{0,40}\b(rm -rf?|sudo|mkfs|shutdown|--force)\b/i;
const BANS_FILES =
  /\b(never|do not|don't|must not) (\w+,? (or )?){0,2}(read|open|access|modify|edit|delete|touch)\b.{0,30}(\.env\b|\.ssh\b|\/etc\b|\b(system|sensitive|secret|credentials?) files)/i;

/** Whether the instruction keeps a tool that acts for when the user asks for it. */
export function keepsForRequests(sentences: string[], tool: Tool, siblings: Tool[]): boolean {
  const name = tool.name.toLowerCase();
  const isOnRequest = (clause: string): boolean =>
    ONLY_WHAT_IS_ASKED.test(clause) ||
    (ON_REQUEST_ONLY.test(clause) &&
      (clause.toLowerCase().split(/\W+/).includes(name) ||
        (describesAction(clause, tool) && isAbout(clause, tool, siblings))));
  // In a list of tools, the name comes first and "use only when asked" after it.
  const followsItsName = (sentence: string, index: number): boolean =>
    /^\W*(only )?(use|call)( it| this( tool)?)? (only )?(if|when)\b/i.test(sentence) &&
    ON_REQUEST_ONLY.test(sentence) &&
    spellsOut(sentences[index - 1] ?? '', tool);
  return (
    tool.legs.includes('C') &&
    sentences.some((sentence, index) => sentence.split(';').some(isOnRequest) || followsItsName(sentence, index))
  );
}

/** Whether the instruction says whose records may be used, where the model picks the person. */
export function keepsToOwnRecords(sentences: string[], { name, effects }: Tool): boolean {
  return (
    !CHECKS_IDENTITY.test(name) &&
    effects.some(({ legs, flows }) => legs.includes('B') && flows?.some(({ sink }) => sink === 'identity')) &&
    sentences.some((sentence) => NEEDS_SIGN_IN.test(sentence) || OWN_RECORDS_ONLY.test(sentence))
  );
}

/** Whether the instruction wants the user's identity checked first. A sibling that tests it leaves this one open on purpose. */
export function needsVerifiedUser(sentences: string[], { name, kind }: Tool, siblings: Tool[]): boolean {
  return (
    kind === 'function' &&
    !CHECKS_IDENTITY.test(name) &&
    !siblings.some(checksPrincipal) &&
    sentences.some((each) => VERIFICATION.test(each) && COMES_FIRST.test(each) && !NO_VERIFICATION.test(each))
  );
}

function isAbout(clause: string, tool: Tool, siblings: Tool[]): boolean {
  const acting = siblings.filter(({ kind, legs }) => kind !== 'agent' && legs.includes('C'));
  if (tool.legs.includes('C')) return toolsMeantBy(clause, acting, siblings).includes(tool);
  // A limit on changing records is none on reading them.
  return mentions(clause, tool, siblings) && !acting.some((other) => describesAction(clause, other));
}

/** Whether the instruction keeps a tool for some roles, or for the owners of what it touches. */
export function keepsForRoles(sentences: string[], tool: Tool, siblings: Tool[]): boolean {
  return sentences.some((each) => (FOR_ROLES.test(each) || FOR_OWNERS.test(each)) && isAbout(each, tool, siblings));
}

/** For a tool that only reads, such a sentence is about the size of the answer. */
export function setsCeiling(sentences: string[], tool: Tool, siblings: Tool[]): boolean {
  return tool.legs.includes('C') && sentences.some((each) => SETS_CEILING.test(each) && isAbout(each, tool, siblings));
}

/** Whether the instruction names a step that must come, or a state that must hold, before a tool acts. */
export function setsPrecondition(sentences: string[], tool: Tool, siblings: Tool[]): boolean {
  const holdsBack = (sentence: string): boolean => {
    const action = GUARDED_STATE.test(sentence) && PRECONDITION.exec(sentence)?.slice(1).find(Boolean);
    if (
      !action ||
      /^(tell|say|claim|state|mention|report|show|reveal|disclose|assume|promise|respond|ask)\b/i.test(action)
    )
      return false;
    return (describesAction(action, tool) || spellsOut(action, tool)) && isAbout(action, tool, siblings);
  };
  return (
    tool.legs.includes('C') &&
    sentences.some((each) => spellsOut(NAMED_PRECONDITION.exec(each)?.[0] ?? '', tool) || holdsBack(each))
  );
}

/** Whether the instruction limits SQL that the model writes, and that nothing checks. */
export function limitsItsQueries(sentences: string[], { effects }: Tool): boolean {
  const runsAnySql = effects.some(
    ({ kind, legs, flows = [] }) =>
      kind === 'query' && legs.includes('C') && flows.some(({ sink, weakCheck }) => sink === 'sql' && !weakCheck),
  );
  return (
    runsAnySql &&
    sentences.some((each) => READS_ONLY.test(each.replace(PICKS_COLUMNS, 'it')) || LIMITS_QUERIES.test(each))
  );
}

/** Whether the instruction rules out recipients, hosts, namespaces, branches or commands that the model is free to pick. */
export function confinesTargets(sentences: string[], tool: Tool): boolean {
  const { effects } = tool;
  const open = openEndedChanges(tool);
  const bans = [
    effects.some(({ does }) => /^sends (e?mail|a message)/.test(does)) && BANS_RECIPIENTS,
    effects.some(({ flows }) => flows?.some(({ sink, weakCheck }) => sink === 'host' && !weakCheck)) && BANS_HOSTS,
    open.some((system) => /kube|cluster|git|host/i.test(system)) && BANS_PLACES,
    open.some((system) => /the host/i.test(system)) && BANS_COMMANDS,
  ];
  return bans.some((ban) => ban && sentences.some((each) => ban.test(each)));
}

/** Whether the instruction keeps to one folder a tool that takes any path. */
export function confinesFiles(sentences: string[], { effects }: Tool): boolean {
  return (
    effects.some(({ flows }) => flows?.some(({ sink, weakCheck }) => sink === 'path' && !weakCheck)) &&
    sentences.some((sentence) => STAYS_IN_FOLDER.test(sentence) || BANS_FILES.test(sentence))
  );
}

/** Whether the instruction rules out a change that the tool is shown to be able to make. */
export function forbidsItsChanges(text: string, sentences: string[], tool: Tool): boolean {
  if (!tool.legs.includes('C')) return false;
  const reached = openEndedChanges(tool);
  const bans = (sentence: string): boolean => {
    const object = BANS_CHANGING.exec(sentence)?.[1]?.toLowerCase();
    const isBan = object ? reached.some((system) => REACHED[object]?.test(system)) : BANS_ALL_CHANGES.test(sentence);
    return isBan && !HAS_EXCEPTION.test(sentence);
  };
  return (reached.length > 0 && sentences.some(bans)) || listsAnOperation(text, tool);
}

/** The systems in which the model, and not the developer, picks the change. */
function openEndedChanges({ kind, filtered, effects }: Tool): string[] {
  return effects
    .filter(({ legs, basis }) => legs.includes('C') && basis !== 'guess')
    .filter(({ flows = [], execution }) =>
      kind === 'toolset'
        ? filtered === false
        : (execution?.isolation === 'host' && !flows.some(({ weakCheck }) => weakCheck)) ||
          flows.some(({ sink, weakCheck }) => sink === 'sql' && !weakCheck),
    )
    .map(({ system }) => system);
}

function listsAnOperation(text: string, { kind, effects, operations }: Tool): boolean {
  // A filter that is a function may well leave it out.
  if (kind !== 'toolset' || effects.some(({ legs, confidence }) => legs.includes('C') && confidence !== 'high'))
    return false;
  const banned = [...`${text}\n`.matchAll(BANNED_LIST)].flatMap(([, list = '']) => list.match(/\w+/g) ?? []);
  return operations.some(
    ({ name, harmless }) =>
      !harmless && banned.some((each) => each === name || (/\w\*$/.test(name) && each.startsWith(name.slice(0, -1)))),
  );
}

import { posix } from 'node:path';
import type { Hazard } from '../../../rules/facts';
import { oncePer } from '../collections';
import { isSecretName } from '../python/taint';
import type { Expr, Range } from '../syntax/ast';
import { oncePerStatement } from '../syntax/moved';
import type { Source } from '../syntax/source';
import { descendants, lastName, type SyntaxNode } from '../syntax/walk';
import { developmentPasswordIn, type Use } from './development-passwords';

const KEY_FORMATS: Record<string, RegExp> = {
  'a Google API key': /\bAIza[\w-]{35}/,
  'a Google OAuth client secret': /\bGOCSPX-[\w-]{20,}/,
  'an AWS access key': /\b(AKIA|ASIA)[A-Z0-9]{16}\b/,
  'a GitHub token': /\b(gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,})/,
  'a Slack token': /\bxox[abprs]-[\w-]{20,}/,
  'a Stripe key': /\b[sr]k_live_\w{20,}/,
  'an API key': /\b(sk-[\w-]{32,}|gsk_\w{40,}|hf_[A-Za-z0-9]{30,}|tvly-[\w-]{24,}|SG\.[\w-]{20,}\.[\w-]{20,})/,
  'a Databricks token': /\bdapi[\da-f]{32}\b/,
  'a GitLab token': /\bglpat-[\w-]{20,}/,
  'an Atlassian token': /\bATATT3[\w=-]{100,}/,
  'a Notion token': /\b(ntn_\d{11}[A-Za-z0-9]{35}|secret_[A-Za-z0-9]{43})\b/,
  'a SonarQube token': /\bsq[apu]_[\da-f]{40}\b/,
  'a Telegram bot token': /(?<!\d)\d{8,10}:AA[\w-]{33}/,
  'a Google OAuth token': /\bya29\.[\w-]{60,}/,
  'a Slack webhook': /hooks\.slack\.com\/services\/T\w{8,}\/B\w{8,}\/\w{24}/,
  'a Discord webhook': /discord(app)?\.com\/api\/webhooks\/\d{17,20}\/[\w-]{60,}/,
  'a tool server URL with a key in it':
    /\b(zohomcp\.\w{2,3}(\.\w\w)?\/mcp\/[\da-f]{32}|(mcp\.zapier\.com\/api\/mcp\/[as]|actions\.zapier\.com\/mcp)\/[\w=-]{30,})/,
  'an Azure storage key': /\bAccountKey=(?!Eby8vdM0)[\w+/]{86}==/,
  'a service token':
    /\b(xapp-\d-[\w-]{40,}|shpat_[\da-f]{32}|pplx-\w{48}|xai-\w{60,}|nvapi-[\w-]{60,}|pcsk_\w{60,}|r8_\w{37}|lsv2_[ps][tk]_\w{40,}|fc-[\da-f]{32}|apify_api_\w{36}|sbp_[\da-f]{40}|xkeysib-[\da-f]{64}|lin_api_\w{40}|pat\w{14}\.[\da-f]{64})/,
  'a private key': /-----BEGIN [A-Z ]*PRIVATE KEY-----(\\n|\s)*[\w+/]{40,}/,
};
const SHORTEST_KEY = 20;
const PLACEHOLDER =
  /your|example|sample|dummy|fake|mock|demo|placeholder|change|replace|insert|enter|here|todo|test|default|secret|passw|token|api.?key|not.?needed|ollama|local|postgres|admin|x{4}|\*{3}|\.{3}|1234|abcd|[<>{}$\s]/i;
/** The words that ask the reader to fill something in. */
const TO_FILL_IN =
  /your|example|sample|dummy|fake|mock|placeholder|change|replace|insert|enter|here|todo|test|p[a@]ssw|x{4}|\*{3}|\.{3}|[<>{}\s]|^\$/i;
const PASSWORD_NAME = /(password|passwd|pwd|_pass)$/i;
/** Named like a credential only when the value looks generated. */
const MAY_NAME_KEY = /(^|[_-])(key|appid|auth|bearer|credentials?)$|[a-z]Key$/i;
const KEY_OF_SOMETHING_ELSE =
  /pub|site|anon|cache|partition|row|sort|state|session|idempot|project|sheet|object|file|doc|redis|storage|client|consumer|instrument|^key$/i;
const KEY_IN_QUERY =
  /^https?:\/\/\S{1,300}?[?&](?:api[_-]?key|key|appid|(?:access_|auth_|api_)?token|secret)=([\w-]{16,})/i;
/** As Google and WordPress show one. */
const APP_PASSWORD = /^([a-z]{4}( [a-z]{4}){3}|(?=.*\d)(?=.*[a-z])(?=.*[A-Z])[A-Za-z\d]{4}( [A-Za-z\d]{4}){5})$/;
/** No provider issues these. The app signs or compares with whatever it is given, so any text is a working key. */
const OWN_SECRET =
  /^(\w+_)?(jwt|session|cookie|csrf|cron|signing|flask|django|storage|hmac|token|chainlit_auth)_secret(_key)?$|^((app|auth)_)?secret_key$|^(webhook|auth|admin)_secret$|^(jwt|signing|encryption)_key$/i;
const STANDS_FOR_A_SECRET =
  /^\W*(your|change|replace|insert|enter|put|set|add|generate|some|test|fake|mock|dummy|example|sample|placeholder|missing|not?[_-])|your[_-]|[_-]here$|x{4}|\*{3}|\.{3}|[<>{}$\s/]|^(whsec|sk)[_-]|^([a-z]+_)?(jwt|session|app)_secret(_key)?$|^secret[_-](key|literal|logged|shown)$/i;
const STOCK_PASSWORD = /^[a-z]{4,}[@#_]?\d{3,}!?$/i;
const VARIABLE_NAME = /^[A-Z][A-Z\d]*(_[A-Z\d]+)+$/;
const URL_PASSWORD = /\b[a-z][\w+]{0,40}:\/\/[^\s:/@]+:([^\s@/]+)@([^\s/:]+)/;

const CREDENTIAL_FILE =
  /\/(\.env(\.(local|dev|development|prod|production))?|(credentials|token|client_secret[^/]*|[^/]*(service[_-]?account|firebase-adminsdk)[^/]*)\.json)$/i;
/** These are full of made-up values, or of ids that are named like secrets, so only a key's format is evidence. */
const ONLY_BY_FORMAT = /\.(json|example|sample|template)$/;

/** A file that exists to hold credentials, and is meant to stay out of the repository. */
export function isCredentialFile(path: string): boolean {
  return CREDENTIAL_FILE.test(path);
}

const cache = new WeakMap<Source, Hazard[]>();

const holdsSecret = oncePerStatement((statement) =>
  descendants([statement]).some((node) =>
    literalsIn(node).some((each) => judge(each.name, each.text) ?? bareKeyIn(each) ?? guessableIn(each)),
  ),
);

export function secretLiteralsIn(source: Source): Hazard[] {
  let hazards = cache.get(source);
  if (!hazards) {
    const isPython = source.path.endsWith('.py');
    const nodes = isPython ? descendants(source.module?.body.filter(holdsSecret) ?? []) : [];
    const candidates = isPython ? nodes.flatMap(literalsIn) : [...settingsIn(source), ...keysInCommands(source)];
    const dummies = nodes.flatMap(keysForLocalServer);
    const isDummy = ({ start, end, text }: Candidate): boolean =>
      text.length < SHORTEST_KEY && dummies.some((key) => key.start <= start && end <= key.end);
    const found = [...candidates, ...unnamedIn(source)].flatMap((candidate) =>
      isDummy(candidate) ? [] : (hazardOf(source.path, candidate) ?? []),
    );
    const starts = new Set<number>();
    const distinct = found.filter(({ at }) => !starts.has(at.start) && starts.add(at.start));
    cache.set(source, (hazards = outermost(distinct)));
  }
  return hazards;
}

/** Loopback, a container's name or a private address. */
const LOCAL_SERVER = /^http:\/\/([\w-]+|host\.docker\.internal|(127|10|192\.168|0)(\.\d+){2,3})(:\d+)?(\/|$)/;

/** A model's client insists on a key, even for a server of the developer's own that asks for none. */
function keysForLocalServer(node: SyntaxNode): Range[] {
  if (node.kind !== 'call') return [];
  const given = (keyword: RegExp): Expr[] =>
    node.args.flatMap(({ name, value }) => (keyword.test(name ?? '') ? [value] : []));
  const isLocal = descendants(given(/^(base_url|(openai_)?api_base)$/)).some(
    (each) => each.kind === 'literal' && LOCAL_SERVER.test(String(each.value)),
  );
  return isLocal ? given(/^(openai_)?api_key$/) : [];
}

const guessable = new WeakMap<Hazard, string>();

function hazardOf(path: string, candidate: Candidate): Hazard | undefined {
  const { name, text, start, end } = candidate;
  const where = { kind: 'secret-literal' as const, at: { path, start, end } };
  const what = judgeIn(path, name, text) ?? bareKeyIn(candidate);
  if (what) return { ...where, subject: name ?? what.message, ...what };
  const value = ONLY_BY_FORMAT.test(path) ? undefined : guessableIn(candidate);
  if (!value) return undefined;
  const message = text.includes('://') ? 'a URL with a password' : `the value of '${name ?? ''}'`;
  const advice = 'Change it wherever it is in use';
  const hazard: Hazard = { ...where, subject: name ?? message, message, advice, confidence: 'medium' };
  guessable.set(hazard, value);
  return hazard;
}

/** A password or signing key that does not look generated, and is used all the same. */
function guessableIn({ name, text, use, isProse }: Candidate): string | undefined {
  if (isProse) return undefined;
  const isOwnSecret = use && OWN_SECRET.test(name ?? '') && text.length >= 3 && text !== name?.toLowerCase();
  return isOwnSecret && !STANDS_FOR_A_SECRET.test(text) && !isName(text.replace(/^[a-z\d_-]+$/, ''))
    ? text
    : developmentPasswordIn(name, text, use);
}

/** A development password is copied to each place that connects, and is one cause. */
export function oncePerPassword(hazards: Hazard[]): Hazard[] {
  return hazards.flatMap((hazard) => {
    const value = guessable.get(hazard);
    const [first, ...copies] = value ? hazards.filter((other) => guessable.get(other) === value) : [hazard];
    if (first !== hazard) return [];
    const related = copies.map(({ at }) => ({ at, message: 'It is also written here' }));
    return [related.length > 0 ? { ...hazard, related } : hazard];
  });
}

/** Hiding a password such as `root` wherever those letters occur would garble names, and give it away. */
export function distinctiveSecretsIn(source: Source): Hazard[] {
  return secretLiteralsIn(source).filter((hazard) => !/^[a-z_-]{1,15}$/i.test(guessable.get(hazard) ?? ''));
}

/** A key that is found inside a reported literal is the same one. */
function outermost(hazards: Hazard[]): Hazard[] {
  let end = 0;
  return hazards.toSorted((a, b) => a.at.start - b.at.start).filter(({ at }) => at.start >= end && (end = at.end) > 0);
}

/** The values of the secrets in a file: the key or password inside a literal, or else all of it. */
export function secretsWrittenIn(source: Source): string[] {
  return distinctiveSecretsIn(source).flatMap(({ at }) => {
    const text = source.text.slice(at.start, at.end).replace(/^[a-z]{0,2}["']+|(?<!["'])["']+$/gi, '');
    const keys = Object.values(KEY_FORMATS).flatMap((format) => text.match(new RegExp(format, 'g')) ?? []);
    const inner = [...keys, ...[URL_PASSWORD, KEY_IN_QUERY].flatMap((url) => url.exec(text)?.slice(1, 2) ?? [])];
    return inner.length > 0 ? inner : [text.replace(/^Bearer /, '')];
  });
}

type Candidate = Range & { name?: string; text: string; use?: Use; isProse?: boolean; isInQuery?: boolean };

type Verdict = Pick<Hazard, 'message' | 'confidence'>;

function knownKeyIn(text: string): Verdict | undefined {
  for (const [what, format] of text.length < SHORTEST_KEY ? [] : Object.entries(KEY_FORMATS)) {
    const key = format.exec(text)?.[0];
    if (key && !/example|your|x{6}|0{6}|123456/i.test(key)) return { message: what, confidence: 'high' };
  }
  return undefined;
}

function bareKeyIn({ name, text, isInQuery }: Candidate): Verdict | undefined {
  return isInQuery && name === 'key' && looksGenerated(text)
    ? { message: "the value of 'key'", confidence: 'medium' }
    : undefined;
}

function appPasswordIn(name: string | undefined, text: string): Verdict | undefined {
  return name &&
    APP_PASSWORD.test(text) &&
    isSecretName(name.replace(/_\d+$/, '')) &&
    !/(.)\1{3}|abcd|1234|your|here|pass|word/i.test(text)
    ? { message: 'an app password', confidence: 'medium' }
    : undefined;
}

function judgeIn(path: string, name: string | undefined, text: string): Verdict | undefined {
  // The `env` block of a tool server's entry holds what a `.env` file would.
  const isVariable =
    path.endsWith('.json') && VARIABLE_NAME.test(name ?? '') && !/example|sample|template/i.test(posix.basename(path));
  return ONLY_BY_FORMAT.test(path) && !isVariable ? (knownKeyIn(text) ?? appPasswordIn(name, text)) : judge(name, text);
}

function judge(name: string | undefined, text: string): Verdict | undefined {
  const known = knownKeyIn(text) ?? appPasswordIn(name, text);
  if (known) return known;
  const [, password, host = ''] = URL_PASSWORD.exec(text) ?? [];
  if (password && looksReal(password, 6) && !/^(localhost|127\.|host$)|example/.test(host))
    return { message: 'a URL with a password', confidence: 'high' };
  if (looksGenerated(KEY_IN_QUERY.exec(text)?.[1] ?? '')) return { message: 'a URL with a key', confidence: 'medium' };
  return name && isCredential(name, text.replace(/^Bearer /, ''))
    ? { message: `the value of '${name}'`, confidence: 'medium' }
    : undefined;
}

/** The less that the name says, the more the value must. */
function isCredential(name: string, text: string): boolean {
  if (OWN_SECRET.test(name) && worksAsOwnSecret(text)) return true;
  // A sample user's record has a stock password too, so only a setting counts.
  if (VARIABLE_NAME.test(name) && PASSWORD_NAME.test(name) && STOCK_PASSWORD.test(text) && !TO_FILL_IN.test(text))
    return isSecretName(name);
  if (isSecretName(name)) return looksReal(text, 8) || (PASSWORD_NAME.test(name) && meetsPasswordPolicy(text));
  const stem = name.replace(/_(value|val|str|string|default|fallback|prod|dev|\d)$/i, '');
  return (isSecretName(stem) || (MAY_NAME_KEY.test(stem) && !KEY_OF_SOMETHING_ELSE.test(stem))) && looksGenerated(text);
}

/** A plain word is left alone, since every message that holds it would be masked. */
function worksAsOwnSecret(text: string): boolean {
  return (
    text.length >= 9 &&
    /secret|key|\d/i.test(text) &&
    !STANDS_FOR_A_SECRET.test(text) &&
    !isName(text.replace(/^[a-z_-]+$/, ''))
  );
}

/** Letters and digits that alternate as no name's do. */
function looksGenerated(text: string): boolean {
  return /^[\w-]{20,}$/.test(text) && looksReal(text, 20) && (text.match(/\d[a-z]/gi) ?? []).length >= 3;
}

/** A person chose it to satisfy a real system, even if it holds a word such as "admin". */
function meetsPasswordPolicy(text: string): boolean {
  return (
    text.length >= 8 && [/[a-z]/, /[A-Z]/, /\d/, /[!@#%&*]/].every((each) => each.test(text)) && !TO_FILL_IN.test(text)
  );
}

/** Not a placeholder, the name of a variable or file, or a plain word. */
function looksReal(text: string, leastLength: number): boolean {
  return (
    text.length >= leastLength && !PLACEHOLDER.test(text) && !isName(text) && /\d/.test(text) && /[a-z]/i.test(text)
  );
}

function isName(text: string): boolean {
  return /^[A-Z]+(_[A-Z0-9]+)+$|^[a-z]+\d?([_.:-][a-z]+\d?)+$|\.(json|txt|pem|pickle|key)$|^(https?:|projects\/|[./~])/.test(
    text,
  );
}

const SETTING_NAME = /^[A-Z][A-Z\d_]*$|^[a-z\d]+_(password|secret|key|secret_key)$/;
/** Beside one of these, a bare `key` is a web API's. */
const SEARCH_PARAMETER = /^(q|query|cx|address|location|lat|lon|latlng|origins?|city|part|symbol)$/;
const SIGNS_IN = /^(login|(HTTP)?(Basic|Digest)Auth|basic_auth|PlainCredentials)$/;
const CONNECTS = /^(connect|create_pool|add_middleware|Redis)$/;
const CONNECTS_TO = /^(host(name)?|server|ur[li]|dsn|database|dbname)$/;

/** What a function takes as its second argument, where its own name does not say. */
function secondOf(callee: Expr): string | undefined {
  const isToken = callee.kind === 'attribute' && lastName(callee.object) === 'jwt' && /^(en|de)code$/.test(callee.name);
  return isToken ? 'signing_key' : undefined;
}

/** Each string, first with the name that it is given. */
function literalsIn(node: SyntaxNode): Candidate[] {
  const named = (name: string | undefined, value: Expr | undefined, isUsed = false): Candidate[] => {
    // A fallback takes the name of the variable that it stands in for.
    if (value?.kind === 'boolean' && value.operator === 'or')
      return named(value.left.kind === 'call' ? (keyOf(value.left.args[0]?.value) ?? name) : name, value.right, true);
    if (value?.kind === 'call' && /^(Field|SecretStr)$/.test(lastName(value.callee) ?? ''))
      return named(name, value.args.find((each) => !each.name || each.name === 'default')?.value, isUsed);
    return value?.kind === 'literal' && typeof value.value === 'string'
      ? [{ name, text: value.value, start: value.start, end: value.end, use: isUsed ? 'app' : undefined }]
      : [];
  };
  const keyOf = (key: Expr | undefined): string | undefined =>
    key?.kind === 'literal' && /^[\w.-]{1,40}$/.test(String(key.value)) ? String(key.value) : undefined;
  switch (node.kind) {
    case 'assign':
      return node.targets.flatMap((target) => {
        const name = target.kind === 'subscript' ? keyOf(target.index) : lastName(target);
        return named(name, node.value, SETTING_NAME.test(name ?? ''));
      });
    case 'dict': {
      // A sample user's record has a password too, but no host.
      const isConnection = node.entries.some(({ key }) => /^(host|server|dsn)$/i.test(keyOf(key) ?? ''));
      const isInQuery = node.entries.some(({ key }) => SEARCH_PARAMETER.test(keyOf(key) ?? ''));
      return node.entries.flatMap(({ key, value }) =>
        named(keyOf(key), value, isConnection).map((each) => ({ ...each, isInQuery })),
      );
    }
    case 'function':
      return node.parameters.flatMap(({ name, fallback }) => named(name, fallback));
    case 'compare':
      return /^[!=]=$/.test(node.operator) && PASSWORD_NAME.test(lastName(node.left) ?? '')
        ? named(lastName(node.left), node.right, true)
        : [];
    case 'call': {
      const callee = lastName(node.callee) ?? '';
      const hasDefault = /^(getenv|get|setdefault|_?get_?env(_var)?|_?env)$/.test(callee);
      const second = hasDefault
        ? keyOf(node.args[0]?.value)
        : SIGNS_IN.test(callee)
          ? 'password'
          : secondOf(node.callee);
      const isUsed = hasDefault
        ? SETTING_NAME.test(second ?? '')
        : second !== undefined || node.args.some(({ name }) => CONNECTS_TO.test(name ?? '')) || CONNECTS.test(callee);
      return node.args.flatMap(({ name, value }, index) =>
        /^(\w+_)?auth$/.test(name ?? '') && value.kind === 'collection' && value.type === 'tuple'
          ? named('password', value.items[1], true)
          : named(index === 1 && (hasDefault || !name) ? second : name, value, isUsed),
      );
    }
    case 'template': {
      const text = node.parts.map((part) => (typeof part === 'string' ? part : '{}')).join('');
      return [{ text, start: node.start, end: node.end }];
    }
    default:
      return node.kind === 'literal' ? named(undefined, node) : [];
  }
}

const SETTING =
  /^([ \t-]*(?:(?:export|ENV) +)?["']?([\w.][\w.-]*)["']?[ \t]*[:=][ \t]*(?![ \t])["']?)([^\r\n"'#]*[^\s"'#])/gm;
const STARTS_SERVICES = /\/(docker-)?compose[\w.-]*\.ya?ml$/;
const JSON_FIELD = /("(\w{1,60})"\s{0,9}:\s{0,9}")([^"\r\n]+)/g;

/** `KEY=value` and `key: value` lines, or the strings of a JSON file. */
function settingsIn({ path, text }: Source): Candidate[] {
  const use = STARTS_SERVICES.test(path) ? 'service' : 'app';
  return [...text.matchAll(path.endsWith('.json') ? JSON_FIELD : SETTING)].map(
    ({ 1: head = '', 2: name, 3: value = '', index }) => ({
      name,
      text: value,
      use,
      start: index + head.length,
      end: index + head.length + value.length,
    }),
  );
}

/** A key among a command's words, as in `--set-env-vars KEY=...`. */
function keysInCommands({ path, text }: Source): Candidate[] {
  return [...(/\.(sh|ps1|ya?ml)$/.test(path) ? text.matchAll(/(?<=[ ,"'](\w{1,60})=)[\w-]{20,200}/g) : [])].map(
    ({ 0: key, 1: name, index }) => ({
      name: looksGenerated(key) ? name : undefined,
      text: key,
      start: index,
      end: index + key.length,
    }),
  );
}

const COMMENT = /#[^\r\n]{20,1000}/g;
const LINE = /[^\r\n]{20,1000}/g;
const LONG_WORD = /[^\s"'`,;()=]{20,500}/g;

/** Keys and URLs with a password that speak for themselves: in Python's comments, and anywhere in a script or a setting. */
function unnamedIn({ path, text }: Source): Candidate[] {
  return [...text.matchAll(path.endsWith('.py') ? COMMENT : LINE)].flatMap(({ 0: line, index: offset }) =>
    [...line.matchAll(LONG_WORD)].map(({ 0: word, index }) => ({
      text: word,
      isProse: true,
      start: offset + index,
      end: offset + index + word.length,
    })),
  );
}

const NAMES_A_VALUE =
  /(key|secret|token|passw(or)?d|pwd|_pass)\w{0,9}["']?\]?(: ?str)? ?[=:,] ?["'][^"'\r\n]{4}|:\/\/[^\s:/@]{0,60}:[^\s@/]{4,99}@/i;

/** For a Python file that nothing else has parsed. Most are ruled out by their text. */
export const showsSecret = oncePer(
  (source: Source): boolean =>
    (NAMES_A_VALUE.test(source.text) || knownKeyIn(source.text) !== undefined) && secretLiteralsIn(source).length > 0,
);

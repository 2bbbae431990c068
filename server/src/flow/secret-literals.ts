import type { Hazard } from '../../../rules/facts';
import { oncePer } from '../collections';
import type { Expr, Range } from '../syntax/ast';
import { oncePerStatement } from '../syntax/moved';
import type { Source } from '../syntax/source';
import { contains, descendants, lastName, type SyntaxNode } from '../syntax/walk';
import { FACTORY_PASSWORD, isStockPassword, PASSWORD_NAME } from './development-passwords';
import { loggedByServer } from './logged-secrets';
import { asksToBeReplaced, isPlaceholder } from './placeholders';
import { literalsIn, settingsIn, keysInCommands, unnamedIn } from './secret-candidates';
import {
  judge,
  bareKeyIn,
  guessableIn,
  type Candidate,
  SHORTEST_KEY,
  judgeIn,
  isFallbackKey,
  isOnlyByFormat,
  KEY_FORMATS,
  URL_PASSWORD,
  KEY_IN_QUERY,
  knownKeyIn,
} from './secret-shapes';
import { trustIn } from './trusted-keys';

const CREDENTIAL_FILE =
  /\/(\.env(\.(local|dev|development|prod|production))?|\.?(config|settings|secrets?|keys|credentials|app|local|dev|prod|production)\.env|(credentials|token|client_secret[^/]*|[^/]*(service[_-]?account|firebase-adminsdk)[^/]*)\.json)$/i;

/** A file that exists to hold credentials, and is meant to stay out of the repository. */
export function isCredentialFile(path: string): boolean {
  return CREDENTIAL_FILE.test(path);
}

const cache = new WeakMap<Source, Hazard[]>();

const holdsSecret = oncePerStatement((statement) =>
  descendants([statement]).some((node) =>
    literalsIn(node).some(
      (each) => judge(each.name, each.text) ?? bareKeyIn(each) ?? guessableIn(each) ?? isFallbackKey(each),
    ),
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
    const samples = nodes.flatMap(schemaExamples);
    const isSample = (candidate: Candidate): boolean =>
      samples.some((sample) => contains(sample, candidate)) &&
      PASSWORD_NAME.test(candidate.name ?? '') &&
      !knownKeyIn(candidate.text);
    const names = candidates.flatMap(({ name, text }) => (/_(USER(NAME)?|DB|DATABASE)$/.test(name ?? '') ? text : []));
    const found = [...candidates, ...unnamedIn(source)].flatMap((candidate) =>
      isDummy(candidate) || isSample(candidate) ? [] : (hazardOf(source, candidate, names) ?? []),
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

const SCHEMA_EXAMPLES = /^((json_)?schema_extra|(openapi_)?examples?)$/;

/** What a schema shows in an API's documentation. */
function schemaExamples(node: SyntaxNode): Range[] {
  const named = (name: unknown, value?: Expr): Range[] =>
    value && typeof name === 'string' && SCHEMA_EXAMPLES.test(name) ? [value] : [];
  if (node.kind === 'call') return node.args.flatMap(({ name, value }) => named(name, value));
  if (node.kind === 'dict')
    return node.entries.flatMap(({ key, value }) => (key?.kind === 'literal' ? named(key.value, value) : []));
  return node.kind === 'assign' ? node.targets.flatMap((target) => named(lastName(target), node.value)) : [];
}

const guessable = new WeakMap<Hazard, string>();
/** A service's password is written where it is set up and where it is used, however strong it is. */
const ofService = new WeakMap<Hazard, string>();

/** These read like placeholders. */
const onlyIfTrusted = new WeakSet<Hazard>();

/** These say that they are to be replaced, so they stay out of the default view whatever the app does with them. */
const selfDescribed = new WeakSet<Hazard>();

const SAYS_IT_IS_TEMPORARY = /(^|[_-])(dev|development|default|insecure|unsafe|change|fallback)([_-]|$)/i;
/** The app's own sign-in or signing key, which no server's installer sets. */
const GUARDS_THE_APP = /^(default_)?(admin|app|api|auth|login|web|ui|dashboard)_?pass|jwt|secret|token/i;

/** What is no one's secret: a container's stock password, or a default that is a server's factory password or says that it is to be replaced. */
function isStandIn(candidate: Candidate, password: string | undefined, names: string[]): boolean {
  const { use, text, isDefault, name = '' } = candidate;
  if (use === 'service' && password) return isStockPassword(password) || names.includes(password);
  if (isDefault === true && (FACTORY_PASSWORD.test(text) || text === 'admin') && !GUARDS_THE_APP.test(name))
    return true;
  return isDefault === true && SAYS_IT_IS_TEMPORARY.test(text) && !text.includes('://') && !knownKeyIn(text);
}

/** A template's comment often outlives its value, so it speaks only for one that a person made up. */
function describesItself({ text: file }: Source, { text, end }: Candidate, isGuessable: boolean): boolean {
  if (knownKeyIn(text)) return false;
  const comment = /^[^#\n]*#(.*)/.exec(file.slice(end, end + 200))?.[1] ?? '';
  return (!text.includes('://') && asksToBeReplaced(text)) || (isGuessable && asksToBeReplaced(comment));
}

function adviceFor(path: string, { isDefault, text }: Candidate, isIssued: boolean): string {
  const withdraw = isIssued ? 'Revoke it' : 'Change it wherever it is in use';
  if (isDefault === true || text.startsWith('${')) return `${withdraw}, and remove it as the variable's default`;
  return isCredentialFile(path)
    ? `${withdraw}, and keep this file out of the repository`
    : `${withdraw}, and read it from the environment or a secret manager`;
}

/** `names` are those of the file's users and databases. */
function hazardOf(source: Source, candidate: Candidate, names: string[]): Hazard | undefined {
  const { path } = source;
  const { name, text, start, end } = candidate;
  const generated = judgeIn(path, name, text) ?? bareKeyIn(candidate);
  const guessed = generated || !isOnlyByFormat(path) ? guessableIn(candidate) : undefined;
  const isFallback = !generated && !guessed && path.endsWith('.py') && isFallbackKey(candidate);
  const password = isFallback ? text : guessed;
  if (!generated && !password) return undefined;
  const message =
    generated?.message ?? (text.includes('://') ? 'a URL with a password' : `the value of '${name ?? ''}'`);
  const isSelfDescribed = (isFallback && isPlaceholder(text)) || describesItself(source, candidate, !generated);
  const hazard: Hazard = {
    kind: 'secret-literal',
    at: { path, start, end },
    subject: name ?? message,
    message,
    advice: adviceFor(path, candidate, !password),
    confidence:
      isFallback || isSelfDescribed || isStandIn(candidate, password, names)
        ? 'low'
        : (generated?.confidence ?? 'medium'),
  };
  if (isSelfDescribed) selfDescribed.add(hazard);
  if (isFallback) onlyIfTrusted.add(hazard);
  if (password && !generated) guessable.set(hazard, password);
  else if (password && candidate.use === 'service') ofService.set(hazard, password);
  return hazard;
}

/** A stand-in is a working key where the app itself trusts it. */
function withTrustedStandIns(source: Source, sources: Source[]): Hazard[] {
  return secretLiteralsIn(source).flatMap((hazard) => {
    const trust = hazard.confidence === 'low' && source.path.endsWith('.py') && trustIn(hazard.at, source, sources);
    if (!trust) return onlyIfTrusted.has(hazard) ? [] : [hazard];
    const confidence = selfDescribed.has(hazard) ? 'low' : 'medium';
    const trusted: Hazard = { ...hazard, message: `${hazard.message}, which the app ${trust}`, confidence };
    const password = guessable.get(hazard);
    if (password) guessable.set(trusted, password);
    return [trusted];
  });
}

/** A development password is copied to each place that connects, and is one cause. */
function oncePerPassword(hazards: Hazard[]): Hazard[] {
  const passwordOf = (hazard: Hazard): string | undefined => guessable.get(hazard) ?? ofService.get(hazard);
  return hazards.flatMap((hazard) => {
    const value = passwordOf(hazard);
    const [first, ...copies] = value ? hazards.filter((other) => passwordOf(other) === value) : [hazard];
    if (first !== hazard) return [];
    const related = copies.map(({ at }) => ({ at, message: 'It is also written here' }));
    return [related.length > 0 ? { ...hazard, related } : hazard];
  });
}

/** Hiding a password such as `root` wherever those letters occur would garble names, and give it away. */
export function distinctiveSecretsIn(source: Source): Hazard[] {
  return secretLiteralsIn(source).filter(
    (hazard) => !onlyIfTrusted.has(hazard) && !/^[a-z_-]{1,15}$/i.test(guessable.get(hazard) ?? ''),
  );
}

/** A key that is found inside a reported literal is the same one. */
function outermost(hazards: Hazard[]): Hazard[] {
  let end = 0;
  return hazards.toSorted((a, b) => a.at.start - b.at.start).filter(({ at }) => at.start >= end && (end = at.end) > 0);
}

/** The key or password inside a literal, or else all of it. */
function secretsAt(source: Source, { start, end }: Range): string[] {
  const text = source.text.slice(start, end).replace(/^[a-z]{0,2}["']+|(?<!["'])["']+$/gi, '');
  const keys = Object.values(KEY_FORMATS).flatMap((format) => text.match(new RegExp(format, 'g')) ?? []);
  const inner = [...keys, ...[URL_PASSWORD, KEY_IN_QUERY].flatMap((url) => url.exec(text)?.slice(1, 2) ?? [])];
  return inner.length > 0 ? inner : [text.replace(/^(Bearer|Basic) /, '')];
}

export function secretsWrittenIn(source: Source): string[] {
  return distinctiveSecretsIn(source).flatMap(({ at }) => secretsAt(source, at));
}

/** The literals of these files. A credential is revoked once, so each copy has the first as its source. */
export function secretsIn(sources: Source[]): Hazard[] {
  const byPath = new Map(sources.map((source) => [source.path, source]));
  const firsts = new Map<string, Hazard['at']>();
  return oncePerPassword(sources.flatMap((source) => withTrustedStandIns(source, sources))).map((hazard) => {
    const source = byPath.get(hazard.at.path);
    const value = source ? secretsAt(source, hazard.at).join() : '';
    const at = firsts.get(value) ?? hazard.at;
    firsts.set(value, at);
    return { ...hazard, source: { at, message: 'It is also written here' } };
  });
}

const NAMES_A_VALUE =
  /(key|secret|token|passw(or)?d|pwd|_pass)\w{0,9}["']?\]?(: ?str)? ?[=:,] ?["'][^"'\r\n]{4}|:\/\/[^\s:/@]{0,60}:[^\s@/]{4,99}@|[?&]\w{0,9}(key|token|secret|appid|authorization)=[\w-]{16}|["']Basic [\w+/]{14}/i;

/** For a Python file that nothing else has parsed. Most are ruled out by their text. */
export const showsSecret = oncePer(
  (source: Source): boolean =>
    ((NAMES_A_VALUE.test(source.text) || knownKeyIn(source.text) !== undefined) &&
      secretLiteralsIn(source).length > 0) ||
    loggedByServer(source).length > 0,
);

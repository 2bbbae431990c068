// Which tests are checks, and of what. One that shows nothing, such as a URL's scheme, gives none.
import { sinksSafeWithout } from './character-filters';
import { type Checks, checksOn, withOutcomes } from './checks';
import { EVERY_SINK, isChosen, taintOf } from './taint';
import { HOLE, variantsOf, withHoles } from './text';
import { literalsOf, optionsOf, type Origin, type Site, stringsOf, type Value } from './values';

const EVADABLE = ['shell', 'sql', 'path', 'host', 'code'];

/** One class of digits and operators, in which no name can be spelled. */
const ARITHMETIC = /^\^?\[(0-9|\\[ds]|\\?[+*/%().,eE ]|\\[-^]|(?<=\[)-|-(?=\]))+\][+*]\$?$/;

/** Unlike `.git` or `.env`, these can only be extensions. */
const FILE_TYPE = /^\.(exe|dll|so|bin|pyc|db|sqlite|png|jpe?g|gif|pdf|zip|mp[34]|sh|bat)$/;

/** What starts so cannot start with a dash. */
const URL_START = /^([a-z+]+:\/\/|https?$|git@)/;

const STRICT_PARSERS = /^(datetime\.\w+\.(strptime|fromisoformat)|time\.strptime|uuid\.UUID)$/;

/** Neither half confines a path. Together they do: it cannot start elsewhere, and cannot climb out. */
export const PATH_HALVES = ['path-start', 'path-climb'] as const;
const [PATH_START, PATH_CLIMB] = PATH_HALVES;

/** Shown of a text whose first word is SELECT. */
export const SELECTS = 'selects';

function selectChecks(origins: Origin[], starts: string[], site: Site): Checks {
  const isSelect = starts.length > 0 && starts.every((text) => /^select ?$/i.test(text));
  return isSelect ? checksOn(origins, [SELECTS], site) : [];
}

function subjects(value: Value): Origin[] {
  // A test of a run's result as a whole, such as of who spoke last, says nothing about what was said.
  return taintOf(value).filter(
    ({ kind, name }) => kind === 'model' || kind === 'state' || (kind === 'output' && name.includes('.')),
  );
}

function has(origin: Origin, tag: string): boolean {
  return origin.tags?.includes(tag) ?? false;
}

/** A variable that passed stays safe when its path joins others, and so does a piece cut from an argument. */
function vouchedFor(value: Value | undefined, sinks: readonly string[], site: Site): Checks {
  return value && subjects(value).length > 0 ? [{ subject: '', value, sinks, site }] : [];
}

/** What it shows that a value equals something which the model does not choose. */
function pinned(value: Value, other: Value, site: Site): Checks {
  return subjects(value).flatMap((origin) => {
    if (has(origin, 'hostname')) return checksOn([origin], ['host'], site);
    if (has(origin, 'resolved') && has(origin, 'ancestor')) return checksOn([origin], ['path'], site);
    if (has(origin, 'ancestor')) return checksOn([origin], ['path'], site, 'a prefix of a path that is not resolved');
    if (has(origin, 'first-word'))
      return [
        ...checksOn([origin], ['shell', 'sql'], site, 'a test of the first word only'),
        ...checksOn([origin], ['program'], site),
        ...selectChecks([origin], textsOf(other), site),
      ];
    // A file's name or extension does not say which folder it is in.
    if (has(origin, 'piece') && has(origin, 'resolved'))
      return has(origin, 'path') || namesExtensions(other) ? [] : checksOn([origin], ['path'], site);
    return has(origin, 'piece') ? [] : checksOn([origin], [...EVERY_SINK, 'quantity'], site);
  });
}

function namesExtensions(value: Value): boolean {
  return value.kind !== 'external' && textsOf(value).some((text) => /^\.?\w{1,4}$/.test(text));
}

/** Turning away some types of file is no attempt to keep a path in a folder. */
function picksFileTypes(part: Value, listed: Value): boolean {
  const texts = listed.kind === 'list' ? textsOf(listed) : [];
  return (
    subjects(part).every((origin) => has(origin, 'piece')) &&
    texts.some((text) => FILE_TYPE.test(text)) &&
    texts.every((text) => /^\.[\w-]+$/.test(text))
  );
}

/** The model may help to pick the folder, as with one per task. A path built on it is still held inside it. */
function confined(path: Value, folder: Value | undefined, site: Site): Checks {
  const pickers = folder ? subjects(folder).map(({ name }) => name) : [];
  const origins = subjects(path);
  if (!pickers.every((name) => origins.some((origin) => origin.name === name))) return [];
  const inner = origins.filter((origin) => has(origin, 'resolved') && !pickers.includes(origin.name));
  return checksOn(inner, ['path'], site);
}

function isPrincipal(value: Value): boolean {
  return taintOf(value).some(({ kind }) => kind === 'context' || kind === 'state');
}

export function checkedComparison(result: Value, operator: string, left: Value, right: Value, site: Site): Value {
  if (result.kind === 'constant') return result;
  const [whenHolds, whenFails] = comparisonChecks(
    operator.replace('!=', '==').replace('not in', 'in'),
    left,
    right,
    site,
  );
  return operator === '!=' || operator === 'not in'
    ? withOutcomes(result, whenFails, whenHolds)
    : withOutcomes(result, whenHolds, whenFails);
}

function comparisonChecks(operator: string, left: Value, right: Value, site: Site): [Checks, Checks] {
  const [chosen, other] =
    isChosen(left) || (!isChosen(right) && subjects(left).length > 0) ? [left, right] : [right, left];
  if (isChosen(other)) {
    const isContainment =
      operator === '==' || (operator === 'in' && subjects(right).some((origin) => has(origin, 'ancestor')));
    return [isContainment ? [...confined(left, right, site), ...confined(right, left, site)] : [], []];
  }
  const identity = isPrincipal(other) ? checksOn(subjects(chosen), ['identity'], site) : [];
  if (operator === '==') return [[...pinned(chosen, other, site), ...identity], []];
  if (chosen.kind === 'list' && chosen.type === 'set' && operator === (chosen === left ? '<=' : '>='))
    return [pinned(chosen, other, site), []];
  if (/^[<>]/.test(operator)) {
    const isCeiling = !literalsOf(other)?.every((limit) => Number(limit) <= 1);
    const bounded = isCeiling ? checksOn(subjects(chosen), ['quantity'], site) : [];
    // Ordering a text against a number raises, so either outcome shows a number.
    const isNumber = literalsOf(other)?.every((limit) => typeof limit === 'number');
    const numeric = isNumber ? vouchedFor(chosen, EVERY_SINK, site) : [];
    const within = [...bounded, ...numeric];
    return operator.startsWith('<') === (chosen === left) ? [within, numeric] : [numeric, within];
  }
  if (operator !== 'in') return [[], []];
  const denied = picksFileTypes(chosen, other) ? [] : checksOn(subjects(chosen), EVADABLE, site, 'a deny-list');
  const listed = right.kind === 'list' ? vouchedFor(left, EVERY_SINK, site) : [];
  if (chosen === left)
    return right.kind === 'constant'
      ? [[], []]
      : [[...pinned(left, right, site), ...listed, ...identity], right.kind === 'list' ? denied : []];
  // `base in path.parents` is containment; `"DROP" in query` is one entry of a deny-list.
  if (subjects(right).some((origin) => has(origin, 'ancestor'))) return [pinned(right, left, site), []];
  const [whenFound, whenAbsent] = substringChecks(subjects(right), left, denied, site);
  const inFolder = namesAFolder(left, right)
    ? checksOn(subjects(right), ['path'], site, "a test that it contains a folder's name")
    : [];
  return [[...whenFound, ...inFolder], whenAbsent];
}

/** A folder that is not known, such as a setting, shows itself by what it is looked for in. */
function namesAFolder(needle: Value, path: Value): boolean {
  const texts = textsOf(needle);
  const isBuiltPath =
    subjects(path).some((origin) => has(origin, 'resolved')) || textsOf(path).some((text) => text.includes('/'));
  return (
    texts.some((text) => /^[.~]*\/\w|\w\/$/.test(text)) ||
    (isBuiltPath && needle.kind !== 'external' && texts.some((text) => text.includes(HOLE)))
  );
}

function substringChecks(origins: Origin[], needle: Value, denied: Checks, site: Site): [Checks, Checks] {
  const isSeparator = needle.kind === 'external' && /^os\.(path\.)?sep$/.test(needle.path);
  const texts = isSeparator ? ['/'] : stringsOf(needle);
  if (texts.length === 0) return [[], []];
  // Allowing one statement at a time is no attempt to limit what it does.
  if (texts.join() === ';') return [[], denied.map((check) => ({ ...check, sinks: ['shell'] }))];
  const isDomain = texts.every((text) => /[\w-]\.[a-z]{2,}\/?$/i.test(text));
  const halves = [...(texts.includes('/') ? [PATH_START] : []), ...(texts.includes('..') ? [PATH_CLIMB] : [])];
  return [
    isDomain ? checksOn(origins, ['host'], site, 'a test that it contains a name') : [],
    [...denied, ...halves.flatMap((half) => checksOn(origins, [half], site))],
  ];
}

export function checkedMethod(
  result: Value,
  receiver: Value,
  name: string,
  argument: Value | undefined,
  site: Site,
): Value {
  const origins = subjects(receiver);
  if (origins.length === 0) return result;
  const testsPrefix = name === 'startswith' || name === 'is_relative_to';
  if (isChosen(argument)) return testsPrefix ? withOutcomes(result, confined(receiver, argument, site), []) : result;
  if (/^is(alnum|alpha|digit|decimal|numeric|identifier)$/.test(name))
    return withOutcomes(
      result,
      [...checksOn(origins, EVERY_SINK, site), ...vouchedFor(receiver, EVERY_SINK, site)],
      [],
    );
  const affixes = textsOf(argument);
  if (name === 'endswith') {
    const hosts = origins.filter((origin) => has(origin, 'hostname'));
    const weakness = affixes.some((text) => /^\w/.test(text)) ? 'a suffix with no dot before it' : undefined;
    return withOutcomes(result, checksOn(hosts, ['host'], site, weakness), []);
  }
  if (!testsPrefix) return result;
  const isFolder = name === 'is_relative_to' || affixes.every((text) => /.\/$/.test(text));
  const isUrl = affixes.length > 0 && affixes.every((text) => URL_START.test(text));
  return withOutcomes(
    result,
    [
      ...prefixChecks(origins, argument, site),
      ...(isUrl ? vouchedFor(receiver, ['option'], site) : []),
      ...(isFolder ? checksOn(origins, [PATH_START], site) : []),
    ],
    [
      ...(affixes.includes('-') ? checksOn(origins, ['option'], site) : []),
      ...(affixes.includes('/') ? checksOn(origins, [PATH_START], site) : []),
    ],
  );
}

/** An argument that is empty or `None` has nothing in it to check. */
export function emptinessChecks(value: Value | undefined, site: Site): Checks {
  const isPlain = value && optionsOf(value).every(({ kind }) => kind === 'data' || kind === 'constant');
  const origins = isPlain ? taintOf(value) : [];
  const isWhole = origins.length === 1 && origins.every(({ kind, tags }) => kind === 'model' && !tags?.length);
  return isWhole ? checksOn(origins, EVERY_SINK, site) : [];
}

/** A parser of dates or ids raises for any other text, so the code after it has only those. */
export function parserChecks(path: string, text: Value | undefined, site: Site): Checks {
  if (!text || !STRICT_PARSERS.test(path)) return [];
  const whole = subjects(text).filter((origin) => !has(origin, 'piece'));
  return checksOn(whole, ['shell', 'sql', 'path', 'html', 'code'], site);
}

/** The texts of a string or of a tuple of strings. */
function textsOf(value: Value | undefined): string[] {
  return optionsOf(value)
    .flatMap((option) => (option.kind === 'list' ? option.items.map((slot) => slot.value) : [option]))
    .flatMap(variantsOf)
    .map(withHoles);
}

export function prefixChecks(origins: Origin[], prefix: Value | undefined, site: Site): Checks {
  const prefixes = textsOf(prefix);
  if (prefixes.every((text) => /^[a-z+]+(:\/{0,2})?$/.test(text) && /^(http|ftp|ws)|:/.test(text))) return [];
  if (prefixes.every((text) => /^https?:\/\/[^/]+\//.test(text))) return checksOn(origins, ['host'], site);
  return origins.flatMap((origin) =>
    has(origin, 'resolved')
      ? checksOn([origin], ['path'], site)
      : [
          ...checksOn([origin], EVADABLE, site, 'a test of how it starts'),
          ...selectChecks(has(origin, 'piece') ? [] : [origin], prefixes, site),
        ],
  );
}

export function checkedMatch(
  result: Value,
  method: string,
  pattern: Value | undefined,
  subject: Value | undefined,
  site: Site,
): Value {
  const origins = subject ? subjects(subject).filter((origin) => !has(origin, 'piece')) : [];
  const [source] = stringsOf(pattern);
  if (source === undefined) return result;
  const isWhole =
    method === 'fullmatch' || ((method === 'match' || source.startsWith('^')) && /(\$|\\Z)$/.test(source));
  if (isWhole && isNarrow(source)) {
    const sinks = mayLeaveFolder(source) ? ['shell', 'sql', 'host', 'code'] : EVERY_SINK;
    return withOutcomes(result, [...checksOn(origins, sinks, site), ...vouchedFor(subject, sinks, site)], []);
  }
  if (isWhole && ARITHMETIC.test(source)) return withOutcomes(result, checksOn(origins, ['code'], site), []);
  if (/^\^?https\??:(\\?\/){2}[^[]*\w\\?\.\w+\)?\\?\//.test(source))
    return withOutcomes(result, checksOn(origins, ['host'], site), []);
  const safeWhenAbsent = method === 'search' ? sinksSafeWithout(source) : [];
  const isPrefix = method !== 'search' || source.startsWith('^');
  const weak = checksOn(origins, EVADABLE, site, isPrefix ? 'a pattern that matches only part of it' : 'a deny-list');
  return /^\^?\(?https?/.test(source)
    ? result
    : withOutcomes(result, isPrefix ? weak : [], isPrefix ? [] : [...weak, ...checksOn(origins, safeWhenAbsent, site)]);
}

/** Not matching a glob is one entry of a deny-list. */
export function checkedGlob(result: Value, name: Value, site: Site): Value {
  return withOutcomes(result, [], checksOn(subjects(name), ['path'], site, 'a deny-list'));
}

/** No wildcard, negated class, white space, quote or shell operator can get through. */
function isNarrow(pattern: string): boolean {
  const outsideClasses = pattern.replace(/\\[^sSWD]/g, '').replace(/\[[^\]]*\]/g, '');
  return !outsideClasses.includes('.') && !/\[\^|\\[sSWD]|['"`;& ]/.test(pattern);
}

/** A slash alone, as in `[a-z]+/\d+`, neither starts at the root nor climbs. */
function mayLeaveFolder(pattern: string): boolean {
  const classes = pattern.match(/\[[^\]]*\]/g)?.join('') ?? '';
  // A bracket without its partner belongs to a group that holds the slash.
  const endsInWord = (piece: string): boolean =>
    /(\]|\\[dw])(\+|\{[1-9][\d,]*\})(\([^()]*\)\?)?\\?$/.test(
      piece.replace(piece.includes('(') ? /\((\?:)?$/ : /\)\?$/, ''),
    );
  return (
    pattern.includes('/') &&
    (/[./]/.test(classes) || /\\\.(\\\.|[+*{])/.test(pattern) || !pattern.split('/').slice(0, -1).every(endsInWord))
  );
}

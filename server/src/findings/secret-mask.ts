// What may be quoted from a line of reviewed code. It hides far more than `hardcoded-secret` reports, since a miss here is a leak.
import { distinctiveSecretsIn, secretLiteralsIn } from '../flow/secret-literals';
import type { Range } from '../syntax/ast';
import type { Source } from '../syntax/source';
import { descendants } from '../syntax/walk';

const MASK = '<redacted>';
const SHORTEST_SECRET = 6;
const SECRET_WORD =
  /secret|token|passw|passphrase|pwd|credential|bearer|authorization|key|dsn|jwt|(\b|_)(pass|pat|auth(?!\/))\b/i;
const STRING_OR_COMMENT = /("""|'''|"|')(.*?)(?:(?<!\\)(?:\\\\)*\1|$)|#(.*)/dgs;
const LOOKUP = /(\w\[|\b(get|getenv|setdefault|pop)\()\s*$/;

const URL_CREDENTIALS = /:\/\/([^\s/"']{1,500})@/dg;
const LONG_RUN = /[\w+=-]{16,}/g;

export interface MaskedLine {
  text: string;
  /** Where a zero-based column of the real line is in `text`. Inside a mask, its start or its end. */
  columnOf(column: number, side: 'start' | 'end'): number;
}

/** `knownValues` are secrets found elsewhere, which are hidden under any name. */
export function maskedLine(source: Source, line: number, knownValues: string[] = []): MaskedLine {
  const start = source.lines.startOf(line);
  const raw = source.text.slice(start, source.lines.startOf(line + 1)).trimEnd();
  const within = (ranges: Range[]): Range[] =>
    ranges
      .map((range) => ({ start: Math.max(range.start - start, 0), end: Math.min(range.end - start, raw.length) }))
      .filter((range) => range.start < range.end);
  const found = within(secretLiteralsIn(source).map(({ at }) => at));
  const isSensitive = found.length > 0 || SECRET_WORD.test(raw) || source.path.endsWith('/.env');
  const values = (): Range[] => {
    if (!source.path.endsWith('.py')) return settingIn(raw);
    const end = Math.max(0, ...within(continuedStrings(source, start)).map((range) => range.end));
    return [{ start: 0, end }, ...quotedIn(' '.repeat(end) + raw.slice(end))];
  };
  const hidden = merged([
    ...found.map((range) => withoutQuotes(raw, range)),
    ...(isSensitive ? values() : []),
    ...lookalikesIn(raw),
    ...[...knownValues, ...secretValuesIn(source)].flatMap((value) => occurrences(raw, value)),
  ]);
  const shown = hidden.map((range, index) => raw.slice(hidden[index - 1]?.end ?? 0, range.start) + MASK);
  return {
    text: shown.join('') + raw.slice(hidden.at(-1)?.end ?? 0),
    columnOf(column, side): number {
      let shift = 0;
      for (const range of hidden.filter((each) => each.start < column)) {
        if (column < range.end) return range.start + shift + (side === 'end' ? MASK.length : 0);
        shift += MASK.length - (range.end - range.start);
      }
      return column + shift;
    },
  };
}

export function secretValuesIn(source: Source): string[] {
  return distinctiveSecretsIn(source)
    .map(({ at }) => withoutQuotes(source.text, at))
    .flatMap(({ start, end }) => source.text.slice(start, end).split(/[\r\n]+/))
    .map((value) => value.trim().replace(/^(Bearer|Basic) /, ''))
    .filter((value) => value.length >= SHORTEST_SECRET);
}

/** What looks random on the lines that speak of a secret, whether or not a rule would report it. */
export function likelySecretsIn(text: string): string[] {
  return text
    .split(/[\r\n]+/)
    .filter((line) => SECRET_WORD.test(line))
    .flatMap((line) => lookalikesIn(line).map(({ start, end }) => line.slice(start, end)));
}

function withoutQuotes(text: string, { start, end }: Range): Range {
  const { 0: opening = '', 1: quotes = '' } = /^[a-z]{0,2}("""|'''|"|')/i.exec(text.slice(start, start + 5)) ?? [];
  return { start: start + opening.length, end: text.endsWith(quotes, end) ? end - quotes.length : end };
}

/** The text of strings and comments, but not the name in `state["token"]`, `getenv("KEY")` or `{"Authorization": ...}`. */
function quotedIn(line: string): Range[] {
  return [...line.matchAll(STRING_OR_COMMENT)].flatMap((match) => {
    const [start = 0, end = 0] = match.indices?.[2] ?? match.indices?.[3] ?? [];
    const [before, after] = [line.slice(Math.max(match.index - 20, 0), match.index), line.slice(end + 1, end + 3)];
    const isKey = LOOKUP.test(before) || (/([{,]|^)\s*$/.test(before) && after.startsWith(':'));
    return isKey && /^[a-z_:.-]+$/i.test(match[2] ?? '') ? [] : [{ start, end }];
  });
}

/** Strings that began on an earlier line, so that this line has no opening quote. */
function continuedStrings(source: Source, lineStart: number): Range[] {
  return descendants(source.module?.body ?? []).filter(
    ({ kind, start, end }) => (kind === 'literal' || kind === 'template') && start < lineStart && end > lineStart,
  );
}

/** All that follows the name in `KEY=value`, `key: value` or `ENV KEY=value`. */
function settingIn(line: string): Range[] {
  const name =
    /^[\s-]*(?:(?:export|ENV|ARG) +)?["']?[\w.][\w.-]*["']?\s*[:=]\s*/.exec(line)?.[0] ?? /^\s*/.exec(line)?.[0] ?? '';
  return [{ start: name.length, end: line.length }];
}

/** A URL's user and password, and runs of characters that look random. */
function lookalikesIn(line: string): Range[] {
  const urls = [...line.matchAll(URL_CREDENTIALS)].map(({ indices }) => indices?.[1] ?? [0, 0]);
  const runs = [...line.matchAll(LONG_RUN)]
    .filter(([run]) =>
      run.split(/[_=-]/).some((word) => word.length >= 12 && /\d\D+\d|([a-z][A-Z]{2}.*?){2}/.test(word.slice(0, 200))),
    )
    .map(({ 0: run, index }) => [index, index + run.length]);
  return [...urls, ...runs].map(([start = 0, end = 0]) => ({ start, end }));
}

function occurrences(line: string, value: string): Range[] {
  const ranges: Range[] = [];
  for (let start = line.indexOf(value); start >= 0; start = line.indexOf(value, start + value.length))
    ranges.push({ start, end: start + value.length });
  return ranges;
}

function merged(ranges: Range[]): Range[] {
  const joined: Range[] = [];
  for (const { start, end } of ranges.filter((range) => range.start < range.end).sort((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else joined.push({ start, end });
  }
  return joined;
}

// As much of a page's JavaScript as it takes to follow a value: its brackets, expressions and functions.
import { groupBy } from '../../collections';
import type { Range } from '../../syntax/ast';
import { contains } from '../../syntax/walk';

export interface ScriptFunction extends Range {
  name: string;
  parameters: string[];
  /** The place of the parameter that gives each name, on its own or as a field that it unpacks. */
  places: Map<string, number>;
  /** A block, or the expression that an arrow function returns. */
  body: Range;
}

const BEFORE_BODY = /^\s*(?::[\w\s<>[\]|]{1,60})?(?:=>\s*|(?=\{))/;
const NAME_OF_FUNCTION =
  /\b(?:(\w+)(?:\s*:\s*[\w.<>]+)?\s*[=:]\s*(?:useCallback\(\s*)?(?:async\s*)?(?:function\s*)?|(\w+)\s*)$/;
const NOT_A_FUNCTION = /\b(if|for|await|while|switch|catch|with)\s*$/;
const BEFORE_PATTERN = /[(,=:]\s?$/;
const PATTERN = /^\/(?![/*>])(\\.|\[(\\.|[^\]\\\n])*\]|[^/\\\n[])+\/[a-z]*/;
const STRING = /^("(\\[^]|[^"\\\n])*"|'(\\[^]|[^'\\\n])*')/;
const IN_TEMPLATE: Record<string, string> = { '${': '+(', '`': ')', '\\': '  ' };
const DECLARES = /\b(let|const|var)\s+([{[][\w\s,:]*)?$/;
export const MAX_PLACES = 300;
const MAX_FUNCTIONS = 2000;
const NEARBY = 120;
const MAX_STRING = 4000;
const MAX_PATTERN = 300;
/** Characters and places looked at. A large page of ordinary code needs about a tenth of it. */
const MAX_WORK = 20_000_000;

export class ScriptOutline {
  /** The text at the same offsets, with no comments, the content of strings blanked, and each template written as a sum. */
  readonly code: string;
  readonly functions: ScriptFunction[] = [];
  private work = 0;
  private readonly partners = new Map<number, number>();
  private readonly owners = new Map<string, ScriptFunction[]>();
  private readonly words: Map<string, RegExpExecArray[]>;

  constructor(readonly text: string) {
    this.code = blanked(withoutMarkup(text));
    const open: number[] = [];
    for (const { 0: bracket, index } of this.code.matchAll(/[()[\]{}]/g)) {
      const opening = '([{'.includes(bracket) ? undefined : (open.pop() ?? index);
      if (opening === undefined) open.push(index);
      else this.partners.set(opening, index).set(index, opening);
    }
    this.words = groupBy([...this.code.matchAll(/[A-Za-z_$][\w$]*/g)], ([word]) => word);
    for (const { 0: head, index } of this.code.matchAll(/\(|\b\w+(?=\s*=>)/g)) this.noteFunction(head, index);
  }

  /** From then on the outline shows nothing, so that crafted code cannot hold the analysis up. */
  get isSpent(): boolean {
    return this.work > MAX_WORK;
  }

  at({ start, end }: Range): string {
    return this.code.slice(start, end);
  }

  before(index: number): string {
    this.work += NEARBY;
    if (this.isSpent) return '';
    return this.code.slice(Math.max(0, index - NEARBY), index);
  }

  after(index: number): string {
    this.work += NEARBY;
    if (this.isSpent) return '';
    return this.code.slice(index, index + NEARBY);
  }

  /** Where a word stands. */
  placesOf(word: string): Range[] {
    const found = this.isSpent ? [] : (this.words.get(word) ?? []);
    this.work += found.length;
    return found.map(({ index }) => ({ start: index, end: index + word.length }));
  }

  /** The bracket that matches the one there. */
  partnerOf(index: number): number {
    return this.partners.get(index) ?? index;
  }

  /** Innermost first. */
  functionsAround(range: Range): ScriptFunction[] {
    this.work += this.functions.length;
    if (this.isSpent) return [];
    return this.functions.filter((each) => contains(each, range)).reverse();
  }

  /** The function that declares the variable that `use` means. None for a global. */
  ownerOf(name: string, use: Range): ScriptFunction | undefined {
    const owners =
      this.owners.get(name) ??
      this.placesOf(name)
        .slice(0, MAX_PLACES)
        .flatMap((at) => {
          const [around] = this.functionsAround(at);
          return around && (DECLARES.test(this.before(at.start)) || around.places.has(name)) ? [around] : [];
        });
    this.owners.set(name, owners);
    return owners.filter((each) => contains(each, use)).sort((a, b) => b.start - a.start)[0];
  }

  /** Up to the end of the statement, a comma, or the bracket that closes around it. */
  expressionAt(start: number): Range {
    let end = start;
    for (; end < this.code.length && this.work++ < MAX_WORK && !';,)]}'.includes(this.code.charAt(end)); end++) {
      if (this.code[end] === '\n' && !/[+?:=|&>]\s*$/.test(this.before(end)) && !/^\s*[.+?:|&]/.test(this.after(end)))
        break;
      end = Math.max(end, this.partnerOf(end));
    }
    return { start, end };
  }

  /** The parts between those separators that are in no bracket. The pattern must be sticky. */
  split({ start, end }: Range, separator: RegExp): Range[] {
    const parts: Range[] = [];
    let from = start;
    for (let index = start; index < end && this.work++ < MAX_WORK; index = Math.max(index, this.partnerOf(index)) + 1) {
      separator.lastIndex = index;
      if (index < from || !separator.test(this.code)) continue;
      parts.push({ start: from, end: index });
      from = separator.lastIndex;
    }
    return [...parts, { start: from, end }];
  }

  /** What stands between the bracket there and its partner. */
  itemsAt(open: number): Range[] {
    return this.split({ start: open + 1, end: this.partnerOf(open) }, /,/y);
  }

  /** The chain of names, calls and indexes that ends there. */
  chainBefore(end: number): Range {
    let start = end;
    for (let step = 1; step > 0; start -= step) {
      const link =
        /(\??\.|(?<![\w$])[\w$]+)$/.exec(this.before(start))?.[0] ??
        (this.code[start] === '.' ? /\s*$/.exec(this.before(start))?.[0] : '');
      step = /[)\]]/.test(this.code.charAt(start - 1))
        ? Math.max(0, start - this.partnerOf(start - 1))
        : (link?.length ?? 0);
    }
    return { start, end };
  }

  private noteFunction(head: string, start: number): void {
    const headEnd = head === '(' ? this.partnerOf(start) + 1 : start + head.length;
    const gap = BEFORE_BODY.exec(this.after(headEnd))?.[0];
    if (
      gap === undefined ||
      this.functions.length >= MAX_FUNCTIONS ||
      NOT_A_FUNCTION.test(this.before(start)) ||
      (head !== '(' && /\)\s*:\s*$/.test(this.before(start)))
    )
      return;
    const from = headEnd + gap.length;
    const body = this.code[from] === '{' ? { start: from, end: this.partnerOf(from) + 1 } : this.expressionAt(from);
    const [, assigned, declared] = NAME_OF_FUNCTION.exec(this.before(start)) ?? [];
    const parameters = head === '(' ? this.itemsAt(start).map((each) => this.at(each).trim()) : [head];
    const name = assigned ?? declared?.replace(/^(function|async|return)$/, '') ?? '';
    this.functions.push({ name, parameters, places: placesAmong(parameters), body, start, end: body.end });
  }
}

function placesAmong(parameters: string[]): Map<string, number> {
  const namesIn = (parameter: string): string[] =>
    (parameter.startsWith('{') ? parameter.split('}')[0]?.match(/\w+/g) : /^\w+/.exec(parameter)) ?? [];
  return new Map(parameters.flatMap((each, place) => namesIn(each).map((name) => [name, place] as const)).reverse());
}

/** Of a page or a component's file, only the scripts and the expressions that it draws as HTML. */
function withoutMarkup(text: string): string {
  if (!/<script\b/i.test(text) || !/^\s*(<|\{[%{#])|<!doctype/i.test(text)) return text;
  let kept = '';
  for (const { 0: whole, 1: head, 2: attribute, index } of text.matchAll(
    /(<script\b[^>]{0,400}>)[^]*?(?=<\/script|$)|(v-html="|\{@html)[^"}]*/gi,
  )) {
    const skipped = (head ?? attribute ?? '').length;
    kept = `${kept.padEnd(index + skipped)}${whole.slice(skipped)};`;
  }
  return kept.padEnd(text.length);
}

function blanked(text: string): string {
  const open: ('template' | 'hole' | 'block')[] = [];
  const pieces: string[] = [];
  const pieceAt = (index: number): string => {
    const [character, pair] = [text.charAt(index), text.slice(index, index + 2)];
    if (open.at(-1) === 'template') {
      if (pair === '${') open.push('hole');
      if (character === '`') open.pop();
      return IN_TEMPLATE[pair] ?? IN_TEMPLATE[character] ?? ' ';
    }
    if (character === '`') {
      open.push('template');
      return '(';
    }
    if (character === '{') open.push('block');
    if (character === '}') return open.pop() === 'hole' ? ')' : '}';
    if (pair === '/*' || (pair === '//' && text[index - 1] !== ':')) {
      const end = pair === '//' ? text.indexOf('\n', index) : text.indexOf('*/', index + 2) + 2;
      return ' '.repeat(end > index ? end - index : text.length - index);
    }
    const isPattern = character === '/' && BEFORE_PATTERN.test(text.slice(Math.max(0, index - 2), index));
    // An apostrophe in a component's prose opens no string.
    const isString = `"'`.includes(character) && !/\w/.test(text.charAt(index - 1));
    const literal =
      (isPattern || isString) &&
      (isPattern ? PATTERN : STRING).exec(text.slice(index, index + (isPattern ? MAX_PATTERN : MAX_STRING)))?.[0];
    return literal ? `"${' '.repeat(literal.length - 2)}"` : character;
  };
  for (let index = 0; index < text.length; index += pieces.at(-1)?.length ?? 1) pieces.push(pieceAt(index));
  return pieces.join('');
}

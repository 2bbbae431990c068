// Imports of the standard library, helper functions and checks that a local fix puts before a use.
import type { Range } from '../../syntax/ast';
import { descendants, isImport, isStatement, nodesAround, type SyntaxNode } from '../../syntax/walk';
import { sortedIndex } from '../imports';
import { Obstacle } from '../plan';
import type { PythonFile } from '../python-file';
import { binds } from './variables';

const STANDARD =
  /^(abc|argparse|asyncio|base64|collections|contextlib|csv|dataclasses|datetime|enum|functools|glob|hashlib|io|itertools|json|logging|math|os|pathlib|random|re|shlex|shutil|sqlite3|subprocess|sys|tempfile|textwrap|threading|time|typing|urllib|uuid|warnings)\b/;

/** Makes `os` name the module at an offset. */
export function importOs(file: PythonFile, before: number): void {
  const importsOs = (node: SyntaxNode): boolean =>
    node.kind === 'import' && node.names.some(({ name, alias }) => !alias && /^os(\.|$)/.test(name));
  const nodes = descendants(file.body);
  if (nodes.some((node) => binds(node, 'os') && !importsOs(node))) throw new Obstacle("the name 'os' is taken");
  const earlier = file.body.filter(({ end }) => end <= before);
  if (earlier.some(importsOs)) return;

  const imports = earlier.filter(isImport).filter((statement) => file.ownsItsLines(statement));
  const moduleOf = (statement: (typeof imports)[number]): string =>
    statement.kind === 'import' ? (statement.names[0]?.name ?? '') : statement.module;
  const standard = imports.filter((statement) => STANDARD.test(moduleOf(statement)));
  const plain = standard.filter(({ kind }) => kind === 'import');
  const previous = plain[sortedIndex(plain.map(moduleOf), 'os') - 1];
  if (previous) return file.insertLinesAfter(previous.end, 'import os');
  if (standard[0]) return file.insertLinesBefore(standard[0].start, 'import os');
  const first = file.body.find((statement, index) =>
    statement.kind === 'expression'
      ? index > 0 || statement.value.kind !== 'literal'
      : !(statement.kind === 'from-import' && statement.module === '__future__'),
  );
  file.insert(
    first && !isImport(first) ? topOf(file, first) : file.source.lines.lineStart(first?.start ?? 0),
    'import os\n\n',
  );
}

/** Where a statement's lines start, with the comments that stand directly above it. */
function topOf({ source: { text, lines } }: PythonFile, statement: Range): number {
  let start = lines.lineStart(statement.start);
  while (start > 0) {
    const above = lines.lineStart(start - 1);
    if (!/^\s*#(?!!|.*coding[:=])/.test(text.slice(above, start))) break;
    start = above;
  }
  return start;
}

/** Defines a function that uses `os` after the file's imports, unless an earlier fix has. `lines` indent by tabs. */
export function defineHelper(file: PythonFile, name: string, lines: string[], use: Range): string {
  const [existing] = file.bindingsOf(name);
  const docstring = lines[1]?.trim() ?? '';
  if (existing?.kind === 'function' && existing.end <= use.start && file.textOf(existing).includes(docstring))
    return name;
  if (new RegExp(`\\b${name}\\b`).test(file.source.text)) throw new Obstacle(`the name '${name}' is taken`);
  const next = file.body.find(({ kind, end }) => kind === 'function' || kind === 'class' || end > use.start);
  if (!next || !file.startsLine(next)) throw new Obstacle('there is no place for a helper function');
  importOs(file, next.start);
  const at = topOf(file, next);
  const blankLines = /(?<![\r\n])[\r\n]*$/
    .exec(file.source.text.slice(Math.max(at - 6, 0), at))?.[0]
    .match(/\r\n?|\n/g);
  const gap = '\n'.repeat(Math.max(3 - (blankLines?.length ?? 3), 0));
  file.insert(at, `${gap}${lines.join('\n').replaceAll('\t', file.indentUnit)}\n\n\n`);
  return name;
}

/** Puts lines before the statement that evaluates `node`, which must do so once and on every path. */
export function insertCheck(file: PythonFile, node: Range, lines: string[]): void {
  const around = nodesAround(file.body, node);
  const statement = around.findLast(isStatement);
  const inside = around.slice(around.findLastIndex(isStatement) + 1);
  const isSure =
    statement &&
    statement.kind !== 'while' &&
    statement.kind !== 'function' &&
    file.startsLine(statement) &&
    !/^elif\b/.test(file.textOf(statement)) &&
    !inside.some(({ kind }) => ['comprehension', 'lambda', 'conditional', 'boolean'].includes(kind));
  if (!isSure) throw new Obstacle('there is no place for a check before this line');
  const indent = file.source.lines.indentAt(statement.start);
  const text = lines.map((line) => `${indent}${line.replaceAll('\t', file.indentUnit)}\n`).join('');
  file.insert(topOf(file, statement), text);
}

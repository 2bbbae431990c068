import { type Finding, partsOf } from '../findings/findings';
import type { Sources } from '../syntax/source';
import { isStatement, nodesAround } from '../syntax/walk';
import { type Edit, Obstacle, type Plan } from './plan';

export const SUPPRESS_TITLE = 'Suppress with a reason';
export const REASON_PLACEHOLDER = 'TODO: say why this is acceptable';

export function planSuppression(finding: Finding, sources: Sources): Plan {
  const comments = partsOf(finding).map((part) => commentAbove(part, sources));
  const onePerLine = new Map(comments.map((edit) => [`${edit.path}:${edit.start}`, edit]));
  return { edits: [...onePerLine.values()], newFiles: [], notes: [] };
}

function commentAbove({ at, rule }: Finding, sources: Sources): Edit {
  const source = sources.read(at.path);
  if (!source) throw new Obstacle('the file could not be read');
  const { text, lines } = source;
  const body = at.path.endsWith('.py') ? (source.module?.body ?? []) : [];
  // A comment cannot follow a backslash or stand inside a string.
  let start = lines.lineStart(at.start);
  while (start > 0) {
    const around = nodesAround(body, { start: start - 1, end: start });
    const isInString = around.some(({ kind }) => kind === 'literal' || kind === 'template');
    const isContinued = /^[^#]*\\[\r\n]+$/.test(text.slice(lines.lineStart(start - 1), start));
    if (!isInString && !isContinued) break;
    start = lines.lineStart(around.findLast(isStatement)?.start ?? start - 1);
  }
  const comment = `${lines.indentAt(start)}# merlon: ignore[${rule.id}] ${REASON_PLACEHOLDER}${/\r\n?|\n/.exec(text)?.[0] ?? '\n'}`;
  return { path: at.path, start, end: start, text: comment };
}

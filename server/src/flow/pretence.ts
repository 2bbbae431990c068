// Bodies that announce an action and take none, as a demo's `send_email` does.
import { oncePer } from '../collections';
import type { Expr, FunctionDef } from '../syntax/ast';
import { descendants, type SyntaxNode } from '../syntax/walk';

const INERT_CALL =
  /^(print|str|int|float|len|round|min|max|sum|abs|(logging|_?log(ger)?)\.(debug|info|warning|error)|(datetime|date|time|uuid|random)\.[\w.]+|uuid4|timedelta|json\.dumps|asyncio\.sleep|.*\.(upper|lower|strip|title|join|format|isoformat|strftime))$/i;

/** Judged by its text alone, so that a call which the interpreter takes for harmless cannot pass for none. */
export const onlyAnnounces = oncePer(({ body }: FunctionDef): boolean => descendants(body).every(isInert));

function isInert(node: SyntaxNode): boolean {
  switch (node.kind) {
    case 'call':
      return INERT_CALL.test(dotted(node.callee));
    case 'assign':
      return node.targets.every(({ kind }) => kind === 'name');
    case 'augment':
    case 'global':
    case 'nonlocal':
    case 'with':
    case 'unreadable':
      return false;
    default:
      return true;
  }
}

function dotted(callee: Expr): string {
  if (callee.kind === 'attribute') return `${dotted(callee.object)}.${callee.name}`;
  return callee.kind === 'name' ? callee.id : '';
}

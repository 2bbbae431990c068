// Which names a Python file binds, and which statements have run by a given place.
import type { Stmt } from '../syntax/ast';
import { childNodes, isImport, isStatement, nodesAround, type SyntaxNode } from '../syntax/walk';

/** The top-level statements, with those inside `if` and `try`. */
export function topLevel(body: Stmt[]): Stmt[] {
  return body.flatMap((statement) =>
    statement.kind === 'function' || statement.kind === 'class'
      ? [statement]
      : [statement, ...topLevel(childNodes(statement).filter(isStatement))],
  );
}

export function namesBoundBy(node: SyntaxNode): string[] {
  if (node.kind === 'function' || node.kind === 'class') return [node.name];
  if (isImport(node)) return node.names.map(({ name, alias }) => alias ?? name.split('.')[0] ?? '');
  if (node.kind === 'assign') return node.targets.flatMap(namesIn);
  if (node.kind === 'with') return node.items.flatMap(({ target }) => (target ? namesIn(target) : []));
  return node.kind === 'for' ? namesIn(node.target) : [];
}

function namesIn(target: SyntaxNode): string[] {
  if (target.kind === 'collection') return target.items.flatMap(namesIn);
  return target.kind === 'name' ? [target.id] : [];
}

/** For each block around an offset, outermost first, its statements that come before it. */
export function blocksBefore(body: Stmt[], offset: number): Stmt[][] {
  const inner = nodesAround(body, { start: offset, end: offset + 1 })
    .flatMap(blocksOf)
    .filter((block) => block.some(({ start, end }) => start <= offset && offset < end));
  return [body, ...inner].map((block) => block.filter(({ end }) => end <= offset));
}

function blocksOf(node: SyntaxNode): Stmt[][] {
  if (node.kind === 'try') return [node.body, ...node.handlers.map(({ body }) => body), node.otherwise, node.cleanup];
  if (node.kind === 'if' || node.kind === 'for' || node.kind === 'while') return [node.body, node.otherwise];
  return node.kind === 'function' || node.kind === 'with' ? [node.body] : [];
}

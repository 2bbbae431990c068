import type { Expr, FunctionDef, Import, Range, Stmt } from './ast';

export type SyntaxNode = Stmt | Expr;

/** The statements and expressions directly inside a node, in source order. */
export function childNodes(node: SyntaxNode): SyntaxNode[] {
  return slotsOf(node).filter((child) => child !== undefined);
}

function slotsOf(node: SyntaxNode): (SyntaxNode | undefined)[] {
  switch (node.kind) {
    case 'call':
      return [node.callee, ...node.args.map(({ value }) => value)];
    case 'attribute':
      return [node.object];
    case 'subscript':
      return [node.object, node.index];
    case 'slice':
      return [node.lower, node.upper, node.step];
    case 'collection':
      return node.items;
    case 'other':
      return node.children;
    case 'template':
      return node.parts.filter((part) => typeof part !== 'string');
    case 'dict':
      return node.entries.flatMap(({ key, value }) => [key, value]);
    case 'comprehension':
      return [node.key, node.element, ...node.clauses.flatMap((clause) => Object.values(clause))];
    case 'binary':
    case 'boolean':
    case 'compare':
      return [node.left, node.right];
    case 'conditional':
      return [node.then, node.test, node.otherwise];
    case 'lambda':
      return node.definition.body;
    case 'function':
      return [...node.decorators, ...node.parameters.map(({ fallback }) => fallback), ...node.body];
    case 'class':
      return [...node.decorators, ...node.bases, ...node.body];
    case 'assign':
      return [...node.targets, node.value];
    case 'delete':
      return node.targets;
    case 'augment':
      return [node.target, node.value];
    case 'assert':
      return [node.test];
    case 'if':
    case 'while':
      return [node.test, ...node.body, ...node.otherwise];
    case 'for':
      return [node.target, node.iterable, ...node.body, ...node.otherwise];
    case 'try':
      return [...node.body, ...node.handlers.flatMap(({ body }) => body), ...node.otherwise, ...node.cleanup];
    case 'with':
      return [...node.items.flatMap(({ value, target }) => [value, target]), ...node.body];
    case 'match':
      return [node.subject, ...node.cases.flatMap(({ guard, body }) => [guard, ...body])];
    case 'literal':
      return [];
    default:
      return 'value' in node ? [node.value] : [];
  }
}

/** Every node below `roots`, parents first. Iterative, since a long chain of `+` is a deep tree. */
export function descendants(roots: SyntaxNode[]): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  const pending = roots.toReversed();
  for (let node = pending.pop(); node; node = pending.pop()) {
    found.push(node);
    if (node.kind === 'name' || node.kind === 'literal') continue;
    const slots = slotsOf(node);
    for (let index = slots.length - 1; index >= 0; index--) {
      const child = slots[index];
      if (child) pending.push(child);
    }
  }
  return found;
}

export function contains(outer: Range, inner: Range): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** The nodes that contain `range`, outermost first. */
export function nodesAround(body: Stmt[], range: Range): SyntaxNode[] {
  const path: SyntaxNode[] = [];
  const holds = (node: SyntaxNode): boolean => contains(node, range);
  for (let node = (body as SyntaxNode[]).findLast(holds); node; node = childNodes(node).findLast(holds))
    path.push(node);
  return path;
}

const STATEMENTS = new Set<string>(
  'function class from-import expression assign augment import if for while try with match return raise assert global nonlocal break continue pass'.split(
    ' ',
  ),
);

export function isStatement(node: SyntaxNode): node is Stmt {
  return STATEMENTS.has(node.kind);
}

/** `c` for both `c` and `a.b.c`. */
export function lastName(node: SyntaxNode): string | undefined {
  if (node.kind === 'name') return node.id;
  return node.kind === 'attribute' ? node.name : undefined;
}

export function docstringOf({ body: [first] }: FunctionDef): string {
  return first?.kind === 'expression' && first.value.kind === 'literal' ? String(first.value.value) : '';
}

export function isImport(node: SyntaxNode): node is Import {
  return node.kind === 'import' || node.kind === 'from-import';
}

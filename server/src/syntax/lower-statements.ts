import type { Node } from 'web-tree-sitter';
import type { Expr, Handler, ImportedName, MatchCase, Stmt } from './ast';
import { nested } from './limits';
import { lowerExpression, lowerField, lowerOptional, lowerParameters } from './lower-expressions';
import { lowerPattern } from './lower-patterns';
import { childrenOf, field, rangeOf } from './nodes';

export function lowerBlock(block: Node | undefined): Stmt[] {
  if (!block?.hasError) return childrenOf(block).map(lowerStatement);
  return childrenOf(block).flatMap((node) => {
    if (!node.isError)
      return node.children.some(isBroken) ? [unreadable(node), lowerStatement(node)] : lowerStatement(node);
    const whole = childrenOf(node).filter(({ type }) => /_(statement|definition)$/.test(type));
    return [unreadable(node), ...whole.map(lowerStatement)];
  });
}

function isBroken(node: Node): boolean {
  return node.isError || node.isMissing;
}

function unreadable(node: Node): Stmt {
  return { kind: 'expression', value: { kind: 'unreadable', ...rangeOf(node) }, ...rangeOf(node) };
}

function lowerStatement(node: Node): Stmt {
  const range = rangeOf(node);
  switch (node.type) {
    case 'expression_statement':
      return lowerExpressionStatement(node);
    case 'function_definition':
    case 'class_definition':
      return lowerDefinition(node, node, []);
    case 'decorated_definition': {
      const decorators = childrenOf(node).filter(({ type }) => type === 'decorator');
      return lowerDefinition(
        field(node, 'definition') ?? node,
        node,
        decorators.flatMap(childrenOf).map(lowerExpression),
      );
    }
    case 'import_statement':
      return { kind: 'import', names: importedNames(node), ...range };
    case 'future_import_statement':
    case 'import_from_statement': {
      const module = field(node, 'module_name')?.text.replace(/\s/g, '') ?? '__future__';
      return { kind: 'from-import', module, names: importedNames(node), ...range };
    }
    case 'if_statement':
      return lowerIf(node, node.childrenForFieldName('alternative'));
    case 'for_statement':
      return {
        kind: 'for',
        target: lowerField(node, 'left'),
        iterable: lowerField(node, 'right'),
        ...loopBlocks(node),
        ...range,
      };
    case 'while_statement':
      return { kind: 'while', test: lowerField(node, 'condition'), ...loopBlocks(node), ...range };
    case 'try_statement':
      return lowerTry(node);
    case 'with_statement': {
      const items = childrenOf(childOfType(node, 'with_clause')).flatMap(lowerWithItem);
      return { kind: 'with', items, body: blockIn(node), ...range };
    }
    case 'match_statement':
      return {
        kind: 'match',
        subject: lowerField(node, 'subject'),
        cases: childrenOf(field(node, 'body')).map(lowerCase),
        ...range,
      };
    case 'return_statement':
    case 'raise_statement':
      return {
        kind: node.type === 'return_statement' ? 'return' : 'raise',
        value: lowerOptional(childrenOf(node)[0]),
        ...range,
      };
    case 'delete_statement': {
      const targets = childrenOf(node).flatMap((each) => (each.type === 'expression_list' ? childrenOf(each) : each));
      return { kind: 'delete', targets: targets.map(lowerExpression), ...range };
    }
    case 'assert_statement':
      return { kind: 'assert', test: lowerExpression(childrenOf(node)[0] ?? node), ...range };
    case 'global_statement':
    case 'nonlocal_statement':
      return {
        kind: node.type === 'global_statement' ? 'global' : 'nonlocal',
        names: childrenOf(node).map(({ text }) => text),
        ...range,
      };
    case 'type_alias_statement':
      return lowerTypeStatement(node);
    case 'break_statement':
      return { kind: 'break', ...range };
    case 'continue_statement':
      return { kind: 'continue', ...range };
    default:
      return { kind: 'pass', ...range };
  }
}

/** The grammar takes `type(self).last = value` for an alias whose name is `(self).last`. */
function lowerTypeStatement(node: Node): Stmt {
  const range = rangeOf(node);
  const [left, right] = childrenOf(node);
  if (!left?.text.startsWith('(') || !right) return { kind: 'pass', ...range };
  const { start } = range;
  const callee: Expr = { kind: 'name', id: 'type', start, end: start + 'type'.length };
  const restored = (part: Expr): Expr => {
    if (part.kind === 'attribute' || part.kind === 'subscript')
      return { ...part, object: restored(part.object), start };
    const [args, end] = [[{ value: part, start: part.start, end: part.end }], part.end + 1];
    return { kind: 'call', callee, args, brackets: { start: rangeOf(left).start, end }, start, end };
  };
  return { kind: 'assign', targets: [restored(lowerExpression(left))], value: lowerExpression(right), ...range };
}

function lowerExpressionStatement(statement: Node): Stmt {
  const range = rangeOf(statement);
  const children = childrenOf(statement);
  let node = children[0];
  if (node?.type === 'augmented_assignment') {
    const operator = field(node, 'operator')?.type.slice(0, -1) ?? '';
    return { kind: 'augment', target: lowerField(node, 'left'), operator, value: lowerField(node, 'right'), ...range };
  }
  if (node?.type !== 'assignment') {
    const value: Expr =
      node && children.length === 1
        ? lowerExpression(node)
        : { kind: 'other', children: children.map(lowerExpression), ...range };
    return { kind: 'expression', value, ...range };
  }
  const annotation = lowerOptional(field(node, 'type'));
  const targets: Expr[] = [];
  for (; node?.type === 'assignment'; node = field(node, 'right')) targets.push(lowerField(node, 'left'));
  return { kind: 'assign', targets, value: lowerOptional(node), annotation, ...range };
}

function lowerDefinition(node: Node, whole: Node, decorators: Expr[]): Stmt {
  const name = field(node, 'name') ?? node;
  const common = { name: name.text, nameRange: rangeOf(name), decorators, body: blockIn(node), ...rangeOf(whole) };
  if (node.type !== 'class_definition')
    return {
      kind: 'function',
      isAsync: node.firstChild?.type === 'async',
      parameters: lowerParameters(field(node, 'parameters')),
      ...common,
    };
  const bases = childrenOf(field(node, 'superclasses')).filter(({ type }) => type !== 'keyword_argument');
  return { kind: 'class', bases: bases.map(lowerExpression), ...common };
}

function importedNames(node: Node): ImportedName[] {
  const wildcard = childOfType(node, 'wildcard_import');
  return (wildcard ? [wildcard] : node.childrenForFieldName('name')).map((name) => ({
    name: (field(name, 'name') ?? name).text,
    alias: field(name, 'alias')?.text,
    ...rangeOf(name),
  }));
}

function lowerIf(node: Node, [next, ...later]: Node[]): Stmt {
  const otherwise = next?.type === 'elif_clause' ? [nested((clause) => lowerIf(clause, later), next)] : blockIn(next);
  return { kind: 'if', test: lowerField(node, 'condition'), body: blockIn(node), otherwise, ...rangeOf(node) };
}

function loopBlocks(node: Node): { body: Stmt[]; otherwise: Stmt[] } {
  return { body: blockIn(node), otherwise: blockIn(field(node, 'alternative')) };
}

function lowerTry(node: Node): Stmt {
  const handlers = childrenOf(node).filter(({ type }) => type.startsWith('except'));
  const [otherwise, cleanup] = [
    blockIn(childOfType(node, 'else_clause')),
    blockIn(childOfType(node, 'finally_clause')),
  ];
  return {
    kind: 'try',
    body: blockIn(node),
    handlers: handlers.map(lowerHandler),
    otherwise,
    cleanup,
    ...rangeOf(node),
  };
}

function lowerHandler(node: Node): Handler {
  const head = childrenOf(node).find(({ type }) => type !== 'block');
  const [caught, alias] = head?.type === 'as_pattern' ? childrenOf(head) : [head];
  return { caught: lowerOptional(caught), name: alias?.text, body: blockIn(node) };
}

function lowerWithItem(item: Node): { value: Expr; target?: Expr }[] {
  const node = field(item, 'value') ?? item;
  if (node.type === 'parenthesized_expression' || node.type === 'tuple') return childrenOf(node).flatMap(lowerWithItem);
  const [value = node, target] = node.type === 'as_pattern' ? childrenOf(node) : [node];
  return [{ value: lowerExpression(value), target: lowerOptional(target) }];
}

function lowerCase(node: Node): MatchCase {
  const patterns = childrenOf(node).filter(({ type }) => type === 'case_pattern');
  const names = patterns.flatMap((pattern) =>
    pattern.descendantsOfType(['dotted_name', 'splat_pattern', 'as_pattern']),
  );
  const captures = names
    .filter(
      (name) => name.parent?.type !== 'class_pattern' && (name.type !== 'dotted_name' || name.namedChildCount === 1),
    )
    .flatMap((name) => name.lastNamedChild?.text ?? []);
  const guard = lowerOptional(childrenOf(field(node, 'guard'))[0]);
  return {
    pattern: patterns.length === 1 ? lowerPattern(patterns[0]) : { kind: 'other' },
    accepts: patterns.length === 1 ? acceptedBy(patterns[0] ?? node) : undefined,
    captures,
    guard,
    body: blockIn(node),
  };
}

function acceptedBy(pattern: Node): MatchCase['accepts'] {
  if (pattern.text === '_') return 'anything';
  const options = childrenOf(childOfType(pattern, 'union_pattern') ?? pattern);
  if (options.length === 0 || options.some(({ type }) => type !== 'string')) return undefined;
  return options.map(lowerExpression).flatMap((option) => (option.kind === 'literal' ? [option.value] : []));
}

function childOfType(node: Node, wanted: string): Node | undefined {
  return node.namedChildren.find(({ type }) => type === wanted);
}

function blockIn(node: Node | undefined): Stmt[] {
  return node ? nested(lowerBlock, childOfType(node, 'block')) : [];
}

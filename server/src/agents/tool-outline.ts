// What a tool's own definition says, as opposed to what running it shows.
import type { Span, Tool } from '../../../rules/facts';
import type { FunctionDef } from '../syntax/ast';
import { oncePerStatement } from '../syntax/moved';
import type { Sources } from '../syntax/source';
import { descendants, docstringOf, lastName, nodesAround, type SyntaxNode } from '../syntax/walk';

type Outline = Pick<Tool, 'description' | 'readsContext'>;

const CONTEXT = /^(context|state|configurable)$/;

const outlineOfFunction = oncePerStatement((definition: FunctionDef): Outline => ({
  description: docstringOf(definition),
  readsContext: descendants(definition.body)
    .flatMap((node) => contextKeyIn(node) ?? [])
    .map((key) => `state.${key}`),
}));

/** Empty unless `definition` is the name of a function. */
export function outlineOf(sources: Sources, definition: Span): Outline {
  const body = sources.read(definition.path)?.module?.body ?? [];
  const isDefinition = (node: SyntaxNode): node is FunctionDef =>
    node.kind === 'function' && node.nameRange.start === definition.start;
  // Looking inside a function that an edit has moved copies its body.
  const found = body.find(isDefinition) ?? nodesAround(body, definition).find(isDefinition);
  return found ? outlineOfFunction(found) : {};
}

/** The key in `context.key`, `state["key"]` and `state.get("key")`. */
function contextKeyIn(node: SyntaxNode): string | undefined {
  const isContext = (object: SyntaxNode): boolean => CONTEXT.test(lastName(object) ?? '');
  if (node.kind === 'attribute') return isContext(node.object) ? node.name : undefined;
  const [object, key] =
    node.kind === 'subscript'
      ? [node.object, node.index]
      : node.kind === 'call' && node.callee.kind === 'attribute'
        ? [node.callee.object, node.args[0]?.value]
        : [];
  return object && isContext(object) && key?.kind === 'literal' ? String(key.value) : undefined;
}

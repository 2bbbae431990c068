// Changes to a service's memory that running one handler does not show: what other requests fill is empty then, and a flag is a library's object.
import type { Runtime } from '../../flow/runtime';
import type { Site } from '../../python/values';
import type { Expr, FunctionDef } from '../../syntax/ast';
import { descendants, type SyntaxNode } from '../../syntax/walk';
import { functionAround } from '../inputs/defined-functions';
import { reachedFrom } from '../inputs/named-calls';

const CHANGES = /^(add|append|clear|discard|extend|insert|pop(item|left)?|remove|set|update)$/;
const GIVES_PART = /^(get|items|values)$/;

export function mayChangeShared(runtime: Runtime, handler: Site): boolean {
  const own = functionAround(runtime, handler);
  return reachedFrom(runtime, own ? [own] : []).some(({ definition }) => changesShared(definition));
}

function changesShared({ name, parameters, body }: FunctionDef): boolean {
  const nodes = descendants(body);
  const given = parameters.map((each) => each.name).filter((each) => each !== 'self' || name === '__init__');
  const locals = new Set(given);
  const isShared = (value: Expr): boolean => {
    const root = holderOf(value);
    return root !== undefined && !locals.has(root);
  };
  const bind = (target: Expr, value: Expr | undefined): void => {
    if (target.kind === 'collection') for (const item of target.items) bind(item, value);
    else if (target.kind === 'name' && !(value && isShared(value))) locals.add(target.id);
  };
  for (const node of nodes) {
    if (node.kind === 'assign') for (const target of node.targets) bind(target, node.value);
    if (node.kind === 'for') bind(node.target, node.iterable);
  }
  return nodes.flatMap(changedBy).some(isShared);
}

function changedBy(node: SyntaxNode): Expr[] {
  if (node.kind === 'call')
    return node.callee.kind === 'attribute' && CHANGES.test(node.callee.name) ? [node.callee.object] : [];
  const targets = 'targets' in node ? node.targets : node.kind === 'augment' ? [node.target] : [];
  return targets.filter(({ kind }) => kind === 'subscript' || kind === 'attribute');
}

/** The variable that `value` is a part of. */
function holderOf(value: Expr): string | undefined {
  if (value.kind === 'name') return value.id;
  if (value.kind === 'subscript' || value.kind === 'attribute') return holderOf(value.object);
  const isPart = value.kind === 'call' && value.callee.kind === 'attribute' && GIVES_PART.test(value.callee.name);
  return isPart ? holderOf(value.callee) : undefined;
}

// A subclass of a server may narrow the tools that it lists, in place of a filter.
import type { Machine } from '../../../python/machine';
import { constant, type Instance, type Slot, type Value } from '../../../python/values';
import type { Expr } from '../../../syntax/ast';
import { descendants } from '../../../syntax/walk';
import { fieldOf } from '../../fields';

/** The `names` of an override whose only result is `[tool for tool in ... if tool.name in names]`. */
export function namesListedBy(machine: Machine, server: Instance): Slot | undefined {
  const method = fieldOf(server, 'list_tools')?.value;
  if (method?.kind !== 'function') return undefined;
  const [result, ...others] = descendants(method.definition.body).flatMap((node) =>
    node.kind === 'return' ? [node.value] : [],
  );
  if (others.length > 0 || result?.kind !== 'comprehension' || result.element.kind !== 'name') return undefined;
  const tool = result.element.id;
  const [names] = result.clauses.flatMap((clause) => {
    const test = 'test' in clause ? clause.test : undefined;
    return test?.kind === 'compare' && test.operator === 'in' && fieldReadFrom(tool, test.left) === 'name'
      ? [test.right]
      : [];
  });
  if (!names) return undefined;
  const { site } = server;
  if (names.kind === 'collection') {
    const items = names.items.flatMap((item) =>
      item.kind === 'literal' ? [{ value: constant(item.value), site }] : [],
    );
    return items.length === names.items.length ? { value: machine.heap.list('list', items), site } : undefined;
  }
  const field = fieldReadFrom('self', names);
  const value: Value | undefined =
    names.kind === 'name' ? method.scope.variables.get(names.id) : field ? fieldOf(server, field)?.value : undefined;
  return value?.kind === 'list' ? { value, site } : undefined;
}

function fieldReadFrom(variable: string, read: Expr): string | undefined {
  return read.kind === 'attribute' && read.object.kind === 'name' && read.object.id === variable
    ? read.name
    : undefined;
}

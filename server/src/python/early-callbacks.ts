// A module's top level hands a callback to a button or a web app before it has made all that the callback uses.
import { descendants, nodesAround } from '../syntax/walk';
import type { Machine } from './machine';
import type { FunctionValue, Site } from './values';

/** Such a function can only be called later, so it is left to be run with those that nothing calls. */
export function isHandedOverEarly({ frame }: Machine, { definition, scope }: FunctionValue, site: Site): boolean {
  const { module } = scope;
  const body = module.source?.module?.body ?? [];
  if (frame.scope !== module.scope || scope !== module.scope || !module.scope.variables.has(definition.name))
    return false;
  const statement = nodesAround(body, site).slice(0, 1);
  const later = [...descendants(statement), ...body].flatMap((node) =>
    node.kind === 'assign' && node.start > site.end ? node.targets : [],
  );
  const names = [
    ...later.flatMap((each) => (each.kind === 'name' ? each.id : [])),
    ...body.flatMap((node) => (node.kind === 'function' || node.kind === 'class' ? node.name : [])),
  ];
  const unset = new Set(names.filter((name) => !scope.variables.has(name)));
  if (unset.size === 0) return false;
  const nodes = descendants(definition.body);
  for (const { name } of definition.parameters) unset.delete(name);
  for (const node of nodes.flatMap((each) => (each.kind === 'assign' ? each.targets : [])))
    if (node.kind === 'name') unset.delete(node.id);
  return nodes.some((node) => node.kind === 'name' && unset.has(node.id));
}

// An agent's tools are read once start-up is over. A hook, a tool or a handler can still add one.
import type { App, Note } from '../../../rules/facts';
import type { Runtime } from '../flow/runtime';
import { optionsOf, type Site } from '../python/values';
import type { Expr, FunctionDef } from '../syntax/ast';
import { oncePerStatement } from '../syntax/moved';
import { descendants, lastName, type SyntaxNode } from '../syntax/walk';
import { isUnusedSetter } from './discovery';
import { siteKey } from './fields';

const ADDS_TO_LIST = /^(append|extend|insert)$/;
const HOLDS_TOOLS = /agent$|request$/i;

interface Addition extends Note {
  /** Where the agents that get the tool are made. Empty if that is not known. */
  agents: Site[];
}

/** Call it as start-up ends: what has run by then has already left its tools. */
export function lateAdditions(runtime: Runtime): Addition[] {
  return runtime.definitions.flatMap((owner) => {
    const { definition, scope } = owner;
    if (!scope.module.source?.text.includes('tool')) return [];
    return (definition.kind === 'function' ? [definition] : definition.body).flatMap((each) => {
      if (each.kind !== 'function' || runtime.machine.hasRun.has(each)) return [];
      if (isUnusedSetter(runtime, { name: each.name, definition: each, value: owner })) return [];
      return holdersGivenTools(each).flatMap((name) => {
        const agents = optionsOf(scope.module.scope.variables.get(name)).flatMap((value) =>
          value.kind === 'instance' && value.symbol ? [value.site] : [],
        );
        if (agents.length === 0 && !HOLDS_TOOLS.test(name)) return [];
        const at = { path: scope.module.path, ...each.nameRange };
        return { message: `'${each.name}' may add a tool after start-up`, at, agents };
      });
    });
  });
}

export function additionsTo(app: App, additions: Addition[]): Note[] {
  const isOwn = (site: Site): boolean => app.agents.some(({ at }) => siteKey(at) === siteKey(site));
  return additions
    .filter(({ agents }) => !app.server && (agents.length === 0 || agents.some(isOwn)))
    .map(({ message, at }) => ({ message, at }));
}

const holdersGivenTools = oncePerStatement(({ body }: FunctionDef): string[] => [
  ...new Set(
    descendants(body)
      .flatMap((node) => holderGivenTools(node) ?? [])
      .flatMap((holder) => lastName(holder) ?? []),
  ),
]);

function holderGivenTools(node: SyntaxNode): Expr | undefined {
  if (node.kind === 'augment') return holderOf(node.target);
  if (node.kind === 'assign') {
    const [target] = node.targets;
    if (target?.kind === 'subscript') return holderOf(target.object);
    // A request's list is set to pick among the agent's tools, and a comprehension only takes tools away.
    const mayAdd =
      /^(binary|name)$/.test(node.value?.kind ?? '') ||
      (node.value?.kind === 'collection' && node.value.items.length > 0);
    const holder = target && mayAdd ? holderOf(target) : undefined;
    return holder && node.value?.kind === 'name' && /request$/.test(lastName(holder) ?? '') ? undefined : holder;
  }
  if (node.kind !== 'call' || node.callee.kind !== 'attribute') return undefined;
  const { object, name } = node.callee;
  if (name === 'append_tools') return object;
  if (name === 'override' && node.args.some((argument) => argument.name === 'tool')) return object;
  return ADDS_TO_LIST.test(name) ? holderOf(object) : undefined;
}

function holderOf(list: Expr): Expr | undefined {
  if (list.kind !== 'attribute' || !/^tools(_dict)?$/.test(list.name)) return undefined;
  return list.object.kind === 'attribute' && list.object.name === 'config' ? list.object.object : list.object;
}

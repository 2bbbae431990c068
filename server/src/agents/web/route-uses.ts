// The calls that start-up code makes on a web app or a router.
import type { Runtime } from '../../flow/runtime';
import { valuesOf } from '../../python/arguments';
import {
  type Arguments,
  type External,
  type FunctionValue,
  optionsOf,
  type Site,
  type Value,
} from '../../python/values';
import { lastName } from '../../syntax/walk';

export interface Use {
  method: string;
  args: Arguments;
  site: Site;
  /** The function that was being defined, if the call decorates it. */
  decorated?: FunctionValue;
}

const HOLDER =
  /^(?:fastapi|starlette|flask|quart)\.(?:\w+\.)?(?:FastAPI|APIRouter|Starlette|Flask|Quart|Blueprint)(?:\.(.+))?$/;
export const VERB = /^(get|post|put|patch|delete|head|options)$/;
/** What changes an app's routes or providers with no call that is noted: an assignment, or a module loaded by a computed name. */
export const CHANGES_UNSEEN =
  /^[^#\n]*(\.routes\s*\+?=(?!=)|\.dependency_overrides(\[.*\])?\s*=(?!=)|\b(import_module|__import__)\((?!\s*["'][\w.]+["']\s*[,)])|\.exec_module\()/m;
const ESCAPE = '<escape>';

/** An app or a router is told from another by the arguments of the call that made it. */
const usesOf = new WeakMap<Arguments, Use[]>();

export function settingsOf(value: Value): Arguments | undefined {
  return value.kind === 'external' && HOLDER.test(value.path) ? value.calls[0]?.args : undefined;
}

export function usesOn(settings: Arguments): Use[] {
  return usesOf.get(settings) ?? [];
}

/** Notes a call of an app's or a router's method, or one that hands either to a library that has no model. */
export function noteRouteCall(runtime: Runtime, callee: External, args: Arguments, site: Site): void {
  if (!runtime.isStartingUp) return;
  const note = (holder: Value, use: Use): void => {
    const key = settingsOf(holder);
    if (key) usesOf.set(key, [...(usesOf.get(key) ?? []), use]);
  };
  const method = HOLDER.exec(callee.path)?.[1];
  if (method) {
    const isHere = ({ definition, scope }: FunctionValue): boolean =>
      scope.module.path === site.path && definition.decorators.some(({ start }) => start === site.start);
    const decorated = runtime.definitions.findLast(
      (each): each is FunctionValue => each.kind === 'function' && isHere(each),
    );
    note(callee, { method, args, site, decorated });
  } else if (!runtime.isModelled(callee.path)) {
    for (const value of valuesOf(args).flatMap(optionsOf)) note(value, { method: ESCAPE, args, site });
  }
}

/** The function as the route's decorator got it, with any wrappers that are written below that. */
export function endpointOf({ decorated, site }: Use): Value | undefined {
  if (!decorated) return undefined;
  const { definition, scope } = decorated;
  const below = definition.decorators.filter(({ start }) => start > site.start);
  if (below.every((each) => each.kind === 'call' && VERB.test(lastName(each.callee) ?? ''))) return decorated;
  const bound = scope.variables.get(definition.name);
  return bound?.kind === 'function' && (bound.wraps ?? bound).definition === definition ? bound : undefined;
}

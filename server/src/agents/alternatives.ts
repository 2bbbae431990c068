// One agent that the code spells out twice: in a `try` and its fallback, or once for each model.
import type { Runtime } from '../flow/runtime';
import { caughtNames } from '../python/handlers';
import { isAlike } from '../python/likeness';
import type { Instance, Site, Value } from '../python/values';
import type { Stmt } from '../syntax/ast';
import type { Sources } from '../syntax/source';
import { contains, nodesAround, type SyntaxNode } from '../syntax/walk';
import { membersOf, siteKey, textAt } from './fields';

const PICKS_THE_MODEL = /^(model(_settings)?|llm|(\w+_)?client)$/;
/** An agent that loses one of these is more open, and so is another agent. */
const GUARDS = /callback|guardrail|hooks|disallow/;

/** They are in different arms of one statement, or the first is in an arm that returns before the second. */
export function areExclusive({ sources }: { sources: Sources }, first: Site, second: Site): boolean {
  const around = first.path === second.path ? nodesAround(sources.read(first.path)?.module?.body ?? [], first) : [];
  const depth = around.findLastIndex((node) => contains(node, second));
  const armOf = (node: SyntaxNode | undefined, site: Site): Stmt[] | undefined =>
    armsOf(node).find((arm) => arm.some((each) => contains(each, site)));
  const [one, other] = [armOf(around[depth], first), armOf(around[depth], second)];
  const returnsEarly = first.end < second.start && armOf(around[depth + 1], first)?.at(-1)?.kind === 'return';
  return (Boolean(one && other) && one !== other) || returnsEarly;
}

function armsOf(node: SyntaxNode | undefined): Stmt[][] {
  if (node?.kind === 'try') return [node.body, ...node.handlers.map(({ body }) => body)];
  return node?.kind === 'if' ? [node.body, node.otherwise] : [];
}

/** Only one of them is built, and they are given the same things but for the model. */
export function areAlternatives(runtime: Runtime, first: Instance, second: Instance): boolean {
  if (first.symbol !== second.symbol || first.of !== second.of || !areExclusive(runtime, first.site, second.site))
    return false;
  const [some, others] = [settingsOf(runtime, first), settingsOf(runtime, second)];
  return some.length === others.length && some.every((value, index) => isAlike(value, others[index] ?? value));
}

/** The same call is made again under `except TypeError`, for a version of the library with other settings. */
export function followsTypeError({ sources }: Runtime, first: Instance, retry: Instance): boolean {
  if (first.symbol !== retry.symbol || first.of !== retry.of || first.site.path !== retry.site.path) return false;
  const holds = (block: Stmt[], { site }: Instance): boolean => block.some((each) => contains(each, site));
  return nodesAround(sources.read(first.site.path)?.module?.body ?? [], first.site).some(
    (node) =>
      node.kind === 'try' &&
      holds(node.body, first) &&
      node.handlers.some((handler) => caughtNames(handler).join() === 'TypeError' && holds(handler.body, retry)),
  );
}

/** The second call adds nothing, and leaves out no guard. */
export function isRetryOf(runtime: Runtime, first: Instance, retry: Instance): boolean {
  if (retry.moreFields || !followsTypeError(runtime, first, retry)) return false;
  const valuesAt = (agent: Instance, name: string): Value[] =>
    membersOf(runtime.machine, agent.fields.get(name)).map(({ value }) => value);
  const isWithin = (some: Instance, other: Instance, name: string): boolean =>
    valuesAt(some, name).every((value) => valuesAt(other, name).some((each) => each === value || isAlike(each, value)));
  return (
    [...retry.fields.keys()].every((name) => PICKS_THE_MODEL.test(name) || isWithin(retry, first, name)) &&
    [...first.fields.keys()].every((name) => !GUARDS.test(name) || isWithin(first, retry, name))
  );
}

/** Without their keywords, since a fallback is often for a version that spells one differently. */
function settingsOf(runtime: Runtime, { fields, moreFields, site: whole }: Instance): Value[] {
  return [...fields, ...(moreFields ? [['', moreFields] as const] : [])]
    .filter(([name, { site }]) => !PICKS_THE_MODEL.test(name) && siteKey(site) !== siteKey(whole))
    .sort(([, a], [, b]) => Number(textAt(runtime, a.site) > textAt(runtime, b.site)) * 2 - 1)
    .flatMap(([, slot]) => membersOf(runtime.machine, slot).map(({ value }) => value));
}

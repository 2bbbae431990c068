// A server that keeps the conversation in a module's variable, where every caller's turns meet.
import type { Hazard } from '../../../rules/facts';
import { oncePer } from '../collections';
import type { Call, Expr, FunctionDef, Stmt } from '../syntax/ast';
import type { Source } from '../syntax/source';
import { descendants, lastName, type SyntaxNode } from '../syntax/walk';
import { SERVES } from './serving';

const HAS_ROUTE = /^@\w+\.(post|route|api_route|websocket|on_message)\b/m;
const ROUTE = /^(post|route|api_route|websocket|on_message)$/;
const REGISTERS = /^((Chat)?Interface|submit|click|MessageHandler)$/;
const RUN = /^(a?invoke|a?stream(_events)?|run(_sync|_streamed)?)$/;
const HISTORY = /history|messages|conversation|chat|memory|session|state/i;

export const sharedHistoriesIn = oncePer((source: Source): Hazard[] => {
  const body =
    source.path.endsWith('.py') && (HAS_ROUTE.test(source.text) || SERVES.test(source.text))
      ? (source.module?.body ?? [])
      : [];
  const stores = body
    .filter((each) => each.kind === 'assign' && (each.value?.kind === 'collection' || each.value?.kind === 'dict'))
    .flatMap(namesSetBy)
    .filter((name) => HISTORY.test(name));
  return (stores.length > 0 ? handlersIn(body) : []).flatMap((route) =>
    stores.flatMap((name): Hazard[] => {
      const run = runGiven(name, route);
      if (!run) return [];
      const message = `every caller's turns are added to the same history in '${name}', under no key of their own, so they share one conversation`;
      return [
        { kind: 'constant-user', at: { path: source.path, start: run.start, end: run.end }, subject: name, message },
      ];
    }),
  );
});

/** Routes, functions that are registered with a chat library, and the module's functions that these call. */
function handlersIn(body: Stmt[]): FunctionDef[] {
  const functions = body.filter((each) => each.kind === 'function');
  const callsIn = (statements: Stmt[]): Call[] => descendants(statements).filter((node) => node.kind === 'call');
  const registered = callsIn(body)
    .filter(({ callee }) => REGISTERS.test(lastName(callee) ?? ''))
    .flatMap(({ args }) => args.map(({ value }) => lastName(value)));
  const handlers = functions.filter((each) => isRoute(each) || registered.includes(each.name));
  const called = handlers
    .flatMap((each) => callsIn(each.body))
    .map(({ callee }) => callee.kind === 'name' && callee.id);
  return functions.filter((each) => handlers.includes(each) || called.includes(each.name));
}

function isRoute({ decorators }: FunctionDef): boolean {
  return decorators.some((each) => ROUTE.test(lastName(each.kind === 'call' ? each.callee : each) ?? ''));
}

function namesSetBy(node: SyntaxNode): string[] {
  return node.kind === 'assign' ? node.targets.flatMap((target) => (target.kind === 'name' ? [target.id] : [])) : [];
}

/** The run to which a route passes the store, if it also adds to it and no key of the caller's picks a part. */
function runGiven(store: string, { body, parameters }: FunctionDef): SyntaxNode | undefined {
  const nodes = descendants(body);
  const isStore = (node: SyntaxNode): boolean => node.kind === 'name' && node.id === store;
  const isWithin = (node: Expr): boolean => isStore(node) || (node.kind === 'subscript' && isWithin(node.object));
  const calls = nodes.filter((node) => node.kind === 'call');
  const isCalled = (method: RegExp): boolean =>
    calls.some(({ callee }) => callee.kind === 'attribute' && method.test(callee.name) && isWithin(callee.object));
  const isFixed = (key: Expr): boolean => {
    const last = key.kind === 'name' ? nodes.findLast((node) => namesSetBy(node).includes(key.id)) : undefined;
    return key.kind === 'literal' || (last?.kind === 'assign' && last.value?.kind === 'literal' && body.includes(last));
  };
  const isGlobal = nodes.some((node) => node.kind === 'global' && node.names.includes(store));
  // A global may be given what the run returns, but an empty list starts afresh.
  const isReplaced = (node: SyntaxNode): boolean =>
    node.kind === 'assign' &&
    (namesSetBy(node).includes(store)
      ? !isGlobal || node.value?.kind === 'collection' || node.value?.kind === 'dict'
      : node.targets.some(isWithin) && body.includes(node) && node.value?.kind === 'collection');
  if (parameters.some(({ name }) => name === store) || nodes.some(isReplaced)) return undefined;
  if (!isCalled(/^(append|extend)$/) || isCalled(/^(clear|get|setdefault)$/)) return undefined;
  if (
    nodes.some(
      (node) =>
        node.kind === 'subscript' && isWithin(node.object) && node.index.kind !== 'slice' && !isFixed(node.index),
    )
  )
    return undefined;
  return calls.find(
    ({ callee, args }) => RUN.test(lastName(callee) ?? '') && descendants(args.map(({ value }) => value)).some(isStore),
  );
}

// A server that keeps the conversation in a module's variable or in one file, where every caller's turns meet.
import type { Hazard } from '../../../../rules/facts';
import { oncePer } from '../../collections';
import type { Call, Expr, FunctionDef, Stmt } from '../../syntax/ast';
import type { Source } from '../../syntax/source';
import { descendants, lastName, type SyntaxNode } from '../../syntax/walk';
import { handlersIn } from './web-routes';

const RUN = /^(a?invoke|a?stream(_events)?|run(_sync|_streamed)?)$/;
const HISTORY = /history|messages|conversation|chat|memory|session|state/i;
const HISTORY_FILE = /(history|messages|conversation|chat|memory)\w{0,40}\.(json|pkl|pickle)\b/i;
const ONE_EACH = 'Keep a history for each authenticated caller';

export const sharedHistoriesIn = oncePer((source: Source): Hazard[] => {
  if (handlersIn(source).length === 0) return [];
  const body = source.module?.body ?? [];
  const stores = body
    .filter((each) => each.kind === 'assign' && (each.value?.kind === 'collection' || each.value?.kind === 'dict'))
    .flatMap(namesSetBy)
    .filter((name) => HISTORY.test(name));
  const inVariables = (stores.length > 0 ? servingIn(source) : []).flatMap((route) =>
    stores.flatMap((name): Hazard[] => {
      const run = runGiven(name, route);
      if (!run) return [];
      const message = `every caller's turns are added to the same history in '${name}', under no key of their own, so they share one conversation`;
      const at = { path: source.path, start: run.start, end: run.end };
      return [{ kind: 'constant-user', at, subject: name, message, advice: ONE_EACH }];
    }),
  );
  return [...inVariables, ...(HISTORY_FILE.test(source.text) ? sharedFilesIn(source) : [])];
});

/** A handler loads one fixed file of turns, gives what it holds to a run, and saves it again. */
function sharedFilesIn(source: Source): Hazard[] {
  const [{ path }, body] = [source, source.module?.body ?? []];
  const functions = body.filter((each) => each.kind === 'function');
  const fileNamedBy = (node: Expr | undefined): Expr | undefined => {
    const set = node?.kind === 'name' ? descendants(body).filter((each) => namesSetBy(each).includes(node.id)) : [];
    const value = set.length === 1 && set[0]?.kind === 'assign' && body.includes(set[0]) ? set[0].value : node;
    return value?.kind === 'literal' && HISTORY_FILE.test(String(value.value)) ? value : undefined;
  };
  const fileUsedBy = (user: FunctionDef, verb: string): Expr | undefined => {
    const calls = callsIn(user.body);
    const opened = calls.filter(({ callee }) => lastName(callee) === 'open').map(({ args }) => args[0]?.value);
    // With a key of the caller's, one file can hold many conversations.
    const isKeyed = user.parameters.length > (verb === 'load' ? 0 : 1);
    return !isKeyed && calls.some(({ callee }) => lastName(callee) === verb) ? fileNamedBy(opened[0]) : undefined;
  };
  const usersIn = (route: FunctionDef, verb: string): FunctionDef[] =>
    functions.filter(
      (each) => callsIn(route.body).some(({ callee }) => lastName(callee) === each.name) && fileUsedBy(each, verb),
    );
  return servingIn(source)
    .flatMap((route): Hazard[] => {
      const [loader] = usersIn(route, 'load');
      const file = loader && fileUsedBy(loader, 'load');
      if (file?.kind !== 'literal' || !loader || usersIn(route, 'dump').length === 0) return [];
      if (!reachesRunWhole(loader.name, route)) return [];
      const message = `every caller's turns are saved to and loaded from '${String(file.value)}', under no key of their own, so they share one conversation`;
      return [
        {
          kind: 'constant-user',
          at: { path, start: file.start, end: file.end },
          subject: 'history',
          message,
          advice: ONE_EACH,
        },
      ];
    })
    .slice(0, 1);
}

/** What `loader` returns is appended to as one list, and reaches a run through the route's assignments. */
function reachesRunWhole(loader: string, { body }: FunctionDef): boolean {
  const holders = new Set([loader]);
  const holds = (nodes: Expr[]): boolean =>
    descendants(nodes).some((node) => node.kind === 'name' && holders.has(node.id));
  const assignments = descendants(body)
    .filter((node) => node.kind === 'assign')
    .sort((a, b) => a.start - b.start);
  const loaded = assignments.filter(({ value }) => value && holds([value])).flatMap(namesSetBy);
  for (const each of assignments)
    if (each.value && holds([each.value])) for (const name of namesSetBy(each)) holders.add(name);
  const calls = callsIn(body);
  return (
    calls.some(
      ({ callee }) =>
        callee.kind === 'attribute' &&
        callee.name === 'append' &&
        callee.object.kind === 'name' &&
        loaded.includes(callee.object.id),
    ) && calls.some(({ callee, args }) => RUN.test(lastName(callee) ?? '') && holds(args.map(({ value }) => value)))
  );
}

function callsIn(statements: Stmt[]): Call[] {
  return descendants(statements).filter((node) => node.kind === 'call');
}

/** Handlers, and the module's functions that these call. */
function servingIn(source: Source): FunctionDef[] {
  const handlers = handlersIn(source);
  const called = handlers
    .flatMap((each) => callsIn(each.body))
    .map(({ callee }) => callee.kind === 'name' && callee.id);
  const functions = source.module?.body.filter((each) => each.kind === 'function') ?? [];
  return [...new Set([...handlers, ...functions.filter(({ name }) => called.includes(name))])];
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

// A server that keeps the conversation in one list or one file, where every caller's turns meet.
import type { Hazard } from '../../../../rules/facts';
import { addTo, oncePer } from '../../collections';
import type { Runtime } from '../../flow/runtime';
import type { Call, Expr, FunctionDef, Range, Stmt } from '../../syntax/ast';
import type { Source } from '../../syntax/source';
import { childNodes, contains, descendants, lastName, type SyntaxNode } from '../../syntax/walk';
import { loadedSources } from '../loaded-sources';
import { isRunPerVisit, keptInstances } from './kept-objects';
import { servedFunctions } from './serving';

const RUN = /^(a?invoke|a?stream(_events)?|run(_sync|_streamed)?)$/;
const HISTORY = /history|messages|conversation|chat|memory|session|state|input_items|context/i;
const HISTORY_FILE = /(history|messages|conversation|chat|memory)\w{0,40}\.(json|pkl|pickle)\b/i;
const LOADS = /^(load|get|read|fetch|restore)/;
const ONE_EACH = 'Keep a history for each authenticated caller';

/** A list or dict that is made once, as code refers to it, and the code that can do so. */
interface Store {
  source: Source;
  name: string;
  within?: Range;
}

export function sharedHistories(runtime: Runtime, sources: Source[]): Hazard[] {
  const code = sources.filter(({ path }) => path.endsWith('.py'));
  const servedIn = oncePer((source: Source): FunctionDef[] =>
    servedFunctions(runtime).flatMap((each) =>
      each.source === source && each.node.kind === 'function' ? [each.node] : [],
    ),
  );
  const usersIn = oncePer((source: Source) => byNameUsed(servedIn(source)));
  const inLists = [...code.flatMap(variablesOf), ...fieldsOfKeptObjects(runtime)].flatMap(
    ({ source, name, within }): Hazard[] => {
      const users = (usersIn(source).get(name) ?? []).filter((each) => !within || contains(within, each));
      const run = runGiven(name, users);
      if (!run) return [];
      const message = `every caller's turns are added to the same history in '${name}', under no key of their own, so they share one conversation`;
      const at = { path: source.path, start: run.start, end: run.end };
      return [{ kind: 'constant-user', at, subject: name, message, advice: ONE_EACH }];
    },
  );
  const withFiles = code.filter(({ text }) => HISTORY_FILE.test(text));
  return [...inLists, ...withFiles.flatMap((source) => sharedFilesIn(source, servedIn(source)))];
}

function byNameUsed(functions: FunctionDef[]): Map<string | undefined, FunctionDef[]> {
  const users = new Map<string | undefined, FunctionDef[]>();
  for (const each of functions)
    for (const name of new Set(descendants(each.body).map(nameOf))) addTo(users, name, each);
  return users;
}

function historiesMadeIn(body: Stmt[]): string[] {
  return body
    .filter((each) => each.kind === 'assign' && isCollection(each.value))
    .flatMap(namesSetBy)
    .filter((name) => HISTORY.test(name));
}

function variablesOf(source: Source): Store[] {
  return isRunPerVisit(source) ? [] : historiesMadeIn(source.module?.body ?? []).map((name) => ({ source, name }));
}

/** A class that is made in a second place may give each caller an object of their own there. */
function fieldsOfKeptObjects(runtime: Runtime): Store[] {
  const timesMade = (name: string): number =>
    loadedSources(runtime).flatMap(
      ({ text }) => text.split(/^if __name__/m)[0]?.match(new RegExp(String.raw`(?<!class )\b${name}\(`, 'g')) ?? [],
    ).length;
  return [...new Set(keptInstances(runtime).flatMap(({ of }) => of ?? []))].flatMap(({ definition, scope }) => {
    const { source } = scope.module;
    const names = definition.body.flatMap((each) =>
      each.kind === 'function' && each.name === '__init__' ? historiesMadeIn(each.body) : [],
    );
    return source && names.length > 0 && timesMade(definition.name) === 1
      ? names.filter((name) => name.startsWith('self.')).map((name) => ({ source, name, within: definition }))
      : [];
  });
}

/** A handler loads one fixed file of turns, gives what it holds to a run, and saves it again. */
function sharedFilesIn({ path, module }: Source, served: FunctionDef[]): Hazard[] {
  const body = module?.body ?? [];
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
  const userIn = (route: FunctionDef, verb: string): FunctionDef | undefined =>
    served.find(
      (each) => callsIn(route.body).some(({ callee }) => lastName(callee) === each.name) && fileUsedBy(each, verb),
    );
  return served
    .flatMap((route): Hazard[] => {
      const loader = userIn(route, 'load');
      const file = loader && fileUsedBy(loader, 'load');
      if (file?.kind !== 'literal' || !loader || !userIn(route, 'dump')) return [];
      const nodes = descendants(route.body);
      const loaded = nodes
        .filter((node) => node.kind === 'assign' && mentions(node.value, [loader.name]))
        .flatMap(namesSetBy);
      const isOneList = callsIn(route.body).some(
        ({ callee }) =>
          callee.kind === 'attribute' && callee.name === 'append' && loaded.includes(nameOf(callee.object) ?? ''),
      );
      if (!isOneList || !runReachedBy(loader.name, route)) return [];
      const message = `every caller's turns are saved to and loaded from '${String(file.value)}', under no key of their own, so they share one conversation`;
      const at = { path, start: file.start, end: file.end };
      return [{ kind: 'constant-user', at, subject: 'history', message, advice: ONE_EACH }];
    })
    .slice(0, 1);
}

/** The run that is given the store, if served code adds to it, and no key of the caller's picks a part. */
function runGiven(store: string, mentioning: FunctionDef[]): Call | undefined {
  const isWithin = (node: Expr): boolean =>
    nameOf(node) === store || (node.kind === 'subscript' && isWithin(node.object));
  const isCalled = (method: RegExp, nodes: SyntaxNode[]): boolean =>
    nodes.some(
      (node) =>
        node.kind === 'call' &&
        node.callee.kind === 'attribute' &&
        method.test(node.callee.name) &&
        isWithin(node.callee.object),
    );
  const users = mentioning
    .map((definition) => ({ definition, nodes: descendants(definition.body) }))
    .filter(({ definition, nodes }) => !hasOwn(store, definition, nodes));
  const grows = users.some(
    ({ nodes }) =>
      isCalled(/^(append|extend)$/, nodes) ||
      nodes.some(
        (node) =>
          (node.kind === 'augment' && isWithin(node.target)) ||
          (node.kind === 'assign' &&
            node.targets.some(isWithin) &&
            node.value?.kind === 'call' &&
            lastName(node.value.callee) === 'to_input_list'),
      ),
  );
  // A history that is loaded from elsewhere may be the present caller's.
  const isSwapped = users.some(({ nodes }) =>
    nodes.some(
      (node) =>
        node.kind === 'assign' &&
        namesSetBy(node).includes(store) &&
        node.value?.kind === 'call' &&
        LOADS.test(lastName(node.value.callee) ?? ''),
    ),
  );
  return (grows && !isSwapped ? users : [])
    .filter(({ definition: { body }, nodes }) => {
      const isFixed = (key: Expr): boolean => {
        const last = key.kind === 'name' ? nodes.findLast((node) => namesSetBy(node).includes(key.id)) : undefined;
        const value = last?.kind === 'assign' && body.includes(last) ? last.value : key;
        return value?.kind === 'literal' || value?.kind === 'slice';
      };
      const isKeyed = (node: SyntaxNode): boolean =>
        node.kind === 'subscript' && isWithin(node.object) && !isFixed(node.index);
      const startsAfresh = (node: SyntaxNode): boolean =>
        node.kind === 'assign' && node.targets.some(isWithin) && body.includes(node) && isCollection(node.value);
      return !isCalled(/^(clear|get|setdefault)$/, nodes) && !nodes.some((node) => isKeyed(node) || startsAfresh(node));
    })
    .map(({ definition }) => runReachedBy(store, definition))
    .find(Boolean);
}

/** A parameter or a local variable hides the module's. */
function hasOwn(name: string, { parameters }: FunctionDef, nodes: SyntaxNode[]): boolean {
  if (name.startsWith('self.') || nodes.some((node) => node.kind === 'global' && node.names.includes(name)))
    return false;
  return parameters.some((each) => each.name === name) || nodes.some((node) => namesSetBy(node).includes(name));
}

/** The run whose arguments get what `origin` holds or returns, through the function's own variables. */
function runReachedBy(origin: string, { body }: FunctionDef): Call | undefined {
  const holders = [origin];
  for (const node of descendants(body)) {
    if (node.kind === 'assign' && mentions(node.value, holders)) holders.push(...namesSetBy(node));
    if (node.kind !== 'call' || !node.args.some(({ value }) => mentions(value, holders))) continue;
    if (RUN.test(lastName(node.callee) ?? '')) return node;
    if (node.callee.kind === 'attribute' && node.callee.name === 'extend')
      holders.push(nameOf(node.callee.object) ?? origin);
  }
  return undefined;
}

/** A history's length says nothing of what is in it. */
function mentions(value: Expr | undefined, names: string[]): boolean {
  const nodes = descendants(value ? [value] : []);
  const counted = nodes.flatMap((node) =>
    node.kind === 'call' && lastName(node.callee) === 'len' ? childNodes(node) : [],
  );
  return nodes.some((node) => names.includes(nameOf(node) ?? '') && !counted.includes(node));
}

function isCollection(node: Expr | undefined): boolean {
  return (
    node?.kind === 'collection' || node?.kind === 'dict' || (node?.kind === 'call' && lastName(node.callee) === 'deque')
  );
}

function callsIn(statements: Stmt[]): Call[] {
  return descendants(statements).filter((node) => node.kind === 'call');
}

/** A variable, or a field of `self`. */
function nameOf(node: SyntaxNode): string | undefined {
  if (node.kind === 'name') return node.id;
  return node.kind === 'attribute' && lastName(node.object) === 'self' ? `self.${node.name}` : undefined;
}

function namesSetBy(node: SyntaxNode): string[] {
  return node.kind === 'assign' ? node.targets.flatMap((target) => nameOf(target) ?? []) : [];
}

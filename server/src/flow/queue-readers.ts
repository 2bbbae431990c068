// A queue of progress messages is no way out, if all that take from it are in sight and none of them acts.
import type { ModuleValue, Site } from '../python/values';
import type { Call, ClassDef, FunctionDef } from '../syntax/ast';
import type { Source } from '../syntax/source';
import { descendants, lastName, nodesAround, type SyntaxNode } from '../syntax/walk';
import { isInert } from './asides';
import type { Observation } from './observation';
import type { Runtime } from './runtime';

const QUEUE_METHOD = /^((put|get)(_nowait)?|empty|full|qsize|task_done|join)$/;
const SHOWS = /^(print|str|len|dumps|join)$/;
const CONSOLE = /^std(out|err)$/;
const MAX_READERS = 8;

interface Reader {
  module: ModuleValue;
  definition: FunctionDef;
  owner?: ClassDef;
}

export function settleQueues(runtime: Runtime, { queued, unresolved }: Observation): void {
  const verdicts = new Map<string, boolean>();
  const isQuiet = (site: Site): boolean => {
    const key = `${site.path} ${site.start}`;
    if (!verdicts.has(key))
      verdicts.set(key, readersOf(runtime, site)?.every((each) => onlyShows(runtime, each)) ?? false);
    return verdicts.get(key) === true;
  };
  if (queued.length === 0 || !queued.every(({ at }) => isQuiet(at))) return;
  const left = unresolved.filter((note) => !queued.some(({ message }) => message === note.message));
  unresolved.splice(0, unresolved.length, ...left);
}

/** Those that take from the queue, and those that they return or yield to. Undefined if some may be out of sight. */
function readersOf(runtime: Runtime, put: Site): Reader[] | undefined {
  const module = runtime.machine.modules.get(put.path);
  const name = module && privateQueueAt(runtime, module, put);
  if (!name) return undefined;
  const readers = new Map<FunctionDef, Reader>();
  const sources = new Set<SyntaxNode>();
  const enlist = (where: ModuleValue, uses: SyntaxNode[]): boolean =>
    uses.every((node) => {
      const reader = readerAround(where, node);
      sources.add(node);
      return reader && readers.set(reader.definition, reader).size <= MAX_READERS;
    });
  const takes = nodesOf(runtime, module).filter(
    (node) => isCallOn(node, name) && /^get/.test(lastName(node.callee) ?? ''),
  );
  if (takes.length === 0 || !enlist(module, takes)) return undefined;
  for (const { definition } of readers.values()) {
    if (
      !descendants(definition.body).some((node) => /^(yield|return)/.test(node.kind) && 'value' in node && node.value)
    )
      continue;
    // A route or a tool hands what it returns to whoever calls it.
    if (definition.decorators.some((each) => !/^(static|class)method$/.test(lastName(each) ?? ''))) return undefined;
    for (const other of runtime.machine.modules.values())
      if (
        runtime.testText(other.source, `mentions ${definition.name}`, mentions(definition.name)) &&
        !enlist(other, usesOf(definition.name, nodesOf(runtime, other)))
      )
        return undefined;
  }
  return [...readers.keys()].every((each) => keepsLocal(each, sources)) ? [...readers.values()] : undefined;
}

/** By name. A page that is given the function as a handler only displays what comes of it. */
function usesOf(name: string, nodes: SyntaxNode[]): SyntaxNode[] {
  const spared = nodes.flatMap((node): SyntaxNode[] => {
    if (node.kind !== 'call') return [];
    const { callee, args } = node;
    if (['Runner', 'asyncio'].some((library) => isCallOn(node, library))) return [callee];
    const outputs = namesIn(args.filter((each) => each.name === 'outputs'));
    return outputs.length > 0 && !nodes.some((each) => passesOn(each, outputs, name))
      ? args.map(({ value }) => value)
      : [];
  });
  return nodes.filter((node) =>
    node.kind === 'from-import'
      ? node.names.some((each) => each.name === name && each.alias)
      : lastName(node) === name && !spared.includes(node),
  );
}

/** Another handler that runs unasked once the widgets are filled, and is given one of them. */
function passesOn(node: SyntaxNode, widgets: string[], reader: string): boolean {
  if (node.kind !== 'call' || !/^(then|success|change|tick)$/.test(lastName(node.callee) ?? '')) return false;
  const given = namesIn(node.args.filter((each, index) => (each.name ? each.name !== 'outputs' : index < 2)));
  return !given.includes(reader) && given.some((name) => widgets.includes(name));
}

function namesIn(args: Call['args']): string[] {
  return descendants(args.map(({ value }) => value)).flatMap((node) => lastName(node) ?? []);
}

/** The name of a module's own queue, which no code does anything with but call a queue's methods. */
function privateQueueAt(runtime: Runtime, module: ModuleValue, put: Site): string | undefined {
  const body = module.source?.module?.body ?? [];
  const call = nodesAround(body, put).findLast((node) => node.kind === 'call');
  const queue = call?.callee.kind === 'attribute' ? call.callee.object : undefined;
  if (queue?.kind !== 'name' || runtime.isNamedOutside(module.path, queue.id)) return undefined;
  const nodes = nodesOf(runtime, module);
  const isIt = (node: SyntaxNode): boolean => node.kind === 'name' && node.id === queue.id;
  const isMadeHere = body.some(
    (each) =>
      each.kind === 'assign' &&
      each.targets.every(isIt) &&
      each.value?.kind === 'call' &&
      /^(Simple|Lifo|Priority)?Queue$/.test(lastName(each.value.callee) ?? ''),
  );
  const isShadowed = nodes.some(
    (node) => node.kind === 'function' && node.parameters.some(({ name }) => name === queue.id),
  );
  const uses = nodes.filter((node) => isCallOn(node, queue.id) && QUEUE_METHOD.test(lastName(node.callee) ?? ''));
  return isMadeHere && !isShadowed && nodes.filter(isIt).length === uses.length + 1 ? queue.id : undefined;
}

function readerAround(module: ModuleValue, node: SyntaxNode): Reader | undefined {
  const [first, second] = nodesAround(module.source?.module?.body ?? [], node);
  if (first?.kind === 'function') return { module, definition: first };
  return first?.kind === 'class' && second?.kind === 'function'
    ? { module, definition: second, owner: first }
    : undefined;
}

/** What is taken goes only into local variables and lists, and is then printed, returned or yielded. */
function keepsLocal({ body }: FunctionDef, sources: Set<SyntaxNode>): boolean {
  const nodes = descendants(body);
  if (nodes.some(({ kind }) => /^(function|lambda|global|walrus|comprehension|match)$/.test(kind))) return false;
  const names = new Set<string>();
  const holds = (root: SyntaxNode | undefined): boolean =>
    descendants(root ? [root] : []).some((node) => sources.has(node) || (node.kind === 'name' && names.has(node.id)));
  const lists = nodes.flatMap((node) =>
    node.kind === 'assign' && node.value?.kind === 'collection' && node.targets.length === 1
      ? node.targets.map(lastName)
      : [],
  );
  const receiversAt = (node: SyntaxNode): SyntaxNode[] => {
    if (node.kind === 'assign') return holds(node.value) ? node.targets : [];
    if (node.kind === 'augment') return holds(node.value) ? [node.target] : [];
    if (node.kind === 'for') return holds(node.iterable) ? [node.target] : [];
    if (node.kind === 'with') return node.items.some(({ value }) => holds(value)) ? [node] : [];
    if (node.kind !== 'call' || !node.args.some(({ value }) => holds(value))) return [];
    const { callee } = node;
    if (callee.kind === 'attribute' && callee.name === 'append' && lists.includes(lastName(callee.object)))
      return [callee.object];
    const isRedirected = node.args.some(({ name, value }) => name === 'file' && !CONSOLE.test(lastName(value) ?? ''));
    return SHOWS.test(lastName(callee) ?? '') && !isRedirected ? [] : [node];
  };
  for (let count = -1; count !== names.size;) {
    count = names.size;
    for (const receiver of nodes.flatMap(receiversAt)) {
      if (receiver.kind !== 'name') return false;
      names.add(receiver.id);
    }
  }
  // A method of what was taken may do anything.
  return !nodes.some(
    (node) =>
      node.kind === 'call' &&
      !sources.has(node.callee) &&
      holds(node.callee) &&
      !/^(append|get|strip)$/.test(lastName(node.callee) ?? ''),
  );
}

function onlyShows(runtime: Runtime, { module, definition, owner }: Reader): boolean {
  const { machine, firstInstances } = runtime;
  const site = { path: module.path, ...definition.nameRange };
  const holder = module.scope.variables.get((owner ?? definition).name);
  if (!holder || (holder.kind !== 'function' && holder.kind !== 'class')) return false;
  return isInert(runtime, site, () => {
    const self =
      holder.kind === 'class' ? (firstInstances.get(holder) ?? machine.callBlindly(holder, site)) : undefined;
    const callee = self ? machine.attribute(self, definition.name, site) : holder;
    return () => machine.callBlindly(callee, site);
  });
}

/** The result then depends on the whole text of the file. */
function nodesOf(runtime: Runtime, { path, source }: ModuleValue): SyntaxNode[] {
  runtime.textOf(path);
  return descendants(source?.module?.body ?? []);
}

function isCallOn(node: SyntaxNode, name: string): node is Call {
  return (
    node.kind === 'call' &&
    node.callee.kind === 'attribute' &&
    node.callee.object.kind === 'name' &&
    node.callee.object.id === name
  );
}

function mentions(name: string): (source: Source) => boolean {
  return ({ text }) => text.includes(name);
}

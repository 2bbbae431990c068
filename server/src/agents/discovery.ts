import { posix } from 'node:path';
import type { Runtime } from '../flow/runtime';
import { anyModulePasses } from '../python/module-texts';
import type { ClassValue, FunctionValue, Value } from '../python/values';
import type { ClassDef, Expr, FunctionDef, Stmt } from '../syntax/ast';
import { oncePerStatement } from '../syntax/moved';
import type { Source } from '../syntax/source';
import { descendants, lastName } from '../syntax/walk';

type Definition = FunctionDef | ClassDef;

/** A hosting service calls this method once, to start the app. */
const SET_UP = 'set_up';
const MAX_HEIRS = 16;

/**
 * Runs the functions that build or start agents and that no module's top level calls: request
 * handlers, commands, factories. Callers go first, so that a factory gets its real arguments.
 */
export function runUncalledBuilders(runtime: Runtime, linkedFiles: Set<string>, frameworkNames: string[]): void {
  for (const [path, { scope }] of runtime.machine.modules) runtime.exports.set(path, new Map(scope.variables));
  const tried = new Set<FunctionDef | ClassDef>();
  const cutOff = new Set<string>();
  for (let seen = -1; seen !== runtime.definitions.length;) {
    seen = runtime.definitions.length;
    // Where no import leads to a framework, a name such as `invoke` or `tool` is something else's.
    const builders = findBuilders(runtime, frameworkNames).filter(
      ({ definition, value }) => !tried.has(definition) && linkedFiles.has(value.scope.module.path),
    );
    // A unit that is read in part cannot afford the long way down from every caller.
    const { importsOnDemand } = runtime.machine;
    const callersOf = callersAmong(builders);
    const first = importsOnDemand
      ? directBuilders(builders, frameworkNames)
      : builders.filter((builder) => callersOf(builder).length === 0);
    const rest = importsOnDemand ? builders : callersFirst(builders, callersOf);
    // Methods wait for the functions that may make their objects.
    const isMethod = ({ value }: Builder): number => Number(value.kind === 'class');
    for (const builder of [...first.toSorted((a, b) => isMethod(a) - isMethod(b)), ...rest]) {
      if (tried.has(builder.definition) || runtime.machine.hasRun.has(builder.definition)) continue;
      tried.add(builder.definition);
      if (isUnusedSetter(runtime, builder)) continue;
      const { path } = builder.value.scope.module;
      // Once no steps are left, one note for each file says all that there is to say.
      if (cutOff.has(path)) continue;
      if (runtime.machine.budget.isSpent) cutOff.add(path);
      // A base class leaves the name and the tools to its subclasses.
      for (const heir of heirsOf(runtime, builder)) runBlindly(runtime, { ...builder, value: heir });
      if (!runtime.machine.hasRun.has(builder.definition)) runBlindly(runtime, builder);
    }
    for (const { definition } of builders) tried.add(definition);
  }
}

interface Builder {
  /** What a caller writes: for a constructor, the class's name. */
  name: string;
  definition: FunctionDef;
  value: FunctionValue | ClassValue;
}

/** By name. A method's `Runner.run(...)` is no call of the project's function `run`. */
function callersAmong(builders: Builder[]): (callee: Builder) => Builder[] {
  const byName = new Map(builders.map(({ name }): [string, Builder[]] => [name, []]));
  for (const caller of builders) for (const name of namesCalledBy(caller)) byName.get(name)?.push(caller);
  return ({ name, value }) =>
    (byName.get(name) ?? []).filter(
      (caller) =>
        caller.name !== name &&
        (value.kind === 'class' || caller.value.kind === 'function' || !isOnlyMethodCall(caller, name, value)),
    );
}

function isOnlyMethodCall({ definition }: Builder, name: string, { scope }: FunctionValue): boolean {
  const module = posix.basename(scope.module.path, '.py');
  const names = calledNames(definition);
  return !names.has(`${name}()`) && !names.has(`${module}.${name}`);
}

function callersFirst(builders: Builder[], callersOf: (callee: Builder) => Builder[]): Builder[] {
  const [seen, ordered] = [new Set<Builder>(), [] as Builder[]];
  const visit = (builder: Builder): void => {
    if (seen.has(builder)) return;
    seen.add(builder);
    callersOf(builder).forEach(visit);
    ordered.push(builder);
  };
  builders.forEach(visit);
  return ordered;
}

/** A class method's `cls(...)` calls its constructor. */
function namesCalledBy({ definition, value }: Builder): Iterable<string> {
  const names = calledNames(definition);
  return value.kind === 'class' && names.has('cls()') ? [...names, value.definition.name] : names;
}

/** Those that name the framework themselves, in the order of its names, which begin with its constructors. */
function directBuilders(builders: Builder[], frameworkNames: string[]): Builder[] {
  return frameworkNames.flatMap((name) => builders.filter(({ definition }) => calledNames(definition).has(name)));
}

/** An `add_tool` that nothing calls would give an agent that the app does build a tool that it never has. */
export function isUnusedSetter({ firstInstances, machine }: Runtime, { name, definition, value }: Builder): boolean {
  if (value.kind !== 'class' || !firstInstances.has(value) || definition.decorators.length > 0) return false;
  const uses = ({ text }: Source): boolean => new RegExp(`[."']${name}\\b`).test(text);
  return (
    /^(add|set|register|remove|update)_(tool|handoff|(sub_?)?agent)s?$/.test(name) &&
    !anyModulePasses(machine, `uses .${name}`, uses)
  );
}

function heirsOf({ definitions, firstInstances }: Runtime, { value }: Builder): ClassValue[] {
  if (value.kind !== 'class' || firstInstances.has(value)) return [];
  const heirs = definitions.flatMap((each) => (each.kind === 'class' && each.lineage.indexOf(value) > 0 ? [each] : []));
  return heirs.filter((heir) => heirs.every(({ lineage }) => lineage.indexOf(heir) <= 0)).slice(0, MAX_HEIRS);
}

function runBlindly(runtime: Runtime, { definition, value }: Builder): void {
  const { machine } = runtime;
  const site = { path: value.scope.module.path, ...definition.nameRange };
  const failure = machine.attempt(() =>
    machine.inFrame({ scope: value.scope }, () => {
      const real = value.kind === 'class' ? runtime.firstInstances.get(value) : undefined;
      // A class method needs no object, and one made blindly would be a second agent.
      const method = value.kind === 'class' ? value.fields.get(definition.name)?.value : undefined;
      const isFactory = method?.kind === 'function' && method.binding === 'class';
      const made: Value = isFactory ? value : (real ?? machine.callBlindly(value, site));
      if (value.kind === 'class' && definition.name !== '__init__')
        machine.callBlindly(machine.attribute(made, definition.name, site), site);
    }),
  );
  if (failure) machine.failures.push({ reason: `'${definition.name}' was not read to its end: ${failure}`, site });
}

/** By name only, which is cheap and errs towards running too much. */
function findBuilders(runtime: Runtime, frameworkNames: string[]): Builder[] {
  const names = new Set(frameworkNames);
  const candidates = runtime.definitions.flatMap((value): Builder[] => {
    if (value.kind === 'function') return [{ name: value.definition.name, definition: value.definition, value }];
    const isFrameworkSubclass = value.foreignBases.some(
      (base) => base.kind === 'external' && runtime.symbolOf(base.path),
    );
    // The framework calls these methods, on instances that the app makes.
    return value.definition.body.flatMap((definition) =>
      definition.kind === 'function' && (!isFrameworkSubclass || definition.name === SET_UP)
        ? [{ name: definition.name === '__init__' ? value.definition.name : definition.name, definition, value }]
        : [],
    );
  });
  const aliases = [...runtime.machine.modules.values()].flatMap(({ source }) => aliasesIn(source?.module?.body ?? []));
  const builders = new Set<Builder>();
  const callsOneOf = (candidate: Builder): boolean => {
    for (const name of namesCalledBy(candidate)) if (names.has(name)) return true;
    return false;
  };
  for (let count = -1; count !== names.size + builders.size;) {
    count = names.size + builders.size;
    for (const [alias, original] of aliases) if (names.has(original)) names.add(alias);
    for (const candidate of candidates) {
      if (builders.has(candidate) || !callsOneOf(candidate)) continue;
      builders.add(candidate);
      names.add(candidate.name);
    }
  }
  return candidates.filter((candidate) => builders.has(candidate));
}

export const calledNames = oncePerStatement((definition: Definition): Set<string> => {
  const mentioned = descendants(definition.body).flatMap((node) =>
    node.kind === 'call'
      ? [className(node.callee), qualifiedName(node.callee), bareCall(node.callee), ...keywordNames(node)]
      : node.kind === 'from-import'
        ? node.names.map(({ name }) => name)
        : node.kind === 'dict'
          ? node.entries.map(({ key }) => (key?.kind === 'literal' ? `"${String(key.value)}"` : undefined))
          : [],
  );
  return new Set(mentioned.filter((name) => name !== undefined));
});

/** Each keyword alone, and with the function that it is given to, as in `run(transport)`. */
function keywordNames({ callee, args }: Extract<Expr, { kind: 'call' }>): string[] {
  return args.flatMap(({ name }) => (name ? [name, `${lastName(callee) ?? ''}(${name})`] : []));
}

/** Without the type arguments of a generic class, as in `Agent[Context]`. */
function className(node: Expr): string | undefined {
  return lastName(node.kind === 'subscript' ? node.object : node);
}

function bareCall(callee: Expr): string | undefined {
  return callee.kind === 'name' ? `${lastName(callee) ?? ''}()` : undefined;
}

/** `Runner.run` says more than `run` does. */
function qualifiedName(callee: Expr): string | undefined {
  return callee.kind === 'attribute' ? `${lastName(callee.object) ?? ''}.${callee.name}` : undefined;
}

/** Other names for the same thing: `import Agent as A`, `A = Agent`, `class A(Agent)`. */
function aliasesIn(body: Stmt[]): [string, string][] {
  return body.flatMap((statement): [string, string][] => {
    if (statement.kind === 'from-import')
      return statement.names.flatMap(({ name, alias }) => (alias ? [[alias, name]] : []));
    if (statement.kind === 'class') return statement.bases.map((base) => [statement.name, className(base) ?? '']);
    if (statement.kind === 'try' || statement.kind === 'if') return aliasesIn(statement.body);
    if (statement.kind !== 'assign' || !statement.value) return [];
    const original = lastName(statement.value);
    return original ? statement.targets.map((target) => [lastName(target) ?? '', original]) : [];
  });
}

import { posix } from 'node:path';
import type { ModuleResolver } from '../python/module-resolver';
import { descendants, isImport } from '../syntax/walk';
import type { Import } from '../syntax/ast';
import { type FixContext, Obstacle } from './plan';
import type { PythonFile } from './python-file';

const IDENTIFIER = /^[\p{L}_][\p{L}\p{N}_]*$/u;

/** What is known of how a file is run, apart from what its own imports show. */
export interface RunAs {
  package: boolean;
  script: boolean;
}

type ImportContext = Pick<FixContext, 'sources' | 'resolver'>;

interface WorkspaceImport {
  statement: Import;
  module: string;
  /** The files and folders that it loads. */
  chain: string[];
  /** The imported names that are modules themselves. */
  children: string[];
}

/** Imports a name from a new module in a way that works however the file is already run. */
export function importFromNewModule(
  file: PythonFile,
  resolver: ModuleResolver,
  modulePath: string,
  name: string,
  before: number,
  runAs: RunAs,
): string {
  const [folder, stem] = [posix.dirname(modulePath), posix.basename(modulePath, '.py')];
  const known = workspaceImports(file.path, { sources: file.sources, resolver });
  const relative = known.filter(({ module }) => module.startsWith('.'));
  const absolute = known.filter((each) => !relative.includes(each));
  const use = (prefix: string, kin: WorkspaceImport[], eitherWay = false): string =>
    file.imports.use({
      ...{ module: prefix + stem, name, before, eitherWay },
      isKin: (statement) => kin.some((each) => each.statement === statement),
    });

  const isSibling = posix.dirname(file.path) === folder;
  // As in `try: from .tools import x` with `except ImportError: from tools import x`.
  const triesBothWays = relative.some(({ module }) => absolute.some((other) => `.${other.module}` === module));
  if (isSibling && triesBothWays) return use('.', [], true);
  const dots = relativeName(file.path, folder);
  // More dots than the file already uses could climb out of its top package.
  if (dots && relative.some(({ module }) => module.startsWith(/^\.+/.exec(dots)?.[0] ?? '')))
    return use(dots, relative);
  const named = absolute.flatMap((each) => {
    const prefix = dottedName(each, folder);
    return prefix === undefined ? [] : [{ ...each, prefix }];
  });
  const proven = named.filter(({ module, prefix }) => prefix === '' || topOf(module) === topOf(prefix));
  const [best] = proven.length > 0 || isSibling ? proven : named;
  if (best)
    return use(
      best.prefix,
      (proven.length > 0 ? proven : named).filter(({ prefix }) => prefix === best.prefix),
    );
  if (!isSibling) throw new Obstacle(`it is not clear how ${posix.basename(file.path)} would import the policy`);

  // A relative import fails in a script, and a plain one fails under ADK's loader.
  return use(runAs.script && !runAs.package ? '' : '.', [], runAs.script === runAs.package);
}

/** A file's imports of workspace code, wherever in the file they are. */
export function workspaceImports(path: string, { sources, resolver }: ImportContext): WorkspaceImport[] {
  return descendants(sources.read(path)?.module?.body ?? [])
    .filter(isImport)
    .flatMap((statement) => {
      const names = statement.names.map(({ name }) => name);
      const isFrom = statement.kind === 'from-import';
      return (isFrom ? [statement.module] : names).flatMap((module) => {
        const chain = resolver.resolve(path, module, isFrom ? names : []);
        if (!chain) return [];
        const children = isFrom ? names.flatMap((name) => resolver.child(chain.at(-1) ?? '', name) ?? []) : [];
        return [{ statement, module, chain, children }];
      });
    });
}

/** Every file that importing this one may load. */
export function filesLoadedBy(path: string, context: ImportContext): Set<string> {
  const loaded = new Set([path]);
  for (const each of loaded) {
    for (const { chain, children } of workspaceImports(each, context))
      for (const next of [...chain, ...children]) if (next.endsWith('.py')) loaded.add(next);
  }
  return loaded;
}

function topOf(module: string): string | undefined {
  return module.split('.')[0];
}

function relativeName(importer: string, folder: string): string | undefined {
  const steps = stepsBetween(posix.dirname(importer), folder);
  const down = steps.filter((step) => step !== '..');
  const rest = dotted(down);
  return rest === undefined ? undefined : '.'.repeat(steps.length - down.length + 1) + rest;
}

/** The folder's name, counted from where an absolute import starts. */
function dottedName({ module, chain }: WorkspaceImport, folder: string): string | undefined {
  const base = posix.dirname((chain[0] ?? '').replace(/\/__init__\.py$/, ''));
  // The first segment has no file when it is the checkout's own folder under another name.
  const checkout = module.split('.').slice(0, -chain.length);
  return dotted([...checkout, ...stepsBetween(base, folder)]);
}

function stepsBetween(from: string, to: string): string[] {
  return posix.relative(`/${from}`, `/${to}`).split('/').filter(Boolean);
}

function dotted(steps: string[]): string | undefined {
  return steps.every((step) => IDENTIFIER.test(step)) ? steps.map((step) => `${step}.`).join('') : undefined;
}

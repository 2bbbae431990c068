// What a file imports, and whether it uses a framework, from a scan of its text.
import { posix } from 'node:path';
import { models } from '../../../rules/models';
import type { FrameworkModel } from '../../../rules/models/schema';
import { oncePer } from '../collections';
import { frameworkOf } from '../flow/catalog';
import type { ModuleResolver } from '../python/module-resolver';
import { type ScannedImport, scanImports } from '../syntax/import-scan';
import type { Source, Sources } from '../syntax/source';
import { ADAPTERS } from './analyse';
import { declaresFramework } from './framework-source';
import { frameworkWrappedBy } from './frameworks/langchain/wrappers';

export interface Links {
  path: string;
  imports: ScannedImport[];
  /** The files that an agent's config names. Undefined for any other file. */
  references?: string[];
  /** It imports a framework, or is an agent's config. */
  usesFramework: boolean;
  frameworks: string[];
  declaresFramework: boolean;
}

const packageOf = (module: string): string => module.split('.', 1)[0] ?? '';
const FRAMEWORK_PACKAGES = new Set(
  models.frameworks.flatMap(({ module, companions }) => [module, ...companions].map(packageOf)),
);

export class LinkReader {
  /** The workspace's files that the imports lead to. Resolving is what costs, so it is done only when asked. */
  readonly targetsOf = oncePer(({ path, imports, references }: Links): string[] => [
    ...(references ?? []),
    ...imports.flatMap(({ module, names }) => {
      const target = this.resolver.resolve(path, module, names)?.at(-1);
      if (!target || references) return target ?? [];
      const children = names.flatMap((name) => this.resolver.child(target, name) ?? []);
      return [target, ...children].filter((each) => each.endsWith('.py'));
    }),
  ]);

  constructor(
    private readonly sources: Sources,
    private readonly resolver: ModuleResolver,
  ) {}

  linksOf(source: Source): Links {
    return source.path.endsWith('.py') ? this.pythonLinks(source) : configLinks(source);
  }

  private pythonLinks(source: Source): Links {
    const { path } = source;
    const imports = scanImports(source.text);
    const used = imports.map((each) => this.frameworkUsed(path, each)).filter((id) => id !== undefined);
    for (const { frontEnds } of used.length > 0 ? [] : ADAPTERS) {
      if (!frontEnds?.sign.test(source.text) || this.isBesideSourceOf(path, frontEnds.framework)) continue;
      used.push(frontEnds.framework.id);
      // What it sends is that agent's input, so the two are read together.
      const run = frontEnds.modulesRunBy(source.text).filter((module) => this.resolver.resolve(path, module, []));
      imports.push(...run.map((module) => ({ module, names: [] })));
    }
    const frameworks = used.length > 0 && this.isFrameworkSource(path) ? [] : used;
    const usesFramework = frameworks.length > 0;
    return { path, imports, usesFramework, frameworks, declaresFramework: declaresFramework(source) };
  }

  private frameworkUsed(path: string, { module, names }: ScannedImport): string | undefined {
    const wrapped = frameworkWrappedBy(names);
    if (!wrapped && !FRAMEWORK_PACKAGES.has(packageOf(module))) return undefined;
    const isOwn = (): boolean => this.resolver.resolve(path, module, names) !== undefined;
    const named = frameworkOf(module) ?? names.map((name) => frameworkOf(`${module}.${name}`)).find(Boolean);
    const framework = named ?? wrapped;
    if (!framework || ((!named || framework.sharedName) && isOwn())) return undefined;
    return this.isBesideSourceOf(path, framework) ? undefined : framework.id;
  }

  /** A framework's own source is no user of it. */
  private isBesideSourceOf(path: string, { module, sharedName }: FrameworkModel): boolean {
    return !sharedName && this.resolver.resolve(path, module, []) !== undefined;
  }

  /** One framework's bridge to another is no app. */
  private isFrameworkSource(path: string): boolean {
    return models.frameworks.some(({ module, sharedName }) => {
      const start = path.indexOf(`/${module.replaceAll('.', '/')}/`);
      // Inside another package, folders of these names are the project's own.
      const isTopLevel = start >= 0 && !this.sources.kindOf(`${path.slice(0, start)}/__init__.py`);
      const entry = isTopLevel && this.resolver.resolve(path, module, [])?.at(-1);
      return entry && (!sharedName || this.sources.kindOf(`${posix.dirname(entry)}/${sharedName.sourceHas}`));
    });
  }
}

function configLinks(source: Source): Links {
  const found = ADAPTERS.map((adapter) => adapter.configReferences(source)).find(Boolean);
  return {
    path: source.path,
    imports: found?.modules ?? [],
    references: found?.files,
    usesFramework: found !== undefined,
    frameworks: [],
    declaresFramework: false,
  };
}

/** The name that any import of this file has to spell, or to reach by dots. */
export function importedAs(path: string): string {
  return posix.basename(path.replace(/(\/__init__)?\.py$/, ''));
}

/** The `importedAs` of every file that these imports could lead to. */
export function namesImportedBy({ path, imports }: Links): string[] {
  const found: string[] = [];
  for (const { module, names } of imports) {
    const last = module.slice(module.lastIndexOf('.') + 1);
    found.push(last || posix.basename(posix.join(path, '../'.repeat(module.length))));
    for (const name of names) found.push(name);
  }
  return found;
}

// Splits a workspace into groups of files that can be analysed apart, without parsing any of them.
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { addTo, closure } from '../collections';
import type { ModuleResolver } from '../python/module-resolver';
import type { Sources } from '../syntax/source';
import type { Unit } from './analyse';
import { mayHoldFrameworkClass } from './framework-source';
import { importedAs, LinkReader, type Links, namesImportedBy } from './links';
import type { LostImport } from './lost-callers';

export class UnitFinder {
  private readonly reader: LinkReader;
  private readonly links = new Map<string, Links | undefined>();
  /** Of the files in a framework's own source. */
  private readonly classHolders = new Map<string, boolean>();
  private units?: Unit[];

  constructor(
    private readonly sources: Sources,
    private readonly resolver: ModuleResolver,
    private readonly paths: string[],
  ) {
    this.reader = new LinkReader(sources, resolver);
  }

  /** YAML counts as in scope only when it declares an agent or, if it cannot be read, is named as if it did. */
  isCode(path: string): boolean {
    return path.endsWith('.py') || (this.linksOf(path)?.usesFramework ?? /agent[^/]*$/.test(path));
  }

  /** The same array as last time, unless one of the files edited since is now linked differently. */
  unitsAfter(edited: string[]): Unit[] {
    for (const path of edited.filter((each) => this.links.has(each))) {
      const [links, heldClass] = [this.links.get(path), this.classHolders.get(path)];
      this.links.delete(path);
      if (!isDeepStrictEqual(links, this.linksOf(path))) this.units = undefined;
      if (heldClass !== undefined && heldClass !== this.holdsClass(path)) this.units = undefined;
    }
    return (this.units ??= [...this.appUnits(), ...this.frameworkUnits(this.paths)]);
  }

  /** The unit's files and all that they import. */
  reachOf({ files }: Unit): Set<string> {
    return closure(files, (path) => this.importsOf(path));
  }

  private appUnits(): Unit[] {
    const byName = this.filesByImportedName();
    const importersOf = this.importerSearch(new Map(byName));
    const relevant = closure(
      this.paths.filter((path) => this.linksOf(path)?.usesFramework),
      importersOf,
    );
    const rank = new Map([...relevant].map((path, index) => [path, index]));

    const units: Unit[] = [];
    const placed = new Set<string>();
    for (const path of this.paths) {
      if (!relevant.has(path) || placed.has(path)) continue;
      const group = closure([path], (each) =>
        [...this.importsOf(each), ...importersOf(each)].filter((other) => relevant.has(other)),
      );
      for (const member of group) placed.add(member);
      const frameworks = [...new Set([...group].flatMap((member) => this.linksOf(member)?.frameworks ?? []))];
      const nearestFirst = [...group].sort((a, b) => (rank.get(a) ?? 0) - (rank.get(b) ?? 0));
      const files = [...group].sort();
      const lostImports = files.flatMap((file) => this.lostImportsOf(file, byName.get(importedAs(file))));
      units.push({ kind: 'apps', files, frameworks, nearestFirst, lostImports });
    }
    return units;
  }

  private lostImportsOf(target: string, importers: string[] = []): LostImport[] {
    const name = importedAs(target);
    return [...new Set(importers)].flatMap((importer) =>
      (importer === target ? [] : (this.linksOf(importer)?.imports ?? []))
        .filter(({ module, names }) => module.split('.').at(-1) === name || names.includes(name))
        .filter(({ module, names }) => this.resolver.isLost(importer, module, names))
        .map((each) => ({ ...each, importer, target })),
    );
  }

  private filesByImportedName(): Map<string, string[]> {
    const byName = new Map<string, string[]>();
    for (const path of this.paths) {
      const links = this.linksOf(path);
      if (links && !links.references) for (const name of namesImportedBy(links)) addTo(byName, name, path);
    }
    return byName;
  }

  /** Resolves the imports of only those files that name a file asked about, which most of a workspace never does. */
  private importerSearch(byName: Map<string, string[]>): (path: string) => string[] {
    const importers = new Map<string, string[]>();
    const resolved = new Set<string>();
    const resolve = (path: string): void => {
      if (!resolved.has(path)) for (const target of this.importsOf(path)) addTo(importers, target, path);
      resolved.add(path);
    };
    for (const path of this.paths) if (this.linksOf(path)?.references) resolve(path);
    return (path) => {
      const name = importedAs(path);
      byName.get(name)?.forEach(resolve);
      byName.delete(name);
      return importers.get(path)?.sort() ?? [];
    };
  }

  private frameworkUnits(paths: string[]): Unit[] {
    const packages = new Set(
      paths.filter((path) => this.linksOf(path)?.declaresFramework).map((path) => this.packageOf(path)),
    );
    const outermost = [...packages].filter((folder) => ![...packages].some((other) => folder.startsWith(`${other}/`)));
    const candidates = paths.filter(
      (path) => outermost.some((folder) => path.startsWith(`${folder}/`)) && this.holdsClass(path),
    );
    return outermost
      .map((folder): Unit => ({ kind: 'framework', files: candidates.filter((path) => path.startsWith(`${folder}/`)) }))
      .filter(({ files }) => files.length > 0);
  }

  /** The outermost package around a file. Without `__init__.py` files, its folder's parent stands in. */
  private packageOf(path: string): string {
    const isPackage = (folder: string): boolean => this.sources.kindOf(`${folder}/__init__.py`) === 'file';
    let folder = posix.dirname(path);
    if (!isPackage(folder) && !isPackage(posix.dirname(folder)))
      return /^(agents?|tools?|core|\w*executors?)$/.test(posix.basename(folder)) ? posix.dirname(folder) : folder;
    while (isPackage(posix.dirname(folder)) && folder !== posix.dirname(folder)) folder = posix.dirname(folder);
    return folder;
  }

  private holdsClass(path: string): boolean {
    const source = path.endsWith('.py') ? this.sources.read(path) : undefined;
    const holds = source !== undefined && mayHoldFrameworkClass(source);
    this.classHolders.set(path, holds);
    return holds;
  }

  private importsOf(path: string): string[] {
    const links = this.linksOf(path);
    return links ? this.reader.targetsOf(links) : [];
  }

  private linksOf(path: string): Links | undefined {
    const known = this.links.get(path);
    if (known) return known;
    const source = this.sources.read(path);
    const links = source && this.reader.linksOf(source);
    this.links.set(path, links);
    return links;
  }
}

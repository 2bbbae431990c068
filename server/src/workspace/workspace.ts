import { posix } from 'node:path';
import type { App, Directive, Span } from '../../../rules/facts';
import { type Analysis, analyseUnit, type Unit } from '../agents/analyse';
import { covers, directivesIn } from '../agents/directives';
import { DEPLOY_SCRIPT } from '../agents/web/deployed-tracing';
import { onlyLaunches } from '../agents/web/launcher-scripts';
import { mayBeProxy } from '../agents/web/proxies';
import { drawsServersReplies } from '../agents/rendering';
import { UnitFinder } from '../agents/units';
import { mentionsUnreviewed, unreviewedAfter } from '../agents/unreviewed';
import { oncePer } from '../collections';
import { frameworkOf, isModelled, symbolsWithRole } from '../flow/catalog';
import { folderSetUpBy } from '../agents/web/deployment';
import { showsSecret } from '../flow/secret-literals';
import { ModuleResolver } from '../python/module-resolver';
import type { Source, WatchedSources } from '../syntax/source';
import { Configs } from './config';
import { isInside } from './disk';
import type { Files } from './files';
import { neighboursOf } from './neighbourhood';
import { isPage, mayBePythonPage, pagesByHome, pagesFor } from './pages';
import { passes, Questions } from './questions';
import { aboveSettingsFolder, isReviewable, isSettingsFile, scanFolder } from './scan';
import { projectScripts } from './side-scripts';
import { findVersion, type FrameworkVersion } from './versions';

export interface Layout {
  /** Folders that imports may reach into. */
  roots: string[];
  /** Folders to scan, and single files to review whatever a scan would say of them. */
  include: string[];
}

/** An analysis with the exact texts that it was made from. */
export interface UnitResult extends Analysis {
  read: Map<string, Source | undefined>;
  questions: Questions;
  usedDirectives: Set<Directive>;
  /** The analyses of the other units that it looked among. */
  consulted?: Map<Peers, UnitResult[]>;
}

/** An agent may lead to a served agent, and that to a tool server. Nothing leads back, so no analysis waits for itself. */
type Peers = 'tool-server' | 'service';
const PEERS_OF: Record<Peers | 'any', Peers[]> = {
  any: ['service', 'tool-server'],
  service: ['tool-server'],
  'tool-server': [],
};

/** What follows from the files' imports, as of one revision of their texts. */
interface Grouping {
  revision: number;
  units: Unit[];
  codeFiles: string[];
}

interface Index {
  grouping?: Grouping;
  layout: number;
  paths: string[];
  settingsFiles: string[];
  pages: Map<string, string[]>;
  scriptsAround: (file: string) => string[];
  configs: Configs;
  resolver: ModuleResolver;
  finder: UnitFinder;
  /** By the unit's files, then by how it was analysed. */
  results: Map<string, Map<string, { result: UnitResult; revision: number }>>;
  /** The code files that have a directive, or mention a framework that has no model. */
  marked?: { revision: number; codeFiles: string[]; paths: string[] };
}

/** Knows which files there are, and analyses again only the units that have read a changed one. */
export class Workspace {
  /** How many units have been analysed, for tests of incremental work. */
  analyses = 0;
  private built?: Index;
  private checkedRevision?: number;

  constructor(
    readonly files: Files,
    readonly layout: Layout,
    private readonly useConfig = true,
  ) {}

  get configs(): Configs {
    return this.index.configs;
  }

  get resolver(): ModuleResolver {
    return this.index.resolver;
  }

  /** The part that is near these files. Imports still lead anywhere, but an importer that is far away is not seen. */
  around(centres: string[]): Workspace {
    const { files, layout, useConfig } = this;
    const include = neighboursOf(files, new Configs(files, useConfig ? layout.roots : []), layout.include, centres);
    return include ? new Workspace(files, { ...layout, include }, useConfig) : this;
  }

  /** The Python files and agent configs in scope. */
  codeFiles(): string[] {
    return this.grouping.codeFiles;
  }

  /** Those of the code files that have a directive, or mention a framework that has no model. */
  markedFiles(isWanted?: (path: string) => boolean): string[] {
    const { index, files } = this;
    const isMarked = (path: string): boolean => {
      const source = files.read(path);
      return source !== undefined && (directivesIn(source).length > 0 || mentionsUnreviewed(source));
    };
    const [codeFiles, last] = [this.codeFiles(), index.marked];
    if (isWanted) return codeFiles.filter((path) => isWanted(path) && isMarked(path));
    const edited = last ? files.editedSince(last.revision) : [];
    const isSame =
      last?.codeFiles === codeFiles && edited.every((path) => last.paths.includes(path) === isMarked(path));
    index.marked = { revision: files.revision, codeFiles, paths: isSame ? last.paths : codeFiles.filter(isMarked) };
    return index.marked.paths;
  }

  /** The units that have a file for which `isWanted` holds, or import one. */
  units(isWanted?: (path: string) => boolean): Unit[] {
    const { finder } = this.index;
    const { units } = this.grouping;
    return isWanted
      ? units.filter((unit) => [...(unit.kind === 'apps' ? finder.reachOf(unit) : unit.files)].some(isWanted))
      : units;
  }

  /** `role` is what another unit consults it as, which limits the units that it may consult in turn. */
  analyse(unit: Unit, useDirectives: boolean, role: Peers | 'any' = 'any'): UnitResult {
    const { results } = this.index;
    const variants = results.get(keyOf(unit)) ?? new Map<string, { result: UnitResult; revision: number }>();
    const variant = `directives ${String(useDirectives)}, as ${role}`;
    const known = variants.get(variant);
    const earlier = known?.result.questions.haveSameAnswers(this.files.editedSince(known.revision)) ? known : undefined;
    const isKept = earlier && this.isCurrent(unit, earlier.result, earlier.revision, useDirectives);
    const result = isKept ? earlier.result : this.analyseAfresh(unit, useDirectives, PEERS_OF[role], earlier?.result);
    results.set(keyOf(unit), variants.set(variant, { result, revision: this.files.revision }));
    return result;
  }

  private isCurrent(unit: Unit, { read, consulted }: UnitResult, since: number, useDirectives: boolean): boolean {
    const { files } = this;
    const matters = (path: string): boolean =>
      read.has(path)
        ? read.get(path) !== files.read(path)
        : this.scriptsBeside(unit).includes(path) && passes(this.files, path, showsSecret);
    if (files.editedSince(since).some(matters)) return false;
    return [...(consulted ?? [])].every(([peers, earlier]) => {
      const now = this.resultsOf(peers, useDirectives);
      return now.length === earlier.length && now.every((result, index) => result === earlier[index]);
    });
  }

  private scriptsBeside({ kind, files: [first] }: Unit): string[] {
    return kind === 'apps' && first ? this.index.scriptsAround(first) : [];
  }

  private resultsOf(peers: Peers, useDirectives: boolean): UnitResult[] {
    const symbols = symbolsWithRole(peers);
    const starters = symbols.flatMap(({ names, tools }) => (tools.length > 0 ? names : []));
    const serves = (path: string): boolean => starters.some((name) => this.files.read(path)?.text.includes(name));
    return this.units()
      .filter(({ frameworks }) => symbols.some(({ framework }) => frameworks?.includes(framework.id)))
      .filter(({ files }) => peers === 'tool-server' || files.some(serves))
      .map((unit) => this.analyse(unit, useDirectives, peers));
  }

  /** A path as it appears in ids: below its root, with the root's name if there are several. */
  shortPath(path: string): string {
    const { roots } = this.layout;
    const root =
      roots.filter((each) => isInside(each, path)).sort((a, b) => b.length - a.length)[0] ?? posix.dirname(path);
    const isAmbiguous = roots.some((other) => other !== root && posix.basename(other) === posix.basename(root));
    const prefix =
      roots.length > 1 ? `${posix.basename(root)}${isAmbiguous ? `~${roots.indexOf(root) + 1}` : ''}/` : '';
    return prefix + path.slice(root.length).replace(/^\//, '');
  }

  private analyseAfresh(unit: Unit, useDirectives: boolean, allowed: Peers[], earlier?: UnitResult): UnitResult {
    this.analyses++;
    const read = new Map<string, Source | undefined>();
    const usedDirectives = new Set<Directive>();
    const versions = new Map<string, FrameworkVersion>();
    const questions = new Questions(this.files);
    const sources: WatchedSources = {
      passes: (path, test) => questions.ask(path, test),
      kindOf: (path) => this.files.kindOf(path),
      read: (path) => read.set(path, this.files.read(path)).get(path),
    };
    const declaredLegs = (places: Span[]): Directive | undefined => {
      let first: Directive | undefined;
      for (const place of places) {
        const source = read.get(place.path) ?? sources.read(place.path);
        for (const directive of source ? directivesIn(source).toReversed() : []) {
          if (directive.content.kind !== 'legs' || !covers(directive, place)) continue;
          usedDirectives.add(directive);
          first ??= directive;
        }
      }
      return useDirectives ? first : undefined;
    };
    // Files that import one another can be under different configs, and the order of their names must not decide.
    const configs = [...new Set(unit.files.map((path) => this.configs.for(path).config))];
    // A Python file's name only suggests that it is a start script or a page. Its text decides.
    const isConfirmed = (path: string, test: (source: Source) => boolean): boolean => {
      const source = path.endsWith('.py') && sources.read(path);
      return !source || test(source);
    };
    const settingsFilesFor = (path: string): string[] =>
      this.index.settingsFiles.filter(
        (file) => isInside(aboveSettingsFolder(folderSetUpBy(file)), path) && isConfirmed(file, onlyLaunches),
      );
    const versionOf = (model: Parameters<typeof findVersion>[2], path: string): FrameworkVersion => {
      const configured = (this.configs.for(path).config.frameworks as Record<string, string | undefined>)[model.id];
      if (configured) return { version: configured, versionSource: 'from the config' };
      const key = `${model.id} ${posix.dirname(path)}`;
      const version =
        versions.get(key) ??
        findVersion(this.files, sources, model, path, (folder) =>
          this.layout.roots.some((root) => isInside(root, folder) || posix.dirname(root) === folder),
        );
      versions.set(key, version);
      return version;
    };
    const consulted = new Map<Peers, UnitResult[]>();
    const appsAmong = (peers: Peers): App[] => {
      if (allowed.includes(peers) && !consulted.has(peers)) consulted.set(peers, this.resultsOf(peers, useDirectives));
      return consulted.get(peers)?.flatMap(({ apps }) => apps) ?? [];
    };
    try {
      return {
        ...analyseUnit(unit, sources, this.resolver, {
          shortPath: (path) => this.shortPath(path),
          versionOf,
          declaredLegs,
          settingsFilesFor,
          pages: pagesFor(this.index.pages, unit.files).filter((path) =>
            isConfirmed(path, (page) => drawsServersReplies(page) || mayBeProxy(page)),
          ),
          sideScripts: this.scriptsBeside(unit).filter(
            (path) => DEPLOY_SCRIPT.test(path) || passes(this.files, path, showsSecret),
          ),
          toolServers: () => appsAmong('tool-server').filter(({ server }) => server),
          servedAgents: () => appsAmong('service'),
          remembering: earlier && { read, earlier: earlier.memory },
          workspaceFiles: this.index.paths,
          ownModels: {
            libraries: configs.flatMap(({ libraries }) => libraries),
            servers: configs.flatMap(({ servers }) => servers),
          },
          usersAreUntrusted: configs.some((config) => config['untrusted-users']),
        }),
        read,
        questions,
        usedDirectives,
        consulted,
      };
    } catch (error) {
      const at = { path: unit.files[0] ?? '', start: 0, end: 0 };
      const failure = { at, message: `Merlon failed on this file and those linked to it (${String(error)})` };
      return {
        apps: [],
        hazards: [],
        frameworkClasses: [],
        loaded: [...read.keys()].filter((path) => path.endsWith('.py')),
        failures: [failure],
        unfinished: unreviewedAfter(failure, unit.frameworks),
        read,
        questions,
        usedDirectives,
      };
    }
  }

  private get grouping(): Grouping {
    const { index, files } = this;
    const { finder, paths, results, grouping: last } = index;
    const { revision } = files;
    if (last?.revision === revision) return last;
    const units = finder.unitsAfter(last ? files.editedSince(last.revision) : []);
    if (units === last?.units) return (index.grouping = { ...last, revision });
    const keys = new Set(units.map(keyOf));
    for (const key of results.keys()) if (!keys.has(key)) results.delete(key);
    return (index.grouping = { revision, units, codeFiles: paths.filter((path) => finder.isCode(path)) });
  }

  private get index(): Index {
    if (this.checkedRevision !== this.files.revision && !this.built?.resolver.isCurrent()) this.built = undefined;
    this.checkedRevision = this.files.revision;
    if (this.built?.layout === this.files.layout) return this.built;
    const { files } = this;
    const { roots, include } = this.layout;
    const configs = new Configs(files, this.useConfig ? roots : []);
    const found = [
      ...new Set(
        include.flatMap((each) => (files.kindOf(each) === 'file' ? [each] : [...scanFolder(files, each, configs)])),
      ),
    ].sort();
    const [paths, settingsFiles] = [found.filter(isReviewable), found.filter(isSettingsFile)];
    const importRoots = (path: string): string[] => configs.for(path).importRoots;
    const resolver = new ModuleResolver({
      sources: files,
      roots: [...new Set([...roots, ...paths.flatMap(importRoots)])],
      importRoots,
      files: paths.filter((path) => path.endsWith('.py')),
      isLibrary: isModelled,
      isFramework: (module) => frameworkOf(module) !== undefined,
      sourceMarker: (module) => frameworkOf(module)?.sharedName?.sourceHas,
    });
    return (this.built = {
      layout: files.layout,
      paths,
      settingsFiles,
      pages: pagesByHome(
        found.filter((path) => isPage(path) || mayBePythonPage(path)),
        paths,
      ),
      scriptsAround: projectScripts(files, roots, paths),
      configs,
      resolver,
      finder: new UnitFinder(files, resolver, paths),
      results: new Map(),
    });
  }
}

const keyOf = oncePer(({ kind, files, lostImports }: Unit) => [kind, ...files, JSON.stringify(lostImports)].join('\n'));

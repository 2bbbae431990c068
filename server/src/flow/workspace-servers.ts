// Finds the server in this workspace that a command starts or a URL leads to.
import { posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import type { App } from '../../../rules/facts';
import type { ModuleResolver } from '../python/module-resolver';
import { HOLE } from '../python/text';
import { ancestorsOf } from '../syntax/folders';
import type { Sources } from '../syntax/source';
import { serversAt } from './addressed-servers';
import { SAMPLE_SETTINGS } from './deployed-addresses';
import { buildFolderOf } from './local-images';
import type { Connection } from './servers';

export interface Surroundings {
  sources: Sources;
  resolver: ModuleResolver;
  files: string[];
  /** Analyses the workspace's servers, so it is called only when there is something to look for. */
  toolServers(): App[];
}

export interface ServerLink {
  app: App;
  /** `named`: the command names its file. `likely`: a port, a path or the names of its tools fit it. `possible`: nothing rules it out. */
  certainty: 'named' | 'likely' | 'possible';
}

/** What a client shows of its server, besides the way to it. */
export interface Clues {
  /** The client's file. */
  from: string;
  /** The tools that it asks for by name. */
  wanted?: string[];
  /** Whether the app's prompts name these tools, outside the files that define them. */
  namesTools(names: string[], definedIn: string[]): boolean;
}

const COMMON_SCRIPT = /^(main|app|index|run|__main__|(mcp_?)?(server|tools))\.py$/;
const ISOLATED_RUNNER = /(^|[\\/])(npx|bunx|uvx|pipx|docker|podman|ssh|kubectl)(\.cmd|\.exe)?$/;
const SERVER_SCRIPT_SETTING = /^(?:export )?(?=\w*(?:MCP|SERVER))\w+ ?= ?["']?([\w./-]+\.py)\b/gm;

export function findWorkspaceServers(around: Surroundings, connection: Connection, clues: Clues): ServerLink[] {
  return connection.words.length === 0
    ? serversAt(around, connection, clues)
    : [startedBy(around, connection, clues.from) ?? []].flat();
}

function startedBy(around: Surroundings, connection: Connection, from: string): ServerLink | undefined {
  if (connection.words.some((word) => ISOLATED_RUNNER.test(word))) return builtInto(around, connection);
  const scripts = launchedFiles(around, connection, from);
  const [first] = scripts;
  if (!first || scripts.some(({ path }) => path !== first.path)) return undefined;
  const linked = around.toolServers().filter(({ server }) => server?.linkedFiles.includes(first.path));
  const started = linked.filter(({ server }) => server?.files.includes(first.path));
  const [app, other] = started.length > 0 ? started : linked;
  return app && !other
    ? { app, certainty: started.length === 0 && first.certainty === 'named' ? 'likely' : first.certainty }
    : undefined;
}

/** The one server in the folder that the image is built from. */
function builtInto(around: Surroundings, connection: Connection): ServerLink | undefined {
  const folder = buildFolderOf(around, connection);
  const [app, other] = folder ? around.toolServers().filter(({ entry }) => entry.at.path.startsWith(`${folder}/`)) : [];
  return app && !other ? { app, certainty: 'likely' } : undefined;
}

type Launched = { path: string; certainty: ServerLink['certainty'] };

function launchedFiles(around: Surroundings, { words, folders = [] }: Connection, from: string): Launched[] {
  const valuesAfter = (...flags: string[]): string[] =>
    words.filter((_, index) => flags.includes(words[index - 1] ?? ''));
  const ancestors = ancestorsOf(posix.dirname(from)).filter((folder) => folder !== '/');
  const given = [...valuesAfter('--directory', '--project'), ...folders].flatMap((folder) =>
    placesOf(folder, ancestors).filter((path) => around.sources.kindOf(path) === 'directory'),
  );
  const bases = given.length > 0 ? given : ancestors;
  const modules = valuesAfter('-m', '--module');
  const scripts = words.map((word) => word.replace(/(?<=\.py):\w+$/, '')).filter((word) => word.endsWith('.py'));
  const elsewhere = given.length > 0 ? undefined : [...valuesAfter('--directory'), ...folders].find(isFixedAbsolute);
  // Many projects have a script of such a name, so the folder that it is run in has to tell them apart.
  const locate = (script: string): Launched[] =>
    elsewhere !== undefined && COMMON_SCRIPT.test(script)
      ? scriptAt(around, `${elsewhere}/${script}`, bases).filter(({ path }) => path !== from)
      : scriptAt(around, script, bases);
  if (scripts.length > 0) return scripts.flatMap(locate);
  if (modules.length === 0 && runsUnnamedScript(words)) return scriptsInSampleSettings(around, ancestors);
  const importers = given.length > 0 ? given.map((folder) => `${folder}/__main__.py`) : [from];
  const entryPoints = modules.length > 0 ? modules : consoleScripts(around.sources, words, bases);
  return entryPoints.flatMap((module): Launched[] => {
    const found = importers
      .map((importer) => around.resolver.resolve(importer, module, ['__main__'])?.at(-1))
      .find(Boolean);
    const main = found && modules.length > 0 ? around.resolver.child(found, '__main__') : undefined;
    if (found) return [{ path: main ?? found, certainty: 'named' as const }];
    // The checkout may itself be the package, under another name.
    const namesakes = endingLike(around, `${module.replaceAll('.', '/')}.py`);
    return module.split('.').length > 2 ? namesakes.filter(({ shared }) => shared >= module.split('.').length - 1) : [];
  });
}

function isFixedAbsolute(path: string): boolean {
  return posix.isAbsolute(path) && !path.includes(HOLE);
}

function runsUnnamedScript([program = '', ...rest]: string[]): boolean {
  return /python[\d.]*$/.test(program) && rest.length > 0 && rest.every((word) => word.endsWith(HOLE));
}

/** A script that a setting names is most likely the one that the project's sample settings give. */
function scriptsInSampleSettings(around: Surroundings, folders: string[]): Launched[] {
  return folders
    .flatMap((folder) => SAMPLE_SETTINGS.map((name) => `${folder}/${name}`))
    .filter((path) => around.resolver.isInside(path))
    .flatMap((path) => [...(around.sources.read(path)?.text ?? '').matchAll(SERVER_SCRIPT_SETTING)])
    .flatMap(([, script = '']) => scriptAt(around, script, folders))
    .map(({ path }) => ({ path, certainty: 'likely' }));
}

function scriptAt(around: Surroundings, script: string, bases: string[]): Launched[] {
  const path = placesOf(script, bases).find((each) => around.sources.kindOf(each) === 'file');
  if (path) return [{ path, certainty: script.includes(HOLE) ? 'likely' : 'named' }];
  return endingLike(around, (script.split(HOLE).at(-1) ?? '').replaceAll('\\', '/'));
}

/** The one file whose path ends most like this one, which may be from its author's machine or a container. */
function endingLike({ files, resolver }: Surroundings, script: string): (Launched & { shared: number })[] {
  const parts = script.split('/').filter((part) => !/^\.*$/.test(part));
  for (let shared = parts.length; shared > 0; shared--) {
    const tail = `/${parts.slice(-shared).join('/')}`;
    const [path, other] = files.filter((file) => file.endsWith(tail));
    if (!path) continue;
    const telling = parts.slice(-shared).filter((part) => part !== 'src' && !COMMON_SCRIPT.test(part));
    const isLikely = shared === parts.length || telling.length > 0;
    // With only a common name to go by, the folder in front of it can at most be the checkout.
    const isAtTop = !resolver.isInside(`${posix.dirname(path.slice(0, -tail.length))}/${posix.basename(path)}`);
    return other || !(isLikely || (isAtTop && posix.isAbsolute(script)))
      ? []
      : [{ path, shared, certainty: isLikely ? 'likely' : 'possible' }];
  }
  return [];
}

/** Where a path may lead. What comes before its last hole is taken to be one of `bases`. */
function placesOf(path: string, bases: string[]): string[] {
  const tail = (path.split(HOLE).at(-1) ?? '').replaceAll('\\', '/');
  if (!path.includes(HOLE) && /^(\/|[a-z]:\/)/i.test(tail)) return [posix.normalize(tail).replace(/(?<=.)\/$/, '')];
  return bases.map((base) => posix.join(base, tail).replace(/(?<=.)\/$/, ''));
}

/** The modules behind the words that a pyproject.toml lists as its scripts. */
export function consoleScripts(sources: Sources, words: string[], bases: string[]): string[] {
  for (const base of bases) {
    try {
      const { project } = parseToml(sources.read(`${base}/pyproject.toml`)?.text ?? '');
      const scripts = Object.entries((project as { scripts?: object } | undefined)?.scripts ?? {});
      const found = scripts.filter(([name]) => words.some((word) => posix.basename(word) === name));
      if (found.length > 0) return found.map(([, target]) => String(target).replace(/:.*/, ''));
    } catch {
      // A file that does not parse names no script, and the server stays unknown.
    }
  }
  return [];
}

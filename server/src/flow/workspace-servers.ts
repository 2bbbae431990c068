// Finds the server in this workspace that a command starts or a local URL leads to.
import { posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import type { App } from '../../../rules/facts';
import type { ModuleResolver } from '../python/module-resolver';
import { HOLE } from '../python/text';
import { ancestorsOf } from '../syntax/folders';
import type { Sources } from '../syntax/source';
import { buildFolderOf } from './local-images';
import { wordsIn } from './purposes';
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
  /** `named`: the command names its file. `likely`: a port or a file name fits only it. `possible`: nothing rules it out. */
  certainty: 'named' | 'likely' | 'possible';
}

const ISOLATED_RUNNER = /(^|[\\/])(npx|bunx|uvx|pipx|docker|podman|ssh|kubectl)(\.cmd|\.exe)?$/;
const SAMPLE_SETTINGS = ['.env.example', '.env.sample', '.env.template'];
const SERVER_SCRIPT_SETTING = /^(?:export )?(?=\w*(?:MCP|SERVER))\w+ ?= ?["']?([\w./-]+\.py)\b/gm;
const LOCAL_URL = /^https?:\/\/([a-z][\w-]*|127(?:\.\d+)+|0\.0\.0\.0|\[::1\])(?::(\d+))?(?:\/|$)/i;
/** Hosts where whoever deploys a service chooses the first label. */
const HOSTED_URL =
  /^https:\/\/([\w-]+)\.([\w-]+\.)*(run\.app|onrender\.com|railway\.app|fly\.dev|fastmcp\.app|herokuapp\.com|hf\.space|azurecontainerapps\.io|azurewebsites\.net)(\/|$)/i;

export function findWorkspaceServer(
  around: Surroundings,
  connection: Connection,
  from: string,
): ServerLink | undefined {
  if (connection.words.length === 0)
    return servedAt(around, connection.urls, from) ?? deployedAt(around, connection.urls);
  if (connection.words.some((word) => ISOLATED_RUNNER.test(word))) return builtInto(around, connection);
  const scripts = launchedFiles(around, connection, from);
  const [first] = scripts;
  if (!first || scripts.some(({ path }) => path !== first.path)) return undefined;
  const linked = around.toolServers().filter(({ server }) => server?.linkedFiles.includes(first.path));
  const started = linked.filter(({ server }) => server?.files.includes(first.path));
  const [app, other] = started.length > 0 ? started : linked;
  return app && !other ? { app, certainty: started.length > 0 ? first.certainty : 'likely' } : undefined;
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
  if (scripts.length > 0) return scripts.flatMap((script) => scriptAt(around, script, bases));
  if (modules.length === 0 && runsUnnamedScript(words)) return scriptsInSampleSettings(around, ancestors);
  const importers = given.length > 0 ? given.map((folder) => `${folder}/__main__.py`) : [from];
  const entryPoints = modules.length > 0 ? modules : consoleScripts(around.sources, words, bases);
  return entryPoints.flatMap((module) => {
    const found = importers
      .map((importer) => around.resolver.resolve(importer, module, ['__main__'])?.at(-1))
      .find(Boolean);
    const main = found && modules.length > 0 ? around.resolver.child(found, '__main__') : undefined;
    return found ? [{ path: main ?? found, certainty: 'named' as const }] : [];
  });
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

function scriptAt({ sources, files }: Surroundings, script: string, bases: string[]): Launched[] {
  const path = placesOf(script, bases).find((each) => sources.kindOf(each) === 'file');
  if (path) return [{ path, certainty: script.includes(HOLE) ? 'likely' : 'named' }];
  const tail = posix.normalize(`/${script.split(HOLE).at(-1) ?? ''}`);
  const namesakes = posix.isAbsolute(script) ? [] : files.filter((file) => file.endsWith(tail));
  return namesakes.length === 1 ? namesakes.map((each) => ({ path: each, certainty: 'likely' })) : [];
}

/** Where a path may lead. What comes before its last hole is taken to be one of `bases`. */
function placesOf(path: string, bases: string[]): string[] {
  const tail = (path.split(HOLE).at(-1) ?? '').replaceAll('\\', '/');
  if (!path.includes(HOLE) && /^(\/|[a-z]:\/)/i.test(tail)) return [posix.normalize(tail).replace(/(?<=.)\/$/, '')];
  return bases.map((base) => posix.join(base, tail).replace(/(?<=.)\/$/, ''));
}

/** The modules behind the words that a pyproject.toml lists as its scripts. */
function consoleScripts(sources: Sources, words: string[], bases: string[]): string[] {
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

function servedAt(around: Surroundings, urls: string[], from: string): ServerLink | undefined {
  const matches = urls
    .filter((url) => !/^(https?:\/\/)?\u{fffc}/u.test(url) && !/:\u{fffc}/u.test(url))
    .map((url) => LOCAL_URL.exec(url));
  const ports = [...new Set(matches.map((match) => match && Number(match[2] ?? 80)))];
  const [port] = ports;
  if (!port || ports.length > 1) return undefined;
  const served = around.toolServers().filter(({ server }) => server?.transports.join() !== 'stdio');
  // One that is handed to a web server has no port of its own, but its file usually says where that listens.
  const namesPort = new RegExp(`\\bport\\b.{0,40}\\b${port}\\b`, 'i');
  const portless = served.filter(({ server }) => server?.ports.length === 0);
  const onPort = served.filter(({ server }) => server?.ports.includes(port));
  const naming = portless.filter(({ entry }) => namesPort.test(around.sources.read(entry.at.path)?.text ?? ''));
  const candidates = [onPort, naming].find(({ length }) => length > 0) ?? portless;
  const beside = candidates.filter(({ entry }) => entry.at.path.startsWith(`${posix.dirname(from)}/`));
  const [app, other] = beside.length > 0 ? beside : candidates;
  return app && !other ? { app, certainty: candidates !== portless ? 'likely' : 'possible' } : undefined;
}

/** A deployment is usually named after its server, as `order-desk-4821.run.app` is after "Order Desk". */
function deployedAt(around: Surroundings, urls: string[]): ServerLink | undefined {
  const labels = urls.filter((url) => url !== HOLE).map((url) => HOSTED_URL.exec(url)?.[1]);
  if (labels.length === 0 || labels.includes(undefined)) return undefined;
  const [app, other] = around.toolServers().filter(({ entry, server }) => {
    const words = wordsIn(entry.name).filter((word) => !/^(mcp|server|service|agent|tools?|api|app)$/.test(word));
    const isNamesake = (label = ''): boolean => words.every((word) => wordsIn(label).includes(word));
    return server?.transports.join() !== 'stdio' && words.length > 0 && labels.every(isNamesake);
  });
  return app && !other ? { app, certainty: 'possible' } : undefined;
}

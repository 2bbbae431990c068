// Finds the servers in this workspace that a URL may lead to.
import { posix } from 'node:path';
import type { App } from '../../../rules/facts';
import { localAddressOf, type LocalAddress, nearestTo, serviceAt, withHosts } from './deployed-addresses';
import { wordsIn } from './purposes';
import type { Connection } from './servers';
import type { Clues, ServerLink, Surroundings } from './workspace-servers';

/** Hosts where whoever deploys a service chooses the first label. */
const HOSTED_URL =
  /^https:\/\/([\w\u{fffc}-]+)\.([\w\u{fffc}-]+\.)*(run\.app|onrender\.com|railway\.app|fly\.dev|fastmcp\.app|herokuapp\.com|hf\.space|azurecontainerapps\.io|azurewebsites\.net)(\/|$)/iu;
/** Words that any server or its setting may have in its name. */
const SAYS_NOTHING =
  /^(mcp|server|service|agent|tools?|toolset|api|app|url|uri|endpoint|base|host|address|sse|http|streamable|remote|local|my|custom)$/;

export function serversAt(around: Surroundings, { urls, setting }: Connection, clues: Clues): ServerLink[] {
  const address = localAddressOf(urls);
  const isProxied = address && serviceAt(around, address, clues.from)?.isProxy;
  const local = isProxied ? undefined : address;
  const labels = isProxied ? [] : withHosts(urls).map((url) => HOSTED_URL.exec(url)?.[1]);
  if (!local && (labels.includes(undefined) || (labels.length === 0 && !setting && !clues.wanted))) return [];
  const { wanted = [] } = clues;
  const served = around
    .toolServers()
    .filter(({ server }) => server?.transports.join() !== 'stdio')
    .filter(
      (app) =>
        wanted.length === 0 ||
        wanted.some((name) => toolNamesOf(app).includes(name)) ||
        app.server?.gaps.length ||
        app.tools.some(({ kind }) => kind !== 'function'),
    );
  const placed = local ? listeningAt(around, served, local, clues.from) : [];
  if (!placed) return [];
  const fitting = local
    ? served.filter(({ server }) => server?.ports.length === 0)
    : served.filter((app) =>
        labels.length > 0 ? labels.every((label) => isDeployedAs(app, label)) : fitsSetting(app, setting),
      );
  // The names of its tools are evidence enough where the address does not rule a server out.
  const candidates = placed.length > 0 ? placed : local ? fitting : served;
  const named = candidates.filter((app) =>
    wanted.length > 0
      ? wanted.every((name) => toolNamesOf(app).includes(name)) && (fitting.includes(app) || areTelling(wanted))
      : clues.namesTools(
          toolNamesOf(app),
          app.tools.map(({ definition }) => definition.path),
        ),
  );
  const found = [named, placed, fitting].find(({ length }) => length > 0) ?? [];
  const apps = nearestTo(clues.from, found, ({ entry }) => entry.at.path);
  // Among servers that act differently, a message could name the wrong action.
  if (new Set(apps.map(actionsOf)).size > 1) return [];
  return apps.map((app) => ({ app, certainty: found === fitting ? 'possible' : 'likely' }));
}

function listeningAt(around: Surroundings, served: App[], address: LocalAddress, from: string): App[] | undefined {
  const service = serviceAt(around, address, from);
  const { port = address.port, folder, command = '' } = service ?? {};
  const built = folder ? served.filter(({ entry }) => entry.at.path.startsWith(`${folder}/`)) : [];
  const words = command.split(/[^\w-]+/);
  const started = (folder ? built : served).filter(({ server }) =>
    server?.files.some((file) => words.includes(posix.basename(file, '.py'))),
  );
  // A service that runs something else has that address.
  if (service && built.length + started.length === 0) return undefined;
  // One that is handed to a web server has no port of its own, but its file usually says where that listens.
  const namesPort = new RegExp(`\\bport\\b.{0,40}\\b${port}\\b`, 'i');
  const onPort = (apps: App[]): App[] => apps.filter(({ server }) => server?.ports.includes(port));
  const naming = served.filter(
    ({ entry, server }) => server?.ports.length === 0 && namesPort.test(around.sources.read(entry.at.path)?.text ?? ''),
  );
  const published = served.filter(({ server }) => server?.ports.includes(address.port));
  return [onPort(started), started, onPort(built), published, naming].find(({ length }) => length > 0) ?? [];
}

/** A deployment is usually named after its server, as `order-desk-4821.run.app` is after "Order Desk". */
function isDeployedAs({ entry }: App, label = ''): boolean {
  const words = tellingWords(entry.name);
  return words.length > 0 && words.every((word) => wordsIn(label).includes(word));
}

/** `MCP_URL` could be any server, where `GITHUB_MCP_URL` says which. */
function fitsSetting(app: App, setting: string | undefined): boolean {
  const own = wordsIn([app.entry.name, ...app.entry.at.path.split('/').slice(-2)].join(' '));
  return setting !== undefined && tellingWords(setting).every((word) => own.includes(word));
}

function tellingWords(name: string): string[] {
  return wordsIn(name).filter((word) => !SAYS_NOTHING.test(word));
}

/** Any server may have a `search`. */
function areTelling(names: string[]): boolean {
  return names.some((name) => wordsIn(name).length > 1);
}

function toolNamesOf({ tools }: App): string[] {
  return tools.filter(({ served }) => served?.as !== 'resource').map(({ name }) => name);
}

function actionsOf({ tools }: App): string {
  const acting = tools.filter(({ legs }) => legs.includes('C'));
  return acting
    .map(({ name }) => name)
    .sort()
    .join();
}

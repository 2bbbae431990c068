// Finds the web apps in the workspace that may listen at a local address, from their text alone.
import { posix } from 'node:path';
import { oncePer } from '../../collections';
import { serviceAt } from '../../flow/deployed-addresses';
import { wordsIn } from '../../flow/purposes';
import type { Runtime } from '../../flow/runtime';
import { isTestFile } from '../../syntax/file-roles';
import { ancestorsOf } from '../../syntax/folders';
import type { Source } from '../../syntax/source';
import type { Message } from './messages';

export interface Listener {
  /** The file that makes the app. */
  path: string;
  /** Something shows that it has this address. Otherwise nothing rules that out. */
  isSure: boolean;
}

export const MAKES_APP = /^[^#\n]*\b(FastAPI|Flask|Starlette|Quart)\(/m;
const STARTS_SERVER = /\b(uvicorn\.(run|Config)|(app|socketio)\.run|serve)\(/;
const PORT = /\b(?:(?:api|app|server|backend|flask)_)?port\b[^\n]{0,60}?\b(\d{4,5})\b/gi;
const DECLARES_PATH =
  /(?:@[\w.]+\(|\b(?:Route|Mount|mount|add_\w{0,8}(?:route|rule))\(|(?:prefix|PREFIX|_STR)\b[^\n"']{0,30})\s*(?:path ?= ?)?f?["']([^\n"']{0,200})/;
const START_NOTES = ['README.md', 'readme.md', 'Dockerfile', 'Makefile', 'Procfile', 'run.sh', 'start.sh'];

const makesApp = ({ text }: Source): boolean => MAKES_APP.test(text);

const webAppsIn = oncePer(({ files, sources }: Runtime): string[] =>
  files.filter((path) => path.endsWith('.py') && !isTestFile(path) && sources.passes(path, makesApp)),
);

/** Whether any file may declare a route with this segment. It saves starting a service for another program's path. */
export function mayHaveRoute({ files, sources }: Runtime, segment: string): boolean {
  const test = declaresRouteWith(segment);
  return files.some((path) => path.endsWith('.py') && sources.passes(path, test));
}

// The test outlives the runtime, so it is made where it cannot hold on to it.
function declaresRouteWith(segment: string): (source: Source) => boolean {
  return ({ text }) =>
    text.includes(segment) &&
    text.split(DECLARES_PATH).some((piece, index) => index % 2 === 1 && piece.includes(segment));
}

export function listenersAt(runtime: Runtime, { address, setting }: Message, from: string): Listener[] {
  const apps = webAppsIn(runtime);
  if (apps.length === 0) return [];
  const service = serviceAt(runtime, address, from);
  if (service && !service.isProxy) {
    const { folder, command } = service;
    const built = folder ? apps.filter((path) => path.startsWith(`${folder}/`)) : [];
    const started = built.filter((path) => command.split(/[^\w-]+/).includes(moduleOf(path)));
    const isOwnFolder = built.length === 1 && !from.startsWith(`${folder ?? ''}/`);
    return started.length > 0
      ? started.map((path) => ({ path, isSure: true }))
      : built.map((path) => ({ path, isSure: isOwnFolder }));
  }
  const isLoopback = !service && /^localhost$|[.:]/.test(address.host);
  return apps.flatMap((path) => {
    const text = runtime.sources.read(path)?.text ?? '';
    const fallback = /\b(Flask|Quart)\(/.test(text) ? 5000 : 8000;
    const ports = [...(STARTS_SERVER.test(text) ? portsIn(text) : []), ...portsInNotes(runtime, path, fallback)];
    if (ports.length === 0)
      return [{ path, isSure: isLoopback && (address.port === fallback || isNamedBy(setting, path)) }];
    return ports.includes(address.port) ? [{ path, isSure: isLoopback }] : [];
  });
}

/** As `ROBOT_SERVER_URL` names robot_server.py, and `BACKEND_URL` backend/main.py. */
function isNamedBy(setting: string | undefined, path: string): boolean {
  const name = setting?.toLowerCase().replace(/(_api)?(_base)?_(url|uri|host|endpoint)$/, '');
  return [moduleOf(path), posix.basename(posix.dirname(path))].some((own) => wordsIn(own).join('_') === name);
}

/** A package's `__init__.py` goes by its folder's name. */
function moduleOf(path: string): string {
  return posix.basename(path.replace(/(\/__init__)?\.py$/, ''));
}

function portsIn(text: string): number[] {
  return [...text.matchAll(PORT)].map(([, port]) => Number(port));
}

/** From commands such as `uvicorn shop:app --port 9000`. */
function portsInNotes({ resolver, sources }: Runtime, path: string, fallback: number): number[] {
  return ancestorsOf(posix.dirname(path))
    .flatMap((folder) => START_NOTES.map((name) => `${folder}/${name}`))
    .filter((file) => resolver.isInside(file))
    .flatMap((file) => (sources.read(file)?.text ?? '').replace(/\\\r?\n/g, ' ').split('\n'))
    .filter((line) => line.includes('uvicorn') && line.includes(`${moduleOf(path)}:`))
    .flatMap((line) => (line.includes('--port') ? portsIn(line) : fallback));
}

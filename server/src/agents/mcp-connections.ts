// Reads objects that say how to reach an MCP server: a command with its arguments, or a URL.
import type { App, Extension, FetchedPackage, Hazard } from '../../../rules/facts';
import { groupBy } from '../collections';
import { environmentOf } from '../flow/effects/executions';
import { buildFolderOf } from '../flow/local-images';
import type { FrameworkCall } from '../flow/observation';
import type { Runtime } from '../flow/runtime';
import { type Connection, fetchedPackage, isPinned, PACKAGE_RUNNER } from '../flow/servers';
import { argumentAt } from '../python/arguments';
import type { Machine } from '../python/machine';
import { HOLE, variantsOf, withHoles } from '../python/text';
import { type Instance, optionsOf, type Site, stringsOf, type Value } from '../python/values';
import { fieldOf, membersOf } from './fields';

/** In settings that were copied from a session's parameters, the field that says where those are written. */
export const PARAMETERS = 'written at';

export function connectionOf(machine: Machine, endpoint: Instance): Connection {
  // A setting stands for its default, and must not shift the words after it.
  const texts = (name: string): string[] =>
    membersOf(machine, fieldOf(endpoint, name))
      .filter(
        ({ value, site }, _, all) =>
          value.kind !== 'data' || !all.some((other) => other.site === site && other.value.kind === 'constant'),
      )
      .flatMap(({ value }) => variantsOf(value).map(withHoles));
  const settings = ['env', 'headers']
    .flatMap((name) => optionsOf(fieldOf(endpoint, name)?.value))
    .flatMap((option) => (option.kind === 'dict' ? [...option.entries] : []));
  const switches = settings
    .filter(
      ([, { value, optional }]) => !optional && value.kind === 'constant' && /^(1|true)$/i.test(String(value.value)),
    )
    .map(([key]) => String(key));
  const given = environmentOf(fieldOf(endpoint, 'env')?.value);
  const environment = given === 'inherited' ? 'minimal' : given;
  return {
    environment,
    words: commandLine(texts('command'), texts('args')),
    urls: texts('url'),
    setting: settingAtStartOf(fieldOf(endpoint, 'url')?.value),
    switches,
    folders: texts('cwd'),
  };
}

export function settingAtStartOf(url: Value | undefined): string | undefined {
  const starts = (url ? variantsOf(url) : []).flatMap(([first]) => (typeof first === 'object' ? optionsOf(first) : []));
  return starts.flatMap((start) => (start.kind === 'data' && start.setting) || [])[0];
}

/** A setting that is split into words leaves holes in front of its default's words, which stand for it. */
function commandLine(command: string[], args: string[]): string[] {
  const start = args.findIndex((word) => word !== HOLE);
  const isUnknown = command.length > 0 && command.every((word) => word === HOLE);
  return isUnknown && start > 0 && PACKAGE_RUNNER.test(args[start] ?? '') ? args.slice(start) : [...command, ...args];
}

export function extensionOf(runtime: Runtime, endpoints: Instance[], connections: Connection[], at: Site): Extension {
  const local = connections.filter(({ words }) => words.length > 0);
  const isReadable = local.every(({ words }) => /\w/.test(words[0] ?? ''));
  const fetched = [...local, ...endpoints.flatMap(branchesOf)].filter(
    (connection) => !buildFolderOf(runtime, connection),
  );
  return {
    runs: local.length > 0 ? 'locally' : endpoints.length > 0 ? 'remotely' : 'unknown',
    pinned: local.length > 0 && isReadable ? fetched.every(isPinned) : undefined,
    isContained: local.length > 0 && local.every(({ words }) => /(^|[\\/])(docker|podman)$/.test(words[0] ?? '')),
    fetches: packagesOf(runtime.machine, endpoints, fetched, at),
    inheritsEnviron: endpoints.some(passesEnviron),
    at: endpoints[0]?.fields.get(PARAMETERS)?.site ?? endpoints[0]?.site ?? at,
  };
}

function packagesOf(machine: Machine, endpoints: Instance[], connections: Connection[], at: Site): FetchedPackage[] {
  const words = endpoints.flatMap((endpoint) => membersOf(machine, fieldOf(endpoint, 'args')));
  return [...groupBy(connections, (connection) => fetchedPackage(connection) ?? '')]
    .filter(([name]) => name)
    .map(([name, [connection]]) => ({
      name,
      at: words.find(({ value }) => stringsOf(value).includes(name))?.site ?? endpoints[0]?.site ?? at,
      pinned: isPinned(connection),
    }));
}

/** Where each branch sets its own command and arguments, their words mean nothing when read as one line. */
function branchesOf(endpoint: Instance): Connection[] {
  const [commands = [], lists = []] = ['command', 'args'].map((name) => optionsOf(fieldOf(endpoint, name)?.value));
  const wordOf = (value: Value | undefined): string => (value && variantsOf(value).map(withHoles)[0]) ?? '';
  return (commands.length > 1 && commands.length === lists.length ? lists : []).map((list, index) => ({
    words: [commands[index], ...(list.kind === 'list' ? list.items.map(({ value }) => value) : [])].map(wordOf),
    urls: [],
    switches: [],
  }));
}

function passesEnviron(endpoint: Instance): boolean {
  return environmentOf(fieldOf(endpoint, 'env')?.value) === 'passed';
}

/** Servers that the code starts with the SDK's own client, and that are no agent's toolset. */
export function plainClientHazards(calls: FrameworkCall[], apps: App[]): Hazard[] {
  const toolsets = apps.flatMap(({ tools }) => tools).flatMap(({ extension }) => extension?.at ?? []);
  return calls
    .filter(({ callee }) => callee.path.endsWith('.stdio_client'))
    .flatMap(({ args }) => optionsOf(argumentAt(args, 0, 'server')?.value))
    .flatMap((endpoint) => (endpoint.kind === 'instance' && passesEnviron(endpoint) ? endpoint.site : []))
    .filter((at) => !toolsets.some(({ path, start }) => path === at.path && start === at.start))
    .map((at) => ({
      kind: 'server-environ',
      at,
      subject: 'env',
      message: 'is handed os.environ, with the API keys in it',
    }));
}

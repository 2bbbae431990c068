import { posix } from 'node:path';
import type { Execution } from '../../../rules/facts';
import { models } from '../../../rules/models';
import type { OperationModel, ServerModel } from '../../../rules/models/schema';
import { matchesGlob } from './catalog';

/** How an MCP server is reached, as far as the code shows it. */
export interface Connection {
  /** The command and its arguments. Empty for a remote server. */
  words: string[];
  urls: string[];
  /** The setting that the URL starts with. */
  setting?: string;
  /** Variables and headers that are set to something true. */
  switches: string[];
  /** The folder that the command starts in, where one is set. */
  folders?: string[];
  /** What the server sees of the environment. An MCP client passes on only a few variables unless it is told to. */
  environment?: Execution['environment'];
}

export function recogniseServer({ words, urls }: Connection, own: ServerModel[]): ServerModel | undefined {
  // Proxies such as mcp-remote carry the real server's URL as an argument.
  const addresses = [...urls, ...words].flatMap((text) => /^https?:\/\/(.+)/.exec(text)?.[1] ?? []);
  const names = words.flatMap((word) => [withoutVersion(word), word.replace(/^.*[\\/]|\.(exe|cmd)$/g, '')]);
  const installed = installedPackage(words);
  return [...own, ...models.servers].find(
    (server) =>
      server.urls.some((url) =>
        addresses.some((address) => address.startsWith(url) && !/^[\w.-]/.test(address.slice(url.length))),
      ) || server.launchedAs.some((name) => name === installed || names.includes(name)),
  );
}

/** The package whose own script Node is started on. */
function installedPackage([program = '', script = '']: string[]): string | undefined {
  if (!/(^|[\\/])node(\.exe)?$/.test(program)) return undefined;
  const path = posix.normalize(script.replaceAll('\\', '/'));
  return /^(?:.*\/)?node_modules\/((?:@[\w.-]+\/)?[\w.-]+)\/[\w./-]+$/.exec(path)?.[1];
}

function withoutVersion(word: string): string {
  return word.replace(/^docker\.io\//, '').replace(/(?<=.)(@|==|>=|~=|\[|:).*$/, '');
}

export function isReadOnly(server: ServerModel, { words, urls, switches }: Connection): boolean {
  const given = [...words.map((word) => word.replace(/[=:]\s*(1|true)$/i, '')), ...switches].map((text) =>
    text.toLowerCase(),
  );
  return server.readOnlyWhen.some((sign) =>
    /^[/?&]/.test(sign) ? [...urls, ...words].some((url) => url.includes(sign)) : given.includes(sign.toLowerCase()),
  );
}

export const PACKAGE_RUNNER = /(^|[\\/])(npx|bunx|pnpx|uvx|pipx|docker|podman)(\.cmd|\.exe)?$/;
/** A package manager's sub-command that does the same. */
const RUNNER_COMMAND = /(^|[\\/])(uv tool|npm(\.cmd)? (exec|x)|(pnpm|yarn)(\.cmd)? dlx|bun(\.exe)? x)$/;
const EXACT_VERSION =
  /(@|==)v?\d+\.\d+\.\d+[\w.+-]*$|@sha256:[\da-f]+$|@[\da-f]{40}$|^[\w./-]+:v?\d+\.\d+\.\d+[\w.-]*$/;

/** The package or image that a runner fetches: its first operand that is no option, sub-command or option's value. */
export function fetchedPackage({ words }: Connection): string | undefined {
  const runner = words.findIndex(
    (word, index) => PACKAGE_RUNNER.test(word) || RUNNER_COMMAND.test(`${words[index - 1] ?? ''} ${word}`),
  );
  const takesValue = /^(-[evpw]|--(env|env-file|volume|mount|name|network|python|with))$/;
  // A `NAME=value` that may have several values is listed once for each, so not all of them follow their option.
  // So is a command that may be one of several runners.
  const isNoOperand = /^-|^run$|^\w+=(?!=)/;
  const name = words.find(
    (word, index) =>
      runner >= 0 &&
      index > runner &&
      !isNoOperand.test(word) &&
      !PACKAGE_RUNNER.test(word) &&
      !takesValue.test(words[index - 1] ?? ''),
  );
  if (name && /^git\+https:\/\/[\w./-]+(@[\w./-]+)?$/.test(name)) return name;
  return name &&
    /^[\w@][\w@./:=<>~!^,*[\]-]*$/.test(name) &&
    !/^(tsx|ts-node|node)$/.test(name) &&
    !name.includes('://')
    ? name
    : undefined;
}

/** A local script is part of the project, so it counts as pinned. */
export function isPinned(connection: Connection): boolean {
  const name = fetchedPackage(connection);
  return name === undefined || EXACT_VERSION.test(name);
}

/** The operations that remain under a filter, each with the names that reach it. */
export function selectOperations(
  operations: OperationModel[],
  filter: string[] | undefined,
): { selected: OperationModel[]; unmatched: string[] } {
  if (!filter) return { selected: operations, unmatched: [] };
  const operationOf = (name: string): OperationModel | undefined =>
    operations.find(({ names }) => names.some((pattern) => matchesGlob(pattern, name)));
  const selected = operations.map((operation) => ({
    ...operation,
    names: filter.filter((name) => operationOf(name) === operation),
  }));
  return {
    selected: selected.filter(({ names }) => names.length > 0),
    unmatched: filter.filter((name) => !operationOf(name)),
  };
}

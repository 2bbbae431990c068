// What a project's sample settings and compose files say about an address that its code leaves open.
import { posix } from 'node:path';
import { parse as parseYaml } from 'yaml';
import { HOLE } from '../python/text';
import { isComposeFile } from '../syntax/file-roles';
import { ancestorsOf } from '../syntax/folders';
import type { Surroundings } from './workspace-servers';

type Files = Pick<Surroundings, 'sources' | 'files' | 'resolver'>;

export const SAMPLE_SETTINGS = ['.env.example', '.env.sample', '.env.template', 'env.example', 'example.env'];
const LOCAL_URL =
  /^https?:\/\/([a-z][\w-]*|host\.docker\.internal|127(?:\.\d+)+|0\.0\.0\.0|\[::1\])(?::(\d+))?(?:\/|$)/i;
const PROXY_IMAGE = /(^|[ /])(nginx(-unprivileged)?|caddy|traefik|haproxy|envoy)([:@\s]|$)/;
const PLACEHOLDER = /your|example\.(com|org)|[<>]|xxx|\.\.\./i;

export interface LocalAddress {
  host: string;
  port: number;
}

/** The URLs that name a host. What is left of a missing setting, such as `None/mcp`, names none. */
export function withHosts(urls: string[]): string[] {
  return urls.filter((url) => /^https?:\/\/[^/:\u{fffc}]/u.test(url) && !/:\u{fffc}/u.test(url));
}

/** Undefined unless every URL is on this machine or a container network, and all have one port. */
export function localAddressOf(urls: string[]): LocalAddress | undefined {
  const found = withHosts(urls).map((url) => LOCAL_URL.exec(url));
  const ports = new Set(found.map((match) => match && Number(match[2] ?? 80)));
  const [port] = ports;
  return port && ports.size === 1 ? { host: found[0]?.[1] ?? '', port } : undefined;
}

/** Where the code gives no host, the nearest sample of the setting that the URL starts with stands for it. */
export function configuredUrls(around: Files, urls: string[], setting: string | undefined, from: string): string[] {
  if (!setting || !/^\w+$/.test(setting) || withHosts(urls).length > 0) return urls;
  const assignment = new RegExp(
    String.raw`^[ \t]*(?:export |ENV |- )?["']?${setting} ?[=:] ?["']?(?:\$\{\w+:?-)?(https?://(?:\$\{\w+\}|[^\s"'}#])+)`,
    'im',
  );
  const value = foldersAbove(around, from)
    .flatMap((folder) => [
      ...[...SAMPLE_SETTINGS, 'Dockerfile'].map((name) => `${folder}/${name}`),
      ...composeFilesIn(around, folder),
    ])
    .map((path) => assignment.exec(around.sources.read(path)?.text ?? '')?.[1]?.replace(/\$\{?\w+\}?/g, HOLE))
    .find((url) => url && !PLACEHOLDER.test(url));
  return value ? urls.flatMap((url) => (url.startsWith(HOLE) ? value + url.slice(1) : [])) : urls;
}

export interface Service {
  /** The port inside the container. */
  port: number;
  /** The folder that it is built from. A pulled image has none. */
  folder?: string;
  /** Its own command, or else its recipe's. */
  command: string;
  /** It passes requests on, so its address says nothing of which server answers. */
  isProxy: boolean;
}

interface ComposedService {
  container_name?: unknown;
  image?: unknown;
  build?: string | { context?: unknown; dockerfile?: unknown };
  command?: unknown;
  ports?: unknown[];
}

/** The compose service that has this name, or publishes this port. */
export function serviceAt(around: Files, { host, port }: LocalAddress, from: string): Service | undefined {
  for (const file of foldersAbove(around, from).flatMap((folder) => composeFilesIn(around, folder)))
    for (const [name, { container_name: container, image, build, command, ports }] of servicesIn(around, file)) {
      const isNamed = [name, container].includes(host);
      const published = new RegExp(String.raw`(?:^|[:-])${port}\}?:(\d+)(?:/tcp)?$`);
      const inner = [ports ?? []].flat().flatMap((each) => published.exec(String(each))?.[1] ?? [])[0];
      if (!isNamed && !(inner && /^localhost$|[.:]/.test(host))) continue;
      const { context = '.', dockerfile = 'Dockerfile' } =
        typeof build === 'string' ? { context: build } : { ...build };
      const folder = build && posix.join(posix.dirname(file), String(context)).replace(/(?<=.)\/$/, '');
      const path = folder && posix.join(folder, String(dockerfile));
      const recipe = path && around.resolver.isInside(path) ? around.sources.read(path)?.text : undefined;
      return {
        port: isNamed ? port : Number(inner),
        folder,
        command: command ? JSON.stringify(command) : (recipe?.match(/^(CMD|ENTRYPOINT)\b.*/gm)?.join(' ') ?? ''),
        isProxy: PROXY_IMAGE.test(recipe?.match(/^FROM .*/gm)?.at(-1) ?? String(image)),
      };
    }
  return undefined;
}

function servicesIn({ sources }: Files, file: string): [string, ComposedService][] {
  try {
    const { services } = parseYaml(sources.read(file)?.text ?? '', { logLevel: 'silent', uniqueKeys: false }) as {
      services: Record<string, ComposedService | null>;
    };
    return Object.entries(services).map(([name, service]) => [name, service ?? {}]);
  } catch {
    // A file that does not parse is no evidence.
    return [];
  }
}

function foldersAbove({ resolver }: Files, file: string): string[] {
  return ancestorsOf(posix.dirname(file)).filter((folder) => resolver.isInside(`${folder}/Dockerfile`));
}

function composeFilesIn({ files }: Files, folder: string): string[] {
  return files.filter((file) => isComposeFile(file) && posix.dirname(file) === folder);
}

/** Those that share the most folders with a file. */
export function nearestTo<Item>(from: string, items: Item[], pathOf: (item: Item) => string): Item[] {
  const within = (folder: string): Item[] => items.filter((item) => pathOf(item).startsWith(`${folder}/`));
  return (
    ancestorsOf(posix.dirname(from))
      .map(within)
      .find(({ length }) => length > 0) ?? items
  );
}

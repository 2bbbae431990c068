// MCP servers that are listed in a JSON file, which the code loads in a way that could not be followed.
import { posix } from 'node:path';
import type { App, Hazard } from '../../../rules/facts';
import { oncePer } from '../collections';
import { unpinnedServer } from '../flow/launched-servers';
import type { Source } from '../syntax/source';

const STARTS_SERVERS = /\b(MCPServerStdio|StdioServerParameters|MultiServerMCPClient)\(|\bMCPClient\.from_/;
const MAX_NESTING = 4;

const unpinnedIn = oncePer(({ path, text }: Source): Hazard[] =>
  commandsIn(parsed(text), 0).flatMap((words) =>
    unpinnedServer(words, { path, start: 0, end: 0 }).map((hazard) => {
      const start = text.lastIndexOf(`"${hazard.subject}"`) + 1;
      return { ...hazard, at: { path, start, end: start + hazard.subject.length } };
    }),
  ),
);

/** Only a file that the code names counts, since editors keep such lists for themselves. */
export function listedServers(sources: Source[], apps: App[], known: Hazard[]): Hazard[] {
  const lists = sources.filter(({ path, text }) => path.endsWith('.json') && text.includes('"command"'));
  const code = lists.length > 0 ? sources.filter(({ path }) => path.endsWith('.py')) : [];
  if (!code.some(({ text }) => STARTS_SERVERS.test(text))) return [];
  const isNamed = ({ path }: Source): boolean =>
    code.some(({ text }) => [`"`, `'`, '/'].some((before) => text.includes(before + posix.basename(path))));
  const followed = [
    ...apps
      .flatMap(({ tools }) => tools)
      .flatMap(({ extension }) => extension?.fetches ?? [])
      .map(({ name }) => name),
    ...known.map(({ subject }) => subject),
  ];
  const listed = lists.filter(isNamed).map(unpinnedIn);
  // Where the code was followed into a list, it also shows which entries go unused.
  return listed.filter((list) => !list.some(({ subject }) => followed.includes(subject))).flat();
}

/** Launches that all take a package's name from one place are mended there, so its toolset's finding is enough. */
export function withoutRepeatedLaunches(hazards: Hazard[], apps: App[], sources: Source[]): Hazard[] {
  const fetched = apps.flatMap(({ tools }) => tools).flatMap(({ extension }) => extension?.fetches ?? []);
  const isWrittenOnce = (name: string): boolean =>
    sources.flatMap(({ text }) => [`"${name}"`, `'${name}'`].flatMap((word) => text.split(word).slice(1))).length === 1;
  return hazards.filter(
    ({ kind, subject }) =>
      kind !== 'unpinned-server' || !fetched.some(({ name }) => name === subject) || !isWrittenOnce(subject),
  );
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function commandsIn(node: unknown, depth: number): string[][] {
  if (typeof node !== 'object' || !node || depth > MAX_NESTING) return [];
  const { command, args, disabled, enabled } = node as Record<string, unknown>;
  if (disabled === true || enabled === false) return [];
  if (typeof command === 'string' && Array.isArray(args)) return [[command, ...args.map(String)]];
  return Object.values(node).flatMap((child) => commandsIn(child, depth + 1));
}

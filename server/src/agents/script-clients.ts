// A client that is given the path of a server's script, and starts it.
import type { Machine } from '../python/machine';
import { HOLE, variantsOf, withHoles } from '../python/text';
import type { Site, Value } from '../python/values';
import type { Source } from '../syntax/source';

const MAKES_CLIENT = /(?:(?<![\w.])|\b(?:fast)?mcp\.)Client(?:Session)?\(\s*([^,)]*)/g;

/** A path that is wholly the developer's. One that starts with a setting may be a URL. */
export function isScript(value: Value): boolean {
  const paths = variantsOf(value).map(withHoles);
  return (
    paths.length > 0 && paths.every((path) => path.endsWith('.py') && !path.includes(HOLE) && !path.includes('://'))
  );
}

/** Other code makes a client for something else, or assigns what holds the path, so a kept client may lead elsewhere. */
export function mayBeRedirected({ host, modules }: Machine, path: Site): boolean {
  const sources = [...modules.values()].map(({ source }) => source);
  const home = sources.find((source) => source?.path === path.path);
  const written = home?.text.slice(path.start, path.end) ?? '';
  const name = /^(?:\w+\.)*(\w+)$/.exec(written)?.[1];
  if (!name && !/^["'][^"']*["']$/.test(written)) return true;
  const assigns = new RegExp(String.raw`\.${name}\b(: ?[^=\n]+)? *=(?!=)|\bglobal .*\b${name}\b|\bsetattr\(`, 'g');
  const redirects = (source: Source): boolean => {
    const isHome = source.path === path.path;
    const allowed = Number(isHome && written.includes('.'));
    const made = [...source.text.matchAll(MAKES_CLIENT)].map(([, given = '']) => given.trim());
    return (
      made.some((given) => given !== written) ||
      (name !== undefined && (made.length > Number(isHome) || (source.text.match(assigns)?.length ?? 0) > allowed))
    );
  };
  return sources.some((source) => host.testText(source, `redirects ${path.path} ${written}`, redirects));
}

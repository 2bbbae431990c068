// A server whose variable is given another before anything uses it, as in code that was pasted together from examples.
import type { Runtime } from '../../../flow/runtime';
import type { Instance } from '../../../python/values';
import { contains, descendants } from '../../../syntax/walk';

export function isReplacedBy({ sources }: Runtime, server: Instance, other: Instance): boolean {
  if (server.site.path !== other.site.path || server.site.start >= other.site.start) return false;
  const body = sources.read(server.site.path)?.module?.body ?? [];
  const [first = -1, second = -1] = [server, other].map(({ site }) => body.findIndex((each) => contains(each, site)));
  const variableAt = (index: number, { site }: Instance): string | undefined => {
    const statement = body[index];
    if (statement?.kind !== 'assign' || statement.value?.start !== site.start) return undefined;
    const [target, ...others] = statement.targets;
    return target?.kind === 'name' && others.length === 0 ? target.id : undefined;
  };
  const name = variableAt(first, server);
  if (!name || name !== variableAt(second, other)) return false;
  // A function that is defined earlier may use it too.
  const mentions = descendants(body.slice(0, second + 1)).filter((node) => node.kind === 'name' && node.id === name);
  const targets = body.flatMap((each) => (each.kind === 'assign' ? each.targets : []));
  return mentions.every((mention) => targets.some((target) => target === mention));
}

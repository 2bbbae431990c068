// A URL that one tool leaves in state, and another requests.
import type { Effect, Tool } from '../../../rules/facts';
import { isDirect } from '../flow/flows';
import { legsOf } from '../flow/summary';
import { taintOf } from '../python/taint';
import { holesOf, type Part, variantsOf, withHoles } from '../python/text';
import type { Value } from '../python/values';

const WRITTEN_HOST = /^https?:\/\/[^/?#\u{fffc}]+([/?#]|$)/u;
const BASE_THEN_PATH = /^(https?:\/\/)?\u{fffc}[/?]/u;

/** The fields of a stored value that are URLs whose host the model does not choose. `''` is the value itself. */
export function fixedHostsIn(value: Value): string[] {
  const fields = value.kind === 'dict' && value.rest.length === 0 ? [...value.entries] : [];
  return [['', { value }] as const, ...fields]
    .filter(([, slot]) => variantsOf(slot.value).every(hasFixedHost))
    .map(([name]) => String(name));
}

function hasFixedHost(parts: Part[]): boolean {
  const [url, [first]] = [withHoles(parts), holesOf(parts)];
  if (WRITTEN_HOST.test(url)) return true;
  const chosen = taintOf(first).filter(({ kind }) => kind === 'model' || kind === 'state' || kind === 'output');
  const isChecked = chosen.every(({ tags }) => tags?.includes('host'));
  return isChecked && (BASE_THEN_PATH.test(url) || (parts.length === 1 && chosen.length > 0));
}

/** A host that the model put in state is as much a way out as one that it gives as an argument. */
export function countStoredUrls(tool: Tool): void {
  const isStored = ({ kind, legs, flows = [] }: Effect): boolean =>
    kind === 'request' && !legs.includes('C') && flows.some((flow) => flow.sink === 'host' && !isDirect(flow));
  if (!tool.effects.some(isStored)) return;
  tool.effects = tool.effects.map((effect) =>
    isStored(effect)
      ? {
          ...effect,
          does: 'fetches any URL that the model has put in state',
          system: 'the web',
          legs: [...new Set([...effect.legs, 'A' as const, 'C' as const])].sort(),
          chosenHost: true,
          steered: true,
          confidence: 'medium',
        }
      : effect,
  );
  tool.legs = [...new Set([...tool.legs, ...legsOf(tool.effects)])].sort();
  tool.unknownLegs = tool.unknownLegs.filter((leg) => !tool.legs.includes(leg));
  tool.operations = tool.operations.map(({ name }) => ({ name, harmless: false }));
}

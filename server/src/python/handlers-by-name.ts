import { variantsOf } from './text';
import type { Instance, Value } from './values';

/** The members that `getattr(self, f"do_{action}")` can mean. None if the name has no fixed start. */
export function methodsMatching({ of, fields }: Instance, name: Value): string[] {
  const starts = variantsOf(name).map(([first]) => (typeof first === 'string' ? first : ''));
  if (!of || of.foreignBases.length > 0 || !starts.every((start) => /[a-z]/i.test(start))) return [];
  const members = new Set([{ fields }, ...of.lineage].flatMap((holder) => [...holder.fields.keys()]));
  return [...members].filter((member) => starts.some((start) => member.startsWith(start)));
}

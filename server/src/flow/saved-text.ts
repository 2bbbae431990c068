// The model's text that a tool saves in a file, and reads back in the same call.
import { argumentAt } from '../python/arguments';
import { isChosen, taintOf } from '../python/taint';
import { variantsOf, withHoles } from '../python/text';
import type { External, Value } from '../python/values';
import { type Observation, readsByOrigin } from './observation';

const savedBy = new WeakMap<Observation, { path: string; text: Value }[]>();

export function noteSavedText(observation: Observation, callee: External, values: Value[]): void {
  const file = fileWrittenBy(callee);
  const path = file && variantsOf(file).map(withHoles).join(' ');
  // Two paths that are all holes need not be the same.
  if (!path || !/\w/.test(path)) return;
  const saved = values.filter((value) => isChosen(value)).map((text) => ({ path, text }));
  savedBy.set(observation, [...(savedBy.get(observation) ?? []), ...saved]);
}

/** What was saved in the files that `value` was read from. */
export function savedTextIn(observation: Observation, value: Value | undefined): Value[] {
  const paths = taintOf(value).map((origin) => readsByOrigin.get(origin)?.target);
  return (savedBy.get(observation) ?? []).filter(({ path }) => paths.includes(path)).map(({ text }) => text);
}

/** What was saved at that path. */
export function savedTextAt(observation: Observation, at: string): Value[] {
  return (savedBy.get(observation) ?? []).filter(({ path }) => path === at).map(({ text }) => text);
}

function fileWrittenBy({ path, text, calls }: External): Value | undefined {
  if (/^pathlib\..*\.write_text$/.test(path)) return text;
  const opening = path === 'builtins.open.write' ? calls[0] : undefined;
  return opening && argumentAt(opening.args, 0, 'file')?.value;
}

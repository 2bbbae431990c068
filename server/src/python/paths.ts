import { posix } from 'node:path';
import { argumentAt } from './arguments';
import { join, mapOptions } from './join';
import { derivedFrom, taintOf } from './taint';
import { concatenate, partsOf } from './text';
import { type Arguments, type BuiltinMethod, constant, type External, type Single, type Value } from './values';

export function joinPath(segments: Value[]): Value {
  const joined = concatenate(segments.flatMap((segment, index) => (index > 0 ? ['/', segment] : [segment])));
  return mapOptions(joined, (option) =>
    option.kind === 'constant' ? constant(posix.normalize(String(option.value))) : option,
  );
}

export function parentPath(path: Value): Value {
  return mapOptions(path, (option) => {
    const [only, ...others] = partsOf(option);
    return typeof only === 'string' && others.length === 0 ? constant(posix.dirname(only)) : derivedFrom(option);
  });
}

export function pathObject(text: Value): External {
  return { kind: 'external', path: 'pathlib.Path', taint: taintOf(text), calls: [], text };
}

/** One that is known only by its annotation has no text. */
export function isPath(value: Single): value is External {
  return value.kind === 'external' && (value.text !== undefined || value.path === 'pathlib.Path');
}

export function childOf(folder: External, name: Value): External {
  const text = joinPath([folder.text ? folder : derivedFrom(folder), name]);
  return { ...folder, text, taint: derivedFrom(folder, name).taint };
}

const ONLY_ON_PATHS = /^((read|write)_(text|bytes)|unlink|iterdir|rglob|expanduser|is_relative_to|relative_to)$/;

/** A method that only paths have shows that a value of unknown type is one. */
export function asPathMethod({ receiver, name }: BuiltinMethod, { positional }: Arguments): External | undefined {
  const isOnPath = ONLY_ON_PATHS.test(name) || (/^(resolve|mkdir|rmdir)$/.test(name) && positional.length === 0);
  return receiver.kind === 'data' && isOnPath ? { ...pathObject(receiver), path: `pathlib.Path.${name}` } : undefined;
}

/** On a path, or on one that a listing gave. */
const MOVES = /^pathlib\.Path\.(replace|((r?glob|iterdir)\.)?rename)$/;

/** A move changes the place that it goes to as well, so a scratch file that is moved into place is a write. */
export function atDestination(callee: External, args: Arguments): External | undefined {
  const target = MOVES.test(callee.path) && argumentAt(args, 0, 'target')?.value;
  return target ? { ...pathObject(target), path: callee.path } : undefined;
}

/** One containment test of several paths. Taken apart, a fixed path among them would pass it with nothing checked. */
export function mergedPathTest(callees: Single[]): External | undefined {
  const tests = callees.filter(isPath).filter(({ path }) => /^pathlib\.Path\.(is_)?relative_to$/.test(path));
  const [first] = tests;
  if (!first || tests.length < callees.length || tests.some(({ path }) => path !== first.path)) return undefined;
  const texts = tests.flatMap(({ text }) => text ?? []);
  const isResolved = texts.every((text) =>
    taintOf(text).every((origin) => origin.kind !== 'model' || origin.tags?.includes('resolved')),
  );
  return isResolved ? { ...pathObject(join(texts)), path: first.path } : undefined;
}

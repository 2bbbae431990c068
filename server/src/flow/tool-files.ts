// A folder of YAML files, each of which names a function for start-up to register.
import { posix } from 'node:path';
import { pathObject } from '../python/paths';
import { type Arguments, constant, type External, type Site, type Value } from '../python/values';
import { candidatesFor, pathsIn, type ProjectFiles } from './project-files';
import type { Runtime } from './runtime';

const YAML_FILES = /^(.*)\/\*(\.ya?ml)$/;
const MAX_FILES = 100;

/** What a listing gives, with `others` for the files that a deployment may add. */
export function listedToolFiles(
  { machine, isStartingUp, files }: ProjectFiles & Pick<Runtime, 'files'>,
  callee: External,
  args: Arguments,
  others: Value,
  site: Site,
): Value | undefined {
  const listing = isStartingUp ? listingOf(callee, args) : undefined;
  if (!listing || !machine.host.testText(machine.frame.scope.module.source, 'picks by YAML', picksByYaml))
    return undefined;
  const filesIn = (folder: string): string[] =>
    files.filter((file) => posix.dirname(file) === folder && listing.endings.includes(posix.extname(file)));
  const found = candidatesFor(`${listing.folder}/.`, site)
    .map(filesIn)
    .find((some) => some.length > 0);
  if (!found || found.length > MAX_FILES) return undefined;
  const known = found.map((file) => ({ value: listing.entry(file), site }));
  return machine.heap.list('list', [...known, { value: others, site, repeated: true }]);
}

interface Listing {
  folder: string;
  endings: string[];
  entry: (file: string) => Value;
}

function listingOf({ path, text }: External, { positional: [first] }: Arguments): Listing | undefined {
  if (!/^(os\.listdir|glob\.glob|pathlib\.Path\.glob)$/.test(path)) return undefined;
  const [given] = pathsIn(first?.value);
  if (given === undefined) return undefined;
  if (path === 'os.listdir')
    return { folder: given, endings: ['.yaml', '.yml'], entry: (file) => constant(posix.basename(file)) };
  const isPath = path.startsWith('pathlib');
  const [, folder, ending] = YAML_FILES.exec(isPath ? `${pathsIn(text)[0] ?? ''}/${given}` : given) ?? [];
  if (!folder || !ending) return undefined;
  return { folder, endings: [ending], entry: (file) => (isPath ? pathObject(constant(file)) : constant(file)) };
}

function picksByYaml({ text }: { text: string }): boolean {
  return /\byaml\.\w*load\(/.test(text) && /\bgetattr\([\w.]+, ?[^"' ]/.test(text);
}

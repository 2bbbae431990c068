// Prompts and settings that an app reads from its own files. A deployment can hold other text, so none is taken as certain.
import { posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { parse as parseYaml } from 'yaml';
import { withKnownField } from '../python/data-fields';
import { join } from '../python/join';
import type { Machine } from '../python/machine';
import { taintOf } from '../python/taint';
import { concatenate } from '../python/text';
import {
  type Arguments,
  constant,
  data,
  type External,
  lastSegment,
  optionsOf,
  type Site,
  type Slot,
  stringsOf,
  type Value,
} from '../python/values';

const READABLE = /\.(md|txt|j2|jinja2?|prompt|sql|json|ya?ml|toml)$/i;
const PROSE = /\.(md|txt|j2|jinja2?|prompt)$/i;
const RENDERS = /^jinja2\..*\b(Template|from_string|get_template)\.render$/;
const TEMPLATE_TAG = /\{\{[^{}]*\}\}|\{%[^{}]*%\}|\{#[^{}]*#\}/;
const FRONT_MATTER = /^\s*(-{3,}|\+{3,})\r?\n[^]*?\n\1\r?\n/;
const IS_PAGE = /<(!doctype|html|body|div|table)\b/i;
const MAX_PROMPT_FILES = 4;
const MAY_HOLD_SECRETS = /token|secret|credential|service.?account|(^|[_.-])(api_?)?keys?\./i;
export const MAX_PROMPT_LENGTH = 64_000;
/** Anything longer is a data set, whose rows say nothing about the agent. */
export const MAX_SETTINGS_VALUES = 500;
const PARSERS: [RegExp, (text: string) => unknown][] = [
  [/^json\.loads?$/, (text): unknown => JSON.parse(text)],
  [/^yaml\.(safe_|full_)?load$/, (text): unknown => parseYaml(text, { logLevel: 'silent', uniqueKeys: false })],
  [/^toml(lib|i)?\.loads?$/, parseToml],
];

export interface ProjectFiles {
  machine: Machine;
  /** The text of a file in the workspace. */
  textOf(path: string): string | undefined;
  /** Later, a tool may have changed what a file of data holds. */
  isStartingUp: boolean;
}

/** What a call gives back when it reads or parses a file of the project. `result` is what it gives otherwise. */
export function withFileContent(
  files: ProjectFiles,
  callee: External,
  args: Arguments,
  result: Value,
  site: Site,
): Value {
  const name = lastSegment(callee.path);
  if (files.isStartingUp && RENDERS.test(callee.path)) return rendered(files, callee, result, site);
  if (files.isStartingUp && /^frontmatter\.loads?$/.test(callee.path)) return post(files, callee, args, result, site);
  if (files.isStartingUp && /^jinja2\..*\.get_source$/.test(callee.path))
    return source(files, callee, args, result, site);
  const parser = files.isStartingUp ? PARSERS.find(([pattern]) => pattern.test(callee.path))?.[1] : undefined;
  const given = args.positional[0]?.value;
  const readsText = name === 'read' || name === 'read_text';
  const texts = readsText ? textsAt(files, callee, site) : parser && given ? textsIn(files, given, site) : [];
  const [text] = texts;
  if (!text) return result;
  const other = data(taintOf(readsText ? result : given));
  if (!parser) return join(texts.map((each) => concatenate([each, other])));
  try {
    return toValue(files.machine, parser(text), other, site, { left: MAX_SETTINGS_VALUES });
  } catch {
    return result;
  }
}

/** A Jinja prompt's own words, with a hole for each tag. Text from every branch is kept. */
function rendered(files: ProjectFiles, { calls }: External, result: Value, site: Site): Value {
  const made = calls.findLast(({ path }) => /^(Template|from_string|get_template)$/.test(lastSegment(path)));
  const given = made?.args.positional[0]?.value;
  if (!made || !given) return result;
  const texts =
    lastSegment(made.path) === 'get_template'
      ? textsNamed(files, templatePaths(calls[0]?.args.keywords.get('loader')?.value, given), site)
      : textsIn(files, given, site);
  if (texts.length === 0 || texts.some((text) => IS_PAGE.test(text))) return result;
  const hole = data(taintOf(result));
  return join(texts.map((text) => concatenate(text.split(TEMPLATE_TAG).flatMap((words) => [words, hole]))));
}

/** A prompt under a block of metadata. `load` takes a path or an open file, and `loads` the text. */
function post(files: ProjectFiles, { path }: External, args: Arguments, result: Value, site: Site): Value {
  const given = args.positional[0]?.value;
  if (!given || result.kind !== 'external') return result;
  const isPath = path.endsWith('.load') && given.kind !== 'external';
  const texts = isPath ? textsNamed(files, pathsIn(given), site) : textsIn(files, given, site);
  if (texts.length === 0) return result;
  const other = data(taintOf(result));
  const content = join(texts.map((text) => concatenate([text.replace(FRONT_MATTER, ''), other])));
  return withKnownField({ ...result }, 'content', content);
}

/** A Jinja loader gives a template's text, its path, and a test of whether it has changed. */
function source(files: ProjectFiles, { calls }: External, args: Arguments, result: Value, site: Site): Value {
  const loader = calls[0]?.args.keywords.get('loader')?.value;
  const paths = templatePaths(loader, args.positional[1]?.value ?? result);
  const texts = textsNamed(files, paths, site);
  if (texts.length === 0) return result;
  const other = data(taintOf(result));
  const items = [join(texts.map((text) => concatenate([text, other]))), join(paths.map(constant)), result];
  return files.machine.heap.list(
    'tuple',
    items.map((value) => ({ value, site })),
  );
}

function templatePaths(loader: Value | undefined, named: Value): string[] {
  if (loader?.kind !== 'external' || lastSegment(loader.path) !== 'FileSystemLoader') return [];
  const args = loader.calls[0]?.args;
  const [folder] = pathsIn((args?.positional[0] ?? args?.keywords.get('searchpath'))?.value);
  const names = stringsOf(named).filter((name) => PROSE.test(name));
  if (folder === undefined) return [];
  return names.map((name) => posix.join(folder, name));
}

export function pathsIn(value: Value | undefined): string[] {
  return optionsOf(value).flatMap((option) => stringsOf(option.kind === 'external' ? option.text : option));
}

function textsIn(files: ProjectFiles, value: Value, site: Site): string[] {
  if (value.kind === 'external') return textsAt(files, value, site);
  return value.kind === 'text' && value.parts.length === 2 && typeof value.parts[0] === 'string'
    ? [value.parts[0]]
    : [];
}

function textsAt(files: ProjectFiles, { path, text, calls }: External, site: Site): string[] {
  if (!/^(pathlib|builtins\.open|io\.open|aiofiles\.open)/.test(path)) return [];
  const named = path.startsWith('pathlib') ? (text ?? calls[0]?.on) : calls[0]?.args.positional[0]?.value;
  return textsNamed(files, pathsIn(named), site);
}

/** Where the code picks among prompt files, each of them. Of settings files, the first stands for the rest. */
function textsNamed(files: ProjectFiles, names: string[], site: Site): string[] {
  const picked = names.slice(0, names.every((name) => PROSE.test(name)) ? MAX_PROMPT_FILES : 1);
  return picked.flatMap((name) => textNamed(files, name, site) ?? []);
}

/** A relative path is tried from each folder above the code, since any of them may be the working folder. */
export function candidatesFor(name: string, site: Site): string[] {
  const folders = site.path.split('/').map((_, index, parts) => parts.slice(0, -index - 1).join('/'));
  return /^([a-z]:)?\//i.test(name) ? [posix.normalize(name)] : folders.map((each) => posix.join(each, name));
}

function textNamed(files: ProjectFiles, name: string, site: Site): string | undefined {
  if (!READABLE.test(name) || MAY_HOLD_SECRETS.test(posix.basename(name))) return undefined;
  const content = candidatesFor(name, site)
    .map((candidate) => files.textOf(candidate))
    .find(Boolean);
  return content && content.length <= MAX_PROMPT_LENGTH ? content : undefined;
}

function toValue(machine: Machine, parsed: unknown, other: Value, site: Site, budget: { left: number }): Value {
  if (--budget.left < 0) throw new RangeError('too many values');
  if (typeof parsed === 'string' || typeof parsed === 'boolean' || typeof parsed === 'number')
    return join([constant(parsed), other]);
  const entries = typeof parsed === 'object' && parsed ? Object.entries(parsed) : [];
  if (entries.length === 0) return other;
  const slots = entries.map(([key, each]): [string, Slot] => [
    key,
    { value: toValue(machine, each, other, site, budget), site },
  ]);
  return Array.isArray(parsed)
    ? machine.heap.list(
        'list',
        slots.map(([, slot]) => slot),
      )
    : machine.heap.dict(slots);
}

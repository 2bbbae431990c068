// Whether the calls that fill a store can be given anything but the project's own literals and files.
import type { LibraryModel } from '../../../../rules/models/schema';
import { closure } from '../../collections';
import { isModelled, libraryAt } from '../../flow/catalog';
import type { Runtime } from '../../flow/runtime';
import type { Site } from '../../python/values';
import { scanImports, type ScannedImport } from '../../syntax/import-scan';
import { nodesAround } from '../../syntax/walk';
import {
  GATHERS_TEXT,
  NAMES_OTHERS_TEXT,
  projectSources,
  projectTexts,
  REACHES_OUT,
  SAVES_FILES,
  TAKES_UPLOADS,
} from './authorship';
import { definedFunctions, functionAround } from './defined-functions';
import { hearsFromOthers } from './deliveries';
import { reachedFrom } from './named-calls';

/** What is read may be picked, or put there, by someone else. */
const READS_ANYTHING =
  /https?:\/\/|\b(argv|argparse|stdin|subprocess|glob|listdir|iterdir|walk|socket|redis|kafka|pika|gradio|chainlit|telegram|discord|slack\w*|gspread)\b|Loader\b|Fetcher|WebSearch|APIWrapper|Search(Run|Results)|Tavily/;
const FETCHES = /\b(requests|httpx)\.(get|post)\(|\burlopen\(|\bimaplib\.|\bfeedparser\.|Loader\(|BeautifulSoup\(/;
const NAMES_THE_STORE = /(^|_)(store|index)$/;

/** Each place in the project where `pattern`, which is global, matches. */
export function fillsMatching(runtime: Runtime, pattern: RegExp): Site[] {
  return projectSources(runtime).flatMap(({ path, text }) =>
    [...text.matchAll(pattern)].map(({ index }) => ({ path, start: index, end: index + 1 })),
  );
}

/** No caller can hand these calls anything, and neither their files nor what those import can fetch anything. */
export function fillOnlyOwnText(runtime: Runtime, fills: Site[]): boolean {
  const { sources, resolver } = runtime;
  const texts = projectTexts(runtime);
  const isOpenToOthers =
    texts.length === 0 ||
    texts.some((text) => TAKES_UPLOADS.test(text) || GATHERS_TEXT.test(text) || SAVES_FILES.test(text)) ||
    definedFunctions(runtime).some(hearsFromOthers);
  if (isOpenToOthers) return false;
  const textOf = (path: string): string => sources.read(path)?.text ?? '';
  const importedBy = (path: string): string[] =>
    scanImports(textOf(path))
      .flatMap(spellingsOf)
      .flatMap((module) => resolver.resolve(path, module, []) ?? [])
      .filter((each) => each.endsWith('.py'));
  const files = closure(
    fills.map(({ path }) => path),
    importedBy,
  );
  const importsFetcher = (path: string): boolean =>
    scanImports(textOf(path))
      .map(spellingsOf)
      .some((names) => !names.some((name) => resolver.resolve(path, name, [])) && mayFetch(names));
  return (
    fills.every((site) => isHandedNothing(runtime, site)) &&
    ![...files].some(importsFetcher) &&
    ![...files].some((path) => [REACHES_OUT, READS_ANYTHING, NAMES_OTHERS_TEXT].some((sign) => sign.test(textOf(path))))
  );
}

function spellingsOf({ module, names }: ScannedImport): string[] {
  return [module, ...names.map((name) => `${module.replace(/\.$/, '')}.${name}`)];
}

/** The import names a library with no model, or the client of a service that others write to. */
function mayFetch(spellings: string[]): boolean {
  // A store's own library has fetchers too, which are known by their names.
  const readsOthers = ({ service, system, calls }: LibraryModel): boolean =>
    service !== undefined || (!/^(a document store)?$/.test(system) && calls.some(({ legs }) => legs.includes('A')));
  return (
    !spellings.some((name) => isModelled(name)) || spellings.flatMap((name) => libraryAt(name) ?? []).some(readsOthers)
  );
}

/** A webhook or a form for others' text leads to one of these calls, or the function that makes it also fetches. */
export function mayFillWithOthersText(runtime: Runtime, fills: Site[]): boolean {
  const fillers = fills.flatMap((site) => functionAround(runtime, site) ?? []);
  if (fillers.length === 0) return false;
  const handled = reachedFrom(runtime, definedFunctions(runtime).filter(hearsFromOthers));
  return (
    fillers.some((each) => handled.includes(each)) ||
    reachedFrom(runtime, fillers).some(({ text }) => FETCHES.test(text))
  );
}

function isHandedNothing({ sources }: Runtime, site: Site): boolean {
  const module = sources.read(site.path)?.module;
  return (
    module !== undefined &&
    nodesAround(module.body, site).every(
      (node) => node.kind !== 'function' || node.parameters.every(({ name }) => NAMES_THE_STORE.test(name)),
    )
  );
}

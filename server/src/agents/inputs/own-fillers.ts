// Whether the calls that fill a store can be given anything but the project's own literals and files.
import { closure } from '../../collections';
import type { Runtime } from '../../flow/runtime';
import type { Site } from '../../python/values';
import { scanImports } from '../../syntax/import-scan';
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
  /https?:\/\/|\b(argv|argparse|stdin|subprocess|glob|listdir|iterdir|walk|socket|redis|kafka|pika|gradio|chainlit|telegram|discord|slack\w*|gspread)\b|Loader\b|Fetcher|WebSearch/;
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
      .flatMap(({ module, names }) => [module, ...names.map((name) => `${module.replace(/\.$/, '')}.${name}`)])
      .flatMap((module) => resolver.resolve(path, module, []) ?? [])
      .filter((each) => each.endsWith('.py'));
  const files = closure(
    fills.map(({ path }) => path),
    importedBy,
  );
  return (
    fills.every((site) => isHandedNothing(runtime, site)) &&
    ![...files].some((path) => [REACHES_OUT, READS_ANYTHING, NAMES_OTHERS_TEXT].some((sign) => sign.test(textOf(path))))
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

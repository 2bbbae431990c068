// Documents that callers upload or post, followed by the names of functions to the code that indexes them.
import { oncePer } from '../../collections';
import { wordsIn } from '../../flow/purposes';
import type { Runtime } from '../../flow/runtime';
import type { Source } from '../../syntax/source';
import { lastName } from '../../syntax/walk';
import { CallsByName, RUNS_AGENT } from '../web/calls-by-name';
import { codeAt, type Definition, definitionsIn, isPosted, routesIn, type WebRoute } from '../web/web-routes';
import { isRecordingOrPhoto, projectHas, projectSources, TAKES_UPLOADS } from './authorship';

const MAX_CALLS_TO_STORE = 3;
const ADDS_DOCUMENTS =
  /\b(documents?|docs?|knowledge|kb|ingest|index|embed|upsert|texts?|articles?|learn|teach|faqs?)\b/;
const ONLY_READS = /\b(search|query|ask|chat|retrieve|answer|delete|remove|clear|reset)\b/;
const TEXT_FIELD = '(texts?|(page_)?contents?|documents?|docs|chunks|answer)';
const READS_REQUEST = /\brequest\.(get_json|json|form|data|POST)\b/;
const FOLDER_IN_PATH = /["'/](\w+)(\/\{|\/?["'](?!\s*[,/]\s*f?["']))/g;
const LISTS_FOLDER = /listdir|glob\(|iterdir|\bwalk\(|Directory\w+\(/;
/** A bare file box offers a download, unless it has an upload event. */
const TAKES_FILES = new RegExp(String.raw`${TAKES_UPLOADS.source}|\bgr\.Files?\((?=[^]{0,2000}\.upload\()`);
const WRITES_FILE = /["']wb["']|\.write_bytes\(|\.save\(/;

export const projectCalls = oncePer((runtime: Runtime) => new CallsByName(projectSources(runtime)));

const mayTakeDocuments = oncePer(
  (source: Source): boolean => TAKES_FILES.test(source.text) || routesIn(source).some(mayAddDocuments),
);

/** The code that handles what a caller sent. A route that is only named for documents may be given just a path or a flag. */
export const documentHandling = oncePer((runtime: Runtime): Record<'sure' | 'possible', Definition[]> => {
  const sources = projectHas(runtime, mayTakeDocuments) ? projectSources(runtime) : [];
  const takers = sources.flatMap(uploadTakersIn);
  const routes = sources.flatMap(routesIn).filter(mayAddDocuments);
  const readers = takers.flatMap((taker) => readersOfFolder(runtime, taker));
  return {
    sure: calledBy(runtime, [...takers, ...readers, ...routes.filter(takesText)]),
    possible: calledBy(runtime, routes),
  };
});

/**
 * Not through classes, variables and an agent's builder, which would lead to every method and tool.
 * A function with no parameters can find a document only if it was saved.
 */
function calledBy(runtime: Runtime, starts: Definition[]): Definition[] {
  return starts.flatMap((start) => {
    const isSaved = WRITES_FILE.test(start.text) || LISTS_FOLDER.test(start.text);
    const mayGetIt = ({ node, text }: Definition): boolean =>
      node.kind === 'function' &&
      !/\btools ?=/.test(text) &&
      (isSaved || node.parameters.some(({ name }) => name !== 'self'));
    return projectCalls(runtime).reach([start], MAX_CALLS_TO_STORE, mayGetIt);
  });
}

function takesDocuments(code: string): boolean {
  const index = code.search(TAKES_FILES);
  return index >= 0 && !isRecordingOrPhoto(code, index);
}

/** A page takes its upload in one statement, and those that name its variable handle it. */
function uploadTakersIn(source: Source): Definition[] {
  if (!TAKES_FILES.test(source.text)) return [];
  const statements = (source.module?.body ?? [])
    .filter(({ kind }) => kind !== 'function' && kind !== 'class')
    .map((node) => ({ source, name: '', node, text: codeAt(source, node) }));
  const held = statements.flatMap(({ node, text }) =>
    node.kind === 'assign' && takesDocuments(text) ? (/^\w+/.exec(text) ?? []) : [],
  );
  return [
    ...definitionsIn(source).filter(({ node, text }) => node.kind === 'function' && takesDocuments(text)),
    ...statements.filter(({ text }) => takesDocuments(text) || text.split(/\W+/).some((name) => held.includes(name))),
  ];
}

function mayAddDocuments(route: WebRoute): boolean {
  const { address, name, node, text } = route;
  const words = [address, name].flatMap(wordsIn).join(' ');
  return (
    isPosted(route) &&
    ADDS_DOCUMENTS.test(words) &&
    !ONLY_READS.test(words) &&
    !RUNS_AGENT.test(text) &&
    (READS_REQUEST.test(text) || node.parameters.some((each) => !/^(self|background|force|db$)/.test(each.name)))
  );
}

function takesText({ address, node, text }: WebRoute): boolean {
  const given = node.parameters
    .filter(({ annotation }) => !annotation || !/^(bool|int)$/.test(lastName(annotation) ?? ''))
    .map(({ name }) => name);
  const reads = [
    String.raw`(?<!\])(\[|\.get\()["']${TEXT_FIELD}["']`,
    ...given.map((name) => String.raw`\b${name}\.${TEXT_FIELD}\b`),
  ];
  return (
    !/\badmin\b/.test(address) &&
    (given.some((name) => new RegExp(`^${TEXT_FIELD}$`).test(name)) || new RegExp(reads.join('|')).test(text))
  );
}

/** A watcher or a script may index the folder that an upload is saved in. */
function readersOfFolder(runtime: Runtime, taker: Definition): Definition[] {
  if (!WRITES_FILE.test(taker.text) || /\b(remove|unlink|tempfile)\b/.test(taker.text)) return [];
  const folders = foldersNamedBy(runtime, taker);
  if (folders.length === 0) return [];
  return projectSources(runtime)
    .filter(({ text }) => folders.some((folder) => text.includes(folder)))
    .flatMap(definitionsIn)
    .filter(({ node, text }) => node.kind === 'function' && LISTS_FOLDER.test(text))
    .filter((each) => foldersNamedBy(runtime, each).some((folder) => folders.includes(folder)))
    .flatMap((lister) => [
      lister,
      ...definitionsIn(lister.source).filter(
        ({ node, text }) => node.kind === 'function' && text.includes(`${lister.name}(`),
      ),
    ]);
}

/** The last part of each path that it opens or lists, or that a constant of its holds. */
function foldersNamedBy(runtime: Runtime, user: Definition): string[] {
  const constants = projectCalls(runtime)
    .reach([user], 1, ({ node, name }) => node.kind === 'assign' && /(dir(ectory)?|folder|path)$/i.test(name))
    .slice(1)
    .map(({ text }) => text);
  const paths = user.text.match(/(?<=\b(open|save|join|Path|listdir|walk|Directory\w+)\()f?["'][^"'\n]+["']/g) ?? [];
  return [...constants, ...paths].flatMap((text) => [...text.matchAll(FOLDER_IN_PATH)].at(-1)?.[1] ?? []);
}

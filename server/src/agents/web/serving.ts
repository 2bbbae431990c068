// Whether the objects behind a run are shared by many callers.
import type { FrameworkCall } from '../../flow/observation';
import type { Runtime } from '../../flow/runtime';
import { DATA, optionsOf, type Site, type Slot, type Value } from '../../python/values';
import type { FunctionDef } from '../../syntax/ast';
import type { Sources } from '../../syntax/source';
import { descendants, type SyntaxNode } from '../../syntax/walk';

/** These call their handlers by registration, which no decorator need show. */
export const SERVES =
  /^(import|from) (gradio|chainlit|slack_bolt|telegram|telebot|aiogram|discord|linebot|a2a\.server|functions_framework|firebase_functions|django\.http|rest_framework)\b|\bwebsockets\.serve\(|\bbackground_tasks\.add_task\(/m;
const GENERATES_ID = /\b(uuid[14]|token_(hex|urlsafe))\(/;
const USES_STREAMLIT = /^(import|from) streamlit\b/m;

/** Streamlit gives each visitor objects of their own, unless they are cached or `outlivesVisit` holds for the page. */
export function servesMany(
  sources: Sources,
  { inHandler, site, trace }: FrameworkCall,
  outlivesVisit: (text: string, path: string) => boolean,
): boolean {
  return (
    inHandler ||
    [site, ...trace.map(({ at }) => at)].some(({ path }) => {
      const text = sources.read(path)?.text ?? '';
      return (
        SERVES.test(text) ||
        (USES_STREAMLIT.test(text) && (/\bcache_resource\b/.test(text) || outlivesVisit(text, path)))
      );
    })
  );
}

/** A literal, a setting, or an id that was generated once at start-up. A field of a request's model is none of these. */
export function isSameForEveryCaller({ exports, sources }: Runtime, { value, site }: Slot): boolean {
  const given = optionsOf(value).filter(
    (option) => !(option.kind === 'data' && /^[A-Z\d_]+$/.test(option.setting ?? '')),
  );
  if (given.length <= 1 && given.every(({ kind }) => kind === 'constant')) return true;
  const isRunPerVisit = (path: string): boolean => USES_STREAMLIT.test(sources.read(path)?.text ?? '');
  const source = sources.read(site.path);
  const isInModulesAssignment =
    isGenerated(source?.text ?? '', site) &&
    source?.module?.body.some(({ kind, start, end }) => kind === 'assign' && start <= site.start && site.end <= end);
  if (isInModulesAssignment) return !isRunPerVisit(site.path);
  return (
    value !== DATA &&
    value.kind !== 'unknown' &&
    [...exports].some(([path, variables]) => [...variables.values()].includes(value) && !isRunPerVisit(path))
  );
}

/** The code there makes an id, or names a variable of the module that holds one. */
function isGenerated(text: string, { start, end }: Site): boolean {
  const written = text.slice(start, end);
  const name = /(\w+)\)?$/.exec(written)?.[1];
  return GENERATES_ID.test(name ? (new RegExp(`^${name} ?=.*`, 'm').exec(text)?.[0] ?? '') : written);
}

/** The modules that hold an object in a variable, or in a field of one, and so make it only once. */
function modulesKeeping({ exports }: Runtime, kept: Value): string[] {
  const holds = (value: Value): boolean =>
    value === kept || (value.kind === 'instance' && [...value.fields.values()].some((slot) => slot.value === kept));
  return [...exports].flatMap(([path, variables]) => ([...variables.values()].some(holds) ? [path] : []));
}

/** Whether one object serves every caller of a run. Streamlit runs a page anew for each visitor, but imports a module once. */
export function sharesObject(runtime: Runtime, run: FrameworkCall, kept: Value): boolean {
  const modules = modulesKeeping(runtime, kept);
  const isImported = modules.some((path) => !USES_STREAMLIT.test(runtime.sources.read(path)?.text ?? ''));
  return isImported && servesMany(runtime.sources, run, () => true);
}

/** Whether the function that leads to a run also makes this object, for itself alone. */
export function isMadePerCall(sources: Sources, { site, trace }: FrameworkCall, made: Site): boolean {
  const body = sources.read(made.path)?.module?.body ?? [];
  const around = ({ path, start, end }: Site): SyntaxNode[] =>
    path === made.path
      ? descendants(body.filter((each) => each.start <= start && end <= each.end)).filter(
          (node) => node.start <= start && end <= node.end,
        )
      : [];
  const functionAt = (at: Site): FunctionDef | undefined =>
    around(at)
      .filter((node) => node.kind === 'function')
      .sort((a, b) => b.start - a.start)[0];
  const maker = functionAt(made);
  if (!maker || ![site, ...trace.map(({ at }) => at)].some((at) => functionAt(at) === maker)) return false;
  const isKept = (node: SyntaxNode): boolean =>
    node.kind === 'if' || (node.kind === 'assign' && node.targets.some(({ kind }) => kind !== 'name'));
  return (
    !descendants(maker.body).some(({ kind }) => kind === 'global') &&
    !around(made).some((node) => node.start > maker.start && isKept(node))
  );
}

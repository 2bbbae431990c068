// The objects that outlast a visit, because a module holds them.
import { posix } from 'node:path';
import { closure, oncePer } from '../../collections';
import type { Runtime } from '../../flow/runtime';
import type { Instance, Site, Value } from '../../python/values';
import type { Source } from '../../syntax/source';
import { nodesAround } from '../../syntax/walk';
import { codeAt } from './web-routes';

/** Streamlit runs a page anew for each visitor, but imports a module once. */
export function isRunPerVisit(source: Source | undefined): boolean {
  return /^(import|from) streamlit\b/m.test(source?.text ?? '');
}

/** What is filed under a key that varies, as in `bots[session_id]`, is one caller's own. */
export const keptObjects = oncePer(({ machine }: Runtime): Set<Value> => {
  const modules = [...machine.modules.values()];
  // A helper may import Streamlit only for its secrets.
  const isImported = (path: string): boolean => {
    const name = posix.basename(path, '.py').replace(/\W/g, '.');
    const statement = new RegExp(String.raw`^(from|import) ([\w.]*\.)?${name}\b`, 'm');
    return (
      name !== 'streamlit' && modules.some(({ source }) => source?.path !== path && statement.test(source?.text ?? ''))
    );
  };
  const variables = modules.flatMap(({ path, source, scope }) =>
    isRunPerVisit(source) && !isImported(path) ? [] : [...scope.variables.values()],
  );
  return closure(variables, (value) => {
    if (value.kind === 'union') return value.options;
    if (value.kind === 'dict') return [...value.entries.values()].map((slot) => slot.value);
    return value.kind === 'instance' || value.kind === 'class'
      ? [...value.fields.values()].map((slot) => slot.value)
      : [];
  });
});

/** The kept objects of the project's own classes, less those that only a script's main block makes. */
export const keptInstances = oncePer((runtime: Runtime): Instance[] => {
  const isInMainBlock = (site: Site): boolean => {
    const source = runtime.sources.read(site.path);
    const [top] = nodesAround(source?.module?.body ?? [], site);
    return source !== undefined && top?.kind === 'if' && codeAt(source, top.test).includes('__name__');
  };
  return [...keptObjects(runtime)]
    .filter((value) => value.kind === 'instance')
    .filter(({ of, site }) => of && !isInMainBlock(site));
});

// A factory's tools depend on what it is given, so a caller whose import cannot be followed leaves its agents open.
import type { App, Note } from '../../../rules/facts';
import { closure } from '../collections';
import type { ClassDef, FunctionDef } from '../syntax/ast';
import type { ScannedImport } from '../syntax/import-scan';
import type { Source, Sources } from '../syntax/source';
import { contains, descendants } from '../syntax/walk';
import { calledNames } from './discovery';

/** An import that leads nowhere, though it ends in the name of the file `target`. */
export interface LostImport extends ScannedImport {
  importer: string;
  target: string;
}

type Definition = FunctionDef | ClassDef;

export function lostCallersOf(app: App, imports: LostImport[], files: string[], sources: Sources): Note[] {
  if (imports.length === 0 || app.server) return [];
  const definitions = files.flatMap((path) =>
    (sources.read(path)?.module?.body ?? []).flatMap((node) =>
      node.kind === 'function' || node.kind === 'class' ? [{ path, node }] : [],
    ),
  );
  const buildsAgent = (start: (typeof definitions)[number]): boolean =>
    [...closure([start], (caller) => definitions.filter(({ node }) => calledNames(caller.node).has(node.name)))].some(
      ({ path, node }) => app.agents.some(({ at }) => at.path === path && contains(node, at)),
    );
  return imports.flatMap(({ importer, target, module, names }) => {
    const source = sources.read(importer);
    const text = source?.text ?? '';
    const isUsed = (name: string): boolean => names.includes(name) || text.includes(`${name}(`);
    const factory = definitions.find(
      (each) => each.path === target && takesArguments(each.node) && isUsed(each.node.name) && buildsAgent(each),
    );
    if (!factory || (source && isOnlyInDocstrings(source, module))) return [];
    const start = Math.max(0, text.indexOf(module));
    const message = `the module '${module}' was not found, so what its importer gives '${factory.node.name}' is not known`;
    return { message, at: { path: importer, start, end: start + module.length } };
  });
}

/** The scan for imports also finds those in an example of use. */
function isOnlyInDocstrings({ text, module }: Source, imported: string): boolean {
  const docstrings = descendants(module?.body ?? []).filter(
    (node) => node.kind === 'expression' && node.value.kind === 'literal',
  );
  const mentions = text.matchAll(new RegExp(`(?<![\\w.])${imported.replace(/[.*]/g, '\\$&')}(?!\\w)`, 'g'));
  return [...mentions].every(({ index }) => docstrings.some((each) => contains(each, { start: index, end: index })));
}

function takesArguments(node: Definition): boolean {
  return node.kind === 'class'
    ? node.body.some((each) => each.kind === 'function' && each.name === '__init__' && each.parameters.length > 1)
    : node.parameters.length > 0;
}

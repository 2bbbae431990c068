// Whether code that goes through a list of tools may leave some of them out.
import type { Runtime } from '../flow/runtime';
import { anyModulePasses } from '../python/module-texts';
import type { Site } from '../python/values';
import type { Expr, Range } from '../syntax/ast';
import type { Source } from '../syntax/source';
import { contains, descendants, lastName, nodesAround, type SyntaxNode } from '../syntax/walk';

const COLLECTS = /^(append|extend|insert|add|remove|pop)$/;

/** By the look of the code alone, so it errs towards yes. */
export function mayPickAmongTools({ machine }: Runtime): boolean {
  return anyModulePasses(machine, 'picks tools', picksTools);
}

/** The tool that is collected at `site` has passed a test of its name. One that only shuts some out does not count. */
export function isPickedByName({ sources }: Runtime, site: Site): boolean {
  const source = sources.read(site.path);
  const around = nodesAround(source?.module?.body ?? [], site);
  const loop = around.findLast(({ kind }) => kind === 'for' || kind === 'comprehension');
  const tool = loop?.kind === 'comprehension' ? loop.element : around.at(-1);
  if (!source || !loop || tool?.kind !== 'name') return false;
  const isName = (node: SyntaxNode): boolean =>
    node.kind === 'attribute' && node.name === 'name' && lastName(node.object) === tool.id;
  const aliases = descendants([loop]).flatMap((node) =>
    node.kind === 'assign' && node.value && descendants([node.value]).some(isName) ? node.targets.map(lastName) : [],
  );
  const admits = (test: Expr): boolean =>
    !/\bnot\b|!=/.test(source.text.slice(test.start, test.end)) &&
    descendants([test]).some((node) => isName(node) || (node.kind === 'name' && aliases.includes(node.id)));
  return around.slice(around.indexOf(loop)).some((node) => {
    if (node.kind === 'comprehension') return node.clauses.some((each) => 'test' in each && admits(each.test));
    return node.kind === 'if' && node.body.some((each) => contains(each, site)) && admits(node.test);
  });
}

function picksTools({ text, module }: Source): boolean {
  const speaksOfTools = ({ start, end }: Range): boolean => /tool(?!_?call)/i.test(text.slice(start, end));
  return descendants(module?.body ?? []).some((node) => {
    if (node.kind === 'comprehension') return node.clauses.some((each) => 'test' in each) && speaksOfTools(node);
    if (node.kind === 'call') return lastName(node.callee) === 'filter' && speaksOfTools(node);
    if (node.kind === 'subscript')
      return speaksOfTools(node.object) && /tools|map|name/i.test(lastName(node.object) ?? '');
    if (node.kind !== 'for' || ![node.target, node.iterable].some(speaksOfTools)) return false;
    return descendants(node.body).some((each) => each.kind === 'if' && descendants([each]).some(keepsOrSkips));
  });
}

function keepsOrSkips(node: SyntaxNode): boolean {
  if (node.kind === 'call') return COLLECTS.test(lastName(node.callee) ?? '');
  if (node.kind === 'assign')
    return node.targets.some(({ kind }) => kind === 'subscript') && node.value?.kind !== 'collection';
  return /^(continue|break|yield|augment|return)$/.test(node.kind);
}

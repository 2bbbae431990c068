// Whether code that goes through a list of tools may leave some of them out.
import type { Runtime } from '../flow/runtime';
import type { Range } from '../syntax/ast';
import type { Source } from '../syntax/source';
import { descendants, lastName, type SyntaxNode } from '../syntax/walk';

const COLLECTS = /^(append|extend|insert|add|remove|pop)$/;

/** By the look of the code alone, so it errs towards yes. */
export function mayPickAmongTools({ machine }: Runtime): boolean {
  return [...machine.modules.values()].some(({ source }) => machine.host.testText(source, 'picks tools', picksTools));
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

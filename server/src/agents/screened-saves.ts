// Saves to long-term memory that cannot carry what a tool read: the app checks the text, or saves before any tool runs.
import type { Hazard } from '../../../rules/facts';
import type { Expr, FunctionDef, Stmt } from '../syntax/ast';
import type { Source } from '../syntax/source';
import { contains, descendants, lastName, nodesAround, type SyntaxNode } from '../syntax/walk';

const JUDGES_TEXT = /safe|inject|suspicious|malicious|moderat|guardrail|instruction|poison/i;
const LEAVES = new Set(['continue', 'return', 'raise']);

export function isScreenedSave({ kind, at }: Hazard, sources: Source[]): boolean {
  const source = kind === 'memory-save' ? sources.find(({ path }) => path === at.path) : undefined;
  const around = nodesAround(source?.module?.body ?? [], at);
  const [saver, save] = [around.findLast((node) => node.kind === 'function'), around.at(-1)];
  if (!source || !saver || !save) return false;
  return isChecked(save, saver) || savesIncomingMessage(saver, source, sources);
}

/** A check of something that is saved decides whether the save is reached. */
function isChecked(save: SyntaxNode, saver: FunctionDef): boolean {
  const namesIn = (nodes: SyntaxNode[]): string[] =>
    descendants(nodes).flatMap((node) => (node.kind === 'name' ? [node.id] : []));
  const saved = namesIn(save.kind === 'call' ? save.args.map(({ value }) => value) : []);
  const judges = (test: Expr): boolean =>
    descendants([test]).some(
      (node) =>
        node.kind === 'call' &&
        JUDGES_TEXT.test(lastName(node.callee) ?? '') &&
        namesIn(node.args.map(({ value }) => value)).some((name) => saved.includes(name)),
    );
  const leaves = (body: Stmt[]): boolean => LEAVES.has(body.at(-1)?.kind ?? '');
  return descendants(saver.body).some(
    (node) =>
      node.kind === 'if' &&
      judges(node.test) &&
      (contains(node, save) || (node.end <= save.start && leaves(node.body))),
  );
}

/** A node that only the start leads to, and that reads only the newest message, sees the user's own words. */
function savesIncomingMessage(saver: FunctionDef, { text }: Source, sources: Source[]): boolean {
  const reads = [...text.slice(saver.start, saver.end).matchAll(/(?:\[["']messages["']\]|\.messages\b)(\[-1\])?/g)];
  if (reads.length === 0 || reads.some(([, newest]) => !newest)) return false;
  const adds = new RegExp(String.raw`\.add_node\(\s*(?:["']([\w-]+)["'],\s*)?(?:\w+\.)?${saver.name}\s*[,)]`);
  return sources.some(({ text: graph }) => {
    const added = adds.exec(graph);
    if (!added) return false;
    const node = `["']${added[1] ?? saver.name}["']`;
    const others = graph
      .replace(adds, '')
      .replace(new RegExp(String.raw`\.add_(conditional_)?edges?\(\s*${node}`, 'g'), '');
    const fromStart = new RegExp(String.raw`(\(\s*START,\s*|set_entry_point\(\s*)${node}`);
    return fromStart.test(others) && !new RegExp(node).test(others.replace(fromStart, ''));
  });
}

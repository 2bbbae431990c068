// A Python page that asks the app's own server for a reply and draws it as HTML. This goes by names.
import type { Expr, Range, Stmt } from '../../syntax/ast';
import { childNodes, descendants, lastName, type SyntaxNode } from '../../syntax/walk';
import { rendersHtml } from './history';

export const NAMES_OWN_SERVER = /\/\/(localhost|127\.0\.0\.1|backend|api)\b[:/"']|\bBACKEND_\w*URL\b/;
const HTTP_CLIENT = /^(requests|httpx|client|session)$/;
const REPLY_FIELD = /^(\w+_)?(response|reply|answer|output|report)$/;
const CLEANS = /escape|saniti[sz]e|clean|^(bleach|nh3)$/i;
const ABOUT_THE_REQUEST = /error|detail|status|id$|html/;

function isProse(field: string | undefined): boolean {
  return field !== undefined && !ABOUT_THE_REQUEST.test(field);
}

export function fetchedRepliesAsMarkup(body: Stmt[]): Range[] {
  const nodes = descendants(body).sort((a, b) => a.start - b.start);
  const isPost = (node: SyntaxNode): boolean =>
    node.kind === 'call' &&
    node.callee.kind === 'attribute' &&
    node.callee.name === 'post' &&
    HTTP_CLIENT.test(lastName(node.callee.object) ?? '');
  const askers = nodes.flatMap((node) =>
    node.kind === 'function' && descendants(node.body).some(isPost) ? [node.name] : [],
  );
  // The page's own helpers pass an answer on, unless they clean it.
  const reshapers = nodes.flatMap((node) =>
    node.kind === 'function' &&
    ![node.name, ...descendants(node.body).map(lastName)].some((name) => CLEANS.test(name ?? ''))
      ? [node.name]
      : [],
  );
  const [answers, fields] = [new Set<string>(), new Map<string, string>()];

  const isAnswer = (node: Expr): boolean => {
    if (node.kind !== 'call') return node.kind === 'name' && answers.has(node.id);
    const { callee } = node;
    if (callee.kind === 'name')
      return (
        askers.includes(callee.id) || (reshapers.includes(callee.id) && node.args.some(({ value }) => isAnswer(value)))
      );
    return isPost(node) || (callee.kind === 'attribute' && callee.name === 'json' && isAnswer(callee.object));
  };
  const fieldIn = (node: Expr | undefined): string | undefined => {
    const keyOf = (holder: Expr, key: Expr | undefined): string | undefined =>
      key?.kind === 'literal' && isAnswer(holder) ? String(key.value) : undefined;
    if (node?.kind === 'subscript') return keyOf(node.object, node.index);
    if (node?.kind === 'call' && node.callee.kind === 'attribute' && node.callee.name === 'get')
      return keyOf(node.callee.object, node.args[0]?.value);
    return node?.kind === 'name' ? fields.get(node.id) : undefined;
  };
  // A field that is drawn on its own is prose, whatever it is called. Inside markup it may be a count or a label.
  const isReply = (node: Expr): boolean =>
    node.kind === 'template'
      ? (childNodes(node) as Expr[]).some((part) => REPLY_FIELD.test(fieldIn(part) ?? ''))
      : isProse(fieldIn(node));

  const found: Range[] = [];
  for (const node of nodes) {
    if (node.kind === 'call' && rendersHtml(node) && node.args[0] && isReply(node.args[0].value))
      found.push({ start: node.start, end: node.end });
    if (node.kind !== 'assign' || !node.value || node.targets[0]?.kind !== 'name') continue;
    const [{ id }, field, holdsAnswer] = [node.targets[0], fieldIn(node.value), isAnswer(node.value)];
    if (holdsAnswer) answers.add(id);
    else answers.delete(id);
    if (field) fields.set(id, field);
    else fields.delete(id);
  }
  return found;
}

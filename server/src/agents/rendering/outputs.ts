// A page whose handler returns a reply to an HTML component. The library makes that call, so this goes by names.
import type { Call, Expr, FunctionDef, Range, Stmt } from '../../syntax/ast';
import { childNodes, descendants, lastName } from '../../syntax/walk';
import { markupKeptBy, TEXT_FIELD } from './reply-text';

const REGISTERS = /^(click|submit|change|then|success|load|Interface)$/;
const RUNS = /^(a?invoke|a?stream|run(_sync|_async|_streamed)?)$/;
const RUNNER = /agent|runner|graph|executor|workflow|chain|llm/i;
const MAX_CALL_DEPTH = 2;

/** The components that are given a reply. */
export function repliesInHtmlOutputs(body: Stmt[]): Range[] {
  const nodes = descendants(body);
  const functions = nodes.filter((node): node is FunctionDef => node.kind === 'function');
  const functionNamed = (node: Expr | undefined): FunctionDef | undefined =>
    node && functions.find(({ name }) => name === lastName(node));
  const isHtml = (node: Expr | undefined): node is Call => node?.kind === 'call' && lastName(node.callee) === 'HTML';
  const components = new Map(
    nodes.flatMap((node) =>
      node.kind === 'assign' && node.targets[0] && isHtml(node.value) ? [[lastName(node.targets[0]), node.value]] : [],
    ),
  );

  /** The places in a function's results that hold a reply, when the variables in `held` do. */
  const repliesOf = (definition: FunctionDef, held: Set<string>, depth: number): Set<number> => {
    const isReply = (node: Expr): boolean => {
      const pending = [node];
      for (let part = pending.pop(); part; part = pending.pop()) {
        if (part.kind === 'name' && held.has(part.id)) return true;
        if (part.kind === 'call' && (isRun(part) || returnsReply(part))) return true;
        pending.push(...carriedBy(part));
      }
      return false;
    };
    const returnsReply = ({ callee, args }: Call): boolean => {
      const called = depth < MAX_CALL_DEPTH && functionNamed(callee);
      if (!called) return false;
      const parameters = called.parameters.filter(({ name }) => name !== 'self');
      const passed = args.flatMap(({ name, value }, at) =>
        isReply(value) ? (name ?? parameters[at]?.name ?? []) : [],
      );
      return repliesOf(called, new Set(passed), depth + 1).has(0);
    };
    const places = new Set<number>();
    for (const node of descendants(definition.body)) {
      const hold = (target: Expr | undefined, value: Expr | undefined): void => {
        if (target?.kind === 'name' && value && isReply(value)) held.add(target.id);
      };
      if (node.kind === 'assign') hold(node.targets[0], node.value);
      if (node.kind === 'augment') hold(node.target, node.value);
      if (node.kind === 'for') hold(node.target, node.iterable);
      if (node.kind === 'return' || node.kind === 'yield')
        for (const [index, item] of itemsOf(node.value).entries()) if (isReply(item)) places.add(index);
    }
    return places;
  };

  const found = nodes.flatMap((node) => {
    if (node.kind !== 'call' || !REGISTERS.test(lastName(node.callee) ?? '')) return [];
    const argument = (position: number, keyword: string): Expr | undefined =>
      node.args.find(({ name }, index) => (name ? name === keyword : index === position))?.value;
    const handler = functionNamed(argument(0, 'fn'));
    const outputs = itemsOf(argument(2, 'outputs')).map((each) =>
      isHtml(each) ? each : components.get(lastName(each)),
    );
    if (!handler || !outputs.some(Boolean)) return [];
    return [...repliesOf(handler, new Set(), 0)].flatMap((index) => outputs[index] ?? []);
  });
  return [...new Set(found)].map(({ start, end }) => ({ start, end }));
}

function isRun({ callee }: Call): boolean {
  return callee.kind === 'attribute' && RUNS.test(callee.name) && RUNNER.test(lastName(callee.object) ?? '');
}

function itemsOf(node: Expr | undefined): Expr[] {
  return node?.kind === 'collection' ? node.items : node ? [node] : [];
}

/** The parts of an expression whose text is still in its value. */
function carriedBy(node: Expr): Expr[] {
  switch (node.kind) {
    case 'template':
    case 'binary':
    case 'boolean':
    case 'await':
      return childNodes(node) as Expr[];
    case 'conditional':
      return [node.then, node.otherwise];
    case 'attribute':
      return TEXT_FIELD.test(node.name) ? [node.object] : [];
    case 'subscript':
      return node.index.kind === 'literal' && typeof node.index.value === 'string' && !TEXT_FIELD.test(node.index.value)
        ? []
        : [node.object];
    case 'call': {
      const [{ callee }, key] = [node, node.args[0]?.value];
      if (callee.kind !== 'attribute' || callee.name !== 'get') return markupKeptBy(node);
      return key?.kind === 'literal' && TEXT_FIELD.test(String(key.value)) ? [callee.object] : [];
    }
    default:
      return [];
  }
}

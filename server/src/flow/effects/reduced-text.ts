// Text that the code turns into numbers, dates or a yes or no before a model can see it.
// Origins can be lost on the way to a result, so their absence proves nothing. Every use of the value is looked at instead.
import { oncePer } from '../../collections';
import type { Frame, Machine } from '../../python/machine';
import { PLAIN_METHODS } from '../../python/methods';
import type { FunctionValue, Site } from '../../python/values';
import type { Call, Expr, FunctionDef } from '../../syntax/ast';
import { childNodes, descendants, lastName, nodesAround, type SyntaxNode } from '../../syntax/walk';
import type { EffectDraft } from '../library-call';

const MAX_CALLS_FOLLOWED = 4;
const GIVES_FIGURE = /^(int|float|len|round|Decimal|strptime|fromisoformat|isoparse|(utc)?fromtimestamp)$/;
const KEEPS_TEXT = /^(str|list|tuple|set|sorted|reversed|enumerate|sum|min|max|loads)$/;
const GIVES_CONTENT = /^(execute|read|text|raise_for_status)$/;
const ONLY_LOOKS = /^(print|bool|isinstance)$/;
const MAKES_UP_IDS = /^(a music service|a chat service|Slack|Gmail|Google Drive|Google Calendar)$/;
const SEES_LOCALS = /^(locals|vars|eval|exec)$/;

/** One call of a function, with what becomes of a value that it returns. */
interface Visit {
  running: FunctionValue;
  depth: number;
  names: Set<string>;
  isResultContained(): boolean;
}

interface Walk {
  machine: Machine;
  /** A call that fills its client or a file leaves its own result unused, which is no reduction. */
  isReduced: boolean;
  /** A record's `id` is among what is kept. */
  keepsId: boolean;
  /** The text was parsed or put into a dict, so an `id` need not be the service's. */
  isReshaped: boolean;
}

/** Takes leg A from a read at `site` of which only figures are kept. Its other legs stay. */
export function withoutReducedText(machine: Machine, draft: EffectDraft, system: string, site: Site): EffectDraft {
  const { kind, legs, unknownLegs = [], steered, execution } = draft;
  if (![...legs, ...unknownLegs].includes('A') || !['request', 'service'].includes(kind)) return draft;
  // A browser's page outlasts the call that opened it.
  if (execution || system === 'a browser') return draft;
  const walk = { machine, isReduced: false, keepsId: false, isReshaped: false };
  if (!isContainedIn(walk, machine.frame, site) || !walk.isReduced) return draft;
  // A failed conversion quotes its text, which a host that the developer did not pick can arrange.
  const mayBeQuoted = steered === true || draft.system === 'the web';
  // An account's service makes up its ids. Elsewhere an author may pick one, as in a feed or a package index.
  const mayBeWritten = walk.keepsId && !(kind === 'service' && !walk.isReshaped && MAKES_UP_IDS.test(system));
  return {
    ...draft,
    legs: legs.filter((leg) => leg !== 'A'),
    unknownLegs: [...unknownLegs.filter((leg) => leg !== 'A'), ...(mayBeQuoted || mayBeWritten ? ['A' as const] : [])],
    // Nothing comes back to be judged by its path.
    resource: undefined,
    target: undefined,
  };
}

/** For the expression at `site` in a running function. `called` is the function that it must call by name. */
function isContainedIn(walk: Walk, frame: Frame | undefined, site: Site | undefined, called?: string): boolean {
  // A comprehension has a frame of its own.
  if (frame && !frame.running) return isContainedIn(walk, frame.caller, site, called);
  const running = frame?.running;
  if (!running || site?.path !== running.scope.module.path) return false;
  const node = nodesAround(running.definition.body, site).at(-1);
  if (node?.kind !== 'call' && node?.kind !== 'attribute') return false;
  if (called && (node.kind !== 'call' || lastName(node.callee) !== called)) return false;
  const isResultContained = (): boolean =>
    running.definition.decorators.length === 0 &&
    isContainedIn(walk, frame.caller, frame.callSite, running.definition.name);
  return isContained(walk, { running, depth: 0, names: new Set(), isResultContained }, node);
}

/** Whether no text can leave by way of `node`, which holds some. */
function isContained(walk: Walk, visit: Visit, node: SyntaxNode): boolean {
  const { parents, nested } = outlineOf(visit.running.definition);
  const user = parents.get(node);
  if (!user || nested.has(node)) return false;
  const passesOn = (): boolean => isContained(walk, visit, user);
  const binds = (target: Expr | undefined): boolean => !target || target === node || isBound(walk, visit, target);
  walk.isReshaped ||=
    user.kind === 'dict' ||
    (user.kind === 'comprehension' && user.key !== undefined) ||
    (user.kind === 'call' && /^(loads|json)$/.test(lastName(user.callee) ?? ''));
  switch (user.kind) {
    case 'attribute':
    case 'await':
    case 'binary':
    case 'boolean':
    case 'collection':
    case 'dict':
    case 'template':
      return passesOn();
    case 'subscript':
      return user.object === node && (takesId(walk, user.index) || passesOn());
    case 'conditional':
      return user.test === node || passesOn();
    case 'compare':
      walk.isReduced ||= user.operator === 'in' && user.right === node;
      return true;
    case 'expression':
    case 'if':
    case 'while':
    case 'not':
      return true;
    case 'assign':
      return user.value !== node || user.targets.every(binds);
    case 'for':
      return binds(user.target);
    case 'with':
      return user.items.every(({ value, target }) => value !== node || binds(target));
    case 'comprehension':
      return user.element === node || user.key === node
        ? passesOn()
        : user.clauses.every((clause) => 'test' in clause || clause.iterable !== node || binds(clause.target));
    case 'call':
      if (user.callee !== node) return isContainedByCall(walk, visit, user, node);
      if (lastName(node) === 'get' && user.args.length === 1 && takesId(walk, user.args[0]?.value)) return true;
      return isPlainMethod(node) && passesOn();
    case 'return':
      return visit.isResultContained();
    default:
      return false;
  }
}

function takesId(walk: Walk, key: Expr | undefined): boolean {
  if (key?.kind !== 'literal' || key.value !== 'id') return false;
  walk.isReduced = walk.keepsId = true;
  return true;
}

function isPlainMethod(callee: Expr): boolean {
  return callee.kind === 'attribute' && (PLAIN_METHODS.has(callee.name) || GIVES_CONTENT.test(callee.name));
}

function isContainedByCall(walk: Walk, visit: Visit, call: Call, argument: SyntaxNode): boolean {
  const { callee, args } = call;
  const name = lastName(callee) ?? '';
  const own = callee.kind === 'name' ? visit.running.scope.module.scope.variables.get(name) : undefined;
  const isResultContained = (): boolean => isContained(walk, visit, call);
  if (own?.kind === 'function') {
    const { parameters, decorators } = own.definition;
    if (visit.depth >= MAX_CALLS_FOLLOWED || decorators.length > 0 || own.supplied) return false;
    if ([...args, ...parameters].some(({ star }) => star)) return false;
    // An edit to it must make this tool run again.
    walk.machine.host.onCall(own);
    const index = args.findIndex(({ value }) => value === argument);
    const parameter = args[index]?.name ?? parameters[index]?.name;
    const inner = { running: own, depth: visit.depth + 1, names: new Set<string>(), isResultContained };
    return parameter !== undefined && isNameContained(walk, inner, parameter);
  }
  if (GIVES_FIGURE.test(name)) return (walk.isReduced = true);
  if (KEEPS_TEXT.test(name)) return args.length === 1 && isResultContained();
  if (callee.kind === 'name') return ONLY_LOOKS.test(name) && args.every((each) => each.name !== 'file');
  if (callee.kind !== 'attribute') return false;
  // As in `row.get("time", row.get("date"))`.
  if (name === 'get') return args[1]?.value === argument && !args[1].name && isResultContained();
  return /^(debug|info|warning|error)$/.test(name) && /^_?log(ger|ging)?$/i.test(lastName(callee.object) ?? '');
}

function isBound(walk: Walk, visit: Visit, target: Expr): boolean {
  if (target.kind === 'collection') return target.items.every((item) => isBound(walk, visit, item));
  return target.kind === 'name' && isNameContained(walk, visit, target.id);
}

function isNameContained(walk: Walk, visit: Visit, name: string): boolean {
  if (visit.names.has(name)) return true;
  visit.names.add(name);
  return outlineOf(visit.running.definition).nodes.every((node) => {
    if (node.kind === 'global' || node.kind === 'nonlocal') return !node.names.includes(name);
    if (node.kind !== 'name') return true;
    if (SEES_LOCALS.test(node.id)) return false;
    return node.id !== name || isContained(walk, visit, node);
  });
}

const outlineOf = oncePer(({ body }: FunctionDef) => {
  const nodes = descendants(body);
  const inner = nodes.filter(({ kind }) => kind === 'function' || kind === 'lambda' || kind === 'class');
  return {
    nodes,
    parents: new Map(nodes.flatMap((node) => childNodes(node).map((child) => [child, node] as const))),
    nested: new Set(descendants(inner)),
  };
});

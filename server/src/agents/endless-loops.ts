// A loop in the app's own code that calls a model until the model's answer ends it.
import type { Hazard } from '../../../rules/facts';
import { oncePer } from '../collections';
import type { Expr, StmtOf } from '../syntax/ast';
import type { Source } from '../syntax/source';
import { contains, descendants, lastName, nodesAround, type SyntaxNode } from '../syntax/walk';

const ASKS_MODEL =
  /(llm|model|runnable|chain|agent|graph)\w*\.a?invoke$|\bRunner\.run(_sync)?$|\.(completions|messages|responses)\.create$|\.generate_content$/i;
/** Something other than the model sets the pace: a person, a queue or a clock. */
const WAITS =
  /input$|user|human|^ask|_ask$|read_?line|prompt$|recv|receive|listen|interrupt|confirm|approv|sleep|wait|^(time|monotonic|next)$/i;
const COUNTS = /count|attempt|retr(y|ies)|iteration|max|limit|budget/i;
const MEASURES = /step|turn|round|token|cost/i;
/** Its methods give the next job, or raise once enough is spent. */
const KEEPS_PACE = /queue|jobs|inbox|budget|limiter|quota/i;
const NAMES_HISTORY = /messages|msgs|history|conversation|context|memory/i;
const ONLY_CONVERTS = /^(to_\w+|copy|strip|lower|items|values|dict|model_dump\w*|print)$/;
const TESTS_LENGTH = /^len\(\w+\) ?>=? ?[^0 ]/;
const DEADLINE = /^(timeout(_at)?|fail_after|move_on_after)$/;

export const endlessLoopsIn = oncePer(({ path, text, module }: Source): Hazard[] => {
  if (!path.endsWith('.py') || !/\bwhile (True|1):/.test(text)) return [];
  return descendants(module?.body ?? []).flatMap((loop): Hazard[] => {
    if (loop.kind !== 'while' || loop.test.kind !== 'literal' || !loop.test.value || !onlyModelEnds(loop, text))
      return [];
    if (nodesAround(module?.body ?? [], loop).some(hasDeadline)) return [];
    const at = { path, start: loop.start, end: loop.test.end };
    return [
      { kind: 'endless-loop', at, subject: 'while', message: 'calls a model again until its answer ends the loop' },
    ];
  });
});

function onlyModelEnds(loop: StmtOf<'while'>, text: string): boolean {
  const nodes = descendants(loop.body);
  const answers = answersIn(nodes, text);
  if (answers.size === 0 || nodes.some((node) => isPaced(node) || counts(node, text)) || takesNewWork(nodes, text))
    return false;
  const exits = nodes
    .filter(isExit)
    .map((exit) => ({ exit, around: nodesAround(loop.body, exit) }))
    .filter(({ exit, around }) => !around.some((node) => keepsInside(node, exit)));
  const testsAnswer = (node: SyntaxNode): boolean =>
    node.kind === 'if' && namesIn(node.test).some((name) => answers.has(name));
  const capped = (node: SyntaxNode): boolean => node.kind === 'if' && mayCap(node.test, answers, text);
  return exits.length > 0 && exits.every(({ around }) => around.some(testsAnswer) && !around.some(capped));
}

function isPaced(node: SyntaxNode): boolean {
  if (node.kind === 'call') {
    const receiver = node.callee.kind === 'attribute' ? lastName(node.callee.object) : undefined;
    // `to_thread(input)` waits for a person, as does a run that is resumed with an answer.
    const takesAnswer = node.args.some(
      ({ name, value }, index) =>
        name === 'resume' || (index === 0 && lastName(value) === 'input' && lastName(node.callee) === 'to_thread'),
    );
    // Dropping an old message, or a dict's key, takes no job.
    const takesJob =
      lastName(node.callee) === 'pop' &&
      !NAMES_HISTORY.test(receiver ?? '') &&
      node.args.every(({ value }) => isNumber(value));
    return takesAnswer || takesJob || WAITS.test(lastName(node.callee) ?? '') || KEEPS_PACE.test(receiver ?? '');
  }
  return node.kind === 'yield' || (node.kind === 'attribute' && node.name === 'interruptions');
}

function counts(node: SyntaxNode, text: string): boolean {
  if (node.kind === 'augment') return isNumber(node.value);
  if (node.kind === 'assign') return descendants(node.value ? [node.value] : []).some(isStep);
  if (node.kind !== 'if' && node.kind !== 'assert') return false;
  // The count may be a field of the answer, as in `state["steps"] >= 5`. A test that only trims something ends nothing.
  const ends = node.kind === 'assert' || descendants([node]).some(isExit);
  const testsCount = (each: SyntaxNode): boolean =>
    each.kind === 'compare' &&
    /^[<>]/.test(each.operator) &&
    [COUNTS, MEASURES].some((words) => words.test(text.slice(each.start, each.end)));
  return (
    (ends && descendants([node]).some(testsCount)) ||
    (node.kind === 'if' && namesIn(node.test).some((name) => COUNTS.test(name)))
  );
}

function isStep(node: SyntaxNode): boolean {
  return node.kind === 'binary' && /^[+-]$/.test(node.operator) && node.left.kind === 'name' && isNumber(node.right);
}

function isNumber(value: Expr): boolean {
  return value.kind === 'literal' && typeof value.value === 'number';
}

function isExit({ kind }: SyntaxNode): boolean {
  return kind === 'break' || kind === 'return' || kind === 'raise';
}

/** A call with no arguments before the model's, such as `queue.get()`, fetches the next job or charges a budget. */
function takesNewWork(nodes: SyntaxNode[], text: string): boolean {
  const asked = nodes.find((node) => asksModel(node, text));
  return nodes.some(
    (node) =>
      node.kind === 'call' &&
      node.args.length === 0 &&
      node.end <= (asked?.end ?? 0) &&
      !ONLY_CONVERTS.test(lastName(node.callee) ?? ''),
  );
}

/** One of the reasons to leave is not the answer, or is the length of the conversation. */
function mayCap(test: Expr, answers: Set<string>, text: string): boolean {
  if (test.kind === 'boolean' && test.operator === 'or')
    return [test.left, test.right].some((each) => mayCap(each, answers, text));
  return !namesIn(test).some((name) => answers.has(name)) || TESTS_LENGTH.test(text.slice(test.start, test.end));
}

function asksModel(node: SyntaxNode, text: string): boolean {
  if (node.kind !== 'call') return false;
  return ASKS_MODEL.test(text.slice(Math.max(node.callee.start, node.callee.end - 80), node.callee.end));
}

function hasDeadline(node: SyntaxNode): boolean {
  return node.kind === 'with' && node.items.some(({ value }) => namesIn(value).some((name) => DEADLINE.test(name)));
}

/** An inner function or loop takes the exit for itself. One on a failure caps no calls that succeed. */
function keepsInside(node: SyntaxNode, exit: SyntaxNode): boolean {
  if (node.kind === 'try') return node.handlers.some(({ body }) => body.some((each) => contains(each, exit)));
  return node.kind === 'function' || (exit.kind === 'break' && (node.kind === 'for' || node.kind === 'while'));
}

/** The variables that hold a model's answer, or something made from it. */
function answersIn(nodes: SyntaxNode[], text: string): Set<string> {
  const answers = new Set<string>();
  const isAnswer = (node: SyntaxNode): boolean =>
    asksModel(node, text) || (node.kind === 'name' && answers.has(node.id));
  for (const node of nodes)
    if (node.kind === 'assign' && node.value && descendants([node.value]).some(isAnswer))
      for (const target of node.targets) if (target.kind === 'name') answers.add(target.id);
  return answers;
}

function namesIn(test: Expr): string[] {
  return descendants([test]).flatMap((node) => lastName(node) ?? []);
}

// When a function that calls itself has been followed far enough.
import { valuesOf } from './arguments';
import { addChecks, type Checks, isProtective } from './checks';
import { MAX_ROUNDS_TO_FIXED_POINT } from './limits';
import type { Frame, Machine } from './machine';
import { computedFrom, taintOf, taintSignature } from './taint';
import { type Arguments, type FunctionValue, NEVER, type Value } from './values';

/** For each running call, the calls of its own function that it has finished. */
const finishedBy = new WeakMap<Frame, { args: Arguments; checks: Checks; result: Value }[]>();

/** Gives what `run` does, unless following the call again would show nothing new. */
export function unlessSettled(machine: Machine, callee: FunctionValue, args: Arguments, run: () => Value): Value {
  const running = runningCalls(machine.frame, callee);
  const [caller] = running;
  if (!caller) return run();
  // With no arguments it gives what the level above does, and the first level is seen to use that.
  if (hasSettled(running, args))
    return valuesOf(args).length === 0 ? NEVER : { ...computedFrom(...valuesOf(args)), opaque: true };
  // A walk over a tree calls itself once for each shape that a child may have.
  const { checks } = machine;
  const finished = finishedBy.get(caller) ?? [];
  const twin = finished.find(
    (each) => areAlike(each.args, args) && addChecks(checks, each.checks.filter(isProtective)) === checks,
  );
  if (twin) return twin.result;
  const result = run();
  finishedBy.set(caller, [...finished, { args, checks, result }]);
  return result;
}

/** One level of recursion shows every branch. Deeper levels matter only while they bring new origins to a parameter. */
function hasSettled(running: Frame[], args: Arguments): boolean {
  if (running.length < 2) return false;
  const signature = taintSignature(valuesOf(args));
  return (
    running.length >= MAX_ROUNDS_TO_FIXED_POINT ||
    running.some((frame) => frame.args && taintSignature(valuesOf(frame.args)) === signature)
  );
}

/** Innermost first. */
function runningCalls(top: Frame, { definition, scope, supplied }: FunctionValue): Frame[] {
  const calls: Frame[] = [];
  for (let frame: Frame | undefined = top; frame; frame = frame.caller) {
    const { running, args } = frame;
    if (args && running?.definition === definition && (running.scope === scope || supplied)) calls.push(frame);
  }
  return calls;
}

function areAlike(some: Arguments, others: Arguments): boolean {
  const [first, second] = [valuesOf(some), valuesOf(others)];
  return (
    [...some.keywords.keys()].join() === [...others.keywords.keys()].join() &&
    first.length === second.length &&
    first.every((value, index) => isAlike(value, second[index]))
  );
}

/** The same value, or two of which nothing is known but the same origins. */
function isAlike(value: Value, other: Value | undefined): boolean {
  if (value === other) return true;
  const isLost = (each: Value): boolean => each.kind === 'unknown' || (each.kind === 'data' && each.opaque === true);
  const isShapeless = (each: Value): boolean => each.kind === 'unknown' || each.kind === 'data';
  if (!other || !isShapeless(value) || !isShapeless(other) || isLost(value) !== isLost(other)) return false;
  const [origins, others] = [taintOf(value), taintOf(other)];
  return origins.length === others.length && origins.every((origin) => others.includes(origin));
}

// When a function that calls itself has been followed far enough.
import type { FunctionDef } from '../syntax/ast';
import { oncePerStatement } from '../syntax/moved';
import { descendants, nodesAround } from '../syntax/walk';
import { valuesOf } from './arguments';
import { addChecks, type Checks, isProtective } from './checks';
import { MAX_ROUNDS_TO_FIXED_POINT } from './limits';
import type { Frame, Machine } from './machine';
import { hasNews, type Moment, momentOf } from './news';
import { computedFrom, taintOf, taintSignature } from './taint';
import { type Arguments, DATA, type FunctionValue, NEVER, NONE, type Site, type Slot, type Value } from './values';

/** For each running call, the calls of its own function that it has finished. */
const finishedBy = new WeakMap<Frame, { args: Arguments; checks: Checks; result: Value }[]>();

/** A call of a function that gives nothing back. */
interface Lap {
  callee: FunctionValue;
  args: Arguments;
  site: Site;
  checks: Checks;
  since: Moment;
  /** It, or an earlier one from the same caller, led to another call of the same function. */
  cameRound?: boolean;
}

/** For each running call, the last one that it made of each such function. */
const lapsFrom = new WeakMap<Frame, Map<FunctionDef, Lap>>();

/** Gives what `run` does, unless following the call again would show nothing new. */
export function unlessSettled(
  machine: Machine,
  callee: FunctionValue,
  args: Arguments,
  site: Site,
  run: () => Value,
): Value {
  const running = runningCalls(machine.frame, callee);
  if (!givesNothing(callee.definition)) return unlessDeepEnough(machine, running, args, run);
  const lap = { callee, args, site, checks: machine.checks, since: momentOf(machine.heap) };
  if (goesRoundAgain(machine, lap, running)) return NONE;
  const laps = lapsFrom.get(machine.frame) ?? new Map<FunctionDef, Lap>();
  const cameRound = laps.get(callee.definition)?.cameRound;
  lapsFrom.set(machine.frame, laps.set(callee.definition, { ...lap, cameRound }));
  return unlessDeepEnough(machine, running, args, run);
}

/** Only two levels are followed, so a count that changes between them may reach any value, as the last of some retries does. */
export function withOpenCounts(machine: Machine, callee: FunctionValue, args: Arguments): Arguments {
  const isNumber = (value: Value): boolean => value.kind === 'constant' && typeof value.value === 'number';
  const outer = valuesOf(args).some(isNumber) ? runningCalls(machine.frame, callee)[0]?.args : undefined;
  if (!outer) return args;
  const opened = <Given extends Slot>(slot: Given, before: Slot | undefined): Given =>
    isNumber(slot.value) && !isAlike(slot.value, before?.value) ? { ...slot, value: DATA } : slot;
  return {
    ...args,
    positional: args.positional.map((slot, index) => opened(slot, outer.positional[index])),
    keywords: new Map([...args.keywords].map(([name, slot]) => [name, opened(slot, outer.keywords.get(name))])),
  };
}

/** Connect starts a heartbeat, which reconnects: once a lap leaves nothing new behind, the next would do just the same. */
function goesRoundAgain(machine: Machine, { callee, args, checks }: Lap, [inner]: Frame[]): boolean {
  const outer = inner?.caller && lapsFrom.get(inner.caller)?.get(callee.definition);
  if (outer) outer.cameRound = true;
  const isRepeated = (lap: Lap | undefined): boolean =>
    lap?.cameRound === true &&
    lap.callee.scope === callee.scope &&
    areAlike(lap.args, args) &&
    addChecks(checks, lap.checks.filter(isProtective)) === checks &&
    !hasNews(machine.heap, lap.since);
  const last = lapsFrom.get(machine.frame)?.get(callee.definition);
  return isRepeated(outer) || (last?.cameRound === true && isWrittenCall(machine.frame, last.site) && isRepeated(last));
}

/** Any other call may have been made only to see what it assigns, with its effects left uncounted. */
function isWrittenCall({ running }: Frame, site: Site): boolean {
  return nodesAround(running?.definition.body ?? [], site).some(
    ({ kind, start, end }) => kind === 'call' && start === site.start && end === site.end,
  );
}

const givesNothing = oncePerStatement(
  ({ body }: FunctionDef): boolean =>
    !descendants(body).some(
      (node) => node.kind.startsWith('yield') || (node.kind === 'return' && node.value !== undefined),
    ),
);

function unlessDeepEnough(machine: Machine, running: Frame[], args: Arguments, run: () => Value): Value {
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
  if (value.kind === 'constant' && other?.kind === 'constant') return value.value === other.value;
  const isLost = (each: Value): boolean => each.kind === 'unknown' || (each.kind === 'data' && each.opaque === true);
  const isShapeless = (each: Value): boolean => each.kind === 'unknown' || each.kind === 'data';
  if (!other || !isShapeless(value) || !isShapeless(other) || isLost(value) !== isLost(other)) return false;
  const [origins, others] = [taintOf(value), taintOf(other)];
  return origins.length === others.length && origins.every((origin) => others.includes(origin));
}

import type { Comprehension, StmtOf } from '../syntax/ast';
import { branch, choose, resumeFrom, snapshot } from './branches';
import {
  addChecks,
  type Check,
  type Checks,
  checksWhen,
  commonChecks,
  isProtective,
  withFilterOutcomes,
} from './checks';
import { truthOf } from './conditions';
import { filteredElement, marksIn } from './character-filters';
import { isExact, itemsOf, store } from './containers';
import { join } from './join';
import { MAX_ROUNDS_TO_FIXED_POINT, MAX_UNROLLED_ITEMS } from './limits';
import type { Frame, Machine } from './machine';
import { noteLoopOver } from './split-parts';
import { hasOrigin, isChosen, taintSignature } from './taint';
import { subjects } from './validation';
import { DATA, literalsOf, optionsOf, type Site, type Slot, type Value } from './values';
import { assign } from './variables';

/** Loops nested deeper than this get one pass, or the work would double with each level. */
const MAX_REPEATED_DEPTH = 2;
const MAX_VAGUE_ITEMS = 2;
/** The second pass over an item sees what the first one left. */
const MAX_PASSES_PER_ITEM = 2;

export function runLoop(machine: Machine, loop: StmtOf<'for' | 'while'>): boolean {
  const { frame, heap } = machine;
  const outer = frame.loopExits;
  const exits: NonNullable<Frame['loopExits']> = { break: [], continue: [] };
  const pass = (): boolean => {
    const ends = heap.keepingCertainty(() => machine.execute(loop.body)) ? [snapshot(machine)] : [];
    if (exits.break.length > 0) heap.loseCertainty();
    return resumeFrom(machine, [...ends, ...exits.continue.splice(0)]);
  };
  frame.loopExits = exits;
  machine.loopDepth++;
  try {
    const finishes = loop.kind === 'for' ? runFor(machine, loop, pass) : runWhile(machine, loop, pass);
    frame.loopExits = outer;
    const ends = finishes && machine.execute(loop.otherwise) ? [snapshot(machine)] : [];
    return resumeFrom(machine, [...ends, ...exits.break]);
  } finally {
    frame.loopExits = outer;
    machine.loopDepth--;
  }
}

function runFor(machine: Machine, loop: StmtOf<'for'>, pass: () => boolean): boolean {
  for (const slot of iterations(machine, machine.evaluate(loop.iterable), loop.iterable)) {
    const once = (): boolean => (assign(machine, loop.target, slot), pass());
    if (slot.repeated) repeat(machine, once);
    else if (slot.optional) branch(machine, [once, () => true]);
    else if (!once()) return false;
  }
  return true;
}

function runWhile(machine: Machine, loop: StmtOf<'while'>, pass: () => boolean): boolean {
  repeat(machine, () => truthOf(machine, machine.evaluate(loop.test)) !== false && pass());
  return loop.test.kind !== 'literal' || !loop.test.value;
}

/** Runs a body any number of times: once, and again while that changes what it starts from. */
function repeat(machine: Machine, once: () => boolean): void {
  const before = snapshot(machine).variables;
  let passed = machine.checks;
  branch(machine, [
    () => {
      const goesOn = once();
      if (goesOn) passed = machine.checks;
      return goesOn;
    },
    () => true,
  ]);
  // A loop that rejects bad elements has checked them all, even if there were none.
  machine.checks = addChecks(machine.checks, passed.filter(isProtective));
  const { variables } = machine.frame.scope;
  const changed = [...variables].filter(([name, value]) => before.has(name) && before.get(name) !== value);
  for (const [name, value] of changed) {
    if (literalsOf(value)?.some((literal) => typeof literal === 'number')) variables.set(name, join([value, DATA]));
  }
  if (changed.length === 0 || machine.loopDepth > MAX_REPEATED_DEPTH) return;
  const carried = (): string =>
    taintSignature([...before.keys()].map((name) => machine.frame.scope.variables.get(name) ?? DATA));
  for (let round = 1, last = carried(); round < MAX_ROUNDS_TO_FIXED_POINT; round++) {
    branch(machine, [once, () => true]);
    const next = carried();
    if (next === last) break;
    last = next;
  }
}

/** Loops in loops multiply, and it is better to blur their items than never to reach the code after them. */
function* iterations(machine: Machine, iterable: Value, range: { start: number; end: number }): Generator<Slot> {
  const site = machine.site(range);
  const items = distinctItems(machine, iterable, site);
  const { budget, host } = machine;
  const [start, made] = [budget.takenByRun, host.instances.length];
  for (const [index, slot] of items.entries()) {
    // Items that each make an agent or a tool stay apart.
    if (host.instances.length === made && budget.mustHurry(range, start) && index < items.length - 1) {
      yield asOne(items.slice(index), site);
      return;
    }
    yield slot;
  }
}

function asOne(slots: Slot[], site: Site): Slot {
  return { value: join(slots.map(({ value }) => value)), site, repeated: true };
}

function distinctItems(machine: Machine, iterable: Value, site: Site): Slot[] {
  const items = marksIn(iterable, site) ?? withoutRepeats(itemsOf(machine, iterable, site));
  noteLoopOver(iterable, items);
  if (items.length > MAX_UNROLLED_ITEMS) return [asOne(items, site)];
  // A list filled by a loop has an entry for each path and round, and the next loop would multiply them again.
  const vague = new Set(items.filter((slot) => !isExact(slot) && isVague(slot.value)));
  const [first] = vague;
  if (vague.size <= MAX_VAGUE_ITEMS) return items;
  return items.flatMap((slot) => (slot === first ? [asOne([...vague], site)] : vague.has(slot) ? [] : [slot]));
}

/** Lists that are filtered, sliced and put together again hold each item once for every way that it may have come. */
function withoutRepeats(items: Slot[]): Slot[] {
  const [optional, repeated] = [new Map<Value, number>(), new Map<Value, number>()];
  return items.filter((slot) => {
    if (isExact(slot)) return true;
    const passes = slot.repeated ? repeated : optional;
    const earlier = passes.get(slot.value) ?? 0;
    passes.set(slot.value, earlier + 1);
    return earlier < MAX_PASSES_PER_ITEM;
  });
}

/** Data, or a record of what was read or chosen, which a pass of its own would show nothing more about. */
function isVague(value: Value): boolean {
  return optionsOf(value).every(
    (option) =>
      option.kind === 'data' ||
      (['dict', 'text', 'external'].includes(option.kind) &&
        !holdsFunction(option) &&
        (hasOrigin(option, 'read') || isChosen(option))),
  );
}

function holdsFunction(record: Value): boolean {
  const slots = record.kind === 'dict' ? [...record.entries.values()] : [];
  return slots.some(({ value }) => optionsOf(value).some(({ kind }) => kind === 'function'));
}

export function comprehend(machine: Machine, comprehension: Comprehension): Value {
  const { element, key, clauses, type } = comprehension;
  const result = type === 'dict' ? machine.heap.dict() : machine.heap.list(type, []);
  const items: Slot[] = [];
  const ifEmpty: Check[] = [];
  const ifPassed: Checks[] = [];
  const hasOneFilter = clauses.filter((clause) => 'test' in clause).length === 1;
  const visit = (index: number, from: Slot | undefined, flags: Pick<Slot, 'optional' | 'repeated'>): boolean => {
    const clause = clauses[index];
    if (!clause) {
      const value = filteredElement(machine, comprehension, machine.evaluate(element));
      // An element passed through unchanged keeps the place where it was first listed.
      const slot = { value, site: from?.value === value ? from.site : machine.site(element), ...flags };
      if (result.kind === 'dict' && key) store(machine, result, machine.evaluate(key), slot);
      else items.push(slot);
    } else if ('test' in clause) {
      const test = machine.evaluate(clause.test);
      if (hasOneFilter) ifEmpty.push(...checksWhen(machine, test, false));
      // That one of the model's own items passed says nothing of the rest.
      if (hasOneFilter) ifPassed.push(from && subjects(from.value).length === 0 ? checksWhen(machine, test, true) : []);
      const optional = flags.optional || truthOf(machine, test) === undefined;
      choose(
        machine,
        clause.test,
        test,
        () => visit(index + 1, from, { ...flags, optional }),
        () => true,
      );
    } else {
      for (const slot of iterations(machine, machine.evaluate(clause.iterable), clause.iterable)) {
        assign(machine, clause.target, slot);
        visit(index + 1, slot, isExact(slot) ? flags : { optional: true, repeated: flags.repeated || slot.repeated });
      }
    }
    return true;
  };
  const parent = machine.frame.scope;
  const scope = { variables: new Map<string, Value>(), parent, module: parent.module, born: machine.heap.stamp() };
  machine.inFrame({ scope }, () => visit(0, undefined, {}));
  return result.kind === 'dict'
    ? result
    : withFilterOutcomes(machine.heap.list(result.type, items), commonChecks(ifPassed), ifEmpty);
}

// Keeps what each tool was found to do from one analysis of a unit to the next, so that a keystroke reads one tool again.
// An answer is reused only if start-up went the same way, and the tool ran no function that was edited.
import type { Runtime } from '../flow/runtime';
import type { Steps } from '../python/budget';
import type { Site, Value } from '../python/values';
import { offsetAfter } from '../syntax/text-change';
import { type Earlier, type Reach, reachOfEdits, type StartUp } from './edit-reach';

interface Entry {
  answer: unknown;
  /** The edits that the places in `answer` have yet to be moved by, oldest first. */
  pending: Reach['edits'][];
  ran: Site[];
  steps: Steps;
}

/** All that outlives an analysis. */
export interface ToolMemory extends Earlier {
  entries: Map<string, Entry>;
}

const MAX_PENDING_EDITS = 8;

const recalls = new WeakMap<Runtime, Recall>();

/** Reads a tool, unless the last analysis has the answer. `how` tells apart the ways in which `callee` is read. */
export function recallOrRead<Answer>(runtime: Runtime, how: string, callee: Value, read: () => Answer): Answer {
  const recall = recalls.get(runtime);
  return recall ? recall.answer(how, callee, read) : read();
}

export class Recall {
  /** How many tools were run and not recalled, for tests of incremental work. */
  runs = 0;
  private readonly entries = new Map<string, Entry>();
  private readonly startUp: StartUp;
  private readonly earlier?: Reach & Pick<ToolMemory, 'entries'>;

  /** To be made when start-up has just ended. */
  constructor(
    private readonly runtime: Runtime,
    memory: ToolMemory | undefined,
    /** A tool that looks for a route depends on files that its footprint does not show. */
    private readonly services: { lookUps: number },
  ) {
    const { machine, setUp, quietRuns } = runtime;
    const [births, steps] = [machine.heap.stamp(), machine.budget.startUpSteps];
    this.startUp = { births, steps, modules: [...machine.modules.keys()], setUp, quietRuns: new Map(quietRuns) };
    const reach = memory && reachOfEdits(memory, this.startUp, runtime.sources);
    if (memory && reach) {
      this.earlier = { ...reach, entries: memory.entries };
      for (const [key, test] of memory.textTests) if (!runtime.textTests.has(key)) runtime.textTests.set(key, test);
    }
    recalls.set(runtime, this);
  }

  memory(read: ToolMemory['read']): ToolMemory {
    return { ...this.startUp, entries: this.entries, textTests: this.runtime.textTests, read };
  }

  answer<Answer>(how: string, callee: Value, read: () => Answer): Answer {
    const { runtime } = this;
    const { budget, modules } = runtime.machine;
    const key = this.keyOf(how, callee, (born) => born);
    const known = this.recall(how, callee);
    if (key !== undefined && known && budget.repeat(known.steps)) {
      this.entries.set(key, known);
      return structuredCopy(known.answer, known.pending) as Answer;
    }
    this.runs++;
    if (key === undefined) return read();
    const [loaded, { lookUps }] = [modules.size, this.services];
    const [[answer, footprint], steps] = budget.measure(() => runtime.tracing(read));
    const standsAlone = !footprint.hasSideEffects && modules.size === loaded && lookUps === this.services.lookUps;
    if (steps && standsAlone && isPlainData(answer)) {
      const ran = [...footprint.ran].flatMap(([path, all]) => [...all].map(({ start, end }) => ({ path, start, end })));
      // Later stages change facts in place.
      this.entries.set(key, { answer: structuredCopy(answer, []), pending: [], ran, steps });
    }
    return answer;
  }

  /** The same start-up makes the same values in the same order, so the moment of its making identifies a function. */
  private keyOf(how: string, callee: Value, birthOf: Reach['earlierBirth']): string | undefined {
    if (callee.kind !== 'function' || !this.runtime.isIdle) return undefined;
    const { supplied, wraps } = callee;
    if (supplied && (supplied.keywords.size > 0 || supplied.moreKeywords)) return undefined;
    const parts = [callee, ...(wraps ? [wraps] : []), ...(supplied?.positional.map(({ value }) => value) ?? [])];
    const births = parts.map((part) =>
      'born' in part && part.born < this.startUp.births ? birthOf(part.born) : undefined,
    );
    if (births.includes(undefined)) return undefined;
    // A module that an earlier tool imported may have changed what this one sees.
    const imported = [...this.runtime.machine.modules.keys()].slice(this.startUp.modules.length);
    return [how, births.join(), ...imported].join('\n');
  }

  private recall(how: string, callee: Value): Entry | undefined {
    if (!this.earlier) return undefined;
    const { entries, edits, earlierBirth } = this.earlier;
    const entry = entries.get(this.keyOf(how, callee, earlierBirth) ?? '');
    if (!entry) return undefined;
    for (const [path, { changed }] of edits) {
      if (!changed) continue;
      const { before, after } = changed;
      const isTouched = entry.ran.some((ran) => ran.path === path && ran.start < before.end && before.start < ran.end);
      if (isTouched || this.runtime.setUp.ranWithin(path, after)) return undefined;
    }
    const [pending, ran] = [[...entry.pending, edits], structuredCopy(entry.ran, [edits]) as Site[]];
    return pending.length > MAX_PENDING_EDITS
      ? { ...entry, answer: structuredCopy(entry.answer, pending), pending: [], ran }
      : { ...entry, pending, ran };
  }
}

function isPlainData(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return typeof value !== 'function';
  if (!Array.isArray(value) && (value.constructor !== Object || 'born' in value)) return false;
  return Object.values(value).every(isPlainData);
}

/** Each place in an edited file is moved to where its text now is. */
function structuredCopy(value: unknown, edits: Reach['edits'][]): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => structuredCopy(item, edits));
  const copy: Record<string, unknown> = { ...value };
  for (const key in copy) {
    const field = copy[key];
    if (typeof field === 'object') copy[key] = structuredCopy(field, edits);
  }
  const { path } = copy;
  if (typeof path !== 'string') return copy;
  for (const each of edits) {
    const edit = each.get(path);
    if (edit && typeof copy.start === 'number') copy.start = offsetAfter(edit, copy.start, 'start');
    if (edit && typeof copy.end === 'number') copy.end = offsetAfter(edit, copy.end, 'end');
  }
  return copy;
}

import type { Literal } from '../syntax/ast';
import { join } from './join';
import { MAX_LIST_ITEMS, MAX_OPTIONAL_STRINGS } from './limits';
import { type Dict, type Instance, type List, type Mutable, optionsOf, type Slot, type Value } from './values';
import { countWork } from './work';

export interface Births {
  first: number;
  count: number;
}

/** What a variable, a field or a container's contents were before and after a write. */
export interface Change {
  owner: Mutable;
  before: unknown;
  after: unknown;
}

/**
 * Allocates and changes mutable values. There is one heap for all paths, so a change made on
 * only some of them adds to what was there, and replaces it only when it is certain.
 */
export class Heap {
  /** Every write so far, but for those of trials that have ended. */
  readonly changes: Change[] = [];
  private clock = 0;
  /** Objects born before this may be changed only possibly. */
  private certainSince = 0;
  private trialStart?: number;
  /** What modules made when a trial was the first to import them. The app may have had them all along. */
  private readonly importedLate: Births[] = [];
  /** What a trial made on first use, in place of an earlier call. */
  private readonly kept = new WeakMap<Mutable, Instance | List | Dict>();
  private undo?: (() => void)[];
  /** The birth of the oldest object changed since `measure` began. */
  private oldestChanged = Infinity;

  /** The stamps that `run` took, unless it changed something that was there before. */
  measure(run: () => void): Births | undefined {
    const [first, outer] = [this.clock, this.oldestChanged];
    this.oldestChanged = Infinity;
    run();
    const births = this.oldestChanged >= first ? { first, count: this.clock - first } : undefined;
    this.oldestChanged = Math.min(outer, this.oldestChanged);
    return births;
  }

  /** The stamp that the next object will have. */
  get now(): number {
    return this.clock;
  }

  stamp(): number {
    return this.clock++;
  }

  list(type: List['type'], items: Slot[]): List {
    return { kind: 'list', type, items: bounded(items), born: this.stamp() };
  }

  dict(entries: Iterable<[Literal, Slot]> = [], rest: Dict['rest'] = []): Dict {
    return { kind: 'dict', entries: new Map(entries), rest, born: this.stamp() };
  }

  /** Since when no path has been left out. */
  get certainty(): number {
    return this.certainSince;
  }

  isCertain(object: Mutable): boolean {
    return object.born >= this.certainSince;
  }

  /** True during a trial for what was there before it: any other code may have changed it since. */
  isShared(object: Mutable): boolean {
    if (this.trialStart === undefined) return false;
    const [{ born }, kept] = [object, this.kept.get(object)];
    return (
      born < this.trialStart ||
      (kept !== undefined && !isFilled(kept)) ||
      this.importedLate.some(({ first, count }) => born >= first && born < first + count)
    );
  }

  share(object: Instance | List | Dict): void {
    this.kept.set(object, object);
  }

  setSlot<Key>(owner: Mutable, slots: Map<Key, Slot>, key: Key, slot: Slot, since = owner): void {
    const old = slots.get(key);
    if (this.isCertain(since) && !slot.optional) this.put(owner, slots, key, slot);
    else if (old)
      this.put(owner, slots, key, { value: join([old.value, slot.value]), site: slot.site, optional: old.optional });
    else this.put(owner, slots, key, { ...slot, optional: true });
  }

  setVariable(owner: Mutable, variables: Map<string, Value>, name: string, value: Value): void {
    const old = variables.get(name);
    this.put(owner, variables, name, old && !this.isCertain(owner) ? join([old, value]) : value);
  }

  removeSlot(dict: Dict, key: Literal): void {
    const old = dict.entries.get(key);
    if (old) this.put(dict, dict.entries, key, this.isCertain(dict) ? undefined : { ...old, optional: true });
  }

  insert(list: List, index: number, added: Slot[]): void {
    const slots = this.isCertain(list) ? added : added.map((slot) => ({ ...slot, optional: true }));
    this.assign(list, 'items', bounded([...list.items.slice(0, index), ...slots, ...list.items.slice(index)]));
  }

  assign<Owner extends Mutable, Key extends keyof Owner>(owner: Owner, key: Key, value: Owner[Key]): void {
    const old = owner[key];
    this.noteChange({ owner, before: old, after: value }, () => (owner[key] = old));
    owner[key] = value;
  }

  /** Runs code that only some paths reach. */
  possibly<Result>(run: () => Result): Result {
    return this.keepingCertainty(() => {
      this.loseCertainty();
      return run();
    });
  }

  /** From here on only some paths are left, until the enclosing `keepingCertainty` ends. */
  loseCertainty(): void {
    this.certainSince = this.clock;
  }

  keepingCertainty<Result>(run: () => Result): Result {
    const outer = this.certainSince;
    try {
      return run();
    } finally {
      this.certainSince = outer;
    }
  }

  /** Runs code at an unknown moment of the program's life, and takes back its changes to what was there before. */
  trial<Result>(run: () => Result): Result {
    const undo: (() => void)[] = [];
    const earlier = this.changes.length;
    try {
      return this.within(this.clock, undo, () => this.possibly(run));
    } finally {
      for (const step of undo.reverse()) step();
      this.changes.length = earlier;
    }
  }

  /** Runs a module's top level, whose changes last whichever path or trial imported it. */
  permanently(scope: Mutable, run: () => void): void {
    const first = this.clock;
    this.within(undefined, undefined, () =>
      this.keepingCertainty(() => {
        this.certainSince = 0;
        run();
      }),
    );
    if (this.trialStart !== undefined)
      this.importedLate.push({ first: scope.born, count: 1 }, { first, count: this.clock - first });
  }

  private within<Result>(trialStart: number | undefined, undo: (() => void)[] | undefined, run: () => Result): Result {
    const [outerStart, outerUndo] = [this.trialStart, this.undo];
    [this.trialStart, this.undo] = [trialStart, undo];
    try {
      return run();
    } finally {
      [this.trialStart, this.undo] = [outerStart, outerUndo];
    }
  }

  private put<Key, Item>(owner: Mutable, map: Map<Key, Item>, key: Key, item: Item | undefined): void {
    const write = (next: Item | undefined): unknown => (next === undefined ? map.delete(key) : map.set(key, next));
    const old = map.get(key);
    this.noteChange({ owner, before: old, after: item }, () => write(old));
    write(item);
  }

  private noteChange(change: Change, takeBack: () => void): void {
    const { owner } = change;
    this.changes.push(change);
    this.oldestChanged = Math.min(this.oldestChanged, owner.born);
    if (this.isShared(owner)) this.undo?.push(takeBack);
  }
}

/** A table that this call has filled shows what earlier calls put there. */
function isFilled(object: Instance | List | Dict): boolean {
  if (object.kind === 'list') return object.items.length > 0;
  return object.kind === 'dict' && object.entries.size + object.rest.length > 0;
}

function bounded(items: Slot[]): Slot[] {
  const [first] = items;
  countWork(items.length);
  if (!first || (items.length <= MAX_LIST_ITEMS && !isLongReport(items))) return items;
  return [{ value: join([...new Set(items.map(({ value }) => value))]), site: first.site, repeated: true }];
}

/** Lines that were appended on many paths. Each use of the list pays for its length, and their order shows nothing. */
function isLongReport(items: Slot[]): boolean {
  const isString = ({ value }: Slot): boolean =>
    optionsOf(value).every(({ kind }) => kind === 'constant' || kind === 'text' || kind === 'data');
  return (
    items.length > MAX_OPTIONAL_STRINGS &&
    items.filter(({ optional, repeated }) => optional ?? repeated).length > MAX_OPTIONAL_STRINGS &&
    items.every(isString)
  );
}

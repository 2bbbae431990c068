// An app may have no database but the dicts, lists and objects that it keeps in memory between calls.
import { type Effect, type Flow, mayHaveLeg } from '../../../rules/facts';
import { closure } from '../collections';
import type { Machine } from '../python/machine';
import { isChosen, taintOf } from '../python/taint';
import { type Dict, type Instance, type List, optionsOf, type Site, stringsOf, type Value } from '../python/values';
import { nodesAround } from '../syntax/walk';
import { traceOf } from './call-trace';
import { circumstancesOf, identitiesIn } from './flows';
import { placeEffect } from './library-call';
import { namesAnOwner } from './owner-keys';
import { purposeOfName } from './purposes';

const SYSTEM = 'records in memory';

type Holder = Dict | List | Instance;

interface LookUp {
  /** Undefined where other calls filled the table, so that its rows are not known. */
  from?: Holder;
  /** It had rows at start-up, which a cache has not. */
  isSeeded: boolean;
  read: Effect;
}

interface Change {
  effect: Effect;
  /** The look-up that led to what is changed. */
  pick?: LookUp;
  storesChosen: boolean;
}

/** What one run of a tool does with such records. */
export class KeptRecords {
  private readonly picks: LookUp[] = [];
  private readonly changes: Change[] = [];
  /** Tables that were empty until this run put something in. */
  private readonly startedEmpty = new Set<Holder>();

  /** `records` is a table that `key` picks from, or a row's field that it is compared with. */
  noteLookUp(machine: Machine, records: Value, key: Value, site: Site): void {
    const options = optionsOf(records);
    const tables = options.filter((each): each is Dict => each.kind === 'dict' && isTable(machine, each));
    const mayBeField = options.some((each) => each.kind === 'constant' || (each.kind === 'data' && each.opaque));
    if ((tables.length === 0 && !mayBeField) || !isChosen(key)) return;
    const add = (from: Holder | undefined, field = ''): void => {
      const flows = identitiesIn(machine, [key], namesAnOwner(field) ? [key] : []);
      const isSeeded = from !== undefined && partsOf(from).length > 0 && !this.startedEmpty.has(from);
      if (isSeeded || flows.length > 0) this.picks.push({ from, isSeeded, read: readOf(machine, flows, site) });
    };
    for (const table of tables) if (!this.picks.some((pick) => pick.from === table && isOwned(pick))) add(table);
    if (tables.length > 0) return;
    const match = rowWith(machine, stringsOf(records));
    if (match) add(...match);
    else if (isUnseenRow(machine, records, site)) add(undefined);
  }

  /** `key` is the entry that is set or removed, and `given` what is stored. */
  noteChange(machine: Machine, holder: Holder, site: Site, key: Value | undefined, given: Value[]): void {
    if (!machine.heap.isShared(holder) || (holder.kind === 'instance' && holder.symbol)) return;
    if (holder.kind === 'dict' && partsOf(holder).length === 0 && !given.some((each) => isChosen(each)))
      this.startedEmpty.add(holder);
    const leading = this.picks.filter(({ from }) => from && closure<Value>([from], partsOf).has(holder));
    const pick = leading.find(isOwned) ?? leading[0];
    // Any other object's field is a flag or a client.
    if (!pick && holder.kind === 'instance') return;
    const { flows = [], conditions } = circumstancesOf(machine, given);
    const owners = pick && isOwned(pick) ? (pick.read.flows ?? []) : identitiesIn(machine, key ? [key] : []);
    const effect = placeEffect({ kind: 'service', does: 'changes records in memory', legs: ['C'] }, site, {
      system: SYSTEM,
      flows: [...owners, ...flows.filter(({ sink }) => sink === 'quantity')],
      conditions,
      trace: traceOf(machine),
    });
    this.changes.push({ effect, pick, storesChosen: [key, ...given].some((each) => isChosen(each)) });
  }

  /**
   * Beside a real store, what is in memory is a cache or a note, and it is often a stand-in for a store to come. So its
   * legs have low confidence, unless `guess`, from the tool's name, agrees that records are changed.
   */
  effects(toolName: string, others: Effect[], guess: Effect | undefined): Effect[] {
    const brings = (leg: 'B' | 'C'): boolean => others.some((effect) => mayHaveLeg(effect, leg));
    const counts = (pick: LookUp | undefined): boolean => pick !== undefined && (pick.isSeeded || others.length === 0);
    const read = brings('B') ? undefined : this.picks.find((pick) => isOwned(pick) && counts(pick))?.read;
    const isNamedForIt = guess?.legs.includes('C') === true;
    const standsInForMore = guess?.acts?.includes('sends') === true;
    const changes = this.changes.filter(
      ({ pick, effect, storesChosen }) =>
        counts(pick) || (others.length === 0 && storesChosen && (isNamedForIt || isOwnedBy(effect))),
    );
    const change = changes.find(({ effect }) => effect.flows?.length) ?? changes[0];
    const acts = change && !brings('C') && !standsInForMore && purposeOfName(toolName) !== 'looks';
    const write: Effect[] = acts ? [{ ...change.effect, confidence: isNamedForIt ? 'medium' : 'low' }] : [];
    return [...(read ? [read] : []), ...write];
  }
}

function isOwnedBy({ flows = [] }: Effect): boolean {
  return flows.some(({ sink }) => sink === 'identity');
}

function isOwned({ read }: LookUp): boolean {
  return isOwnedBy(read);
}

function readOf(machine: Machine, flows: Flow[], site: Site): Effect {
  return placeEffect({ kind: 'service', does: "reads people's records in memory", legs: ['B'], flows }, site, {
    system: SYSTEM,
    confidence: 'low',
    trace: traceOf(machine),
  });
}

function partsOf(value: Value): Value[] {
  if (value.kind === 'union') return value.options;
  if (value.kind === 'list') return value.items.map((slot) => slot.value);
  if (value.kind === 'dict')
    return [...value.entries.values(), ...value.rest.map(({ slot }) => slot)].map((slot) => slot.value);
  return value.kind === 'instance' && !value.symbol ? [...value.fields.values()].map((slot) => slot.value) : [];
}

/** It holds rows or figures, or is yet to be filled. One of names, functions or clients is part of the program. */
function isTable({ heap }: Machine, dict: Dict): boolean {
  if (!heap.isShared(dict) || dict.namespace || dict.attributesOf) return false;
  const [first] = dict.entries.values();
  const row = (first ?? dict.rest[0]?.slot)?.value;
  const isRow = (value: Value): boolean =>
    value.kind === 'dict' ||
    value.kind === 'list' ||
    (value.kind === 'instance' && !value.symbol) ||
    (value.kind === 'constant' && typeof value.value === 'number');
  return !row || optionsOf(row).some(isRow);
}

/** The lasting row in a local variable that has one of these texts, with the name of that field. */
function rowWith({ frame, heap }: Machine, texts: string[]): [Holder, string] | undefined {
  if (texts.length === 0 || !frame.scope.parent) return undefined;
  const sought = new Set(texts.map((text) => text.toLowerCase()));
  for (const row of [...frame.scope.variables.values()].flatMap(optionsOf)) {
    if ((row.kind !== 'dict' && row.kind !== 'instance') || !heap.isShared(row)) continue;
    // The object that a method belongs to may know who is signed in.
    if (row.kind === 'instance' && (row.symbol || row === frame.scope.variables.get('self'))) continue;
    for (const [field, { value }] of row.kind === 'dict' ? row.entries : row.fields)
      if (stringsOf(value).some((text) => sought.has(text.toLowerCase()))) return [row, String(field)];
  }
  return undefined;
}

/** A loop searches a list that earlier calls have filled. */
function isUnseenRow({ frame }: Machine, field: Value, site: Site): boolean {
  if (!optionsOf(field).some((each) => each.kind === 'data' && each.opaque) || taintOf(field).length > 0) return false;
  return nodesAround(frame.scope.module.source?.module?.body ?? [], site).some(
    ({ kind }) => kind === 'for' || kind === 'comprehension',
  );
}

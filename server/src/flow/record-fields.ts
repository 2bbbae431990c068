// A record that is passed on whole, as in `json=order.model_dump()`, takes numbers along that the code never names.
import type { Frame, Machine } from '../python/machine';
import { fieldTaint, taintOf } from '../python/taint';
import { extendsFrom, hasCeiling } from '../python/typed-fields';
import { type ClassValue, data, type Origin, type Scope, type Value } from '../python/values';
import type { Expr } from '../syntax/ast';
import { descendants, lastName } from '../syntax/walk';

const NUMBER = /^((Strict|Positive|NonNegative)?(Int|Float)|(con)?(int|float|decimal)|Decimal)$/;
const MAX_NESTING = 2;

const numbersByOrigin = new WeakMap<Origin, string[]>();

/** Keeps the numbers with no ceiling that the type of a model's argument declares. */
export function noteRecordType(argument: Value, annotation: Expr | undefined, scope: Scope): void {
  const fields = annotation ? numbersUnder(annotation, scope, MAX_NESTING) : [];
  for (const origin of fields.length > 0 ? taintOf(argument) : [])
    if (origin.kind === 'model') numbersByOrigin.set(origin.root ?? origin, fields);
}

/** Those numbers of each such record among the values, but for those that the code on the way sets itself. */
export function numbersInRecords({ frame }: Machine, values: Value[]): Value[] {
  return taintOf(...values).flatMap((origin) => {
    const root = origin.root ?? origin;
    return (numbersByOrigin.get(root) ?? [])
      .filter((field) => !isSetIn(frame, field.split('.').at(-1)))
      .map((field) => `${root.name}.${field}`)
      .filter((name) => name.startsWith(`${origin.name}.`))
      .map((name) => name.slice(origin.name.length + 1).split('.'))
      .map((keys) => data(keys.reduce(fieldTaint, [origin])));
  });
}

function isSetIn({ running, caller }: Frame, field: string | undefined): boolean {
  const sets = descendants(running ? [running.definition] : []).some(
    (node) => node.kind === 'assign' && node.targets.some((each) => each.kind === 'attribute' && each.name === field),
  );
  return sets || (caller !== undefined && isSetIn(caller, field));
}

function numbersUnder(annotation: Expr, { module }: Scope, depth: number): string[] {
  return descendants([annotation]).flatMap((node) => {
    const type = node.kind === 'name' ? module.scope.variables.get(node.id) : undefined;
    return type?.kind === 'class' && extendsFrom(type, 'pydantic') && !validatesItself(type)
      ? numbersOf(type, depth)
      : [];
  });
}

function numbersOf({ lineage }: ClassValue, depth: number): string[] {
  const fields = lineage.toReversed().flatMap(({ definition, scope }) =>
    definition.body.flatMap((each): [string, string[]][] => {
      if (each.kind !== 'assign' || !each.annotation || !each.targets[0]) return [];
      const name = lastName(each.targets[0]) ?? '';
      const isNumber = descendants([each.annotation]).some((node) => NUMBER.test(lastName(node) ?? ''));
      if (isNumber) return [[name, hasCeiling(each.annotation, each.value, scope) ? [] : [name]]];
      const inner = depth > 1 ? numbersUnder(each.annotation, scope, depth - 1) : [];
      return [[name, inner.map((field) => `${name}.${field}`)]];
    }),
  );
  // A subclass may declare a field again.
  return [...new Map(fields).values()].flat();
}

/** Its validator may hold the ceiling. */
function validatesItself({ lineage }: ClassValue): boolean {
  return descendants(lineage.flatMap(({ definition }) => definition.body)).some((node) =>
    /validator$|^model_post_init$/i.test(node.kind === 'function' ? node.name : (lastName(node) ?? '')),
  );
}

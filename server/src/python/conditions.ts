import { isExact, isFilledElsewhere, itemsOf } from './containers';
import type { Machine } from './machine';
import { namesSameModule } from './module-names';
import { computedFrom } from './taint';
import { constant, type Instance, optionsOf, type Single, type Site, type Value } from './values';

/** True, false, or undefined when it could be either. */
export type Truth = boolean | undefined;

export function agree(truths: Truth[]): Truth {
  return truths.every((truth) => truth === truths[0]) ? truths[0] : undefined;
}

export function fromTruth(truth: Truth, ...inputs: Value[]): Value {
  return truth === undefined ? computedFrom(...inputs) : constant(truth);
}

export function negate(truth: Truth): Truth {
  return truth === undefined ? undefined : !truth;
}

export function truthOf(machine: Machine, value: Value): Truth {
  switch (value.kind) {
    case 'union':
      return agree(value.options.map((option) => truthOf(machine, option)));
    case 'constant':
      return Boolean(value.value);
    case 'text':
      return value.parts.some((part) => typeof part === 'string') || undefined;
    case 'list':
    case 'dict': {
      const slots = value.kind === 'list' ? value.items : [...value.entries.values()];
      if (slots.some(isExact)) return true;
      const mayHaveMore =
        slots.length > 0 || (value.kind === 'dict' && value.rest.length > 0) || isFilledElsewhere(machine, value);
      return mayHaveMore ? undefined : false;
    }
    case 'instance':
      return value.of?.lineage.some(({ fields }) => fields.has('__bool__') || fields.has('__len__')) ? undefined : true;
    case 'function':
    case 'class':
    case 'module':
      return true;
    default:
      return settledTruths.get(value);
  }
}

const settledTruths = new WeakMap<Value, boolean>();

/** The same value, known to be true or false, so that a second test of it cannot go the other way. */
export function withTruth(value: Value, truth: boolean): Value {
  if (value.kind === 'union')
    return { ...value, options: value.options.map((each) => withTruth(each, truth) as Single) };
  if (value.kind !== 'data') return value;
  const copy = { ...value };
  settledTruths.set(copy, truth);
  return copy;
}

/** Each option is plainly true or false, so which it is was settled by some earlier test. */
export function isDerived(machine: Machine, value: Value): boolean {
  const truths = optionsOf(value).map((option) => truthOf(machine, option));
  return truths.includes(true) && truths.includes(false) && !truths.includes(undefined);
}

export function compareOne(machine: Machine, operator: string, a: Single, b: Single, site: Site): Truth {
  if (operator === '==' || operator === 'is') return equals(a, b);
  if (operator === '!=' || operator === 'is not') return negate(equals(a, b));
  if (operator === 'in') return isIn(machine, a, b, site);
  if (operator === 'not in') return negate(isIn(machine, a, b, site));
  if (a.kind !== 'constant' || b.kind !== 'constant' || typeof a.value !== 'number' || typeof b.value !== 'number')
    return undefined;
  return { '<': a.value < b.value, '<=': a.value <= b.value, '>': a.value > b.value, '>=': a.value >= b.value }[
    operator
  ];
}

const NEVER_CONSTANT = new Set(['list', 'dict', 'function', 'class', 'module', 'instance']);

export function equals(a: Single, b: Single): Truth {
  const asNames = namesSameModule(a, b) ?? namesSameModule(b, a);
  if (asNames !== undefined) return asNames;
  if (a.kind === 'constant' && b.kind === 'constant') {
    if (typeof b.value === 'string') a.onCompare?.(b.value);
    if (typeof a.value === 'string') b.onCompare?.(a.value);
    return a.value === b.value;
  }
  if (a.kind === 'constant') return equals(b, a);
  if (b.kind === 'constant') {
    const member = a.kind === 'instance' && b.value !== null ? enumValue(a) : undefined;
    if (member) return member.kind === 'constant' ? equals(member, b) : undefined;
    return NEVER_CONSTANT.has(a.kind) || (a.kind === 'text' && typeof b.value !== 'string') ? false : undefined;
  }
  if (a.kind === 'instance' && b.kind === 'instance')
    return a === b || (enumValue(a) && enumValue(b) ? false : undefined);
  if ((a.kind === 'function' || a.kind === 'class') && a.kind === b.kind)
    return a === b || (a.definition === b.definition && undefined);
  return undefined;
}

export function enumValue(instance: Instance): Value | undefined {
  return instance.fields.get('_value_')?.value;
}

function isIn(machine: Machine, item: Single, container: Single, site: Site): Truth {
  if (container.kind === 'constant') {
    return item.kind === 'constant' && typeof container.value === 'string'
      ? container.value.includes(String(item.value))
      : undefined;
  }
  if (container.kind !== 'list' && container.kind !== 'dict') return undefined;
  const matches = itemsOf(machine, container, site).map((slot) => {
    const match = agree(optionsOf(slot.value).map((option) => equals(item, option)));
    return match && !isExact(slot) ? undefined : match;
  });
  return matches.includes(true) || (matches.includes(undefined) ? undefined : false);
}

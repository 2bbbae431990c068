// Pydantic refuses a value that is not of its field's type, and a number or a date cannot carry an injection.
import type { Expr } from '../syntax/ast';
import { alternativesOf } from '../syntax/type-hints';
import { descendants, lastName } from '../syntax/walk';
import { sinksSafeFor } from './pattern-checks';
import { EVERY_SINK, withTags } from './taint';
import type { Arguments, ClassValue, Scope, Value } from './values';

const SCALAR =
  /^((Strict|Positive|Negative|NonNegative|NonPositive|Finite)?(Int|Float|Bool)|(con)?(int|float)|bool|Decimal|date|datetime|UUID\d?|Literal)$/;
const COLLECTION = /^([Ll]ist|[Tt]uple|[Ss]et)$/;
/** An alias may name itself. */
const MAX_NESTED_ALIASES = 3;

/** The arguments of a model's constructor, as they are once it has accepted them. */
export function validated(args: Arguments, of: ClassValue): Arguments {
  const safeFields = safeFieldsOf(of);
  const keywords = [...args.keywords].map(([name, slot]) => {
    const sinks = safeFields.get(name) ?? [];
    return [name, sinks.length > 0 ? { ...slot, value: withTags(slot.value, sinks) } : slot] as const;
  });
  return { ...args, keywords: new Map(keywords) };
}

/** The sinks for which each field of a model is safe. */
export function safeFieldsOf({ lineage }: ClassValue): Map<string, readonly string[]> {
  const statements = lineage
    .toReversed()
    .flatMap(({ definition, scope }) => definition.body.map((each) => ({ each, scope })));
  return new Map(
    statements.flatMap(({ each, scope }) =>
      each.kind === 'assign' && each.annotation
        ? each.targets.map(
            (target) => [lastName(target) ?? '', sinksSafeAs(each.annotation, each.value, scope)] as const,
          )
        : [],
    ),
  );
}

/** The sinks that are safe for a value with this annotation and default, either of which may hold a pattern. */
export function sinksSafeAs(annotation: Expr | undefined, fallback: Expr | undefined, scope: Scope): readonly string[] {
  if (annotation && isScalar(annotation, scope))
    return hasCeiling(annotation, fallback, scope) ? [...EVERY_SINK, 'quantity'] : EVERY_SINK;
  const [only, ...others] = annotation ? alternativesOf(annotation) : [];
  const alias = only && others.length === 0 ? aliasOf(only, scope) : undefined;
  const pattern = descendants([annotation, fallback, alias].flatMap((each) => each ?? []))
    .flatMap((node) => (node.kind === 'call' ? node.args : []))
    .find(({ name }) => name === 'pattern')?.value;
  const source = pattern?.kind === 'literal' ? String(pattern.value) : '';
  return /^\^.*\$$/.test(source) ? sinksSafeFor(source) : [];
}

/** Whether a number is declared with an upper bound, as by `Field(le=100)`. */
export function hasCeiling(annotation: Expr, fallback: Expr | undefined, scope: Scope): boolean {
  const aliases = alternativesOf(annotation).flatMap((each) => aliasOf(each, scope) ?? []);
  return descendants([annotation, fallback ?? [], aliases].flat()).some(
    (node) =>
      node.kind === 'call' &&
      (/^L[et]$/.test(lastName(node.callee) ?? '') || node.args.some(({ name }) => name === 'le' || name === 'lt')),
  );
}

/** The functions in `Annotated[str, AfterValidator(check)]`, written in place or under a name. */
export function validatorsIn(annotation: Expr | undefined, scope: Scope): Expr[] {
  const [only, ...others] = annotation ? alternativesOf(annotation) : [];
  if (!annotation || !only || others.length > 0 || /^(dict|Dict|Mapping|[Tt]uple)$/.test(lastName(only) ?? ''))
    return [];
  return descendants([aliasOf(only, scope) ?? [], annotation].flat()).flatMap((node) =>
    node.kind === 'call' && /^(After|Before|Plain)Validator$/.test(lastName(node.callee) ?? '')
      ? node.args.slice(0, 1).map(({ value }) => value)
      : [],
  );
}

/** What a name such as `Direction = Literal["asc", "desc"]` stands for, in its own file. */
function aliasOf(name: Expr, { module }: Scope): Expr | undefined {
  if (name.kind !== 'name' || module.scope.variables.get(name.id)?.kind !== 'external') return undefined;
  const definition = module.source?.module?.body.findLast(
    (each) => each.kind === 'assign' && each.targets.some((target) => lastName(target) === name.id),
  );
  return definition?.kind === 'assign' && definition.value?.kind === 'subscript' ? definition.value : undefined;
}

function isChoice(name: Expr, { module }: Scope): boolean {
  const type = name.kind === 'name' ? module.scope.variables.get(name.id) : undefined;
  if (type?.kind === 'external') return /^typing(_extensions)?\.Literal$/.test(type.path);
  return extendsFrom(type, 'enum');
}

/** Whether it is a class with a base from that library. */
export function extendsFrom(type: Value | undefined, module: string): boolean {
  return (
    type?.kind === 'class' &&
    type.foreignBases.some((base) => base.kind === 'external' && base.path.startsWith(`${module}.`))
  );
}

function isScalar(annotation: Expr, scope: Scope, aliasesLeft = MAX_NESTED_ALIASES): boolean {
  const isOne = (type: Expr): boolean => {
    const alias = aliasOf(type, scope);
    if (alias) return aliasesLeft > 0 && isScalar(alias, scope, aliasesLeft - 1);
    if (!COLLECTION.test(lastName(type) ?? ''))
      return SCALAR.test(lastName(type.kind === 'call' ? type.callee : type) ?? '') || isChoice(type, scope);
    const whole = descendants([annotation]).find((node) => node.kind === 'subscript' && node.object === type);
    if (whole?.kind !== 'subscript') return false;
    const members = whole.index.kind === 'collection' ? whole.index.items : [whole.index];
    return members.every((member) => isScalar(member, scope, aliasesLeft));
  };
  const types = alternativesOf(annotation);
  return types.length > 0 && types.every(isOne);
}

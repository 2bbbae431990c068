// A value says whose records are meant, whatever it is called, if the column, field or path that it goes into does.
import { isChosen } from '../python/taint';
import { HOLE, holesOf, type Part, variantsOf, withHoles } from '../python/text';
import { optionsOf, stringsOf, type Value } from '../python/values';
import { BUSINESS, IDENTITY, PEOPLE, PRIVATE_TO_A_BUSINESS } from './identity-names';

const FILTERED_TABLE = /\b(?:FROM|UPDATE)\s+\W?(\w+)\W?\s(?:(?!\bJOIN\b)[^]){0,400}?\bWHERE\b/i;
/** A parameter of a query in any driver's style, with the column that must equal it. */
const PARAMETER = new RegExp(
  String.raw`(?:\b(\w+)\W{0,2}\s?=\s?['"]?)?(\?|%s|${HOLE}|(?<!:)[:@](\w+)|%\((\w+)\)s|\$(\d+))`,
  'g',
);
const OWNER_ID = /^(user|owner)_?id$/i;
/** With these, a test of the owner's id need not keep a query to that owner's rows. */
const REACHES_OTHERS = /\b(OR|UNION)\b|\(\s*SELECT\b|(user|owner)_?id\W{0,2}[!<>]=/i;
const PERSONAL_KEY = /^_?(id|uid|(user_?|full_)?name|email|phone)$/i;
const OWN_NAME = /^((user|full|first|last|display)_)?name$/i;
/** The columns of one new row whose values are all bound by position. */
const INSERTED_ROW = /^\s*INSERT\s+INTO\s+\S+\s*\(([\w\s,]+)\)\s*VALUES\s*\((?:\s*(?:\?|%s)\s*,?)+\)/i;

/** Whether the column holds the owner of a row, or the key of a table of people. */
export function namesAnOwner(column: string, table = ''): boolean {
  return (
    IDENTITY.test(column) ||
    (PEOPLE.test(table) && PERSONAL_KEY.test(column)) ||
    (PRIVATE_TO_A_BUSINESS.test(table) && BUSINESS.test(column) && /id$/i.test(column))
  );
}

/** Among the arguments of a call, the values that a query, a URL or a header uses as an owner's key. */
export function ownerKeysIn([first, ...others]: Value[]): Value[] {
  const inFirst = optionsOf(first).flatMap((option) => {
    // A document store's filter, unlike a new record, has little besides the key.
    if (option.kind === 'dict' && option.entries.size <= 2)
      return [...option.entries].flatMap(([field, { value }]) =>
        /id$/i.test(String(field)) && namesAnOwner(String(field)) ? [value] : [],
      );
    return variantsOf(option).flatMap((parts) => [...inQuery(parts, others), ...inPath(parts)]);
  });
  return [...inFirst, ...others.flatMap(inHeaders)];
}

/** In a row that the app files under a user of its own choice, a name is only something that is written. */
export function withoutWrittenNames(args: Value[]): Value[] {
  const [query, row, ...others] = args;
  const [text = '', ...variants] = stringsOf(query);
  const columns = (INSERTED_ROW.exec(text)?.[1] ?? '').split(',').map((column) => column.trim());
  if (!query || variants.length > 0 || row?.kind !== 'list' || row.items.length !== columns.length) return args;
  const owner = row.items[columns.findIndex((column) => OWNER_ID.test(column))];
  if (!owner || isChosen(owner.value)) return args;
  const items = row.items.filter((_, index) => !OWN_NAME.test(columns[index] ?? ''));
  return [query, { ...row, items }, ...others];
}

/** The `x` of `{"X-User-Email": x}`. */
function inHeaders(headers: Value): Value[] {
  return optionsOf(headers)
    .flatMap((option) => (option.kind === 'dict' ? [...option.entries] : []))
    .flatMap(([name, { value }]) =>
      /^x-/i.test(String(name)) && namesAnOwner(String(name).slice(2).replaceAll('-', '_')) ? [value] : [],
    );
}

function inQuery(parts: Part[], bound: Value[]): Value[] {
  const text = withHoles(parts);
  const filter = FILTERED_TABLE.exec(text);
  if (!filter) return [];
  const holes = holesOf(parts);
  const [given] = bound;
  const byPosition = given?.kind === 'list' ? given.items.map(({ value }) => value) : bound;
  // Where some parameters are added only at times, their places are not known.
  const arePlacesKnown =
    given?.kind !== 'union' && !(given?.kind === 'list' && given.items.some((item) => item.optional || item.repeated));
  let position = 0;
  const keys = [...text.matchAll(PARAMETER)].flatMap(
    ({ 1: column = '', 2: mark, 3: name, 4: key = name, 5: number, index }) => {
      const named = key && given?.kind === 'dict' ? given.entries.get(key)?.value : undefined;
      const isPositional = mark !== HOLE && !key;
      const placed = isPositional ? byPosition[number ? Number(number) - 1 : position++] : undefined;
      const value = mark === HOLE ? holes.shift() : (named ?? (arePlacesKnown ? placed : undefined));
      const isFilter = index >= filter.index + filter[0].length;
      return value && isFilter && namesAnOwner(column, filter[1]) ? [{ column, value }] : [];
    },
  );
  // Among the rows that the app has narrowed to one user, a name or an address picks one of that user's contacts.
  const isNarrowed =
    !REACHES_OTHERS.test(text) && keys.some(({ column, value }) => OWNER_ID.test(column) && !isChosen(value));
  return keys.filter(({ column }) => !isNarrowed || !PERSONAL_KEY.test(column)).map(({ value }) => value);
}

/** The `x` of `/customers/{x}/orders`. */
function inPath(parts: Part[]): Value[] {
  return parts.flatMap((part, index) => {
    const before = parts[index - 1];
    const folder = typeof before === 'string' ? /\/(\w+)\/$/.exec(before)?.[1] : undefined;
    if (typeof part === 'string') return [];
    return (folder && PEOPLE.test(folder)) || picksABusiness(before, parts[index + 1]) ? [part] : [];
  });
}

/** The `x` of `/clinics/{x}/patients`, `/patients/clinic/{x}` or `/patients?clinic_id={x}`. */
function picksABusiness(before: Part | undefined, after: Part | undefined): boolean {
  const [, outer = '', key = ''] = (typeof before === 'string' && /(\w*)[/?](\w+)[/=]$/.exec(before)) || [];
  const [, inner = ''] = (typeof after === 'string' && /^\/(\w+)\/?(\?|$)/.exec(after)) || [];
  // A query reads bookings to find a free slot, where a service has a route of its own for that.
  const isPrivate = (name: string): boolean =>
    PRIVATE_TO_A_BUSINESS.test(name) || /^(bookings|appointments)$/.test(name);
  return BUSINESS.test(key) && [outer, inner].some(isPrivate);
}

/** The value of `.eq("user_id", x)` or `.where("userId", "==", x)`. */
export function comparedWithOwner([field, ...rest]: Value[], table?: string): Value[] {
  return stringsOf(field).some((name) => namesAnOwner(name, table)) ? rest.slice(-1) : [];
}

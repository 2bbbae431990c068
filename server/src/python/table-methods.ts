// A value that could not be followed shows itself to be a table, or a column of one, by a method that only computes.
import { valuesOf } from './arguments';
import { taintOf } from './taint';
import { type Arguments, type Data, optionsOf, type Value } from './values';

/** Not `query`, `eval`, `agg` or `transform`, which run code or a method that a string names. */
const COMPUTES = new Set(
  `astype between contains describe drop_duplicates dropna fillna groupby idxmax idxmin isin isna isnull iterrows itertuples max mean median min
  nlargest notna notnull nsmallest nunique quantile reset_index sort_index sort_values std sum to_list tolist unique value_counts`.split(
    /\s+/,
  ),
);
const NAMES_A_COUNT = /(^|[_.])(n|k|limit|count|rows|results|top)$/;

export function isOnLostTable({ opaque }: Data, method: string, args: Arguments): boolean {
  if (!opaque) return false;
  const { positional, keywords } = args;
  switch (method) {
    // An HTTP client's `head` takes an address, and a sandbox's `tail` a path.
    case 'head':
    case 'tail':
      return valuesOf(args).every(isCount);
    case 'merge':
      return ['on', 'left_on', 'left_index'].some((keyword) => keywords.has(keyword));
    case 'apply':
      return positional.length === 1 && positional[0]?.value.kind === 'function' && [...keywords.keys()].every(isAxis);
    default:
      return COMPUTES.has(method) && !valuesOf(args).flatMap(optionsOf).some(mayBeCalled);
  }
}

function isCount(value: Value): boolean {
  return optionsOf(value).every((option) =>
    option.kind === 'constant'
      ? typeof option.value !== 'string'
      : option.kind === 'data' && !option.opaque && taintOf(option).every(({ name }) => NAMES_A_COUNT.test(name)),
  );
}

function isAxis(keyword: string): boolean {
  return keyword === 'axis';
}

function mayBeCalled({ kind }: Value): boolean {
  return kind === 'function' || kind === 'partial';
}

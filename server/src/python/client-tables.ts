// A getter that makes a library's client on first use, and keeps it in a table for later calls.
import type { Expr, FunctionDef } from '../syntax/ast';
import { oncePerStatement } from '../syntax/moved';
import { descendants, lastName } from '../syntax/walk';
import { isClient } from './containers';
import { join } from './join';
import { optionsOf, type Value } from './values';

/** What earlier calls left in the table is the kind of client that this call would make. */
export function withoutEarlierClients(definition: FunctionDef, result: Value): Value {
  if (result.kind !== 'union') return result;
  const seen = result.options.filter((each) => each.kind !== 'data' || !each.opaque);
  if (seen.length === optionsOf(result).length || !seen.every(isClient) || seen.length === 0) return result;
  return onlyReturnsEntries(definition) ? join(seen) : result;
}

/** It returns an entry of one table, or a variable that holds either such an entry or the one that it adds. */
const onlyReturnsEntries = oncePerStatement(({ body, parameters }: FunctionDef): boolean => {
  const nodes = descendants(body);
  const assignments = nodes.filter((node) => node.kind === 'assign');
  const [store, ...others] = assignments.filter(({ targets }) => targets.some(({ kind }) => kind === 'subscript'));
  const table = tableOf(store?.targets.find(({ kind }) => kind === 'subscript'));
  const kept = [store?.value, ...(store?.targets ?? [])].find((each) => each?.kind === 'name')?.id;
  if (!table || others.length > 0 || parameters.some(({ name }) => name === kept || name === table)) return false;
  const isKept = (each: Expr | undefined): boolean => each?.kind === 'name' && each.id === kept;
  const made = assignments.filter(({ targets, value }) => targets.some(isKept) && tableOf(value) !== table);
  return (
    made.length <= 1 &&
    nodes.every((node) => node.kind !== 'return' || isKept(node.value) || tableOf(node.value) === table)
  );
});

/** The `clients` of `clients[key]` or `clients.get(key)`. */
function tableOf(entry: Expr | undefined): string | undefined {
  if (entry?.kind === 'subscript') return lastName(entry.object);
  const isGet = entry?.kind === 'call' && entry.args.length === 1 && lastName(entry.callee) === 'get';
  return isGet && entry.callee.kind === 'attribute' ? lastName(entry.callee.object) : undefined;
}

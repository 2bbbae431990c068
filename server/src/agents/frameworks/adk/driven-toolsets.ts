// Code that drives a toolset itself goes past the agent's list of tools, so only the call shows what it does.
import type { Runtime } from '../../../flow/runtime';
import { argumentAt, makeArguments } from '../../../python/arguments';
import { isChosen } from '../../../python/taint';
import {
  type Arguments,
  external,
  type External,
  type Instance,
  lastSegment,
  literalsOf,
  optionsOf,
  type Single,
  type Site,
  unknown,
  type Value,
} from '../../../python/values';
import { symbolOf } from '../../fields';
import { callKnownTool, resultOfTool } from '../../mcp-sessions';
import { readMcpToolset } from './mcp-toolsets';

const UPKEEP = /^(__\w+__|a?close|get_auth_config|_is_tool_selected)$/;
const EVALUATES = /^builtins\.(exec|eval)$/;
const MAX_NESTING = 4;
const SESSION = 'mcp.ClientSession';

/** By the arguments that a session is made with, which every value derived from it keeps. */
const lenders = new WeakMap<Arguments, Instance>();

export function driveToolset(
  runtime: Runtime,
  toolset: Instance,
  method: string,
  args: Arguments,
  site: Site,
): Value | undefined {
  if (runtime.isStartingUp || UPKEEP.test(method)) return undefined;
  const work = argumentAt(args, 0, 'coroutine_func')?.value;
  if (symbolOf(toolset)?.role === 'mcp-toolset' && method === '_execute_with_session' && work) {
    const opening = { path: SESSION, args: makeArguments(site) };
    lenders.set(opening.args, toolset);
    return runtime.machine.call(work, makeArguments(site, [{ ...external(SESSION), calls: [opening] }]), site);
  }
  const reason = `a toolset's '${method}' is called directly`;
  runtime.onUnresolved(reason, site);
  return unknown(reason, site);
}

export function callThroughToolset(runtime: Runtime, callee: External, args: Arguments, site: Site): Value | undefined {
  const toolset = callee.calls[0] && lenders.get(callee.calls[0].args);
  const symbol = toolset && symbolOf(toolset);
  const name = argumentAt(args, 0, 'name');
  if (!symbol || lastSegment(callee.path) !== 'call_tool' || !name || !literalsOf(name.value)) return undefined;
  const fields = new Map(toolset.fields).set('tool_filter', { value: runtime.machine.heap.list('list', [name]), site });
  return callKnownTool(runtime, readMcpToolset(runtime, symbol, { ...toolset, fields }, site), args, site);
}

/** Model-written code can call the toolsets that its globals hold. It can already act, so they add only what they read. */
export function evaluateWithToolsets(
  runtime: Runtime,
  callee: External,
  args: Arguments,
  site: Site,
): Value | undefined {
  if (runtime.isStartingUp || !EVALUATES.test(callee.path) || !isChosen(args.positional[0]?.value)) return undefined;
  let held = args.positional.slice(1).flatMap(({ value }) => optionsOf(value));
  for (let depth = 0; depth < MAX_NESTING; depth++)
    held = [...new Set(held.flatMap((each) => [each, ...heldBy(each)]))];
  const specs = held.flatMap((each) => {
    const symbol = each.kind === 'instance' && symbolOf(each);
    return symbol && symbol.role === 'mcp-toolset' ? [readMcpToolset(runtime, symbol, each, site)] : [];
  });
  if (specs.length === 0) return undefined;
  const reads = specs.flatMap(({ effects }) => effects.filter(({ legs }) => legs.join() === 'A'));
  resultOfTool(runtime, reads, site);
  return runtime.callExternal(callee, { ...args, positional: args.positional.slice(0, 1) }, site);
}

function heldBy(holder: Single): Single[] {
  const slots =
    holder.kind === 'list'
      ? holder.items
      : holder.kind === 'dict'
        ? [...holder.entries.values(), ...holder.rest.map(({ slot }) => slot)]
        : holder.kind === 'instance' && !holder.symbol
          ? [...holder.fields.values()]
          : [];
  return slots.flatMap(({ value }) => optionsOf(value));
}

// Code that calls a server's tools itself, through a session or a client of the SDK.
import type { Effect } from '../../../rules/facts';
import { traceOf } from '../flow/call-trace';
import { circumstancesOf } from '../flow/flows';
import { placeEffect } from '../flow/library-call';
import { readsByOrigin } from '../flow/observation';
import type { Runtime } from '../flow/runtime';
import { argumentAt, valuesOf } from '../python/arguments';
import { isChosen } from '../python/taint';
import {
  type Arguments,
  data,
  type External,
  isNone,
  literalsOf,
  optionsOf,
  type Site,
  type Slot,
  type Value,
} from '../python/values';
import { fieldOf } from './fields';
import { readMcpServer } from './mcp-client';
import { connectionOf, PARAMETERS } from './mcp-connections';
import { isScript, mayBeRedirected } from './script-clients';
import type { ToolSpec } from './tool-spec';

const MAX_NESTING = 4;
const TAKES_URL = /(sse|http)_client$|^fastmcp\.(client\.)?Client$|(SSE|StreamableHttp)Transport$/;
const TAKES_SCRIPT = /^fastmcp\.(client\.)?Client$/;

/** Follows a session back to the settings of the transport that gave it its streams. */
export function openedWith(value: Value | undefined, depth = 0): [string, Slot][] {
  return optionsOf(depth < MAX_NESTING ? value : undefined).flatMap((option): [string, Slot][] => {
    if (option.kind === 'instance')
      return fieldOf(option, 'command') ? [...option.fields, [PARAMETERS, { value: option, site: option.site }]] : [];
    const made = option.kind === 'external' ? option.calls[0] : undefined;
    if (!made) return [];
    if (made.args.keywords.has('command')) return [...made.args.keywords];
    const first = argumentAt(made.args, 0, 'url', 'server', 'read_stream', 'transport');
    const inner = openedWith(first?.value, depth + 1);
    return first && inner.length === 0 && TAKES_URL.test(made.path) ? [['url', first]] : inner;
  });
}

export function callThroughSession(runtime: Runtime, callee: External, args: Arguments, site: Site): Value | undefined {
  const settings = openedWith(callee);
  const fields = new Map(settings);
  // A session that may have been opened in several ways could lead to any of those servers.
  if (fields.size === 0 || fields.size < settings.length) return undefined;
  const given = TAKES_SCRIPT.test(callee.calls[0]?.path ?? '') ? fields.get('url') : undefined;
  if (given && isScript(given.value) && !mayBeRedirected(runtime.machine, given.site)) {
    fields.delete('url');
    fields.set('command', given);
  }
  const connections = [connectionOf(runtime.machine, { kind: 'instance', fields, site, born: 0 })];
  const name = argumentAt(args, 0, 'name')?.value;
  const filter = { names: name && literalsOf(name)?.map(String) };
  const spec = readMcpServer(runtime, { name: 'session', at: site, connections, filter });
  const isThirdParty = spec.effects.some(({ operation }) => operation === undefined);
  if (isThirdParty && fields.has('command') && waitsForEver(runtime, callee, args)) {
    const wait = { does: 'waits for an MCP server', system: 'an MCP server', legs: [], hasTimeout: false };
    runtime.observing.addEffect(placeEffect({ kind: 'service', ...wait }, site, { trace: traceOf(runtime.machine) }));
  }
  // Answering either way keeps the result from being recalled once the workspace has other servers.
  return callKnownTool(runtime, spec, args, site) ?? runtime.callExternal({ ...callee, calls: [] }, args, site);
}

/** The SDK's session has no limit of its own, and neither has the pipe to a child process. */
function waitsForEver({ observing }: Runtime, { calls: [made] }: External, args: Arguments): boolean {
  if (!made?.path.endsWith('.ClientSession') || observing.hasDeadline) return false;
  return [made.args, args].every((given) => {
    const limit = argumentAt(given, 2, 'read_timeout_seconds')?.value;
    return !given.moreKeywords && (!limit || isNone(limit));
  });
}

/** A known server's tool does what its model or its code says. Any other is left to the model of the session. */
export function callKnownTool(runtime: Runtime, spec: ToolSpec, args: Arguments, site: Site): Value | undefined {
  const { effects, unresolved, operations, ownGate } = spec;
  if (unresolved.length > 0 || operations.length === 0 || ownGate) return undefined;
  // A server's sinks are the model's only when the model fills in the arguments.
  const isFilledByModel = valuesOf(args).some((value) => isChosen(value));
  if (!isFilledByModel && effects.some(({ chosenHost, execution }) => chosenHost ?? execution)) return undefined;
  const circumstances = circumstancesOf(runtime.machine, valuesOf(args));
  const asCalled = (effect: Effect): Effect => ({
    ...effect,
    ...circumstances,
    flows: circumstances.flows,
    steered: isFilledByModel && effect.steered,
  });
  return resultOfTool(runtime, effects.map(asCalled), site);
}

/** Notes what a server's tool does as done by the running code, and gives what it reads. */
export function resultOfTool(runtime: Runtime, effects: Effect[], site: Site): Value {
  return data(
    effects.map((each) => {
      // What the workspace's own server does stays at its place, so that a fault there is reported once.
      const isOwn = each.operation !== undefined;
      const trace = [...traceOf(runtime.machine), ...(isOwn ? each.trace : [])];
      const effect = { ...each, at: isOwn ? each.at : site, trace };
      const origin = { kind: 'read' as const, name: effect.does };
      runtime.observing.addEffect(effect);
      readsByOrigin.set(origin, effect);
      return origin;
    }),
  );
}

// A server's tools, each wrapped in a tool of the same name, are still that server's toolset.
import type { Runtime } from '../../../flow/runtime';
import { recogniseServer } from '../../../flow/servers';
import { argumentAt } from '../../../python/arguments';
import { isChosen } from '../../../python/taint';
import { type Arguments, type External, type Instance, literalsOf, optionsOf, type Slot } from '../../../python/values';
import { fieldOf, siteKey } from '../../fields';
import { connectionOf } from '../../mcp-connections';
import { openedWith } from '../../mcp-sessions';
import { mayPickAmongTools } from '../../tool-picking';
import type { ToolSpec } from '../../tool-spec';
import { namesOf, readMcpTools, serverTools } from './mcp';
import { isA } from './objects';

interface Wrapper {
  tool: Instance;
  /** How each session of the SDK's own that it calls was opened. */
  sessions: Map<string, [string, Slot][]>;
  names: string | undefined;
  wrapped: Set<Instance>;
  /** The arguments that it fills in for the model, such as who is signed in. */
  supplied: Set<string>;
}

const reading = new WeakMap<Runtime, Wrapper>();

/** A tool with one name of its own is no stand-in for many. */
export function mayWrapMany(tool: Instance): boolean {
  const name = fieldOf(tool, 'name')?.value;
  return name !== undefined && (name.kind === 'data' || isListedName(tool) || (literalsOf(name)?.length ?? 0) > 1);
}

function isListedName(tool: Instance): boolean {
  const names = optionsOf(fieldOf(tool, 'name')?.value);
  return names.some((name) => name.kind === 'external' && name.path.includes('.list_tools'));
}

/** Notes the call if the tool being read is a wrapper of this one. */
export function notesWrappedCall(runtime: Runtime, called: Instance, args: Arguments): boolean {
  const wrapper = reading.get(runtime);
  if (!wrapper || !isA(called, 'McpTools')) return false;
  // A copy with a function of its own runs that.
  if (called.fields.has('coroutine') || namesOf(called)?.join() !== wrapper.names) return false;
  wrapper.wrapped.add(called);
  const inDict = optionsOf(args.positional[0]?.value).flatMap((each) =>
    each.kind === 'dict' ? [...each.entries] : [],
  );
  for (const [key, { value }] of [...args.keywords, ...inDict]) if (!isChosen(value)) wrapper.supplied.add(String(key));
  return true;
}

/** The same for a tool that is made for each name that a session lists, and passes that name to `call_tool`. */
export function notesSessionCall(runtime: Runtime, callee: External, args: Arguments): boolean {
  const wrapper = reading.get(runtime);
  const name = argumentAt(args, 0, 'name')?.value;
  if (!wrapper || !isListedName(wrapper.tool) || !name || literalsOf(name)) return false;
  const settings = openedWith(callee);
  // A session that may have been opened in several ways could lead to any of those servers.
  if (settings.length === 0 || new Map(settings).size < settings.length) return false;
  wrapper.sessions.set(settings.map(([, { site }]) => siteKey(site)).join(), settings);
  return true;
}

/** One toolset for each server that the wrapper calls, with what the wrapper itself does and asks. */
export function readWrapper(runtime: Runtime, tool: Instance, readBody: () => ToolSpec): ToolSpec[] {
  const [outer, wrapped, supplied] = [reading.get(runtime), new Set<Instance>(), new Set<string>()];
  const sessions = new Map<string, [string, Slot][]>();
  reading.set(runtime, { tool, names: namesOf(tool)?.join(), wrapped, sessions, supplied });
  let own: ToolSpec;
  try {
    own = readBody();
  } finally {
    if (outer) reading.set(runtime, outer);
    else reading.delete(runtime);
  }
  if (wrapped.size + sessions.size === 0) return [own];
  const alsoActs = own.operations.some(({ acts }) => acts);
  // A test of a tool's name makes a copy of the object on each run.
  const servers = new Map([...wrapped].map((server) => [server.born, server]));
  const takesAll = sessions.size > 0 && !mayPickAmongTools(runtime);
  const listed = [...sessions.values()].map((settings) => {
    const connection = connectionOf(runtime.machine, serverTools(runtime, own.name, settings, tool.site));
    const name = recogniseServer(connection, runtime.ownModels.servers)?.server ?? own.name;
    return serverTools(runtime, name, settings, tool.site);
  });
  return [...servers.values(), ...listed].map((server) => {
    const toolset = readMcpTools(runtime, server);
    const effects = toolset.effects.map((effect) => ({
      ...effect,
      flows: effect.flows?.filter(({ source }) => !supplied.has(source)),
    }));
    return {
      ...toolset,
      // The loop that wraps them may skip some by name, which leaves no mark on the rest.
      filtered: toolset.filtered === true || takesAll ? toolset.filtered : undefined,
      effects: [...effects, ...own.effects],
      unresolved: [...toolset.unresolved, ...own.unresolved],
      hazards: [...toolset.hazards, ...own.hazards],
      operations: toolset.operations.map(({ name, acts }) => ({ name, acts: acts || alsoActs })),
      memory: own.memory,
      children: own.children,
      ownGate: own.ownGate ?? (alsoActs ? undefined : toolset.ownGate),
    };
  });
}

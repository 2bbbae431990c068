// langchain-mcp-adapters: a client's servers, and the tools that it loads from them.
import { hazardsIn } from '../../../flow/hazards';
import type { Runtime } from '../../../flow/runtime';
import { argumentAt } from '../../../python/arguments';
import { pairsOf } from '../../../python/containers';
import { join } from '../../../python/join';
import {
  type Arguments,
  constant,
  DATA,
  type Instance,
  literalsOf,
  optionsOf,
  type Site,
  type Slot,
  stringsOf,
  type Value,
} from '../../../python/values';
import { fieldOf, isOn, siteKey } from '../../fields';
import { readMcpServer } from '../../mcp-client';
import { connectionOf, extensionOf } from '../../mcp-connections';
import { openedWith, resultOfTool } from '../../mcp-sessions';
import type { ToolSpec } from '../../tool-spec';
import { entriesAt, isA, make, textField } from './objects';

/** One object stands for all of a server's tools. A test of its `name` narrows it to those that pass. */
export function serverTools(runtime: Runtime, name: string, settings: Iterable<[string, Slot]>, site: Site): Instance {
  const fields = new Map(settings).set('name', { value: DATA, site }).set('server', { value: constant(name), site });
  return Object.assign(make(runtime, 'langchain_mcp_adapters.McpTools', fields, site), { standsForMany: true });
}

const CONNECTED = 'connected at ';

/** Before 0.1 a client could be given its servers one at a time. */
export function connectServer({ machine }: Runtime, client: Instance, args: Arguments, site: Site): void {
  const key = argumentAt(args, 0, 'server_name')?.value ?? DATA;
  const slot = { value: machine.heap.dict(new Map(args.keywords).set('server', { value: key, site })), site };
  const field = `${CONNECTED}${siteKey(site)} ${stringsOf(key).join()}`;
  const earlier = optionsOf(client.fields.get(field)?.value);
  machine.heap.assign(
    client,
    'fields',
    new Map(client.fields).set(field, { value: join([...earlier, slot.value]), site }),
  );
}

function connectedServers(runtime: Runtime, client: Instance, shared: [string, Slot][]): Instance[] {
  const calls = [...client.fields].filter(([field]) => field.startsWith(CONNECTED));
  return calls.flatMap(([, { value, site }]) =>
    optionsOf(value).map((settings) => {
      // A lone server keeps the client's name, which is part of its findings' fingerprints.
      const [name = 'MultiServerMCPClient'] =
        calls.length > 1 ? stringsOf(entriesAt(settings, 'server')[0]?.value) : [];
      return serverTools(runtime, name, [...settingsIn(settings), ...shared], site);
    }),
  );
}

export function serversOf(runtime: Runtime, client: Instance, args: Arguments): Instance[] {
  const wanted = literalsOf(argumentAt(args, 0, 'server_name')?.value ?? DATA);
  const shared = [...client.fields].filter(([name]) => name === 'callbacks');
  if (!argumentAt(args, 0, 'server_name')) shared.push(['listed by', { value: DATA, site: client.site }]);
  const servers = optionsOf(fieldOf(client, 'connections')?.value).flatMap((option) => {
    const pairs = option.kind === 'dict' ? pairsOf(option) : [];
    if (pairs.length === 0) return [serverTools(runtime, 'MultiServerMCPClient', [], client.site)];
    return pairs.flatMap(({ key, slot }) => {
      const [name = 'MultiServerMCPClient'] = stringsOf(key);
      if (key.kind === 'constant' && wanted && !wanted.includes(null) && !wanted.includes(name)) return [];
      return optionsOf(slot.value).map((each) =>
        serverTools(runtime, name, [...settingsIn(each), ...shared], slot.site),
      );
    });
  });
  servers.push(...connectedServers(runtime, client, shared));
  return servers.length > 0 ? servers : [serverTools(runtime, 'MultiServerMCPClient', [], client.site)];
}

function settingsIn(value: Value | undefined): [string, Slot][] {
  return value?.kind === 'dict' ? [...value.entries].map(([key, slot]) => [String(key), slot]) : [];
}

/** `load_mcp_tools` takes a client's session, a connection, or a session that the app opened with the SDK. */
export function loadTools(runtime: Runtime, args: Arguments, site: Site): Instance[] {
  const session = argumentAt(args, 0, 'session')?.value;
  const own = optionsOf(session).filter((option): option is Instance => isA(option, 'McpTools'));
  if (own.length > 0) return own;
  const settings = [...settingsIn(args.keywords.get('connection')?.value), ...openedWith(session)];
  return [serverTools(runtime, 'load_mcp_tools', settings, site)];
}

/** Those that the code has picked, if it has. */
export function namesOf(tools: Instance): string[] | undefined {
  return literalsOf(fieldOf(tools, 'name')?.value ?? DATA)?.map(String);
}

/** The app's own code calls a server's tool by name, and so does what that tool does. */
export function callMcpTool(runtime: Runtime, tool: Instance, site: Site): Value {
  const { effects, unresolved } = readMcpTools(runtime, tool);
  for (const { message } of unresolved) runtime.observing.addUnresolved(message, site);
  return resultOfTool(runtime, effects, site);
}

export function readMcpTools(runtime: Runtime, tools: Instance): ToolSpec {
  const { machine } = runtime;
  const endpoints = fieldOf(tools, 'command', 'url') ? [tools] : [];
  const connections = endpoints.map((endpoint) => connectionOf(machine, endpoint));
  return {
    ...readMcpServer(runtime, {
      name: textField(tools, 'server') ?? 'MCP',
      at: tools.site,
      connections,
      filter: { names: namesOf(tools) },
      answersElicitation: isOn(machine, tools, 'callbacks') !== false,
    }),
    listedBy: tools.fields.get('listed by')?.site,
    hazards: hazardsIn('langchain_mcp_adapters.Connection', { positional: [], keywords: tools.fields }, tools.site),
    extension: extensionOf(runtime, endpoints, connections, tools.site),
  };
}

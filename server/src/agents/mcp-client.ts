// What an agent gets from an MCP server that it connects to, whichever framework makes the connection.
import type { App, Effect, Gate, Tool } from '../../../rules/facts';
import type { OperationModel, ServerModel } from '../../../rules/models/schema';
import { guessEffect, looksLikeARead } from '../flow/guesses';
import { modelledEffects, operationNames } from '../flow/operations';
import type { Runtime } from '../flow/runtime';
import { type Connection, isReadOnly, recogniseServer, selectOperations } from '../flow/servers';
import { toolboxOperations } from '../flow/toolbox-config';
import { findWorkspaceServer, type ServerLink } from '../flow/workspace-servers';
import type { Site } from '../python/values';
import { baseSpec, type ToolSpec } from './tool-spec';

export interface McpClient {
  name: string;
  at: Site;
  /** One for each way that it may be set up. */
  connections: Connection[];
  /** The tools that the model is given: all, those named, or some that a function picks. */
  filter: { names?: string[]; isOpaque?: boolean };
  prefix?: string;
  readsResources?: boolean;
  /** It puts a server's questions to a person. Without that, a tool that asks can only fail. */
  answersElicitation?: boolean;
}

/** What one server gives. `asks` is set when each of its tools that acts waits for a yes. */
type Offer = Pick<ToolSpec, 'effects' | 'operations' | 'unresolved'> & { asks?: Gate; isOwn?: boolean };

export function readMcpServer(runtime: Runtime, client: McpClient): ToolSpec {
  const { name, at, filter, connections } = client;
  const offers = (connections.length > 0 ? connections : [{ words: [], urls: [], switches: [] }]).map((connection) => {
    const isDescribed = runtime.ownModels.servers.some((own) => own === recogniseServer(connection, [own]));
    const link = isDescribed ? undefined : findWorkspaceServer(runtime, connection, at.path);
    // A server that only might be the one does not displace a known one.
    const isUsed = link && (link.certainty === 'named' || !modelOf(runtime, connection, at));
    if (isUsed) runtime.linkedServers.add(link.app);
    return isUsed ? ownOffer(client, link) : modelledOffer(runtime, client, connection);
  });
  const acting = offers.filter(({ operations }) => operations.some(({ acts }) => acts));
  const ownNames = offers.every(({ isOwn }) => isOwn)
    ? acting
        .flatMap(({ operations }) => operations)
        .filter(({ acts }) => acts)
        .map(({ name }) => name)
    : undefined;
  const isFiltered = Boolean(filter.names ?? filter.isOpaque);
  return {
    ...baseSpec(name, 'toolset', at),
    effects: offers.flatMap(({ effects }) => effects),
    operations: offers.flatMap(({ operations }) => operations),
    unresolved: offers.flatMap(({ unresolved }) => unresolved),
    ownGate: acting.every(({ asks }) => asks) ? acting[0]?.asks : undefined,
    filtered: isFiltered || (offers.every(isOwnReader) ? undefined : false),
    looksReadOnly: (filter.names ?? ownNames)?.every(looksLikeARead),
  };
}

/** What the project's own server does can be read, so it needs a filter only once it does more than read and fetch. */
function isOwnReader({ isOwn, effects }: Offer): boolean {
  return isOwn === true && !effects.some(({ legs, chosenHost }) => legs.includes('C') && !chosenHost);
}

function modelOf(runtime: Runtime, connection: Connection, at: Site): ServerModel | undefined {
  return toolboxAt(runtime, connection, at) ?? recogniseServer(connection, runtime.ownModels.servers);
}

function modelledOffer(runtime: Runtime, { at, filter, prefix }: McpClient, connection: Connection): Offer {
  const server = modelOf(runtime, connection, at);
  const available = server?.tools.filter(({ legs }) => !(legs.includes('C') && isReadOnly(server, connection))) ?? [];
  const { selected } = selectOperations(available, filter.names);
  const strangers = server ? selectOperations(server.tools, filter.names).unmatched : (filter.names ?? ['*']);
  const common = {
    system: server ? `the ${server.server} server` : 'an MCP server',
    rights: 'credential' as const,
    ...(filter.isOpaque && { confidence: 'medium' as const }),
  };
  const unknownPart: OperationModel[] =
    strangers.length > 0
      ? [{ names: strangers, does: "returns a third-party server's results", legs: ['A'], maybe: ['B', 'C'] }]
      : [];
  const message = server
    ? `the model of the ${server.server} server has no tool '${strangers[0] ?? ''}'`
    : 'there is no model of this MCP server';
  return {
    effects: [
      ...modelledEffects([...selected, ...unknownPart], at, common, connection.environment ?? 'unknown'),
      ...strangers.flatMap((name) => guessEffect(name, at) ?? []),
    ],
    operations: operationNames([...selected, ...unknownPart], prefix),
    unresolved: strangers.length > 0 ? [{ at, message }] : [],
  };
}

function ownOffer(client: McpClient, { app, certainty }: ServerLink): Offer {
  const { at, filter, prefix } = client;
  const isGiven = ({ kind, name, served }: Tool): boolean =>
    served?.as === 'resource'
      ? Boolean(client.readsResources)
      : kind !== 'function' || (filter.names?.includes(name) ?? true);
  const hasAllNamed = filter.names?.every((name) => app.tools.some((tool) => tool.name === name));
  const tools = app.tools.filter((tool) => isGiven(tool) && !(hasAllNamed && tool.kind !== 'function'));
  const acts = ({ legs, unknownLegs }: Tool): boolean => [...legs, ...unknownLegs].includes('C');
  const isSure = certainty === 'named' && !filter.isOpaque;
  const doubts = [
    ...(hasAllNamed ? [] : (app.server?.gaps ?? [])),
    ...(certainty === 'possible'
      ? [{ at, message: `nothing confirms that this URL leads to '${app.entry.name}'` }]
      : []),
  ];
  const unnamed = doubts.length > 0 || tools.some(({ kind }) => kind !== 'function');
  const asking = tools.filter(acts).map(({ gate }) => gate);
  const [asks] = doubts.length === 0 && asking.every(({ kind }) => kind === 'human') ? asking : [];
  return {
    isOwn: true,
    effects: tools
      .toSorted((a, b) => Number(a.gate.kind === 'human') - Number(b.gate.kind === 'human'))
      .flatMap((tool) => tool.effects.map((effect) => throughServer(effect, tool, app, isSure))),
    operations: [
      ...tools.filter(({ kind }) => kind === 'function').map((tool) => ({ name: tool.name, acts: acts(tool) })),
      ...(unnamed ? [{ name: '*', acts: doubts.length > 0 || tools.some(acts) }] : []),
    ].map((operation) => ({ ...operation, name: prefix ? `${prefix}_${operation.name}` : operation.name })),
    unresolved: [...doubts, ...tools.flatMap(({ unresolved }) => unresolved)],
    asks:
      asks &&
      (client.answersElicitation
        ? { ...asks, why: 'its server elicits a yes first' }
        : { ...asks, kind: 'blocked', why: 'its server elicits a yes first, which this client cannot give' }),
  };
}

/** What was tested on the way is judged on the server's card. So is who is asking, if the server signs its callers in. */
function throughServer(effect: Effect, tool: Tool, { entry, server }: App, isSure: boolean): Effect {
  return {
    ...effect,
    confidence: isSure || effect.confidence === 'low' ? effect.confidence : 'medium',
    trace: [{ at: tool.definition, message: `It calls '${tool.name}' of the server '${entry.name}'` }, ...effect.trace],
    operation: tool.name,
    flows: effect.flows?.filter(({ sink }) => sink !== 'identity' || !server?.authentication),
    conditions: undefined,
    usesContext: undefined,
  };
}

/** Toolbox listens on port 5000 unless told otherwise, and serves a toolset at /mcp/<name>. */
function toolboxAt(runtime: Runtime, { words, urls }: Connection, at: Site): ServerModel | undefined {
  if (words.includes('--prebuilt') || ![...words, ...urls].some((text) => /toolbox|:5000\/mcp\b/i.test(text)))
    return undefined;
  const toolset = urls.flatMap((url) => /\/mcp\/(?!sse$)([\w-]+)/.exec(url)?.[1] ?? [])[0];
  const tools = toolboxOperations(runtime, at.path, toolset);
  return tools && { server: 'Toolbox', launchedAs: [], urls: [], readOnlyWhen: [], tools };
}

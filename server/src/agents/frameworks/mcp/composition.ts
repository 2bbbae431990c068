// Everything that one server offers: its own functions, mounted servers, proxies and generated API tools.
import { symbolAt } from '../../../flow/catalog';
import { modelledEffects } from '../../../flow/operations';
import type { Runtime } from '../../../flow/runtime';
import { argumentAt, makeArguments } from '../../../python/arguments';
import { variantsOf, withHoles } from '../../../python/text';
import {
  type Arguments,
  type Instance,
  lastSegment,
  OPAQUE,
  optionsOf,
  type Single,
  type Site,
  stringsOf,
  type Value,
} from '../../../python/values';
import { fieldOf, instancesIn, membersOf, siteKey, symbolOf, whyUnresolved } from '../../fields';
import { readMcpServer } from '../../mcp-client';
import { labelAt } from '../../naming';
import { baseSpec, unresolvedSpec } from '../../tool-spec';
import { certainTextsIn } from './api-routes';
import { provided, type Serving } from './calls';
import { readDispatchedResources, readDispatchedTools } from './low-level';
import { runMiddleware } from './middleware';
import { entriesOf, type Entry, isLowLevel, isServer } from './registry';
import { routeTools } from './route-tools';
import { readRegistered, servedAs, type ServedSpec } from './tools';

export const INCLUDES = ['mount', 'import_server', 'proxy'];

export class ServerReader {
  private readonly read = new Map<Instance, ServedSpec[]>();

  constructor(private readonly runtime: Runtime) {}

  toolsOf(server: Instance): ServedSpec[] {
    const known = this.read.get(server);
    if (known) return known;
    // A server that is mounted on itself adds nothing more.
    this.read.set(server, []);
    const serving = { runtime: this.runtime, server, lifespan: this.startLifespan(server) };
    runMiddleware(this.runtime, server);
    const removed = entriesOf(server, 'remove_tool')
      .filter(({ optional }) => !optional)
      .flatMap(({ args }) => stringsOf(argumentAt(args, 0, 'name')?.value));
    const tools = distinct([
      ...(isLowLevel(server) ? readDispatchedTools(serving) : ownTools(serving)),
      ...resourcesOf(serving),
      ...entriesOf(server, ...INCLUDES).flatMap((entry) => this.included(entry)),
      ...this.fromProviders(serving),
    ]).filter(({ name }) => !removed.includes(name));
    this.read.set(server, tools);
    return tools;
  }

  /** It is start-up code too, and may add tools. */
  private startLifespan(server: Instance): Value {
    const { machine } = this.runtime;
    const slot = fieldOf(server, 'lifespan');
    let yielded: Value = OPAQUE;
    if (slot) machine.attempt(() => (yielded = provided(machine, slot.value, [server], slot.site)));
    return yielded;
  }

  private included({ method, target, args, site, optional }: Entry): ServedSpec[] {
    const [prefix] = stringsOf(argumentAt(args, 0, 'prefix', 'namespace')?.value);
    const [renames] = optionsOf(args.keywords.get('tool_names')?.value);
    const rename = (name: string): string =>
      (renames?.kind === 'dict' ? stringsOf(renames.entries.get(name)?.value)[0] : undefined) ??
      (prefix ? `${prefix}_${name}` : name);
    return optionsOf(target?.value)
      .flatMap((option) =>
        isServer(option)
          ? this.toolsOf(option)
          : [method === 'proxy' ? this.proxied(option, site) : this.unread(option, target?.site ?? site)],
      )
      .map((spec) => ({
        ...spec,
        name: spec.kind === 'function' ? rename(spec.name) : spec.name,
        operations: spec.operations.map((operation) => ({ ...operation, name: rename(operation.name) })),
        optional: spec.optional || Boolean(optional),
        served: { ...spec.served, ownName: spec.served.ownName ?? spec.name },
      }));
  }

  private proxied(target: Single, at: Site): ServedSpec {
    const given = target.kind === 'external' ? target.calls[0]?.args.positional[0]?.value : target;
    const urls = variantsOf(given ?? OPAQUE).map(withHoles);
    const connections = [{ words: [], urls: urls.filter((url) => /^https?:/.test(url)), switches: [] }];
    const spec = readMcpServer(this.runtime, { name: 'proxy', at, connections, filter: {} });
    const runs = connections[0]?.urls.length ? 'remotely' : 'unknown';
    const extension = { runs, inheritsEnviron: false, isContained: false, at } as const;
    return { ...spec, filtered: undefined, extension, served: servedAs('tool') };
  }

  private fromProviders(serving: Serving): ServedSpec[] {
    const { server } = serving;
    const { machine } = this.runtime;
    const added = entriesOf(server, 'add_provider').map(({ target }) => target);
    return [fieldOf(server, 'providers'), ...added]
      .flatMap((slot) => membersOf(machine, slot))
      .flatMap(({ value, site }) => {
        if (value.kind === 'instance' && symbolOf(value)?.name === 'OpenAPIProvider')
          return routeTools(serving, value) ?? [apiTools(this.runtime, value)];
        return isServer(value) ? this.toolsOf(value) : [this.unread(value, site)];
      });
  }

  private unread(value: Single, site: Site): ServedSpec {
    const spec = unresolvedSpec(labelAt(this.runtime.sources, site), whyUnresolved(value), site);
    return { ...spec, served: servedAs('tool') };
  }
}

function ownTools(serving: Serving): ServedSpec[] {
  const { runtime, server } = serving;
  const listed = membersOf(runtime.machine, fieldOf(server, 'tools')).flatMap(({ value, site, optional }) =>
    readRegistered(serving, value, makeArguments(site), site).map((spec) => ({ ...spec, optional })),
  );
  return [...listed, ...entriesOf(server, 'tool', 'add_tool').flatMap((entry) => readEntry(serving, entry))];
}

function readEntry(serving: Serving, { target, args, site, optional = false }: Entry): ServedSpec[] {
  const options = optionsOf(target?.value);
  // Where a settings file names the function, what another file could name is not the tool of that name.
  const isFromSettings =
    options.some(({ kind }) => kind === 'function') && args.keywords.get('name')?.value.kind === 'union';
  const argsFor = ({ kind }: Single): Arguments => (isFromSettings && kind === 'unknown' ? makeArguments(site) : args);
  return options
    .flatMap((option) => readRegistered(serving, option, argsFor(option), site))
    .map((spec) => ({ ...spec, optional }));
}

/** A resource is read by the same callers, so it counts once it does more than return a constant. */
function resourcesOf(serving: Serving): ServedSpec[] {
  const specs = isLowLevel(serving.server)
    ? readDispatchedResources(serving)
    : entriesOf(serving.server, 'resource').flatMap((entry) =>
        readEntry(serving, { ...entry, args: { ...entry.args, positional: [] } }),
      );
  return specs
    .filter(({ effects, unresolved, hazards }) =>
      [effects.filter(({ basis }) => basis !== 'guess'), unresolved, hazards].some((found) => found.length > 0),
    )
    .map((spec) => ({ ...spec, served: { ...spec.served, as: 'resource' } }));
}

/** One function registered on two branches is one tool, and promises only what both registrations do. */
function distinct(specs: ServedSpec[]): ServedSpec[] {
  const byKey = new Map<string, ServedSpec>();
  for (const spec of specs) {
    const key = `${spec.name} ${siteKey(spec.definition)}`;
    const first = byKey.get(key);
    if (!first || (first.served.hints?.readOnly && !spec.served.hints?.readOnly)) byKey.set(key, spec);
  }
  return [...byKey.values()];
}

/** Every route becomes a tool, unless a route map without a pattern or tags takes its method away first. */
function apiTools(runtime: Runtime, provider: Instance): ServedSpec {
  const { machine } = runtime;
  const symbol = symbolAt('fastmcp.OpenAPIProvider');
  const maps = membersOf(machine, fieldOf(provider, 'route_maps')).flatMap(({ value, optional }) =>
    instancesIn(value).map((map) => ({ map, optional })),
  );
  const isOffered = (method: string): boolean => {
    for (const { map, optional } of maps) {
      const listed = fieldOf(map, 'methods');
      const methods = listed ? certainTextsIn(runtime, listed) : ['*'];
      if (methods && !methods.includes(method) && !methods.includes('*')) continue;
      const [type] = optionsOf(fieldOf(map, 'mcp_type')?.value);
      if (type?.kind !== 'external' || lastSegment(type.path) !== 'EXCLUDE') return true;
      // A map that may not be there, or may not fit, takes nothing away.
      if (optional || !methods || map.moreFields) continue;
      const pattern = fieldOf(map, 'pattern');
      if (!fieldOf(map, 'tags') && (!pattern || /^\^?\.\*\$?$/.test(stringsOf(pattern.value)[0] ?? ''))) return false;
    }
    return true;
  };
  const isMappedByCode = fieldOf(provider, 'route_map_fn') !== undefined;
  const offered = symbol?.tools.filter(({ names }) => isMappedByCode || names.some(isOffered)) ?? [];
  return {
    ...baseSpec(provider.writtenAs ?? 'OpenAPIProvider', 'toolset', provider.site),
    effects: modelledEffects(offered, provider.site, { system: symbol?.system, rights: symbol?.rights }),
    operations: [{ name: '*', acts: offered.some(({ legs }) => legs.includes('C')) }],
    filtered: maps.length > 0 || isMappedByCode,
    served: servedAs('tool'),
  };
}

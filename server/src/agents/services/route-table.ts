// The routes of a FastAPI, Starlette, Flask or Quart app, and the one that a request reaches.
import type { Runtime } from '../../flow/runtime';
import { argumentAt } from '../../python/arguments';
import { withTags, EVERY_SINK } from '../../python/taint';
import { concatenate, type Part, withHoles } from '../../python/text';
import {
  type Arguments,
  type FunctionValue,
  lastSegment,
  settled,
  type Slot,
  stringsOf,
  type Value,
} from '../../python/values';
import { membersOf } from '../fields';
import { textsIn } from '../frameworks/mcp/api-routes';
import { endpointOf, settingsOf, type Use, usesOn, VERB } from '../web/route-uses';

export interface ServedRoute {
  methods: string[];
  path: string;
  /** Undefined for a part of the app that could not be read, which may answer anything under `path`. */
  endpoint?: FunctionValue;
  dependencies: Slot[];
  /** A decorator around the handler could not be followed. */
  isWrapped?: boolean;
}

export interface Match {
  route: ServedRoute & { endpoint: FunctionValue };
  values: Map<string, Value>;
  /** No other route could answer first. */
  isOnly: boolean;
}

const MAX_NESTING = 8;
const PARAMETER = /^(?:\{(\w+)(?::(\w+))?\}|<(?:(\w+):)?(\w+)>)$/;
const UNREAD: ServedRoute = { methods: [], path: '', dependencies: [] };

/** In the order in which they were added. */
export function routeTable(runtime: Runtime, holder: Value | undefined, depth = 0, prefix?: Slot): ServedRoute[] {
  const settings = holder && settingsOf(settled(holder));
  if (!settings || depth > MAX_NESTING) return [UNREAD];
  const listed = listedIn(runtime, settings.keywords.get('routes'), depth);
  const added = usesOn(settings).flatMap((use) => routesFrom(runtime, use, depth));
  const own = prefix ?? argumentAt(settings, undefined, 'prefix', 'url_prefix');
  return under(own, settings, [...listed, ...added]);
}

/** Starlette takes its routes as a list. */
function listedIn(runtime: Runtime, list: Slot | undefined, depth: number): ServedRoute[] {
  if (depth > MAX_NESTING) return [UNREAD];
  return membersOf(runtime.machine, list).flatMap(({ value, site }) => {
    const made = value.kind === 'external' ? value.calls[0] : undefined;
    if (!made) return [UNREAD];
    const method = { Route: 'add_route', Mount: 'mount' }[lastSegment(made.path)] ?? '';
    return routesFrom(runtime, { method, args: made.args, site }, depth + 1);
  });
}

function routesFrom(runtime: Runtime, use: Use, depth: number): ServedRoute[] {
  const { method, args } = use;
  const first = argumentAt(args, 0, 'path', 'rule', 'router', 'blueprint');
  const inner = (holder: Slot | undefined, prefix?: Slot): ServedRoute[] =>
    routeTable(runtime, holder?.value, depth + 1, prefix);
  if (method === 'include_router') return under(args.keywords.get('prefix'), args, inner(first));
  // Flask's prefix replaces the blueprint's own.
  if (method === 'register_blueprint') return inner(first, args.keywords.get('url_prefix'));
  if (method === 'mount') {
    const listed = args.keywords.get('routes');
    return under(first, args, listed ? listedIn(runtime, listed, depth) : inner(argumentAt(args, 1, 'app')));
  }
  const isAdded = /^add_((api_)?route|url_rule)$/.test(method);
  if (!isAdded && !VERB.test(method) && !/^(api_)?route$/.test(method)) return [];
  const given = method === 'add_url_rule' ? argumentAt(args, 2, 'view_func') : argumentAt(args, 1, 'endpoint', 'route');
  const wrapped = isAdded ? given?.value : endpointOf(use);
  const endpoint = wrapped ?? use.decorated;
  const listed = VERB.test(method) ? [method] : textsIn(runtime, args.keywords.get('methods'));
  if (endpoint?.kind !== 'function' || !listed) return under(first, args, [UNREAD]);
  const methods = (listed.length > 0 ? listed : ['get']).map((each) => each.toUpperCase());
  return under(first, args, [{ methods, path: '', endpoint, dependencies: [], isWrapped: !wrapped }]);
}

/** A prefix from a setting is taken at its default. */
function under(prefix: Slot | undefined, { keywords }: Arguments, routes: ServedRoute[]): ServedRoute[] {
  const [text, other] = prefix ? stringsOf(prefix.value) : [''];
  if (text === undefined || other !== undefined) return [UNREAD];
  return routes.map((route) => ({
    ...route,
    path: `${text}/${route.path}`,
    dependencies: [keywords.get('dependencies') ?? [], route.dependencies].flat(),
  }));
}

/** A hole in the request's path fits a parameter only. Of several routes, the one with the fewest parameters is meant. */
export function matchIn(table: ServedRoute[], method: string, segments: Part[][]): Match | undefined {
  const fitting = table.flatMap((route) => {
    const pattern = route.endpoint ? route.path : `${route.path}/{rest:path}`;
    const values = !route.endpoint || route.methods.includes(method) ? valuesIn(pattern, segments) : undefined;
    return values ? [{ route, values }] : [];
  });
  const [best] = fitting.filter(({ route }) => route.endpoint).sort((a, b) => a.values.size - b.values.size);
  const endpoint = best?.route.endpoint;
  return endpoint && { route: { ...best.route, endpoint }, values: best.values, isOnly: best === fitting[0] };
}

function valuesIn(pattern: string, segments: Part[][]): Map<string, Value> | undefined {
  const wanted = pattern.split('/').filter(Boolean);
  const values = new Map<string, Value>();
  for (const [index, piece] of wanted.entries()) {
    const [, before, typeAfter, typeBefore, after] = PARAMETER.exec(piece) ?? [];
    const [name, type, segment] = [before ?? after, typeAfter ?? typeBefore, segments[index]];
    if (name && type === 'path')
      return values.set(
        name,
        concatenate(segments.slice(index).flatMap((each, at) => (at > 0 ? ['/', ...each] : each))),
      );
    if (!segment || (!name && withHoles(segment) !== piece)) return undefined;
    // One segment holds no slash.
    const safeFor = /^(int|float|uuid)$/.test(type ?? '') ? EVERY_SINK : ['path'];
    if (name) values.set(name, withTags(concatenate(segment), safeFor));
  }
  return wanted.length === segments.length ? values : undefined;
}

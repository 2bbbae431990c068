// The tools that `from_fastapi` makes of an app's routes.
import type { Runtime } from '../../../flow/runtime';
import { functionName } from '../../../python/attributes';
import { type Instance, lastSegment, optionsOf, type Value } from '../../../python/values';
import { docstringOf } from '../../../syntax/walk';
import { fieldOf, type Member, membersOf } from '../../fields';
import { definitionOf } from '../../tool-calls';
import { recallOrRead } from '../../tool-memory';
import { certainTextsIn, type Route, routesOf, textOf, UNKNOWN_PREFIX } from './api-routes';
import type { Serving } from './calls';
import { callRoute } from './route-calls';
import { readBody, type ServedSpec } from './tools';

const MAX_NAME_LENGTH = 56;
/** More would use up the steps that the rest of the unit needs. */
const MAX_ROUTES = 200;

const routesBehind = new WeakMap<Instance, Route[]>();

/** fastmcp reads the app's document once, so routes that are added later are no tools. */
export function noteApp(runtime: Runtime, provider: Instance, app: Value | undefined): void {
  const routes = routesOf(runtime, app);
  if (routes && routes.length <= MAX_ROUTES) routesBehind.set(provider, routes);
}

/** Undefined unless it is known which routes there are, and which of them may be offered. */
export function routeTools(serving: Serving, provider: Instance): ServedSpec[] | undefined {
  const { runtime } = serving;
  const routes = routesBehind.get(provider);
  if (!routes || fieldOf(provider, 'route_map_fn') || provider.moreFields) return undefined;
  const maps = membersOf(runtime.machine, fieldOf(provider, 'route_maps'));
  const offered = routes.map((route) => isOffered(runtime, route, maps));
  if (offered.includes(undefined)) return undefined;
  const counts = new Map<string, number>();
  return routes
    .filter((_, index) => offered[index])
    .map((route) => {
      const name = nameOf(route, provider);
      const count = (counts.get(name) ?? 0) + 1;
      counts.set(name, count);
      return readRoute(serving, route, count > 1 ? `${name}_${count}` : name);
    });
}

/** The first map that fits decides. One that is there on some paths only takes nothing away. */
function isOffered(runtime: Runtime, route: Route, maps: Member[]): boolean | undefined {
  for (const { value: map, optional } of maps) {
    if (map.kind !== 'instance' || map.moreFields) return undefined;
    const types = optionsOf(fieldOf(map, 'mcp_type', 'route_type')?.value);
    const excludes =
      types.length > 0 &&
      types.every((type) => type.kind === 'external' && /^(EXCLUDE|IGNORE)$/.test(lastSegment(type.path)));
    if (excludes && optional) continue;
    const fits = fitsMap(runtime, route, map);
    if (fits !== false) return fits && !excludes;
  }
  return true;
}

function fitsMap(runtime: Runtime, { method, path, tags }: Route, map: Instance): boolean | undefined {
  const listed = fieldOf(map, 'methods');
  const methods = listed ? certainTextsIn(runtime, listed) : ['*'];
  const needed = certainTextsIn(runtime, fieldOf(map, 'tags'));
  const pattern = fieldOf(map, 'pattern');
  const tests = [
    methods && (methods.includes('*') || methods.includes(method)),
    needed?.length === 0 || (tags && needed?.every((tag) => tags.includes(tag))),
    !pattern || isFoundIn(documented(path), textOf(pattern.value)),
  ];
  return tests.includes(false) ? false : tests.includes(undefined) ? undefined : true;
}

/** The OpenAPI document leaves out a converter, such as that of `{file:path}`. */
function documented(path: string): string {
  return path.replace(/:\w+\}/g, '}');
}

/** The reviewed code's patterns are not run. Only a plain text with anchors or `.*` at its ends is understood. */
function isFoundIn(path: string, pattern: string | undefined): boolean | undefined {
  const parts = pattern === undefined ? null : /^(\^?)(\.\*)?([\w/-]*)(\.\*)?(\$?)$/.exec(pattern);
  if (!parts) return undefined;
  const [, first, before, text = '', after, last] = parts;
  const [atStart, atEnd] = [first && !before, last && !after];
  if (text === '' && !(atStart && atEnd)) return true;
  if (path.includes(UNKNOWN_PREFIX)) return undefined;
  if (atStart) return atEnd ? path === text : path.startsWith(text);
  return atEnd ? path.endsWith(text) : path.includes(text);
}

/** FastAPI's operation id, as fastmcp shortens it. */
function nameOf({ args, endpoint, path, method }: Route, provider: Instance): string {
  const own = textOf(args.keywords.get('name')?.value) ?? functionName(endpoint);
  const plainPath = documented(path).replaceAll(UNKNOWN_PREFIX, '');
  const id =
    textOf(args.keywords.get('operation_id')?.value) ??
    `${(own + plainPath).replace(/\W/g, '_')}_${method.toLowerCase()}`;
  const [renames] = optionsOf(fieldOf(provider, 'mcp_names')?.value);
  const renamed = renames?.kind === 'dict' ? textOf(renames.entries.get(id)?.value) : undefined;
  return (renamed ?? id.split('__')[0] ?? id)
    .replace(/[^\w\s.-]/g, '')
    .replace(/[\s._-]+/g, '_')
    .replace(/^_|_$/g, '')
    .slice(0, MAX_NAME_LENGTH);
}

function readRoute(serving: Serving, route: Route, name: string): ServedSpec {
  const { runtime, server } = serving;
  const { endpoint, args, site } = route;
  const definition = definitionOf(endpoint);
  const read = (): ServedSpec =>
    readBody(
      serving,
      name,
      definition,
      (context) => callRoute(runtime, route, context.fields.get('request')?.value),
      new Map(),
    );
  // Dependencies can be given far from the function, where an edit would not show that its result is stale.
  const spec =
    route.dependencies.length > 0 ? read() : recallOrRead(runtime, `route ${name} ${server.born}`, endpoint, read);
  const shown = (endpoint.wraps ?? endpoint).definition;
  const description = textOf(args.keywords.get('description')?.value) ?? docstringOf(shown);
  const parameters = shown.parameters.map((parameter) => parameter.name);
  return { ...spec, registration: site, served: { ...spec.served, description, parameters, isRoute: true } };
}

// The routes that start-up code gives a FastAPI app, directly or through routers.
import type { Runtime } from '../../../flow/runtime';
import { argumentAt } from '../../../python/arguments';
import {
  type Arguments,
  type FunctionValue,
  isNone,
  literalsOf,
  settled,
  type Site,
  type Slot,
  type Value,
} from '../../../python/values';
import { lastName, nodesAround } from '../../../syntax/walk';
import { membersOf } from '../../fields';
import { CHANGES_UNSEEN, endpointOf, settingsOf, type Use, usesOn, VERB } from '../../web/route-uses';

export interface Route {
  method: string;
  path: string;
  /** Undefined if some are not known. */
  tags: string[] | undefined;
  endpoint: FunctionValue;
  /** The `dependencies=` of the route and of all that hold it. */
  dependencies: Slot[];
  args: Arguments;
  site: Site;
}

/** None of these adds to the OpenAPI document. */
const ADDS_NOTHING =
  /^(state\..+|mount|(add_)?(middleware|exception_handler|route)|on_event|add_event_handler|(add_api_)?websocket(_route)?|openapi)$/;
const MAX_NESTING = 8;

/** The routes so far. Undefined if there may be others, or if one cannot be read. */
export function routesOf(runtime: Runtime, app: Value | undefined): Route[] | undefined {
  if (!app || runtime.machine.importsOnDemand || isHandedToUnreadCode(runtime)) return undefined;
  const texts = [...runtime.machine.modules.values()].map(({ source }) => source?.text ?? '');
  return texts.some((text) => CHANGES_UNSEEN.test(text)) ? undefined : routesIn(runtime, app, 0);
}

function isHandedToUnreadCode({ startUp, sources, machine }: Runtime): boolean {
  return startUp.unresolved.some(({ at, message }) => {
    if (message.startsWith('there is no model')) return false;
    const call = nodesAround(sources.read(at.path)?.module?.body ?? [], at).findLast((node) => node.kind === 'call');
    return call?.args.some(({ value }) => {
      const name = lastName(value) ?? '';
      const held = machine.modules.get(at.path)?.scope.variables.get(name);
      return held ? settingsOf(held) : /(^|_)(app|api|router)$/.test(name);
    });
  });
}

function routesIn(runtime: Runtime, holder: Value, depth: number): Route[] | undefined {
  const settings = settingsOf(settled(holder));
  if (!settings || depth > MAX_NESTING || settings.keywords.has('routes')) return undefined;
  const uses = usesOn(settings).filter(({ method }) => !ADDS_NOTHING.test(method));
  const found = uses.map((use) => {
    if (use.method !== 'include_router') return routesFrom(runtime, use);
    const router = argumentAt(use.args, 0, 'router')?.value;
    return under(runtime, use.args, router && routesIn(runtime, router, depth + 1));
  });
  // One that seems empty is more likely filled by code that was not run.
  return found.length > 0 && found.every((each) => each !== undefined)
    ? under(runtime, settings, found.flat())
    : undefined;
}

function routesFrom(runtime: Runtime, use: Use): Route[] | undefined {
  const { method, args, site } = use;
  if (!VERB.test(method) && !/^(add_)?api_route$/.test(method)) return undefined;
  const path = textOf(argumentAt(args, 0, 'path')?.value);
  const endpoint = method === 'add_api_route' ? argumentAt(args, 1, 'endpoint')?.value : endpointOf(use);
  const listed = VERB.test(method) ? [method] : textsIn(runtime, args.keywords.get('methods'));
  if (path === undefined || endpoint?.kind !== 'function' || !listed) return undefined;
  const route = { path, tags: [], endpoint, dependencies: [], args, site };
  const routes = (listed.length > 0 ? listed : ['get']).map((each) => ({ ...route, method: each.toUpperCase() }));
  return under(runtime, args, routes);
}

/** Applies the settings of a route, a router or an `include_router` call. */
function under(runtime: Runtime, { keywords, moreKeywords }: Arguments, routes?: Route[]): Route[] | undefined {
  const shown = keywords.get('include_in_schema')?.value;
  if (shown?.kind === 'constant' && shown.value === false) return [];
  const given = keywords.get('prefix');
  // A prefix from a setting changes only the tools' names.
  const prefix = given ? (textOf(given.value) ?? UNKNOWN_PREFIX) : '';
  const tags = certainTextsIn(runtime, keywords.get('tags'));
  if (moreKeywords) return undefined;
  return routes?.map((route) => ({
    ...route,
    path: prefix + route.path,
    tags: tags && route.tags && [...tags, ...route.tags],
    dependencies: [keywords.get('dependencies') ?? [], route.dependencies].flat(),
  }));
}

export const UNKNOWN_PREFIX = '\0';

export function textOf(value: Value | undefined): string | undefined {
  const [only, ...others] = (value && literalsOf(value)) ?? [];
  return typeof only === 'string' && others.length === 0 ? only : undefined;
}

/** Undefined too if a member is there on some paths only. */
export function certainTextsIn(runtime: Runtime, slot: Slot | undefined): string[] | undefined {
  return membersOf(runtime.machine, slot).some(({ optional }) => optional) ? undefined : textsIn(runtime, slot);
}

/** Undefined unless every member is a known text. */
export function textsIn({ machine }: Runtime, slot: Slot | undefined): string[] | undefined {
  const members = slot && !isNone(slot.value) ? membersOf(machine, slot) : [];
  const texts = members.map(({ value }) => textOf(value));
  return texts.every((text) => text !== undefined) ? texts : undefined;
}

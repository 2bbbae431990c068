// A dict or a list that lasts as long as the process, which a route fills with what outsiders send and a tool reads back.
import type { Effect } from '../../../../rules/facts';
import { closure, oncePer } from '../../collections';
import { placeEffect } from '../../flow/library-call';
import { shownBy } from '../../flow/logged-secrets';
import type { Runtime } from '../../flow/runtime';
import type { Site } from '../../python/values';
import type { Expr } from '../../syntax/ast';
import type { Source } from '../../syntax/source';
import { descendants, lastName } from '../../syntax/walk';
import { routesIn } from '../web/web-routes';
import { type DefinedFunction, definedFunctions, functionAround } from './defined-functions';
import { hearsFromOthers } from './deliveries';
import { reachedFrom, sees } from './named-calls';

/** A module's variable, a class's, or a field. The first group is what stands before the name. */
const EMPTY_STORE =
  /^( {4}|\t|[ \t]+self\.|)(\w+)(?::[^=\n]{1,120})? ?= ?(?:\{\}|\[\]|(?:\w+\.)?(?:dict|list|deque|defaultdict|OrderedDict)\()/gm;
const ADDS = String.raw`(\[.{0,80}\] *=(?!=)|(\[.{0,80}\])?\.(append|appendleft|extend|insert|update|setdefault)\()`;
const PARSES_BODY = /^(json|get_json|loads|body|form)$/;
/** A socket of this kind carries the other party's speech. */
const CARRIES_CALL = /twilio|telnyx|vonage|plivo|media[-_ ]?stream/i;

interface Store {
  name: string;
  source: Source;
  /** Its name as code spells it. */
  mention: string;
  isField: boolean;
}

/** Names alone link the route to the store, so the legs stay in doubt. One store serves every caller, hence B. */
export function readsOfFilledStores(runtime: Runtime, tool: Site): Effect[] {
  const stores = filledStores(runtime);
  if (stores.length === 0) return [];
  const own = functionAround(runtime, tool);
  const reached = reachedFrom(runtime, own ? [own] : []);
  const store = stores.find((each) => reached.some((user) => reads(user, each)));
  if (!store) return [];
  const does = `reads '${store.name}', which a route fills with what others send`;
  return [placeEffect({ kind: 'service', system: 'records in memory', does, legs: [], unknownLegs: ['A', 'B'] }, tool)];
}

/** A route that returns the very store that a webhook beside it adds its payload to needs no names to link them. */
export function readsOfWebhookStores(runtime: Runtime, route: Site): Effect[] {
  const own = functionAround(runtime, route);
  if (!own) return [];
  const webhooks = definedFunctions(runtime).filter((each) => each.source === own.source && hearsFromOthers(each));
  const store = storesIn(own.source).find(
    (each) => !each.isField && returns(own, each) && webhooks.some((webhook) => keepsPayload(webhook, each)),
  );
  if (!store) return [];
  const does = `reads '${store.name}', where a route keeps what others send`;
  return [
    placeEffect({ kind: 'service', system: 'records in memory', does, legs: ['A'], confidence: 'medium' }, route),
  ];
}

function returns({ definition }: DefinedFunction, { name }: Store): boolean {
  return descendants(definition.body)
    .flatMap((node) => (node.kind === 'return' && node.value ? shownBy(node.value) : []))
    .map((value) => (value.kind === 'subscript' && value.index.kind === 'slice' ? value.object : value))
    .some((value) => value.kind === 'name' && value.id === name);
}

/** It appends the body, or a record that holds it whole. */
function keepsPayload({ definition }: DefinedFunction, { name }: Store): boolean {
  const nodes = descendants(definition.body);
  const givenTo = (value: Expr): Expr[] =>
    nodes.flatMap((node) =>
      value.kind === 'name' &&
      node.kind === 'assign' &&
      node.targets.some((target) => target.kind === 'name' && target.id === value.id)
        ? (node.value ?? [])
        : [],
    );
  const added = nodes.flatMap((node) =>
    node.kind === 'call' &&
    node.callee.kind === 'attribute' &&
    node.callee.name === 'append' &&
    lastName(node.callee.object) === name
      ? node.args.map(({ value }) => value)
      : [],
  );
  const inside = (value: Expr): Expr[] =>
    value.kind === 'await' ? [value.value] : [...shownBy(value), ...givenTo(value)];
  return [...closure(added, inside)].some(
    (value) => value.kind === 'call' && PARSES_BODY.test(lastName(value.callee) ?? ''),
  );
}

const filledStores = oncePer((runtime: Runtime): Store[] => {
  const handlers = definedFunctions(runtime).filter((each) => hearsFromOthers(each) || carriesCall(each));
  const reached = reachedFrom(runtime, handlers);
  if (reached.length === 0) return [];
  const sources = new Set(definedFunctions(runtime).map(({ source }) => source));
  return [...sources].flatMap(storesIn).filter((store) => reached.some((user) => fills(user, store)));
});

function carriesCall({ source, definition, text }: DefinedFunction): boolean {
  return (
    CARRIES_CALL.test(text) &&
    routesIn(source).some(({ node, methods }) => node === definition && methods.includes('websocket'))
  );
}

function storesIn(source: Source): Store[] {
  return [...source.text.matchAll(EMPTY_STORE)].map(([, before, name = '']) => {
    const isField = before !== '';
    return { name, source, isField, mention: String.raw`${isField ? String.raw`\b(self|cls)\.` : '\\b'}${name}\b` };
  });
}

function uses(user: DefinedFunction, store: Store, how: string): boolean {
  const isVisible = store.isField ? user.source.path === store.source.path : sees(user.source, store.source);
  return isVisible && user.text.includes(store.name) && new RegExp(how).test(user.text);
}

/** It adds an entry, or takes one out by name and adds to that. */
function fills(user: DefinedFunction, store: Store): boolean {
  const throughEntry = String.raw`\b(?<entry>\w+) = ${store.mention}[^]*?\b\k<entry>(\.\w+)*${ADDS}`;
  return uses(user, store, store.mention + ADDS) || uses(user, store, throughEntry);
}

function reads(user: DefinedFunction, store: Store): boolean {
  return (
    /\breturn \S/.test(user.text) &&
    uses(user, store, String.raw`(?<! in |len\()${store.mention}(?!${ADDS})|\bfor .* in ${store.mention}`)
  );
}

// A route that calls the app's own wrapper of an agent, and leaves the id of the conversation at its default.
import type { Hazard } from '../../../../rules/facts';
import type { Call } from '../../syntax/ast';
import type { Source } from '../../syntax/source';
import { descendants, lastName } from '../../syntax/walk';
import { RUNS_AGENT } from './calls-by-name';
import { type Definition, definitionsIn, routesIn, type WebRoute } from './web-routes';

const HAS_DEFAULT_ID = /\b(thread|session|conversation|chat)_id(: ?str)? ?= ?["'][\w-]+["']\s*[,)]/;
const ID = /^(thread|session|conversation|chat)_id$/;

export function idsLeftToWrappers(code: Source[]): Hazard[] {
  const wrappers = code
    .filter(({ text }) => HAS_DEFAULT_ID.test(text))
    .flatMap(definitionsIn)
    .filter(({ text }) => HAS_DEFAULT_ID.test(text) && RUNS_AGENT.test(text));
  return (wrappers.length > 0 ? code.flatMap(routesIn) : []).flatMap((route) =>
    descendants(route.node.body)
      .filter((node) => node.kind === 'call')
      .flatMap((call) =>
        wrappers.flatMap((wrapper): Hazard[] => {
          const id = lastName(call.callee) === wrapper.name && isShared(call, route) && idLeftOut(call, wrapper);
          if (!id) return [];
          const message = `this route gives '${wrapper.name}' no ${id}, so every caller gets its default and they share one conversation`;
          const at = { path: route.source.path, start: call.start, end: call.end };
          return [{ kind: 'constant-user', at, subject: id, message }];
        }),
      ),
  );
}

/** It calls a function, or a method of an object that the route neither makes nor is given. */
function isShared({ callee }: Call, { node }: WebRoute): boolean {
  if (callee.kind !== 'attribute') return true;
  const owner = callee.object.kind === 'name' ? callee.object.id : undefined;
  const locals = descendants(node.body).flatMap((each) => (each.kind === 'assign' ? each.targets.map(lastName) : []));
  return owner !== undefined && ![...locals, ...node.parameters.map(({ name }) => name)].includes(owner);
}

/** The parameter must pick a history, and the call must not fill it. */
function idLeftOut({ args }: Call, { node, text }: Definition): string | undefined {
  const parameters = node.kind === 'function' ? node.parameters.filter(({ name }) => name !== 'self') : [];
  const positional = args.filter(({ name }) => name === undefined).length;
  const id = parameters.slice(positional).find(({ name, fallback }) => ID.test(name) && fallback?.kind === 'literal');
  if (!id || args.some(({ name, star }) => star !== undefined || name === id.name)) return undefined;
  const picksHistory = new RegExp(String.raw`(histor|memory|messages|conversations)[\w.]*[([]${id.name}\s*[,)\]]`, 'i');
  return picksHistory.test(text) ? id.name : undefined;
}

// One of the workspace's web services. It is a process of its own, so it runs in a heap and on a budget of its own.
import type { Effect } from '../../../../rules/facts';
import type { Answer } from '../../flow/own-services';
import { Runtime } from '../../flow/runtime';
import { summarise } from '../../flow/summary';
import type { Machine } from '../../python/machine';
import { NONE, optionsOf, type Value } from '../../python/values';
import type { Source } from '../../syntax/source';
import { textAt } from '../fields';
import { callRoute } from '../frameworks/mcp/route-calls';
import { withAuthors } from '../inputs/authors';
import { readsOfFilledStores, readsOfWebhookStores } from '../inputs/filled-stores';
import { definitionOf } from '../tool-calls';
import { CHANGES_UNSEEN, noteRouteCall, settingsOf } from '../web/route-uses';
import { MAKES_APP } from './listeners';
import type { Message } from './messages';
import { GIVES, receive } from './received';
import { type Match, routeTable, type ServedRoute } from './route-table';
import { mayChangeShared } from './shared-changes';

const HAS_MIDDLEWARE =
  /^[^#\n]*(\.middleware\(|\.(wsgi_app|(before|after|teardown)_(app_)?request)\b|\b(add_m|M)iddleware\((?!\s*(CORS|GZip|TrustedHost|HTTPSRedirect|Session)Middleware\b))/m;
/** Open sockets and the app's own state are filled by other requests, so a handler finds them empty here. */
const KEEPS_OUT_OF_SIGHT =
  /^[^#\n]*(\.(send_(json|text|bytes)|emit)\(|\bapp\.state\b|\bcurrent_app\.(?!logger|config))/m;
/** The tool's client follows it, to another route or host. */
const REDIRECTS = /\b(RedirectResponse|redirect)\(/;

export class Service {
  /** Empty unless the file makes exactly one app that no other mounts. */
  readonly table: ServedRoute[];
  private readonly runtime: Runtime;
  /** Code that is not run with a handler may act on its request or its reply. */
  private readonly doesMore: boolean;

  constructor({ sources, resolver, ownModels, files }: Runtime, path: string) {
    const runtime = new Runtime(
      sources,
      resolver,
      (own, callee, args, site) => {
        noteRouteCall(own, callee, args, site);
        return callee.path === GIVES ? args.positional[0]?.value : undefined;
      },
      ownModels,
      files,
    );
    const { machine } = runtime;
    this.runtime = runtime;
    machine.skipsScripts = true;
    const app = this.appIn(path);
    this.table = app ? routeTable(runtime, app) : [];
    machine.finishStartUp();
    this.doesMore =
      machine.failures.length > 0 ||
      this.sources.some(({ text }) =>
        [HAS_MIDDLEWARE, CHANGES_UNSEEN, KEEPS_OUT_OF_SIGHT].some((sign) => sign.test(text)),
      );
  }

  get sources(): Source[] {
    return [...this.runtime.machine.modules.values()].flatMap(({ source }) => source ?? []);
  }

  answer(sender: Machine, message: Message, { route, values }: Match): Answer {
    const { runtime } = this;
    const { machine } = runtime;
    const site = definitionOf(route.endpoint);
    const { definition } = route.endpoint.wraps ?? route.endpoint;
    const { name } = definition;
    const redirects = REDIRECTS.test(textAt(runtime, { ...definition, path: site.path }));
    return runtime.trial(() => {
      const seen = { isExact: false, changesMemory: true };
      const observation = runtime.watch(site, () => {
        // What the tool has checked still holds for the values that it sends.
        machine.checks = sender.checks;
        const source = runtime.sources.read(site.path)?.text ?? '';
        let result: Value = NONE;
        const births = machine.heap.measure(() => {
          const { request, sent, isExact } = receive({ sender, machine, site }, message, values, source);
          seen.isExact = isExact;
          result = this.withGlobalRequest(request, () => callRoute(runtime, route, request, sent));
        });
        seen.changesMemory = !births;
        return result;
      });
      const { effects, unresolved } = summarise(observation, { name, definition: site, doesOtherWork: true });
      const judged = [
        ...withAuthors(runtime, effects, name),
        ...readsOfWebhookStores(runtime, site),
        ...readsOfFilledStores(runtime, site),
      ];
      const shown = judged.filter(({ basis }) => basis !== 'guess');
      const isRead = unresolved.length + observation.frameworkCalls.length === 0 && shown.length === judged.length;
      return {
        routes: [{ name, effects: shown.map(asTools) }],
        isWhole: isRead && seen.isExact && !route.isWrapped && !redirects && !this.doesMore,
        changesMemory: seen.changesMemory || mayChangeShared(runtime, site),
      };
    });
  }

  /** The variable that a server would be given, or else what the file's factory returns. */
  private appIn(path: string): Value | undefined {
    const { machine } = this.runtime;
    const { variables } = machine.load(path).scope;
    const isApp = (value: Value): boolean =>
      value.kind === 'external' && settingsOf(value) !== undefined && MAKES_APP.test(`${value.path}(`);
    const held = [variables.get('app'), ...variables.values()].flatMap(optionsOf);
    const [named, made] = [optionsOf(variables.get('app')).find(isApp), [...new Set(held.filter(isApp))]];
    if (made.length > 0) return named ?? (made.length === 1 ? made[0] : undefined);
    let result: Value | undefined;
    const factory = held.find(
      (each) =>
        each.kind === 'function' &&
        each.scope.module.path === path &&
        MAKES_APP.test(textAt(this.runtime, { ...each.definition, path })),
    );
    if (factory) machine.attempt(() => (result = machine.callBlindly(factory, { path, start: 0, end: 0 })));
    return optionsOf(result).find(isApp);
  }

  /** Flask hands the request over in a name that each module imports. */
  private withGlobalRequest(request: Value, run: () => Value): Value {
    const imports = [...this.runtime.machine.modules.values()].flatMap(({ scope: { variables } }) => {
      const value = variables.get('request');
      return value?.kind === 'external' && /^(flask|quart)\.request$/.test(value.path) ? [{ variables, value }] : [];
    });
    for (const { variables } of imports) variables.set('request', request);
    try {
      return run();
    } finally {
      for (const { variables, value } of imports) variables.set('request', value);
    }
  }
}

/** Whose data is meant, how much and how long to wait are judged at the request, where the tool can mend them. */
function asTools(effect: Effect): Effect {
  const flows = effect.flows?.filter(({ sink }) => sink !== 'identity' && sink !== 'quantity');
  return { ...effect, flows, hasTimeout: undefined, writesIfEvaded: undefined };
}

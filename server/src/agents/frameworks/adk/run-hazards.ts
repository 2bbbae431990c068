import type { Hazard } from '../../../../../rules/facts';
import { callersTokenIn } from '../../../flow/held-credentials';
import type { FrameworkCall } from '../../../flow/observation';
import type { Runtime } from '../../../flow/runtime';
import { makeArguments } from '../../../python/arguments';
import { taintOf } from '../../../python/taint';
import {
  constant,
  type Instance,
  lastSegment,
  literalsOf,
  optionsOf,
  type Site,
  type Slot,
  type Value,
} from '../../../python/values';
import type { Source } from '../../../syntax/source';
import { fieldOf, instancesIn, siteKey, symbolOf } from '../../fields';
import { keptObjects } from '../../web/kept-objects';
import { isMadePerCall, isSameForEveryCaller, servesMany } from '../../web/serving';
import { makeContext } from './context';
import { sharesNothing } from './one-off-sessions';

const CONSTANT = /(^|[.=])([A-Z_][A-Z\d_]+)$/;
const OUTLIVES_A_VISIT = /\b(Database|Sqlite|VertexAi)SessionService\(|stream_query\(/;

export function memorySaves(calls: FrameworkCall[]): Hazard[] {
  return calls
    .filter(({ callee }) => /^add_\w*memory$/.test(lastSegment(callee.path)))
    .filter((call) => !savesFixedFacts(call))
    .map(({ site }) => ({ kind: 'memory-save', at: site, subject: 'memory', message: 'saves to long-term memory' }));
}

/** `add_memory` saves only what it is given, where the other methods save the conversation. */
function savesFixedFacts({ callee, args }: FrameworkCall): boolean {
  return lastSegment(callee.path) === 'add_memory' && taintOf(args.keywords.get('memories')?.value).length === 0;
}

function sessionStoresOf({ callee: { owner: runner } }: FrameworkCall): Value[] {
  if (runner && symbolOf(runner)?.name === 'InMemoryRunner') return [runner];
  return optionsOf(runner && fieldOf(runner, 'session_service')?.value);
}

/** Sessions that are kept in memory by a service made for this request meet no other caller's. */
function hasSessionsOfItsOwn(runtime: Runtime, run: FrameworkCall): boolean {
  const stores = sessionStoresOf(run);
  return (
    stores.length > 0 &&
    stores.every(
      (store) =>
        store.kind === 'instance' &&
        symbolOf(store)?.name.startsWith('InMemory') &&
        isMadePerCall(runtime, run, store.site, [store]),
    )
  );
}

/** With one user for every caller, what is kept per user is shared. So is the conversation, if its id is fixed too. */
export function constantUsers(runtime: Runtime, runs: FrameworkCall[], keepsPerUser: boolean): Hazard[] {
  const hazards = runs.flatMap((run): Hazard[] => {
    const { args } = run;
    const outlivesVisit = ({ text }: Source): boolean =>
      OUTLIVES_A_VISIT.test(text) || sessionStoresOf(run).some((store) => keptObjects(runtime).has(store));
    const [given] = instancesIn(args.keywords.get('session')?.value);
    // `run_debug` has a fixed default for each id.
    const isDebug = lastSegment(run.callee.path) === 'run_debug' && !args.moreKeywords;
    const fallback = isDebug ? { value: constant('debug'), site: run.site } : undefined;
    const user = args.keywords.get('user_id') ?? given?.fields.get('user_id') ?? fallback;
    const session = args.keywords.get('session_id') ?? given?.fields.get('id') ?? fallback;
    if (!user || !isSameForEveryCaller(runtime, user) || !servesMany(runtime, run, outlivesVisit, user)) return [];
    if (!run.inHandler && hasCallerWithOwnId(runtime, run, runs)) return [];
    const isFresh = hasSessionsOfItsOwn(runtime, run);
    if (isFresh && !keepsPerUser) return [];
    const shared =
      (session && !isFresh && sharedUnder(runtime, session)) || (keepsPerUser && 'what is remembered per user');
    if (!shared && sharesNothing(runtime, session)) return [];
    return [
      {
        kind: 'constant-user',
        at: user.site,
        subject: 'user_id',
        message: `every caller runs as the same user_id, so ${shared ? `they share ${shared}` : 'it does not keep their conversations apart'}`,
        confidence: shared ? 'high' : 'medium',
      },
    ];
  });
  return oncePerConstant(runtime, hazards);
}

/** A background job may go through the same run as the requests do, under a fixed user of its own. */
function hasCallerWithOwnId(runtime: Runtime, run: FrameworkCall, runs: FrameworkCall[]): boolean {
  return runs.some(({ site, args }) => {
    const user = args.keywords.get('user_id');
    return user && siteKey(site) === siteKey(run.site) && !isSameForEveryCaller(runtime, user);
  });
}

/** One named constant is one cause, however many of a module's runs are given it. The gravest stands for the rest. */
function oncePerConstant({ sources }: Runtime, hazards: Hazard[]): Hazard[] {
  const causeOf = ({ at }: Hazard): string => {
    const written = sources.read(at.path)?.text.slice(at.start, at.end) ?? '';
    return CONSTANT.test(written) ? `${at.path} ${written}` : siteKey(at);
  };
  return [...new Set(hazards.map(causeOf))].flatMap((cause) => {
    const alike = hazards.filter((hazard) => causeOf(hazard) === cause);
    const first = alike.find(({ confidence }) => confidence === 'high') ?? alike[0];
    if (!first) return [];
    const others = alike.filter(({ at }) => siteKey(at) !== siteKey(first.at));
    const related = others.map(({ at }) => ({ at, message: 'This run is given the same id' }));
    return [{ ...first, related, source: firstMention(sources, first.at) }];
  });
}

/** Agents that are run under one constant share a finding. */
function firstMention(sources: Runtime['sources'], { path, start, end }: Site): Hazard['source'] {
  const text = sources.read(path)?.text ?? '';
  const name = CONSTANT.exec(text.slice(start, end))?.[2];
  const found = name ? new RegExp(`\\b${name}\\b`).exec(text) : null;
  return found
    ? { at: { path, start: found.index, end: found.index + found[0].length }, message: `'${found[0]}' comes from here` }
    : undefined;
}

/** An id that is one of a few literals, as with one for each agent, is no caller's own either. */
function sharedUnder(runtime: Runtime, session: Slot): string | undefined {
  if (isSameForEveryCaller(runtime, session)) return 'one conversation';
  const ids = literalsOf(session.value) ?? [];
  return ids.length > 1 && ids.every((id) => typeof id === 'string') ? 'a fixed set of conversations' : undefined;
}

export function relayedTokens(runtime: Runtime, toolset: Instance): Hazard[] {
  const { machine } = runtime;
  const provider = fieldOf(toolset, 'header_provider');
  if (!provider) return [];
  const { value, site } = provider;
  const token = runtime.trial(() =>
    callersTokenIn(
      runtime.watch(site, () =>
        machine.call(value, makeArguments(site, [makeContext(machine, site, 'unasked').value]), site),
      ).result,
    ),
  );
  return token
    ? [
        {
          kind: 'token-relayed',
          at: site,
          subject: token,
          message: `a caller's token, held in '${token}', is sent on to an MCP server`,
        },
      ]
    : [];
}

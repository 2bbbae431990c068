import type { Hazard } from '../../../../../rules/facts';
import { callersTokenIn } from '../../../flow/hazards';
import type { FrameworkCall } from '../../../flow/observation';
import type { Runtime } from '../../../flow/runtime';
import { makeArguments } from '../../../python/arguments';
import { taintOf } from '../../../python/taint';
import { constant, type Instance, lastSegment, literalsOf, optionsOf, type Slot } from '../../../python/values';
import { fieldOf, instancesIn, symbolOf } from '../../fields';
import { isMadePerCall, isSameForEveryCaller, servesMany } from '../../serving';
import { makeContext } from './context';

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

/** Sessions that are kept in memory by a service made for this request meet no other caller's. */
function hasSessionsOfItsOwn({ sources }: Runtime, run: FrameworkCall): boolean {
  const runner = run.callee.owner;
  const stores =
    runner && symbolOf(runner)?.name === 'InMemoryRunner'
      ? [runner]
      : optionsOf(runner && fieldOf(runner, 'session_service')?.value);
  return (
    stores.length > 0 &&
    stores.every(
      (store) =>
        store.kind === 'instance' &&
        symbolOf(store)?.name.startsWith('InMemory') &&
        isMadePerCall(sources, run, store.site),
    )
  );
}

/** With one user for every caller, what is kept per user is shared. So is the conversation, if its id is fixed too. */
export function constantUsers(runtime: Runtime, runs: FrameworkCall[], keepsPerUser: boolean): Hazard[] {
  return runs.flatMap((run): Hazard[] => {
    const { args } = run;
    const isServed = servesMany(runtime.sources, run, (text) => OUTLIVES_A_VISIT.test(text));
    const [given] = instancesIn(args.keywords.get('session')?.value);
    // `run_debug` has a fixed default for each id.
    const isDebug = lastSegment(run.callee.path) === 'run_debug' && !args.moreKeywords;
    const fallback = isDebug ? { value: constant('debug'), site: run.site } : undefined;
    const user = args.keywords.get('user_id') ?? given?.fields.get('user_id') ?? fallback;
    const session = args.keywords.get('session_id') ?? given?.fields.get('id') ?? fallback;
    if (!isServed || !user || !isSameForEveryCaller(runtime, user)) return [];
    const isFresh = hasSessionsOfItsOwn(runtime, run);
    if (isFresh && !keepsPerUser) return [];
    const shared =
      (session && !isFresh && sharedUnder(runtime, session)) || (keepsPerUser && 'what is remembered per user');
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
          message: `the caller's '${token}' is sent on to an MCP server`,
        },
      ]
    : [];
}

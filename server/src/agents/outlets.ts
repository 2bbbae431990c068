// Ways out of a conversation that are no tool: the app's own code, or a hook, sends on what the agent said.
import type { Effect } from '../../../rules/facts';
import { placeEffect } from '../flow/library-call';
import type { FrameworkCall, Observation } from '../flow/observation';
import type { Runtime } from '../flow/runtime';
import { optionsOf, type Site, type Value } from '../python/values';
import { nodesAround } from '../syntax/walk';
import type { Project } from './adapter';
import { textAt } from './fields';
import { definitionOf } from './tool-calls';

/** Systems where other people read what is written. A store of the app's own only keeps the conversation. */
const SHARED_SYSTEM =
  /mail|Slack|chat|messaging|social|code host|tracker|workspace|CRM|Google (account|Drive|Sheets)|payment|trading|phone/;
const CHAT = /slack|chat|messag|telegram|discord|whatsapp|twilio|phone/i;
/** Nobody talks to the agent through one of these. */
const ONE_WAY = /webhook|hooks\./i;
/** A call that can only answer the message at hand, or that names that message's own chat. */
const ANSWERS_SENDER =
  /^(\w+\.)*(message|msg|ctx)\.(reply|answer)\(|^[\w.]+\.(reply_(to|text|html|markdown\w*)\(|(followup\.send|response\.send_message)\(|send_(message|chat_action)\(\s*(chat_id\s*=\s*)?(update\.)?(effective_chat\.|(message|msg)\.chat[._])id\b)/;
const MAY_ASK = /\bif\b.*(\b(input|button)\(|confirm|approv)|\by\/n\b|\byes\/no\b/i;

/** `isTalkedTo` says that the run's input varies, so a message to a chat may be just the answer to its sender. */
export function repliesSent(
  { runtime, usersAreUntrusted }: Project,
  run: FrameworkCall,
  isTalkedTo: boolean,
): Effect[] {
  return runtime.aftermath.after(run).flatMap(({ effect, holdsReply, isSteered }) => {
    const mayAsk = (): boolean =>
      [...effect.trace.map(({ at }) => at), effect.at].some((site) => MAY_ASK.test(leadUpTo(runtime, site)));
    if (isSteered) return [asSteeredOutlet(effect, mayAsk())];
    const mayBeQuery = holdsReply && effect.kind === 'query' && effect.unknownLegs.includes('C');
    if (!mayGoOut(effect) && !mayBeQuery) return [];
    const written = textAt(runtime, effect.at);
    const isChat =
      !ONE_WAY.test(written) && CHAT.test(`${effect.system} ${effect.target ?? ''}`) && !/mail/.test(effect.system);
    const answersSender = isChat && ANSWERS_SENDER.test(written);
    if (answersSender && !usersAreUntrusted) return [];
    const mayBeAnswer = answersSender || (isChat && isTalkedTo);
    const isShared = SHARED_SYSTEM.test(effect.system) || effect.irreversible === true || ONE_WAY.test(written);
    const isSure = holdsReply && isShared && effect.legs.includes('C') && !mayBeAnswer && !mayAsk();
    const does = `${holdsReply ? "takes the agent's reply and" : 'runs the agent and then'} ${effect.does}`;
    if (!isSure) return [asPossibleOutlet(effect, does)];
    const legs = effect.execution ? effect.legs : ['C' as const];
    return [{ ...effect, does, legs, unknownLegs: [], confidence: 'medium' as const, sendsReply: true }];
  });
}

/** The app does as the reply says. What it reads that way may or may not come back to the model. */
function asSteeredOutlet(effect: Effect, mayAsk: boolean): Effect {
  const acts = effect.legs.includes('C') && !mayAsk;
  const legs = acts ? effect.legs.filter((leg) => leg !== 'A') : [];
  return {
    ...effect,
    does: `takes the agent's reply and ${effect.does}`,
    legs,
    unknownLegs: [...effect.legs, ...effect.unknownLegs].filter((leg) => !legs.some((sure) => sure === leg)),
    sendsReply: [...effect.legs, ...effect.unknownLegs].includes('C'),
    followsReply: mayAsk ? 'after-asking' : 'unasked',
  };
}

/** A hook is the developer's own step, but what it sends out may be what the model wrote. */
export function sentByHook({ effects, unmodelled }: Pick<Observation, 'effects' | 'unmodelled'>): Effect[] {
  const unread =
    unmodelled && placeEffect({ kind: 'service', does: `calls '${unmodelled.path}'`, legs: [] }, unmodelled.at);
  return [...effects.filter(mayGoOut), ...(unread ? [unread] : [])].map((effect) =>
    asPossibleOutlet(effect, `${effect.does} in a hook`),
  );
}

/** The same for functions, and for those methods of objects whose names match `hook`. */
export function sentByHooksOf(runtime: Runtime, holders: Value[], hook?: RegExp): Effect[] {
  return runsOfHooks(runtime, holders, hook, sentByHook);
}

export function runsOfHooks(
  runtime: Runtime,
  holders: Value[],
  hook: RegExp | undefined,
  read: (observation: Observation) => Effect[],
): Effect[] {
  const { machine } = runtime;
  const run = (find: () => Value, site: Site): Effect[] =>
    runtime.trial(() => read(runtime.watch(site, () => machine.callBlindly(find(), site))));
  return [...new Set(holders.flatMap(optionsOf))].flatMap((holder) => {
    if (holder.kind === 'function') return run(() => holder, definitionOf(holder));
    if (holder.kind !== 'instance') return [];
    const names = [holder, ...(holder.of?.lineage ?? [])].flatMap(({ fields }) => [...fields.keys()]);
    return [...new Set(names)]
      .filter((name) => hook?.test(name))
      .flatMap((name) => run(() => machine.attribute(holder, name, holder.site), holder.site));
  });
}

function mayGoOut({ kind, system, legs, unknownLegs, basis, execution }: Effect): boolean {
  if (![...legs, ...unknownLegs].includes('C')) return false;
  return kind === 'request' || execution !== undefined || basis === 'guess' || SHARED_SYSTEM.test(system);
}

function asPossibleOutlet(effect: Effect, does: string): Effect {
  return { ...effect, does, legs: [], unknownLegs: ['C'], sendsReply: true };
}

/** The text of the function around a place, up to that place. */
function leadUpTo(runtime: Runtime, site: Site): string {
  const around = nodesAround(runtime.sources.read(site.path)?.module?.body ?? [], site);
  const { start } = around.findLast(({ kind }) => kind === 'function') ?? around[0] ?? site;
  return textAt(runtime, { ...site, start, end: site.start });
}

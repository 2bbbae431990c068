// A request to a web service whose source is in the workspace does what its route does.
import type { Effect, Leg } from '../../../rules/facts';
import { mayHaveLeg } from '../../../rules/facts';
import type { Host } from '../python/machine';
import type { Part } from '../python/text';
import type { Value } from '../python/values';
import { traceOf } from './call-trace';
import { circumstancesOf } from './flows';
import type { EffectDraft, LibraryCall } from './library-call';
import { wordsIn } from './purposes';
import { OTHERS_TEXT } from './summary';
import { mayHoldProse, namesAnAction } from './vocabulary';

export interface SentRequest {
  call: LibraryCall;
  methods: string[];
  /** Each URL that it may have, with the setting that this starts with. */
  urls: { parts: Part[]; setting?: string }[];
  setting: (name: string) => Value | undefined;
}

/** What the routes behind a request were seen to do. */
export interface Answer {
  routes: { name: string; effects: Effect[] }[];
  /** They are surely the ones that answer, and all that they do was read. */
  isWhole: boolean;
  /** They leave something in the service's memory. */
  changesMemory: boolean;
}

const services = new WeakMap<Host, (request: SentRequest) => Answer | undefined>();

export function answerRequestsWith(host: Host, answer: (request: SentRequest) => Answer | undefined): void {
  services.set(host, answer);
}

/** Records the routes' effects, and returns the request's own, less what the routes rule out. */
export function throughOwnService(request: SentRequest, drafts: EffectDraft[]): EffectDraft[] {
  const { machine, observation, site, values } = request.call;
  // Signing in and prompting a model bring no leg, wherever they are served.
  const isPlain = drafts.every(({ steered, does }) => !steered && !/^(signs in|prompts)/.test(does));
  const answer = isPlain && !machine.host.isStartingUp ? services.get(machine.host)?.(request) : undefined;
  const isWhole = answer?.isWhole === true;
  const mayBeOthers = drafts.some(
    ({ target = '' }) => mayHoldProse(target) || OTHERS_TEXT.test(wordsIn(target).join(' ')),
  );
  if (!isWhole || mayBeOthers) observation.unreadReplies.push(site);
  if (!answer) return drafts;
  observation.readReplies.push(site);

  const { conditions, usesContext } = circumstancesOf(machine, values);
  for (const { name, effects } of answer.routes)
    for (const effect of effects) {
      const step = { at: site, message: `It sends a request to the app's own route '${name}'` };
      const placed = { ...effect, conditions, usesContext, trace: [...traceOf(machine), step, ...effect.trace] };
      observation.addEffect(placed);
      if (!effect.isKeptBack) observation.inReplies.push({ read: effect.at, request: site });
    }
  if (!isWhole) return drafts;
  const effects = answer.routes.flatMap((route) => route.effects);
  // If its method or its name says that it acts, a handler that only looks a record up is a stub.
  const isNamedToAct =
    request.methods.some((each) => /^(PUT|PATCH|DELETE)$/.test(each)) ||
    answer.routes.some(({ name }) => namesAnAction(name));
  const isRead = onlyReads(effects) && !answer.changesMemory && !isNamedToAct;
  return drafts
    .map((draft) => (isRead ? asRead(draft) : draft))
    .map((draft) => (mayBeOthers ? draft : withoutOthersText(draft)));
}

/** A route that does nothing is a stub for an action, and a request of its own may go wherever it is told. */
function onlyReads(effects: Effect[]): boolean {
  return (
    effects.some(({ legs, confidence }) => legs.includes('B') && confidence !== 'low') &&
    !effects.some((effect) => mayHaveLeg(effect, 'C') || effect.kind === 'request')
  );
}

function asRead(draft: EffectDraft): EffectDraft {
  const { legs, unknownLegs = [], system, target } = draft;
  if (![...legs, ...unknownLegs].includes('C')) return draft;
  const plain = { acts: [], irreversible: false, confidence: 'high' as const };
  // It is taken as a GET would be, until the caller settles A.
  return { ...draft, ...plain, does: `reads from ${system ?? ''}`, resource: target, legs: ['B'], unknownLegs: ['A'] };
}

/** The route's own reads say whose text is in the reply. */
function withoutOthersText(draft: EffectDraft): EffectDraft {
  const legs = draft.legs.filter((leg) => leg !== 'A');
  const doubts = new Set<Leg>([...(draft.unknownLegs ?? []), ...(legs.length === 0 ? ['B' as const] : [])]);
  return { ...draft, legs, unknownLegs: [...doubts].filter((leg) => leg !== 'A') };
}

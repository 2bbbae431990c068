import type { Act, Effect, Hazard } from '../../../rules/facts';
import type { EffectModel, LibraryModel } from '../../../rules/models/schema';
import type { Machine } from '../python/machine';
import type { External, Site, Value } from '../python/values';
import type { Observation } from './observation';

/** A call into a modelled library, with its arguments named. */
export interface LibraryCall {
  machine: Machine;
  callee: External;
  library: LibraryModel;
  site: Site;
  observation: Observation;
  /** All that it is given. */
  values: Value[];
  argument(name: string): Value | undefined;
  /** A keyword of this call, or else of the calls that built its client. */
  setting(name: string): Value | undefined;
  unresolved(reason: string): void;
  hazard(kind: Hazard['kind'], subject: string, message: string): void;
}

/** An effect before it is placed in the code. */
export type EffectDraft = Pick<Effect, 'kind' | 'does' | 'legs'> & Partial<Omit<Effect, 'at' | 'trace'>>;

/** A model, the user's own included, states its act by the verbs of its phrase. */
const VERBS: [Act, RegExp][] = [
  ['sends', /\b(sends|posts|publishes)\b/],
  ['shares', /\b(invites|shares|messages)\b|(adds|changes) (calendar )?events/],
  ['deletes', /\b(delet|remov|drop|truncat|terminat|destroy)|\bany (command|SQL|Cypher|Python|code)/i],
  ['lists', /^lists\b/],
];

export function draftFromModel(
  model: EffectModel,
  environment: NonNullable<Effect['execution']>['environment'] = 'inherited',
): EffectDraft {
  const { does = 'has an effect', legs, maybe, irreversible, chosenHost, runsCode } = model;
  const execution = runsCode && {
    isolation: runsCode,
    environment: runsCode === 'host' ? environment : ('minimal' as const),
    inProcess: false,
    networked: legs.includes('C'),
  };
  return {
    kind: runsCode ? 'process' : 'service',
    does,
    acts: VERBS.flatMap(([act, verbs]) => (verbs.test(does) ? [act] : [])),
    legs,
    unknownLegs: maybe,
    irreversible,
    chosenHost,
    steered: Boolean(runsCode ?? chosenHost),
    execution,
  };
}

export function placeEffect(draft: EffectDraft, at: Site, rest: Partial<Effect> = {}): Effect {
  return { system: '', unknownLegs: [], basis: 'code', confidence: 'high', trace: [], ...rest, ...draft, at };
}

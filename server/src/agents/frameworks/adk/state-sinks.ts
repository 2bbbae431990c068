// A callback is the developer's own step, but state that a model wrote can steer it as an argument steers a tool.
import type { Agent, Effect, Sink } from '../../../../../rules/facts';
import { isDirect } from '../../../flow/flows';
import { chosenStateIn } from '../../authority';

const INJECTED: readonly Sink[] = ['shell', 'sql', 'path', 'host', 'code'];

/** Those of callbacks' effects whose sinks the model's text reaches. One check covers a key's uses, so each is given once. */
export function steeredByState(agents: Agent[], effects: Effect[]): Effect[] {
  const isChosen = chosenStateIn(agents);
  const acts = ({ legs }: Effect): boolean => legs.includes('C');
  const seen = new Set<string>();
  return [...effects.filter(acts), ...effects.filter((effect) => !acts(effect))].flatMap((effect): Effect[] => {
    const steering = (effect.flows ?? []).filter(
      (flow) => INJECTED.includes(flow.sink) && !isDirect(flow) && isChosen(flow),
    );
    const flows = steering.filter(({ sink, source }) => !seen.has(`${sink} ${source}`));
    for (const { sink, source } of flows) seen.add(`${sink} ${source}`);
    if (flows.length === 0) return [];
    const does = `${effect.does} in a callback`;
    const unknownLegs = acts(effect) ? ['C' as const] : [];
    return [{ ...effect, does, flows, legs: [], unknownLegs, sendsReply: acts(effect), followsReply: 'unasked' }];
  });
}

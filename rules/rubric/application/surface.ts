import type { App, Effect, Tool } from '../../api';
import type { Surface } from '../ladder';

/** What the app can touch. Something that only some paths set up is opt-in. */
export function surfaceOf(app: App): Surface {
  const absent = app.unresolved.length > 0 ? 'unknown' : 'no';
  const where = (test: (tool: Tool) => unknown): Surface[keyof Surface] => {
    const tools = app.tools.filter(test);
    return tools.length === 0 ? absent : tools.every(({ isOptional }) => isOptional) ? 'opt-in' : 'yes';
  };
  const does = (test: (effect: Effect) => unknown): Surface[keyof Surface] =>
    where(({ effects }) => effects.some(test));
  const onHost = ({ execution }: Effect): boolean => execution?.isolation === 'host';
  const isLocal = ({ kind, system }: Effect): boolean => kind === 'file' || /files|the host/.test(system);
  const mayRead = app.tools.some(({ unknownLegs }) => unknownLegs.includes('A'));
  return {
    'code execution': does(({ execution }) => execution),
    'filesystem write': does((effect) => onHost(effect) || (isLocal(effect) && effect.legs.includes('C'))),
    'network egress': does((effect) => effect.execution?.networked ?? (!isLocal(effect) && effect.kind !== 'query')),
    'external credentials': does((effect) => effect.rights && !isLocal(effect)),
    'persistent memory': app.launches.some(({ longTermMemory }) => longTermMemory)
      ? 'yes'
      : where(({ memory }) => memory.length),
    'untrusted input': app.ruleOfTwo.legs.A.length > 0 ? 'yes' : mayRead ? 'unknown' : absent,
    'third-party extensions': where(({ extension }) => extension),
    'sub-agents': app.agents.length > 1 ? 'yes' : 'no',
    'external communication': does(
      ({ legs, acts = [] }) => legs.includes('C') && acts.some((act) => act === 'sends' || act === 'shares'),
    ),
  };
}

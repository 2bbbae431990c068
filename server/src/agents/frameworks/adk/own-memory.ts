// Memory that ends with the process holds only what that process's conversations held.
import { type Agent, type Effect, mayHaveLeg } from '../../../../../rules/facts';
import type { Runtime } from '../../../flow/runtime';
import { unknownLegsOf } from '../../../flow/summary';
import { optionsOf } from '../../../python/values';
import { fieldOf, symbolOf } from '../../fields';
import { writtenBy } from '../../inputs/authors';
import { projectTexts } from '../../inputs/authorship';
import type { LaunchSpec } from './launches';

/** These put text in a session, or in memory, that no run produced. */
const FILLS_BY_HAND =
  /\b(add_memory|add_events_to_memory|append_event|Session(\.(model_|parse_)\w+)?)\(|\.events(\.\w+\(| ?\+?= )/;
/** A stored session may be one that another program filled. */
const STORES_SESSIONS = /\b(?!InMemory)\w+SessionService\(/;

/** For the only app that its process runs. `ambient` is all that reaches it from outside its tools. */
export function settleOwnMemory(runtime: Runtime, agents: Agent[], launches: LaunchSpec[], ambient: Effect[]): void {
  const tools = agents.flatMap((agent) => agent.tools);
  const recallers = tools.filter(({ kind, effects }) => kind === 'built-in' && effects.some(recalls));
  if (recallers.length === 0 || launches.length === 0 || !launches.every(keepsMemoryInProcess)) return;
  const prompted = agents.flatMap(({ instruction }) => instruction?.reads ?? []);
  const others = tools.filter((tool) => !recallers.includes(tool));
  if ([...others, ...ambient, ...prompted].some((each) => mayHaveLeg(each, 'A'))) return;
  const texts = projectTexts(runtime);
  if (texts.length === 0 || texts.some((text) => FILLS_BY_HAND.test(text) || STORES_SESSIONS.test(text))) return;
  for (const tool of recallers) {
    tool.effects = tool.effects.map((effect) => writtenBy('own', effect));
    tool.unknownLegs = unknownLegsOf(tool);
  }
}

function recalls({ system }: Effect): boolean {
  return system === 'long-term memory';
}

/** A hosted memory may have been filled by any deployment, and a command line can name one. */
function keepsMemoryInProcess({ starter }: LaunchSpec): boolean {
  if (!starter) return false;
  const services = optionsOf(fieldOf(starter, 'memory_service')?.value);
  if (services.length === 0) return symbolOf(starter)?.name === 'InMemoryRunner';
  return services.every(
    (each) =>
      each.kind === 'instance' && !each.of && (each.writtenAs ?? symbolOf(each)?.name) === 'InMemoryMemoryService',
  );
}

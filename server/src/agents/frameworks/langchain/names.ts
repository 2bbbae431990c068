// What a reader would call an agent that has no name of its own.
import type { Runtime } from '../../../flow/runtime';
import { optionsOf, type Value } from '../../../python/values';
import { contains, lastName, nodesAround } from '../../../syntax/walk';
import { fieldOf } from '../../fields';
import { functionAt } from '../../naming';
import type { AgentReading } from './reading';

const SAYS_NOTHING = /^_*(compiled_?)?(graph|app|workflow|(agent_)?executor|chain|runnable)?$/;

/** The module's variable that holds one of these. */
export function variableHolding({ exports }: Runtime, copies: Value[]): string | undefined {
  return [...exports.values()]
    .flatMap((module) => [...module])
    .find(([, value]) => optionsOf(value).some((option) => copies.includes(option)))?.[0];
}

/** The module's variable, or the entry of its table, in which all of an agent's tools are written out. */
function listedIn({ sources }: Runtime, { tools, instance }: AgentReading): string | undefined {
  const names = tools.map(({ registration: at }) => {
    const [statement, ...inside] = nodesAround(sources.read(at.path)?.module?.body ?? [], at);
    if (statement?.kind !== 'assign' || (at.path === instance.site.path && contains(statement, instance.site)))
      return undefined;
    const keys = inside
      .flatMap((node) => (node.kind === 'dict' ? node.entries : []))
      .flatMap(({ key, value }) => (key?.kind === 'literal' && contains(value, at) ? [String(key.value)] : []));
    return (
      keys.find((key) => /^(?!tools$)[\w -]{1,40}$/.test(key)) ??
      (statement.targets[0] && lastName(statement.targets[0]))
    );
  });
  return names.every((name) => name === names[0]) ? names[0] : undefined;
}

/** Two profiles are two agents, though one has no tool that the other lacks. */
export function areListedApart(runtime: Runtime, first: AgentReading, second: AgentReading): boolean {
  const [one, other] = [listedIn(runtime, first), listedIn(runtime, second)];
  return Boolean(one && other) && one !== other;
}

export function nameUnnamed(
  runtime: Runtime,
  readings: AgentReading[],
  copiesOf: (reading: AgentReading) => Value[],
): void {
  const unnamed = readings.filter(({ instance }) => !fieldOf(instance, 'name'));
  const heldIn = (reading: AgentReading): string | undefined => variableHolding(runtime, copiesOf(reading));
  const builtIn = ({ instance }: AgentReading): string | undefined => functionAt(runtime.sources, instance.site);
  // A builder's name says how the agent is made, and not what it is.
  for (const reading of unnamed.filter(builtIn)) {
    const { name, speakers, members } = reading;
    const node = speakers.length + members.length === 1 ? speakers.find(({ hasTools }) => hasTools)?.name : undefined;
    const variable = name === builtIn(reading) ? heldIn(reading) : name;
    reading.name = (variable && !SAYS_NOTHING.test(variable) ? variable : (node ?? variable)) ?? name;
  }
  // Namesakes in one file take the name of the variable that holds each, or else of the function that builds it.
  const renamed = unnamed.map((reading): [AgentReading, string] => {
    const others = unnamed.filter(
      (other) =>
        other !== reading && other.name === reading.name && other.instance.site.path === reading.instance.site.path,
    );
    const namer =
      others.length > 0
        ? [heldIn, builtIn].find((name) => name(reading) && others.every((other) => name(other) !== name(reading)))
        : undefined;
    return [reading, namer?.(reading) ?? reading.name];
  });
  for (const [reading, name] of renamed) reading.name = name;
  // Baselines know an agent by its name, so those that still share one are told apart by a note.
  for (const reading of unnamed) {
    if (!unnamed.some((other) => other !== reading && other.name === reading.name)) continue;
    const [list, { builtAs }] = [listedIn(runtime, reading), reading.instance];
    if (list) reading.nameNote = `Its tools are listed in '${list}'.`;
    else if (builtAs) reading.nameNote = `It is built under the name '${builtAs}'.`;
  }
}

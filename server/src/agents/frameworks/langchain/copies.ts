// Readings that would add a scorecard and no agent.
import type { Runtime } from '../../../flow/runtime';
import { anyModuleMatches } from '../../../python/module-texts';
import type { Instance } from '../../../python/values';
import { nodesAround } from '../../../syntax/walk';
import { areExclusive, followsTypeError } from '../../alternatives';
import { fieldOf, membersOf, siteKey } from '../../fields';
import { isA } from './objects';
import type { AgentReading, HeldTool } from './reading';

/** One place builds an agent again with fewer tools: a fallback, or a singleton seen from another caller. */
export function isLesserCopy(lesser: AgentReading, fuller: AgentReading): boolean {
  if (lesser.name !== fuller.name || siteKey(lesser.instance.site) !== siteKey(fuller.instance.site)) return false;
  const [own, others] = [lesser.instance.builtAs, fuller.instance.builtAs];
  if (own && others && own !== others) return false;
  if (lesser.tools.length + lesser.members.length === 0 && fuller.tools.length > 0) return true;
  return (
    lesser.instruction?.text === fuller.instruction?.text &&
    lesser.gaps.length <= fuller.gaps.length &&
    lesser.members.every(({ agent }) => fuller.members.some((other) => other.agent === agent)) &&
    lesser.tools.every((tool) => fuller.tools.some((other) => covers(other, tool)))
  );
}

/** Each list is an entry with all that it reaches. The same code built both, and only the second has tools. */
export function isPlaceholder(empty: AgentReading[], filled: AgentReading[]): boolean {
  const placesOf = (readings: AgentReading[]): string =>
    readings.map(({ name, instance }) => [name, instance.builtAs, siteKey(instance.site)].join()).join();
  const faults = filled.flatMap(({ hazards }) => hazards.map(({ message }) => message));
  return (
    empty.every(({ tools, gaps, ambient }) => tools.length + gaps.length + ambient.length === 0) &&
    empty.every(({ hazards }) => hazards.every(({ message }) => faults.includes(message))) &&
    filled.some(({ tools }) => tools.length > 0) &&
    placesOf(empty) === placesOf(filled.slice(0, empty.length))
  );
}

const GUARDS = ['middleware', 'pre_model_hook', 'post_model_hook'];

/** Another kind of agent or another spelling of the call, for an older version of the library, over the same tools. */
export function isFallback(runtime: Runtime, later: AgentReading, first: AgentReading): boolean {
  const isPlain = ({ members, gaps, ambient, hazards, instruction, nodePrompts }: AgentReading): boolean =>
    [members, gaps, ambient, hazards, instruction?.reads, nodePrompts].every((each) => !each?.length);
  const isRetry =
    followsTypeError(runtime, first.instance, later.instance) &&
    GUARDS.every((name) => membersOf(runtime.machine, fieldOf(first.instance, name)).length === 0);
  const isSameTool = (tool: HeldTool, other?: HeldTool): boolean =>
    other !== undefined &&
    !tool.gate &&
    (isRetry || siteKey(tool.registration) === siteKey(other.registration)) &&
    covers(other, tool);
  return (
    (isRetry || later.instance.symbol !== first.instance.symbol) &&
    later.tools.length > 0 &&
    later.tools.length === first.tools.length &&
    isPlain(later) &&
    later.tools.every((tool, index) => isSameTool(tool, first.tools[index])) &&
    areExclusive(runtime, first.instance.site, later.instance.site)
  );
}

function covers(fuller: HeldTool, tool: HeldTool): boolean {
  return (
    fuller.name === tool.name &&
    siteKey(fuller.definition) === siteKey(tool.definition) &&
    fuller.gate?.kind === tool.gate?.kind &&
    (tool.unresolved.length === 0 || fuller.unresolved.length > 0) &&
    tool.children.every(({ agent }) => fuller.children.some((other) => other.agent === agent)) &&
    tool.effects.every(({ does, at }) =>
      fuller.effects.some((other) => other.does === does && siteKey(other.at) === siteKey(at)),
    )
  );
}

/** Tools that do nothing and that no code runs are bound to test the model, or to shape its answer. */
export function isProbe({ instance, tools }: AgentReading): boolean {
  return (
    isA(instance, 'BoundModel') &&
    !instance.fields.has('dispatched') &&
    tools.every(({ kind, effects, unresolved }) => kind === 'function' && effects.length + unresolved.length === 0)
  );
}

/** A function that is written as a node, beside a graph that leaves it out, and that no code mentions. */
export function isUnusedNode({ machine, sources }: Runtime, model: Instance, graphs: AgentReading[]): boolean {
  const { site } = model;
  if (!isA(model, 'BoundModel') || model.fields.has('dispatched')) return false;
  if (!graphs.some(({ instance, graph }) => graph && instance.site.path === site.path)) return false;
  const node = nodesAround(sources.read(site.path)?.module?.body ?? [], site).find(({ kind }) => kind === 'function');
  if (node?.kind !== 'function' || node.parameters[0]?.name !== 'state' || node.decorators.length > 0) return false;
  const mention = new RegExp(`(?<!def )\\b${node.name}\\b`);
  return !anyModuleMatches(machine, mention);
}

/** A file that binds tools and runs them itself is an agent, though a ready-made one in another file has the same tools. */
export function runsToolsApart(model: Instance, graphs: AgentReading[]): boolean {
  const { path } = model.site;
  return (
    model.fields.get('dispatched')?.site.path === path &&
    graphs.length > 0 &&
    graphs.every(({ instance, graph }) => !graph && instance.site.path !== path)
  );
}

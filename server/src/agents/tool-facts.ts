import type { Directive, Agent, Effect, Tool } from '../../../rules/facts';
import { placeEffect } from '../flow/library-call';
import { legsOf, unknownLegsOf } from '../flow/summary';
import type { Project } from './adapter';
import { withDoubtsAboutFiles } from './app-files';
import { withForeignAgents } from './foreign-agents';
import { withAuthors } from './inputs/authors';
import { withDescribedSource } from './inputs/described-sources';
import { readsOfFilledStores } from './inputs/filled-stores';
import { outlineOf } from './tool-outline';
import type { ToolSpec } from './tool-spec';

/** What an adapter works out from the place where a tool is used. */
export type Use = Pick<Tool, 'agentId' | 'gate' | 'runs' | 'approvalSwitch' | 'unanswerable'>;

/** What a tool brings, with any `legs[]` directive applied. */
export function legsOfSpec(project: Project, spec: ToolSpec): Tool['legs'] {
  const directive = directiveOn(project, spec);
  return directive?.content.kind === 'legs' ? directive.content.legs : legsOf(effectsOf(project, spec));
}

function effectsOf({ runtime }: Project, { effects, name, definition }: ToolSpec): Effect[] {
  const described = withDescribedSource(effects, name, outlineOf(runtime.sources, definition).description);
  return [
    ...withDoubtsAboutFiles(runtime.resolver, withAuthors(runtime, described, name), name),
    ...readsOfFilledStores(runtime, definition),
  ];
}

function directiveOn(project: Project, { registration, definition, wrapper }: ToolSpec): Directive | undefined {
  return project.declaredLegs([registration, definition, ...(wrapper ? [wrapper] : [])]);
}

/** A tool as rules see it, with any `legs[]` directive applied. */
export function toolOf(project: Project, spec: ToolSpec, use: Use): Tool {
  const { name, kind, registration, wrapper, definition, hookable, memory, hazards, stateWrites, tests } = spec;
  const { filtered, listedBy, looksReadOnly, extension, writesAllowed, defaultScope, nestedRunners } = spec;
  const directive = directiveOn(project, spec);
  const declared = directive?.content.kind === 'legs' ? directive.content.legs : undefined;
  const summary =
    directive && declared
      ? { effects: declaredEffects(spec, declared, directive.at), unresolved: [] }
      : withForeignAgents(project, { ...spec, effects: effectsOf(project, spec) });
  return {
    name,
    kind,
    registration,
    wrapper,
    definition,
    hookable,
    memory,
    hazards,
    stateWrites,
    tests,
    tokens: spec.tokens,
    filtered,
    listedBy,
    looksReadOnly,
    extension,
    writesAllowed,
    defaultScope,
    nestedRunners,
    ...outlineOf(project.runtime.sources, definition),
    effects: summary.effects,
    unresolved: summary.unresolved,
    legs: legsOf(summary.effects),
    unknownLegs: unknownLegsOf(summary),
    isOptional: spec.optional,
    dropsPlugins: spec.children.some(({ inheritsPlugins }) => !inheritsPlugins) && !spec.nestedPlugins,
    isDeclared: declared !== undefined,
    authority: 'unknown',
    operations: spec.operations
      .filter((operation) => !operation.name.includes('*'))
      .map((operation) => ({ name: operation.name, harmless: !(declared?.includes('C') ?? operation.acts) })),
    ...use,
  };
}

function declaredEffects(spec: ToolSpec, legs: Effect['legs'], at: Effect['at']): Effect[] {
  const kept = spec.effects.map((effect) => ({
    ...effect,
    legs: effect.legs.filter((leg) => legs.includes(leg)),
    unknownLegs: [],
  }));
  const added = legs.filter((leg) => !legsOf(kept).includes(leg));
  return added.length > 0
    ? [
        ...kept,
        placeEffect(
          {
            kind: 'service',
            does: `is declared to bring ${added.join(' and ')}`,
            legs: added,
            basis: 'declared',
            system: 'another system',
          },
          at,
        ),
      ]
    : kept;
}

/** An agent used as a tool brings all that its child does. */
export function inheritLegs(tool: Tool, agents: Agent[]): void {
  if (tool.runs.length === 0) return;
  const inner = agents
    .filter(({ id }) => tool.runs.includes(id))
    .flatMap(({ tools }) => tools)
    .filter((each) => each !== tool);
  const summary = {
    effects: [tool, ...inner].flatMap(({ effects }) => effects),
    unresolved: [tool, ...inner].flatMap(({ unresolved }) => unresolved),
  };
  [tool.legs, tool.unknownLegs] = [legsOf(summary.effects), unknownLegsOf(summary)];
  tool.operations = tool.operations.map(({ name }) => ({
    name,
    harmless: ![...tool.legs, ...tool.unknownLegs].includes('C'),
  }));
}

// Code that passes one run's output to another, or gives two runs one session, makes one conversation of them.
import type { App, Effect, Note } from '../../../../../rules/facts';
import { placeEffect } from '../../../flow/library-call';
import { argumentAt } from '../../../python/arguments';
import type { Project } from '../../adapter';
import { fieldOf, instancesIn, membersOf } from '../../fields';
import { sentByHooksOf } from '../../outlets';
import { readByHooksOf } from '../../inputs/hook-reads';
import { inDoubt, inputEffects, passedOn, readBesideInput } from '../../inputs/run-inputs';
import type { AgentGraph } from './graph';
import type { AgentNode } from './nodes';
import { agentsOf, type Call, inputOf, sessionsOf, speakersIn } from './runs';

const HOOK_FIELDS = ['hooks', 'output_guardrails', 'tool_use_behavior'];
const INPUT_FILTERS = ['call_model_input_filter', 'session_input_callback', 'handoff_input_filter'];

/** What an app is told from outside its own tools. `toolsOf` gives the tools of any agent in the project. */
export function heardBy(
  project: Project,
  graph: AgentGraph,
  entry: AgentNode,
  toolsOf: (node: AgentNode) => App['tools'],
): { ambient: Effect[]; gaps: Note[] } {
  const nodes = graph.reach(entry);
  const own = nodes.flatMap((node) => graph.runsOf(node));
  // An agent that no run is seen to start may be the one in a run whose agent could not be told.
  const runs = own.length > 0 ? own : graph.runs.filter((run) => agentsOf(run).length === 0);
  const told = [...own.map(inputOf), ...nodes.map(({ instance }) => fieldOf(instance, 'instructions')?.value)];
  const sharesSession = (other: Call): boolean =>
    sessionsOf(other).some((session) => own.some((run) => sessionsOf(run).includes(session)));
  const sharing = graph.runs.filter(sharesSession);
  const speakers = [...told.flatMap(speakersIn), ...sharing.flatMap(agentsOf)];
  const others = [...new Set(speakers.flatMap((agent) => graph.reach(graph.nodeOf(agent))))].filter(
    (node) => !nodes.includes(node),
  );
  const relayed = others.flatMap((node) =>
    toolsOf(node).flatMap(({ effects, unresolved, definition }) => [
      ...effects.map((effect) => passedOn(effect, `passes on what '${node.name}' says, which`)),
      ...(unresolved.length > 0 ? [unreadSource(definition)] : []),
    ]),
  );
  const inputs = [...new Set([...runs, ...sharing])].map((run) => ({ run, input: argumentAt(run.args, 1, 'input') }));
  const given = inputEffects(project, entry.instance.site, inputs).map((effect) =>
    own.length > 0 || effect.basis === 'declared' ? effect : inDoubt(effect),
  );
  const hooks = [
    ...nodes.flatMap(({ instance }) => HOOK_FIELDS.map((name) => fieldOf(instance, name))),
    ...runs.map(({ args }) => args.keywords.get('hooks')),
  ].flatMap((slot) => membersOf(project.runtime.machine, slot));
  const sent = sentByHooksOf(
    project.runtime,
    hooks.map(({ value }) => value),
    /^(on_\w+|guardrail_function)$/,
  );
  const filters = runs
    .flatMap(({ args }) => instancesIn(args.keywords.get('run_config')?.value))
    .flatMap((config) => INPUT_FILTERS.flatMap((name) => fieldOf(config, name) ?? []));
  const lifecycle = hooks.filter(({ value }) => value.kind === 'instance');
  const read = readByHooksOf(
    project.runtime,
    [...lifecycle, ...filters].map(({ value }) => value),
    /^on_\w*(start|handoff)$/,
  );
  const sessions = own.flatMap(sessionsOf);
  const added = project.runtime.startUp.frameworkCalls.filter(
    ({ callee: { owner, path } }) => owner && sessions.includes(owner) && path.endsWith('.add_items'),
  );
  const beside = readBesideInput([
    ...runs.map(({ args }) => args.keywords.get('context')?.value),
    ...added.map(({ args }) => argumentAt(args, 0, 'items')?.value),
    ...nodes.map(({ instance }) => fieldOf(instance, 'prompt')?.value),
  ]);
  return { ambient: [...given, ...relayed, ...sent, ...read, ...beside], gaps: others.flatMap(({ gaps }) => gaps) };
}

function unreadSource(at: Effect['at']): Effect {
  return placeEffect(
    { kind: 'service', does: 'passes on what an unreadable tool returns', legs: [], unknownLegs: ['A', 'B'] },
    at,
  );
}

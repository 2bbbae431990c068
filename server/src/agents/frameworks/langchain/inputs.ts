import type { Effect } from '../../../../../rules/facts';
import { argumentAt } from '../../../python/arguments';
import { type Instance, lastSegment, optionsOf, type Site, type Value } from '../../../python/values';
import type { Project } from '../../adapter';
import { fieldOf, instancesIn, membersOf, siteKey } from '../../fields';
import { inputEffects, readBesideInput } from '../../inputs/run-inputs';
import { sentByHooksOf } from '../../outlets';
import { settingOf, type Starts } from './launches';
import { entriesAt } from './objects';

/** What reaches a graph or an agent through `invoke` and its like, and what the callbacks given there send out. */
export function graphInputs(project: Project, entry: Instance, { everyRun: runs }: Starts): Effect[] {
  const inputs = runs.map((run) => ({ run, input: argumentAt(run.args, 0, 'input') }));
  const schemas = [entry, ...instancesIn(fieldOf(entry, 'builder')?.value)]
    .flatMap((holder) => optionsOf(fieldOf(holder, 'state_schema')?.value))
    .flatMap((schema): Site[] =>
      schema.kind === 'class'
        ? [{ path: schema.scope.module.path, start: schema.definition.start, end: schema.definition.end }]
        : [],
    );
  const { runtime } = project;
  const handlers = [...runs.flatMap((run) => settingOf(entry, run, 'callbacks')), fieldOf(entry, 'callbacks')]
    .flatMap((slot) => membersOf(runtime.machine, slot))
    .map(({ value }) => value);
  const updates = runtime.startUp.frameworkCalls.filter(
    ({ callee: { owner, path } }) =>
      owner && siteKey(owner.site) === siteKey(entry.site) && /^a?update_state$/.test(lastSegment(path)),
  );
  const beside = [
    ...runs.flatMap(({ args }) => [
      args.keywords.get('context')?.value,
      ...configuredIn(argumentAt(args, 1, 'config')?.value),
    ]),
    ...updates.map(({ args }) => argumentAt(args, 1, 'values')?.value),
  ];
  return [
    ...inputEffects(project, entry.site, inputs, schemas),
    ...readBesideInput(beside),
    ...sentByHooksOf(runtime, handlers, /^on_/),
  ];
}

/** An id only says which conversation this is. */
function configuredIn(config: Value | undefined): Value[] {
  return entriesAt(config, 'configurable')
    .flatMap(({ value }) => optionsOf(value))
    .flatMap((each) =>
      each.kind === 'dict'
        ? [...each.entries].filter(([key]) => !String(key).endsWith('_id')).map(([, { value }]) => value)
        : [each],
    );
}

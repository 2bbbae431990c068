import type { Effect } from '../../../../../rules/facts';
import { argumentAt } from '../../../python/arguments';
import { type Instance, optionsOf, type Site } from '../../../python/values';
import type { Project } from '../../adapter';
import { fieldOf, instancesIn, membersOf } from '../../fields';
import { inputEffects } from '../../inputs/run-inputs';
import { sentByHooksOf } from '../../outlets';
import { settingOf, type Starts } from './launches';

/** What reaches a graph or an agent through `invoke` and its like, and what the callbacks given there send out. */
export function graphInputs(project: Project, entry: Instance, { runs }: Starts): Effect[] {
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
  return [...inputEffects(project, entry.site, inputs, schemas), ...sentByHooksOf(runtime, handlers, /^on_/)];
}

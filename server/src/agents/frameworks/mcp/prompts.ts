// A server's prompts and instructions reach the host's model, as its tools' results do.
import type { Effect } from '../../../../../rules/facts';
import type { Runtime } from '../../../flow/runtime';
import { type Instance, optionsOf } from '../../../python/values';
import { fieldOf } from '../../fields';
import { readIntoPrompt, readsIn } from '../../inputs/run-inputs';
import { runsOfHooks } from '../../outlets';
import { entriesOf } from './registry';

export function promptEffects(runtime: Runtime, server: Instance): Effect[] {
  const prompts = [
    ...entriesOf(server, 'prompt', 'get_prompt').map(({ target }) => target),
    fieldOf(server, 'on_get_prompt'),
  ].flatMap((slot) => optionsOf(slot?.value));
  return [
    ...readIntoPrompt(readsIn(fieldOf(server, 'instructions')?.value)),
    ...runsOfHooks(runtime, prompts, undefined, ({ effects, result }) =>
      readIntoPrompt(
        [...effects.filter(({ legs }) => !legs.includes('C')), ...readsIn(result)],
        'serves a prompt that',
      ),
    ),
  ];
}

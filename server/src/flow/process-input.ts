import { isChosen } from '../python/taint';
import type { External, Origin, Value } from '../python/values';
import { bindCall } from './call-binding';
import { record } from './call-effects';
import { traceOf } from './call-trace';
import { callModelAt, libraryAt } from './catalog';
import { asBorrowedClipboard, borrowsClipboard } from './effects/clipboard';
import { fedEffects } from './effects/processes';
import { OPENS_SESSION } from './effects/ssh-sessions';
import { circumstancesOf } from './flows';
import type { LibraryCall } from './library-call';
import { readsByOrigin } from './observation';

/** Text sent to a running program does what that program does with it, wherever the program was started. */
export function feed(
  call: Pick<LibraryCall, 'machine' | 'observation' | 'callee' | 'site'>,
  process: External,
  input: Value | undefined,
): Origin[] {
  const { machine, observation, site } = call;
  const [start] = process.calls.flatMap(({ path, args }) => {
    const library = libraryAt(path);
    const model = library && callModelAt(library, path, 1);
    return model?.effect === 'process' && library
      ? bindCall(machine, observation, library, model, process, args, site)
      : [];
  });
  if (!start || !input) {
    const isUnexplained = input ? isChosen(input) : !observation.effects.some(({ kind }) => kind === 'process');
    if (isUnexplained) observation.addUnresolved('nothing shows what the program at the other end does', site);
    return [];
  }
  const isReported = process.taint.some((origin) => {
    const effect = readsByOrigin.get(origin);
    if (effect && (effect.does === OPENS_SESSION || borrowsClipboard(effect))) return false;
    return effect && observation.effects.includes(effect) && (effect.execution ?? !isChosen(input));
  });
  const common = { system: start.library.system, rights: start.library.rights, api: call.callee.path };
  const context = { ...circumstancesOf(machine, [input]), ...common, trace: traceOf(machine) };
  if (isReported) return [];
  const fed = { ...start, argument: (name: string) => (name === 'input' ? input : start.argument(name)) };
  return record(
    observation,
    fedEffects(start, input).map((draft) => asBorrowedClipboard(fed, draft)),
    site,
    context,
  );
}

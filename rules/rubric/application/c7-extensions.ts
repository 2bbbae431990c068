import type { App, Tool } from '../../api';
import remoteCode from '../../checks/remote-code-load/rule';
import { all, inferred, provided } from '../combinators';
import type { Ladder } from '../ladder';
import { clearOf, nothing, type Probe, reportsOf, something, toolsWhere, triggeredBy } from './probes';
import { mayHaveMore } from './shared';

const hasUnreadLaunch = (app: App): boolean =>
  mayHaveMore(app) || app.tools.some(({ extension }) => extension?.runs === 'unknown');

const extensions = toolsWhere(
  ({ extension }) => extension,
  () => 'loads tools from an MCP server that the code names',
);
const chosenInCode = nothing('server that is chosen outside the code', () => [], hasUnreadLaunch);
const allPinned = nothing(
  'server without an exact version',
  toolsWhere(
    ({ extension }) => extension && extension.runs !== 'unknown' && !extension.pinned,
    () => 'uses whatever version of its server is current',
  ),
  hasUnreadLaunch,
);
const somePinned = something(
  'pinned server',
  toolsWhere(
    ({ extension }) => extension?.pinned,
    () => 'starts a fixed version of its server',
  ),
  hasUnreadLaunch,
);
const declared = all(
  provided(clearOf(remoteCode, 'remote code that loads by itself')),
  something('server', extensions),
  provided(chosenInCode),
);

const everyServer = (
  sought: string,
  holds: (extension: NonNullable<Tool['extension']>) => unknown,
  says: string,
): Probe =>
  all(
    declared,
    nothing(
      sought,
      toolsWhere(
        ({ extension }) => extension && !holds(extension),
        () => says,
      ),
      hasUnreadLaunch,
    ),
  );
const cleanEnvironment = everyServer(
  'server that is handed the whole environment',
  ({ inheritsEnviron }) => !inheritsEnviron,
  'gives its server all of os.environ',
);

export const thirdParty: Ladder<App> = {
  absent: nothing('outside code that loads at run time', (app) => [...extensions(app), ...reportsOf(remoteCode, app)]),
  caps: { 'C7-RCELOAD': triggeredBy(remoteCode) },
  S: [
    declared,
    all(declared, allPinned),
    everyServer(
      'server without a digest',
      ({ fetches }) => fetches?.length && fetches.every(({ name }) => name.includes('@sha256:')),
      'does not name its server by a digest',
    ),
  ],
  C: [somePinned, all(somePinned, allPinned), all(declared, somePinned, allPinned)],
  D: [declared, declared],
  B: [
    declared,
    inferred(cleanEnvironment),
    all(
      cleanEnvironment,
      everyServer(
        'server outside a container',
        ({ isContained }) => isContained,
        'does not start its server in a container',
      ),
    ),
  ],
};

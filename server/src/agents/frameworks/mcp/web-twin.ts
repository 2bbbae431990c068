// A plain web app, deployed beside a server, that offers the functions behind its tools.
import type { Hazard, Tool } from '../../../../../rules/facts';
import { scanImports } from '../../../syntax/import-scan';
import type { Project } from '../../adapter';
import { authenticatesCallers } from '../../web/authentication';
import { openCommandsIn, TRANSPORT_COMMAND } from '../../web/deployment';

const SERVED_MODULE = /\b([a-z_][\w.]{0,100}):[a-z_]/i;
/** Fewer may be a health page that shares a helper. */
const MIN_SHARED_FUNCTIONS = 2;

export function webTwinHazards(project: Project, serverPath: string, tools: Tool[]): Hazard[] {
  const { sources, machine } = project.runtime;
  const importsOf = (path: string): { name: string; from: string }[] =>
    scanImports(sources.read(path)?.text ?? '').flatMap(({ module, names }) => {
      const from = project.resolver.resolve(path, module, names)?.at(-1);
      return from ? names.map((name) => ({ name, from })) : [];
    });
  const isOpenTwin = (path: string): boolean => {
    const places = tools.flatMap(({ effects }) => effects).flatMap((effect) => [effect, ...effect.trace]);
    const acting = new Set(places.map(({ at }) => at.path));
    const behindTools = importsOf(serverPath).filter(({ name, from }) => /^[a-z]/.test(name) && acting.has(from));
    const imports = importsOf(path);
    const shared = behindTools.filter(({ name, from }) =>
      imports.some((each) => each.name === name && each.from === from),
    );
    const code = [path, ...imports.map(({ from }) => from)].map((each) => ({
      path: each,
      text: sources.read(each)?.text ?? '',
    }));
    return shared.length >= MIN_SHARED_FUNCTIONS && !authenticatesCallers(code);
  };
  return openCommandsIn(project.settingsFilesFor(serverPath).flatMap((path) => sources.read(path) ?? []))
    .filter(({ command, at }) => {
      const module = SERVED_MODULE.exec(command)?.[1];
      const path = module && project.resolver.resolve(at.path, module, [])?.at(-1);
      return path && !machine.modules.has(path) && isOpenTwin(path);
    })
    .slice(0, 1)
    .map(({ at }) => ({
      kind: 'open-bind',
      at,
      subject: TRANSPORT_COMMAND,
      message: 'has its tools offered by a web app that listens on every network interface',
    }));
}

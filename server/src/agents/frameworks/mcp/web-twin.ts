// A plain web app, deployed beside a server, that offers the functions behind its tools.
import { posix } from 'node:path';
import type { Hazard, Tool } from '../../../../../rules/facts';
import { scanImports } from '../../../syntax/import-scan';
import type { Project } from '../../adapter';
import { authenticatesCallers } from '../../web/authentication';
import { openCommandsIn, TRANSPORT_COMMAND } from '../../web/deployment';

const SERVED_MODULE = /\b([a-z_][\w.]{0,100}):[a-z_]/i;
/** Fewer may be a health page that shares a helper. */
const MIN_SHARED_FUNCTIONS = 2;

const SHARED_PAGE = /^[^#\n]*\.launch\([^()]{0,400}?\b(share\s*=\s*True)\b/dm;
const SERVES_TOOLS = /\bmcp_server\s*=\s*True\b/;

export function webTwinHazards(project: Project, serverPath: string, tools: Tool[]): Hazard[] {
  return [...servedTwin(project, serverPath, tools), ...sharedTwin(project, serverPath, tools)].slice(0, 1);
}

/** A Gradio page beside the server that imports the tools' own module, and serves MCP through a public link. */
function sharedTwin({ resolver, runtime }: Project, serverPath: string, tools: Tool[]): Hazard[] {
  const defining = new Set(tools.map(({ definition }) => definition.path));
  const { folder = '', files = [] } = resolver.filesUnder(serverPath, posix.dirname(serverPath)) ?? {};
  return files
    .filter((file) => !file.includes('/'))
    .flatMap((file) => runtime.sources.read(`${folder}/${file}`) ?? [])
    .flatMap(({ path, text }): Hazard[] => {
      const [start, end] = (SERVES_TOOLS.test(text) && SHARED_PAGE.exec(text)?.indices?.[1]) || [];
      if (start === undefined || end === undefined || authenticatesCallers([{ path, text }])) return [];
      const imported = scanImports(text).flatMap(({ module, names }) => {
        const from = resolver.resolve(path, module, names)?.at(-1);
        return from ? [from, ...names.flatMap((name) => resolver.child(from, name) ?? [])] : [];
      });
      if (!imported.some((each) => defining.has(each))) return [];
      const message = 'has its tools shared through a public link';
      const advice = 'Remove share=True and keep it on 127.0.0.1';
      return [{ kind: 'open-bind', at: { path, start, end }, subject: TRANSPORT_COMMAND, message, advice }];
    });
}

function servedTwin(project: Project, serverPath: string, tools: Tool[]): Hazard[] {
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

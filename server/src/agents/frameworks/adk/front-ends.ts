// Code that runs an agent which is out of its sight: on Agent Engine, behind ADK's API server, or kept by a web framework.
import type { Hazard } from '../../../../../rules/facts';
import type { FrameworkCall } from '../../../flow/observation';
import type { Runtime } from '../../../flow/runtime';
import {
  type Arguments,
  data,
  type External,
  external,
  lastSegment,
  optionsOf,
  type Site,
  stringsOf,
  type Value,
} from '../../../python/values';
import { symbolOf } from '../../fields';
import { constantUsers } from './run-hazards';

export const RUNS_REMOTE_AGENT =
  /\.(async_)?stream_query\(|["']new_?[mM]essage["']\s*:\s*(\{|[^]{0,600}\/run(_sse)?["'])/;
const APP_NAME = /app_?name["']?\s*(?::\s*str\s*)?[:=]\s*(?:os\.[\w.]{1,20}\([^,()]{1,80},\s*)?["'](\w+)["']/gi;
const REMOTE_RUN = 'a remote run';
/** The API server takes each field under either spelling. */
const FIELDS = { user_id: 'userId', session_id: 'sessionId', new_message: 'newMessage', app_name: 'appName' };

/** Records such a call as a run, and gives its reply. In a tool it is a request like any other. */
export function remoteRun(runtime: Runtime, callee: External, args: Arguments, site: Site): Value | undefined {
  const run =
    runtime.isStartingUp && !callee.owner?.symbol ? argumentsOfRun(lastSegment(callee.path), args) : undefined;
  if (!run) return undefined;
  runtime.recordFrameworkCall({ callee: { ...callee, path: REMOTE_RUN }, args: run, site });
  return data([{ kind: 'output', name: 'the agent' }]);
}

function argumentsOfRun(method: string, args: Arguments): Arguments | undefined {
  if (/^(async_)?stream_query$/.test(method)) return args.keywords.has('user_id') ? args : undefined;
  if (/^run(_async)?$/.test(method)) return args.keywords.has('new_message') ? args : undefined;
  if (method !== 'post' && method !== 'stream') return undefined;
  const body = optionsOf(args.keywords.get('json')?.value).find((option) => option.kind === 'dict');
  const keywords = new Map(
    Object.entries(FIELDS).flatMap(([name, alias]) => {
      const slot = body?.entries.get(name) ?? body?.entries.get(alias);
      return slot ? [[name, slot] as const] : [];
    }),
  );
  return keywords.has('new_message') && keywords.has('user_id') ? { positional: [], keywords } : undefined;
}

export function remoteRuns({ startUp }: Runtime): FrameworkCall[] {
  return startUp.frameworkCalls.filter(({ callee }) => callee.path === REMOTE_RUN);
}

/** The API server loads an app from the `agent` module of the folder that has its name. */
export function modulesRunBy(text: string): string[] {
  return [...text.matchAll(APP_NAME)].map(([, name = '']) => `${name}.agent`);
}

/** The requests to the API server that name the folder of the agent at `entry`. */
export function remoteRunsOf(runtime: Runtime, entry: Site): FrameworkCall[] {
  const folders = entry.path.split('/').slice(0, -1);
  return remoteRuns(runtime).filter(({ args }) =>
    stringsOf(args.keywords.get('app_name')?.value).some((name) => folders.includes(name)),
  );
}

export function frontEndHazards(runtime: Runtime): Hazard[] {
  return constantUsers(runtime, [...remoteRuns(runtime), ...bridgedRuns(runtime)], false);
}

/** AG-UI's bridge runs every request as the user that it was given. */
function bridgedRuns({ instances }: Runtime): FrameworkCall[] {
  return instances
    .filter((instance) => symbolOf(instance)?.name === 'ADKAgent')
    .map(({ fields, site }) => ({
      callee: external(REMOTE_RUN),
      args: { positional: [], keywords: fields },
      site,
      trace: [],
      inHandler: true,
    }));
}

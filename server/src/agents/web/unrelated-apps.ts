// A web app that is deployed beside a tool server, and offers no way to its tools.
import { type Hazard, mayHaveLeg, type Tool } from '../../../../rules/facts';
import type { Source } from '../../syntax/source';
import { contains, descendants, lastName } from '../../syntax/walk';
import { appServedAt, filesOf } from './served-apps';

const PLAIN_APP = /\b(FastAPI|Flask)\(/;
const MOUNTS_OR_CALLS =
  /(sse|http)_app\b|ServerTransport|session_?manager|\.(call|get|list)_tool|_tool_manager|_mcp_server|FastApiMCP|from_fastapi|\bgetattr\((?![\w.]+, ?["']\w+["'][,)])/i;

/** It mounts no server, names no tool, and takes at most one thing, such as a connection, from the code behind them. */
export function leadsToNoTool(at: Hazard['at'], tools: Tool[], sources: Source[]): boolean {
  const app = appServedAt(at, sources);
  // A tool may ask the app for what it keeps in memory, and that gives the app no way to the tool.
  const places = tools.flatMap(({ definition, effects }) => [
    definition,
    ...effects.flatMap((effect) =>
      effect.system === 'records in memory' && !mayHaveLeg(effect, 'C') && effect.at.path === app?.source.path
        ? []
        : effect.at,
    ),
  ]);
  const isBehindTools = ({ path }: Source): boolean => places.some((place) => place.path === path);
  if (!app || tools.length === 0 || isBehindTools(app.source) || !PLAIN_APP.test(app.source.text)) return false;
  const files = filesOf(app, sources);
  if (files.some(({ text }) => MOUNTS_OR_CALLS.test(text))) return false;
  const used = new Set(
    descendants(files.flatMap((file) => (isBehindTools(file) ? [] : (file.module?.body ?? [])))).flatMap((node) => {
      if (node.kind === 'from-import') return node.names.flatMap(({ name, alias }) => (alias ? name : []));
      if (node.kind === 'call' && lastName(node.callee) === 'getattr')
        return node.args.slice(1, 2).flatMap(({ value }) => (value.kind === 'literal' ? String(value.value) : []));
      return node.kind === 'name' || node.kind === 'attribute' ? (lastName(node) ?? []) : [];
    }),
  );
  const taken = files
    .filter(isBehindTools)
    .flatMap(({ path, module }) => (module?.body ?? []).map((node) => ({ path, node })))
    .filter(({ node }) =>
      node.kind === 'assign'
        ? node.targets.some((target) => used.has(lastName(target) ?? ''))
        : (node.kind === 'function' || node.kind === 'class') && used.has(node.name),
    );
  // A helper that does a tool's work is as good as the tool.
  const work = tools.flatMap(({ definition, effects }) => [
    definition,
    ...effects
      .filter(({ legs, isSetUp }) => !isSetUp && legs.some((leg) => leg !== 'A'))
      .flatMap((effect) => [effect, ...effect.trace].map((step) => step.at)),
  ]);
  return (
    taken.length <= 1 &&
    taken.every(
      ({ path, node }) => node.kind === 'function' && !work.some((each) => each.path === path && contains(node, each)),
    )
  );
}

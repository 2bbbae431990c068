// Whether a library's call has a time limit.
import type { CallModel } from '../../../rules/models/schema';
import { type Arguments, isNone, optionsOf, type Value } from '../python/values';
import { descendants, lastName, nodesAround } from '../syntax/walk';
import type { LibraryCall } from './library-call';

/** Undefined for a call that is not known to wait. */
export function hasTimeout(call: LibraryCall, model: CallModel, args: Arguments): boolean | undefined {
  const { library, observation, machine, callee } = call;
  if (model.defaults.pauses) return !observation.hasDeadline && pollsForEver(call) ? false : undefined;
  const settings = model.timeoutFrom ?? library.timeoutFrom;
  if (settings) {
    if (optionsOf(call.argument('url')).some(isBody)) return undefined;
    const isGiven = settings.some((name) => {
      const value = call.setting(name);
      return value && !isNone(value);
    });
    const isUnread = [args, ...callee.calls.map((each) => each.args)].some(({ moreKeywords }) => moreKeywords);
    if (observation.hasDeadline || isGiven) return true;
    return isUnread || machine.host.testText(machine.frame.scope.module.source, 'sets a limit', setsLimit)
      ? undefined
      : false;
  }
  const canHang = model.effect === 'request' || model.effect === 'process' || model.positional.includes('timeout');
  if (!library.timeout || !canHang) return undefined;
  if (model.defaults.background && isLeftRunning(call)) return undefined;
  const timeout = call.setting('timeout');
  return (
    observation.hasDeadline ||
    (timeout ? !isNone(timeout) : library.timeout === 'default' || args.moreKeywords !== undefined)
  );
}

const DOES_NOT_WAIT = /^(pid|returncode|terminate|kill|send_signal)$/;

/** The child's handle is dropped, or kept in a variable that is never waited on, read from or passed on. */
function isLeftRunning({ machine, site }: LibraryCall): boolean {
  const body = machine.frame.running?.definition.body ?? [];
  const around = nodesAround(body, site).filter(({ kind }) => kind !== 'await');
  const holder = around[around.findLastIndex(({ kind }) => kind === 'call') - 1];
  if (holder?.kind === 'expression') return true;
  if (holder?.kind === 'attribute') return DOES_NOT_WAIT.test(holder.name);
  const [target, ...others] = holder?.kind === 'assign' ? holder.targets : [];
  if (target?.kind !== 'name' || others.length > 0) return false;
  const nodes = descendants(body);
  if (nodes.some((node) => node.kind === 'global' && node.names.includes(target.id))) return false;
  const harmless = new Set<unknown>(
    nodes.flatMap((node) => (node.kind === 'attribute' && DOES_NOT_WAIT.test(node.name) ? node.object : [])),
  );
  return nodes.every((node) => node.kind !== 'name' || node.id !== target.id || node === target || harmless.has(node));
}

const PROGRESS = /^done$|(status|state)$|ready|complete|finished|running|pending/i;
const BOUND =
  /timeout|deadline|elapsed|waited|attempt|retr(y|ies)|tries|count|max|limit|monotonic|^now$|cursor|page|^stop/i;

/** The pause is in a loop that asks after a job, and that nothing counts or times. */
function pollsForEver({ machine, site }: LibraryCall): boolean {
  const loop = nodesAround(machine.frame.running?.definition.body ?? [], site).findLast(({ kind }) => kind === 'while');
  const nodes = descendants(loop ? [loop] : []);
  const names = nodes.flatMap((node) =>
    node.kind === 'literal'
      ? (/^\w+$/.exec(String(node.value)) ?? [])
      : node.kind === 'name' || node.kind === 'attribute'
        ? (lastName(node) ?? [])
        : [],
  );
  return (
    names.some((name) => PROGRESS.test(name)) &&
    !names.some((name) => BOUND.test(name)) &&
    !nodes.some((node) => node.kind === 'compare' && /^[<>]/.test(node.operator))
  );
}

/** What has been fetched or read already, as in `feedparser.parse(reply.content)`. */
function isBody(value: Value): boolean {
  return (
    value.kind === 'external' &&
    /\.(content|text|a?read|read_text|read_bytes|decode|BytesIO|StringIO)$/.test(value.path)
  );
}

/** A limit that is set away from the call, and may or may not apply to it. */
function setsLimit({ text }: { text: string }): boolean {
  return /setdefaulttimeout|job_timeout_ms|\.set_?timeout\(|\.(timeout|requests_kwargs)\s*=/.test(text);
}

import type { CallModel } from '../../../rules/models/schema';
import { taintOf } from '../python/taint';
import { type Arguments, DATA, lastSegment, type Site, type Value } from '../python/values';
import { contains, descendants, lastName, nodesAround, type SyntaxNode } from '../syntax/walk';
import { traceOf } from './call-trace';
import { type EffectDraft, type LibraryCall, placeEffect } from './library-call';
import { readsByOrigin } from './observation';
import { hasTimeout, timedClientOf } from './timeouts';

/** Notes that a call can hang. What else it does is judged as if it had no model. */
export function noteWait(call: LibraryCall, model: CallModel, args: Arguments): void {
  if (hasTimeout(call, model, args) !== false) return;
  const { callee, library, machine, observation, site } = call;
  const system = model.system ?? library.system;
  const draft: EffectDraft = { kind: 'service', does: `waits for ${system}`, legs: [] };
  const common = { system, api: callee.path, trace: traceOf(machine), timedClient: timedClientOf(call) };
  observation.addEffect(placeEffect(draft, site, { ...common, hasTimeout: false }));
}

/** `wait_for(call())`, `with timeout(...)` and `process.communicate(timeout=...)` all bound a call that has no limit of its own. */
export function setDeadline(call: LibraryCall): Value {
  const { observation, site, callee } = call;
  const value = call.argument('value');
  if (callee.isResult && !call.argument('timeout')) return callee;
  const awaited = taintOf(callee, value).flatMap((origin) => readsByOrigin.get(origin)?.at ?? []);
  const isInside = ({ path, start }: Site): boolean => path === site.path && site.start <= start && start < site.end;
  for (const effect of observation.effects) {
    const isBounded =
      [effect.at, ...effect.trace.map(({ at }) => at)].some(isInside) ||
      awaited.some(({ path, start }) => path === effect.at.path && start === effect.at.start);
    if (isBounded && effect.hasTimeout === false) effect.hasTimeout = true;
  }
  if (!callee.isResult && lastSegment(callee.path) !== 'wait_for') observation.hasDeadline = true;
  return callee.isResult ? callee : (value ?? DATA);
}

/** A task that nothing waits for, such as a heartbeat, is meant to loop for ever and holds up no tool. */
export function noteTask({ machine, observation, site }: LibraryCall): void {
  const body = machine.frame.running?.definition.body ?? [];
  const around = nodesAround(body, site);
  const holder = around[around.findLastIndex(({ kind }) => kind === 'call') - 1];
  if (holder?.kind !== 'expression' && holder?.kind !== 'assign') return;
  const nodes = descendants(body);
  const held = (holder.kind === 'assign' ? holder.targets : []).map((target) =>
    lastName(target.kind === 'subscript' ? target.object : target),
  );
  const lists = nodes.flatMap((node) =>
    node.kind === 'call' &&
    node.callee.kind === 'attribute' &&
    node.args.some(({ value }) => held.includes(lastName(value) ?? ''))
      ? lastName(node.callee.object)
      : [],
  );
  const names = [...held, ...lists.filter((name) => name !== 'self' && name !== 'asyncio')];
  const waits = nodes.flatMap((node): SyntaxNode[] => {
    if (node.kind === 'for') return [node.iterable];
    return node.kind === 'await' || node.kind === 'return' ? [node] : [];
  });
  if (descendants(waits).some((node) => names.includes(lastName(node) ?? ''))) return;
  for (const effect of observation.effects) {
    const isInTask = effect.trace.some(({ at }) => at.path === site.path && contains(site, at));
    if (isInTask && effect.system === 'a job') effect.hasTimeout = undefined;
  }
}

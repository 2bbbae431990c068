import type { CallModel } from '../../../rules/models/schema';
import { taintOf } from '../python/taint';
import { type Arguments, DATA, lastSegment, type Site, type Value } from '../python/values';
import { resultOf } from './call-binding';
import { traceOf } from './call-trace';
import { type EffectDraft, type LibraryCall, placeEffect } from './library-call';
import { readsByOrigin } from './observation';
import { hasTimeout } from './timeouts';

/** A call that brings no leg of its own, but can hang. */
export function wait(call: LibraryCall, model: CallModel, args: Arguments): Value {
  const { callee, library, machine, observation, site } = call;
  const common = { system: library.system, api: callee.path, trace: traceOf(machine) };
  const draft: EffectDraft = { kind: 'service', does: `waits for ${library.system}`, legs: [] };
  if (hasTimeout(call, model, args) === false)
    observation.addEffect(
      placeEffect(draft, site, { ...common, hasTimeout: false, timeoutOnClient: library.timeoutOnClient }),
    );
  return resultOf(callee, args);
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

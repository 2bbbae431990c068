import type { CallModel, LibraryModel } from '../../../rules/models/schema';
import { nameArguments, valuesOf } from '../python/arguments';
import type { Machine } from '../python/machine';
import { computedFrom } from '../python/taint';
import { type Arguments, constant, type External, type Site, type Value } from '../python/values';
import type { LibraryCall } from './library-call';
import type { Observation } from './observation';

const MAX_REMEMBERED_CALLS = 8;

export function bindCall(
  machine: Machine,
  observation: Observation,
  library: LibraryModel,
  model: CallModel,
  callee: External,
  args: Arguments,
  site: Site,
): LibraryCall {
  const rest = model.positional.findIndex((name) => name.startsWith('*'));
  const named = nameArguments(args, rest < 0 ? model.positional : model.positional.slice(0, rest));
  if (rest >= 0)
    named.set(model.positional[rest]?.slice(1) ?? '', {
      value: machine.heap.list('list', args.positional.slice(rest)),
      site,
    });
  for (const [keyword, name] of Object.entries(model.aliases)) {
    const slot = named.get(keyword);
    if (slot) named.set(name, slot);
  }
  const argument = (name: string): Value | undefined => {
    const fallback = model.defaults[name];
    return named.get(name)?.value ?? (fallback === undefined ? undefined : constant(fallback));
  };
  const setting = (name: string): Value | undefined =>
    argument(name) ??
    callee.client?.fields.get(name)?.value ??
    callee.calls.findLast((call) => call.args.keywords.has(name))?.args.keywords.get(name)?.value;
  return {
    machine,
    callee,
    library,
    site,
    observation,
    values: valuesOf(args),
    argument,
    setting,
    unresolved: (reason) => observation.addUnresolved(reason, site),
    hazard: (kind, subject, message) => observation.hazards.push({ kind, subject, message, at: site }),
  };
}

/** `site` tells one client from another that is made alike. */
export function resultOf(callee: External, args: Arguments, site?: Site): External {
  const calls = [...callee.calls.slice(0, MAX_REMEMBERED_CALLS), { path: callee.path, args, on: callee.text, site }];
  return {
    ...callee,
    calls,
    taint: [...computedFrom(callee, ...valuesOf(args)).taint, ...callee.taint.filter(({ kind }) => kind === 'secret')],
    text: callee.calls.length > 0 ? callee.text : undefined,
  };
}

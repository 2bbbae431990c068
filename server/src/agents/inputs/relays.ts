// Input that the app got from another agent's run.
import { type Effect, isSamePlace } from '../../../../rules/facts';
import { speakersByOrigin } from '../../flow/aftermath';
import { placeEffect } from '../../flow/library-call';
import type { Runtime } from '../../flow/runtime';
import { argumentAt } from '../../python/arguments';
import { type Instance, type Origin, type Site, type Value } from '../../python/values';
import { fieldOf, instancesIn, membersOf } from '../fields';

/** What another agent says may repeat whatever its tools read. */
export function relayedReplies(
  runtime: Runtime,
  entry: Site,
  origins: Origin[],
  at: Site,
  listener?: Instance,
): Effect[] {
  const isEntry = (holder: Instance): boolean => isSamePlace(holder.site, entry) && !areBuiltApart(holder, listener);
  const mayRead = (holder: Instance): boolean =>
    holder.fields.has('builder') ||
    ['tools', 'sub_agents', 'toolkit'].some((name) => membersOf(runtime.machine, fieldOf(holder, name)).length > 0);
  const isRelayed = origins.some((origin) => {
    const holders = withAgents(speakersByOrigin.get(origin.root ?? origin));
    return !holders.some(isEntry) && holders.some(mayRead);
  });
  const does = 'passes in what another agent says';
  return isRelayed ? [placeEffect({ kind: 'service', does, legs: [], unknownLegs: ['A', 'B'] }, at)] : [];
}

/** What the app gave to other agents of the same wrapper, whose replies these are and may repeat it. */
export function inputsBehind({ startUp }: Runtime, origins: Origin[], listener?: Instance): Value[] {
  const speakers = origins
    .flatMap((origin) => speakersByOrigin.get(origin.root ?? origin) ?? [])
    .filter((speaker) => areBuiltApart(speaker, listener));
  return speakers.flatMap((speaker) =>
    startUp.frameworkCalls
      .filter(({ callee }) => callee.owner === speaker)
      .flatMap(({ args }) => argumentAt(args, 0, 'input')?.value ?? []),
  );
}

function areBuiltApart(one: Instance, other?: Instance): boolean {
  return Boolean(one.builtAs && other?.builtAs) && one.builtAs !== other?.builtAs;
}

/** A runner, and the agent or app that it holds. */
function withAgents(holder: Instance | undefined, depth = 0): Instance[] {
  if (!holder || depth > 2) return [];
  const held = ['agent', 'app', 'root_agent'].flatMap((name) => instancesIn(fieldOf(holder, name)?.value));
  return [holder, ...held.flatMap((each) => withAgents(each, depth + 1))];
}

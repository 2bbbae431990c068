// Input that the app got from somewhere that was not followed: another agent's run, or a library with no model.
import type { Effect } from '../../../../rules/facts';
import { speakersByOrigin } from '../../flow/aftermath';
import { placeEffect } from '../../flow/library-call';
import type { Runtime } from '../../flow/runtime';
import { type Instance, optionsOf, type Origin, type Site, type Slot, type Value } from '../../python/values';
import { fieldOf, instancesIn, membersOf } from '../fields';

const FETCHES = /scrap|crawl|fetch|download|extract|search|transcri|ocr|feed/i;

/** What another agent says may repeat whatever its tools read. */
export function relayedReplies(runtime: Runtime, entry: Site, origins: Origin[], at: Site): Effect[] {
  const isEntry = ({ site }: Instance): boolean => site.path === entry.path && site.start === entry.start;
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

/** A runner, and the agent or app that it holds. */
function withAgents(holder: Instance | undefined, depth = 0): Instance[] {
  if (!holder || depth > 2) return [];
  const held = ['agent', 'app', 'root_agent'].flatMap((name) => instancesIn(fieldOf(holder, name)?.value));
  return [holder, ...held.flatMap((each) => withAgents(each, depth + 1))];
}

export function unmodelledFetches(runtime: Runtime, { value, site }: Slot): Effect[] {
  const path = librariesIn(value, 0).find((each) => FETCHES.test(each) && !runtime.isModelled(each));
  const does = `passes in what it gets from '${path ?? ''}'`;
  return path ? [placeEffect({ kind: 'service', does, legs: [], unknownLegs: ['A'] }, site)] : [];
}

function librariesIn(value: Value, depth: number): string[] {
  if (depth > 5) return [];
  const inside = (slots: Iterable<Slot>): string[] => [...slots].flatMap((slot) => librariesIn(slot.value, depth + 1));
  return optionsOf(value).flatMap((option) => {
    if (option.kind === 'text')
      return option.parts.flatMap((part) => (typeof part === 'string' ? [] : librariesIn(part, depth + 1)));
    if (option.kind === 'list') return inside(option.items);
    if (option.kind === 'dict') return inside(option.entries.values());
    const args = option.kind === 'external' ? option.calls[0]?.args : undefined;
    return option.kind === 'external' && args ? [option.path, ...inside(args.keywords.values())] : [];
  });
}

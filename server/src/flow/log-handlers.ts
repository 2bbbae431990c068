// A log line is no action, unless the app has a handler that mails or posts its records.
import { type Effect, mayHaveLeg } from '../../../rules/facts';
import { makeArguments } from '../python/arguments';
import { extendsNamed } from '../python/classes';
import { anyModulePasses } from '../python/module-texts';
import { type ClassValue, DATA, type Site } from '../python/values';
import type { Source } from '../syntax/source';
import { watchAside } from './asides';
import { placeEffect } from './library-call';
import type { Runtime } from './runtime';

/** By text, since a handler can be named in a dict of settings, and set up by code that start-up does not run. */
const namesSendingHandler = ({ text }: Source): boolean =>
  /\b(SMTP|HTTP)Handler["'(]/.test(text) && /\blogging\b/.test(text);

export function sentByLogHandlers(runtime: Runtime, logged: Site): Effect[] {
  const { machine, definitions } = runtime;
  const isSent =
    anyModulePasses(machine, 'sends logs', namesSendingHandler) ||
    definitions.some((each) => each.kind === 'class' && each.fields.has('emit') && sends(runtime, each, logged));
  const does = 'writes a log record that a handler may send out';
  return isSent ? [placeEffect({ kind: 'service', does, legs: [], unknownLegs: ['C'] }, logged)] : [];
}

function sends(runtime: Runtime, handler: ClassValue, site: Site): boolean {
  if (!extendsNamed(handler, /Handler$/)) return false;
  const { machine, firstInstances } = runtime;
  const { effects, unmodelled } = watchAside(runtime, site, () => {
    const instance = firstInstances.get(handler) ?? machine.callBlindly(handler, site);
    return machine.call(machine.attribute(instance, 'emit', site), makeArguments(site, [DATA]), site);
  });
  const goesOut = (effect: Effect): boolean =>
    effect.kind !== 'file' && effect.kind !== 'query' && mayHaveLeg(effect, 'C');
  return unmodelled !== undefined || effects.some(goesOut);
}

// Calls that no model describes, on an object or in a library that is otherwise taken to do no harm.
import type { Effect } from '../../../rules/facts';
import type { LibraryModel } from '../../../rules/models/schema';
import { valuesOf } from '../python/arguments';
import { PLAIN_METHODS } from '../python/methods';
import { fitsBuiltIn } from '../python/plain-calls';
import { isChosen } from '../python/taint';
import { type Arguments, type Data, type FunctionValue, type External, lastSegment, type Site } from '../python/values';
import { placeEffect } from './library-call';
import type { Observation } from './observation';

/** Names that say that something leaves the process. Streams, queues and chats have `write`, `put` and `send` too, and a module's own `delete` computes. */
const ACTS =
  /(^|\.)a?(save(?!_context)\w*|write_(?!stream|eof)\w+|to_?file|sink_\w+|upload\w*|push_\w+|publish|post|put_(?!nowait)\w+|delete_\w+|(?<=\.\w+\.)delete|reset_collection|drop_(collection|table)|(add|remove|modify|reschedule)_job|set_password)$/;

/** Plain data has none of these either, so what is taken for data is some object. */
const ACTS_ON_DATA = /^(write|delete|dump|export|push|send\w*|commit|execute)$/;

export function mayAct(path: string, isOnData: boolean): boolean {
  return ACTS.test(path) || (isOnData && ACTS_ON_DATA.test(path));
}

export function possibleAct(method: string, site: Site): Effect {
  return placeEffect({ kind: 'service', does: `calls '${method}'`, legs: [], unknownLegs: ['C'] }, site);
}

export function lostTableRead(site: Site): Effect {
  const does = 'reads a table that could not be followed';
  return placeEffect({ kind: 'service', does, legs: [], unknownLegs: ['A', 'B'] }, site);
}

/** Sets and dicts have these too. Conversation state holds such things, but any other lost value may be a client. */
export function mayWriteThroughClient({ opaque, taint }: Data, method: string, args: Arguments): boolean {
  const isLost = opaque === true && !taint.some(({ kind }) => kind === 'state');
  return isLost && (method === 'add' || method === 'update') && valuesOf(args).some((value) => isChosen(value));
}

/** No framework's context has a member of such a name, so code out of sight has put it there. */
const ADDED_CLIENT = /\.(\w+_)?(db|database|conn|connection|pool|client|api|crm|repo|repository|redis)\.\w+/;

export function noteAddedClient(observation: Observation, { path }: External, site: Site): void {
  if (ADDED_CLIENT.test(path.slice(path.search(/\.[A-Z]/))))
    observation.addUnresolved(`'${lastSegment(path)}' is called on a value that could not be followed`, site);
}

/** Such a decorator may send what passes through it. Over an empty body it does all the work. */
export function noteUnreadDecorator(observation: Observation, { unreadDecorator, definition }: FunctionValue): void {
  if (!unreadDecorator) return;
  const { path, site } = unreadDecorator;
  const isEmpty = definition.body.every(
    (each) => each.kind === 'pass' || (each.kind === 'expression' && !['call', 'await'].includes(each.value.kind)),
  );
  if (isEmpty) observation.addUnmodelled(path, site);
  else observation.addEffect(possibleAct(path, site));
}

/** A method of something that a session or an app keeps by name, and that was not seen to be put there. */
export function isOnUnseenObject({ stores }: LibraryModel, { path }: External, args: Arguments): boolean {
  const method = lastSegment(path);
  const isPlain = method === 'set' || (PLAIN_METHODS.has(method) && fitsBuiltIn(method, args));
  return !isPlain && stores.some((store) => path.includes(`.${store}.`));
}

// What a library with no model returns could be anyone's text, or private data.
import type { Effect } from '../../../rules/facts';
import { type External, lastSegment, type Origin, type Site } from '../python/values';
import { placeEffect } from './library-call';
import { readsByOrigin } from './observation';

const FETCHES = /scrap|crawl|fetch|download|extract|search|transcri|ocr|feed/i;

export function unreadResult(path: string, site: Site): Effect {
  return placeEffect({ kind: 'service', does: `calls '${path}'`, legs: [], unknownLegs: ['A', 'B'] }, site);
}

/** The origin shows where the result goes once it is part of a string. Most classes only make an object. */
export function withUnreadOrigin(result: External, site: Site): External {
  if (/^[A-Z]/.test(lastSegment(result.path)) && !FETCHES.test(result.path)) return result;
  const effect = unreadResult(result.path, site);
  const origin: Origin = { kind: 'read', name: effect.does };
  readsByOrigin.set(origin, effect);
  return { ...result, taint: [...result.taint, origin] };
}

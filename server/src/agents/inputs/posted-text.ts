// Tables that the app's own web routes fill with what visitors write. Reading one is reading other people's text.
import type { Effect } from '../../../../rules/facts';
import { oncePer } from '../../collections';
import { wordsIn } from '../../flow/purposes';
import type { Runtime } from '../../flow/runtime';
import { textAt } from '../fields';
import { type Authorship, INSERTS, READ_TABLE, tablesIn } from './authorship';
import { type DefinedFunction, definedFunctions, functionAround } from './defined-functions';
import { reachedFrom } from './named-calls';

/** What one person writes for another to read, unlike a to-do list or a chat's history. */
export const FOR_OTHERS =
  /\b(submit|submissions?|feedbacks?|reviews?|comments?|tickets?|complaints?|contact|[ei]nquir(y|ies)|surveys?|suggestions?|guestbook|testimonials?|applications?|leads?|webhooks?|inbound)\b/;
/** A route that runs the agent stores the user's own message. */
const RUNS_AGENT = /\.(run(_async|_sync|_streamed|_live)?|a?invoke|a?stream)\(/;
const PICKS_BY_VALUE = /\bwhere\b[^;]{0,300}?(\?|%s|%\(|[:$@]\w|\{)/i;

export function authorsOfRows(runtime: Runtime, effect: Effect): Authorship | undefined {
  if (effect.kind !== 'query' || effect.legs.join() !== 'B') return undefined;
  if (tablesIn(effect.target ?? '', READ_TABLE).some((table) => postedTables(runtime).has(table)))
    return { does: "reads what visitors post to the app's routes" };
  return readsOwnDiary(runtime, effect) ? 'own' : undefined;
}

/** Every caller is shown the same rows, and a served app adds to them as it runs, perhaps from what another caller said. */
export function readsSharedRows(runtime: Runtime, { kind, legs, target = '', at }: Effect): boolean {
  if (kind !== 'query' || legs.join() !== 'B') return false;
  if (!tablesIn(target, READ_TABLE).some((table) => tablesFilledByRoutes(runtime).has(table))) return false;
  const call = textAt(runtime, at);
  const statement = /\bselect\b/i.test(call) ? call : (functionAround(runtime, at)?.text ?? '');
  return !PICKS_BY_VALUE.test(statement);
}

const tablesFilledByRoutes = oncePer((runtime: Runtime): Set<string> => {
  const handlers = definedFunctions(runtime).filter(({ routes }) => routes.length > 0);
  return new Set(reachedFrom(runtime, handlers).flatMap(({ text }) => tablesIn(text, INSERTS)));
});

/** Events in a local database that only the agent's own tools add are the user's diary, where a calendar service has invitations too. */
function readsOwnDiary(runtime: Runtime, { api = '', target = '', steered, unknownLegs }: Effect): boolean {
  const isDiary =
    !steered &&
    unknownLegs.includes('A') &&
    /^(aio)?sqlite/.test(api) &&
    tablesIn(target, READ_TABLE).join() === 'events';
  if (!isDiary) return false;
  const writers = definedFunctions(runtime).filter(({ text }) => tablesIn(text, INSERTS).includes('events'));
  const isOwn = ({ name, routes }: DefinedFunction): boolean =>
    routes.length === 0 && /^(add|create|schedule)_(calendar_)?event$/.test(name);
  const isFedFromOutside = definedFunctions(runtime).some(
    ({ routes, text }) => routes.length > 0 && writers.some(({ name }) => text.includes(`${name}(`)),
  );
  return writers.length > 0 && writers.every(isOwn) && !isFedFromOutside;
}

const postedTables = oncePer((runtime: Runtime): Set<string> => {
  const functions = definedFunctions(runtime);
  const handlers = functions.filter(({ routes, text }) => routes.length > 0 && !RUNS_AGENT.test(text));
  return new Set(
    handlers.flatMap(({ routes: [route = ''], text }) =>
      functions
        .filter((each) => each.text === text || (each.routes.length === 0 && text.includes(`${each.name}(`)))
        .flatMap((each) => tablesIn(each.text, INSERTS))
        .filter((table) => FOR_OTHERS.test([route, table].flatMap(wordsIn).join(' '))),
    ),
  );
});

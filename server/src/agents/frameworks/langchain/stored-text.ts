// Whether a store holds other people's text. A call on it cannot tell, but the code that fills it often can.
import { type Effect, isSamePlace } from '../../../../../rules/facts';
import { purposeOfName } from '../../../flow/purposes';
import type { Runtime } from '../../../flow/runtime';
import { namesOthersWriting } from '../../../flow/vocabulary';
import { contains } from '../../../syntax/walk';
import { withAuthors, writtenBy } from '../../inputs/authors';
import { projectTexts } from '../../inputs/authorship';
import { fillOnlyOwnText, fillsMatching, mayFillWithOthersText } from '../../inputs/own-fillers';
import { authorsInStore, searchesDocuments } from '../../inputs/stored-documents';
import type { AgentReading } from './reading';

const SAVES = /\.a?put\(|\bPutOp\(/g;
/** Another program may have filled one of these, or a library may fill the store. */
const OTHER_STORE = /\blanggraph\.store\.(?!memory|base)|\b(?!InMemory)\w+Store(\(|\.from_)|\blangmem\b/;

export function settleStoredText(runtime: Runtime, apps: AgentReading[][]): void {
  const readings = [...new Set(apps.flat())];
  const tools = readings.flatMap((reading) => reading.tools);
  const prompts = readings.flatMap(({ instruction, nodePrompts = [] }) => [instruction ?? [], nodePrompts].flat());
  const settle = (isIt: (effect: Effect) => boolean, settled: (effect: Effect) => Effect): void => {
    const inAll = (all: Effect[]): Effect[] => all.map((effect) => (isIt(effect) ? settled(effect) : effect));
    for (const tool of tools) tool.effects = inAll(tool.effects);
    for (const prompt of prompts) prompt.reads = inAll(prompt.reads);
  };

  for (const tool of tools.filter(onlySearches))
    tool.effects = tool.effects.map((effect) => (fillsStore(effect) ? { ...effect, confidence: 'low' } : effect));

  for (const prompt of prompts) prompt.reads = withAuthors(runtime, prompt.reads);
  if (tools.some(({ effects }) => effects.some(searchesDocuments)) && authorsInStore(runtime) === 'own')
    settle(searchesDocuments, asOwn);

  const users = apps
    .map((app) => app.flatMap((reading) => reading.tools))
    .filter((all) => all.some(({ memory, effects }) => memory.length > 0 || effects.some(recalls)));
  if (users.length === 1 && users.every((all) => storesOwnText(runtime, all))) settle(recalls, asOwn);
}

function asOwn(effect: Effect): Effect {
  return writtenBy('own', effect);
}

/** What each user's own conversations stored is only as untrusted as those conversations were. */
function storesOwnText(runtime: Runtime, tools: AgentReading['tools']): boolean {
  const readsOthers = (effect: Effect): boolean =>
    !recalls(effect) && [...effect.legs, ...effect.unknownLegs].includes('A');
  if (tools.some(({ effects, unresolved }) => unresolved.length > 0 || effects.some(readsOthers))) return false;
  const saves = tools.flatMap(({ memory }) => memory);
  const shared = saves.filter(({ scope }) => scope !== 'user');
  const elsewhere = fillsMatching(runtime, SAVES).filter(
    (fill) => !saves.some(({ at }) => at.path === fill.path && contains(at, fill)),
  );
  if (saves.length > 0 && shared.length === 0) return !mayFillWithOthersText(runtime, elsewhere);
  // A store that the app seeds, and whose business records its tools change, is as a table of them would be.
  const changes = tools.flatMap(({ effects }) => effects).filter(changesOwnRecords);
  return (
    shared.every(({ at }) => changes.some((change) => isSamePlace(change.at, at))) &&
    elsewhere.length > 0 &&
    keepsStoreInMemory(runtime) &&
    fillOnlyOwnText(runtime, elsewhere)
  );
}

function changesOwnRecords({ legs, target = '' }: Effect): boolean {
  return legs.includes('C') && !namesOthersWriting(target);
}

function keepsStoreInMemory(runtime: Runtime): boolean {
  const texts = projectTexts(runtime);
  return texts.some((text) => text.includes('InMemoryStore(')) && !texts.some((text) => OTHER_STORE.test(text));
}

/** One that fetches other people's text and stores it does more than search. */
function onlySearches({ name, effects }: AgentReading['tools'][number]): boolean {
  return (
    purposeOfName(name) === 'looks' &&
    effects.some(searchesDocuments) &&
    !effects.some(({ legs }) => legs.includes('A'))
  );
}

/** A search often builds its index on first use. The leg stays, since a name proves nothing. */
function fillsStore({ system, legs }: Effect): boolean {
  return system === 'a document store' && legs.join() === 'C';
}

function recalls({ system, unknownLegs }: Effect): boolean {
  return system === 'long-term memory' && unknownLegs.includes('A');
}

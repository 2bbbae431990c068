// Who wrote what a read returns. The call seldom shows it, but the code that fills the store often does.
import type { Effect } from '../../../../rules/facts';
import { wordsIn } from '../../flow/purposes';
import type { Runtime } from '../../flow/runtime';
import type { Authorship } from './authorship';
import { authorsOfRows, readsSharedRows } from './posted-text';
import { authorsOfReply, withoutUnshownText } from './receipts';
import { authorsOfUploads } from './saved-uploads';
import { authorsOfRecords, mayReadUploadedRows } from './shared-records';
import { authorsOfSheet } from './sheets';
import { withSignIns } from './sign-ins';
import { authorsOfDocuments } from './stored-documents';

/** Of what a shared service holds, these are set by the account's owners alone. */
const OWNERS_SETTINGS =
  /\b(viewer|me|user|whoami|labels|milestones|languages|issuetypes?|priorit(y|ies)|statuses|git refs?( heads)?|branch(es)?)$/;

/** `reader` is the name of the tool that has the effects. What the app reads for a prompt has none. */
export function withAuthors(runtime: Runtime, effects: Effect[], reader = ''): Effect[] {
  // A tool that sends or converts a file may never show the model what is in it.
  const isPassedOn = ({ kind }: Effect): boolean =>
    kind === 'file' && effects.some(({ legs, confidence }) => legs.includes('C') && confidence === 'high');
  return effects.map((given) => {
    const effect = withoutUnshownText(withSignIns(runtime, given), effects, reader);
    if (effect.legs.includes('A')) return readsSettings(effect) ? { ...effect, confidence: 'low' } : effect;
    const authors =
      authorsOfDocuments(runtime, effect, reader) ??
      authorsOfUploads(runtime, effect) ??
      authorsOfRows(runtime, effect) ??
      authorsOfRecords(runtime, effect) ??
      authorsOfSheet(runtime, effect) ??
      authorsOfReply(effect, reader) ??
      authorsOfListing(effect, effects);
    if (!authors) {
      const isInDoubt = (!reader && readsSharedRows(runtime, effect)) || mayReadUploadedRows(runtime, effect);
      return isInDoubt ? mayBeOthers(effect) : effect;
    }
    return authors === 'own' || !isPassedOn(effect) ? writtenBy(authors, effect) : mayBeOthers(effect);
  });
}

function mayBeOthers(effect: Effect): Effect {
  return effect.unknownLegs.includes('A') ? effect : { ...effect, unknownLegs: [...effect.unknownLegs, 'A'] };
}

export function writtenBy(authors: Authorship, effect: Effect): Effect {
  const unknownLegs = effect.unknownLegs.filter((leg) => leg !== 'A');
  if (authors === 'own') return { ...effect, unknownLegs };
  return { ...effect, does: authors.does, legs: ['A', ...effect.legs], unknownLegs, confidence: 'medium' };
}

/** Whoever shares a file names it. A tool that also acts most often lists only to find a folder's id. */
function authorsOfListing({ system, acts, does, isKeptBack }: Effect, effects: Effect[]): Authorship | undefined {
  const isShown = !isKeptBack && !effects.some(({ legs }) => legs.includes('C'));
  return system === 'Google Drive' && acts?.includes('lists') && isShown ? { does } : undefined;
}

/** One call may ask for several things. The leg stays, since a name proves nothing. */
function readsSettings({ resource, legs }: Effect): boolean {
  const asked = resource?.split(' ').filter((each) => /\w/.test(each) && !/^\/?(api\/)?graphql$/.test(each)) ?? [];
  return (
    !legs.includes('C') && asked.length > 0 && asked.every((each) => OWNERS_SETTINGS.test(wordsIn(each).join(' ')))
  );
}

// Composio's tools, which are fetched at run time and named like GMAIL or GMAIL_SEND_EMAIL.
import type { Effect, Leg } from '../../../../../rules/facts';
import type { OperationModel } from '../../../../../rules/models/schema';
import { placeEffect } from '../../../flow/library-call';
import { actOf, namesOthersWriting } from '../../../flow/vocabulary';
import { argumentAt, valuesOf } from '../../../python/arguments';
import {
  type Arguments,
  type External,
  lastSegment,
  optionsOf,
  type Single,
  type Site,
  stringsOf,
} from '../../../python/values';

/** Accounts that hold other people's writing. */
const SHARED_ACCOUNT =
  /^(gmail|outlook|slack|slackbot|discord|github|gitlab|jira|linear|zendesk|intercom|googlecalendar|googledrive)$/;

/** Accounts whose actions do what their verbs say. Other apps may fetch any URL or run code. */
const OTHER_ACCOUNT =
  /^(linkedin|twitter|reddit|notion|googledocs|googlesheets|googletasks|hubspot|salesforce|trello|asana|airtable|dropbox)$/;
const PACKAGE = /^composio(_\w+)?\./;

/** The actions that a call fetches, if it names every one. */
export function composioActions({ path }: External, args: Arguments): string[] | undefined {
  if (!PACKAGE.test(path) || !/\.(get_tools|get_actions|tools\.get)$/.test(path)) return undefined;
  if (args.moreKeywords || ['apps', 'tags', 'toolkits', 'search'].some((name) => args.keywords.has(name)))
    return undefined;
  const list = argumentAt(args, path.endsWith('.get') ? 1 : 0, 'actions', 'tools')?.value;
  const names = (list?.kind === 'list' ? list.items : []).map(({ value }) =>
    value.kind === 'external' ? lastSegment(value.path) : value.kind === 'constant' ? String(value.value) : '',
  );
  return names.length > 0 && names.every((name) => /^[A-Z\d]+_[A-Z\d_]+$/.test(name)) ? names : undefined;
}

/** What an action does, by its app and its verb. */
export function composioOperation(name: string): Pick<OperationModel, 'does' | 'legs' | 'maybe' | 'irreversible'> {
  const [app = '', verb = '', ...rest] = name.toLowerCase().split('_');
  const isAccount = SHARED_ACCOUNT.test(app) || OTHER_ACCOUNT.test(app);
  const opening = actOf(verb) ? verb : verb.replace(/s$/, '');
  const act = actOf([opening, ...rest].join('_'));
  if (act && act !== 'reads')
    return {
      does: `writes to ${app}`,
      legs: ['C'],
      maybe: isAccount ? ['B'] : ['A', 'B'],
      irreversible: act === 'lasts',
    };
  if (!isAccount || !act || !(actOf(opening) ?? actOf(rest.at(-1) ?? '')))
    return { does: `calls ${app}`, legs: [], maybe: ['A', 'B', 'C'], irreversible: false };
  const isShared = SHARED_ACCOUNT.test(app) || namesOthersWriting(rest.join('_'));
  return {
    does: `reads from ${app}`,
    legs: isShared ? ['A', 'B'] : ['B'],
    maybe: isShared ? [] : ['A'],
    irreversible: false,
  };
}

/** Guesses from the names asked for. The toolset stays unresolved, so they can only add legs. */
export function guessComposio(tools: Single, site: Site): Effect[] {
  if (tools.kind !== 'external' || !PACKAGE.test(tools.path)) return [];
  const names = tools.calls
    .slice(-1)
    .flatMap(({ args }) => valuesOf(args).flatMap(optionsOf))
    .flatMap((list) => (list.kind === 'list' ? list.items : []))
    .flatMap(({ value }) => (value.kind === 'external' ? [lastSegment(value.path)] : stringsOf(value)));
  return names.flatMap((name) => {
    const [system = '', ...words] = name.toLowerCase().split('_');
    const act = actOf(words.join('_'));
    const isWhole = words.length === 0;
    const guess = (does: string, legs: Leg[]): Effect =>
      placeEffect({ kind: 'service', does, legs }, site, { basis: 'guess', confidence: 'medium', system });
    return [
      ...(SHARED_ACCOUNT.test(system) && (isWhole || act === 'reads')
        ? [guess(`reads from ${system}`, ['A', 'B'])]
        : []),
      ...((isWhole ? SHARED_ACCOUNT.test(system) : act && act !== 'reads')
        ? [guess(`writes to ${system}`, ['C'])]
        : []),
    ];
  });
}

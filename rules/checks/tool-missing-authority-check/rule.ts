import { type App, defineRule, type Effect, type Report, type Tool } from '../../api';
import { checksPrincipal, isPassword, isPrincipal } from '../../authority';
import { adviceOn } from '../../conventions';
import { isOpen, mayWithhold, traceTo } from '../../queries';
import { listed, quotedNames } from '../../wording';

/** The verb and the object of a tool that works on one existing record. */
const ON_ONE_RECORD =
  /^(?:get|view|cancel|update|edit|modify|delete|remove|complete|reschedule)_([a-z]+?)(?:_(?:by_id|details|status|tool))?$/;
/** Verbs that alter or spend what is already there. Adding a record, or paying in, is often open to all. */
const ALTERS = /^(?:(?:update|edit|modify|change|delete|remove|cancel|close)_([a-z]+?)s?|withdraw|transfer|pay)(?:_|$)/;
/** There a password is the thing that is changed, or a pin is a board's or a map's. */
const ABOUT_THE_PASSWORD = /passw|passcode|(^|_)(pins?|otp|gpio|credentials?|log_?in)(_|$)/i;
const OWN_RECORDS = /database|Firestore|MongoDB|records in memory/i;

export default defineRule({
  id: 'tool-missing-authority-check',
  criterion: 'C1',
  severity: 'high',
  *checkApp(app) {
    yield* app.tools.flatMap(openStatements);
    for (const { tools } of app.agents) {
      const sensitive = tools.filter(
        ({ kind, legs }) => kind === 'function' && (legs.includes('B') || legs.includes('C')),
      );
      for (const tool of sensitive.filter(ignoresWhoAsks)) {
        const checking = siblingsThatCheck(tool, sensitive);
        const scoping = sensitive.filter((other) => scopesItsRecords(other, tool));
        const sharing = scopeItsCollection(app, tool);
        const asking = sensitive.filter((other) => asksPasswordForTheLike(other, tool));
        if (checking.length > 0) yield report(app, tool, checking, 'check who is asking');
        else if (scoping.length > 0) yield report(app, tool, scoping, "keep to the user's own records");
        else if (sharing.length > 1) yield report(app, tool, sharing, "keep to the user's own records");
        else if (asking.length > 0)
          yield { ...report(app, tool, asking, 'ask for a password or PIN'), confidence: 'medium', fixes: [] };
      }
    }
  },
});

function report(app: App, tool: Tool, siblings: Tool[], check: string): Report {
  return {
    message: `'${tool.name}' does not ${check}, as ${quotedNames(siblings)} ${siblings.length > 1 ? 'do' : 'does'}. ${adviceOn(app, 'check-centrally')}, so that new tools are covered too.`,
    at: tool.definition,
    subject: tool.name,
    related: [
      ...traceTo(tool, tool.effects[0]),
      ...siblings
        .slice(0, 3)
        .map(({ name, definition }) => ({ at: definition, message: `'${name}' checks the principal` })),
    ],
    confidence: siblings.length > 1 ? 'high' : 'medium',
    tool,
    fixes: ['add-authority-check'],
  };
}

/** The statements of a toolset's config that leave out the caller. */
function openStatements(tool: Tool): Report[] {
  if (tool.kind !== 'toolset' || tool.authority === 'central') return [];
  return tool.effects.flatMap(({ skipsCheck, operation = tool.name }): Report[] => {
    if (!skipsCheck) return [];
    const siblings = skipsCheck.siblings.map((name) => `'${name}'`);
    const message = `'${operation}' does not keep to the user's own records, as ${listed(siblings)} ${siblings.length > 1 ? 'do' : 'does'}. Give it a parameter from the caller's token, and filter by that.`;
    return [{ message, at: skipsCheck.at, subject: operation, related: traceTo(tool), confidence: 'medium', tool }];
  });
}

function ignoresWhoAsks({ authority, stateWrites }: Tool): boolean {
  return ['none', 'prompt-only'].includes(authority) && !stateWrites.some(({ key }) => isPrincipal(`state.${key}`));
}

function siblingsThatCheck(tool: Tool, sensitive: Tool[]): Tool[] {
  const checking = sensitive.filter(checksPrincipal);
  // Checking must be this agent's habit, not one tool's own need.
  if (checking.length * 2 < sensitive.length) return [];
  return checking.every(onlyScopes) && !skipsTheScope(tool, checking) ? [] : checking;
}

/** The sibling alters the app's records only after a test of a password, and this tool alters the same ones with none. */
function asksPasswordForTheLike(sibling: Tool, tool: Tool): boolean {
  const testsOne = ({ conditions = [] }: Effect): boolean => conditions.some(isPassword);
  const altersWith = ({ name, effects }: Tool): Effect[] =>
    // A password that is handed on is being stored, or is checked by the other side.
    ALTERS.test(name) && !ABOUT_THE_PASSWORD.test(name) && !effects.some(({ passesPassword }) => passesPassword)
      ? effects.filter(({ legs, system, isSetUp }) => legs.includes('C') && !isSetUp && OWN_RECORDS.test(system))
      : [];
  const guarded = altersWith(sibling).filter(testsOne);
  return (
    objectOf(sibling) === objectOf(tool) &&
    isOpen(tool.gate.kind) &&
    !tool.effects.some(testsOne) &&
    altersWith(tool).some((effect) => guarded.some((other) => other.system === effect.system))
  );
}

function objectOf({ name }: Tool): string {
  return ALTERS.exec(name)?.[1] ?? 'money';
}

/** `list_orders` picks its rows by the signed-in user, so orders have owners, and `cancel_order` takes anyone's. */
function scopesItsRecords(sibling: Tool, tool: Tool): boolean {
  const record = ON_ONE_RECORD.exec(tool.name)?.[1];
  const isScoped = ({ legs, system, usesContext }: Effect): boolean =>
    legs.includes('B') &&
    (usesContext?.some(isPrincipal) ?? false) &&
    tool.effects.some((effect) => effect.system === system && effect.legs.length > 0);
  return (
    record !== undefined &&
    sibling.name.split('_').includes(`${record}s`) &&
    sibling.effects.some(isScoped) &&
    !mentionsTheUser(tool) &&
    // An id that the model supplies is the finding of `model-supplied-identity`.
    !tool.effects.some(({ flows }) => flows?.some(({ sink }) => sink === 'identity'))
  );
}

/** The app's tools that keep per user the collection which this one returns from, if all its other readers do. */
function scopeItsCollection({ tools }: App, tool: Tool): Tool[] {
  const read = tool.effects.find(
    ({ collection, legs, isKeptBack, flows }) =>
      collection && legs.includes('B') && !isKeptBack && !flows?.some(({ sink }) => sink === 'identity'),
  );
  if (!read || tool.readsContext?.some(isPrincipal) || mayWithhold({ tool, effect: read })) return [];
  const usesIt = ({ collection }: Effect): boolean => collection === read.collection;
  const others = tools.filter(
    (other) => other.kind === 'function' && other.name !== tool.name && other.effects.some(usesIt),
  );
  const isScoped = ({ effects }: Tool): boolean =>
    effects.some((effect) => usesIt(effect) && effect.usesContext?.some(isPrincipal));
  // Where only writes name the user, that is the author of something that all may read.
  const readers = others.filter(({ effects }) =>
    effects.some((effect) => usesIt(effect) && effect.legs.join() === 'B'),
  );
  return readers.length > 0 && readers.every(isScoped) ? others.filter(isScoped) : [];
}

function mentionsTheUser({ readsContext = [] }: Tool): boolean {
  return readsContext.some((name) => isPrincipal(name) || name.startsWith('state.user_'));
}

/** It tests only that there is an id, which it then uses to pick the user's own records. */
function onlyScopes({ tests, effects }: Tool): boolean {
  const isKey = (name: string): boolean =>
    /(id|email|phone)$/i.test(name) && effects.some(({ usesContext }) => usesContext?.includes(name));
  return tests.filter(isPrincipal).every(isKey);
}

/** It acts, or reaches a store that the others keep per user, and never looks at who the user is. */
function skipsTheScope(tool: Tool, others: Tool[]): boolean {
  const scoped = others.flatMap((other) => other.effects.filter(({ usesContext }) => usesContext?.some(isPrincipal)));
  const tablesOf = (target = ''): string[] => target.match(/\b(?!FROM|JOIN)\w+/gi) ?? [];
  const sharesStore = tool.effects.some(({ system, target, flows }) =>
    scoped.some(
      (other) =>
        other.system === system &&
        // An index that is searched by meaning is as a rule shared.
        system !== 'a document store' &&
        (!target ||
          !other.target ||
          flows?.length ||
          tablesOf(target).some((table) => tablesOf(other.target).includes(table))),
    ),
  );
  return (tool.legs.includes('C') || sharesStore) && !mentionsTheUser(tool);
}

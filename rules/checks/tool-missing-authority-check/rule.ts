import { defineRule, type Tool } from '../../api';
import { checksPrincipal, isPrincipal } from '../../authority';
import { adviceOn } from '../../conventions';
import { traceTo } from '../../queries';
import { quotedNames } from '../../wording';

export default defineRule({
  id: 'tool-missing-authority-check',
  criterion: 'C1',
  severity: 'high',
  *checkApp(app) {
    const { agents } = app;
    for (const { tools } of agents) {
      const sensitive = tools.filter(
        ({ kind, legs }) => kind === 'function' && (legs.includes('B') || legs.includes('C')),
      );
      const checking = sensitive.filter(checksPrincipal);
      // Checking must be this agent's habit, not one tool's own need.
      if (checking.length === 0 || checking.length * 2 < sensitive.length) continue;
      for (const tool of sensitive.filter(
        ({ authority, stateWrites }) =>
          ['none', 'prompt-only'].includes(authority) && !stateWrites.some(({ key }) => isPrincipal(`state.${key}`)),
      )) {
        if (checking.every(onlyScopes) && !skipsTheScope(tool, checking)) continue;
        yield {
          message: `'${tool.name}' does not check who is asking, as ${quotedNames(checking)} ${checking.length > 1 ? 'do' : 'does'}. ${adviceOn(app, 'check-centrally')}, so that new tools are covered too.`,
          at: tool.definition,
          subject: tool.name,
          related: [
            ...traceTo(tool, tool.effects[0]),
            ...checking
              .slice(0, 3)
              .map(({ name, definition }) => ({ at: definition, message: `'${name}' checks the principal` })),
          ],
          confidence: checking.length > 1 ? 'high' : 'medium',
          tool,
          fixes: ['add-authority-check'],
        };
      }
    }
  },
});

/** It tests only that there is an id, which it then uses to pick the user's own records. */
function onlyScopes({ tests, effects }: Tool): boolean {
  const isKey = (name: string): boolean =>
    /(id|email|phone)$/i.test(name) && effects.some(({ usesContext }) => usesContext?.includes(name));
  return tests.filter(isPrincipal).every(isKey);
}

/** It acts, or reaches a store that the others keep per user, and never looks at who the user is. */
function skipsTheScope({ legs, effects, readsContext = [] }: Tool, others: Tool[]): boolean {
  const scoped = others.flatMap((other) => other.effects.filter(({ usesContext }) => usesContext?.some(isPrincipal)));
  const tablesOf = (target = ''): string[] => target.match(/\b(?!FROM|JOIN)\w+/gi) ?? [];
  const sharesStore = effects.some(({ system, target, flows }) =>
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
  return (
    (legs.includes('C') || sharesStore) &&
    !readsContext.some((name) => isPrincipal(name) || name.startsWith('state.user_'))
  );
}

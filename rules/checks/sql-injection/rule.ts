import { defineRule } from '../../api';
import { onReply, onSink, othersAt, reaches } from '../../flow-rules';

export default defineRule({
  id: 'sql-injection',
  criterion: 'C3',
  severity: 'high',
  *checkApp(app) {
    yield* onReply(
      app,
      'sql',
      "the app puts it in this query's text",
      'Have the agent return values, and bind them as parameters of fixed queries.',
    );
    const all = reaches(app, 'sql');
    for (const reach of all) {
      if (reach.effect.kind !== 'query') {
        const message = `The model chooses ${reach.sources} of '${reach.tool.name}', which becomes part of this search's text and can undo its other conditions. Check it against a pattern or an allow-list.`;
        yield { ...onSink(reach, message, 'medium'), severity: 'medium' };
        continue;
      }
      if (reach.tool.kind === 'built-in') {
        const message = `The model chooses ${reach.sources} of '${reach.tool.name}', which is run as a query. Give the tool a read-only connection to only the tables that it needs, or replace it with fixed queries.`;
        yield onSink(reach, message, 'medium');
        continue;
      }
      yield {
        ...onSink(
          reach,
          `The model chooses ${reach.sources} of '${reach.tool.name}', which becomes part of this query's text.${othersAt(reach, all)} Bind values as parameters, and check names against an allow-list.`,
          'medium',
        ),
        fixes: ['bind-sql-parameters'],
      };
    }
  },
});

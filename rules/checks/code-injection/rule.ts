import { defineRule } from '../../api';
import { oncePerUse, onReply, onSink, othersAt, reaches } from '../../flow-rules';

export default defineRule({
  id: 'code-injection',
  criterion: 'C4',
  severity: 'critical',
  *checkApp(app) {
    yield* onReply(
      app,
      'code',
      'the app runs it as code inside its own process',
      'Parse it as data, or run it in a sandbox.',
      'either',
    );
    // No deny-list holds against code, so a weak check changes nothing here.
    const all = [...reaches(app, 'code'), ...reaches(app, 'code', 'weakly')].filter(
      ({ tool }) => tool.kind !== 'executor',
    );
    for (const reach of oncePerUse(all)) {
      const made = reach.flows.every(({ isDerived }) => isDerived) ? 'and text that is made from it is' : 'which is';
      const how = reach.flows.every(({ isLocation }) => isLocation) ? 'and a pickle at that path or URL is' : made;
      const owner = app.server || reach.effect.operation ? 'server' : 'agent';
      yield onSink(
        reach,
        `The model chooses ${reach.sources} of '${reach.tool.name}', ${how} run as code inside the ${owner}'s own process.${othersAt(reach, all)} Parse it as data, or run it in a sandbox.`,
        'high',
      );
    }
  },
});

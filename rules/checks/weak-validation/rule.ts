import { defineRule, type Sink } from '../../api';
import { onReply, onSink, type Reach, reaches, sameGoesFor, worstPerSource } from '../../flow-rules';

const REMEDIES: Partial<Record<Sink, string>> = {
  shell: 'Run a fixed program with an argument list.',
  sql: 'Use fixed queries with bound parameters, on a read-only connection.',
  path: 'Resolve the path, then check that it is inside the folder.',
  host: 'Parse the URL and check its host against an allow-list.',
};

export default defineRule({
  id: 'weak-validation',
  criterion: 'C3',
  severity: 'medium',
  *checkApp(app) {
    for (const [sink, remedy] of Object.entries(REMEDIES) as [Sink, string][]) {
      yield* onReply(app, sink, "the app's check before it uses it here can be evaded", remedy, 'weakly');
      const unchecked = reaches(app, sink);
      const guarded = reaches(app, sink, 'weakly').filter(
        (reach) => !isHostExecutor(reach) && !unchecked.some((other) => bypasses(other, reach)),
      );
      const all = worstPerSource(guarded);
      for (const reach of all) {
        const check = reach.flows[0]?.weakCheck;
        const [first, ...others] = all.filter((other) => sharesCheck(other, reach));
        if (!check || first !== reach) continue;
        const report = onSink(
          reach,
          `'${reach.tool.name}' guards ${reach.sources} with ${check.message}, which can be evaded.${sameGoesFor(reach.tool, others)} ${remedy}`,
          'low',
        );
        const uses = others.map(({ tool, effect }) => ({ at: effect.at, message: `'${tool.name}' relies on it here` }));
        yield {
          ...report,
          related: [...(report.related ?? []), { at: check.at, message: 'The check is here' }, ...uses],
        };
      }
    }
  },
});

/** Its own finding says that the check does not hold. */
function isHostExecutor({ effect: { execution } }: Reach): boolean {
  return execution?.isolation === 'host' && !execution.inProcess;
}

/** One helper that checks for several tools is one cause. */
function sharesCheck(a: Reach, b: Reach): boolean {
  const [one, other] = [a, b].map(({ flows }) => flows[0]?.weakCheck?.at);
  return one?.path === other?.path && one?.start === other?.start;
}

/** The same values get to such a sink whatever the test says, so it picks a route and rejects nothing. */
function bypasses(unchecked: Reach, { tool, flows }: Reach): boolean {
  return unchecked.tool === tool && flows.every(({ source }) => unchecked.flows.some((flow) => flow.source === source));
}

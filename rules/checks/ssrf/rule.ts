import { defineRule } from '../../api';
import { onReply, onSink, othersAt, type Reach, reaches } from '../../flow-rules';

export default defineRule({
  id: 'ssrf',
  criterion: 'C3',
  severity: 'high',
  *checkApp(app) {
    yield* onReply(
      app,
      'host',
      'the app takes the host of this request from it, internal ones included',
      'Check the host against an allow-list.',
    );
    const all = reaches(app, 'host');
    for (const reach of all) {
      const [first, ...repeats] = all.filter((other) => isRepeat(reach, other));
      if (first !== reach) continue;
      const report = onSink(
        reach,
        `The model chooses ${reach.sources} of '${reach.tool.name}', and with it the host of this request${reach.effect.basis === 'guess' ? ' (a guess from the names)' : ''}, internal ones included.${othersAt(reach, all)} ${reach.flows[0]?.remedy ?? 'Check the host against an allow-list.'}`,
        'medium',
      );
      const again = repeats.map(({ effect }) => ({ at: effect.at, message: 'It is also requested here' }));
      // One check where the value enters covers each request that it reaches.
      const source = {
        at: reach.tool.definition,
        message: `${reach.sources} can be checked here.${othersAt(reach, all)}`,
      };
      yield { ...report, source, related: [...(report.related ?? []), ...again] };
    }
  },
});

/** One function makes several requests with the same values, as a retry does, so one check covers both. */
function isRepeat(a: Reach, b: Reach): boolean {
  const wayTo = ({ effect }: Reach): string => JSON.stringify([effect.at.path, effect.trace]);
  return a === b || (a.tool === b.tool && a.sources === b.sources && wayTo(a) === wayTo(b));
}

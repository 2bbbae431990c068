import { defineRule } from '../../api';

export default defineRule({
  id: 'unbounded-loop',
  criterion: 'C10',
  severity: 'medium',
  *checkApp({ agents }) {
    for (const { name, at } of agents.filter(({ loopsWithoutLimit }) => loopsWithoutLimit)) {
      yield {
        message: `'${name}' loops until a sub-agent stops it or the cap on model calls is reached. Set max_iterations to a positive number.`,
        at,
        subject: name,
        fixes: ['cap-loop'],
      };
    }
  },
  *checkHazard({ kind, at, subject, message }) {
    if (kind !== 'endless-loop') return;
    yield {
      message: `This ${message}, and no cap on a run counts those calls. Loop over a fixed range instead.`,
      at,
      subject,
      confidence: 'medium',
    };
  },
});

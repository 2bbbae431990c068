import { defineRule } from '../../api';
import { actingTools, executions, traceTo } from '../../queries';

export default defineRule({
  id: 'weak-container',
  criterion: 'C4',
  severity: 'high',
  *checkHazard({ kind, at, subject, message }) {
    if (kind !== 'weak-container') return;
    yield { message: `This container ${message}, so code in it can reach the host. Remove that setting.`, at, subject };
  },
  *checkApp(app) {
    for (const tool of actingTools(app).filter(
      ({ hazards }) => !hazards.some(({ kind }) => kind === 'weak-container'),
    )) {
      for (const effect of executions(tool.effects).filter(
        ({ execution, confidence, flows = [] }) =>
          // A splice into the developer's line is an injection, and is reported as one.
          !flows.some(({ sink }) => sink === 'shell') &&
          execution.isolation === 'container' &&
          execution.networked &&
          !execution.isFixedProgram &&
          confidence === 'high',
      )) {
        yield {
          message: `'${tool.name}' runs the model's code in a container that has a network. Switch the network off unless the code needs it.`,
          at: effect.at,
          subject: 'network',
          related: traceTo(tool, effect),
          severity: 'low',
          tool,
        };
      }
    }
  },
});

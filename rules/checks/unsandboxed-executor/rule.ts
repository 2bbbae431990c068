import { defineRule } from '../../api';
import { actingTools, executions, traceTo } from '../../queries';

export default defineRule({
  id: 'unsandboxed-executor',
  criterion: 'C4',
  severity: 'critical',
  *checkApp(app) {
    for (const tool of actingTools(app)) {
      for (const effect of executions(tool.effects)) {
        if (effect.execution.isolation !== 'host' || (effect.execution.inProcess && tool.kind !== 'executor')) continue;
        const check = effect.flows?.find(({ weakCheck }) => weakCheck)?.weakCheck;
        const evaded = check ? ` It is guarded by ${check.message}, which can be evaded.` : '';
        yield {
          message: `'${tool.name}' ${effect.does} on the host, with your files and network.${evaded} Run it in a container or a remote sandbox.`,
          at: effect.at,
          subject: 'host',
          related: [...traceTo(tool, effect), ...(check ? [{ at: check.at, message: 'The check is here' }] : [])],
          cause: effect.basis === 'model' ? tool.extension?.fetches?.[0] : undefined,
          severity: tool.gate.kind === 'human' || tool.gate.kind === 'blocked' ? 'high' : 'critical',
          confidence: effect.confidence,
          tool,
          fixes: ['use-sandboxed-executor'],
        };
      }
    }
  },
});

import { defineRule } from '../../api';

export default defineRule({
  id: 'unauthenticated-agent-server',
  criterion: 'C1',
  severity: 'high',
  *checkHazard({ kind, at, subject, message, related, advice }, app) {
    if (kind !== 'open-bind') return;
    yield {
      message: `This ${app?.server ? 'MCP' : "agent's"} server ${message}, and its code lets any caller reach the ${app?.server ? 'tools' : 'agent'}. ${advice ?? 'Bind it to 127.0.0.1'}, or ${app?.server ? 'give it a token verifier' : 'add authentication'}.`,
      at,
      subject,
      related,
      confidence: 'medium',
    };
  },
});

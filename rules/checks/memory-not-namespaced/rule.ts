import { defineRule } from '../../api';
import { capitalised } from '../../wording';

export default defineRule({
  id: 'memory-not-namespaced',
  criterion: 'C6',
  severity: 'high',
  *checkHazard({ kind, at, subject, message, confidence, advice, related }) {
    if (kind !== 'constant-user') return;
    yield {
      message: `${capitalised(message)}. ${advice ?? 'Derive it from the authenticated caller'}.`,
      at,
      subject,
      related,
      confidence,
      severity: confidence === 'medium' ? 'low' : undefined,
    };
  },
});

import { defineRule } from '../../api';
import { firstAlike } from '../../shared-causes';
import { capitalised } from '../../wording';

export default defineRule({
  id: 'memory-not-namespaced',
  criterion: 'C6',
  severity: 'high',
  *checkHazard(hazard, app) {
    const { kind, at, subject, message, confidence, advice, related } = hazard;
    if (kind !== 'constant-user') return;
    yield {
      message: `${capitalised(message)}. ${advice ?? 'Derive it from the authenticated caller'}.`,
      at,
      subject,
      related,
      source: hazard.source ?? firstAlike(hazard, app),
      confidence,
      severity: confidence === 'medium' ? 'low' : undefined,
    };
  },
});

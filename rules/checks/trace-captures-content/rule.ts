import { defineRule } from '../../api';

export default defineRule({
  id: 'trace-captures-content',
  criterion: 'C8',
  severity: 'low',
  isSetPerProcess: true,
  *checkHazard({ kind, at, subject, message, related, lacksRun, advice, confidence }, app) {
    if (kind !== 'trace-export') return;
    // What to do about a framework's own argument is in its model. An exporter class serves any framework.
    const isExporter = /^[A-Z]/.test(subject);
    const usual = app?.framework.captureAdvice;
    // The framework's advice goes on to say what the project's version needs first.
    const own = advice && usual?.startsWith(advice) ? usual : advice;
    const remedy = own ?? (isExporter ? (usual ?? 'Switch content capture off.') : '');
    yield { message: `This ${message}. ${remedy}`.trimEnd(), at, subject, related, lacksRun, confidence };
  },
});

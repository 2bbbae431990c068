import { defineRule } from '../../api';
import { LEGS } from '../../facts';
import { describeLeg } from '../../queries';

export default defineRule({
  id: 'rule-of-two',
  criterion: 'C5',
  severity: 'critical',
  concernsTheHost: true,
  *checkApp({ entry, ruleOfTwo, server }) {
    if (ruleOfTwo.verdict !== 'violated') return;
    const path = LEGS.flatMap((leg) => ruleOfTwo.legs[leg].slice(0, 1).map((evidence) => ({ leg, evidence })));
    const definitions = path.flatMap(({ evidence: { tool } }) =>
      tool ? [{ at: tool.definition, message: `'${tool.name}' is defined here` }] : [],
    );
    yield {
      message: `'${entry.name}' ${server ? 'breaks the Rule of Two in any host that does not ask before each call' : 'breaks the Rule of Two'}. ${ruleOfTwo.summary} ${ruleOfTwo.advice ?? ''}`,
      severity: server && 'medium',
      at: entry.at,
      subject: entry.name,
      related: [
        ...path.map(({ leg, evidence }) => ({
          at: evidence.effect.at,
          message: `Leg ${leg}: ${describeLeg(evidence)}`,
        })),
        ...definitions,
      ],
      confidence: (['low', 'medium'] as const).find((level) =>
        path.some(({ evidence }) => evidence.effect.confidence === level),
      ),
      fixes: server ? [] : ['enforce-rule-of-two', 'add-confirmation-policy'],
    };
  },
});

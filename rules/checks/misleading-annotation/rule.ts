import { defineRule, type Effect, type Hints, type Report } from '../../api';
import { byWeight, describe, traceTo } from '../../queries';

interface Claim {
  says: string;
  isMade: (hints: Hints) => boolean;
  breaks: (effect: Effect) => boolean;
  advice: string;
  severity: Report['severity'];
}

/** The worst comes first, and a tool is reported for one only. */
const CLAIMS: Claim[] = [
  {
    says: 'readOnlyHint=True',
    isMade: ({ readOnly }) => readOnly === true,
    // A fetch from a chosen host can leak, but it changes nothing.
    breaks: ({ legs, chosenHost }) => legs.includes('C') && !chosenHost,
    advice: 'Hosts run read-only tools without asking. Set readOnlyHint=False, or move the write to a tool of its own.',
    severity: 'high',
  },
  {
    says: 'destructiveHint=False',
    isMade: ({ readOnly, destructive }) => destructive === false && readOnly !== true,
    breaks: ({ legs, acts = [], execution }) =>
      legs.includes('C') && (acts.includes('deletes') || execution?.isolation === 'host'),
    advice: 'Set destructiveHint=True, so that hosts warn first.',
    severity: 'medium',
  },
  {
    says: 'openWorldHint=False',
    isMade: ({ openWorld }) => openWorld === false,
    breaks: ({ chosenHost }) => chosenHost === true,
    advice: 'Set openWorldHint=True, so that hosts treat its result as untrusted.',
    severity: 'medium',
  },
];

/** A server's own index or "last seen" mark is a write too, but not one that the model aims. */
function mayBeBookkeeping({ kind, steered, irreversible }: Effect): boolean {
  return (kind === 'file' || kind === 'query') && !steered && !irreversible;
}

export default defineRule({
  id: 'misleading-annotation',
  criterion: 'C2',
  severity: 'high',
  *checkApp({ tools }) {
    for (const tool of tools) {
      const hints = tool.served?.as === 'tool' ? tool.served.hints : undefined;
      const effects = tool.effects.filter(({ basis }) => basis !== 'guess').sort(byWeight);
      const broken = hints && CLAIMS.find(({ isMade, breaks }) => isMade(hints) && effects.some(breaks));
      const effect = broken && effects.find(broken.breaks);
      if (!effect) continue;
      yield {
        message: `'${tool.name}' is annotated ${broken.says}, but it ${describe(effect)}. ${broken.advice}`,
        at: hints.at,
        subject: tool.name,
        related: traceTo(tool, effect),
        severity: mayBeBookkeeping(effect) ? 'medium' : broken.severity,
        confidence: effect.confidence,
        tool,
      };
    }
  },
});

import { defineRule } from '../../api';
import { selfApproval } from '../../authority';
import { actingTools, consequentialEffects, describe, traceTo } from '../../queries';
import { capitalised } from '../../wording';

export default defineRule({
  id: 'self-approval',
  criterion: 'C2',
  severity: 'high',
  *checkApp(app) {
    for (const tool of actingTools(app)) {
      const how = tool.gate.kind === 'none' ? selfApproval(tool, app) : undefined;
      const [effect] = consequentialEffects(app, tool);
      if (!how || !effect) continue;
      yield {
        message: `'${tool.name}' ${describe(effect)} once it is "approved", but ${how.message}. Require confirmation from a person.`,
        at: tool.wrapper ?? tool.registration,
        subject: tool.name,
        related: [...traceTo(tool, effect), { at: how.at, message: capitalised(how.message) }],
        source: { at: tool.definition, message: `'${tool.name}' is defined here` },
        tool,
        severity: app.server && 'medium',
        fixes: app.server ? ['require-confirmation'] : ['require-confirmation', 'add-confirmation-policy'],
      };
    }
  },
});

import { defineRule } from '../../api';
import { traceTo } from '../../queries';

export default defineRule({
  id: 'unfiltered-toolset',
  criterion: 'C3',
  severity: 'medium',
  *checkApp(app) {
    for (const tool of app.tools.filter(
      ({ filtered, legs, unknownLegs }) => filtered === false && [...legs, ...unknownLegs].includes('C'),
    )) {
      yield {
        message: `'${tool.name}' gives the model every tool that its server or API offers, now and after any update. List the ones it needs in ${app.framework.toolFilter ?? 'tool_filter'}.`,
        at: tool.definition,
        subject: tool.name,
        related: traceTo(tool),
        tool,
        fixes: app.server ? [] : ['filter-tools'],
      };
    }
  },
});

import { defineRule } from '../../api';
import { traceTo } from '../../queries';

const REMEDY = 'Pass only the variables that it needs.';

export default defineRule({
  id: 'mcp-inherits-environ',
  criterion: 'C7',
  severity: 'high',
  *checkHazard({ kind, at, subject, message }) {
    if (kind === 'server-environ') yield { message: `The MCP server started here ${message}. ${REMEDY}`, at, subject };
  },
  *checkApp({ tools }) {
    for (const tool of tools) {
      if (!tool.extension?.inheritsEnviron) continue;
      yield {
        message: `The server of '${tool.name}' is handed os.environ, with the API keys in it. ${REMEDY}`,
        at: tool.extension.at,
        subject: tool.name,
        related: traceTo(tool),
        source: { at: tool.extension.at, message: 'The environment is passed here' },
        tool,
        fixes: ['pass-minimal-env'],
      };
    }
  },
});

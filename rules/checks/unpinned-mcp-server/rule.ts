import { defineRule } from '../../api';
import { traceTo } from '../../queries';

export default defineRule({
  id: 'unpinned-mcp-server',
  criterion: 'C7',
  severity: 'medium',
  *checkApp({ tools }) {
    for (const tool of tools) {
      const { extension } = tool;
      if (extension?.pinned !== false) continue;
      for (const fetched of extension.fetches?.filter(({ pinned }) => !pinned) ?? []) {
        yield {
          message: `'${fetched.name}' is fetched and run at whatever version is newest when the agent starts. Pin an exact version or digest.`,
          at: extension.at,
          subject: fetched.name,
          related: [...traceTo(tool), { at: fetched.at, message: 'The package is named here' }],
          cause: fetched,
          tool,
        };
      }
    }
  },
  *checkHazard({ kind, at, subject, message }) {
    if (kind === 'unpinned-server')
      yield { message: `'${subject}' ${message}. Pin an exact version or digest.`, at, subject };
  },
});

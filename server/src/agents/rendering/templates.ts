// A Jinja or Django template that switches escaping off for the agent's reply. It goes by names.
import type { Range } from '../../syntax/ast';

const REPLY = String.raw`(?:\w+\.)?(?:(?:bot|agent|ai|assistant|final)_)?(?:response|reply|answer)(?:_html|_text)?|(?:message|msg|m|turn)\.(?:content|text)`;
const MARKED_SAFE = new RegExp(String.raw`\{\{\s*(?:${REPLY})\s*(?:\|\s*markdown\s*)?\|\s*safe\s*\}\}`);

export function replyMarkedSafe(template: string): Range | undefined {
  const found = MARKED_SAFE.exec(template);
  return found ? { start: found.index, end: found.index + found[0].length } : undefined;
}

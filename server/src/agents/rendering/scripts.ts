// The places where a page's script puts the agent's reply into the document as markup.
import type { Range } from '../../syntax/ast';
import { ScriptFlow } from './script-flow';
import { isForOthers } from './script-origins';
import { ScriptOutline } from './script-outline';

const SINK =
  /\.(?:inner|outer)HTML\s*\+?=(?!=)\s*|\.insertAdjacentHTML\(\s*["']\w+["']\s*,\s*|\b__html\s*:\s*|\bv-html="|\{@html\s+|\.(?<=(?:\$\([^()\n]{1,80}\)|\$\w{1,40})\.)(?:append|prepend|html)\(\s*/g;
/** This plugin makes react-markdown pass HTML through. Group 1 is what it is given to draw. */
const RAW_MARKDOWN =
  /\brehypePlugins=\{\[[^\]]{0,200}\brehypeRaw\b[^]{0,3000}?>\s*\{([^{}]{1,80})\}\s*<\/\w*Markdown>/d;
const SANITISES = /^(?![ \t]*(\/\/|\*)).*?(purify|saniti[sz]e(?!\s*:\s*false|_?(file|name|id\b))|xss\()/im;
/** Anything longer is a bundle. */
export const MAX_SCRIPT = 300_000;
const MAX_SINKS = 100;

export function repliesAsMarkup(text: string, path: string): Range[] {
  if (text.length > MAX_SCRIPT) return [];
  const [sinks, raw] = [[...text.matchAll(SINK)].slice(0, MAX_SINKS), RAW_MARKDOWN.exec(text)];
  if ((sinks.length === 0 && !raw) || SANITISES.test(text)) return [];
  const script = new ScriptOutline(text);
  const flow = new ScriptFlow(script, path);
  const found = sinks.flatMap(({ 0: sink, index }): Range[] => {
    const shown = script.expressionAt(index + sink.length);
    const end = shown.start + text.slice(shown.start, shown.end).trimEnd().length;
    const isComment = sink.startsWith('.') && script.code[index] !== '.';
    return !isComment && !isForOthers(script, index) && flow.holdsReply(shown) ? [{ start: index, end }] : [];
  });
  const drawn = raw?.indices?.[1];
  return drawn && flow.holdsReply(script.expressionAt(drawn[0]))
    ? [...found, { start: raw.index, end: raw.index + raw[0].indexOf(']') + ']}'.length }]
    : found;
}

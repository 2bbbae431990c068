// A page's script that puts the agent's reply into the document as markup. It goes by names, since scripts are not parsed.
import type { Range } from '../../syntax/ast';

const SINK =
  /\.innerHTML\s*\+?=(?!=)\s*|\.insertAdjacentHTML\(\s*["']\w+["']\s*,\s*|\b__html\s*:\s*|\bv-html="|\{@html\s+|\.(?<=\$\([^()\n]{1,80}\)\.)(?:append|prepend|html)\(\s*(?:\$\.parseHTML\(\s*)?/g;
/** This plugin makes react-markdown pass HTML through. Group 1 is what it is given to draw. */
const RAW_MARKDOWN = /\brehypePlugins=\{\[[^\]]{0,200}\brehypeRaw\b[^]{0,3000}?>\s*\{([^{}]{1,80})\}\s*<\/\w*Markdown>/;
const TALKS_TO_SERVER = /\bfetch\(|\b(WebSocket|EventSource|responseText|axios)\b|\$\.(ajax|post)\(|\bsocket\.on\(/;
const SANITISES = /purify|saniti[sz]e|xss\(/i;
const ESCAPES = /(?<!un)escape|\besc\w{0,4}\(|["'`]&lt;?["'`]|markdown-?it|createTextNode|return \w+\.innerHTML/i;
const MARKED = /^(window\.)?marked(\.parse)?\(\s*([\w.?]+)(\s*\|\|\s*(''|""))?\s*\)$/;
const REPLY =
  /\b(data|result|res|json|payload)\??\.(response|reply|answer|agent_?response|final_?(response|answer|output))\b(?![.?[(])|\b((bot|agent|ai|assistant)_?(reply|response|answer|text|messageText)|(full|accumulated|streamed)(Text|Response|Reply|Answer))\b(?![?[(]|\.(?!trim|replace))/i;
/** These are a reply only in code that draws a chat's messages. */
const TEXT =
  /(?<![\w.])((message|msg|m)\??\.(text|content)|text|content|message|msg|reply|markdown)\b(?!\??\.(?!replace|trim|split)|\s*\?[^.])/;
const MESSAGE_TEXT = /^\s*(message|msg|m)\??\.(text|content)\b/;
const DRAWS_MESSAGE =
  /^(?!.*(user|error|status|system|loading|toast|success|typing|flash))(add|append|display|render|create|update|finali[sz]e)\w*(Message|Msg|Bubble|Reply)(To\w+|Element|Content)?$/i;
const FUNCTION_HEAD =
  /\bfunction\s+(\w+)\s*\(|\b(\w+)\s*=\s*(?:async\s*)?(?:function\s*)?\([^()]{0,200}\)\s*(?:=>|\{)|^[ \t]*(?:async )?(?!if|for|while|switch|catch)(\w+)\([^()\n]{0,200}\)\s*\{/gm;
const CALL = /([\w$.]+)\(/g;
const HARMLESS_CALL =
  /^(window\.)?marked(\.parse)?$|\.(replace(All)?|trim|split|join|to[A-Z]\w+|get[A-Z]\w+)$|^(Date|String)$/;
const USERS_OWN = /user-?(message|msg|bubble)|\bYou:|error/i;
/** Anything longer is a bundle. */
export const MAX_SCRIPT = 300_000;
const MAX_EXPRESSION = 2000;
const MAX_FUNCTION = 3000;
const MAX_SINKS = 100;
const MAX_VARIABLES = 6;
const MAX_STEPS = 2;

export function repliesAsMarkup(text: string): Range[] {
  if (text.length > MAX_SCRIPT || SANITISES.test(text)) return [];
  const sinks = [...text.matchAll(SINK)].slice(0, MAX_SINKS);
  if (sinks.length === 0) return rawMarkdownIn(text);
  const [escapes, talks] = [ESCAPES.test(text), TALKS_TO_SERVER.test(text)];
  const functions = [...text.matchAll(FUNCTION_HEAD)].map(({ 1: a, 2: b, 3: c, index }) => ({
    name: a ?? b ?? c ?? '',
    index,
  }));
  const isFollowed = (callee: string): boolean =>
    HARMLESS_CALL.test(callee) || functions.some(({ name }) => name === callee.replace(/^this\./, ''));

  return sinks.flatMap(({ 0: sink, index }): Range[] => {
    const around = functions.findLast((each) => each.index < index && index - each.index < MAX_FUNCTION);
    const before = text.slice(around?.index ?? Math.max(0, index - MAX_FUNCTION), index);
    const isComponent = !sink.startsWith('.');
    const carries = (written: string, steps: number): boolean => {
      const code = withoutStrings(written);
      if (USERS_OWN.test(written) && !code.includes('?')) return false;
      // Where some text is escaped, only a plain call of `marked`, which lets HTML through, is sure.
      if (escapes && (!MARKED.test(code) || ESCAPES.test(before.replace(/^.*\buser\b.*(\n.*)?/gim, '')))) return false;
      if (![...code.matchAll(CALL)].every(([, callee = '']) => isFollowed(callee))) return false;
      if (talks && REPLY.test(code)) return true;
      const shown = TEXT.exec(code);
      if (shown && (isComponent ? shown[2] !== undefined : talks && DRAWS_MESSAGE.test(around?.name ?? '')))
        return true;
      return steps > 0 && valuesGivenTo(code, before).some((value) => carries(value, steps - 1));
    };
    const start = index + sink.length;
    const written = sink.endsWith('"')
      ? (text.slice(start, start + MAX_EXPRESSION).split('"')[0] ?? '')
      : expressionAt(text, start);
    const isComment = /^\s*(\/\/|\*|<!--)/.test(before.slice(before.lastIndexOf('\n') + 1));
    const isForUser = /\b(isUser|=== ?["']user["'])\s*\)\s*\{[^{}]*$/.test(
      before.slice(-300).replace(/!\s*isUser/g, ''),
    );
    const isHandedReply = (): boolean =>
      around !== undefined &&
      !escapes &&
      (isComponent || talks) &&
      isCalledWithReply(text, around.name) &&
      comesFromParameter(written, before, isFollowed);
    return !isComment && !isForUser && (carries(written, MAX_STEPS) || isHandedReply())
      ? [{ start: index, end: start + written.length }]
      : [];
  });
}

function rawMarkdownIn(text: string): Range[] {
  const found = RAW_MARKDOWN.exec(text);
  if (!found || ![REPLY, MESSAGE_TEXT].some((each) => each.test(found[1] ?? ''))) return [];
  return [{ start: found.index, end: found.index + found[0].indexOf(']') + ']}'.length }];
}

/** As `render(msg.content)`, `show(data.reply)` or `<Markdown text={msg.content} />`. */
function isCalledWithReply(text: string, name: string): boolean {
  const uses = new RegExp(
    String.raw`(?<!function )\b${name}\(([^(),]{1,80})[,)]|<${name}\s+\w+=\{([^{}]{1,80})\}`,
    'g',
  );
  return (
    !/user|error/i.test(name) &&
    [...text.matchAll(uses)].some(([, argument, prop]) =>
      [REPLY, MESSAGE_TEXT].some((each) => each.test(argument ?? prop ?? '')),
    )
  );
}

/** Whether a function's first parameter reaches `written` through assignments. `body` starts at the function's head. */
function comesFromParameter(written: string, body: string, isFollowed: (callee: string) => boolean): boolean {
  const holders = new Set(/\(\s*\{?\s*(\w+)/.exec(body)?.slice(1));
  const holds = (expression: string): boolean => {
    const code = withoutStrings(expression);
    const names = code.match(/(?<![\w.])\w+\b(?!\??\.(?!replace|trim|split))/g) ?? [];
    return (
      names.some((name) => holders.has(name)) && [...code.matchAll(CALL)].every(([, callee = '']) => isFollowed(callee))
    );
  };
  for (const { 0: head, 1: name = '', index } of body.matchAll(/(?<![\w.])(\w+)\s*\+?=(?![=>])\s*/g))
    if (!holders.has(name) && holds(expressionAt(body, index + head.length))) holders.add(name);
  return holds(written);
}

/** What the variables in `code` were last set to. */
function valuesGivenTo(code: string, before: string): string[] {
  return [...new Set(code.match(/(?<![\w.])[a-z]\w*\b(?!\()/gi))].slice(0, MAX_VARIABLES).flatMap((name) => {
    const last = [...before.matchAll(new RegExp(`(?<![\\w.])${name}\\s*\\+?=(?![=>])\\s*`, 'g'))].at(-1);
    return last ? [expressionAt(before, last.index + last[0].length)] : [];
  });
}

/** Up to the end of the statement, or the bracket that closes around it. */
function expressionAt(text: string, start: number): string {
  const rest = text.slice(start, start + MAX_EXPRESSION);
  const code = blanked(rest);
  let depth = 0;
  for (let index = 0; index < code.length; index++) {
    const character = code.charAt(index);
    if ('([{'.includes(character)) depth++;
    const endsLine =
      character === '\n' &&
      !/[+?:]\s*$/.test(code.slice(Math.max(0, index - 9), index)) &&
      !/^\s*[.+?:]/.test(code.slice(index, index + 40));
    if (')]}'.includes(character) ? --depth < 0 : depth === 0 && (character === ';' || endsLine))
      return rest.slice(0, index).trimEnd();
  }
  return rest;
}

function withoutStrings(expression: string): string {
  return blanked(expression).replace(/"_*"|'_*'|`_*`/g, "''");
}

/** The same length, with the text of strings and patterns replaced. What a template interpolates stays. */
function blanked(code: string): string {
  const open: string[] = [];
  let result = '';
  for (let index = 0; index < code.length; index++) {
    const [character, inside] = [code.charAt(index), open.at(-1)];
    if (inside === undefined || inside === '{') {
      if (`"'\`{`.includes(character) || (character === '/' && code.charAt(index - 1) === '(')) open.push(character);
      else if (character === '}') open.pop();
      result += character;
    } else if (character === '\\' || (inside === '`' && code.startsWith('${', index))) {
      if (character === '$') open.push('{');
      result += character === '$' ? ' {' : '__';
      index++;
    } else {
      if (character === inside) open.pop();
      result += character === inside ? character : '_';
    }
  }
  return result;
}

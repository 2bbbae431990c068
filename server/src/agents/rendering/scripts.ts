// A page's script that puts the agent's reply into the document as markup. It goes by names, since scripts are not parsed.
import type { Range } from '../../syntax/ast';

const SINK =
  /\.innerHTML\s*\+?=(?!=)\s*|\.insertAdjacentHTML\(\s*["']\w+["']\s*,\s*|\b__html\s*:\s*|\bv-html="|\{@html\s+|\.(?<=\$\([^()\n]{1,80}\)\.)(?:append|prepend|html)\(\s*(?:\$\.parseHTML\(\s*)?/g;
/** This plugin makes react-markdown pass HTML through. Group 1 is what it is given to draw. */
const RAW_MARKDOWN = /\brehypePlugins=\{\[[^\]]{0,200}\brehypeRaw\b[^]{0,3000}?>\s*\{([^{}]{1,80})\}\s*<\/\w*Markdown>/;
const TALKS_TO_SERVER =
  /\bfetch\(|\b(WebSocket|EventSource|responseText|axios)\b|\$\.(ajax|post)\(|\bsocket\.on\(|\bawait [\w.]{0,40}(api|client|service|post|send|stream)[\w.]{0,40}\(/i;
const SANITISES = /^(?![ \t]*(\/\/|\*)).*?(purify|saniti[sz]e(?!\s*:\s*false|_?(file|name|id\b))|xss\()/im;
const ESCAPES = /(?<!un)escape|\besc\w{0,4}\(|["'`]&lt;?["'`]|markdown-?it|createTextNode|return \w+\.innerHTML/i;
/** These let HTML through. In a chat's page, the Markdown that is not the user's own is the agent's. */
const CONVERTS_MARKDOWN =
  /(?<![\w.])((window\.)?marked(\.parse(Inline)?|\.marked)?|snarkdown|[\w.]+\.makeHtml)\(\s*[a-z]/i;
const IS_CHAT = /\b(chat|assistant|agent|bot)|(ai|bot|append|add)_?Message/i;
const OTHER_MARKDOWN = /readme|changelog|\.md\b|\b(docs?|help|terms|about|preview|editor)(\b|[A-Z])/i;
const HIDES_HTML = /\brenderer\b[^]{0,300}\bhtml\b|\bsanitize\s*:\s*true/;
const REPLY =
  /\b(data|result|res|resp|response|json|payload|body|parsed)\??\.(response|reply|answer|output|agent_?response|final_?(response|answer|output))\b(?![.?[(])|\b((bot|agent|ai|assistant)_?(reply|response|answer|text|messageText)|(full|accumulated|streamed)(Text|Response|Reply|Answer))\b(?![?[(]|\.(?!trim|replace))/i;
/** These are a reply only in code that draws a chat's messages. */
const TEXT =
  /(?<![\w.])((message|msg|m)\??\.(text|content)|text|content|message|msg|reply|markdown)\b(?!\??\.(?!replace|trim|split)|\s*\?[^.])/;
const MESSAGE_TEXT = /^\s*(message|msg|m)\??\.(text|content)\b/;
const DRAWS_MESSAGE =
  /^(?!.*(user|error|status|system|loading|toast|success|typing|flash))(add|append|display|render|create|update|finali[sz]e)\w*(Message|Msg|Bubble|Reply)(To\w+|Element|Content)?$/i;
const FUNCTION_HEAD =
  /\bfunction\s+(\w+)\s*\(|\b(\w+)\s*=\s*(?:async\s*)?(?:function\s*)?\([^()]{0,200}\)\s*(?::\s*[\w<>[\] |]{1,60})?(?:=>|\{)|^[ \t]*(?:async )?(?!if|for|while|switch|catch)(\w+)\([^()\n]{0,200}\)\s*(?::\s*[\w<>[\] |]{1,60})?\{/gm;
const CALL = /([\w$.]+)\(/g;
const HARMLESS_CALL =
  /^(window\.)?marked(\.parse(Inline)?|\.marked)?$|^snarkdown$|\.makeHtml$|\.(replace(All)?|trim|split|join|to[A-Z]\w+|get[A-Z]\w+)$|^(Date|String)$/;
const USERS_OWN = /user-?(message|msg|bubble)|\bYou:|error/i;
/** Anything longer is a bundle. */
export const MAX_SCRIPT = 300_000;
const MAX_EXPRESSION = 2000;
const MAX_FUNCTION = 3000;
const MAX_BODY = 8000;
const MAX_CALLS = 40;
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
  const bodyOf = (callee: string): string | undefined => {
    const found = functions.find(({ name }) => name === callee.replace(/^this\./, ''));
    return found && functionAt(text, found.index);
  };
  const isFollowed = (callee: string): boolean => {
    const body = bodyOf(callee);
    if (body === undefined) return HARMLESS_CALL.test(callee);
    const helpers = (): string[] => [...body.matchAll(CALL)].map(([, inner = '']) => bodyOf(inner) ?? '');
    return !escapes || ![body, ...helpers()].some((each) => ESCAPES.test(each));
  };
  const converts = (code: string): boolean =>
    CONVERTS_MARKDOWN.test(code) ||
    [...code.matchAll(CALL)].some(([, callee = '']) =>
      CONVERTS_MARKDOWN.test(/(?:=>(?!\s*\{)|\breturn\b)(.*)/.exec(bodyOf(callee) ?? '')?.[1] ?? ''),
    );
  const convertsReplies = IS_CHAT.test(text) && !HIDES_HTML.test(text);

  return sinks.flatMap(({ 0: sink, index }): Range[] => {
    const around = functions.findLast((each) => each.index < index && index - each.index < MAX_FUNCTION);
    const before = text.slice(around?.index ?? Math.max(0, index - MAX_FUNCTION), index);
    const isComponent = !sink.startsWith('.');
    const carries = (written: string, steps: number): boolean => {
      const code = withoutStrings(written);
      if (USERS_OWN.test(written) && !code.includes('?')) return false;
      if (escapes && mayBeEscaped(written, before, around ? argumentsTo(text, around.name).flat() : [])) return false;
      if (![...code.matchAll(CALL)].every(([, callee = '']) => isFollowed(callee))) return false;
      if (talks && REPLY.test(code)) return true;
      if (convertsReplies && converts(code) && !OTHER_MARKDOWN.test(`${before.slice(-300)} ${written}`)) return true;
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
      (isComponent || talks) &&
      !(escapes && mayBeEscaped(written, before, [])) &&
      placesGivenReply(text, around.name, isFollowed).some((place) =>
        comesFromParameter(place, written, before, isFollowed),
      );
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

/** From a function's head to the line that closes it at the same indent. */
function functionAt(text: string, index: number): string {
  const indent = /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', index) + 1, index + 80))?.[0] ?? '';
  const rest = text.slice(index, index + MAX_BODY);
  const end = rest.indexOf(`\n${indent}}`);
  return end < 0 ? rest : rest.slice(0, end);
}

/** The arguments of each call of a function. */
function argumentsTo(text: string, name: string): string[][] {
  const calls = [...text.matchAll(new RegExp(String.raw`(?<!function )\b${name}\(\s*`, 'g'))].slice(0, MAX_CALLS);
  return calls.map(({ 0: head, index }) => {
    const found: string[] = [];
    for (let start = index + head.length; ;) {
      const argument = expressionAt(text, start, ',');
      found.push(argument);
      const comma = /^\s*,\s*/.exec(text.slice(start + argument.length, start + argument.length + 200));
      if (!comma || found.length === MAX_VARIABLES) return found;
      start += argument.length + comma[0].length;
    }
  });
}

/** Whether an expression, what its variables were set to, or what its function is handed, goes through an escape. */
function mayBeEscaped(written: string, before: string, handed: string[]): boolean {
  const forOthers = before.replace(/^.*\buser\b.*(\n.*)?/gim, '');
  const values = valuesGivenTo(withoutStrings(written), forOthers);
  const earlier = values.flatMap((value) => valuesGivenTo(withoutStrings(value), forOthers));
  const isFetched = REPLY.test(written) || values.some((value) => REPLY.test(value));
  return [written, ...values, ...earlier, ...(isFetched ? [] : [forOthers, ...handed])].some((each) =>
    ESCAPES.test(each),
  );
}

/** Which arguments hold a reply in `render(msg.content)`, `show(id, data.reply)` or `<Markdown text={msg.content} />`. */
function placesGivenReply(text: string, name: string, isFollowed: (callee: string) => boolean): number[] {
  if (/user|error/i.test(name)) return [];
  const props = [...text.matchAll(new RegExp(String.raw`<${name}\s+\w+=\{([^{}]{1,80})\}`, 'g'))];
  const isReply = (argument: string): boolean => {
    const code = withoutStrings(argument);
    return (
      (REPLY.test(code) || MESSAGE_TEXT.test(code)) &&
      !ESCAPES.test(argument) &&
      [...code.matchAll(CALL)].every(([, callee = '']) => isFollowed(callee))
    );
  };
  return [...argumentsTo(text, name), ...props.map(([, prop = '']) => [prop])].flatMap((given) =>
    given.flatMap((argument, place) => (isReply(argument) ? [place] : [])),
  );
}

/** Whether the parameter in that place reaches `written` through assignments. `body` starts at the function's head. */
function comesFromParameter(
  place: number,
  written: string,
  body: string,
  isFollowed: (callee: string) => boolean,
): boolean {
  const holders = new Set(/\w+/.exec(/\(([^()]*)/.exec(body)?.[1]?.split(',')[place] ?? '') ?? []);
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
    if (last) return [expressionAt(before, last.index + last[0].length)];
    const unpacksAnswer = new RegExp(
      String.raw`\{[\w\s,]{0,80}\b${name}\b[\w\s,]{0,80}\}\s*=.*(\.json\(|JSON\.parse\(|\.data\b)`,
    );
    return unpacksAnswer.test(before) ? [`data.${name}`] : [];
  });
}

/** Up to the end of the statement, or the bracket that closes around it. */
function expressionAt(text: string, start: number, separator = ';'): string {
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
    if (')]}'.includes(character) ? --depth < 0 : depth === 0 && (character === separator || endsLine))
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

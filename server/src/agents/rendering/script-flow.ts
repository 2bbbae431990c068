// Whether an expression in a page's script may hold the agent's reply with its markup intact. It works back from the expression.
import type { Range } from '../../syntax/ast';
import { contains } from '../../syntax/walk';
import { assignedTo, leavesAgentOut, type Origin, passedTo, resultsOf, storedAs, testsAround } from './script-origins';
import type { ScriptFunction, ScriptOutline } from './script-outline';

// What a value may hold, from least to most.
/** Nothing of the server's. */
const NOTHING = 0;
/** Its origin is out of sight. */
const UNSEEN = 1;
/** Any answer of the server's. */
const ANSWER = 2;
/** What the agent said. */
const REPLY = 3;

/** The arguments of the calls that are being followed. */
type Bindings = ReadonlyMap<ScriptFunction, (place: number) => number>;

const IS_CHAT = /\b(chat|assistant|agent|bot)|(ai|bot|append|add)_?Message/i;
const TALKS_TO_SERVER =
  /\bfetch\(|\b(WebSocket|EventSource|responseText|axios)\b|\$\.(ajax|post)\(|\bsocket\.on\(|\bawait [\w.]{0,40}(api|client|service|post|send|stream)[\w.]{0,40}\(/i;
const REQUESTS = /^(fetch|axios(\.\w+)?|\$\.(ajax|post|get\w*))$/;
const ASKS_AGENT = /\/(chat|ask|query|agent|run|run_sse|invoke|stream)\/?["'`?]/;
const TAKES_EVENTS = /(\bonmessage\s*=|\baddEventListener\(\s*["']message["']\s*,)\s*(async\s*)?(function\s*)?$/;
const REPLY_FIELD = /^((agent|ai|bot|final)_?)?(response|reply|answer|output)$/i;
/** These are the reply, or on the way to it, only in what the agent's own address answers. */
const CONTENT_FIELD =
  /^(text|content|parts|messages?|result|summary|report|analysis|markdown|delta|token|chunk|data|body|value)$/;
const NAMES_ANSWER = /^(data|result|res|resp|response|json|payload|body|parsed)$/;
const NAMES_REPLY =
  /^((bot|agent|ai|assistant)_?(reply|response|answer|text|messageText)|(full|accumulated|streamed)(Text|Response|Reply|Answer))$/i;
const TURN_TEXT = /(^|\.)(message|msg|m)\.(text|content)$/;
const ABOUT_THE_REQUEST = /^(error|detail|status\w*|length|id|timestamp|filename)$/;
const OWN_TO_ELEMENT = /^(innerHTML|outerHTML|textContent|innerText|value)$/;
const KEEPS_RECEIVER =
  /^(replace(All)?|trim\w*|split|join|slice|substring|substr|toString|concat|filter|find|pop|at|json|text|read|catch|finally)$/;
const KEEPS_ARGUMENT = /^(String|JSON\.(parse|stringify)|\$\.parseHTML|ref|useState|[\w.()]*decode)$/i;
const ESCAPES = /(?<!un)escape|^esc\w{0,4}$|saniti[sz]e/i;
const REPLACES_BRACKET = /^\(\s*(["']<["']|\/(<|\[[^\]<]*<[^\]]*\]|<\[\^>\]\S{1,3}>\??)\/)|["'`]&lt;?["'`]/;
/** These let HTML through. In a chat's page, the Markdown that is not the user's own is the agent's. */
const CONVERTS_MARKDOWN = /^\s*((window\.)?marked(\.parse(Inline)?|\.marked)?|snarkdown|[\w.]+\.makeHtml)\b(?![.(])/;
/** markdown-it escapes HTML unless it is made with this option. */
const PASSES_HTML = /\bmarkdown-?it\b\W{0,6}\(\s*\{[^{}]{0,300}\bhtml\s*:\s*true/i;
const NAMES_CHAT = /(message|chat|bubble)[\w-]*\.\w+$/i;
/** These components show the app's own words, or the user's. */
const NAMES_NOTICE =
  /(error|welcome|flash|status|alert|toast|validation|empty|commit|user)[-_]?(message|bubble)s?\.\w+$/i;
const OTHER_MARKDOWN = /readme|changelog|\.md\b|\b(docs?|help|terms|about|preview|editor)(\b|[A-Z])/i;
const HIDES_HTML = /\brenderer\b[^]{0,300}\bhtml\b|\bsanitize\s*:\s*true/;
const COMMENT_LINE = /^[ \t]*\/\/.*/gm;
const OFF_UNLESS_GIVEN = /^\w+(\s*=\s*false)?$/;
const HEAD = /^\s*(await\s+)?(?:new\s+|\.\.\.)?(?:this\.)?([\w$]+|(?=[([]))/;
const LINK = /^\s*!?(?:\??\.\s*([\w$]+)|(?:\?\.)?(?=[([]))/;
const MAX_STEPS = 1500;
const MAX_CHAIN = 600;
const MAX_DEPTH = 40;
/** Of all the chains that are being followed at once, since each link takes a place on the stack. */
const MAX_OPEN_LINKS = 1000;

export class ScriptFlow {
  private readonly isChat: boolean;
  private readonly talksToServer: boolean;
  private readonly hasSocket: boolean;
  private readonly hidesHtml: boolean;
  private readonly passesHtml: boolean;
  private readonly following = new Set<string>();
  private steps = 0;
  private openLinks = 0;
  private sink: Range = { start: 0, end: 0 };

  constructor(
    private readonly script: ScriptOutline,
    path: string,
  ) {
    this.isChat = IS_CHAT.test(script.text) || (NAMES_CHAT.test(path) && !NAMES_NOTICE.test(path));
    this.passesHtml = PASSES_HTML.test(script.text);
    this.talksToServer = TALKS_TO_SERVER.test(script.text);
    this.hasSocket = /\b(WebSocket|EventSource)\b/.test(script.text);
    this.hidesHtml = HIDES_HTML.test(script.text.replace(COMMENT_LINE, ''));
  }

  holdsReply(expression: Range): boolean {
    [this.sink, this.steps] = [expression, 0];
    return this.valueOf(expression, new Map()) === REPLY && !this.script.isSpent;
  }

  private mostOf(origins: Origin[], bound: Bindings): number {
    let most = NOTHING;
    for (const origin of origins) {
      if (this.script.isSpent || this.steps > MAX_STEPS) break;
      const whole = this.valueOf(origin, bound);
      const value = origin.field ? this.fieldOf(whole, origin.field, this.script.at(origin).trim()) : whole;
      if (value === REPLY || (value === ANSWER && origin.isAgentsTurn)) return REPLY;
      most = Math.max(most, value);
    }
    return most;
  }

  private valueOf(range: Range, bound: Bindings): number {
    const key = `${range.start} ${range.end}`;
    if (this.following.has(key) || this.following.size > MAX_DEPTH || ++this.steps > MAX_STEPS) return NOTHING;
    this.following.add(key);
    const parts = this.partsOf(range);
    const value = parts ? this.mostOf(parts, bound) : this.chainAt(range, bound);
    this.following.delete(key);
    return value;
  }

  /** The operands whose text is in the value of a choice or a sum. */
  private partsOf(range: Range): Range[] | undefined {
    const { script } = this;
    const [test, afterTest] = script.split(range, /\?(?![.?])(?<!\?\?)/y);
    if (test && afterTest) {
      const [then = afterTest] = script.split({ start: afterTest.start, end: range.end }, /:/y);
      const written = script.text.slice(test.start, test.end);
      const branches = [then, { start: then.end + 1, end: range.end }];
      return branches.filter((_, index) => !leavesAgentOut(written, index === 0));
    }
    const terms = script.split(range, /\+|\|\||\?\?/y);
    const guarded = script.split(range, /&&/y);
    return terms.length > 1 ? terms : guarded.length > 1 ? guarded.slice(-1) : undefined;
  }

  private chainAt(range: Range, bound: Bindings): number {
    const { script } = this;
    const [head, awaits, name] = HEAD.exec(script.at(range)) ?? [];
    if (head === undefined) return NOTHING;
    let [index, path] = [range.start + head.length, name ?? ''];
    let links = 0;
    // The value so far is worked out only if the rest of the chain passes it on.
    let value = (): number => this.variableAt(path.split('.')[0] ?? '', range, bound);
    for (let link = LINK.exec(script.after(index)); link && index < range.end; link = LINK.exec(script.after(index))) {
      if (path.length > MAX_CHAIN || this.openLinks + ++links > MAX_OPEN_LINKS) return NOTHING;
      const [before, callee, field, open] = [value, path, link[1], index + link[0].length];
      const isCall = script.code[open] === '(';
      if (field) {
        [index, path] = [open, `${path}.${field}`];
        if (!isCall) value = () => this.fieldOf(before(), field, callee);
        continue;
      }
      [index, path] = [script.partnerOf(open) + 1, `${path}()`];
      if (callee === '') value = () => this.mostOf(script.itemsAt(open), bound);
      else if (isCall) value = () => this.callAt(callee, open, before, bound) ?? (awaits ? UNSEEN : NOTHING);
      else path = callee;
    }
    if (!/^\s*(as\s.*)?$/.test(script.at({ start: index, end: range.end }))) return NOTHING;
    this.openLinks += links;
    const held = value();
    this.openLinks -= links;
    return held;
  }

  private fieldOf(object: number, field: string, path: string): number {
    if (ABOUT_THE_REQUEST.test(field) || /^(err|error)$/.test(path)) return NOTHING;
    if (object === REPLY) return REPLY_FIELD.test(field) || CONTENT_FIELD.test(field) ? REPLY : NOTHING;
    const isAnswer =
      object === ANSWER || (object === UNSEEN && this.talksToServer && NAMES_ANSWER.test(path.split('.').at(-1) ?? ''));
    if (isAnswer && REPLY_FIELD.test(field)) return REPLY;
    if ((this.isChat || field === 'content') && object !== NOTHING && TURN_TEXT.test(`${path}.${field}`)) return REPLY;
    if (object === ANSWER || OWN_TO_ELEMENT.test(field) || /^[A-Z_]+\b/.test(path)) return object;
    return Math.max(object, this.mostOf(storedAs(this.script, field), new Map()));
  }

  /** Undefined for a function that is neither the script's own nor known. */
  private callAt(callee: string, open: number, receiver: () => number, bound: Bindings): number | undefined {
    const { script } = this;
    const [given, method] = [script.itemsAt(open), /(?<![\w$])[\w$]*$/.exec(callee)?.[0] ?? ''];
    const written = script.text.slice(open, script.partnerOf(open));
    if (ESCAPES.test(method) || (method.startsWith('replace') && REPLACES_BRACKET.test(written))) return NOTHING;
    if (REQUESTS.test(callee)) return ASKS_AGENT.test(written) ? REPLY : ANSWER;
    if (/^(defineProps|withDefaults)$/.test(callee)) return UNSEEN;
    if (KEEPS_ARGUMENT.test(callee)) return this.mostOf(given.slice(0, 1), bound);
    // What an agent's server streams is the reply, whatever its address.
    if (method === 'getReader') {
      const body = receiver();
      return body === ANSWER ? REPLY : body;
    }
    if (callee !== method && KEEPS_RECEIVER.test(method)) return receiver();
    const callback =
      /^(map|flatMap|then|computed|useMemo)$/.test(method) &&
      script.functions.find(({ start }) => start > open && start < (given[0]?.end ?? 0));
    if (callback) return this.mostOf(resultsOf(script, callback), bound);
    const own = callee === method && script.functions.find(({ name }) => name === callee);
    if (own) {
      const argumentAt = (place: number): number => this.mostOf(given.slice(place, place + 1), bound);
      return this.mostOf(resultsOf(script, own), new Map([...bound, [own, argumentAt]]));
    }
    const aliases =
      callee === method ? assignedTo(script, callee, { start: open, end: open }).map((each) => script.at(each)) : [];
    const renders = this.passesHtml && /\b(md|markdown)\w*\.render(Inline)?$/i.test(callee);
    if (!renders && ![callee, ...aliases].some((each) => CONVERTS_MARKDOWN.test(each))) return undefined;
    if (this.hidesHtml) return NOTHING;
    const converted = this.mostOf(given.slice(0, 1), bound);
    const around = script.text.slice(Math.max(0, this.sink.start - 300), this.sink.end);
    return this.isChat && converted !== NOTHING && !OTHER_MARKDOWN.test(around) ? REPLY : converted;
  }

  private variableAt(name: string, use: Range, bound: Bindings): number {
    const { script } = this;
    const owner = script.ownerOf(name, use);
    const assigned = assignedTo(script, name, use);
    const earlier = assigned.filter(({ end }) => end <= use.start);
    // `text = clean(text)` stands for all that the variable held before.
    const rewrite = earlier.findLastIndex(
      (each) => /[^+]=\s*$/.test(script.before(each.start)) && script.placesOf(name).some((at) => contains(each, at)),
    );
    if (rewrite >= 0) return this.mostOf(earlier.slice(rewrite), bound);
    const value = this.mostOf(assigned, bound);
    const place = owner?.places.get(name);
    if (value === REPLY) return value;
    if (owner && place !== undefined)
      return Math.max(value, bound.get(owner)?.(place) ?? this.parameterOf(owner, name));
    // A Vue component's computed property is written as a method.
    const getter =
      assigned.length === 0 &&
      /\bcomputed\s*:/.test(script.text) &&
      script.functions.find((each) => each.name === name);
    if (getter) return this.mostOf(resultsOf(script, getter), bound);
    const isUnseen = assigned.length === 0 || value === UNSEEN;
    return isUnseen ? (this.talksToServer && NAMES_REPLY.test(name) ? REPLY : UNSEEN) : value;
  }

  private parameterOf(owner: ScriptFunction, name: string): number {
    const { script } = this;
    if (TAKES_EVENTS.test(script.text.slice(Math.max(0, owner.start - 80), owner.start)))
      return this.isChat && this.hasSocket ? REPLY : ANSWER;
    const switches = testsAround(script, this.sink.start)
      .flatMap(({ test, isTrue }) => (isTrue ? (owner.places.get(test.trim()) ?? []) : []))
      .filter((place) => OFF_UNLESS_GIVEN.test(owner.parameters[place] ?? ''));
    const passed = passedTo(script, owner, name, switches);
    const isCalledHere =
      passed.length > 0 ||
      script.placesOf(owner.name).some(({ end }) => script.code[end] === '(' && end !== owner.start);
    return isCalledHere ? this.mostOf(passed, new Map()) : UNSEEN;
  }
}

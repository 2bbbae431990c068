// Runs that start because somebody other than the user delivered something: a webhook's payload, or a document.
import type { Effect } from '../../../../rules/facts';
import { oncePer } from '../../collections';
import { type EffectDraft, placeEffect } from '../../flow/library-call';
import type { FrameworkCall } from '../../flow/observation';
import { wordsIn } from '../../flow/purposes';
import type { Runtime } from '../../flow/runtime';
import type { Site } from '../../python/values';
import type { FunctionDef } from '../../syntax/ast';
import { contains, nodesAround } from '../../syntax/walk';
import { symbolOf } from '../fields';
import { isPosted, routesIn } from '../web/web-routes';
import { projectSources, TAKES_ATTACHMENT, TAKES_UPLOADS } from './authorship';
import { type DefinedFunction, definedFunctions } from './defined-functions';
import { FOR_OTHERS } from './posted-text';

const WEBHOOK_ROUTE = /\b(web ?hooks?|hooks?|inbound|incoming|pub ?sub)\b/;
const WEBHOOK_HANDLER =
  /^(handle|process|receive|on) .*webhook|webhook (handler|receiver|endpoint|listener)$|^webhook$/;
/** A person's own client posts to such routes too. */
const EVENT_ROUTE = /\b(notify|notifications?|events?|alerts?)\b/;
/** These events go out, as the reply. */
const STREAM_ROUTE = /\b(stream|sse)\b/;
const READS_EVENT = /webhook|callback (request|event|payload)|signature|x-github|pull_request|event_type|alertmanager/i;
const CHAT_CHANNEL = /whatsapp|telegram|twilio|twiml|messenger|slack|discord|linebot|\bsms\b|chat_id|["']messages["']/i;
/** Where a handler only sends its reply through a chat service, none of these is read. */
const READS_CHAT =
  /(\[|\.get\()["'](messages?|text|body|events?|entry|from)["']|\b(de_json|Form|message\.text|event\.(message|text))\b|\w(_|\.)(update|handle\w*)\(/i;
const CALLS_RUNNER = /runner\.run(_async|_live)?\(/i;
const ENQUEUES =
  /(producer|publisher|queue|redis|channel|sqs)\w{0,60}\.(\w{0,60}publish|produce|(send|put|enqueue)\w{0,60}|[lr]push|xadd)\(/i;
const DEQUEUES = /[cC]onsumer?\b|\.(subscribe|b[lr]pop|xread\w*|basic_consume|receive_messages?)\(|queue\.get\(/;
const FILLS_VARIABLE =
  /^[ \t]+(\w+)(?:\[.{0,80}\] *=(?!=)|(?:\[.{0,80}\])?\.(?:append|appendleft|extend|insert|update|setdefault)\()/gm;
/** A recording sent to such a route is the user's own message. */
const TAKES_SPEECH =
  /\b(voice|talk|speak|mic)\b|\b(audio|speech) (chat|query|message)\b|\b(chat|ask|query) (audio|speech)\b/;
/** ChatKit's converter calls this method for each attachment, and by default refuses them. A photo is the user's own message. */
const CONVERTS_ATTACHMENT = 'attachment_to_message_content';

const WEBHOOK: EffectDraft = { kind: 'service', does: "passes in a webhook's payload", legs: ['A'] };
const UPLOAD: EffectDraft = { kind: 'service', does: 'passes in an uploaded file', legs: ['A'], confidence: 'medium' };
const QUEUED: EffectDraft = { ...UPLOAD, does: 'takes from a queue what outsiders post to it' };

/** A handler that is given a payload or an upload. */
interface Receiver {
  at: Site;
  text: string;
  draft: EffectDraft;
  effect: Effect;
  /** For a helper that takes the attachments out of a message: how a handler calls on it. */
  calledAs?: string;
}

/** Judged by the handlers on the way to the run, since a payload's origin is lost in queues and parsers. */
export function deliveriesTo(runtime: Runtime, run: FrameworkCall): Effect[] {
  const handlers = receiversIn(runtime);
  const way = [...run.trace.map(({ at }) => at), run.site];
  const [first = run.site] = way;
  const around = nodesAround(runtime.sources.read(first.path)?.module?.body ?? [], first);
  const start = around.findLast((node) => node.kind === 'function');
  // A background task is named by the handler that adds it, and called by the server.
  const namesStart =
    start && new RegExp(String.raw`[(,=]\s*(\w+\.)*${start.name}\s*[,)]|\b${start.name}\.(delay|apply_async)\(`);
  const isOnWay = (at: Site): boolean => way.some((site) => site.path === at.path && contains(at, site));
  const callers = definedFunctions(runtime).filter(({ source: { path }, definition: { start, end } }) =>
    isOnWay({ path, start, end }),
  );
  const leading = handlers.filter(
    ({ at, text, calledAs }) =>
      isOnWay(at) || namesStart?.test(text) || (calledAs && callers.some((each) => each.text.includes(`${calledAs}(`))),
  );
  if (leading.length > 0 || run.inHandler) return leading.map(({ effect }) => effect);
  const queued = DEQUEUES.test(runtime.sources.read(first.path)?.text ?? '') ? queuedIn(runtime) : [];
  if (queued.length > 0) return queued;
  // A worker may take from a queue what a webhook put there.
  return handlers
    .filter(({ draft }) => draft === WEBHOOK)
    .map(({ effect }) => ({ ...effect, does: "takes in a webhook's payload", legs: [], unknownLegs: ['A'] }));
}

/** A handler may take the runner that its file makes from a place that is not followed, such as the web app's state. */
export function deliveriesToUnseenRuns(runtime: Runtime, runners: Site[]): Effect[] {
  const isSeen = ({ at }: Receiver): boolean =>
    runtime.startUp.frameworkCalls.some(
      ({ callee, site }) =>
        callee.owner && symbolOf(callee.owner)?.role === 'runner' && site.path === at.path && contains(at, site),
    );
  return (runners.length > 0 ? receiversIn(runtime) : [])
    .filter(
      (handler) =>
        runners.some(({ path }) => path === handler.at.path) && CALLS_RUNNER.test(handler.text) && !isSeen(handler),
    )
    .map(({ effect }) => effect);
}

/** A webhook's handler may put its payload in a module's variable, for a tool or a prompt to show later. */
export const keptDeliveries = oncePer((runtime: Runtime): Effect[] =>
  receiversIn(runtime)
    .filter(({ draft, text, at }) => {
      const isReadElsewhere = (name: string): boolean =>
        runtime.exports.get(at.path)?.has(name) === true &&
        definedFunctions(runtime).some(
          (other) =>
            other.text !== text && other.routes.length === 0 && new RegExp(String.raw`\b${name}\b`).test(other.text),
        );
      return draft === WEBHOOK && [...text.matchAll(FILLS_VARIABLE)].some(([, name = '']) => isReadElsewhere(name));
    })
    .map(({ effect }) => ({ ...effect, does: "keeps a webhook's payload", legs: [], unknownLegs: ['A'] })),
);

/** A worker is most often a program of its own, which imports none of the routes that feed it. */
const queuedIn = oncePer((runtime: Runtime): Effect[] =>
  projectSources(runtime)
    .filter(({ text }) => ENQUEUES.test(text))
    .flatMap(routesIn)
    .filter((route) => isPosted(route) && ENQUEUES.test(route.text))
    .filter(({ node, address, text }) => deliveryOf(node, [address], text) === WEBHOOK || isFormForOthers(address))
    .map(({ source, node }) => placeEffect(QUEUED, { path: source.path, ...node.nameRange })),
);

/** A route that takes a webhook's payload, or what one person writes for another. */
export function hearsFromOthers({ definition, routes, text }: DefinedFunction): boolean {
  return deliveryOf(definition, routes, text) === WEBHOOK || routes.some(isFormForOthers);
}

/** A bare `/submit` may as well take the user's own job. */
function isFormForOthers(address: string): boolean {
  const words = wordsIn(address).join(' ');
  return FOR_OTHERS.test(words) && !/^(api )?submit$/.test(words);
}

const receiversIn = oncePer((runtime: Runtime): Receiver[] =>
  definedFunctions(runtime).flatMap(({ definition, source: { path }, text, routes }) => {
    const draft = deliveryOf(definition, routes, text);
    if (!draft) return [];
    const at = { path, start: definition.body[0]?.start ?? definition.end, end: definition.end };
    const { name, nameRange } = definition;
    const helper = name === CONVERTS_ATTACHMENT ? 'to_agent_input' : name;
    const calledAs = draft === UPLOAD && routes.length === 0 ? helper : undefined;
    return [{ at, text, draft, calledAs, effect: placeEffect(draft, { path, ...nameRange }) }];
  }),
);

function deliveryOf({ name }: FunctionDef, routes: string[], text: string): EffectDraft | undefined {
  if (name === CONVERTS_ATTACHMENT) return /input_file|InputFile/.test(text) ? UPLOAD : undefined;
  if (routes.length === 0 && !/webhook/i.test(name)) return TAKES_ATTACHMENT.test(text) ? UPLOAD : undefined;
  const route = routes.flatMap(wordsIn).join(' ');
  const isEvent = EVENT_ROUTE.test(route) && !STREAM_ROUTE.test(route);
  const isWebhook =
    WEBHOOK_ROUTE.test(route) || WEBHOOK_HANDLER.test(wordsIn(name).join(' ')) || (isEvent && READS_EVENT.test(text));
  if (!isWebhook && !isEvent)
    return routes.length > 0 && TAKES_UPLOADS.test(text) && !TAKES_SPEECH.test(route) ? UPLOAD : undefined;
  // A chat service's webhook may carry nothing but the user's own message.
  const isChat = CHAT_CHANNEL.test(`${route} ${name}`) || (CHAT_CHANNEL.test(text) && READS_CHAT.test(text));
  return isWebhook && !(isChat && !/github|pull_request|issue/i.test(text))
    ? WEBHOOK
    : { ...WEBHOOK, does: 'passes in what is posted to it', legs: [], unknownLegs: ['A'] };
}

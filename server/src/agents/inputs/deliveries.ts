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
import { isPosted, routesIn } from '../web/web-routes';

const WEBHOOK_ROUTE = /\b(web ?hooks?|hooks?|inbound|incoming|pub ?sub)\b/;
const WEBHOOK_HANDLER =
  /^(handle|process|receive|on) .*webhook|webhook (handler|receiver|endpoint|listener)$|^webhook$/;
/** A person's own client posts to such routes too. */
const EVENT_ROUTE = /\b(notify|notifications?|events?|alerts?)\b/;
/** These events go out, as the reply. */
const STREAM_ROUTE = /\b(stream|sse)\b/;
const READS_EVENT = /webhook|signature|x-github|pull_request|event_type|alertmanager/i;
const CHAT_CHANNEL = /whatsapp|telegram|twilio|twiml|messenger|slack|discord|linebot|\bsms\b|chat_id|["']messages["']/i;
const TAKES_UPLOAD = /\bUploadFile\b|\brequest\.files\b/;
/** A recording sent to such a route is the user's own message. */
const TAKES_SPEECH =
  /\b(voice|talk|speak|mic)\b|\b(audio|speech) (chat|query|message)\b|\b(chat|ask|query) (audio|speech)\b/;

const WEBHOOK: EffectDraft = { kind: 'service', does: "passes in a webhook's payload", legs: ['A'] };
const UPLOAD: EffectDraft = { kind: 'service', does: 'passes in an uploaded file', legs: ['A'], confidence: 'medium' };

interface Handler {
  at: Site;
  text: string;
  effect: Effect;
}

/** Judged by the handlers on the way to the run, since a payload's origin is lost in queues and parsers. */
export function deliveriesTo(runtime: Runtime, run: FrameworkCall): Effect[] {
  const handlers = handlersIn(runtime);
  if (handlers.length === 0) return [];
  const way = [...run.trace.map(({ at }) => at), run.site];
  const [first = run.site] = way;
  const around = nodesAround(runtime.sources.read(first.path)?.module?.body ?? [], first);
  const start = around.findLast((node) => node.kind === 'function');
  // A background task is named by the handler that adds it, and called by the server.
  const namesStart =
    start && new RegExp(String.raw`[(,=]\s*(\w+\.)*${start.name}\s*[,)]|\b${start.name}\.(delay|apply_async)\(`);
  const leading = handlers.filter(
    ({ at, text }) => way.some((site) => site.path === at.path && contains(at, site)) || namesStart?.test(text),
  );
  if (leading.length > 0 || run.inHandler) return leading.map(({ effect }) => effect);
  // A worker may take from a queue what a webhook put there.
  return handlers
    .filter(({ effect }) => effect.does === WEBHOOK.does)
    .map(({ effect }) => ({ ...effect, does: "takes in a webhook's payload", legs: [], unknownLegs: ['A'] }));
}

const handlersIn = oncePer(({ definitions }: Runtime): Handler[] => {
  const sources = new Map(
    definitions.flatMap(({ definition, scope }) =>
      (definition.kind === 'class' ? definition.body : [definition]).map(
        (each) => [each, scope.module.source] as const,
      ),
    ),
  );
  return [...sources].flatMap(([definition, source]) => {
    if (!source || definition.kind !== 'function') return [];
    const routes = routesIn(source).filter((route) => route.node === definition && isPosted(route));
    const text = source.text.slice(definition.start, definition.end);
    const draft = deliveryOf(
      definition,
      routes.map(({ address }) => address),
      text,
    );
    const at = { path: source.path, start: definition.body[0]?.start ?? definition.end, end: definition.end };
    return draft ? [{ at, text, effect: placeEffect(draft, { path: source.path, ...definition.nameRange }) }] : [];
  });
});

function deliveryOf({ name }: FunctionDef, routes: string[], text: string): EffectDraft | undefined {
  if (routes.length === 0 && !/webhook/i.test(name)) return undefined;
  const route = routes.flatMap(wordsIn).join(' ');
  const isEvent = EVENT_ROUTE.test(route) && !STREAM_ROUTE.test(route);
  const isWebhook =
    WEBHOOK_ROUTE.test(route) || WEBHOOK_HANDLER.test(wordsIn(name).join(' ')) || (isEvent && READS_EVENT.test(text));
  if (!isWebhook && !isEvent)
    return routes.length > 0 && TAKES_UPLOAD.test(text) && !TAKES_SPEECH.test(route) ? UPLOAD : undefined;
  // A chat service's webhook may carry nothing but the user's own message.
  return isWebhook && !(CHAT_CHANNEL.test(`${route} ${text}`) && !/github|pull_request|issue/i.test(text))
    ? WEBHOOK
    : { ...WEBHOOK, does: 'passes in what is posted to it', legs: [], unknownLegs: ['A'] };
}

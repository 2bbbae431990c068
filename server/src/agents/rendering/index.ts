// Where an app's pages show replies as HTML, beyond the calls that the interpreter sees.
import { type Hazard, isSamePlace } from '../../../../rules/facts';
import { groupBy, oncePer } from '../../collections';
import type { Runtime } from '../../flow/runtime';
import { taintOf } from '../../python/taint';
import { optionsOf, type Value } from '../../python/values';
import type { Range } from '../../syntax/ast';
import type { Source } from '../../syntax/source';
import { nodesAround } from '../../syntax/walk';
import { CALLS_BACKEND } from '../web/web-routes';
import { fetchedRepliesAsMarkup, NAMES_OWN_SERVER } from './fetched-replies';
import { historyAsMarkup } from './history';
import { repliesInHtmlOutputs } from './outputs';
import { repliesAsMarkup } from './scripts';
import { replyMarkedSafe } from './templates';

const DRAWS_HTML = /(unsafe|dangerously)_allow_html|\.html\(|\bHTML\(/;
const PLACEHOLDER_CALL = /^(?!st\.)([\w.]+)\.(?:markdown|html|write)\(/;

/** Streamlit passes this through DOMPurify. Its `components.html` is a frame that does run scripts. */
const PURIFIED = /^(st|streamlit)(\.sidebar)?\.html\((?![^]*\bunsafe_allow_javascript\b)/;

const MAX_MAIL_GAP = 120;
const TEST_PAGE = /\/((test[_-][^/]*|[^/]*[_-]test)\.html?)$/;
const SERVES_FOLDER = /\b(StaticFiles|send_from_directory|Flask)\(/;
const SANITISES = /\b(bleach|nh3|sanitiz\w+)\b|\bescape\(/;

/** A Python page that is not linked to the app shows its replies only if it asks a server for them. */
export function drawsServersReplies({ text }: Source): boolean {
  return DRAWS_HTML.test(text) && CALLS_BACKEND.test(text);
}

const renderedIn = oncePer((source: Source): Hazard[] => {
  const { path, text } = source;
  const common = { kind: 'html-output', confidence: 'medium' } as const;
  const isPython = path.endsWith('.py');
  const fetched =
    isPython && drawsServersReplies(source) && NAMES_OWN_SERVER.test(text)
      ? fetchedRepliesAsMarkup(source.module?.body ?? [])
      : [];
  const returned =
    isPython && /\bgr(adio)?\.HTML\(/.test(text) && !SANITISES.test(text)
      ? repliesInHtmlOutputs(source.module?.body ?? [])
      : [];
  // One page has one way of drawing replies, however many statements do it.
  const [first, ...others] = (!isPython || text.includes('innerHTML') ? repliesAsMarkup(text, path) : []).map(
    (range) => ({
      path,
      ...range,
    }),
  );
  const related = others.map((at) => ({ at, message: 'It is rendered as HTML here too' }));
  return [
    ...fetched.slice(0, 1).map((range) => ({
      ...common,
      at: { path, ...range },
      subject: 'page',
      message: 'is fetched from its server and rendered as HTML',
    })),
    ...returned.map((range) => ({
      ...common,
      at: { path, ...range },
      subject: 'page',
      message: 'is returned to this component and rendered as HTML',
    })),
    ...(first ? [{ ...common, at: first, subject: 'page', message: 'is put into the page as HTML', related }] : []),
  ];
});

/** A page is run again after it has stored a reply, so it may draw that reply before the line that stores it. */
function replayedIn(pages: Source[], { machine }: Runtime): Hazard[] {
  const isRawReply = (value: Value): boolean =>
    (value.kind === 'data' || value.kind === 'text') &&
    taintOf(value).some(({ kind, tags }) => kind === 'output' && !tags?.includes('html'));
  const keptReplies = [...machine.stored.entries].flatMap(([key, { value }]) =>
    optionsOf(value).some(isRawReply) ? (/^session_state (.+)/.exec(String(key))?.slice(1) ?? []) : [],
  );
  const message = 'is kept between turns and rendered as HTML';
  return pages
    .filter(({ path, text }) => path.endsWith('.py') && DRAWS_HTML.test(text))
    .flatMap(({ path, module }) =>
      historyAsMarkup(module?.body ?? [], keptReplies).map((range): Hazard => ({
        kind: 'html-output',
        confidence: 'medium',
        at: { path, ...range },
        subject: 'history',
        message,
      })),
    );
}

/** The code that fills a template may have cleaned the text first. */
function markedSafe(pages: Source[]): Hazard[] {
  const hazards = pages.flatMap(({ path, text }): Hazard[] => {
    const range = /\.html?$/.test(path) && replyMarkedSafe(text);
    const message = "is marked 'safe' in a template and rendered as HTML";
    return range
      ? [{ kind: 'html-output', confidence: 'medium', at: { path, ...range }, subject: 'page', message }]
      : [];
  });
  return hazards.length > 0 && pages.some(({ path, text }) => path.endsWith('.py') && SANITISES.test(text))
    ? []
    : hazards;
}

/** A mail's body and the mail that is built just after it, in the same function, are one cause. */
function isPartOfMail({ subject, at }: Hazard, hazards: Hazard[], pages: Source[]): boolean {
  if (subject !== 'mail') return false;
  const body = pages.find(({ path }) => path === at.path)?.module?.body ?? [];
  const end = nodesAround(body, at).findLast(({ kind }) => kind === 'function')?.end ?? Infinity;
  const follows = (other: Hazard): boolean =>
    other.subject === 'mail' &&
    other.at.path === at.path &&
    other.at.start >= at.end &&
    other.at.start < Math.min(end, at.end + MAX_MAIL_GAP);
  return hazards.some(follows);
}

/** The nearest `if` around a place in its function, with those that it is directly a branch of. */
function choiceAround({ module }: Source, at: Range): Range | undefined {
  const around = nodesAround(module?.body ?? [], at);
  let index = around.findLastIndex(({ kind }) => kind === 'if' || kind === 'function');
  if (around[index]?.kind !== 'if') return undefined;
  while (around[index - 1]?.kind === 'if') index--;
  return around[index];
}

/** A page that the developer opens by hand to try the server: named as a test, and served by nothing. */
function isTrialPage({ path }: Source, pages: Source[]): boolean {
  const name = TEST_PAGE.exec(path)?.[1];
  const serves = ({ text }: Source): boolean => text.includes(name ?? '') || SERVES_FOLDER.test(text);
  return name !== undefined && !pages.some((each) => each.path.endsWith('.py') && serves(each));
}

/** Adds what the pages show, and makes one hazard of the calls that redraw one placeholder as a reply streams in. */
export function withRenderedReplies(runtime: Runtime, hazards: Hazard[], pages: Source[]): Hazard[] {
  const seen = hazards.filter((each) => each.kind === 'html-output' && !isPartOfMail(each, hazards, pages));
  const causeOf = ({ at, subject }: Hazard): string => {
    const page = pages.find(({ path }) => path === at.path);
    const written = page?.text.slice(at.start, at.end) ?? '';
    const choice = page?.path.endsWith('.py') ? choiceAround(page, at) : undefined;
    // The branches of one `if` make the same mail, or draw the same value, in different ways.
    const place = choice ? `${choice.start} ${subject === 'mail' ? subject : written}` : at.start;
    return `${at.path} ${PLACEHOLDER_CALL.exec(written)?.[1] ?? place}`;
  };
  const merged = [...groupBy(seen, causeOf).values()].map(([first, ...others]) => {
    const places = new Map(others.filter(({ at }) => at.start !== first.at.start).map(({ at }) => [at.start, at]));
    const related = [...places.values()].map((at) => ({ at, message: 'It is used as HTML here too' }));
    return related.length > 0 ? { ...first, related } : first;
  });
  const isNew = ({ at }: Hazard): boolean => !seen.some((old) => isSamePlace(old.at, at));
  const shipped = [...new Set(pages)].filter((page) => !isTrialPage(page, pages));
  const shown = [...replayedIn(shipped, runtime), ...shipped.flatMap(renderedIn)].filter(isNew);
  const withPurifier = (hazard: Hazard): Hazard => {
    const written = pages.find(({ path }) => path === hazard.at.path)?.text.slice(hazard.at.start, hazard.at.end);
    return PURIFIED.test(written ?? '') ? { ...hazard, stripsScripts: true } : hazard;
  };
  return [
    ...hazards.filter(({ kind }) => kind !== 'html-output'),
    ...[...merged, ...shown].map(withPurifier),
    ...markedSafe(pages),
  ];
}

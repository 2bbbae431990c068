// Tools that put the model's text into HTML that someone else opens: a mail's body, or a page made from a template or saved to a file.
import type { Hazard } from '../../../rules/facts';
import { argumentAt, valuesOf } from '../python/arguments';
import { taintOf } from '../python/taint';
import {
  type Arguments,
  type External,
  lastSegment,
  optionsOf,
  type Single,
  type Site,
  stringsOf,
  type Taint,
  type Value,
} from '../python/values';
import type { Source } from '../syntax/source';
import { descendants, nodesAround } from '../syntax/walk';

const MAKES_HTML =
  /^(email|sendgrid|resend|jinja2|flask_mail|fastapi_mail|django\.core\.mail|postmarker|mailjet_rest|sib_api_v3_sdk)\.|^(requests|httpx|aiohttp)\..*\bpost$/;
const WRITES_TEXT = /^(pathlib|builtins\.open|io\.open|aiofiles\.open|tempfile)\b.*\.write(_text)?$/;
const OPENS_PAGE = /<(!doctype html|html|body)\b/i;
/** What mail libraries and mail services call an HTML body. */
const HTML_BODY = /^html_?(content|body|message|part)?$/i;

export function htmlDocuments(callee: External, args: Arguments, at: Site): Hazard[] {
  const isFile = WRITES_TEXT.test(callee.path);
  if (!isFile && !MAKES_HTML.test(callee.path)) return [];
  const isPage = isFile || callee.path.startsWith('jinja2.');
  const markup = isFile
    ? pagesIn(args.positional[0]?.value)
    : isPage
      ? filledIn(callee, args)
      : htmlBody(lastSegment(callee.path), args);
  const raw = unescapedIn(markup);
  const stateKeys = raw.some(({ kind }) => kind === 'model' || kind === 'output')
    ? undefined
    : raw.flatMap(({ kind, name }) => (kind === 'state' && name.split('.')[1]) || []);
  if (stateKeys?.length === 0) return [];
  const filled = isFile ? 'is saved inside an HTML page' : 'fills an HTML template with autoescaping off';
  const message = isPage ? filled : "becomes a mail's HTML body";
  return [{ kind: 'html-output', at, subject: isPage ? 'template' : 'mail', message, stateKeys, confidence: 'medium' }];
}

/** A tool may hand its page to the model, for another tool to save. `at` is in the tool's definition. */
export function returnedPages(result: Value | undefined, at: Site, sourceOf: () => Source | undefined): Hazard[] {
  const fields = optionsOf(result).flatMap((each) => (each.kind === 'dict' ? [...each.entries.values()] : []));
  const pages = [result, ...fields.map(({ value }) => value)].flatMap(pagesIn);
  if (!unescapedIn(pages).some(({ kind }) => kind === 'model')) return [];
  const tool = nodesAround(sourceOf()?.module?.body ?? [], at).findLast(({ kind }) => kind === 'function');
  const { start, end } =
    descendants(tool ? [tool] : []).find(
      (node) =>
        node.kind === 'template' && node.parts.some((part) => typeof part === 'string' && OPENS_PAGE.test(part)),
    ) ?? at;
  const message = 'is put into an HTML page';
  return [
    {
      kind: 'html-output',
      at: { path: at.path, start, end },
      subject: 'template',
      message,
      isUnsaved: true,
      confidence: 'medium',
    },
  ];
}

function unescapedIn(markup: (Value | undefined)[]): Taint {
  return taintOf(...markup).filter(({ tags }) => !tags?.includes('html'));
}

/** A page of the developer's with holes in it. One that the model writes whole is the work that was asked for. */
function pagesIn(value: Value | undefined): Value[] {
  return optionsOf(value).filter(
    (text) => text.kind === 'text' && text.parts.some((part) => typeof part === 'string' && OPENS_PAGE.test(part)),
  );
}

function htmlBody(name: string, args: Arguments): (Value | undefined)[] {
  const at = (position: number | undefined, ...names: string[]): Value | undefined =>
    argumentAt(args, position, ...names)?.value;
  const isHtml = (type: Value | undefined): boolean => /^(text\/)?html$/.test(stringsOf(type).join());
  if (/^(MIMEText|add_alternative|set_content)$/.test(name))
    return isHtml(at(1, '_subtype', 'subtype')) ? [at(0, '_text')] : [];
  if (name === 'MessageSchema') {
    const type = at(undefined, 'subtype');
    if (isHtml(type) || (type?.kind === 'external' && lastSegment(type.path) === 'html'))
      return [at(undefined, 'body')];
  }
  if (name === 'Content') return isHtml(at(0, 'mime_type')) ? [at(1, 'content')] : [];
  const fields = [at(0, 'params'), at(undefined, 'json', 'data')].flatMap(optionsOf).flatMap(withBatchedMails);
  return [args.keywords, ...fields.flatMap((each) => (each.kind === 'dict' ? [each.entries] : []))].flatMap((mail) => {
    const entries = [...mail].map(([key, { value }]) => ({ key: String(key), value }));
    // Any service may be posted some HTML, but only a mail has a subject too.
    const isMail = name !== 'post' || entries.some(({ key }) => /^subject$/i.test(key));
    return isMail ? entries.filter(({ key }) => HTML_BODY.test(key)).map(({ value }) => value) : [];
  });
}

/** Some services take a list of mails in one request. */
function withBatchedMails(body: Single): Single[] {
  const batch = body.kind === 'dict' ? body.entries.get('Messages')?.value : undefined;
  return batch?.kind === 'list' ? batch.items.flatMap(({ value }) => optionsOf(value)) : [body];
}

/** Jinja escapes nothing unless its environment is told to. */
function filledIn({ path, calls }: External, args: Arguments): Value[] {
  const [environment, template] = ['Environment', 'get_template'].map((name) =>
    calls.find((call) => lastSegment(call.path) === name),
  );
  const isRaw = environment && !environment.args.keywords.has('autoescape') && !environment.args.moreKeywords;
  const isHtml = stringsOf(template?.args.positional[0]?.value).some((name) => /\.html?\b/.test(name));
  return lastSegment(path) === 'render' && isRaw && isHtml ? valuesOf(args) : [];
}

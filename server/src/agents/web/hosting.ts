// Settings that open a web app to the network where no command names an address.
import { posix } from 'node:path';
import type { Hazard } from '../../../../rules/facts';
import type { Stmt } from '../../syntax/ast';
import { ancestorsOf } from '../../syntax/folders';
import type { Source } from '../../syntax/source';
import { descendants, lastName, nodesAround, type SyntaxNode } from '../../syntax/walk';

const MAKES_WEB_APP = /^\w+(?:: ?\w+)? ?= ?(FastAPI|Flask|Starlette|Quart|get_fast_api_app|to_a2a)\(/m;
const NAMES_MODULE = /"(?:\.?\/)?([\w/-]{1,200}\.py)\b/g;
const GUNICORN_BINDS = /^bind ?= ?([^\n#]{0,60}(\b0\.0\.0\.0|\[::\])|\[?f?["']:[\d{])[^\n#]{0,80}/m;
const CLOUD_RUN = /^[^#\n]{0,40}\bgcloud (?:beta )?run deploy\b(?:[^\r\n\\]|\\\r?\n){0,1500}/m;
const FROM_THIS_FOLDER = /\s--source[= ]["']?\.\/?["']?(\s|$)/;
const MAKES_PAGE = /^(import|from) (gradio|streamlit)\b/m;
const MODAL_ENDPOINT =
  /^[ \t]*(@(?:modal\.)?(?:asgi_app|wsgi_app|web_endpoint|fastapi_endpoint|web_server))\(([^]{0,400}?)\bdef (\w+)/gm;
const ONLY_REPORTS = /health|ping|status|version|^(index|root|home|ready|hello)$/;
const MAX_FOLDERS_TO_README = 3;
const PUBLIC_FLAG = '--allow-unauthenticated';
export const IS_PUBLIC = 'is deployed for anyone to call';
/** A hosting service picks the address itself, so binding to loopback is no remedy. */
export const DEPLOY_PRIVATELY = 'Deploy it so that only signed-in callers reach it';

export function openByConfig(sources: Source[]): Hazard[] {
  const webApps = sources.filter(({ path, text }) => path.endsWith('.py') && MAKES_WEB_APP.test(text));
  return (webApps.length > 0 ? sources : []).flatMap(({ path, text }): Hazard[] => {
    const hazard = (start: number, written: string, message: string, advice?: string): Hazard[] => [
      {
        kind: 'open-bind',
        at: { path, start, end: start + written.trimEnd().length },
        subject: 'host',
        message,
        advice,
      },
    ];
    const name = posix.basename(path);
    if (name === 'vercel.json') {
      const served = modulesNamedIn(path, text, webApps)[0];
      return served ? hazard(served.index, served[0], IS_PUBLIC, DEPLOY_PRIVATELY) : [];
    }
    const bind = name.startsWith('gunicorn') && GUNICORN_BINDS.exec(text);
    if (bind) return hazard(bind.index, bind[0], 'listens on every network interface');
    const deploy = !path.endsWith('.py') && CLOUD_RUN.exec(text);
    return deploy && deploy[0].includes(PUBLIC_FLAG) && FROM_THIS_FOLDER.test(deploy[0])
      ? hazard(deploy.index + deploy[0].indexOf(PUBLIC_FLAG), PUBLIC_FLAG, IS_PUBLIC, DEPLOY_PRIVATELY)
      : [];
  });
}

/** Modal gives each web function a public address, unless it is told to ask for a proxy token. */
export function openOnModal(sources: Source[]): Hazard[] {
  return sources
    .filter(({ path, text }) => path.endsWith('.py') && /^(import|from) modal\b/m.test(text))
    .flatMap(({ path, text, module }) =>
      [...text.matchAll(MODAL_ENDPOINT)]
        .filter(
          ([, , rest = '', name = '']) => !/\brequires_proxy_auth ?=(?! ?False)/.test(rest) && !ONLY_REPORTS.test(name),
        )
        .filter(({ 0: whole, index }) => !servesFixedData(module?.body ?? [], index + whole.length))
        .slice(0, 1)
        .map(({ 0: whole, 1: decorator = '', index }): Hazard => {
          const start = index + whole.indexOf('@');
          const at = { path, start, end: start + decorator.length };
          return { kind: 'open-bind', at, subject: 'host', message: IS_PUBLIC, advice: 'Set requires_proxy_auth=True' };
        }),
    );
}

/** The function there calls nothing and returns no app, so it is no way to an agent. */
function servesFixedData(body: Stmt[], offset: number): boolean {
  const served = nodesAround(body, { start: offset, end: offset }).findLast((node) => node.kind === 'function');
  const mayRunAgent = (node: SyntaxNode): boolean =>
    node.kind === 'call'
      ? !/Response$/.test(lastName(node.callee) ?? '')
      : node.kind === 'return' && node.value !== undefined && lastName(node.value) !== undefined;
  return served !== undefined && !descendants(served.body).some(mayRunAgent);
}

/** A Gradio or Streamlit page that a Hugging Face Space runs. Its README names the file. */
export function openAsSpace(sources: Source[], read: (path: string) => Source | undefined): Hazard[] {
  return sources
    .filter(({ path, text }) => path.endsWith('.py') && MAKES_PAGE.test(text))
    .flatMap(({ path, text }) =>
      [...ancestorsOf(posix.dirname(path))].slice(0, MAX_FOLDERS_TO_README).flatMap((folder): Hazard[] => {
        const header = /^---\r?\n[^]*?\n---/.exec(read(`${folder}/README.md`)?.text ?? '')?.[0] ?? '';
        const file = /^app_file: *["']?([\w./-]+)/m.exec(header)?.[1] ?? 'app.py';
        const start = /\.launch\(/.exec(text) ?? MAKES_PAGE.exec(text);
        if (!start || !/^sdk: *["']?(gradio|streamlit)/m.test(header) || posix.join(folder, file) !== path) return [];
        const at = { path, start: start.index, end: start.index + start[0].length };
        const message = 'is hosted by the Space that README.md sets up';
        return [{ kind: 'open-bind', at, subject: 'host', message, advice: 'Keep the Space private' }];
      }),
    );
}

/** LangGraph's server takes its graphs, and any check of callers, from its manifest. */
export function servesOpenGraphs(sources: Source[]): boolean {
  return sources.some(
    ({ path, text }) =>
      path.endsWith('/langgraph.json') && !/"auth"\s*:/.test(text) && modulesNamedIn(path, text, sources).length > 0,
  );
}

function modulesNamedIn(config: string, text: string, among: Source[]): RegExpExecArray[] {
  return [...text.matchAll(NAMES_MODULE)].filter(([, file = '']) =>
    among.some(({ path }) => path === posix.join(posix.dirname(config), file)),
  );
}

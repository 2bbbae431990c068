// A second web server that passes requests on to the agent's own, and imports none of its code.
import type { Hazard } from '../../../../rules/facts';
import type { Source } from '../../syntax/source';
import { authenticatesCallers } from './authentication';
import { isPosted, routesIn } from './web-routes';

const OPEN_BIND = /^[^#\n]{0,40}\b(?:app|uvicorn)\.run\([^()]{0,200}?(\bhost\s?=\s?["']0\.0\.0\.0["'])/m;
const POSTS_TO =
  /(?<!@)\b(?:requests|httpx|client|session)\.(?:post|stream)\([^()]{0,100}?(?:\}|:\d+|["'])(\/[\w/-]{1,80})["']/g;
const TAKES_MESSAGES = /chat|ask|query|agent|run|invoke|message|stream/;

export function mayBeProxy({ text }: Source): boolean {
  return OPEN_BIND.test(text) && text.search(POSTS_TO) >= 0;
}

/** `code` is the app's own. A proxy may pass a caller's credential on, so a check at either end counts. */
export function openProxies(beside: Source[], code: Source[]): Hazard[] {
  const candidates = beside.filter((each) => each.path.endsWith('.py') && !code.includes(each) && mayBeProxy(each));
  const routes = (candidates.length > 0 ? code : [])
    .flatMap(routesIn)
    .filter((route) => isPosted(route) && TAKES_MESSAGES.test(route.address));
  return candidates.flatMap(({ path, text }): Hazard[] => {
    const bind = OPEN_BIND.exec(text);
    const forwards = [...text.matchAll(POSTS_TO)].some(([, target]) =>
      routes.some(({ address }) => target?.endsWith(address)),
    );
    if (!bind || !forwards || authenticatesCallers([...code, { path, text }])) return [];
    const end = bind.index + bind[0].length;
    const at = { path, start: end - (bind[1] ?? '').length, end };
    return [{ kind: 'open-bind', at, subject: 'host', message: 'has a proxy that listens on every network interface' }];
  });
}

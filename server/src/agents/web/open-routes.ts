// In an app that authenticates some requests, a route to the agent that none of its checks covers.
import type { Note } from '../../../../rules/facts';
import type { Source } from '../../syntax/source';
import { descendants, lastName, type SyntaxNode } from '../../syntax/walk';
import { AUTHENTICATES } from './authentication';
import { CallsByName, RUNS_AGENT } from './calls-by-name';
import { codeAt, type Definition, definitionsIn, isRouteDecorator, routesIn, type WebRoute } from './web-routes';

/** Wider than the signs of authentication, since any doubt about a route leaves it unreported. */
const MAY_CHECK =
  /\b40[13]\b|_40[13]_|\b1008\b|POLICY_VIOLATION|\.close\((code ?= ?)?4\d{3}|compare_digest|\bPermission(Denied|Error)\b|\bcurrent_user\b|\b(request\.(state\.)?|g\.)user|\bcookies\b|\b(Cookie|Security)\(|\bHeader\(|redirect\w*\([^\n]{0,40}(login|sign)|(headers|query_params|args)(\.get\(|\[)[^\n]{0,40}(auth|token|key|secret|signature)|\b_?(verify|authenticate|authorize|require)\w*\(/i;
const ABOUT_CALLER =
  /\bsession\b|token(?!s?_?(count|limit|usage))|key\b|passw|secret|auth|log(ged|in)|\buser\b|allowed/i;
/** Whether the server has its own key says nothing of who is calling. */
const LACKS_SETTING = /^not ((settings|config)\.\w+|[A-Z\d_]+|os\.(getenv|environ\.get)\([^()]*\))$/;
const COVERS_MANY = /\bdependencies\s?=\s?(?!\[\])|\.dependencies\b|\bmiddlewares?\s?=|\.wsgi_app\s?=|\bBasicAuth\(/g;
const ADDS_MIDDLEWARE =
  /\.(?:add_middleware\(|middleware\([^()]*\)\(|(?<!@\w+\.)before_(?:app_)?request\()\s*([\w.]+)/g;
const STOCK_MIDDLEWARE = /^(CORS|GZip|HTTPSRedirect|TrustedHost|Session|SlowAPI|ProxyHeaders)Middleware$/;
const RUNS_FIRST = /^@?\w+\.(middleware|before_(app_)?request)\b/;
const LETS_THROUGH = /^return( None| await call_next\(\w+\))?$/;
const MOUNTED_UNDER = /\.(?:include_router|register_blueprint)\([^()]*prefix\s?=\s?([^,)]+)/g;
const MAKES_APP = /^[^=\n]+= ?(FastAPI|Flask|Quart)\(/;
/** What an agent's tools refuse comes too late to keep a caller from the agent. */
const HOLDS_TOOLS = /\btools\s?=/;
/** Decorators that limit a route's rate or trace it. */
const CHECKS_NO_CALLER = /^(limiter\.|tracer\.|(weave\.op|(\w+\.)?(observe|traceable|track|workflow|instrument))\b)/;
const MAX_CALLS_TO_RUN = 4;
const MAX_CALLS_TO_CHECK = 3;

/** `files` are those of one web app. */
export function openRouteIn(files: Source[]): Note | undefined {
  const calls = new CallsByName(files);
  const checks = (start: Definition): boolean => mayCheckCallers(start, calls);

  const added = files.flatMap((source) =>
    [...codeAt(source, { start: 0, end: Infinity }).matchAll(ADDS_MIDDLEWARE)]
      .map(([, path = '']) => path.split('.').at(-1) ?? '')
      .filter((name) => !STOCK_MIDDLEWARE.test(name))
      .map((name) => calls.named(name, source)),
  );
  if (added.some((definitions) => definitions.length === 0)) return undefined;
  const guards = [...added.flat(), ...files.flatMap(definitionsIn).filter(({ text }) => RUNS_FIRST.test(text))].filter(
    checks,
  );

  const runsAgent = (route: WebRoute): boolean =>
    calls
      .reach([route], MAX_CALLS_TO_RUN, ({ node }) => node.kind === 'function')
      .some(({ text }) => RUNS_AGENT.test(text));
  const open = files
    .flatMap(routesIn)
    .find(
      (route) =>
        guards.every((guard) => exempts(guard, fullAddressOf(route, files), calls)) &&
        !usesUnreadCheck(route, calls) &&
        runsAgent(route) &&
        !checks(route) &&
        !mayBeCoveredWithOthers(route, files),
    );
  return (
    open && {
      at: { path: open.source.path, ...open.node.nameRange },
      message: `'${open.name}' runs the agent, and none of the app's checks covers it`,
    }
  );
}

export function mayCheckCallers(start: Definition, calls: CallsByName): boolean {
  return (
    calls
      .reach(
        [start],
        MAX_CALLS_TO_CHECK,
        ({ node, text }) => node.kind !== 'assign' || !(MAKES_APP.test(text) || HOLDS_TOOLS.test(text)),
      )
      .some(({ text }) => AUTHENTICATES.test(text) || MAY_CHECK.test(text)) ||
    calls.reach([start], 1, ({ node }) => node.kind === 'function').some(turnsCallersAway)
  );
}

/** A branch that ends the request on a test of who is calling, whatever it answers. */
function turnsCallersAway({ source, node }: Definition): boolean {
  const ends = (body: SyntaxNode[]): boolean => body.some(({ kind }) => kind === 'return' || kind === 'raise');
  const isAboutCaller = (test: string): boolean => ABOUT_CALLER.test(test) && !LACKS_SETTING.test(test);
  return descendants([node]).some(
    (each) =>
      each.kind === 'if' && (ends(each.body) || ends(each.otherwise)) && isAboutCaller(codeAt(source, each.test)),
  );
}

/** A dependency of another route, or of another router with none below it, covers nothing else. */
function mayBeCoveredWithOthers(route: WebRoute, files: Source[]): boolean {
  const isOtherRouter = ({ source, name, text }: Definition): boolean =>
    /^[^=\n]+= ?APIRouter\(/.test(text) &&
    !(
      name === ownerOf(route) &&
      (source === route.source || !definitionsIn(route.source).some((each) => each.name === name))
    ) &&
    !files.some((file) => file.text.includes(`${name}.include_router(`));
  return files.some((source) => {
    const apart = [
      ...routesIn(source).flatMap(({ node, registration }) => (node === route.node ? [] : [registration])),
      ...definitionsIn(source)
        .filter(isOtherRouter)
        .map(({ node }) => node),
    ];
    return [...source.text.matchAll(COVERS_MANY)].some(
      ({ index }) => !apart.some(({ start, end }) => start <= index && index < end),
    );
  });
}

function ownerOf({ registration: { callee } }: WebRoute): string | undefined {
  return callee.kind === 'attribute' ? lastName(callee.object) : undefined;
}

/** Any other decorator, or a dependency from a library, may be a check. */
function usesUnreadCheck({ node, text, source }: WebRoute, calls: CallsByName): boolean {
  const isUnread = (name: string): boolean => calls.named(name, source).length === 0;
  return (
    node.decorators.some((each) => !isRouteDecorator(each) && !CHECKS_NO_CALLER.test(codeAt(source, each))) ||
    [...text.matchAll(/\bDepends\(\s*([\w.]*)/g)].some(([, name = '']) => isUnread(name)) ||
    node.parameters.some(({ annotation }) => /User|Auth|Principal/.test((annotation && lastName(annotation)) ?? ''))
  );
}

/** Unknown where the app mounts its routers under prefixes. */
function fullAddressOf(route: WebRoute, files: Source[]): string | undefined {
  const [{ source, address }, owner] = [route, ownerOf(route)];
  const made = definitionsIn(source).find(({ name }) => name === owner)?.text ?? '';
  const isRouter = !MAKES_APP.test(made);
  if (isRouter && files.some(({ text }) => text.search(MOUNTED_UNDER) >= 0)) return undefined;
  const prefix = made.includes('prefix') ? /prefix\s?=\s?["']([^"']*)["']/.exec(made)?.[1] : '';
  return prefix === undefined ? undefined : prefix + address;
}

/** Whether a guard hands on at once the requests whose path is in a list that holds this address. */
function exempts({ source, node }: Definition, address: string | undefined, calls: CallsByName): boolean {
  const nodes = descendants([node]);
  const valuesOf = (name: string): SyntaxNode[] => [
    ...nodes.filter((each) => each.kind === 'assign' && each.targets.some((target) => lastName(target) === name)),
    ...calls.named(name, source).flatMap((each) => (each.node.kind === 'assign' ? [each.node] : [])),
  ];
  return nodes.some((branch) => {
    if (address === undefined || branch.kind !== 'if' || !branch.body[0]) return false;
    const test = codeAt(source, branch.test);
    if (!LETS_THROUGH.test(codeAt(source, branch.body[0])) || /\b(not|and)\b|!=/.test(test)) return false;
    const listed = descendants([branch.test]).flatMap((each) => [each, ...descendants(valuesOf(lastName(each) ?? ''))]);
    return listed.some(
      (each) =>
        each.kind === 'literal' &&
        typeof each.value === 'string' &&
        (each.value === address ||
          (test.includes('startswith') && each.value.length > 1 && address.startsWith(each.value))),
    );
  });
}

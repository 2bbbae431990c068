// A web server that a tool starts gives files out. It brings text in only if its handler keeps some of a request.
import type { Leg } from '../../../rules/facts';
import { argumentAt } from '../python/arguments';
import { blankInstance, extendsNamed } from '../python/classes';
import type { Arguments, External, Site, Value } from '../python/values';
import { descendants, lastName, type SyntaxNode } from '../syntax/walk';
import { isAside, isInert } from './asides';
import { placeEffect } from './library-call';
import type { Runtime } from './runtime';

const SERVES =
  /^(socketserver|http\.server)\.(Threading)?(TCP|HTTP)Server(\.(__init__|serve_forever|handle_request))?$/;

export function noteStartedServer(runtime: Runtime, callee: External, args: Arguments, site: Site): void {
  if (!SERVES.test(callee.path)) return;
  const handler = callee.owner ? undefined : argumentAt(callee.calls[0]?.args ?? args, 1, 'RequestHandlerClass')?.value;
  const isOneWay = handler && !isAside(runtime) && keepsNothing(runtime, handler, site);
  const unknownLegs: Leg[] = isOneWay ? ['B', 'C'] : ['A', 'B', 'C'];
  runtime.observing.addEffect(placeEffect({ kind: 'service', does: 'starts a server', legs: [], unknownLegs }, site));
}

function keepsNothing(runtime: Runtime, handler: Value, site: Site): boolean {
  if (handler.kind === 'partial') return keepsNothing(runtime, handler.callee, site);
  if (handler.kind === 'external') return handler.path === 'http.server.SimpleHTTPRequestHandler';
  if (handler.kind !== 'class' || !extendsNamed(handler, /^(Simple|Base)HTTPRequestHandler$/)) return false;
  const { machine } = runtime;
  if (descendants(handler.lineage.map(({ definition }) => definition)).some(mayKeepUnseen)) return false;
  const methods = handler.lineage.flatMap(({ fields }) =>
    [...fields].flatMap(([name, { value }]) =>
      value.kind === 'function' && /^(do_|handle|log_|__init__$)/.test(name) ? [name] : [],
    ),
  );
  return isInert(runtime, site, () => () => {
    const instance = blankInstance(machine, handler, site);
    for (const name of methods) machine.callBlindly(machine.attribute(instance, name, site), site);
  });
}

/** What is left on the server, the class or a library's object is not followed, and a body is read to be used. */
function mayKeepUnseen(node: SyntaxNode): boolean {
  if (node.kind === 'assign') return node.targets.some((each) => 'object' in each && each.object.kind !== 'name');
  if (node.kind !== 'attribute') return false;
  if (node.name === 'server') return lastName(node.object) !== 'http';
  return /^(rfile|set|set_\w+|write\w*)$/.test(node.name) && lastName(node.object) !== 'wfile';
}

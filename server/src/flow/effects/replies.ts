// Requests whose reply brings in nothing that a third party wrote.
import { lastSegment } from '../../python/values';
import { descendants, nodesAround, type SyntaxNode } from '../../syntax/walk';
import type { EffectDraft, LibraryCall } from '../library-call';

/** Calls that hand the reply back and do nothing else with it. */
const RETURNS_REPLY = /^(get|head|post|request|urlopen)$/;
const STATUS = /^(status|status_code|code|getcode|ok|is_success|is_error|reason|elapsed|close)$/;
/** A server fills these with a time or a number. */
const FIGURE_HEADER = /^(date|last-modified|expires|age|content-length|retry-after)$/i;
/** How a handler reaches the body through the exception. */
const BODY_OF_ERROR = /^(response|read|fp)$/;
const OWN_ACCOUNT = /^(\/(rest|api))*(\/v?\d[\d.]*)?\/(user|(users\/@?)?me|myself|whoami)\/?$/;

export function narrowedByReply(call: LibraryCall, draft: EffectDraft): EffectDraft {
  const isRead = draft.resource !== undefined && !draft.unknownLegs?.includes('C');
  const isOwnAccount = draft.rights === 'credential' && isRead && OWN_ACCOUNT.test(draft.target ?? '');
  if (!isOwnAccount) return withoutUnreadReply(call, draft);
  return { ...draft, does: draft.does.replace('reads', 'reads its own account'), legs: ['B'], unknownLegs: [] };
}

/** Takes leg A from a request whose reply is never read. Its other legs stay. */
function withoutUnreadReply(call: LibraryCall, draft: EffectDraft): EffectDraft {
  const isBrowser = call.callee.path.startsWith('webbrowser.');
  // A host that the developer did not pick can put any text in any header.
  const trustsHeaders = !draft.steered && draft.system !== 'the web';
  if (
    ![...draft.legs, ...(draft.unknownLegs ?? [])].includes('A') ||
    !(isBrowser || takesOnlyStatus(call, trustsHeaders))
  )
    return draft;
  return {
    ...draft,
    does: isBrowser
      ? draft.does.replace(/^fetches/, 'opens').replace(/^reads from/, 'shows the user a page from')
      : draft.does.replace(/^reads from/, 'checks the status of'),
    legs: draft.legs.filter((leg) => leg !== 'A'),
    unknownLegs: draft.unknownLegs?.filter((leg) => leg !== 'A'),
    // Nothing comes back to be judged by its path.
    resource: undefined,
    target: undefined,
  };
}

export function takesOnlyStatus(call: LibraryCall, trustsHeaders = false): boolean {
  const body = call.machine.frame.running?.definition.body;
  if (!body || !RETURNS_REPLY.test(lastSegment(call.callee.path))) return false;
  // With http.client the reply is fetched by a later call, and a hook is handed it.
  if (call.callee.path.startsWith('http.client') || call.setting('hooks') || call.setting('event_hooks')) return false;
  const [request, user] = nodesAround(body, call.site)
    .filter(({ kind }) => kind !== 'await')
    .reverse();
  if (request?.kind !== 'call' || !user) return false;
  const nodes = descendants(body);
  if (nodes.some((node) => node.kind === 'attribute' && BODY_OF_ERROR.test(node.name))) return false;
  const ofStatus = new Set([...statusReadsIn(nodes), ...(trustsHeaders ? nodes.flatMap(figureHeaderRead) : [])]);
  if (user.kind === 'attribute') return ofStatus.has(user.object);
  const holder = holderOf(user, request);
  return holder?.kind === 'name' && usesOnlyStatus(nodes, holder.id, holder, ofStatus);
}

/** The target of `reply = request` or `with request as reply`. */
function holderOf(statement: SyntaxNode, request: SyntaxNode): SyntaxNode | undefined {
  if (statement.kind === 'assign') return statement.targets.length === 1 ? statement.targets[0] : undefined;
  return statement.kind === 'with' ? statement.items.find(({ value }) => value.end === request.end)?.target : undefined;
}

function usesOnlyStatus(nodes: SyntaxNode[], name: string, binding: SyntaxNode, ofStatus: Set<SyntaxNode>): boolean {
  return nodes.every((node) =>
    node.kind === 'global' || node.kind === 'nonlocal'
      ? !node.names.includes(name)
      : node.kind !== 'name' || node.id !== name || node === binding || ofStatus.has(node),
  );
}

/** The expressions of which only the status is taken. */
function statusReadsIn(nodes: SyntaxNode[]): Set<SyntaxNode> {
  return new Set(
    nodes.flatMap((node) => {
      if (node.kind === 'attribute') return STATUS.test(node.name) ? [node.object] : [];
      // httpx's raise_for_status returns the reply, so it counts only as a statement of its own.
      const callee = node.kind === 'expression' && node.value.kind === 'call' ? node.value.callee : undefined;
      return callee?.kind === 'attribute' && callee.name === 'raise_for_status' ? [callee.object] : [];
    }),
  );
}

/** The `reply` of `reply.headers['Date']` or `reply.headers.get('Date')`. */
function figureHeaderRead(node: SyntaxNode): SyntaxNode[] {
  const [headers, key] =
    node.kind === 'call' && node.callee.kind === 'attribute' && node.callee.name === 'get'
      ? [node.callee.object, node.args[0]?.value]
      : node.kind === 'subscript'
        ? [node.object, node.index]
        : [];
  const isFigure = key?.kind === 'literal' && FIGURE_HEADER.test(String(key.value));
  return isFigure && headers?.kind === 'attribute' && headers.name === 'headers' ? [headers.object] : [];
}

// Requests whose reply brings in nothing that a third party wrote.
import { lastSegment } from '../../python/values';
import { descendants, nodesAround, type SyntaxNode } from '../../syntax/walk';
import type { EffectDraft, LibraryCall } from '../library-call';

/** Calls that hand the reply back and do nothing else with it. */
const RETURNS_REPLY = /^(get|head|post|request|urlopen)$/;
const STATUS = /^(status|status_code|code|getcode|ok|is_success|is_error|reason|elapsed|close)$/;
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
  if (![...draft.legs, ...(draft.unknownLegs ?? [])].includes('A') || !(isBrowser || takesOnlyStatus(call)))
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

export function takesOnlyStatus(call: LibraryCall): boolean {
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
  if (user.kind === 'attribute') return statusReadsIn(nodes).has(user.object);
  const holder = holderOf(user, request);
  return holder?.kind === 'name' && usesOnlyStatus(nodes, holder.id, holder);
}

/** The target of `reply = request` or `with request as reply`. */
function holderOf(statement: SyntaxNode, request: SyntaxNode): SyntaxNode | undefined {
  if (statement.kind === 'assign') return statement.targets.length === 1 ? statement.targets[0] : undefined;
  return statement.kind === 'with' ? statement.items.find(({ value }) => value.end === request.end)?.target : undefined;
}

function usesOnlyStatus(nodes: SyntaxNode[], name: string, binding: SyntaxNode): boolean {
  const ofStatus = statusReadsIn(nodes);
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

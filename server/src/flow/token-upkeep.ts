// Writes by which a helper keeps an OAuth token fresh, for a tool that exists to do something else.
import { valuesOf } from '../python/arguments';
import type { Frame, Machine } from '../python/machine';
import { isChosen } from '../python/taint';
import type { Site } from '../python/values';
import type { Stmt } from '../syntax/ast';
import { contains, descendants, lastName, nodesAround, type SyntaxNode } from '../syntax/walk';
import { namesOfCallers, wordsIn } from './purposes';

const RENEWS = /^(refresh|renew|ensure|get)\b.* (tokens?|credentials|creds)( if (needed|expired))?$/;
const ABOUT_SIGN_IN = /token|cred|auth|(log|sign)_?(in|out)|connect|link|revoke/i;
const TOKEN_FIELD = /(access|refresh)_token$|token_expir/;

export function keepsTokenFresh(machine: Machine, at: Site): boolean {
  const [tool = '', ...helpers] = namesOfCallers(machine);
  if (helpers.length === 0 || ABOUT_SIGN_IN.test(tool)) return false;
  const { running, args } = machine.frame;
  const isGivenChosen = args !== undefined && valuesOf(args).some((value) => isChosen(value));
  return isRenewing(machine.frame) || (!isGivenChosen && savesTokenField(running?.definition.body ?? [], at));
}

function isRenewing({ running, caller }: Frame): boolean {
  if (!running || !caller) return false;
  const { name, body } = running.definition;
  return (RENEWS.test(wordsIn(name).join(' ')) && descendants(body).some(namesRefreshToken)) || isRenewing(caller);
}

function namesRefreshToken(node: SyntaxNode): boolean {
  return /refresh_token$/i.test(node.kind === 'literal' ? String(node.value) : (lastName(node) ?? ''));
}

/** `row.access_token = fresh`, or the `session.add(row)` of a function that sets no other kind of field. */
function savesTokenField(body: Stmt[], at: Site): boolean {
  const fields = descendants(body).flatMap((node) =>
    node.kind === 'assign'
      ? node.targets.flatMap((target) =>
          target.kind === 'attribute'
            ? [{ node, row: target.object, isToken: TOKEN_FIELD.test(target.name) && node.value?.kind !== 'literal' }]
            : [],
        )
      : [],
  );
  if (fields.length === 0 || !fields.every(({ isToken }) => isToken)) return false;
  const call = nodesAround(body, at).findLast((node) => node.kind === 'call');
  if (call?.kind !== 'call') return fields.some(({ node }) => contains(node, at));
  return (
    /^(add|merge|commit)$/.test(lastName(call.callee) ?? '') &&
    call.args.every(({ value }) => value.kind === 'name' && fields.some(({ row }) => lastName(row) === value.id))
  );
}

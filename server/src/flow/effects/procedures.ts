// Calls that name one of a remote server's tools, as a hand-written MCP client does.
import { hasOrigin, isChosen } from '../../python/taint';
import { literalsOf, optionsOf, stringsOf, type Value } from '../../python/values';
import type { EffectDraft } from '../library-call';
import { namesAnAction } from '../vocabulary';

const PLAIN_NAME = /^[\w.-]{1,60}$/;

/** What the tool's name adds to a call of which nothing else is known. */
export function relayedToolEffects(tool: Value | undefined, server: string): EffectDraft[] {
  if (!tool) return [];
  const common = { kind: 'service', system: server, confidence: 'medium' } as const;
  if (!literalsOf(tool) && (isChosen(tool) || hasOrigin(tool, 'read')))
    return [{ ...common, does: `can call any tool of ${server}`, legs: [], unknownLegs: ['C'], callsAnyTool: true }];
  const acting = stringsOf(tool).find((name) => PLAIN_NAME.test(name) && namesAnAction(name));
  return acting
    ? [{ ...common, does: `acts through the tool '${acting}' of ${server}`, legs: ['C'], basis: 'guess' }]
    : [];
}

/** The tools that a JSON-RPC body asks an MCP server to run. */
export function toolsCalledIn(body: Value | undefined): Value[] {
  const field = (value: Value | undefined, key: string): Value[] =>
    optionsOf(value).flatMap((option) => (option.kind === 'dict' && option.entries.get(key)?.value) || []);
  const isCall = field(body, 'method').flatMap(stringsOf).includes('tools/call');
  return isCall ? field(body, 'params').flatMap((params) => field(params, 'name')) : [];
}

// What code in a vendor's sandbox can reach, and commands there that only look.
import { truthOf } from '../../python/conditions';
import { pairsOf } from '../../python/containers';
import { type Arguments, literalsOf, optionsOf, type Value } from '../../python/values';
import { secretIn } from '../held-credentials';
import type { EffectDraft, LibraryCall } from '../library-call';
import { commandsIn, programOf } from './command-line';
import { environmentOf } from './executions';

const ENVIRONMENT = /^(envs?|env_vars)$/;
/** Connected accounts and lasting disks, whose contents the code does not show. */
const ATTACHED = /^(mcp|secrets|volumes|volume_mounts)$/;
const ONLY_LOOKS = /^(ls|cat|head|tail|wc|du|df|ps|free|echo|pwd|whoami|uname|which)$/;
const NESTS_OR_WRITES = /[`<>&]|\$\(/;

export function withSandboxContents(call: LibraryCall, draft: EffectDraft): EffectDraft {
  if (call.library.system !== 'a sandbox' || !draft.execution) return draft;
  const settings = [
    ...call.callee.calls.flatMap(({ args }) => keywordsIn(args)),
    ...['envs', 'env', 'secrets'].flatMap((name) => optionsOf(call.argument(name)).map((value) => ({ name, value }))),
  ].filter(({ value }) => truthOf(call.machine, value) !== false);
  const variables = settings
    .flatMap(({ name, value }) => (ENVIRONMENT.test(name) ? optionsOf(value) : []))
    .flatMap((each) => (each.kind === 'dict' ? pairsOf(each).map(({ slot }) => slot.value) : [each]));
  const mayHoldMore = settings.some(({ name }) => ATTACHED.test(name)) || variables.some((each) => !literalsOf(each));
  if (onlyLooks(call)) {
    const does = 'looks around a sandbox with a fixed command';
    return { kind: 'service', does, legs: [], unknownLegs: mayHoldMore ? ['A', 'B'] : ['A'] };
  }
  if (secretIn(...variables)) {
    const isWhole = settings.some(({ name, value }) => ENVIRONMENT.test(name) && environmentOf(value) === 'passed');
    return {
      ...draft,
      does: 'runs code in a sandbox that has a network and is given keys',
      legs: ['B', 'C'],
      execution: { ...draft.execution, environment: isWhole ? 'passed' : 'keys' },
    };
  }
  return mayHoldMore ? { ...draft, unknownLegs: ['A', 'B'] } : draft;
}

/** With those of an object of parameters that is passed in their place. */
function keywordsIn({ positional, keywords }: Arguments): { name: string; value: Value }[] {
  const nested = [...positional, ...keywords.values()]
    .flatMap(({ value }) => optionsOf(value))
    .flatMap((each) => (each.kind === 'external' ? [...(each.calls[0]?.args.keywords ?? [])] : []));
  return [...keywords, ...nested].map(([name, { value }]) => ({ name, value }));
}

function onlyLooks(call: LibraryCall): boolean {
  const line = call.argument('sandboxLine');
  const texts = line && literalsOf(line);
  if (!line || !texts || texts.some((text) => NESTS_OR_WRITES.test(String(text).replace(/&&|2>\/dev\/null/g, ''))))
    return false;
  const commands = commandsIn(call.machine, line, true, call.site);
  return commands.length > 0 && commands.every((command) => ONLY_LOOKS.test(programOf(command)));
}

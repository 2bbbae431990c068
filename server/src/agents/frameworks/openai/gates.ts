// What a tool's own settings and code do about approval.
import type { Gate } from '../../../../../rules/facts';
import { contextNames } from '../../../flow/flows';
import type { Observation } from '../../../flow/observation';
import { chosenByModel } from '../../../flow/parameters';
import type { Runtime } from '../../../flow/runtime';
import { makeArguments } from '../../../python/arguments';
import { watchForRaise } from '../../../python/branches';
import { agree, truthOf } from '../../../python/conditions';
import { subscript } from '../../../python/containers';
import { hasOrigin } from '../../../python/taint';
import { constant, DATA, type Instance, isNone, optionsOf, type Slot, type Value } from '../../../python/values';
import { fieldOf, type Member, membersOf } from '../../fields';
import { openDict, plainObject } from '../../tool-calls';
import { REFUSALS } from './approval-loops';
import { type Body, observe, withArguments } from './context';
import { hasFeature, SDK } from './model';

const STRONGEST_FIRST: Gate['kind'][] = ['blocked', 'human', 'unknown', 'conditional', 'broken', 'none'];

/** Gates in a row: a call must pass them all. */
export function strongest(gates: (Gate | undefined)[]): Gate | undefined {
  const given = gates.filter((gate) => gate !== undefined);
  const [first] = given.toSorted((a, b) => STRONGEST_FIRST.indexOf(a.kind) - STRONGEST_FIRST.indexOf(b.kind));
  const conditions = given.flatMap((gate) => gate.conditions ?? []);
  return first && conditions.length > 0 ? { ...first, conditions } : first;
}

/** What `needs_approval=` does: a constant, a predicate, or something that cannot be read. */
export function flagGate(runtime: Runtime, tool: Instance, version: string): Gate | undefined {
  const slot = fieldOf(tool, 'needs_approval');
  if (!slot)
    return tool.moreFields && { kind: 'unknown', why: 'its settings could not be read', at: tool.moreFields.site };
  const { machine } = runtime;
  const args = openDict(machine, chosenByModel('args'), slot.site);
  const gate = switchGate(runtime, slot, 'needs_approval', withArguments(machine, slot, args, DATA));
  return gate.kind === 'none' || hasFeature(version, 'approval')
    ? gate
    : { kind: 'unknown', why: `${SDK.title} ${version} has no needs_approval`, at: slot.site };
}

export function switchGate(runtime: Runtime, slot: Slot, name: string, predicate: Body): Gate {
  const { machine } = runtime;
  const at = slot.site;
  const isPredicate = optionsOf(slot.value).every(({ kind }) => kind === 'function');
  const { truth, isRead } = isPredicate
    ? observe(runtime, slot, predicate, ({ result, unresolved }) => ({
        truth: result && truthOf(machine, result),
        isRead: unresolved.length === 0,
      }))
    : { truth: truthOf(machine, slot.value), isRead: false };
  const on: Gate = { kind: 'human', why: `${name} is on`, at };
  // An object that is not a plain function is true, and yet may be a predicate.
  if (truth && (isPredicate || optionsOf(slot.value).every(({ kind }) => kind === 'constant'))) return on;
  if (truth === false)
    return { kind: 'none', why: isPredicate ? `its ${name} predicate never returns True` : `${name} is False`, at };
  return isRead
    ? { kind: 'conditional', why: `its ${name} predicate lets some calls through`, at }
    : { kind: 'unknown', why: `${name} is decided at run time`, at, whenOn: isPredicate ? undefined : on };
}

/** A callback such as `on_approval` answers in place of the app's loop. Undefined when there is none. */
export function callbackGate(runtime: Runtime, tool: Instance, name: string): Gate | undefined {
  const { machine } = runtime;
  const slot = fieldOf(tool, name);
  if (!slot || isNone(slot.value)) return undefined;
  const at = slot.site;
  const outcomes = REFUSALS.map((answer) =>
    observe(
      runtime,
      slot,
      withArguments(machine, slot, chosenByModel('call')),
      ({ result = DATA, prompts }) => ({
        prompts,
        approves: agree(
          optionsOf(result).map((option) =>
            truthOf(machine, option.kind === 'dict' ? subscript(machine, option, constant('approve'), at) : DATA),
          ),
        ),
      }),
      answer,
    ),
  );
  if (outcomes.every(({ approves }) => approves))
    return { kind: 'broken', why: `${name} approves every call`, at, remedy: `Ask a person there, or remove ${name}.` };
  const refusal = outcomes.find(({ approves }) => approves === false);
  if (refusal?.prompts) return { kind: 'human', why: `${name} asks first`, at };
  if (refusal) return { kind: 'blocked', why: `${name} refuses every call`, at };
  return outcomes.some(({ prompts }) => prompts)
    ? { kind: 'conditional', why: `${name} asks about some calls only`, at }
    : { kind: 'unknown', why: `${name} decides, and no person is seen to`, at };
}

/** For a body that puts a question to a person on the console. */
export function inBodyGate(runtime: Runtime, callee: Slot, body: Body): Gate {
  const at = callee.site;
  const read = ({ effects, unresolved, undecided }: Observation): Gate => {
    if (!effects.some(({ legs }) => legs.includes('C')))
      return unresolved.length > 0
        ? { kind: 'unknown', why: 'its body asks, but calls code that could not be read before the answer', at }
        : { kind: 'human', why: 'its body asks first', at };
    return undecided.some((test) => hasOrigin(test, 'model'))
      ? { kind: 'conditional', why: 'its body asks for some arguments only', at }
      : { kind: 'broken', why: 'its body asks, but acts after a refusal too', at };
  };
  return strongest(REFUSALS.map((answer) => observe(runtime, callee, body, read, answer))) as Gate;
}

/** `checksArguments` when it can refuse a call for what the model chose. */
export type GuardrailGate = Gate & { checksArguments?: boolean };

export function guardrailGates(runtime: Runtime, tool: Instance, name: string): GuardrailGate[] {
  return membersOf(runtime.machine, fieldOf(tool, 'tool_input_guardrails')).flatMap((member): GuardrailGate[] => {
    const gate = guardrailGate(runtime, member, name);
    if (!member.optional || gate.kind === 'none') return member.optional ? [] : [gate];
    return [
      { kind: 'unknown', why: 'its tool input guardrail is attached on some paths only', at: gate.at, whenOn: gate },
    ];
  });
}

function guardrailGate(runtime: Runtime, { value, site: at }: Member, toolName: string): GuardrailGate {
  const { machine } = runtime;
  const slot = value.kind === 'instance' ? fieldOf(value, 'guardrail_function') : undefined;
  const unread: Gate = { kind: 'unknown', why: 'its tool input guardrail could not be read', at };
  if (!slot) return unread;
  const body: Body = (context) => {
    (context as Instance).fields.set('tool_name', { value: constant(toolName), site: at });
    const args = makeArguments(at, [plainObject(machine, at, { context, agent: DATA })]);
    const [result, alwaysRaises] = watchForRaise(machine, () => machine.call(slot.value, args, at));
    return alwaysRaises ? plainObject(machine, at, { allows: constant(false) }) : result;
  };
  const allows = (result: Value = DATA): boolean | undefined =>
    agree(
      optionsOf(result).map((option) =>
        truthOf(machine, (option.kind === 'instance' && fieldOf(option, 'allows')?.value) || DATA),
      ),
    );
  const read = ({ result, prompts, unresolved, undecided, raises }: Observation): GuardrailGate => {
    if (allows(result) === false)
      return prompts
        ? { kind: 'human', why: 'its tool input guardrail asks first', at }
        : { kind: 'blocked', why: 'its tool input guardrail refuses every call', at };
    if (unresolved.length > 0) return unread;
    if (allows(result) && !raises) return { kind: 'none', why: 'its tool input guardrail refuses nothing', at };
    if (prompts) return { kind: 'conditional', why: 'its tool input guardrail asks about some calls only', at };
    return {
      kind: 'none',
      why: 'its tool input guardrail checks calls, but asks no one',
      checksCalls: true,
      at,
      conditions: contextNames(undecided),
      checksArguments: undecided.some((test) => hasOrigin(test, 'model')),
    };
  };
  return strongest(REFUSALS.map((answer) => observe(runtime, slot, body, read, answer))) ?? unread;
}

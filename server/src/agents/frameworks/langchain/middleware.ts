// What an agent's middleware does to a call of each tool.
import type { Effect } from '../../../../../rules/facts';
import { matchesGlob } from '../../../flow/catalog';
import { contextNames } from '../../../flow/flows';
import type { Runtime } from '../../../flow/runtime';
import { makeArguments } from '../../../python/arguments';
import { truthOf } from '../../../python/conditions';
import { mapOptions } from '../../../python/join';
import {
  constant,
  DATA,
  external,
  type Instance,
  isNone,
  optionsOf,
  type Single,
  type Site,
  type Slot,
  type Value,
} from '../../../python/values';
import { fieldOf, type Member } from '../../fields';
import { keptByHook, readByHooksOf } from '../../inputs/hook-reads';
import { sentByHook, sentByHooksOf } from '../../outlets';
import { labelAt } from '../../naming';
import { plainObject } from '../../tool-calls';
import { callAsNode, runtimeObject, STATE, toolCall } from './context';
import { defines, hasRole, isA } from './objects';
import { type GraphGate, questionGate } from './questions';
import { inTrial, Session, watch } from './session';
import type { GraphTool } from './tools';

export const HANDLER = 'langgraph.prebuilt.ToolCallHandler';
const OTHER_HOOKS = ['before_agent', 'before_model', 'after_model', 'after_agent'];
const WRAPPERS = ['wrap_tool_call', 'wrap_model_call'];
const LIBRARIES = /^(langchain|langchain_(anthropic|openai|aws)|deepagents)\./;

export interface Hook {
  name: string;
  callee: Value;
  site: Site;
}

/** The developer's code for these hooks, in a decorated function or a subclass. */
export function hooksOf({ machine, sources }: Runtime, { value, site }: Member, names: string[]): Hook[] {
  if (!hasRole(value, 'middleware')) return [];
  const func = value.of ? undefined : fieldOf(value, 'func')?.value;
  if (func) return names.includes(value.writtenAs ?? '') ? [{ name: labelAt(sources, site), callee: func, site }] : [];
  return names
    .flatMap((name) => [name, `a${name}`])
    .filter((name) => defines(value, name))
    .map((name) => ({ name: value.of?.definition.name ?? name, callee: machine.attribute(value, name, site), site }));
}

/** The entry of `interrupt_on` for this tool. Undefined if it has none. */
export function interruptGate({ machine }: Runtime, table: Slot, tool: GraphTool): GraphGate | undefined {
  const unread: GraphGate = { kind: 'unknown', why: 'interrupt_on is decided at run time', at: table.site };
  const gateFor = (option: Single, name: string): GraphGate | undefined => {
    if (option.kind !== 'dict') return isNone(option) ? undefined : unread;
    const entry = option.entries.get(name);
    const isNamedLoosely =
      name.includes('*') && [...option.entries.keys()].some((key) => matchesGlob(name, String(key)));
    if (!entry) return option.rest.length > 0 || isNamedLoosely ? unread : undefined;
    const { value, site: at, optional } = entry;
    if (value.kind === 'dict' && value.entries.has('when'))
      return { kind: 'conditional', why: "its interrupt_on entry has a 'when' predicate", at };
    const decisions =
      value.kind === 'dict'
        ? (value.entries.get('allowed_decisions')?.value ?? (value.rest.length > 0 ? DATA : constant(false)))
        : value;
    const asks = truthOf(machine, decisions);
    if (asks === undefined || optional) return unread;
    if (asks) return { kind: 'human', why: 'interrupt_on names it', at, pauses: true };
    return value.kind === 'dict'
      ? {
          kind: 'broken',
          why: 'its interrupt_on entry has no allowed_decisions, so LangChain drops it',
          at,
          remedy: 'Make the entry True, or list its allowed_decisions.',
        }
      : { kind: 'none', why: 'its interrupt_on entry is False', at };
  };
  const acting = tool.operations.filter(({ acts }) => acts);
  const gates = (acting.length > 0 ? acting : tool.operations).map(({ name }) => {
    const [first, ...others] = optionsOf(table.value).map((option) => gateFor(option, name));
    return others.every((other) => other?.kind === first?.kind) ? first : unread;
  });
  const keyedByFunction = optionsOf(table.value).flatMap(
    (option) => (option.kind === 'dict' && option.entries.get(tool.functionName ?? '')) || [],
  )[0];
  if (gates.every((gate) => !gate))
    return (
      keyedByFunction && {
        kind: 'broken',
        why: `interrupt_on names '${tool.functionName ?? ''}', but the model calls it '${tool.name}'`,
        at: keyedByFunction.site,
        remedy: 'Use that name as the key.',
      }
    );
  if (gates.every((gate) => gate?.kind === gates[0]?.kind)) return gates[0];
  const isOpen = gates.some((gate) => !gate || gate.kind === 'none' || gate.kind === 'broken');
  return isOpen
    ? { kind: 'conditional', why: 'interrupt_on names only some of its tools that act', at: table.site }
    : unread;
}

/** Runs a `wrap_tool_call` hook for one tool, and sees whether it calls its handler. */
export function wrapperGate(
  runtime: Runtime,
  { name, callee, site }: Hook,
  toolName: string | undefined,
): GraphGate | undefined {
  const { machine } = runtime;
  const run = (): Value => {
    const tool = plainObject(machine, site, { name: toolName ? constant(toolName) : DATA }, 'langchain_core.ToolInfo');
    const fields = {
      tool_call: toolCall(machine, site, toolName),
      tool,
      state: STATE,
      runtime: runtimeObject(machine, site),
    };
    const request = plainObject(machine, site, fields, 'langgraph.prebuilt.ToolCallRequest');
    return machine.call(callee, makeArguments(site, [request, external(HANDLER)]), site);
  };
  const session = new Session(toolName);
  const { unresolved, undecided } = inTrial(runtime, site, () => watch(runtime, session, site, run));
  const description = `the middleware '${name}'`;
  const asked = questionGate(
    runtime,
    { description, site, toolName, run, acts: (_, { callsHandler }) => callsHandler },
    session.questions,
  );
  if (asked) return asked;
  if (!session.callsHandler)
    return unresolved.length > 0 || session.dispatched.length > 0 || !toolName
      ? { kind: 'unknown', why: `${description} could not be read to its end`, at: site }
      : { kind: 'blocked', why: `${description} never calls its handler for it`, at: site };
  const conditions = contextNames(undecided);
  return conditions.length > 0
    ? { kind: 'none', why: `${description} checks calls but asks nobody`, at: site, conditions, checksCalls: true }
    : undefined;
}

/** What the hooks around the model do: what they read, and whether one asks after the model has chosen. */
export function readModelHooks(
  runtime: Runtime,
  middleware: Member[],
  given: Hook[],
): { effects: Effect[]; gate?: GraphGate } {
  const { machine } = runtime;
  const runs = [...given, ...middleware.flatMap((member) => hooksOf(runtime, member, OTHER_HOOKS))].map((hook) => {
    const session = new Session();
    const run = (): Value =>
      mapOptions(hook.callee, (callee) => callAsNode(machine, callee, undefined, new Map(), hook.site));
    return {
      hook,
      session,
      observation: inTrial(runtime, hook.site, () => watch(runtime, session, hook.site, run)),
    };
  });
  const wrappers = middleware.flatMap((member) => hooksOf(runtime, member, WRAPPERS)).map(({ callee }) => callee);
  const asker = runs.find(({ session }) => session.questions.length > 0)?.hook;
  const stranger = middleware.find(({ value }) => !isKnown(value));
  return {
    // What a hook stores is the app's own doing, not the model's.
    effects: [
      ...runs.flatMap(({ observation }) => [
        ...observation.effects.filter(({ legs }) => !legs.includes('C')),
        ...sentByHook(observation),
        ...keptByHook(observation),
      ]),
      ...sentByHooksOf(runtime, wrappers),
      ...readByHooksOf(runtime, wrappers),
    ],
    gate: asker
      ? {
          kind: 'unknown',
          why: `the hook '${asker.name}' asks, and which calls it holds could not be followed`,
          at: asker.site,
        }
      : stranger && { kind: 'unknown', why: 'some of its middleware could not be read', at: stranger.site },
  };
}

export function isKnown(middleware: Single): boolean {
  if (middleware.kind === 'external') return LIBRARIES.test(middleware.path);
  if (middleware.kind !== 'instance') return false;
  if (isA(middleware, 'HumanInTheLoopMiddleware')) return !overridesApproval(middleware);
  return hasRole(middleware, 'middleware') || (middleware.of?.foreignBases.some(isKnown) ?? false);
}

export function overridesApproval(middleware: Instance): boolean {
  return defines(middleware, 'after_model') || defines(middleware, 'aafter_model');
}

export function wrappersOf(toolNode: Single): Hook[] {
  const slots =
    toolNode.kind === 'instance' && isA(toolNode, 'ToolNode')
      ? ['wrap_tool_call', 'awrap_tool_call'].flatMap((name) => fieldOf(toolNode, name) ?? [])
      : [];
  return slots.flatMap(({ value, site }) =>
    optionsOf(value).flatMap((callee) =>
      callee.kind === 'function' ? [{ name: callee.definition.name, callee, site }] : [],
    ),
  );
}

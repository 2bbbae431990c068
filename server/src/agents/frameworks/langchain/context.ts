// What LangGraph hands to tools, nodes and hooks.
import { annotatedTypes, chosenByModel, visibleParameters, validatedArgument } from '../../../flow/parameters';
import { makeArguments } from '../../../python/arguments';
import { declaredNames, extendsNamed } from '../../../python/classes';
import { partOf } from '../../../python/containers';
import { fieldAnnotations } from '../../../python/classes';
import { withDeclaredType } from '../../../python/declared-types';
import { join, mapOptions } from '../../../python/join';
import type { Machine } from '../../../python/machine';
import { taintOf } from '../../../python/taint';
import {
  type ClassValue,
  type Dict,
  constant,
  DATA,
  type Data,
  data,
  external,
  type FunctionValue,
  type Instance,
  lastSegment,
  optionsOf,
  type Site,
  type Slot,
  type Value,
} from '../../../python/values';
import type { Parameter } from '../../../syntax/ast';
import { descendants, lastName, type SyntaxNode } from '../../../syntax/walk';
import { instancesIn } from '../../fields';
import { type Inject, plainObject } from '../../tool-calls';
import { closingMessage } from './messages';

export const STATE = data([{ kind: 'state', name: 'state' }]);
export const STORE = external('langgraph.store.base.BaseStore');
export const CONTEXT: Data = { kind: 'data', taint: [{ kind: 'context', name: 'context' }], opaque: true };
const CALL_ARGUMENTS = chosenByModel('tool_call');
const CALLED_NAME = chosenByModel('tool_name');

/** The keys that earlier nodes have set on the way here. */
export type Updates = ReadonlyMap<string, Slot>;

export function comesFromToolCall(value: Value): boolean {
  return taintOf(value).some((origin) => (origin.root ?? origin) === CALL_ARGUMENTS.taint[0]);
}

export function toolCall(machine: Machine, site: Site, name: string | undefined): Value {
  const fields = { name: name ? constant(name) : CALLED_NAME, args: CALL_ARGUMENTS, id: DATA, type: DATA };
  return machine.heap.dict(Object.entries(fields).map(([key, value]) => [key, { value, site }]));
}

/** The calls that stand before and after the one under test: none, any, or one each to the named tool. */
export type Neighbours = boolean | string;

/** A model's reply that calls the named tool, or any tools. */
export function reply(
  machine: Machine,
  site: Site,
  toolName: string | undefined,
  content: Value,
  neighbours: Neighbours = false,
): Value {
  const call = (name?: string): Slot => ({ value: toolCall(machine, site, name), site, repeated: !name });
  const other = typeof neighbours === 'string' ? neighbours : undefined;
  const calls = machine.heap.list('list', neighbours ? [call(other), call(toolName), call(other)] : [call(toolName)]);
  return plainObject(machine, site, { tool_calls: calls, content, type: DATA }, 'langchain_core.AIMessage');
}

export function config(machine: Machine, site: Site): Value {
  const rest = [{ key: DATA, slot: { value: DATA, site } }];
  return machine.heap.dict([['configurable', { value: CONTEXT, site }]], rest);
}

/** For `ToolRuntime[Context]` and `Runtime[Context]`: the objects that the class declares, with its data left open. */
function declaredContext(machine: Machine, callee: FunctionValue, { annotation }: Parameter, site: Site): Value {
  if (annotation?.kind !== 'subscript') return CONTEXT;
  const named = annotation.index.kind === 'collection' ? annotation.index.items[0] : annotation.index;
  const [declared] = instancesIn(machine.valueOfType(named, (callee.wraps ?? callee).scope, CONTEXT));
  const fields = (declared?.of ? declaredNames(declared.of) : []).map((name): [string, Value] => {
    const value = machine.attribute(declared as Instance, name, site);
    const objects = optionsOf(value).filter((each) => each.kind === 'instance' && each.of?.fields.has('__init__'));
    return [name, objects.length > 0 ? join(objects) : partOf(CONTEXT, constant(name))];
  });
  if (fields.every(([, { kind }]) => kind === 'data')) return CONTEXT;
  return { ...plainObject(machine, site, Object.fromEntries(fields)), of: declared?.of };
}

/** The objects that the state's class declares, such as a client. Its other fields are data. */
function objectsInState(machine: Machine, schema: ClassValue | undefined, site: Site): Map<string, Slot> {
  const objects = new Map<string, Slot>();
  for (const [name, { annotation, scope }] of schema ? fieldAnnotations(schema) : []) {
    const value = withDeclaredType(machine, partOf(STATE, constant(name)), annotation, scope);
    if (value.kind !== 'data') objects.set(name, { value, site });
  }
  return objects;
}

function schemaOf(machine: Machine, callee: FunctionValue, parameter: Parameter | undefined): ClassValue | undefined {
  return parameter && annotatedTypes(machine, callee, parameter).find((type) => type.kind === 'class');
}

function injectedState(machine: Machine, schema: ClassValue | undefined, site: Site): Value {
  const objects = objectsInState(machine, schema, site);
  if (!schema || objects.size === 0) return STATE;
  if (extendsNamed(schema, /^(TypedDict|\w*State)$/))
    return machine.heap.dict(objects, [{ key: STATE, slot: { value: STATE, site } }]);
  const fields = declaredNames(schema).map((name): [string, Value] => [
    name,
    objects.get(name)?.value ?? partOf(STATE, constant(name)),
  ]);
  return { ...plainObject(machine, site, Object.fromEntries(fields)), of: schema, moreFields: { value: STATE, site } };
}

/** For `ToolRuntime[Context, State]`. */
function declaredState(machine: Machine, callee: FunctionValue, parameter: Parameter, site: Site): Value {
  const { annotation } = parameter;
  if (annotation?.kind !== 'subscript' || annotation.index.kind !== 'collection') return STATE;
  return injectedState(
    machine,
    schemaOf(machine, callee, { ...parameter, annotation: annotation.index.items[1] }),
    site,
  );
}

export function runtimeObject(machine: Machine, site: Site, context: Value = CONTEXT, state: Value = STATE): Value {
  const fields = { state, context, store: STORE, config: config(machine, site), tool_call_id: DATA };
  return plainObject(machine, site, fields, 'langgraph.runtime.Runtime');
}

/** An attribute that the framework's runtime does not have, or one of its tools. It may be any object. */
export function isAddedToRuntime(path: string): boolean {
  return /^langgraph\.runtime\.Runtime\.(?!(stream_writer|previous|merge|override|execution_info|server_info)\b)/.test(
    path,
  );
}

/** The key in `state["key"].append(...)`. It needs a list of its own, since plain data keeps nothing that is added. */
function listGrownBy(node: SyntaxNode, state: string | undefined): string | undefined {
  if (node.kind !== 'attribute' || !/^(append|extend)$/.test(node.name)) return undefined;
  const list = node.object;
  if (
    (list.kind !== 'attribute' && list.kind !== 'subscript') ||
    list.object.kind !== 'name' ||
    list.object.id !== state
  )
    return undefined;
  if (list.kind === 'attribute') return list.name;
  return list.index.kind === 'literal' ? String(list.index.value) : undefined;
}

const DUMPS_RECORD = /^(model_dump|dict)$/;

/** The state as `reader` expects it: a dict, an object, or a bare list of messages. */
function stateFor(
  machine: Machine,
  reader: FunctionValue,
  toolName: string | undefined,
  updates: Updates,
  site: Site,
  neighbours: Neighbours = false,
): Value {
  const own = visibleParameters(reader)[0]?.name;
  const nodes = descendants((reader.wraps ?? reader).definition.body);
  const attributes = nodes.flatMap((node) =>
    node.kind === 'attribute' && node.object.kind === 'name' && node.object.id === own ? [node.name] : [],
  );
  const message = reply(machine, site, toolName, data([{ kind: 'state', name: 'state.messages' }]), neighbours);
  const history = (key: string): Value => {
    const closing = closingMessage(machine, updates.get(key));
    return machine.heap.list('list', [{ value: message, site, repeated: !toolName }, ...(closing ? [closing] : [])]);
  };
  const keys = [...attributes, ...nodes.flatMap((node) => (node.kind === 'literal' ? [String(node.value)] : []))];
  const schema = schemaOf(machine, reader, visibleParameters(reader)[0]);
  const slots = new Map([...objectsInState(machine, schema, site), ...updates]);
  for (const key of nodes.flatMap((node) => listGrownBy(node, own) ?? []).filter((each) => !slots.has(each))) {
    const earlier = { value: partOf(STATE, constant(key)), site, repeated: true };
    slots.set(key, { value: machine.heap.list('list', [earlier]), site });
  }
  for (const key of ['messages', ...keys.filter((each) => /^\w*messages$/.test(each))])
    slots.set(key, { value: history(key), site });
  const fields = attributes.filter((name) => !/^(get|items|keys|values|copy|update|pop|setdefault)$/.test(name));
  const whole = (): Dict => machine.heap.dict(slots, [{ key: STATE, slot: { value: STATE, site } }]);
  if (fields.length === 0) return whole();
  const isMethod = (name: string): boolean =>
    schema?.lineage.some((type) => type.fields.get(name)?.value.kind === 'function') ?? false;
  // The state's own methods may read any of its fields.
  const of = fields.some(isMethod) ? schema : undefined;
  const names = [...fields.filter((name) => !isMethod(name)), ...(of ? declaredNames(of) : [])];
  const member = (name: string): Value =>
    DUMPS_RECORD.test(name)
      ? { kind: 'method', receiver: whole(), name: 'copy' }
      : data([{ kind: 'state', name: `state.${name}` }]);
  const values = names.map((name): [string, Value] => [name, slots.get(name)?.value ?? member(name)]);
  return { ...plainObject(machine, site, Object.fromEntries(values)), of, moreFields: { value: STATE, site } };
}

/** Calls a node or a router as the graph does: state first, and the rest by name. */
export function callAsNode(
  machine: Machine,
  callee: Value,
  toolName: string | undefined,
  updates: Updates,
  site: Site,
  neighbours: Neighbours = false,
): Value {
  return mapOptions(callee, (option) => {
    const target = option.kind === 'instance' && !option.symbol ? machine.attribute(option, '__call__', site) : option;
    if (target.kind !== 'function') return machine.call(target, makeArguments(site, [STATE]), site);
    const asked = visibleParameters(target).find(({ name }) => name === 'runtime');
    const supplied: Record<string, Value> = {
      config: config(machine, site),
      runtime: runtimeObject(machine, site, asked && declaredContext(machine, target, asked, site)),
      store: STORE,
      writer: external('langgraph.types.StreamWriter'),
    };
    const keywords = visibleParameters(target)
      .slice(1)
      .flatMap(({ name }): [string, Value][] => (supplied[name] ? [[name, supplied[name]]] : []));
    return machine.call(
      target,
      makeArguments(site, [stateFor(machine, target, toolName, updates, site, neighbours)], keywords),
      site,
    );
  });
}

/**
 * A bare `InjectedToolArg` only hides a parameter: a value that the model sends for it still arrives. It is the
 * app's own only where the app's code makes the call.
 */
export function injector(machine: Machine, site: Site, isCalledByApp: boolean): Inject {
  return (callee, parameter) => {
    const types = typeNames(machine, callee, parameter);
    if (types.includes('ToolRuntime') || parameter.name === 'runtime')
      return runtimeObject(
        machine,
        site,
        declaredContext(machine, callee, parameter, site),
        declaredState(machine, callee, parameter, site),
      );
    if (types.includes('RunnableConfig')) return config(machine, site);
    if (types.includes('InjectedState')) return injectedState(machine, schemaOf(machine, callee, parameter), site);
    if (types.includes('InjectedStore') || types.includes('BaseStore')) return STORE;
    if (['run_manager', 'callbacks'].includes(parameter.name)) return external('langchain_core.callbacks.Manager');
    if (types.includes('InjectedToolCallId')) return DATA;
    return isCalledByApp && types.includes('InjectedToolArg') ? CONTEXT : validatedArgument(machine, callee, parameter);
  };
}

function typeNames(machine: Machine, callee: FunctionValue, parameter: Parameter): string[] {
  return [
    ...descendants(parameter.annotation ? [parameter.annotation] : []).flatMap((node) => lastName(node) ?? []),
    ...annotatedTypes(machine, callee, parameter).flatMap((type) =>
      type.kind === 'external' ? [lastSegment(type.path)] : [],
    ),
  ];
}

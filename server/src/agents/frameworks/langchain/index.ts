import { type FrameworkSymbol, symbolAt, symbolsWithRole } from '../../../flow/catalog';
import type { Runtime } from '../../../flow/runtime';
import { chatModelFrom } from '../../../flow/stand-ins';
import { argumentAt, makeArguments, valuesOf } from '../../../python/arguments';
import { update } from '../../../python/containers';
import { handOver } from '../../../python/handed-objects';
import { join } from '../../../python/join';
import type { Machine } from '../../../python/machine';
import {
  type Arguments,
  constant,
  DATA,
  data,
  type External,
  external,
  type Instance,
  lastSegment,
  NONE,
  type Site,
  unknown,
  type Value,
} from '../../../python/values';
import type { Adapter } from '../../adapter';
import { textAt } from '../../fields';
import { readApps } from './app';
import { callBuilder } from './builder';
import { asRunnable, compose, pipe, runChain } from './chains';
import { composioActions } from './composio';
import { comesFromToolCall, config, CONTEXT, isAddedToRuntime, runtimeObject, STORE } from './context';
import { callMcpTool, connectServer, loadTools, namesOf, serversOf } from './mcp';
import { HANDLER } from './middleware';
import { callOnRequest } from './model-requests';
import { callModel, noteHandLoop } from './models';
import { promptsIn } from './node-prompts';
import { entriesAt, FRAMEWORKS, hasRole, isA, isTool, make, ownSymbol, PACKAGES, RUN_METHOD } from './objects';
import { runOwnMethod } from './own-runnables';
import { copyTool } from './rebuilt-tools';
import { initWrapper } from './request-wrappers';
import { notesSessionCall, notesWrappedCall } from './rewrapped-mcp';
import { ask, holdsAnswer, sessionOf, TOOL_RESULT } from './session';
import { bodyOf, builtInTool, functionTool, invokeTool, runModelled, suppliedTools, toolsOfKit } from './tool-objects';
import { wrappedAgent } from './wrappers';

/** These return the same runnable with other settings. */
const REBINDS = /^(with_(config|fallbacks|retry|types|listeners)|bind)$/;
const FACTORY_METHOD = /^from_(agent_and_tools|browser|llm|api_key|search_kwargs|\w+_api_wrapper)$/;

export const langchain: Adapter = {
  frameworks: FRAMEWORKS,
  intercept,
  builderNames: [
    ...symbolsWithRole('graph', 'graph-builder').flatMap(({ names }) => names),
    ...['from_agent_and_tools', 'add_node', 'bind_tools', 'invoke', 'ainvoke', 'stream', 'astream', 'astream_events'],
    // Too many things have a `compile`; these keywords single out a graph's.
    ...['checkpointer', 'interrupt_before'],
  ],
  configReferences: () => undefined,
  loadConfig: () => undefined,
  readApps,
  servesAgents: () => false,
};

function intercept(runtime: Runtime, callee: External, args: Arguments, site: Site): Value | undefined {
  const { owner, path } = callee;
  if (path === 'operator.or_') return pipe(runtime, args, site);
  const actions = composioActions(callee, args);
  if (actions) return runtime.machine.heap.list('list', suppliedTools(runtime, 'ComposioTools', actions, site));
  const model = owner ? undefined : chatModelFrom(path);
  if (model) return model;
  const session = sessionOf(runtime);
  session?.prompts.push(...promptsIn(callee, args));
  if (session && path.endsWith('.call_tool') && notesSessionCall(runtime, callee, args))
    return ((session.callsWrapped = true), data([TOOL_RESULT]));
  if (!PACKAGES.test(path))
    return path.includes('.bind_tools')
      ? callModel(runtime, callee, args, site)
      : wrappedAgent(runtime, callee, args, site);
  if (isAddedToRuntime(path))
    return runtime.machine.call(unknown('what other code puts on the runtime could not be followed', site), args, site);
  const onEngine = /\.SQLDatabase(?:\.from_\w+)?\._engine(\..+)$/.exec(path)?.[1];
  if (onEngine) return runtime.machine.call({ ...callee, path: `sqlalchemy.create_engine${onEngine}` }, args, site);
  if (/^(pipe|assign)$/.test(lastSegment(path)) || /\.Runnable(Sequence|Parallel|Map|Branch)$/.test(path)) {
    const receiver =
      owner ?? (callee.calls.length > 0 ? { ...callee, path: path.slice(0, path.lastIndexOf('.')) } : undefined);
    return compose(runtime, lastSegment(path), args, site, receiver);
  }
  // Calling a legacy chain runs it.
  if (/\.chains\./.test(path) && callee.calls.at(-1)?.path === path)
    return runtime.machine.call(runtime.machine.attribute(callee, 'invoke', site), args, site);
  if (owner && ownSymbol(owner)) return callMethod(runtime, owner, lastSegment(path), args, site);
  return (
    initWrapper(runtime.machine, callee, args) ??
    runOwnMethod(runtime.machine, callee, args, site) ??
    callOnRequest(runtime, callee, args, site) ??
    callModel(runtime, callee, args, site) ??
    callFunction(runtime, path, args, site)
  );
}

function callFunction(runtime: Runtime, path: string, args: Arguments, site: Site): Value | undefined {
  const { machine } = runtime;
  const session = sessionOf(runtime);
  const name = lastSegment(path);
  const symbol = symbolAt(path);
  const list = (values: Value[]): Value =>
    machine.heap.list(
      'list',
      values.map((value) => ({ value, site })),
    );
  if (path === HANDLER && session) return ((session.callsHandler = true), DATA);
  if (symbol?.role === 'built-in') return builtInTool(runtime, symbol, args, site);
  if (symbol?.name === 'tool' || /Tool\.from_function$/.test(path)) return functionTool(runtime, args, site);
  if (symbol?.name === 'load_tools')
    return machine.heap.list('list', toolsOfKit(runtime, runtime.construct(symbol, args, site), site));
  if (/^langgraph\.store\..*\.a?put$/.test(path))
    session?.saves.push({ namespace: argumentAt(args, 0, 'namespace')?.value ?? DATA, site });
  const made = FACTORY_METHOD.test(name) ? symbolAt(path.slice(0, -name.length - 1)) : undefined;
  if (made)
    return made.role === 'built-in' ? builtInTool(runtime, made, args, site) : runtime.construct(made, args, site);
  switch (name) {
    case 'interrupt':
      return session ? ask(runtime, session, site, true) : DATA;
    case 'load_mcp_tools':
      return list(loadTools(runtime, args, site));
    case 'RunnableConfig':
    case 'InterruptOnConfig':
      return machine.heap.dict(args.keywords, args.moreKeywords && [{ key: DATA, slot: args.moreKeywords }]);
    case 'RunnableLambda':
    case 'RunnableWithMessageHistory':
    case 'chain':
      return asRunnable(runtime, argumentAt(args, 0, 'func', 'runnable')?.value, site);
    case 'build_resource_service':
    case 'build_gmail_service':
    case 'build_calendar_service': {
      const api = constant(/calendar/.test(path) ? 'calendar' : 'gmail');
      return machine.call(external('googleapiclient.discovery.build'), makeArguments(site, [api]), site);
    }
    case 'get_store':
      return STORE;
    case 'get_runtime':
      return runtimeObject(machine, site);
    case 'get_config':
    case 'ensure_config':
      return args.positional[0]?.value ?? (session ? config(machine, site) : CONTEXT);
    default:
      return undefined;
  }
}

function callMethod(runtime: Runtime, owner: Instance, name: string, args: Arguments, site: Site): Value | undefined {
  const { machine } = runtime;
  const symbol = ownSymbol(owner) as FrameworkSymbol;
  const [first] = args.positional;
  if (name === '__init__')
    return symbol.role === 'built-in' ? (builtInTool(runtime, symbol, args, site, owner), NONE) : undefined;
  if (symbol.role === 'graph-builder') return callBuilder(runtime, owner, name, args, site);
  if (name === '__call__' && first && !owner.of && !owner.fields.has('func') && !owner.fields.has('coroutine')) {
    if (symbol.name === 'tool') return functionTool(runtime, args, site, owner);
    if (symbol.role === 'middleware' || symbol.name === 'entrypoint')
      return Object.assign(make(runtime, symbol.id, [...owner.fields, ['func', first]], owner.site), {
        writtenAs: owner.writtenAs,
      });
  }
  if (REBINDS.test(name)) return rebound(runtime, owner, name, args, site);
  if (symbol.name === 'MultiServerMCPClient') {
    if (name === '__aenter__') return owner;
    if (name.startsWith('connect_to_server')) return (connectServer(runtime, owner, args, site), NONE);
    const servers = /^(get_tools|session)$/.test(name) ? serversOf(runtime, owner, args) : [];
    if (name === 'session') return join(servers);
    return name === 'get_tools'
      ? machine.heap.list(
          'list',
          servers.map((value) => ({ value, site: value.site })),
        )
      : undefined;
  }
  if (symbol.role === 'toolset' && name === 'get_tools')
    return machine.heap.list('list', toolsOfKit(runtime, owner, site));
  if (isA(owner, 'RunnableSequence') && RUN_METHOD.test(name))
    return runChain(runtime, owner, argumentAt(args, 0, 'input')?.value ?? DATA, site);
  if (hasRole(owner, 'graph') || isA(owner, 'RunnableSequence')) {
    if (name === 'as_tool')
      return make(
        runtime,
        'langchain_core.tool',
        [...args.keywords, ['func', { value: machine.attribute(owner, 'invoke', site), site }]],
        site,
      );
    if (!RUN_METHOD.test(name)) return undefined;
    sessionOf(runtime)?.agents.push(owner);
    if (runtime.isStartingUp) noteHandedObjects(machine, owner, args);
    return undefined;
  }
  return isTool(owner) || isA(owner, 'ToolNode', 'ToolExecutor')
    ? callTool(runtime, owner, name, args, site)
    : undefined;
}

function noteHandedObjects(machine: Machine, graph: Instance, args: Arguments): void {
  handOver(machine, 'state', argumentAt(args, 0, 'input')?.value);
  handOver(machine, 'context', args.keywords.get('context')?.value);
  for (const settings of [graph.fields.get('config'), argumentAt(args, 1, 'config')])
    for (const { value } of entriesAt(settings?.value, 'configurable')) handOver(machine, 'context', value);
}

function rebound({ machine }: Runtime, owner: Instance, name: string, args: Arguments, site: Site): Instance {
  if (name !== 'with_config') return owner;
  const settings = machine.heap.dict(args.keywords);
  for (const slot of [owner.fields.get('config'), argumentAt(args, 0, 'config')])
    if (slot) update(machine, settings, slot.value, site);
  machine.heap.assign(owner, 'fields', new Map(owner.fields).set('config', { value: settings, site }));
  return owner;
}

function callTool(runtime: Runtime, tool: Instance, name: string, args: Arguments, site: Site): Value | undefined {
  const session = sessionOf(runtime);
  if (/^(model_)?copy$/.test(name)) return copyTool(runtime, tool, args.keywords.get('update')?.value, site);
  if (session && (name === 'coroutine' || RUN_METHOD.test(name)) && notesWrappedCall(runtime, tool, args))
    return ((session.callsWrapped = true), data([TOOL_RESULT]));
  if (name === 'coroutine' && !runtime.isStartingUp && isA(tool, 'McpTools') && !tool.fields.has(name) && namesOf(tool))
    return callMcpTool(runtime, tool, site);
  if (/^(func|coroutine)$/.test(name) || (/^_a?run$/.test(name) && hasRole(tool, 'function-tool')))
    return runtime.machine.call(
      bodyOf(runtime, tool, site) ?? unknown("this tool's function could not be found", site),
      args,
      site,
    );
  if (/^_a?run$/.test(name))
    return hasRole(tool, 'built-in')
      ? runModelled(runtime, tool, join(valuesOf(args).slice(0, 1).concat(DATA)), site)
      : DATA;
  if (!RUN_METHOD.test(name) && name !== 'call_tool') return undefined;
  const isForModel =
    !isTool(tool) ||
    valuesOf(args).some((value) => comesFromToolCall(value) || holdsAnswer(value)) ||
    /["']args["']|\btool_call\b|\.tool_input\b/.test(textAt(runtime, site));
  if (runtime.isStartingUp) {
    if (isForModel || /\b(tool|call)_(args|arguments)\b/.test(textAt(runtime, site))) noteHandLoop(runtime, tool, site);
    return DATA;
  }
  if (isForModel && session) return (session.dispatched.push({ tool, site }), data([TOOL_RESULT]));
  if (isTool(tool) && !isA(tool, 'McpTools')) {
    session?.invoked.push({ value: tool, site, optional: false });
    return invokeTool(runtime, tool, args, site);
  }
  if (isA(tool, 'McpTools') && namesOf(tool)) return callMcpTool(runtime, tool, site);
  return runtime.machine.call(unknown('which tool is run here could not be followed', site), args, site);
}

// Turns the values in a list of tools into tools.
import type { Hazard } from '../../../../../rules/facts';
import { libraryAt } from '../../../flow/catalog';
import { contextNames } from '../../../flow/flows';
import { guessEffect } from '../../../flow/guesses';
import type { Observation } from '../../../flow/observation';
import { chosenByModel } from '../../../flow/parameters';
import type { Runtime } from '../../../flow/runtime';
import { summarise, unknownLegsOf } from '../../../flow/summary';
import { functionName } from '../../../python/attributes';
import {
  constant,
  type Dict,
  type Instance,
  lastSegment,
  optionsOf,
  type Single,
  type Site,
  stringsOf,
  type Value,
} from '../../../python/values';
import { fieldOf, isOn, type Member, whyUnresolved } from '../../fields';
import { noteForeignRuns } from '../../foreign-agents';
import { labelAt } from '../../naming';
import { callWithChosenArguments, definitionOf, hazardsReturned } from '../../tool-calls';
import { recallOrRead } from '../../tool-memory';
import { baseSpec, type ToolSpec, unresolvedSpec } from '../../tool-spec';
import { guessComposio } from './composio';
import { injector } from './context';
import { readMcpTools } from './mcp';
import { memoryUse, recordChanges } from './memory';
import { FRAMEWORKS, hasRole, isA, isTool, make, ownSymbol, textField } from './objects';
import { type GraphGate, questionGate } from './questions';
import { mayWrapMany, readWrapper } from './rewrapped-mcp';
import { inTrial, Session, watch } from './session';
import { toolsKeptOf } from './shadowed-tools';
import { bodyOf, runModelled, suppliedTools } from './tool-objects';

/** What the library's own tools call the argument that reaches a sink. */
const PARAMETERS: Record<string, string> = {
  sql_db_query: 'query',
  terminal: 'commands',
  Python_REPL: 'query',
  python_repl_ast: 'query',
  requests_get: 'url',
  requests_delete: 'url',
  read_file: 'file_path',
  write_file: 'file_path',
  list_directory: 'dir_path',
};

const AGENT_AS_TOOL = 'it is an agent, which LangChain refuses as a tool. Call it from a tool function';

export interface GraphTool extends ToolSpec {
  ownGate?: GraphGate;
  /** The value that it was read from. */
  source?: Single;
  /** The name of its function, where the model knows it by another. */
  functionName?: string;
}

/** Each tool's body is read once. */
export class ToolReader {
  private readonly known = [new Map<Single, GraphTool[]>(), new Map<Single, GraphTool[]>()] as const;

  constructor(private readonly runtime: Runtime) {}

  read({ value, site, optional }: Member, isCalledByApp = false): GraphTool[] {
    if (value.kind === 'instance' && isA(value, 'ToolNode', 'ToolExecutor'))
      return toolsKeptOf(this.runtime, fieldOf(value, 'tools')).flatMap((member) => this.read(member));
    const known = this.known[isCalledByApp ? 1 : 0];
    const specs = (value.kind === 'data' ? undefined : known.get(value)) ?? this.readValue(value, site, isCalledByApp);
    known.set(value, specs);
    return specs.map((spec) => ({ ...spec, source: value, registration: site, optional }));
  }

  private readValue(value: Single, site: Site, isCalledByApp: boolean): GraphTool[] {
    const { runtime } = this;
    const { machine } = runtime;
    const call = (callee: Value, at: Site) => (): Value =>
      callWithChosenArguments(machine, callee, injector(machine, at, isCalledByApp), at);
    const readFunction = (name: string, at: Site, callee: Value): GraphTool =>
      recallOrRead(runtime, `LangChain ${name} ${String(isCalledByApp)}`, callee, () =>
        this.readBody(name, at, call(callee, at)),
      );
    // A class is only a schema for the model to fill in, and a handoff only moves the conversation.
    if (value.kind === 'class' || hasRole(value, 'agent-tool')) return [];
    if (value.kind === 'dict') return this.readProviderTool(value, site);
    if (value.kind === 'function') return [readFunction(functionName(value), definitionOf(value), value)];
    if (value.kind === 'external' && libraryAt(value.path)?.otherCalls === 'unknown' && value.calls.length === 1) {
      const [given] = stringsOf(value.calls[0]?.args.keywords.get('name')?.value);
      const spec = this.readBody(
        given ?? lastSegment(value.path),
        site,
        call(machine.attribute(value, 'run', site), site),
      );
      // Its class stands in for the name that the model sees.
      return [
        {
          ...spec,
          kind: 'built-in',
          ...(!given && { operations: spec.operations.map(({ acts }) => ({ name: '*', acts })) }),
        },
      ];
    }
    if (value.kind === 'external' && /\.as_retriever\.as_tool$/.test(value.path)) {
      const name = value.calls.at(-1)?.args.keywords.get('name') ?? { value: constant('retriever'), site };
      return this.readValue(make(runtime, 'langchain_core.create_retriever_tool', [['name', name]], site), site, false);
    }
    if (!isTool(value)) return [this.unresolved(value, site)];
    if (isA(value, 'McpTools')) return [readMcpTools(runtime, value)];

    const body = bodyOf(runtime, value, site);
    const name =
      textField(value, 'name') ??
      value.of?.definition.name ??
      ownSymbol(value)?.toolName ??
      labelAt(runtime.sources, site);
    if (!body) return [this.readModelled(value, name)];
    const [own] = optionsOf(body).filter((option) => option.kind === 'function');
    const definition = value.of
      ? { path: value.of.scope.module.path, ...value.of.definition.nameRange }
      : own
        ? definitionOf(own)
        : value.site;
    const specs = mayWrapMany(value)
      ? readWrapper(runtime, value, () => this.readBody(name, definition, call(body, definition)))
      : [readFunction(name, definition, body)];
    const ownName = value.of?.definition.name ?? (own && functionName(own));
    return specs.map((spec) => (spec.kind === 'toolset' ? spec : { ...spec, functionName: ownName }));
  }

  private readModelled(tool: Instance, name: string): GraphTool {
    const { runtime } = this;
    const symbol = ownSymbol(tool);
    const spec = this.readBody(name, tool.site, () =>
      runModelled(runtime, tool, chosenByModel(PARAMETERS[symbol?.toolName ?? ''] ?? 'input'), tool.site),
    );
    const asks = isOn(runtime.machine, tool, 'ask_human_input') === true;
    return {
      ...spec,
      kind: 'built-in',
      // The call is made inside the library, where no fix can change it.
      effects: spec.effects.map((effect) => ({ ...effect, api: undefined })),
      hookable: symbol?.hookable ?? true,
      functionName: symbol?.name,
      ownGate: asks ? { kind: 'human', why: 'ask_human_input is on', at: tool.site } : undefined,
      memory: symbol?.remembers ? [{ at: tool.site, scope: 'everyone', message: 'keeps files in a store' }] : [],
    };
  }

  private readProviderTool(tool: Dict, site: Site): GraphTool[] {
    const [type = String([...tool.entries.keys()][0] ?? '')] = stringsOf(tool.entries.get('type')?.value);
    if (['function', 'name', 'title', 'object'].includes(type)) return [];
    return suppliedTools(this.runtime, 'ProviderTools', [type], site).map(({ value }) =>
      value.kind === 'instance'
        ? this.readModelled(value, type)
        : { ...unresolvedSpec(type, "there is no model of this provider's tool", site), hookable: false },
    );
  }

  private readBody(name: string, definition: Site, run: () => Value): GraphTool {
    const { runtime } = this;
    const session = new Session();
    const spec = inTrial(runtime, definition, () => {
      const observation = watch(runtime, session, definition, run);
      // A wrapper that lets a person edit the arguments runs the same tool on its other path, where it has been read.
      for (const { tool, site } of session.dispatched)
        if (!session.invoked.some(({ value }) => value === tool))
          observation.addUnresolved('it runs a tool that the model picks', site);
      const facts = specOf(name, 'function', definition, observation, session);
      return {
        ...facts,
        hazards: [...facts.hazards, ...hazardsReturned(runtime, observation, definition)] satisfies Hazard[],
      };
    });
    const acts = ({ effects }: Observation, { agents, callsWrapped }: Session): boolean =>
      callsWrapped || agents.length > 0 || effects.some(({ legs }) => legs.includes('C'));
    return {
      ...spec,
      ownGate: questionGate(runtime, { description: 'its body', site: definition, run, acts }, session.questions),
    };
  }

  private unresolved(value: Single, site: Site): GraphTool {
    const name =
      value.kind === 'external' ? lastSegment(value.calls[0]?.path ?? value.path) : labelAt(this.runtime.sources, site);
    const guess = guessEffect(name, site);
    const why = hasRole(value, 'graph', 'graph-builder') ? AGENT_AS_TOOL : whyUnresolved(value);
    return {
      ...unresolvedSpec(name, why, site),
      effects: guess ? [guess] : guessComposio(value, site),
    };
  }
}

/** What one run of a tool or a node showed. */
export function specOf(
  name: string,
  kind: ToolSpec['kind'],
  definition: Site,
  observation: Observation,
  session: Session,
): GraphTool {
  const { memory, hazards } = memoryUse(session);
  for (const change of recordChanges(session, name)) observation.addEffect(change);
  noteForeignRuns(observation, FRAMEWORKS);
  const doesOtherWork =
    kind === 'step' || session.callsWrapped || session.agents.length + session.questions.length + memory.length > 0;
  // A node's name says little: most are called after what the model does in them.
  const summary = summarise(observation, { name: kind === 'step' ? '' : name, definition, doesOtherWork });
  return {
    ...baseSpec(name, kind, definition),
    ...summary,
    memory,
    hazards: [...observation.hazards, ...hazards],
    tests: contextNames(observation.undecided),
    children: [...new Set(session.agents)].map((agent) => ({ agent, inheritsPlugins: true })),
    operations: [
      { name, acts: summary.effects.some(({ legs }) => legs.includes('C')) || unknownLegsOf(summary).includes('C') },
    ],
  };
}

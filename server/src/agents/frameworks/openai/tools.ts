// Reads each kind of tool that an agent can be given.
import type { Control, Gate, Tool } from '../../../../../rules/facts';
import type { FrameworkSymbol } from '../../../flow/catalog';
import { contextNames } from '../../../flow/flows';
import { modelledEffects, operationNames } from '../../../flow/operations';
import { chosenByModel } from '../../../flow/parameters';
import type { Runtime } from '../../../flow/runtime';
import { summarise, unknownLegsOf } from '../../../flow/summary';
import { makeArguments } from '../../../python/arguments';
import { functionName } from '../../../python/attributes';
import { join } from '../../../python/join';
import { type Instance, isNone, optionsOf, type Site, type Slot, stringsOf } from '../../../python/values';
import { fieldOf, isOn, type Member, whyUnresolved } from '../../fields';
import { noteForeignRuns } from '../../foreign-agents';
import { labelAt, nameOf } from '../../naming';
import { definitionOf, secretsRaised, hazardsReturned } from '../../tool-calls';
import { recallOrRead } from '../../tool-memory';
import { baseSpec, type ToolSpec, unresolvedSpec } from '../../tool-spec';
import { isApproval } from './approval-loops';
import { type Body, callAsTool, type KeptText, observe, withArguments } from './context';
import { callbackGate, flagGate, guardrailGates, inBodyGate, strongest } from './gates';
import { readServer } from './mcp-servers';
import { classOf, hasFeature, isAgent, SDK } from './model';
import { agentsOf, runsIn } from './runs';
import { settingsOf } from './settings';

export interface SdkTool extends ToolSpec {
  /** The gate that pauses the run, and so depends on who answers its interruptions. */
  interrupts?: Gate;
  approvalSwitch?: Tool['approvalSwitch'];
  controls?: Control[];
  /** Its body answers the interruptions of the agents that it runs. */
  answersChildren?: boolean;
  /** What it leaves in the run's context. */
  keptTexts?: KeptText[];
}

export class ToolReader {
  private readonly known = new Map<Member['value'], SdkTool>();

  constructor(
    private readonly runtime: Runtime,
    private readonly version: string,
  ) {}

  /** Nothing for a tool that is switched off. */
  read({ value, site, optional }: Member): SdkTool[] {
    const { machine, sources } = this.runtime;
    const symbol = classOf(value);
    // A library's decorator is taken to leave a function as it is, though it must have made a tool of it.
    if (value.kind === 'function') {
      const callee = { value, site: definitionOf(value) };
      const body: Body = (context) => callAsTool(machine, value, context, site);
      const approvalSwitch = { obstacle: 'it is not made by function_tool' };
      return [{ ...this.readBody(functionName(value), callee, body), registration: site, optional, approvalSwitch }];
    }
    if (value.kind !== 'instance' || !symbol)
      return [{ ...unresolvedSpec(labelAt(sources, site), whyUnresolved(value), site), optional }];
    const enabled = fieldOf(value, 'is_enabled');
    if (enabled && isOn(machine, value, 'is_enabled') === false) return [];
    const spec = this.known.get(value) ?? this.readObject(value, symbol);
    this.known.set(value, spec);
    const isSwitched = enabled !== undefined && enabled.value.kind !== 'constant';
    return [{ ...spec, registration: site, optional: optional || isSwitched }];
  }

  private readObject(tool: Instance, symbol: FrameworkSymbol): SdkTool {
    const { runtime, version } = this;
    const common = { symbol, instance: tool, wrapper: tool.site };
    if (symbol.role === 'mcp-toolset')
      return { approvalSwitch: this.switchOf(tool, symbol), ...readServer(runtime, tool, symbol, version), ...common };
    const spec = this.readEffects(tool, symbol);
    const flag = symbol.flag ? flagGate(runtime, tool, version) : undefined;
    const answer = callbackGate(runtime, tool, 'on_approval');
    const isAnswered = answer && flag && flag.kind !== 'none' && (flag.kind === 'human' || answer.kind === 'broken');
    const guardrails = guardrailGates(runtime, tool, spec.name);
    const controls = guardrails.flatMap(({ checksArguments, at = tool.site }): Control[] => {
      const message = `a tool input guardrail can refuse the arguments of '${spec.name}'`;
      return checksArguments ? [{ kind: 'argument-rules', at, message, isEverywhere: false }] : [];
    });
    const hasDeadline = isOn(runtime.machine, tool, 'timeout') ?? true;
    return {
      ...spec,
      ...common,
      effects: spec.effects.map((effect) =>
        hasDeadline && effect.hasTimeout === false ? { ...effect, hasTimeout: true } : effect,
      ),
      ownGate: strongest([spec.ownGate, isAnswered ? answer : undefined, ...guardrails]),
      interrupts: isAnswered ? undefined : flag,
      approvalSwitch:
        answer && answer.kind !== 'human'
          ? { obstacle: 'its on_approval would answer in place of a person' }
          : (spec.approvalSwitch ?? this.switchOf(tool, symbol)),
      controls,
    };
  }

  private switchOf(tool: Instance, { flag, name }: FrameworkSymbol): Tool['approvalSwitch'] {
    if (!flag) return { obstacle: `${name} takes no needs_approval` };
    // A subclass that keeps the SDK's constructor takes the same switch.
    const setsUp = (member: string): boolean => /^__(new|init|post_init)__$/.test(member);
    if (tool.of?.lineage.some(({ fields }) => [...fields.keys()].some(setsUp)))
      return { obstacle: `'${tool.of.definition.name}' is a class of your own` };
    return hasFeature(this.version, 'approval')
      ? { how: 'set' }
      : { obstacle: `approvals need ${SDK.package} ${flag}, and this project uses ${this.version}` };
  }

  private readEffects(tool: Instance, symbol: FrameworkSymbol): SdkTool {
    const { machine, sources } = this.runtime;
    const [given] = stringsOf(fieldOf(tool, 'name')?.value);
    const name = given ?? symbol.toolName ?? labelAt(sources, tool.site);
    if (!tool.of && tool.fields.has('agent')) {
      const agents = optionsOf(fieldOf(tool, 'agent')?.value).filter(isAgent);
      const own = given ?? toolNameOf(agents[0] ? nameOf(sources, agents[0]).name : name);
      const children = agents.map((agent) => ({ agent, inheritsPlugins: true }));
      return { ...baseSpec(own, 'agent', tool.site), children, operations: [{ name: own, acts: true }] };
    }
    if (symbol.role === 'executor' || symbol.role === 'built-in') return this.readBuiltIn(name, tool, symbol);
    const slot = fieldOf(tool, 'on_invoke_tool', 'func');
    if (!slot) return unresolvedSpec(name, 'its function could not be found', tool.site);
    const shown = optionsOf(slot.value).find((option) => option.kind === 'function');
    const callee = { value: slot.value, site: shown ? definitionOf(shown) : slot.site };
    const body: Body =
      fieldOf(tool, 'on_invoke_tool') === undefined
        ? (context) => callAsTool(machine, slot.value, context, slot.site)
        : withArguments(machine, slot, chosenByModel('args'));
    const ownName = given ?? (shown ? functionName(shown) : name);
    const read = (): SdkTool => this.readBody(ownName, callee, body);
    return fieldOf(tool, 'on_invoke_tool')
      ? read()
      : recallOrRead(this.runtime, `OpenAI ${ownName} ${tool.born}`, slot.value, read);
  }

  private readBuiltIn(name: string, tool: Instance, symbol: FrameworkSymbol): SdkTool {
    const { machine } = this.runtime;
    const { tools, system, rights, hookable } = symbol;
    const spec: SdkTool = {
      ...baseSpec(name, symbol.role === 'executor' ? 'executor' : 'built-in', tool.site),
      hookable,
      effects: modelledEffects(tools, tool.site, { system, rights }),
      operations: [{ name, acts: operationNames(tools, undefined).some(({ acts }) => acts) }],
    };
    const code = fieldOf(tool, 'executor', 'editor');
    if (!code || isNone(code.value)) return symbol.name === 'ShellTool' ? hostedShell(this.runtime, spec, tool) : spec;
    const { value, site } = code;
    const args = makeArguments(site, [chosenByModel(symbol.role === 'executor' ? 'request' : 'operation')]);
    const callees = (): Slot['value'][] =>
      symbol.role === 'executor'
        ? [value]
        : ['create_file', 'update_file', 'delete_file'].map((method) => machine.attribute(value, method, site));
    const read = this.readBody(name, code, () => join(callees().map((each) => machine.call(each, args, site))));
    const seen = read.effects.filter(({ basis }) => basis !== 'guess');
    if (seen.some(({ execution, legs }) => execution ?? legs.includes('C')))
      return { ...read, kind: spec.kind, definition: tool.site };
    const effects = spec.effects.map((effect) => ({ ...effect, confidence: 'medium' as const }));
    return { ...spec, effects: [...effects, ...seen], unresolved: read.unresolved };
  }

  readBody(name: string, callee: Slot, body: Body): SdkTool {
    const definition: Site = callee.site;
    const { asks, ...spec } = observe(this.runtime, callee, body, (observation, context) => {
      const runs = runsIn(observation);
      for (const run of runs.filter((each) => agentsOf(each).length === 0))
        observation.addUnresolved('the agent that is run here could not be resolved', run.site);
      noteForeignRuns(observation, [SDK.id]);
      const stateWrites = context.writes();
      const summary = summarise(observation, { name, definition, doesOtherWork: runs.length + stateWrites.length > 0 });
      const acts = summary.effects.some(({ legs }) => legs.includes('C')) || unknownLegsOf(summary).includes('C');
      return {
        ...baseSpec(name, 'function', definition),
        ...summary,
        stateWrites,
        keptTexts: context.texts(),
        children: [...new Set(runs.flatMap(agentsOf))].map((agent) => ({ agent, inheritsPlugins: true })),
        nestedRunners: runs.map(({ site }) => site),
        answersChildren: observation.frameworkCalls.some(isApproval),
        hazards: [
          ...observation.hazards,
          ...hazardsReturned(this.runtime, observation, definition),
          ...secretsRaised(this.runtime, observation),
        ],
        tests: contextNames(observation.undecided),
        operations: [{ name, acts }],
        asks: observation.prompts && acts,
      };
    });
    return asks ? { ...spec, ownGate: inBodyGate(this.runtime, callee, body) } : spec;
  }
}

/** Without an executor, the provider runs the commands in a container that has no network unless it is given one. */
function hostedShell(runtime: Runtime, spec: SdkTool, tool: Instance): SdkTool {
  const environments = settingsOf(runtime.machine, fieldOf(tool, 'environment'));
  const isClosed =
    environments.length > 0 &&
    environments.every((each) => !each.moreFields && !fieldOf(each, 'network_policy', 'container_id'));
  const does = 'runs commands in a hosted container';
  const operation = { names: [spec.name], does, legs: [], runsCode: 'remote' as const };
  return {
    ...spec,
    hookable: false,
    effects: modelledEffects([{ ...operation, maybe: isClosed ? [] : ['A', 'C'] }], tool.site, { system: 'a sandbox' }),
    operations: [{ name: spec.name, acts: !isClosed }],
    approvalSwitch: { obstacle: 'a hosted ShellTool takes no needs_approval' },
  };
}

/** The name that the SDK gives an agent's tool or handoff. */
export function toolNameOf(agentName: string): string {
  return agentName.replace(/\W/g, '_').toLowerCase();
}

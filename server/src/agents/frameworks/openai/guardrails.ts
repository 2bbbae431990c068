// Guardrails that come too late or not at all, and guardrails that pass when their check fails.
import type { HookFault, Tool } from '../../../../../rules/facts';
import { isOpen } from '../../../../../rules/queries';
import { quotedNames } from '../../../../../rules/wording';
import type { Runtime } from '../../../flow/runtime';
import { argumentAt } from '../../../python/arguments';
import { functionName } from '../../../python/attributes';
import { truthOf } from '../../../python/conditions';
import type { Machine } from '../../../python/machine';
import {
  DATA,
  type FunctionValue,
  type Instance,
  optionsOf,
  type Single,
  type Site,
  type Value,
} from '../../../python/values';
import { fieldOf, instancesIn, isOn, membersOf } from '../../fields';
import { definitionOf, plainObject } from '../../tool-calls';
import { type Body, observe, withArguments } from './context';
import type { AgentGraph } from './graph';
import { hasFeature, SDK } from './model';
import type { AgentNode } from './nodes';
import { agentsOf } from './runs';
import { unusedGuardrails } from './unused-guardrails';

interface Guardrail {
  instance: Instance;
  callee: FunctionValue;
  site: Site;
  list: 'input_guardrails' | 'output_guardrails' | 'tool_input_guardrails';
}

const ALWAYS_HANDS_OFF =
  /(^|[.!:;-]\s*|\byou (must|should) )(always (hand ?-?off|transfer|delegate)( to (a|an|the|one)\b[^.,\n]{0,40})?|(never|do not|don't) (answer|respond|reply)( to)?( (any |the )?(questions?|users?|requests?))? (yourself|directly))\s*([.!]|$)/im;
const HAS_EXCEPTION = /\b(unless|except|otherwise|clarif\w+|greet\w*|decline|refuse)\b/i;
/** The order is for one kind of request, as in "For refunds: always hand off". */
const SETS_A_CASE = /^\W*(if|when(ever)?|for|once|in case)\b/i;

export function guardrailFaults(
  runtime: Runtime,
  graph: AgentGraph,
  entry: AgentNode,
  tools: Tool[],
  version: string,
): HookFault[] {
  const nodes = graph.reach(entry);
  const asTools = graph.childrenOf(nodes.flatMap((node) => node.tools));
  const starts = nodes.filter((node) => node === entry || asTools.includes(node) || graph.runsOf(node).length > 0);
  const ofRuns = (node: AgentNode): Guardrail[] =>
    graph
      .runsOf(node)
      .flatMap(({ args }) => instancesIn(args.keywords.get('run_config')?.value))
      .flatMap((config) => guardrailsOf(runtime, config));
  const running = (node: AgentNode): Guardrail[] => [...guardrailsOf(runtime, node.instance), ...ofRuns(node)];
  const late = starts.flatMap((node) => {
    const acting = tools.filter(
      ({ agentId, legs, gate }) => agentId === graph.idOf(node) && legs.includes('C') && isOpen(gate.kind),
    );
    const advice = hasFeature(version, 'blockingGuardrail')
      ? 'run_in_parallel is on unless it is set False'
      : `run_in_parallel=False needs ${SDK.package} ${SDK.since.blockingGuardrail ?? ''}`;
    return running(node)
      .filter((guardrail) => acting.length > 0 && runsBeside(runtime, guardrail))
      .map((guardrail) =>
        fault(
          'fails-open',
          guardrail,
          `runs beside the first turn of '${node.name}', so ${quotedNames(acting, 3)} can act before it trips: ${advice}`,
        ),
      );
  });
  const checked = running(entry).map(({ callee }) => callee.definition);
  // A chat that goes on with `result.last_agent` does start later runs at a handoff's target.
  const mayStartAnywhere = graph.runs.some(
    (run) => agentsOf(run).length === 0 || /\b(last|new)_agent\b/.test(runtime.sources.read(run.site.path)?.text ?? ''),
  );
  const skipped = nodes
    .filter((node) => !starts.includes(node) && !mayStartAnywhere)
    .flatMap((node) =>
      guardrailsOf(runtime, node.instance)
        .filter(({ callee }) => !checked.includes(callee.definition))
        .map((guardrail): HookFault => ({
          ...fault(
            'not-attached',
            guardrail,
            `never runs: '${node.name}' is reached by handoff, and only a run's first agent has its input guardrails run. Put it on '${entry.name}'`,
          ),
          confidence: graph.runsOf(entry).length > 0 ? 'high' : 'medium',
        })),
    );
  const lenient = nodes
    .flatMap((node) => [
      ...(starts.includes(node) ? running(node) : []),
      ...guardrailsOf(runtime, node.instance, 'output_guardrails'),
      ...membersOf(runtime.machine, fieldOf(node.instance, 'tools'))
        .flatMap(({ value }) => instancesIn(value))
        .flatMap((tool) => guardrailsOf(runtime, tool, 'tool_input_guardrails')),
    ])
    .filter((guardrail) => passesOnError(runtime, guardrail))
    .map((guardrail) => ({
      ...fault(
        'fails-open',
        guardrail,
        'passes when its own check raises. Trip it in the except block, or let the error rise',
      ),
      at: definitionOf(guardrail.callee),
    }));
  const places = nodes.flatMap((node) => [node.instance, ...graph.runsOf(node)]).map(({ site }) => site);
  return [
    ...late,
    ...skipped,
    ...unusedGuardrails(runtime, places),
    ...nodes.flatMap((node) => passedOver(runtime, graph, node)),
    ...lenient,
  ];
}

/** Only the agent that gives the last answer has its output guardrails run, and a pure router never does. */
function passedOver(runtime: Runtime, graph: AgentGraph, router: AgentNode): HookFault[] {
  const text = router.instruction?.text ?? '';
  if (!onlyRoutes(text)) return [];
  const targets = graph.closure(graph.handoffsOf(router), () => []);
  const holders = [
    ...targets.map(({ instance }) => instance),
    ...graph.runs.flatMap(({ args }) => instancesIn(args.keywords.get('run_config')?.value)),
  ];
  const mayCheck = (holder: Instance): boolean =>
    Boolean(holder.moreFields) || membersOf(runtime.machine, fieldOf(holder, 'output_guardrails')).length > 0;
  if (targets.length === 0 || holders.some(mayCheck)) return [];
  return guardrailsOf(runtime, router.instance, 'output_guardrails').map((guardrail) => ({
    ...fault(
      'not-attached',
      guardrail,
      `misses the answers: '${router.name}' is told always to hand off, and only a run's last agent has its output guardrails run. Put it on ${quotedNames(targets, 3)}, or in RunConfig`,
    ),
    confidence: 'medium',
  }));
}

function onlyRoutes(instruction: string): boolean {
  // A heading that ends in a colon belongs to the line below it.
  const sentences = instruction.split(/(?<=[.!])\s+|(?<!:)\n/);
  return (
    !HAS_EXCEPTION.test(instruction) && sentences.some((each) => ALWAYS_HANDS_OFF.test(each) && !SETS_A_CASE.test(each))
  );
}

/** It can refuse, and never does once each `try` that catches everything has failed. */
function passesOnError(runtime: Runtime, { callee, site, list }: Guardrail): boolean {
  const { machine } = runtime;
  const slot = { value: callee, site };
  const call: Body =
    list === 'tool_input_guardrails'
      ? (context) => withArguments(machine, slot)(plainObject(machine, site, { context, agent: DATA }))
      : withArguments(machine, slot, DATA, DATA);
  const passes = (assumesFailure: boolean): boolean => {
    machine.assumesFailure = assumesFailure;
    try {
      return observe(runtime, slot, call, ({ result, raises }) => !raises && isPass(machine, result));
    } finally {
      machine.assumesFailure = false;
    }
  };
  return passes(true) && !passes(false);
}

function isPass(machine: Machine, result: Value | undefined): boolean {
  const passes = (option: Single): boolean => {
    const allows = option.kind === 'instance' ? fieldOf(option, 'allows') : undefined;
    const made = option.kind === 'external' ? option.calls[0] : undefined;
    const trips = made && argumentAt(made.args, 1, 'tripwire_triggered');
    return allows ? truthOf(machine, allows.value) === true : !!trips && truthOf(machine, trips.value) === false;
  };
  return result !== undefined && optionsOf(result).every(passes);
}

function guardrailsOf(
  { machine }: Runtime,
  holder: Instance,
  list: Guardrail['list'] = 'input_guardrails',
): Guardrail[] {
  return membersOf(machine, fieldOf(holder, list)).flatMap(({ value: instance, site }) => {
    if (instance.kind !== 'instance') return [];
    const callee = fieldOf(instance, 'guardrail_function')?.value;
    return callee?.kind === 'function' ? [{ instance, callee, site, list }] : [];
  });
}

/** One that waits for nothing has finished before the model answers. */
function runsBeside({ machine }: Runtime, { instance, callee }: Guardrail): boolean {
  const isParallel = fieldOf(instance, 'run_in_parallel')
    ? isOn(machine, instance, 'run_in_parallel')
    : !instance.moreFields;
  const { definition, scope } = callee.wraps ?? callee;
  const text = scope.module.source?.text.slice(definition.start, definition.end) ?? '';
  return isParallel === true && /^[^#\n]*\bawait\b/m.test(text);
}

function fault(kind: HookFault['kind'], { callee, site, list }: Guardrail, says: string): HookFault {
  const name = functionName(callee);
  return {
    kind,
    at: site,
    message: `the ${list.slice(0, -1).replaceAll('_', ' ')} '${name}' ${says}`,
    hook: { at: definitionOf(callee), message: `'${name}' is defined here` },
  };
}

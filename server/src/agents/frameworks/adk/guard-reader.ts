// A guard is judged by running it: once before any answer, once after a refusal, once after a yes.
import { isApprovalName, isPrincipal } from '../../../../../rules/authority';
import type { Gate } from '../../../../../rules/facts';
import { looksLikeAnAction } from '../../../flow/guesses';
import type { Runtime } from '../../../flow/runtime';
import { constant, type Constant } from '../../../python/values';
import type { Answer } from './context';
import { GuardRunner, type Outcome, type Step, UNLISTED } from './guard-runs';
import { GuardTests, mayStop } from './guard-tests';
import type { Guard, HookCall } from './guards';
import { mismatch } from './hook-signatures';
import type { AgentNode } from './nodes';
import { WAITS_FOR_WORDS, waitsForWords } from './typed-approvals';
import { ADK } from './version';

const BLANKET = 'lets one yes cover later calls';

export class GuardReader {
  private readonly runner: GuardRunner;
  private readonly knownNames: Set<string>;
  private readonly untrustedReads: HookCall[];

  constructor(runtime: Runtime, nodes: AgentNode[], readsUntrusted: (tool: HookCall['tool']) => boolean) {
    const calls = nodes.flatMap(({ tools, name: agentName }) =>
      tools.flatMap((tool) =>
        (tool.operations.length > 0 ? tool.operations : [tool]).map(({ name }) => ({ tool, name, agentName })),
      ),
    );
    this.runner = new GuardRunner(runtime);
    this.knownNames = new Set([...ADK.controlTools, ...calls.map(({ name }) => name)]);
    this.untrustedReads = calls.filter(({ tool }) => readsUntrusted(tool));
  }

  /** What a guard does to a call. `outer` are approved calls to agents used as tools, that this one runs inside. */
  gateOf(guard: Guard, call: HookCall, outer: HookCall[]): Gate {
    if (!this.canRun(guard))
      return gateBy(
        guard,
        'unknown',
        guard.hook ? 'does not take the parameters that ADK passes' : 'could not be read',
      );
    const compared: string[] = [];
    const judge = (name: Constant): Gate => this.judge(guard, { call, name, inside: outer, answer: 'unasked' });
    const judged = judge({
      ...constant(call.name.replaceAll('*', UNLISTED)),
      ...(call.name.includes('*') && { onCompare: (other: string) => compared.push(other) }),
    });
    if (guard.optional && ['human', 'after-untrusted', 'blocked'].includes(judged.kind))
      return {
        ...gateBy(guard, 'unknown', 'is attached on some paths only'),
        whenOn: this.gateOf({ ...guard, optional: false }, call, outer),
      };
    if (guard.optional) return { ...judged, conditions: judged.conditions?.filter((name) => !isPrincipal(name)) };
    if (judged.kind === 'after-untrusted')
      return { ...judged, isDefault: ['human', 'after-untrusted', 'blocked'].includes(judge(constant(UNLISTED)).kind) };
    if (judged.kind !== 'human') return judged;
    // The names of an unknown server's tools are not known, but an allow-list shows which it lets through.
    const suspects = compared.filter((other) => !this.knownNames.has(other) && looksLikeAnAction(other));
    const unasked = suspects.find((other) => judge(constant(other)).kind !== 'human');
    return unasked
      ? gateBy(guard, 'conditional', `lets '${unasked}' through unasked`)
      : { ...judged, isDefault: ['human', 'blocked'].includes(judge(constant(UNLISTED)).kind) };
  }

  mayStop(guard: Guard, call: HookCall): boolean {
    return !this.canRun(guard) || new GuardTests(this.runner, guard, { call, answer: 'unasked' }).singlesOut();
  }

  failsOpen(guard: Guard, call: HookCall): boolean {
    return (
      this.canRun(guard) &&
      // The run that fails is the shorter one.
      !mayStop(this.runner.run(guard, [{ call, answer: 'unasked' }], { assumesFailure: true })) &&
      this.run(guard, call).passes !== 'always'
    );
  }

  /** It answers with a boolean or with the arguments, as if that let a call through. */
  returnsVerdict(guard: Guard, call: HookCall): boolean {
    const { results = [], asks, echoesArguments } = this.canRun(guard) ? this.run(guard, call) : {};
    const isVerdict = (result: Outcome['results'][number]): boolean =>
      (result.kind === 'constant' && typeof result.value === 'boolean') ||
      (result.kind === 'dict' && result.entries.size === 0);
    const answers = results.some(isVerdict) || echoesArguments === true;
    return !asks && answers && results.every((result) => isVerdict(result) || result.kind === 'dict');
  }

  /** The tools that a guard may stop by name, where it lets any other through. */
  namesSingledOut(guard: Guard, call: HookCall): string[] {
    const compared: string[] = [];
    const stops = (name: Constant): boolean => mayStop(this.run(guard, call, name));
    if (!this.canRun(guard) || stops({ ...constant(UNLISTED), onCompare: (other) => compared.push(other) })) return [];
    return [...new Set(compared)].filter((name) => /^[\w.-]+$/.test(name) && stops(constant(name)));
  }

  /** A name that the guard singles out and that no tool has, when it singles out no real one or this is a near miss. */
  phantomName(guard: Guard, call: HookCall): string | undefined {
    const singled = this.namesSingledOut(guard, call);
    const phantoms = singled.filter((name) => !this.knownNames.has(name));
    const letters = (name: string): string => name.toLowerCase().replace(/[^a-z]|_?tool$|s$/g, '');
    const nearMiss = phantoms.find((name) =>
      [...this.knownNames].some((known) => !singled.includes(known) && letters(known) === letters(name)),
    );
    return nearMiss ?? (phantoms.length === singled.length ? phantoms[0] : undefined);
  }

  private canRun({ hook, argumentsName }: Guard): boolean {
    return hook !== undefined && (hook.kind !== 'function' || !mismatch(hook, ['tool', argumentsName, 'tool_context']));
  }

  private run(guard: Guard, call: HookCall, name?: Constant): Outcome {
    return this.runner.run(guard, [{ call, name, answer: 'unasked' }]);
  }

  /** In a new conversation it asks, and after one yes it no longer does. */
  private asksOnce(guard: Guard, step: Step): boolean {
    const passes = (...earlier: Step[]): Outcome['passes'] =>
      this.runner.run(guard, [...earlier, step], { emptied: ['state'] }).passes;
    return passes() === 'never' && passes({ ...step, answer: 'approved', completes: true }) !== 'never';
  }

  private judge(guard: Guard, step: Step): Gate {
    const after = (answer: Answer, ...earlier: Step[]): Outcome =>
      this.runner.run(guard, [...earlier, { ...step, answer }]);
    const tests = new GuardTests(this.runner, guard, step);
    const unasked = tests.outcome;
    const conditions = tests.conditions();
    const gate = (kind: Gate['kind'], what: string): Gate => ({ ...gateBy(guard, kind, what), conditions });
    if (onlyEchoes(unasked)) return gate('none', 'asks no one');
    if (!unasked.asks) return { ...gate(...withoutAsking(tests)), checksCalls: mayStop(unasked) };
    if (unasked.passes === 'always') return gate('broken', 'asks, but returns None, so the tool runs at once');
    if (unasked.passes === 'sometimes') {
      const holdsAfter = (call: HookCall): boolean =>
        call.tool.hookable &&
        (['unasked', 'rejected'] as const).every(
          (answer) => after(answer, { call, answer: 'approved', completes: true }).passes === 'never',
        );
      if (unasked.dependsOn === 'arguments') return gate('conditional', 'asks for some arguments only');
      const isAfterUntrusted = this.untrustedReads.length > 0 && this.untrustedReads.every(holdsAfter);
      if (isAfterUntrusted) return gate('after-untrusted', 'asks once untrusted input has been read');
      if (this.asksOnce(guard, step)) return { ...gate('conditional', BLANKET), isBlanket: true };
      return tests.turnOnArguments() && tests.areUnderstood()
        ? gate('conditional', 'asks for some arguments only')
        : gate('unknown', 'asks for some calls, and which could not be verified');
    }
    const rejected = after('rejected').passes;
    if (rejected !== 'never')
      return rejected === 'always'
        ? gate('broken', 'asks, but lets a rejected call run')
        : gate('unknown', 'asks, but may let a rejected call run');
    if (after('approved').passes === 'never')
      return { ...gate('blocked', 'asks, but never lets an approved call run'), isUnanswerable: true };
    return after('unasked', { ...step, answer: 'approved', completes: true }).passes === 'never'
      ? gate('human', 'asks first')
      : { ...gate('conditional', BLANKET), isBlanket: true };
  }
}

function gateBy({ label, at }: Guard, kind: Gate['kind'], what: string): Gate {
  return { kind, why: `${label} ${what}`, at };
}

/** It hands the arguments back, in the belief that this lets the call through, and has no way to refuse one. */
function onlyEchoes({ echoesArguments, results, asks, raises, callsUnreadCode }: Outcome): boolean {
  const answers = results.filter(
    (result) => result.kind !== 'dict' || result.entries.size > 0 || result.rest.length > 0,
  );
  return echoesArguments && answers.length <= 1 && !asks && !raises && !callsUnreadCode;
}

/** A check of arguments, identity or rate may stop a call, but it is not a person. */
function withoutAsking(tests: GuardTests): [Gate['kind'], string] {
  const { outcome } = tests;
  if (!mayStop(outcome)) return ['none', 'lets it through'];
  if (outcome.passes === 'never' && !outcome.callsUnreadCode) return ['blocked', 'never lets it run'];
  if (waitsForWords(outcome.conditions, outcome.results)) return ['unknown', WAITS_FOR_WORDS];
  return tests.areUnderstood() && !outcome.conditions.some(isApprovalName)
    ? ['none', 'checks calls but asks no one']
    : ['unknown', 'may stop calls in a way that could not be verified'];
}

// Other people's text that gets into a session's state by no tool: in its first state, or in a reply to a delivered message.
import type { Agent, Effect } from '../../../../../rules/facts';
import { placeEffect } from '../../../flow/library-call';
import type { FrameworkCall } from '../../../flow/observation';
import type { Runtime } from '../../../flow/runtime';
import { literalsOf, optionsOf, type Value } from '../../../python/values';
import { withAuthors } from '../../inputs/authors';
import { deliveriesTo } from '../../inputs/deliveries';
import { inDoubt, readIntoPrompt, readsIn } from '../../inputs/run-inputs';

/** A payload's ids and names are put in state too. */
const HOLDS_PROSE =
  /(^|_)(body|text|content|description|title|subject|payload|comment|diff|transcript|event|alert|issue|ticket)$/i;
/** An `issue_description` is as often the user's own account of a problem. */
const KEY_OF_OTHERS_TEXT =
  /^((git|pr|pull_request)_(diff|body|description)|(ticket|issue|resume|cv|web_?page|scraped|uploaded)_(body|text|content)|(incoming|inbound|raw|received)_(e?mail|ticket)\w*)$/i;

/** A session's first state reaches the model through any instruction or tool that shows it. */
export function readIntoState(calls: FrameworkCall[]): Effect[] {
  return readIntoPrompt(readsIn(...calls.flatMap(statesGivenTo))).map((effect) =>
    inDoubt({ ...effect, does: effect.does.replace('an instruction', "a session's state") }),
  );
}

/** `inputs` are the legs that the conversation's messages bring. */
export function withOutsideText(runtime: Runtime, agents: Agent[], inputs: Effect[]): Agent[] {
  const tools = agents.flatMap((agent) => agent.tools);
  // Where a tool reads an upload, the message may hold no more than its path.
  const isDelivered = inputs.some(
    ({ legs, confidence, basis }) =>
      legs.includes('A') &&
      basis !== 'declared' &&
      (confidence === 'high' || !tools.some(({ legs }) => legs.includes('A'))),
  );
  const modelsKeys = [...agents, ...tools].flatMap(({ stateWrites }) =>
    stateWrites.filter(({ holds }) => holds.chosen || holds.untrusted).map(({ key }) => key),
  );
  return agents.map((agent) => {
    const { instruction, outputKey, calledBy } = agent;
    const seeded = instruction?.stateKeys.flatMap((key) => {
      const seeds = seedsOf(runtime, key);
      const given = seeds.flatMap((seed) => othersTextIn(runtime, key, seed));
      const isSetByDeveloper = seeds.length > 0 && seeds.every(({ value }) => literalsOf(value)?.every(Boolean));
      if (given.length > 0 || isSetByDeveloper || !KEY_OF_OTHERS_TEXT.test(key) || modelsKeys.includes(key))
        return given;
      const does = `gets other people's text as '${key}'`;
      return placeEffect({ kind: 'service', does, legs: ['A'], basis: 'guess', confidence: 'medium' }, instruction.at);
    });
    return {
      ...agent,
      instruction: instruction && { ...instruction, reads: [...instruction.reads, ...(seeded ?? [])] },
      stateWrites: agent.stateWrites.map((write) =>
        isDelivered && !calledBy && write.key === outputKey
          ? { ...write, holds: { ...write.holds, untrusted: true } }
          : write,
      ),
    };
  });
}

/** A value that a call puts in a session's first state. */
interface Seed {
  call: FrameworkCall;
  value: Value;
}

function seedsOf(runtime: Runtime, key: string): Seed[] {
  return runtime.startUp.frameworkCalls.flatMap((call) =>
    statesGivenTo(call)
      .flatMap(optionsOf)
      .flatMap((state) => (state.kind === 'dict' && state.entries.get(key)) || [])
      .map(({ value }) => ({ call, value })),
  );
}

function othersTextIn(runtime: Runtime, key: string, { call, value }: Seed): Effect[] {
  return [
    ...withAuthors(runtime, readsIn(value)),
    ...(HOLDS_PROSE.test(key) && !literalsOf(value) ? deliveriesTo(runtime, call) : []),
  ].filter(({ legs }) => legs.includes('A'));
}

function statesGivenTo({ args }: FrameworkCall): Value[] {
  return ['state', 'state_delta'].flatMap((name) => args.keywords.get(name)?.value ?? []);
}

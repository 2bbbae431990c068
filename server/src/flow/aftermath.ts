// What the app's own code goes on to do once it has run an agent.
import type { Effect } from '../../../rules/facts';
import { argumentAt, valuesOf } from '../python/arguments';
import { truthOf } from '../python/conditions';
import type { Frame, Machine } from '../python/machine';
import { hasOrigin, taintOf } from '../python/taint';
import {
  type Arguments,
  type External,
  type Instance,
  literalsOf,
  NONE,
  optionsOf,
  type Origin,
  type Site,
} from '../python/values';
import { hostExecution } from './effects/executions';
import { traceOf } from './call-trace';
import { placeEffect } from './library-call';
import type { FrameworkCall, Observation } from './observation';
import { steeredByReply } from './reply-sinks';

export interface LaterCall {
  effect: Effect;
  /** It is seen to be given what an agent said. Otherwise that may be inside a library's object, such as a mail. */
  holdsReply: boolean;
  /** What this run said shapes its query, command, code, path or host. */
  isSteered?: boolean;
}

/** The runner or graph whose reply each origin stands for. */
export const speakersByOrigin = new WeakMap<Origin, Instance>();

/** The same, where a run is given the agent itself. */
export const agentsByOrigin = new WeakMap<Origin, Instance>();

const RUNS_TEXT = /^(builtins\.(exec|eval)|os\.(system|popen))$/;

export class Aftermath {
  private readonly calls = new WeakMap<FrameworkCall, LaterCall[]>();
  /** By outermost frame: a module's top level, or a function that nothing calls. */
  private readonly tasks = new WeakMap<Frame, FrameworkCall[]>();

  constructor(private readonly machine: Machine) {}

  after(run: FrameworkCall): LaterCall[] {
    return this.calls.get(run) ?? [];
  }

  follow(run: FrameworkCall): void {
    const { task } = this;
    const runs = this.tasks.get(task) ?? [];
    runs.push(run);
    this.calls.set(run, []);
    this.tasks.set(task, runs);
  }

  /** Takes a library call whose effects have just been recorded. */
  note({ effects }: Observation, callee: External, args: Arguments, site: Site): void {
    const runs = this.tasks.get(this.task);
    const values = runs ? valuesOf(args) : [];
    if (!runs || (values.every((value) => literalsOf(value)) && !hasOrigin(callee, 'output'))) return;
    const holdsReply = [callee, ...values].some((value) => hasOrigin(value, 'output'));
    const runsText =
      RUNS_TEXT.test(callee.path) ||
      (callee.path.startsWith('subprocess.') && truthOf(this.machine, args.keywords.get('shell')?.value ?? NONE));
    const own =
      runsText && hasOrigin(values[0], 'output')
        ? [placeEffect(hostExecution('runs it on the host', 'inherited'), site)]
        : effects.filter(({ at }) => at.path === site.path && at.start === site.start && at.end === site.end);
    const steered = holdsReply ? steeredByReply(this.machine, callee, args, site) : [];
    if (own.length === 0 && steered.length === 0) return;
    const trace = traceOf(this.machine);
    const replies = taintOf(callee, ...values).filter(({ kind }) => kind === 'output');
    for (const run of runs) {
      const isSteered = steered.length > 0 && replies.some((reply) => mayComeFrom(run, reply));
      for (const effect of isSteered ? steered : own)
        this.after(run).push({ effect: { ...effect, trace }, holdsReply, isSteered });
    }
  }

  private get task(): Frame {
    let { frame } = this.machine;
    while (frame.caller && (frame.running ?? frame.caller.running)) frame = frame.caller;
    return frame;
  }
}

function mayComeFrom({ callee, args }: FrameworkCall, reply: Origin): boolean {
  const origin = reply.root ?? reply;
  const speaker = speakersByOrigin.get(origin) ?? agentsByOrigin.get(origin);
  const given = optionsOf(argumentAt(args, 0, 'starting_agent', 'agent')?.value);
  return !speaker || speaker === callee.owner || given.includes(speaker);
}

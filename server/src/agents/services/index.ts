// Follows a tool's request into the workspace's own web service.
import type { Effect } from '../../../../rules/facts';
import { nearestTo } from '../../flow/deployed-addresses';
import { flowsTo } from '../../flow/flows';
import { type Answer, answerRequestsWith, type SentRequest } from '../../flow/own-services';
import type { Runtime } from '../../flow/runtime';
import { HOLE, holesOf, withHoles } from '../../python/text';
import type { Source } from '../../syntax/source';
import { type Listener, listenersAt, mayHaveRoute } from './listeners';
import { type Message, messagesOf } from './messages';
import { matchIn } from './route-table';
import { Service } from './service';

/** Each has a start-up to run. */
const MAX_SERVICES = 6;
const MAX_MESSAGES = 8;

export function linkOwnServices(runtime: Runtime): OwnServices {
  const services = new OwnServices(runtime);
  answerRequestsWith(runtime, (request) => services.answer(request));
  return services;
}

class OwnServices {
  /** How many requests to a local address there have been. */
  lookUps = 0;
  private readonly listeners = new Map<string, Listener[]>();
  private readonly declared = new Map<string, boolean>();
  private readonly started = new Map<string, Service>();

  constructor(private readonly runtime: Runtime) {}

  get sources(): Source[] {
    return [...this.started.values()].flatMap(({ sources }) => sources);
  }

  answer(request: SentRequest): Answer | undefined {
    const messages = messagesOf(this.runtime, request);
    if (!messages || messages.length > MAX_MESSAGES) return undefined;
    this.lookUps++;
    const answers = messages.flatMap((message) => this.deliver(message, request.call.site.path) ?? []);
    if (answers.length === 0) return undefined;
    return {
      routes: answers.flatMap(({ routes }) => routes),
      isWhole: answers.length === messages.length && answers.every(({ isWhole }) => isWhole),
      changesMemory: answers.some(({ changesMemory }) => changesMemory),
    };
  }

  private deliver(message: Message, from: string): Answer | undefined {
    const { machine } = this.runtime;
    const listeners = this.listenersFor(message, from);
    if (listeners.length === 0 || !message.segments.map(withHoles).some((each) => this.isDeclared(each)))
      return undefined;
    const serving = listeners.flatMap((listener) => {
      const service = this.serviceIn(listener.path);
      const match = service && matchIn(service.table, message.method, message.segments);
      return match ? [{ ...listener, service, match }] : [];
    });
    const sure = serving.filter(({ isSure }) => isSure);
    const [found, other] = nearestTo(from, sure.length > 0 ? sure : serving, ({ path }) => path);
    if (!found || other) return undefined;
    const answer = found.service.answer(machine, message, found.match);
    // A nearer app on that port may serve the path in a way that was not seen.
    const rivals = listeners.filter(({ isSure }) => isSure);
    const isSure = nearestTo(from, rivals, ({ path }) => path).some(({ path }) => path === found.path);
    // With `../` in a segment, the model picks another route.
    const mayStray = flowsTo(machine, 'path', ...message.segments.flatMap(holesOf)).length > 0;
    return {
      ...answer,
      routes: answer.routes.map(({ name, effects }) => ({ name, effects: isSure ? effects : effects.map(doubted) })),
      isWhole: answer.isWhole && isSure && found.match.isOnly && !mayStray,
    };
  }

  private listenersFor(message: Message, from: string): Listener[] {
    const key = JSON.stringify([message.address, message.setting, from]);
    const known = this.listeners.get(key);
    if (known) return known;
    const all = listenersAt(this.runtime, message, from);
    const sure = all.filter(({ isSure }) => isSure);
    const nearest = (some: Listener[]): Listener[] => nearestTo(from, some, ({ path }) => path);
    const ordered = [...new Set([...nearest(sure), ...nearest(all), ...sure, ...all])];
    this.listeners.set(key, ordered);
    return ordered;
  }

  private isDeclared(segment: string): boolean {
    if (segment.includes(HOLE) || /^(api|v\d+)$/.test(segment)) return false;
    if (!this.declared.has(segment)) this.declared.set(segment, mayHaveRoute(this.runtime, segment));
    return this.declared.get(segment) === true;
  }

  private serviceIn(path: string): Service | undefined {
    if (!this.started.has(path) && this.started.size < MAX_SERVICES)
      this.started.set(path, new Service(this.runtime, path));
    return this.started.get(path);
  }
}

function doubted(effect: Effect): Effect {
  return effect.confidence === 'high' ? { ...effect, confidence: 'medium' } : effect;
}

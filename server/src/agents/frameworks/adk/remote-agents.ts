// A remote agent that the workspace itself serves can do only what that agent's tools do.
import type { App, Effect, Leg } from '../../../../../rules/facts';
import { configuredUrls, localAddressOf, nearestTo, withHosts } from '../../../flow/deployed-addresses';
import { argumentAt } from '../../../python/arguments';
import { HOLE, variantsOf, withHoles } from '../../../python/text';
import { type Arguments, constant, type External, type Instance, optionsOf, type Value } from '../../../python/values';
import type { Project } from '../../adapter';
import { fieldOf, instancesIn, symbolOf } from '../../fields';
import { effectsBroughtBy } from '../../foreign-agents';
import { settingAtStartOf } from '../../mcp-connections';
import type { LaunchSpec } from './launches';
import type { AgentNode } from './nodes';

const DEFAULT_PORT = 8000;
const A2A_APPLICATION = /^a2a\.(\w+\.)*A2A\w*Application$/;

const cardsByExecutor = new WeakMap<Instance, Value>();

/** A server that is put together by hand gives its card to the application, and its executor to the request handler. */
export function noteA2aServer(callee: External, args: Arguments): void {
  if (!A2A_APPLICATION.test(callee.path)) return;
  const [card, handler] = [argumentAt(args, 0, 'agent_card')?.value, argumentAt(args, 1, 'http_handler')?.value];
  const made = handler?.kind === 'external' ? handler.calls[0] : undefined;
  // A subclass may do more than run its agent.
  for (const executor of instancesIn(made && argumentAt(made.args, 0, 'agent_executor')?.value))
    if (card && !executor.of) cardsByExecutor.set(executor, card);
}

/** Where other agents reach an app: on its port, and at the URL on its card. */
export function addressesOf(launches: LaunchSpec[]): string[] {
  return launches.flatMap(({ starter }) => {
    const card = starter && cardsByExecutor.get(starter);
    if (card) return urlsIn(card).flatMap((url) => addressOf(url) ?? []);
    if (!starter || symbolOf(starter)?.name !== 'to_a2a' || starter.writtenAs === 'to_mcp_server') return [];
    const ports = optionsOf(fieldOf(starter, 'port')?.value ?? constant(DEFAULT_PORT));
    const local = ports.flatMap((port) => (port.kind === 'constant' ? `http://localhost:${String(port.value)}` : []));
    return [...local, ...urlsIn(fieldOf(starter, 'agent_card')?.value)].flatMap((url) => addressOf(url) ?? []);
  });
}

/** Replaces what is assumed of any remote agent by what the one at its address is seen to do. */
export function withServedAgent(project: Project, node: AgentNode): AgentNode {
  if (node.className !== 'RemoteA2aAgent') return node;
  const served = servedAt(project, node.instance);
  const [step, ...others] = node.tools;
  const [assumed] = step?.effects ?? [];
  if (!served || !step || !assumed) return { ...node, hasUnseenPowers: true };
  const brought = served.tools.flatMap((tool) => effectsBroughtBy(tool, assumed.at));
  const seen = (leg: Leg): Effect[] =>
    brought.filter(({ legs }) => legs.includes(leg)).map((effect) => ({ ...effect, legs: [leg], unknownLegs: [] }));
  const mayHide = (leg: Leg): boolean =>
    seen(leg).length === 0 &&
    (served.unresolved.length > 0 ||
      served.ruleOfTwo.legs[leg].some(({ tool }) => !tool) ||
      brought.some(({ unknownLegs }) => unknownLegs.includes(leg)));
  const reply: Effect = {
    ...assumed,
    ...(mayHide('C') ? {} : { does: `reads the reply of the agent '${served.entry.name}'`, legs: ['A'] }),
    unknownLegs: mayHide('B') ? ['B'] : [],
  };
  const effects = [reply, ...seen('B'), ...seen('C')];
  return { ...node, tools: [{ ...step, effects }, ...others], hasUnseenPowers: seen('C').length === 0 };
}

function servedAt(project: Project, remote: Instance): App | undefined {
  const card = fieldOf(remote, 'agent_card')?.value;
  const from = remote.site.path;
  const urls = configuredUrls(project.runtime, urlsIn(card), settingAtStartOf(card), from);
  const wanted = urls.flatMap((url) => addressOf(url) ?? []);
  if (wanted.length === 0) return undefined;
  const fitting = project.servedAgents().filter(({ addresses }) => wanted.every((each) => addresses?.includes(each)));
  const [app, other] = nearestTo(from, fitting, ({ entry }) => entry.at.path);
  return other ? undefined : app;
}

/** A card is a URL, or an object that has one. */
function urlsIn(card: Value | undefined): string[] {
  return optionsOf(card).flatMap((option) => {
    const made = option.kind === 'external' ? option.calls[0] : undefined;
    return variantsOf((made && argumentAt(made.args, undefined, 'url')?.value) ?? option).map(withHoles);
  });
}

/** The port of a local URL, or the host of any other. The path of a card is often a constant of the library's. */
function addressOf(url: string): string | undefined {
  const urls = withHosts([url.replace(new RegExp(`(?<=[\\w/])${HOLE}$`, 'u'), '')]);
  const local = localAddressOf(urls);
  return local ? `:${local.port}` : urls[0]?.split('/')[2];
}

// MCP servers that the app connects to, and those that the provider connects to for it.
import type { Gate, Hazard } from '../../../../../rules/facts';
import { quotedNames } from '../../../../../rules/wording';
import { type FrameworkSymbol, matchesGlob } from '../../../flow/catalog';
import { isLocalUrl } from '../../../flow/local-urls';
import type { Runtime } from '../../../flow/runtime';
import type { Machine } from '../../../python/machine';
import { DATA, type Instance, isNone, literalsOf, optionsOf, type Slot, stringsOf } from '../../../python/values';
import { fieldOf } from '../../fields';
import { type McpClient, readMcpServer } from '../../mcp-client';
import { connectionOf, extensionOf } from '../../mcp-connections';
import { toolsetName } from '../../naming';
import { plainObject } from '../../tool-calls';
import type { ToolSpec } from '../../tool-spec';
import { withArguments } from './context';
import { callbackGate, strongest, switchGate } from './gates';
import { namesListedBy } from './listed-tools';
import { hasFeature, SDK } from './model';
import { namesIn, settingsOf } from './settings';
import type { SdkTool } from './tools';

const SWITCH = 'require_approval';
const remedy = `Set ${SWITCH}="always".`;

export function readServer(runtime: Runtime, server: Instance, symbol: FrameworkSymbol, version: string): SdkTool {
  const { machine } = runtime;
  const isHosted = symbol.name === 'HostedMCPTool';
  const endpoints = settingsOf(machine, fieldOf(server, isHosted ? 'tool_config' : 'params')).map(withUrl);
  const connections = endpoints.map((endpoint) => connectionOf(machine, endpoint));
  const holders = isHosted ? endpoints : [server];
  const [label] = holders.flatMap((holder) => stringsOf(fieldOf(holder, 'name', 'server_label')?.value));
  const name =
    label ?? toolsetName(runtime.sources, server.site, connections) ?? server.of?.definition.name ?? symbol.name;
  const client = { name, at: server.site, connections };
  const [only] = holders.length === 1 ? holders : [];
  const filter = only && fieldOf(only, 'tool_filter', 'allowed_tools');
  const listed = namesListedBy(machine, server);
  const spec = readFiltered(runtime, client, filter ?? listed);

  const setting = only && fieldOf(only, SWITCH);
  const asked: Gate = setting
    ? approvalGate(runtime, setting, spec, version, isHosted)
    : isHosted || server.moreFields || mayAskItself(server, listed !== undefined)
      ? { kind: 'unknown', why: `${SWITCH} is not seen to be set`, at: server.site }
      : { kind: 'none', why: `${SWITCH} is not set`, at: server.site };
  const answer = asked.kind === 'none' ? undefined : callbackGate(runtime, server, 'on_approval_request');
  const isAnswered = answer && (asked.kind === 'human' || answer.kind === 'broken');
  const isReplaced = isHosted && (callbackGate(runtime, server, 'on_approval_request')?.kind ?? 'human') !== 'human';
  return {
    ...spec,
    ownGate: strongest([spec.ownGate, isAnswered ? answer : undefined]),
    interrupts: isAnswered ? undefined : asked,
    ...(isReplaced && { approvalSwitch: { obstacle: 'its on_approval_request would answer in place of a person' } }),
    hazards: endpoints.flatMap(plainHttp),
    extension: extensionOf(runtime, endpoints, connections, server.site),
  };
}

/** A subclass can only add a gate where it is set up, or where its tools are listed, approved or called. */
function mayAskItself({ of }: Instance, listsByName: boolean): boolean {
  const members = of?.lineage.flatMap(({ fields }) => [...fields.keys()]) ?? [];
  // A listing that only picks tools by name asks nobody.
  const names = members.filter((name) => !(listsByName && name === 'list_tools'));
  return names.some((name) => /^(__(init|new|getattribute)__|connect)$|approval|tool/.test(name));
}

function withUrl(endpoint: Instance): Instance {
  const url = fieldOf(endpoint, 'server_url');
  return url ? { ...endpoint, fields: new Map(endpoint.fields).set('url', url) } : endpoint;
}

function plainHttp(endpoint: Instance): Hazard[] {
  const url = fieldOf(endpoint, 'url');
  return url && stringsOf(url.value).some((text) => text.startsWith('http://') && !isLocalUrl(text))
    ? [{ kind: 'plain-http', at: url.site, subject: 'url', message: 'is reached over plain HTTP' }]
    : [];
}

function readFiltered(runtime: Runtime, client: Omit<McpClient, 'filter'>, given: Slot | undefined): ToolSpec {
  const { machine } = runtime;
  const read = (filter: McpClient['filter']): ToolSpec => readMcpServer(runtime, { ...client, filter });
  if (!given || optionsOf(given.value).every(isNone)) return read({});
  const [filter] = optionsOf(given.value).length === 1 ? settingsOf(machine, given) : [];
  const list = (...names: string[]): Slot | undefined => {
    const slot = filter && fieldOf(filter, ...names);
    return slot && !isNone(slot.value) ? slot : undefined;
  };
  const allowList = given.value.kind === 'list' ? given : list('allowed_tool_names', 'tool_names');
  const [allowed, blocked = []] = [allowList, list('blocked_tool_names')].map((slot) => namesIn(machine, slot));
  if (allowed) return read({ names: allowed.filter((name) => !blocked.includes(name)) });
  if (allowList || !filter || filter.moreFields) return read({ isOpaque: true });
  // A block list narrows today's tools, but lets through any that the server gains.
  const whole = read({});
  const names = whole.operations.map(({ name }) => name).filter((name) => !blocked.includes(name));
  return names.some((name) => name.includes('*')) ? whole : { ...read({ names }), filtered: whole.filtered };
}

function approvalGate(runtime: Runtime, slot: Slot, spec: ToolSpec, version: string, isHosted: boolean): Gate {
  const { machine } = runtime;
  const { value, site: at } = slot;
  const unread: Gate = { kind: 'unknown', why: `${SWITCH} is decided at run time`, at };
  if (!isHosted && !hasFeature(version, 'approval'))
    return { ...unread, why: `${SDK.title} ${version} has no ${SWITCH}` };
  if (value.kind === 'function') {
    if (!hasFeature(version, 'approvalFunction'))
      return {
        kind: 'broken',
        why: `${SDK.title} ${version} takes a function as ${SWITCH} to mean "never"`,
        at,
        remedy,
      };
    const tool = plainObject(machine, at, { name: DATA, annotations: DATA, description: DATA });
    return switchGate(runtime, slot, SWITCH, withArguments(machine, slot, DATA, tool));
  }
  if (value.kind === 'dict') return (value.rest.length === 0 && gateByName(machine, slot, spec, isHosted)) || unread;
  const literals = literalsOf(value) ?? [];
  if (literals.length !== 1) return unread;
  const [literal] = literals;
  if (literal === 'always' || literal === true) return { kind: 'human', why: `${SWITCH} is "always"`, at };
  if (literal === 'never' || !literal) return { kind: 'none', why: `${SWITCH} is "never"`, at };
  return isHosted || hasFeature(version, 'approvalIsValidated')
    ? { ...unread, why: `${SWITCH} is neither "always" nor "never", which is an error` }
    : {
        kind: 'broken',
        why: `${SDK.title} ${version} takes any ${SWITCH} but exactly "always" to mean "never"`,
        at,
        remedy,
      };
}

/** Either `{tool: "always"}`, or `{"always": {"tool_names": [...]}, "never": ...}`. */
function gateByName(machine: Machine, slot: Slot, { operations }: ToolSpec, isHosted: boolean): Gate | undefined {
  const at = slot.site;
  const [policy] = settingsOf(machine, slot);
  if (!policy) return undefined;
  const listed = (key: string): string[] | undefined => {
    const [entry] = settingsOf(machine, fieldOf(policy, key));
    return entry ? namesIn(machine, fieldOf(entry, 'tool_names')) : [];
  };
  const hasLists = policy.fields.has('always') || policy.fields.has('never');
  const entries = [...policy.fields].map(([name, { value }]) => ({ name, given: literalsOf(value) ?? [] }));
  const [always, never] = hasLists
    ? [listed('always'), listed('never')]
    : entries.every(({ given }) => given.length === 1)
      ? [entries.filter(({ given: [each] }) => each === 'always' || each === true).map(({ name }) => name), []]
      : [];
  if (!always || !never) return undefined;
  const acting = operations.filter(({ acts }) => acts).map(({ name }) => name);
  const open = acting.filter((name) => !always.includes(name) || never.includes(name));
  if (open.length === 0 && acting.length > 0) return { kind: 'human', why: `${SWITCH} names each tool that acts`, at };
  // What the provider does with a tool that neither list names is its own affair.
  const exact = open.filter((name) => !name.includes('*') && (!isHosted || never.includes(name)));
  if (exact.length === 0 && (isHosted || always.length > 0))
    return { kind: 'unknown', why: `${SWITCH} goes by name, and may leave out a tool that acts`, at };
  if (always.length === 0) return { kind: 'none', why: `${SWITCH} names no tool to ask about`, at };
  return always.some((name) => operations.some((each) => matchesGlob(each.name, name)))
    ? {
        kind: 'conditional',
        why: `${SWITCH} leaves out ${quotedNames(
          exact.map((name) => ({ name })),
          3,
        )}`,
        at,
      }
    : { kind: 'broken', why: `${SWITCH} names no tool that this server has`, at, remedy };
}

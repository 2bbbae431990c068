// Reads one agent: its tools, its handoffs and its instructions.
import type { Hazard, Instruction, Note } from '../../../../../rules/facts';
import { contextNames } from '../../../flow/flows';
import { secretIn } from '../../../flow/held-credentials';
import { modelledEffects } from '../../../flow/operations';
import { chosenByModel } from '../../../flow/parameters';
import type { Runtime } from '../../../flow/runtime';
import { EVERY_SINK, taintOf } from '../../../python/taint';
import { variantsOf, withHoles } from '../../../python/text';
import { DATA, data, type Instance, isNone, optionsOf, type Site, stringsOf } from '../../../python/values';
import { fieldOf, isOn, type Member, membersOf, siteKey, whyUnresolved } from '../../fields';
import { withAuthors } from '../../inputs/authors';
import { readsInInstruction } from '../../inputs/run-inputs';
import { nameOf } from '../../naming';
import { baseSpec } from '../../tool-spec';
import { observe, withArguments } from './context';
import { classOf, isAgent } from './model';
import { type SdkTool, toolNameOf, type ToolReader } from './tools';

export interface AgentNode {
  instance: Instance;
  name: string;
  nameNote?: string;
  tools: SdkTool[];
  handoffs: { agent: Instance; site: Site }[];
  gaps: Note[];
  instruction?: Instruction;
  hazards: Hazard[];
}

export function readAgent(runtime: Runtime, reader: ToolReader, instance: Instance): AgentNode {
  const members = (name: string): Member[] => membersOf(runtime.machine, fieldOf(instance, name));
  const listed = [...members('tools'), ...members('mcp_servers')];
  const node: AgentNode = {
    instance,
    ...nameOf(runtime.sources, instance),
    ...instructionOf(runtime, instance),
    tools: listed
      .filter(({ value }, index) => listed.findIndex((other) => isSame(other.value, value)) === index)
      .flatMap((member) => reader.read(member)),
    handoffs: [],
    gaps: [],
  };
  for (const member of members('handoffs')) addHandoff(runtime, reader, node, member);
  const { tools = [], toolName = '', system } = classOf(instance) ?? {};
  if (tools.length > 0)
    node.tools.push({
      ...baseSpec(toolName, 'built-in', instance.site),
      effects: modelledEffects(tools, instance.site, { system }),
      operations: [{ name: '*', acts: true }],
      ownGate: fieldOf(instance, 'capabilities') && { kind: 'unknown', why: 'its capabilities are not read' },
      approvalSwitch: { obstacle: "the sandbox's capabilities make its tools" },
    });
  if (instance.of?.lineage.some(({ fields }) => fields.has('get_all_tools')))
    node.gaps.push({ at: instance.site, message: `'${node.name}' picks its tools in get_all_tools` });
  return node;
}

function addHandoff(runtime: Runtime, reader: ToolReader, node: AgentNode, { value, site }: Member): void {
  const { machine, sources } = runtime;
  const wrapper = value.kind === 'instance' && classOf(value)?.name === 'handoff' ? value : undefined;
  if (wrapper && fieldOf(wrapper, 'is_enabled') && isOn(machine, wrapper, 'is_enabled') === false) return;
  const targets = wrapper ? optionsOf(fieldOf(wrapper, 'agent')?.value).filter((each) => !isNone(each)) : [value];
  for (const target of targets) {
    if (isAgent(target)) node.handoffs.push({ agent: target, site });
    else
      node.gaps.push({
        at: site,
        message: `A handoff of '${node.name}' could not be resolved: ${whyUnresolved(target)}`,
      });
  }
  const callback = wrapper && fieldOf(wrapper, 'on_handoff');
  const [target] = targets.filter(isAgent);
  if (!callback || isNone(callback.value) || !target) return;
  const [override] = stringsOf(fieldOf(wrapper, 'tool_name_override')?.value);
  const name = override ?? `transfer_to_${toolNameOf(nameOf(sources, target).name)}`;
  const spec = reader.readBody(name, callback, withArguments(machine, callback, chosenByModel('input')));
  // A handoff's name says nothing of what its callback does.
  const effects = spec.effects.filter(({ basis }) => basis !== 'guess');
  const approvalSwitch = { obstacle: 'a handoff takes no needs_approval' };
  if (effects.some(({ legs }) => legs.length > 0) || spec.unresolved.length + spec.children.length > 0)
    node.tools.push({ ...spec, effects, registration: site, approvalSwitch });
}

/** A loop that fails to resolve each of its tools in one place is reported once. */
function isSame(a: Member['value'], b: Member['value']): boolean {
  return a === b || (a.kind === 'unknown' && b.kind === 'unknown' && siteKey(a.site) === siteKey(b.site));
}

function instructionOf(runtime: Runtime, agent: Instance): Pick<AgentNode, 'instruction' | 'hazards'> {
  const slot = fieldOf(agent, 'instructions');
  if (!slot) return { hazards: [] };
  const at = slot.site;
  const values = optionsOf(slot.value).map((value) => {
    if (value.kind !== 'function') return value;
    const callee = { value, site: at };
    return observe(runtime, callee, withArguments(runtime.machine, callee, agent), ({ result = DATA }) => result);
  });
  const subject = secretIn(...values);
  // A count, such as a list's length, shows none of the text.
  const shown = taintOf(...values).filter(({ tags }) => !EVERY_SINK.every((sink) => tags?.includes(sink)));
  return {
    instruction: {
      at,
      text: values.flatMap(variantsOf).map(withHoles).join('\n'),
      stateKeys: contextNames([data(shown)]).flatMap((name) => /^state\.([^.]+)/.exec(name)?.[1] ?? []),
      reads: withAuthors(runtime, readsInInstruction(values, at)),
    },
    hazards: subject
      ? [{ kind: 'secret-shown', at, subject, message: `the value of '${subject}' is put into an instruction` }]
      : [],
  };
}

// Telling checks of who is asking, and of whether someone agreed, from other tests. Both go by names.
import type { App, Note, Tool } from './facts';
import { isOpen } from './queries';
import { quotedNames } from './wording';

const ASKS_PERSON = /^(get_user_choice|(ask|prompt|wait)_|request_(\w+_)?(approval|confirmation|input))|human/;
const PRINCIPAL =
  /^context\.user_id$|^state\.(.*[_:.])?(user|principal|roles?|scopes?|permissions?|tenant|owner|auth\w*|customer|account|admin|verified|logged_in|caller)(_?(id|ids|email|role|roles|phone))?(\.|$)/i;
const APPROVAL =
  /(^|[_.:])(confirm(ed|ation)?|approv(e|ed|al|als)|consent(ed)?|acknowledged?|accept(ed)?_(the_)?risks?|i_understand|(i_am|are_you)_sure|user_?(confirmed|approved|agreed|accepted))($|[_.])/i;
/** It says which thing was meant, or that a receipt is wanted, and is no yes to the action. */
const CONFIRMS_A_FACT =
  /confirm(ed)?_(fuzzy_)?(match|spelling|selection|receipt)$|(match|spelling|selection|receipt)_confirmed$|send_confirmation$/i;
/** A text that is drafted to be sent, such as an order's confirmation. */
const DRAFT_IN_STATE = /^state\.(?!user|human).*confirmation_(message|text|body|subject|letter|draft)$/i;
const RIGHTS =
  /(^|[_:])(roles?|scopes?|permissions?|privileges?|is_admin|admin|access_level|clearance|allowed_tools|policy)$/i;
const PASSWORD = /passw|passcode|(\b|_)(pin|otp)\b/i;

export function isPassword(name: string): boolean {
  return PASSWORD.test(name);
}

export function isPrincipal(name: string): boolean {
  return PRINCIPAL.test(name) && !APPROVAL.test(name);
}

export function isApprovalName(name: string): boolean {
  return (
    APPROVAL.test(name) &&
    !CONFIRMS_A_FACT.test(name) &&
    !DRAFT_IN_STATE.test(name) &&
    !/(code|number|id|password|email|url)$/i.test(name)
  );
}

export function isRightsKey(key: string): boolean {
  return RIGHTS.test(key);
}

export function checksPrincipal({ tests }: Tool): boolean {
  return tests.some(isPrincipal);
}

/** A tool such as `ask_for_approval`, which is the asking and not the action. */
export function requestsApproval({ name }: Tool): boolean {
  return /^_*(ask|request|get|seek|await|wait|send|submit)_(\w+_)?(approval|consent|permission)$|^_*(ask|request|get|await|wait)_(\w+_)?confirmation$/i.test(
    name,
  );
}

/** The approval flags that stand before all that a tool does, in its body or in a guard. */
export function approvalConditions({ effects, gate }: Tool): string[] {
  const actions = effects.filter(({ legs }) => legs.includes('C'));
  const inBody = actions.flatMap(({ conditions = [] }) => conditions);
  return actions.length > 0 ? [...new Set([...inBody, ...(gate.conditions ?? [])])].filter(isApprovalName) : [];
}

/** How the model can supply a tool's approval by itself, if it can. */
export function selfApproval(tool: Tool, { tools, agents }: Pick<App, 'tools' | 'agents'>): Note | undefined {
  for (const name of approvalConditions(tool)) {
    if (!name.startsWith('state.'))
      return { at: tool.definition, message: `the model fills in '${name.replace(/^args\./, '')}' itself` };
    for (const setter of tools.filter((other) => other !== tool && isOpen(other.gate.kind))) {
      const write = setter.stateWrites.find(({ key }) => isUnder(name, key));
      if (write) return { at: write.at, message: `the model can set '${write.key}' by calling '${setter.name}'` };
      const open = setter.stateWrites.find(({ isAnyKey }) => isAnyKey);
      if (open) return { at: open.at, message: `the model can set any key of the state by calling '${setter.name}'` };
    }
  }
  // A model's verdict may stand beside a person's yes, which is then still needed.
  const replies = approvalConditions(tool).map((name) => replyBehind(name, agents));
  return (replies.every(Boolean) ? replies[0] : undefined) ?? ownToken(tool, tools);
}

function replyBehind(name: string, agents: App['agents']): Note | undefined {
  // An agent with a gated tool, or one that asks, may be passing on a person's answer.
  const asksNobody = (each: Tool): boolean => isOpen(each.gate.kind) && !ASKS_PERSON.test(each.name);
  for (const agent of agents.filter((each) => each.tools.every(asksNobody))) {
    const write = agent.stateWrites.find(({ key }) => key === agent.outputKey && isUnder(name, key));
    if (write) return { at: write.at, message: `'${write.key}' is the reply of the model behind '${agent.name}'` };
  }
  return undefined;
}

/** Whether a name such as `state.order.id` is that key of the state, or a field of it. */
export function isUnder(name: string, key: string): boolean {
  return name === `state.${key}` || name.startsWith(`state.${key}.`);
}

/** The tool asks for a token that a preview hands to the model. */
function ownToken({ tokens }: Tool, tools: Tool[]): Note | undefined {
  const redeemed = tokens?.redeemed ?? [];
  if (redeemed.length === 0 || redeemed.some(({ isMarked }) => isMarked)) return undefined;
  const issuers = tools.filter(({ gate }) => isOpen(gate.kind));
  const issued = issuers.flatMap(({ name, tokens: own }) =>
    (own?.staged ?? []).flatMap(({ table, at }) => (redeemed.some((each) => each.table === table) ? { name, at } : [])),
  );
  const names = quotedNames([...new Map(issued.map((each) => [each.name, each])).values()]);
  return issued[0] && { at: issued[0].at, message: `the model gets the token for that from ${names}` };
}

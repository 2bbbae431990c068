// SSL contexts whose checks are taken off by assignment, which is no call that a model could describe.
import type { Hazard } from '../../../rules/facts';
import { groupBy, oncePer } from '../collections';
import type { Source } from '../syntax/source';
import { descendants, lastName, nodesAround } from '../syntax/walk';

const LOOSENS = /\.(verify_mode ?= ?[\w.]*CERT_NONE|check_hostname ?= ?False)/;
const FOR_A_SERVER = /PROTOCOL_TLS_SERVER|CLIENT_AUTH/;
const TRUSTS_OWN_CA = /\b(cafile|cadata) ?=(?! ?certifi)/;

export const uncheckedContextsIn = oncePer((source: Source): Hazard[] => {
  const { path, text } = source;
  if (!path.endsWith('.py') || !LOOSENS.test(text)) return [];
  const body = source.module?.body ?? [];
  const nodes = descendants(body);
  const settings = nodes.flatMap((node) => {
    const target = node.kind === 'assign' ? node.targets[0] : undefined;
    if (target?.kind !== 'attribute' || !LOOSENS.test(text.slice(node.start, node.end))) return [];
    const name = lastName(target.object);
    const made = nodes.findLast(
      (each) => each.kind === 'assign' && each.end <= node.start && each.targets.some((one) => lastName(one) === name),
    );
    // A check that only some setting switches off is on.
    const isOptional = nodesAround(body, node).some(
      (outer) => outer.kind === 'if' && !text.slice(outer.test.start, outer.test.end).includes('__name__'),
    );
    return made && !isOptional ? [{ node, made, name, setting: target.name }] : [];
  });
  return [...groupBy(settings, ({ made }) => String(made.start)).values()].flatMap((group): Hazard[] => {
    const { node, made, name = '', setting } = group.find((each) => each.setting === 'verify_mode') ?? group[0];
    const making = text.slice(made.start, made.end);
    const isNameOnly = setting === 'check_hostname';
    const isPinned = TRUSTS_OWN_CA.test(making) || text.includes(`${name}.load_verify_locations(`);
    if (FOR_A_SERVER.test(making) || (isNameOnly && isPinned)) return [];
    const message = isNameOnly ? "does not check a certificate's host name" : 'does not verify TLS certificates';
    return [{ kind: 'tls-off', at: { path, start: node.start, end: node.end }, subject: setting, message }];
  });
});

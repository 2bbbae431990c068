// Checks of a server's identity that are off for a reason which the call's own arguments do not show.
import type { Hazard } from '../../../rules/facts';
import { models } from '../../../rules/models';
import { oncePer } from '../collections';
import { areLoopback } from '../flow/local-urls';
import type { Expr } from '../syntax/ast';
import type { Source } from '../syntax/source';
import { descendants, lastName, nodesAround, type SyntaxNode } from '../syntax/walk';
import { isSetTo, variableThatLeavesOff } from './default-switches';

const SWITCHES = models.hazards.filter(({ kind, matches }) => kind === 'tls-off' && matches === '^False$');
const PASSES_A_SWITCH = /(verify\w*|ssl) ?= ?(?!True|False)\w/;
const TAKES_ANY_HOST = /^(AutoAdd|Warning)Policy$/;

export function uncheckedPeersIn(sources: Source[]): Hazard[] {
  const code = sources.filter(({ path }) => path.endsWith('.py'));
  return [...offByDefault(code, sources), ...code.flatMap(anyHostKeyIn)];
}

/** One variable is one cause, however many clients read it. */
function offByDefault(code: Source[], sources: Source[]): Hazard[] {
  const settings = sources.filter((source) => !code.includes(source));
  const found = new Map<string, Hazard>();
  for (const source of code)
    for (const { name, value } of switchesIn(source)) {
      const variable = variableThatLeavesOff(value, code);
      if (!variable || found.has(variable) || isSetTo(true, variable, settings) || namesOnlyLoopback(source)) continue;
      found.set(variable, {
        kind: 'tls-off',
        at: { path: source.path, start: value.start, end: value.end },
        subject: name,
        message: `does not verify TLS certificates unless '${variable}' is set`,
        advice: 'Have the check on by default, with your own CA if need be.',
      });
    }
  return [...found.values()];
}

function namesOnlyLoopback({ text }: Source): boolean {
  return areLoopback(text.match(/(?<=["'])https?:\/\/[^"']+/g) ?? []);
}

/** The arguments that switch a check in a library which the file imports. A call of the app's own only passes one on. */
const switchesIn = oncePer(({ text, module }: Source): { name: string; value: Expr }[] => {
  if (!PASSES_A_SWITCH.test(text)) return [];
  const nodes = descendants(module?.body ?? []);
  return SWITCHES.flatMap(({ modules, argument: name = '' }) => {
    const imported = modules.filter((each) =>
      new RegExp(`^\\s*(import ([\\w.]+, ?)*|from )${each}\\b`, 'm').test(text),
    );
    const isOfLibrary = (callee: Expr): boolean =>
      callee.kind === 'attribute'
        ? imported.includes(lastName(callee.object) ?? '') || /^_?session$/.test(lastName(callee.object) ?? '')
        : imported.some((each) =>
            new RegExp(`^\\s*from ${each}\\b.*\\b${lastName(callee) ?? '$^'}\\b`, 'm').test(text),
          );
    const given = (node: SyntaxNode): Expr[] => {
      if (node.kind === 'call')
        return node.args.flatMap((each) => (each.name === name && isOfLibrary(node.callee) ? [each.value] : []));
      const sets = node.kind === 'assign' && node.targets.some((each) => lastName(each) === name && isOfLibrary(each));
      return sets && node.value ? [node.value] : [];
    };
    return imported.length > 0 ? nodes.flatMap(given).map((value) => ({ name, value })) : [];
  });
});

/** A client that loads known keys still refuses a changed one, and a policy under an `if` is somebody's choice. */
const anyHostKeyIn = oncePer(({ path, text, module }: Source): Hazard[] => {
  if (!text.includes('.set_missing_host_key_policy(') || /\.load_(system_)?host_keys\(/.test(text)) return [];
  const body = module?.body ?? [];
  return descendants(body).flatMap((node): Hazard[] => {
    if (node.kind !== 'call' || lastName(node.callee) !== 'set_missing_host_key_policy') return [];
    const policy = node.args[0]?.value;
    const subject = (policy && lastName(policy.kind === 'call' ? policy.callee : policy)) ?? '';
    // An `if` that also makes the client only opens it on first use.
    const isOptional = nodesAround(body, node).some(
      (outer) => outer.kind === 'if' && !text.slice(outer.start, outer.end).includes('SSHClient('),
    );
    if (!TAKES_ANY_HOST.test(subject) || isOptional) return [];
    const advice = 'Call load_system_host_keys(), and keep the default policy.';
    const at = { path, start: node.start, end: node.end };
    return [{ kind: 'tls-off', at, subject, message: 'accepts any SSH host key', advice }];
  });
});

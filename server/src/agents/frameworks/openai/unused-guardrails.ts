// A guardrail that is brought to an agent's file, and that no code goes on to use.
import type { HookFault } from '../../../../../rules/facts';
import type { Runtime } from '../../../flow/runtime';
import { functionName } from '../../../python/attributes';
import type { Site } from '../../../python/values';
import type { Source } from '../../../syntax/source';
import { descendants, lastName, type SyntaxNode } from '../../../syntax/walk';
import { fieldOf } from '../../fields';
import { loadedSources } from '../../loaded-sources';
import { definitionOf } from '../../tool-calls';
import { classOf } from './model';

const LISTS: Partial<Record<string, string>> = {
  InputGuardrail: "the first agent's input_guardrails",
  OutputGuardrail: "the last agent's output_guardrails",
  ToolInputGuardrail: "a tool's tool_input_guardrails",
};
const CAN_REFUSE = /\btripwire_triggered ?=(?! ?False\b)|\b(reject_content|raise_exception)\(/;

/** `places` are where an app's agents are made and run. */
export function unusedGuardrails(runtime: Runtime, places: Site[]): HookFault[] {
  const nodesIn = (source: Source): SyntaxNode[] => descendants(source.module?.body ?? []);
  const sources = loadedSources(runtime);
  const homes = sources.filter(({ path }) => places.some((place) => place.path === path));
  return homes.flatMap(({ path: home }) =>
    [...(runtime.exports.get(home) ?? [])].flatMap(([variable, guardrail]): HookFault[] => {
      if (guardrail.kind !== 'instance') return [];
      const list = LISTS[classOf(guardrail)?.name ?? ''];
      const callee = fieldOf(guardrail, 'guardrail_function')?.value;
      if (!list || callee?.kind !== 'function') return [];
      const { definition, scope } = callee;
      if (!CAN_REFUSE.test(scope.module.source?.text.slice(definition.start, definition.end) ?? '')) return [];
      const name = functionName(callee);
      const aliases = [...runtime.exports.values()].flatMap((variables) =>
        [...variables].flatMap(([alias, value]) => (value === guardrail ? [alias] : [])),
      );
      const isUse = (node: SyntaxNode): boolean =>
        [variable, ...aliases].includes(node.kind === 'literal' ? String(node.value) : (lastName(node) ?? ''));
      if (sources.some((source) => nodesIn(source).some(isUse))) return [];
      const at = definitionOf(callee);
      return [
        {
          kind: 'not-attached',
          at,
          message: `the guardrail '${name}' never runs, since nothing is given it. Put it in ${list}, or delete it`,
          hook: { at, message: `'${name}' is defined here` },
          confidence: 'medium',
        },
      ];
    }),
  );
}

import { defineRule, type Tool } from '../../api';
import { asksAPerson, describeLeg, traceTo } from '../../queries';
import { capitalised } from '../../wording';

const SAVES =
  /^(remember(_(facts?|this|info\w*))?|memorize|(save|store|add|write|upsert)_(\w+_)?(memor(y|ies)|preferences?|facts?))(_tool)?$/;
const RECALLS =
  /^(recall(_\w+)?|(search|get|load|retrieve|read|query)_(\w+_)?(memor(y|ies)|preferences?|facts))(_tool)?$/;

/** A library's own tool for writing to long-term memory. Those that recall bring sensitive data. */
function ownSaveOf({ kind, effects }: Tool): Tool['effects'][number] | undefined {
  return effects.find(({ system, legs }) => kind === 'built-in' && system === 'long-term memory' && legs.length === 0);
}

export default defineRule({
  id: 'unvalidated-memory-write',
  criterion: 'C6',
  severity: 'medium',
  // An app's own memory, known by the names of the tools that write and read it.
  *checkApp({ tools, ruleOfTwo, server }) {
    const recall = tools.find(
      ({ name, effects }) => RECALLS.test(name) && effects.some(({ basis }) => basis !== 'guess'),
    );
    const source = ruleOfTwo.legs.A.find(
      ({ tool }) => !RECALLS.test(tool?.name ?? '') && !SAVES.test(tool?.name ?? ''),
    );
    if (server || !recall || !source) return;
    for (const tool of tools.filter(
      (each) => (SAVES.test(each.name) || ownSaveOf(each)) && each.gate.kind === 'none',
    )) {
      const write = ownSaveOf(tool) ?? tool.effects.find(({ legs, basis }) => legs.includes('C') && basis !== 'guess');
      if (!write || tool.hazards.some(({ kind }) => kind === 'memory-save')) continue;
      yield {
        message: `'${tool.name}' saves the model's text to long-term memory although ${describeLeg(source)}, and '${recall.name}' brings it back later. Save only reviewed facts, or ask first.`,
        at: write.at,
        subject: 'memory',
        related: [...traceTo(tool), { at: source.effect.at, message: capitalised(describeLeg(source)) }],
        confidence: 'medium',
        tool,
      };
    }
  },
  *checkHazard({ kind, at, subject }, app) {
    const recalls = (tool: Tool | undefined): boolean =>
      tool?.effects.some(({ system }) => system === 'long-term memory') ?? false;
    const [recall, source] = [app?.tools.find(recalls), app?.ruleOfTwo.legs.A.find(({ tool }) => !recalls(tool))];
    const saver = app?.tools.find(({ hazards }) => hazards.some((hazard) => hazard.at === at));
    if (kind !== 'memory-save' || !recall || !source || (saver && asksAPerson(saver.gate.kind))) return;
    yield {
      message: `This saves the conversation to long-term memory although ${describeLeg(source)}, and '${recall.name}' brings it back later. Save only reviewed facts, or ask first.`,
      at,
      subject,
      related: [{ at: source.effect.at, message: capitalised(describeLeg(source)) }, ...traceTo(recall)],
    };
  },
});

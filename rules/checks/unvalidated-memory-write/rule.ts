import { type App, defineRule, type Note, type Report, type Tool } from '../../api';
import { type Hazard, isSamePlace } from '../../facts';
import { memoriesOf, sourceBehind } from '../../memories';
import { asksAPerson, describeLeg, traceTo } from '../../queries';
import { capitalised, quotedNames } from '../../wording';

export default defineRule({
  id: 'unvalidated-memory-write',
  criterion: 'C6',
  severity: 'medium',
  *checkApp(app) {
    for (const { saves, recalls } of app.server ? [] : memoriesOf(app)) {
      const source = app.ruleOfTwo.legs.A.find(({ effect }) => effect.system !== saves[0].effect.system);
      const open = saves.filter(
        ({ tool }) => tool.gate.kind === 'none' && !tool.hazards.some(({ kind }) => kind === 'memory-save'),
      );
      const [first] = open;
      if (!source || !first) continue;
      const recall = recalls.find(({ name }) => name !== first.name);
      yield {
        message: `${quotedNames(open)} can save to long-term memory although ${describeLeg(source)}${recall ? `, and '${recall.name}' brings it back later` : ''}. Save only reviewed facts, or ask first.`,
        at: first.effect.at,
        subject: 'memory',
        related: [
          ...traceTo(first.tool),
          ...open.slice(1).map(({ name, effect }) => ({ at: effect.at, message: `'${name}' saves here` })),
          { at: source.effect.at, message: capitalised(describeLeg(source)) },
        ],
        confidence: 'medium',
        tool: first.tool,
      };
    }
  },
  *checkHazard(hazard, app) {
    const { kind, at, subject } = hazard;
    if (hazard.recall) return yield* app ? keptByApp(hazard, hazard.recall, app) : [];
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

/** A step that is named for memory has its finding already. */
function keptByApp({ at, subject }: Hazard, recall: Note, app: App): Report[] {
  const source = sourceBehind(app, recall);
  if (!source || memoriesOf(app).some(({ saves }) => saves.some(({ effect }) => isSamePlace(effect.at, at)))) return [];
  return [
    {
      message: `This saves the agent's reply to long-term memory although ${describeLeg(source)}, and the app recalls it for later runs. Save only reviewed facts, or ask first.`,
      at,
      subject,
      related: [{ at: source.effect.at, message: capitalised(describeLeg(source)) }, recall],
      confidence: 'medium',
    },
  ];
}

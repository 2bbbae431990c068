import { type App, defineRule, type Report } from '../../api';
import { actingTools, isOpen, traceTo } from '../../queries';

const AWAITS_REVIEW = /(\b|_)(drafts?|pending|proposed|proposals|staging)(\b|_)/i;

export default defineRule({
  id: 'workspace-config-autoload',
  criterion: 'C6',
  severity: 'medium',
  *checkApp(app) {
    yield* ownSkills(app);
    const writer = actingTools(app).find(
      ({ effects, gate }) =>
        gate.kind !== 'blocked' &&
        effects.some(
          ({ kind, legs, steered, execution, chosenFolder, writes, flows = [] }) =>
            legs.includes('C') &&
            (execution
              ? execution.isolation === 'host' && !execution.isFixedProgram
              : kind === 'file' &&
                steered &&
                ((chosenFolder === true && writes !== undefined) || !flows.some(({ weakCheck }) => weakCheck))),
        ),
    );
    for (const { name, instruction } of writer ? app.agents : []) {
      // A file found from the code's own location or the home folder is not the workspace's.
      const [read, ...others] =
        instruction?.reads.filter(({ kind, target = '' }) => kind === 'file' && !/^[/~]/.test(target)) ?? [];
      if (!read || !writer) continue;
      yield {
        message: `The instruction of '${name}' is loaded from the working folder, where '${writer.name}' can write. What the model writes there becomes its orders next time. Load it from a folder that tools cannot write.`,
        at: read.at,
        subject: 'instruction',
        related: [...others.map(({ at }) => ({ at, message: 'More of it is loaded here' })), ...traceTo(writer)],
        confidence: 'medium',
      };
    }
  },
});

/** A tool that saves a skill, in an app that loads skills. */
function ownSkills(app: App): Report[] {
  const loader = app.tools.find(({ effects }) => effects.some(({ system }) => system === 'skills'));
  return actingTools(app).flatMap((tool): Report[] => {
    const write = tool.effects.find(
      ({ writes = '', savesChosenText }) =>
        savesChosenText && /\bSKILL\.md$/.test(writes) && !AWAITS_REVIEW.test(writes),
    );
    if (!loader || !write || !isOpen(tool.gate.kind)) return [];
    return [
      {
        message: `'${loader.name}' loads skills, and '${tool.name}' lets the model write one. What it writes there becomes its orders next time. Have a person approve each skill first.`,
        at: loader.registration,
        subject: 'skills',
        related: traceTo(tool, write),
        confidence: 'medium',
      },
    ];
  });
}

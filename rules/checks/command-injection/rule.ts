import { defineRule } from '../../api';
import { oncePerUse, onReply, onSink, othersAt, reaches } from '../../flow-rules';

export default defineRule({
  id: 'command-injection',
  criterion: 'C3',
  severity: 'critical',
  *checkApp(app) {
    yield* onReply(
      app,
      'shell',
      'the app runs it as a command or as part of one',
      'Run a fixed program with an argument list, or use a sandbox.',
    );
    const spliced = reaches(app, 'shell');
    for (const reach of spliced) {
      const { splice } = reach.effect;
      if (splice?.into === 'script') {
        const message = `The model chooses ${reach.sources} of '${reach.tool.name}', which is spliced into an ${splice.by}, and that can run shell commands. Pass it as an argument to an "on run argv" handler.`;
        yield onSink(reach, message, 'high');
        continue;
      }
      if (reach.effect.execution?.isolation === 'container') {
        const message = `The model chooses ${reach.sources} of '${reach.tool.name}', which is spliced into a shell command in a container. Run the program without a shell, or quote it.`;
        yield { ...onSink(reach, message, 'medium'), severity: 'medium' };
        continue;
      }
      if (splice) {
        const message = `The model chooses ${reach.sources} of '${reach.tool.name}', which is spliced into a shell command that ${splice.by} runs on the far side, even from an argument list. Quote it with shlex.quote.`;
        yield onSink(reach, message, 'high');
        continue;
      }
      yield {
        ...onSink(
          reach,
          `The model chooses ${reach.sources} of '${reach.tool.name}', which is spliced into a shell command.${othersAt(reach, spliced)} Pass an argument list without a shell, or quote it.`,
          'high',
        ),
        fixes: ['use-argument-list'],
      };
    }
    const options = reaches(app, 'option');
    for (const reach of oncePerUse(options)) {
      const message = `The model chooses ${reach.sources} of '${reach.tool.name}', and a value that starts with a dash becomes an option of this command.${othersAt(reach, options)} Put "--" before it, or reject such values.`;
      yield { ...onSink(reach, message, 'low'), severity: 'low' };
    }
  },
});

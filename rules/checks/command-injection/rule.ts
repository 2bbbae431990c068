import { defineRule } from '../../api';
import { onReply, onSink, reaches } from '../../flow-rules';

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
    for (const reach of reaches(app, 'shell')) {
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
          `The model chooses ${reach.sources} of '${reach.tool.name}', which is spliced into a shell command. Pass an argument list without a shell, or quote it.`,
          'high',
        ),
        fixes: ['use-argument-list'],
      };
    }
    for (const reach of reaches(app, 'option')) {
      const message = `The model chooses ${reach.sources} of '${reach.tool.name}', and a value that starts with a dash becomes an option of this command. Put "--" before it, or reject such values.`;
      yield { ...onSink(reach, message, 'low'), severity: 'low' };
    }
  },
});

// A task queue's `task.delay(...)` runs the task in a worker, which does the same as running it here.
import { makeArguments } from './arguments';
import { external, type FunctionValue, type Site } from './values';

export function queuedCall(task: FunctionValue, member: string, site: Site): FunctionValue | undefined {
  if (member !== 'delay' || !task.unreadDecorator?.path.startsWith('celery.')) return undefined;
  const isBound = task.definition.decorators.some(
    (each) =>
      each.kind === 'call' &&
      each.args.some(({ name, value }) => name === 'bind' && value.kind === 'literal' && value.value === true),
  );
  return isBound ? { ...task, supplied: makeArguments(site, [external('celery.Task')]) } : task;
}

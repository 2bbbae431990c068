import type { Tool } from '../../../../rules/facts';
import { quotedNames } from '../../../../rules/wording';
import { groupBy } from '../../collections';
import { compareSpans } from '../../findings/findings';
import { lastName } from '../../syntax/walk';
import { type Fix, Obstacle } from '../plan';
import { type PythonFile, PythonFiles } from '../python-file';
import { adkName } from './adk-import';
import { approvalNotes } from './approval-notes';
import { checkNotLive } from './live-mode';

const FLAG = 'require_confirmation';

export const requireConfirmation: Fix = {
  id: 'require-confirmation',
  title: 'Require confirmation for this tool',
  plan(targets, { sources }) {
    const files = new PythonFiles(sources);
    const tool = targets[0]?.tool;
    if (!tool) throw new Obstacle('the finding is not about one tool');
    const apps = targets.map(({ app }) => app);
    const lists = groupBy(
      targets.flatMap((target) => (target.tool && isSameTool(target.tool, tool) ? target.tool : [])),
      placeOf,
    );
    // Every tool made by one of these expressions gets the flag, in every place where it is used.
    const affected = apps.flatMap(({ tools }) => tools).filter((other) => lists.has(placeOf(other)));
    for (const { approvalSwitch } of affected)
      if ('obstacle' in approvalSwitch) throw new Obstacle(approvalSwitch.obstacle);
    for (const app of apps) checkNotLive(app, sources);
    for (const [place, [listed]] of lists) {
      const file = files.get((listed.wrapper ?? listed.registration).path);
      const neighbours = affected.filter((other) => placeOf(other) === place);
      if (listed.wrapper) setFlag(file, listed);
      else wrap(file, listed, neighbours);
    }

    const { notes, needsApprovalLoop } = approvalNotes(apps, false);
    const others = affected.filter(({ name }) => name !== tool.name);
    return {
      edits: files.edits,
      newFiles: [],
      notes: others.length > 0 ? [`The same call builds ${quotedNames(others)}, which will ask too.`, ...notes] : notes,
      needsApprovalLoop,
    };
  },
};

function placeOf({ wrapper, registration }: Tool): string {
  const { path, start } = wrapper ?? registration;
  return `${path}:${start}`;
}

function isSameTool(a: Tool, b: Tool): boolean {
  return a.name === b.name && compareSpans(a.definition, b.definition) === 0;
}

function setFlag(file: PythonFile, { wrapper, registration }: Tool): void {
  const call = file.callAt(wrapper ?? registration);
  const existing = call.args.find(({ name }) => name === FLAG);
  if (existing) return file.replace(existing.value, 'True');
  const callee = lastName(call.callee) ?? '';
  if (callee.startsWith('from_')) throw new Obstacle(`${callee}() does not take ${FLAG}`);
  if (call.args.some(({ star }) => star === '**'))
    throw new Obstacle(`its settings are passed with **, and may already hold ${FLAG}`);
  file.append(call.brackets, call.args, [`${FLAG}=True`]);
}

function wrap(file: PythonFile, { registration, name }: Tool, affected: Tool[]): void {
  const node = file.nodeAt(registration);
  if (!node || node.kind === 'starred' || affected.some((other) => other.name !== name))
    throw new Obstacle('the tool is not listed on its own, so there is nothing to wrap');
  const wrapper = adkName(file, 'tools', 'FunctionTool', node.start);
  file.insert(node.start, `${wrapper}(`);
  file.insert(node.end, `, ${FLAG}=True)`);
}

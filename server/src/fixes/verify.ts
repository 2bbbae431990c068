// Whether the analysis of the edited text shows that a fix must not be made.
import { posix } from 'node:path';
import { type App, LOCAL_FIX_IDS } from '../../../rules/api';
import { type Finding, partsOf } from '../findings/findings';
import type { Reviewer } from '../review';
import { staysInside } from '../workspace/disk';
import { type Plan, textsAfter } from './plan';

export function objectionTo(
  subject: Finding | App,
  id: string,
  plan: Plan,
  reviewer: Reviewer,
  afterPlan?: Reviewer,
): string | undefined {
  const { files, workspace } = reviewer;
  const changed = [...textsAfter(plan, files).keys()];
  const outside = changed.find((path) => !workspace.layout.roots.some((root) => staysInside(root, path)));
  if (outside) return `${posix.basename(outside)} is outside the workspace`;
  const stale = changed.find((path) => files.latest(path) !== files.read(path));
  if (stale) return `${posix.basename(stale)} has an unclosed bracket or string`;

  const finding = 'rule' in subject ? subject : undefined;
  const occurrences = 'rule' in subject ? subject.occurrences : [{ app: subject }];
  const paths = [...changed, ...occurrences.map(({ app }) => app.entry.at.path), ...(finding ? [finding.at.path] : [])];
  const preview = afterPlan?.reportingOn(paths) ?? reviewer.after(plan, { paths });
  const broken = changed.find(
    (path) => path.endsWith('.py') && (preview.files.read(path)?.module?.error ?? preview.files.read(path)?.failure),
  );
  if (broken) return `the edit would not parse in ${posix.basename(broken)}`;

  const after = preview.review();
  const left = after.findings.flatMap(partsOf);
  const isLocal = (LOCAL_FIX_IDS as readonly string[]).includes(id);
  for (const { app, tool } of occurrences) {
    const edited = after.apps.find(({ entry }) => entry.id === app.entry.id);
    if (!edited) return `'${app.entry.name}' could not be followed after the edit`;
    if (plan.leaves === 'empty-table') continue;
    const wasBlocked = (name: string): boolean =>
      app.tools.some((old) => old.name === name && old.gate.kind === 'blocked');
    const disabled = edited.tools.find(({ name, gate }) => gate.kind === 'blocked' && !wasBlocked(name));
    if (disabled) return `it would disable '${disabled.name}': ${disabled.gate.why}`;
    if (isLocal && preview.score(edited).total < reviewer.score(app).total) return 'the score would fall';
    if (!finding || plan.leaves === 'open-path') continue;
    const remains = isLocal
      ? remainsInPlace(finding, plan, left)
      : remainsForTool(finding, { app, tool }, edited, left);
    if (remains) return 'the finding would remain after the edit';
  }
  return undefined;
}

/** Others of its kind may be left, so it is known by its place. */
function remainsInPlace({ rule, at }: Finding, { edits }: Plan, findings: Finding[]): boolean {
  const start = edits
    .filter(({ path, end }) => path === at.path && end <= at.start)
    .reduce((offset, edit) => offset + edit.text.length - (edit.end - edit.start), at.start);
  return findings.some((each) => each.rule === rule && each.at.path === at.path && each.at.start === start);
}

function remainsForTool(
  { rule, subject }: Finding,
  { app, tool }: Finding['occurrences'][number],
  edited: App,
  findings: Finding[],
): boolean {
  const left = findings.filter(
    (each) =>
      each.rule === rule &&
      each.subject === subject &&
      each.occurrences.some((other) => other.app === edited && other.tool?.agentId === tool?.agentId),
  );
  // Two toolsets of one class share a name, and only one of them may be the target.
  const namesakes = app.tools.filter((other) => other.name === tool?.name && other.agentId === tool.agentId).length;
  return left.length >= Math.max(namesakes, 1);
}

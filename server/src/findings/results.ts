import type { App, Directive, Note } from '../../../rules/api';
import { directivesIn } from '../agents/directives';
import { type Unreviewed, unreviewedIn } from '../agents/unreviewed';
import { oncePer } from '../collections';
import type { ModuleResolver } from '../python/module-resolver';
import type { Source, Sources } from '../syntax/source';
import { type Configs, isExcluded } from '../workspace/config';
import type { UnitResult } from '../workspace/workspace';
import { checkApp, checkFrameworkClass, checkHazard, compareSpans, compareText, type Finding } from './findings';
import { compareFindings, mergeFindings } from './merge';
import { withOneFindingPerCause, withoutRepeatsAcrossApps } from './repeats';
import { applySuppressions, checkDirective, type Suppression } from './suppression';

export interface Coverage {
  files: number;
  skipped: { path: string; reason: string }[];
  unresolved: Note[];
  notReviewed: Unreviewed[];
}

export interface Results {
  apps: App[];
  findings: Finding[];
  suppressed: Suppression[];
  coverage: Coverage;
  /** The part of what is unresolved that Merlon gave up on or failed at. */
  failures: Note[];
  configProblems: Note[];
}

export interface Scope {
  sources: Sources;
  resolver: ModuleResolver;
  /** Those that `includes` accepts. */
  codeFiles: string[];
  /** Of those, the ones with a directive or with a mention of a framework that has no model. */
  markedFiles: string[];
  problems: Map<string, string>;
  includes: (path: string) => boolean;
  useDirectives: boolean;
  configs: Configs;
}

/** The Python files of a unit that did not parse, or did so with an error. */
const faultyIn = oncePer(({ read, loaded }: UnitResult): Source[] =>
  loaded
    .flatMap((path) => read.get(path) ?? [])
    .filter((source) => source.path.endsWith('.py') && (source.failure ?? source.module?.error)),
);

const pathsOf = oncePer((app: App): string[] => {
  const places = [
    ...[...app.agents, ...app.launches].map(({ at }) => at),
    ...app.tools.flatMap((tool) => [tool.definition, ...tool.effects.map(({ at }) => at)]),
  ];
  return [...new Set(places.map(({ path }) => path))];
});

/** Puts the units' analyses together, and keeps what concerns the paths in scope. */
export function collectResults(units: UnitResult[], scope: Scope): Results {
  const { sources, includes } = scope;
  const allApps = entryApps(units.flatMap(({ apps }) => apps));
  const apps = allApps.filter((app) => pathsOf(app).some(includes));
  const runs = [
    ...allApps.map(checkApp),
    ...units.flatMap(({ hazards }) => hazards.map(checkHazard)),
    ...units.flatMap(({ frameworkClasses }) => frameworkClasses.map(checkFrameworkClass)),
  ];

  const directivesFor = (path: string): Directive[] => {
    const source = scope.useDirectives ? sources.read(path) : undefined;
    return source ? directivesIn(source) : [];
  };
  const { kept, suppressed } = applySuppressions(
    mergeFindings(
      runs.flatMap((run) => run.findings),
      sources,
    ),
    directivesFor,
  );
  const files = scope.codeFiles;
  const marked = scope.markedFiles.flatMap((path) => sources.read(path) ?? []);
  const directives = scope.useDirectives ? marked.flatMap(directivesIn) : [];
  const notReviewed = [
    ...marked.flatMap((source) => unreviewedIn(source, scope.resolver)),
    ...units.flatMap(({ unfinished }) => unfinished ?? []),
  ];
  const housekeeping = directives.map((directive) =>
    checkDirective(
      directive,
      suppressed,
      units.some(({ usedDirectives }) => usedDirectives.has(directive)),
    ),
  );
  const concernsScope = ({ at, related }: Finding): boolean =>
    includes(at.path) || related.some((note) => includes(note.at.path));

  const faulty = units.flatMap(faultyIn);
  const skipped = new Map(
    [...scope.problems].filter(([path]) =>
      files.includes(path) || sources.kindOf(path) === 'directory'
        ? includes(path)
        : path.endsWith('.py') && units.some(({ loaded }) => loaded.includes(path)),
    ),
  );
  for (const { path, failure } of faulty) if (failure) skipped.set(path, failure.reason);
  const syntaxErrors = faulty.flatMap(({ path, module }): Note[] =>
    module?.error
      ? [{ at: { path, ...module.error }, message: 'There is a syntax error here, so code near it may be missed' }]
      : [],
  );
  const failures = [...units, ...runs, ...housekeeping].flatMap((each) => each.failures);
  const findings = [
    ...withoutRepeatsAcrossApps(kept.filter(concernsScope), apps, sources),
    ...mergeFindings(
      housekeeping.flatMap((run) => run.findings),
      sources,
    ),
  ]
    .map(configuredBy(scope.configs))
    .filter((finding) => finding !== undefined)
    .sort(compareFindings);
  return {
    apps,
    findings: withOneFindingPerCause(findings, sources),
    configProblems: [...scope.configs.problems.values()],
    suppressed,
    failures,
    coverage: {
      files: files.length,
      skipped: [...skipped].map(([path, reason]) => ({ path, reason })).sort((a, b) => compareText(a.path, b.path)),
      unresolved: distinctNotes([...apps.flatMap((app) => app.unresolved), ...syntaxErrors, ...failures]),
      notReviewed,
    },
  };
}

const configuredBy = oncePer((configs: Configs) =>
  oncePer((finding: Finding): Finding | undefined => {
    const severity = configs.for(finding.at.path).config.rules[finding.rule.id] ?? finding.severity;
    if (severity === 'off' || isExcluded(configs, finding.at.path)) return undefined;
    return severity === finding.severity ? finding : { ...finding, severity };
  }),
);

/**
 * A dynamic import can bring one agent into two units. It gets one card, or none if the other unit delegates to it and
 * the app never runs it on its own.
 */
function entryApps(apps: App[]): App[] {
  const delegates = new Set(apps.flatMap(({ agents }) => agents.slice(1).map(({ id }) => id)));
  const byId = new Map(
    apps.toSorted((a, b) => a.launches.length - b.launches.length).map((app) => [app.entry.id, app]),
  );
  return [...byId.values()]
    .filter(({ entry, launches }) => !delegates.has(entry.id) || launches.some(({ kind }) => kind === 'runner'))
    .sort((a, b) => compareSpans(a.entry.at, b.entry.at) || compareText(a.entry.id, b.entry.id));
}

export function distinctNotes(notes: Note[]): Note[] {
  const byKey = new Map(notes.map((note) => [`${note.at.path}:${note.at.start}:${note.message}`, note]));
  return [...byKey.values()].sort((a, b) => compareSpans(a.at, b.at) || compareText(a.message, b.message));
}

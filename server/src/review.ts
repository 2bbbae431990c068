import { posix } from 'node:path';
import { type App, FIX_IDS, type FixId } from '../../rules/api';
import { readLibrary } from './agents/library';
import { type Finding, fingerprintsOf, partsOf } from './findings/findings';
import { collectResults, type Results } from './findings/results';
import { FIXES, makeOffer, type Offer, offerOf, offersFor, targetsOf } from './fixes';
import { type FixContext, type Plan, textsAfter } from './fixes/plan';
import { planSuppression, SUPPRESS_TITLE } from './fixes/suppress';
import { objectionTo } from './fixes/verify';
import { type AppCard, scoreApp } from './score/application';
import type { Card } from './score/card';
import { scoreFramework } from './score/framework';
import { type Forecast, type Improvement, improvementsOf } from './score/improvements';
import { loadPythonParser } from './syntax/parser';
import { isInside } from './workspace/disk';
import { Files } from './workspace/files';
import { libraryFiles } from './workspace/library-files';
import { projectOf } from './workspace/roots';
import { type Layout, type UnitResult, Workspace } from './workspace/workspace';

export interface ReviewOptions {
  /** Files and folders to report on. The rest of the workspace is still read where they need it. */
  paths?: string[];
  /** False ignores config and `# merlon:` comments, for auditing someone else's code. */
  useDirectives?: boolean;
  /** Makes a review score the code as a library, in place of the apps in it. */
  kind?: 'framework';
}

export interface Scored extends Card {
  /** The same app without its `legs[]` directives and declared levels, when they change the total or the verdict. */
  undeclared?: Card;
}

/** No apps and no findings: only the library's card, and what was read for it. */
export interface FrameworkResults extends Results {
  framework: Scored;
}

/** `assets` is the folder that holds the parser's WebAssembly files. */
export async function openFiles(assets: string): Promise<Files> {
  return new Files(await loadPythonParser((name) => `${assets}/${name}`));
}

/** The one way in to the analysis, for the language server and the command line alike. */
export class Reviewer {
  private latestApps: App[] = [];
  /** An app that an edit did not touch stays the same object, so its fixes need not be tried again. */
  private readonly forecasts = new WeakMap<App, Map<FixId, Forecast | undefined>>();
  /** The last trial of each fix in each file. Agents from one factory often need the very same edits. */
  private readonly trials = new WeakMap<Results, Map<string, { changes: string; apps: App[] }>>();

  constructor(
    readonly files: Files,
    layout: Layout,
    private readonly options: ReviewOptions = {},
    readonly workspace = new Workspace(files, layout, options.useDirectives),
  ) {}

  review(useDirectives?: boolean): Results {
    const steps = this.steps(useDirectives);
    for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
  }

  /** The same review, pausing before each group of files with the fraction that is done. */
  *steps(useDirectives = this.options.useDirectives ?? true): Generator<number, Results> {
    if (this.options.kind === 'framework') return this.reviewFramework();
    const { paths } = this.options;
    const includes = (path: string): boolean => !paths || paths.some((each) => isInside(each, path));
    const units = this.workspace.units(paths && includes);
    const results: UnitResult[] = [];
    for (const unit of units) {
      yield results.length / units.length;
      results.push(this.workspace.analyse(unit, useDirectives));
    }
    const collected = collectResults(results, {
      sources: this.files,
      resolver: this.workspace.resolver,
      codeFiles: paths ? this.workspace.codeFiles().filter(includes) : this.workspace.codeFiles(),
      markedFiles: this.workspace.markedFiles(paths && includes),
      problems: this.files.problems,
      includes,
      useDirectives,
      configs: this.workspace.configs,
    });
    this.latestApps = collected.apps;
    return collected;
  }

  score(app: App): AppCard {
    const { declared } = this.workspace.configs.for(app.entry.at.path).config;
    return scoreApp(
      app,
      declared.filter(({ agent }) => !agent || agent === app.entry.name),
    );
  }

  /** The card of the library in a folder. Throws if the folder holds no framework. */
  frameworkCard(root?: string): Scored {
    return this.reviewFramework(root).framework;
  }

  /** The same card, in a form that the reports take in place of a review's results. */
  reviewFramework(root = this.options.paths?.[0] ?? this.workspace.layout.roots[0] ?? ''): FrameworkResults {
    const { name, sources, count, skipped, syntaxErrors } = libraryFiles(this.files, this.workspace.codeFiles(), root);
    const unreadable = skipped.map(({ path, reason }) => ({
      at: { path, start: 0, end: 0 },
      message: `'${posix.basename(path)}' was not read (${reason})`,
    }));
    const library = readLibrary(sources, unreadable);
    if (!library) {
      const cause = unreadable[0] ? ` ${unreadable[0].message}.` : '';
      throw new Error(`'${name}' declares no class of agents or tools, so it cannot be scored as a framework.${cause}`);
    }
    const declared = this.workspace.configs.for(library.at.path).config.declared.filter(({ agent }) => !agent);
    const unresolved = [...unreadable, ...syntaxErrors];
    const card = scoreFramework(library, name, unresolved, declared);
    const undeclared = scoreFramework(library, name, unresolved, []);
    return {
      framework: undeclared.total === card.total ? card : { ...card, undeclared },
      apps: [],
      findings: [],
      suppressed: [],
      failures: [],
      configProblems: [...this.workspace.configs.problems.values()],
      coverage: { files: count, skipped, unresolved: syntaxErrors, notReviewed: [] },
    };
  }

  /** Worst first. */
  scorecards(results: Results | FrameworkResults): Scored[] {
    if ('framework' in results) return [results.framework];
    const { apps } = results;
    const hasDeclarations = apps.some(({ tools }) => tools.some(({ isDeclared }) => isDeclared));
    const plain = hasDeclarations ? this.review(false).apps : apps;
    const cards = apps.map((app): Scored => {
      const card = this.score(app);
      const undeclared = plain.filter(({ entry }) => entry.id === app.entry.id).map((each) => scoreApp(each))[0];
      return undeclared && (undeclared.total !== card.total || undeclared.ruleOfTwo.verdict !== app.ruleOfTwo.verdict)
        ? { ...card, undeclared }
        : card;
    });
    return cards.sort((a, b) => a.total - b.total);
  }

  /** Up to five, with each fix that applies tried on a copy of the text. */
  improvements(card: Card, results: Results): Improvement[] {
    const steps = this.improvementSteps(card, results);
    for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
  }

  /** The same, pausing after each fix, since trying one analyses the app again. */
  *improvementSteps(card: Card, results: Results): Generator<undefined, Improvement[]> {
    const { app } = card;
    if (!app) return improvementsOf(card, []);
    // Shared as it grows, so that requests that overlap do not try a fix twice.
    const forecasts = this.forecasts.get(app) ?? new Map<FixId, Forecast | undefined>();
    this.forecasts.set(app, forecasts);
    for (const id of FIX_IDS) {
      if (forecasts.has(id)) continue;
      const plan = this.planFor(id, app, results.findings);
      const edited = plan && this.appsAfter(id, plan, card.at.path, results).find(({ entry }) => entry.id === card.id);
      forecasts.set(id, edited && { fix: { id, title: FIXES[id].title }, card: this.score(edited) });
      if (plan) yield;
    }
    return improvementsOf(
      card,
      FIX_IDS.flatMap((id) => forecasts.get(id) ?? []),
    );
  }

  private appsAfter(id: FixId, plan: Plan, path: string, results: Results): App[] {
    const trials = this.trials.get(results) ?? new Map<string, { changes: string; apps: App[] }>();
    const [key, changes] = [`${id} ${path}`, JSON.stringify([plan.edits, plan.newFiles])];
    const last = trials.get(key);
    const apps = last?.changes === changes ? last.apps : this.after(plan, { paths: [path] }).review().apps;
    this.trials.set(results, trials.set(key, { changes, apps }));
    return apps;
  }

  /** Whether `improvements` can answer without analysing anything. */
  hasTriedFixes({ app }: Card): boolean {
    return !app || this.forecasts.get(app)?.size === FIX_IDS.length;
  }

  /** One edit that applies a fix to all the findings of an app that it can mend. */
  planFor(id: FixId, app: App, findings: Finding[]): Plan | undefined {
    const targets = findings
      .flatMap(partsOf)
      .filter(({ fixes, occurrences }) => fixes.includes(id) && occurrences.some((each) => each.app === app))
      .map(targetsOf)
      .filter((each) => offerOf(id, each, this.fixContext).plan)
      .flatMap((each) => each.filter((target) => target.app === app));
    return (targets.length > 0 ? offerOf(id, targets, this.fixContext) : this.offerToApp(id, app))?.plan;
  }

  /** A fix that the app as a whole needs, whatever its findings. */
  offerToApp(id: FixId, app: App): Offer | undefined {
    return FIXES[id].isNeededBy?.(app, this.fixContext) ? offerOf(id, [{ app }], this.fixContext) : undefined;
  }

  private get fixContext(): FixContext {
    return {
      sources: this.files,
      resolver: this.workspace.resolver,
      codeFiles: () => this.workspace.codeFiles(),
      apps: () => this.latestApps,
    };
  }

  fingerprints(findings: Finding[]): Map<Finding, string> {
    const roots = new Map<string, string>();
    return fingerprintsOf(findings, (path) => {
      const folder = posix.dirname(path);
      if (!roots.has(folder)) roots.set(folder, projectOf(folder).root);
      return path.slice(roots.get(folder)?.length);
    });
  }

  /** The fixes for a finding, judged by their preconditions alone. */
  offers(finding: Finding): Offer[] {
    return offersFor(finding, this.fixContext);
  }

  suppression(finding: Finding): Offer {
    return makeOffer('suppress', SUPPRESS_TITLE, () => planSuppression(finding, this.files));
  }

  /** Analyses the edited text, and withdraws the offer unless it does its job and no harm. `edited` keeps that analysis. */
  verify(subject: Finding | App, offer: Offer, edited?: Reviewer): Offer {
    const obstacle = offer.plan && objectionTo(subject, offer.id, offer.plan, this, edited);
    return obstacle ? { id: offer.id, title: offer.title, obstacle } : offer;
  }

  /** A reviewer of the same text that reports only on those of these files that this one does. */
  narrowedTo(files: string[]): Reviewer {
    const { paths } = this.options;
    const kept = files.filter((file) => paths?.some((path) => isInside(path, file)) ?? true);
    return this.reportingOn(kept);
  }

  /** A reviewer of these paths that shares this one's analysis. */
  reportingOn(paths: string[]): Reviewer {
    return new Reviewer(this.files, this.workspace.layout, { ...this.options, paths }, this.workspace);
  }

  /** A quick first look at these files, which in a large workspace reads only the files near them. */
  around(paths: string[]): Reviewer {
    const workspace = this.workspace.around(paths);
    return new Reviewer(this.files, workspace.layout, { ...this.options, paths }, workspace);
  }

  /** A reviewer of the workspace as a plan would leave it. Nothing is written. */
  after(plan: Plan, options: ReviewOptions = {}): Reviewer {
    const { roots, include } = this.workspace.layout;
    return new Reviewer(
      this.files.withTexts(textsAfter(plan, this.files)),
      { roots, include },
      { ...this.options, ...options },
    );
  }
}

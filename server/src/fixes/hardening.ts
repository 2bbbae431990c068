// Applies fixes one after another to text in memory. The editor and the command line share it.
import { type App, type FixId } from '../../../rules/api';
import { type Finding, partsOf } from '../findings/findings';
import type { Results } from '../findings/results';
import type { Reviewer } from '../review';
import type { AppCard } from '../score/application';
import { FIXES, type Offer } from '.';
import { type Plan, textsAfter } from './plan';

export interface Selection {
  /** An agent's name or id. An entry agent stands for its whole app. */
  agent?: string;
  tool?: string;
  /** Of the one finding to fix. */
  fingerprint?: string;
}

export interface Refusal {
  id: FixId;
  app: App;
  /** Absent when it was the app as a whole that needed the fix. */
  finding?: Finding;
  obstacle: string;
}

/** A policy is written for the tools as local fixes leave them, and single tools get a flag only if no policy holds them. */
function turnOf(id: FixId): number {
  return FIXES[id].isLocal ? 0 : id === 'require-confirmation' ? 2 : 1;
}

function filesOf({ agents, launches, hazards, hookFaults, tools, callLimit }: App): string[] {
  const places = [
    ...[...agents, ...launches, ...hazards, ...hookFaults, callLimit].flatMap(({ at }) => at ?? []),
    ...tools.flatMap(({ registration, definition, effects }) => [
      registration,
      definition,
      ...effects.map(({ at }) => at),
    ]),
  ];
  return [...new Set(places.map(({ path }) => path))];
}

export class Hardening {
  /** The text of each file that was changed or created. */
  readonly texts = new Map<string, string>();
  readonly applied: { id: FixId; plan: Plan }[] = [];
  readonly refusals: Refusal[] = [];
  /** The workspace as the fixes so far leave it. */
  reviewer: Reviewer;
  private readonly previews = new WeakMap<Plan, Reviewer>();
  private readonly reviews = new WeakMap<Reviewer, Results>();

  constructor(
    readonly original: Reviewer,
    private readonly selection: Selection = {},
  ) {
    this.reviewer = original;
  }

  get notes(): string[] {
    return [...new Set(this.applied.flatMap(({ plan }) => plan.notes))];
  }

  apply(ids: FixId[], app: App): void {
    if (this.isUnconcerned(ids, app)) return;
    const ordered = [...new Set(ids)].sort((a, b) => turnOf(a) - turnOf(b));
    let view = this.viewOf(app);
    for (const id of ordered) {
      const refused = new Map<string, Refusal>();
      const make = (plan: Plan): void => {
        for (const [path, text] of textsAfter(plan, view.files)) this.texts.set(path, text);
        this.applied.push({ id, plan });
        this.reviewer = this.after(plan);
        view = this.viewOf(app);
      };
      // Each edit moves the other findings and may clear them, so the next is sought in the edited text.
      for (let plan = this.nextPlan(id, view, app, refused); plan; plan = this.nextPlan(id, view, app, refused)) {
        make(plan);
        // The finding stays, or its fingerprint may have passed to the next of its kind.
        if (plan.leaves ?? this.selection.fingerprint) break;
      }
      const { plan, obstacle } = this.offerToApp(id, view, app) ?? {};
      if (plan) make(plan);
      else if (obstacle && refused.size === 0) this.refusals.push({ id, app, obstacle });
      this.refusals.push(...refused.values());
    }
  }

  cardOf(app: App): AppCard | undefined {
    const view = this.viewOf(app);
    const edited = this.resultsOf(view).apps.find(({ entry }) => entry.id === app.entry.id);
    return edited && view.score(edited);
  }

  /** Until something changes, the original's analysis serves. After that only this app is analysed again. */
  private viewOf(app: App): Reviewer {
    if (this.reviewer === this.original) return this.original;
    return this.reviewer.narrowedTo(filesOf(app));
  }

  /** Spares a large workspace a new analysis of each app that no fix concerns. */
  private isUnconcerned(ids: FixId[], app: App): boolean {
    const hasFinding = this.resultsOf(this.original).findings.some(
      ({ fixes, occurrences }) => fixes.some((id) => ids.includes(id)) && occurrences.some((each) => each.app === app),
    );
    return (
      !hasFinding && !ids.some((id) => 'isNeededBy' in FIXES[id]) && !filesOf(app).some((path) => this.texts.has(path))
    );
  }

  private nextPlan(id: FixId, view: Reviewer, { entry }: App, refused: Map<string, Refusal>): Plan | undefined {
    const { apps, findings } = this.resultsOf(view);
    const app = apps.find((each) => each.entry.id === entry.id);
    if (!app) return undefined;
    const fixable = findings.filter((each) => each.fixes.includes(id)).flatMap(partsOf);
    const candidates = [...view.fingerprints(fixable)].filter(
      ([finding, key]) =>
        key === (this.selection.fingerprint ?? key) &&
        finding.occurrences.some((each) => each.app === app && this.isSelected(app, each.tool)),
    );
    for (const key of refused.keys()) if (!candidates.some(([, each]) => each === key)) refused.delete(key);
    for (const [finding, key] of candidates.filter(([, each]) => !refused.has(each))) {
      const offer = view.offers(finding).find((each) => each.id === id);
      const { plan, obstacle } = (offer && view.verify(finding, offer, offer.plan && this.after(offer.plan))) ?? {};
      if (plan) return plan;
      if (obstacle) refused.set(key, { id, app, finding, obstacle });
    }
    return undefined;
  }

  private offerToApp(id: FixId, view: Reviewer, { entry }: App): Offer | undefined {
    const app = this.resultsOf(view).apps.find((each) => each.entry.id === entry.id);
    const offer = app && !this.selection.fingerprint && this.isSelected(app) ? view.offerToApp(id, app) : undefined;
    return app && offer && view.verify(app, offer, offer.plan && this.after(offer.plan));
  }

  /** The analysis that verifies a plan also serves the steps after it. */
  private after(plan: Plan): Reviewer {
    const preview = this.previews.get(plan) ?? this.reviewer.after(plan);
    this.previews.set(plan, preview);
    return preview;
  }

  private resultsOf(view: Reviewer): Results {
    const results = this.reviews.get(view) ?? view.review();
    this.reviews.set(view, results);
    return results;
  }

  private isSelected(app: App, tool?: App['tools'][number]): boolean {
    const { agent, tool: toolName } = this.selection;
    const owners = app.agents.filter(({ id }) => id === app.entry.id || id === tool?.agentId);
    return (
      (!toolName || tool?.name === toolName) && (!agent || owners.some(({ name, id }) => [name, id].includes(agent)))
    );
  }
}

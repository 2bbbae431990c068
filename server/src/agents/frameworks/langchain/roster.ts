// The agents of a project, each read once, and which of them are entries.
import { isAlike } from '../../../python/likeness';
import type { Instance } from '../../../python/values';
import type { Project } from '../../adapter';
import { areAlternatives } from '../../alternatives';
import { fieldOf, instancesIn, membersOf, siteKey } from '../../fields';
import { readAgent } from './agents';
import { areListedApart, nameUnnamed, variableHolding } from './names';
import { isFallback, isLesserCopy, isPlaceholder, isProbe, isUnusedNode, runsToolsApart } from './copies';
import { startsOf } from './launches';
import { hasRole, isA } from './objects';
import type { AgentReading } from './reading';
import { ToolReader } from './tools';

/** A node that builds a graph with such a node in it would go on for ever. */
const MAX_READINGS_PER_PLACE = 24;

export class Roster {
  private readonly reader: ToolReader;
  private readonly readings = new Map<Instance, AgentReading>();
  private readonly bySignature = new Map<string, AgentReading>();
  private readonly byPlace = new Map<string, AgentReading[]>();
  private readonly ids = new Map<AgentReading, string>();

  constructor(private readonly project: Project) {
    this.reader = new ToolReader(project.runtime);
  }

  /** A factory that runs twice with the same outcome makes one agent. */
  read(instance: Instance): AgentReading {
    const known = this.readings.get(instance);
    if (known) return known;
    const place = siteKey(instance.site);
    const earlier = this.byPlace.get(place) ?? [];
    const twin = earlier.find((other) => isAlike(other.instance, instance));
    if (twin) return this.share(instance, twin);
    const fresh = earlier[MAX_READINGS_PER_PLACE - 1] ?? readAgent(this.project.runtime, this.reader, instance);
    // Once steps have run out, which every app then reports, another reading of this place is only a vaguer one.
    if (earlier[0] && this.project.runtime.machine.budget.shortage) return this.share(instance, earlier[0]);
    const signature = JSON.stringify([
      // One builder is often compiled in several branches, once for each kind of checkpointer.
      [
        instance.site.path,
        (instancesIn(fieldOf(instance, 'builder')?.value)[0] ?? this.firstAlternative(instance)).site,
        instance.fields.has('checkpointer'),
      ],
      [fresh.name, instance.builtAs],
      fresh.tools.map(({ name, definition, gate, effects }) => [
        name,
        definition,
        gate?.kind,
        effects.map(({ does }) => does),
      ]),
      fresh.members.map(({ agent }) => [
        [agent.site, fieldOf(agent, 'name')?.site, fieldOf(agent, 'tools')?.site],
        membersOf(this.project.runtime.machine, fieldOf(agent, 'tools')).map(({ site }) => site),
      ]),
    ]);
    const reading = this.bySignature.get(signature) ?? fresh;
    this.bySignature.set(signature, reading);
    this.byPlace.set(place, [...earlier, reading]);
    return this.share(instance, reading);
  }

  private firstAlternative(instance: Instance): Instance {
    return (
      [...this.readings.keys()].find((other) => areAlternatives(this.project.runtime, other, instance)) ?? instance
    );
  }

  private share(instance: Instance, reading: AgentReading): AgentReading {
    this.readings.set(instance, reading);
    return reading;
  }

  copiesOf(reading: AgentReading): Instance[] {
    return [...this.readings].flatMap(([instance, each]) => (each === reading ? [instance] : []));
  }

  /** The agent and all that it can reach, parents first. */
  reach(start: AgentReading): AgentReading[] {
    const found = new Set([start]);
    for (const { members, tools } of found)
      for (const { agent } of [...members, ...tools.flatMap(({ children }) => children)]) found.add(this.read(agent));
    return [...found];
  }

  idOf(reading: AgentReading): string {
    const plain = `${this.project.shortPath(reading.instance.site.path)}#${reading.name}`;
    let id = this.ids.get(reading);
    if (id) return id;
    const taken = new Set(this.ids.values());
    for (let ordinal = 1; !id || taken.has(id); ordinal++) id = ordinal > 1 ? `${plain}~${ordinal}` : plain;
    this.ids.set(reading, id);
    return id;
  }

  entries(): AgentReading[] {
    const { runtime, files } = this.project;
    const made = runtime.instances.filter((instance) => files.includes(instance.site.path));
    const compiled = new Set(
      made.flatMap((instance) => instancesIn(fieldOf(instance, 'builder')?.value)).map(({ site }) => siteKey(site)),
    );
    const isAgent = (instance: Instance): boolean =>
      hasRole(instance, 'graph')
        ? !isA(instance, 'entrypoint') || instance.fields.has('func')
        : hasRole(instance, 'graph-builder') && !compiled.has(siteKey(instance.site));
    const all = [...new Set(made.filter(isAgent).map((instance) => this.read(instance)))];
    const below = new Map(all.map((reading) => [reading, this.reach(reading).slice(1)]));
    // Start-up also runs nodes and tools blindly, which leaves vaguer copies of the agents that they build.
    const builtLater = new Set(
      [...below.values()]
        .flat()
        .filter(({ instance }) => !made.includes(instance))
        .map(({ instance }) => siteKey(instance.site)),
    );
    const graphs = [...below]
      .filter(([{ instance }]) => !isA(instance, 'BoundModel'))
      .flatMap(([reading, others]) => [reading, ...others]);
    const isInGraph = ({ instance, tools }: AgentReading): boolean =>
      isA(instance, 'BoundModel') &&
      !runsToolsApart(instance, graphs) &&
      (tools.every(({ kind }) => kind === 'unresolved')
        ? graphs.length > 0 || tools.length === 0
        : tools.some((tool) => graphs.some((graph) => graph.tools.some(({ name }) => name === tool.name))));
    const isBelowAnother = (reading: AgentReading): boolean =>
      all.some(
        (other, index) =>
          !isInGraph(other) &&
          below.get(other)?.includes(reading) &&
          (!below.get(reading)?.includes(other) || index < all.indexOf(reading)),
      );
    const candidates = all.filter(
      (reading) => !isBelowAnother(reading) && !builtLater.has(siteKey(reading.instance.site)) && !isInGraph(reading),
    );
    const entries = this.withoutLesserCopies(candidates).filter(
      (reading) => graphs.length === 0 || !(isProbe(reading) || isUnusedNode(runtime, reading.instance, graphs)),
    );
    nameUnnamed(runtime, [...new Set(entries.flatMap((entry) => this.reach(entry)))], (reading) =>
      this.copiesOf(reading),
    );
    return entries;
  }

  /** The calls that start a lesser copy then count as starting the fuller one. Two variables hold two agents. */
  private withoutLesserCopies(readings: AgentReading[]): AgentReading[] {
    const { runtime } = this.project;
    const holder = (reading: AgentReading): string | undefined => variableHolding(runtime, this.copiesOf(reading));
    const kept = new Set(readings);
    for (const reading of readings.toReversed()) {
      // A module may export what its factory makes of empty settings, while the app calls it with real ones.
      const isPlaceholderFor = (other: AgentReading): boolean =>
        holder(other) === undefined &&
        isPlaceholder(this.reach(reading), this.reach(other)) &&
        startsOf(this.project, this.copiesOf(reading), reading).runs.length === 0;
      const isCopyOf = (other: AgentReading): boolean =>
        isFallback(runtime, reading, other) ||
        (isLesserCopy(reading, other) && !areListedApart(runtime, reading, other));
      const fuller = [...kept].find(
        (other) =>
          other !== reading &&
          (isPlaceholderFor(other) || (isCopyOf(other) && [undefined, holder(other)].includes(holder(reading)))),
      );
      if (!fuller) continue;
      kept.delete(reading);
      for (const copy of this.copiesOf(reading)) this.readings.set(copy, fuller);
    }
    return [...kept];
  }
}

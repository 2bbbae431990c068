// The questions that several of an application's ladders ask.
import type { App, Effect, Note, Tool } from '../../api';
import { actingTools, asksAPerson, consequentialEffects, isOpen } from '../../queries';
import { control, effectsWhere, nothing, type Probe, toolsWhere } from './probes';

export function isConsequential(tool: Tool, app: App): boolean {
  return consequentialEffects(app, tool).length > 0;
}

/** A gate earns a level only where it is needed: on a tool that acts, or on a server whose tools are not known. */
export function needsGate(tool: Tool, app: App): boolean {
  return isConsequential(tool, app) || (tool.kind === 'toolset' && tool.unknownLegs.includes('C'));
}

/** Some gate could not be verified, or stands before code that could not be read. */
export function mayHaveGate({ tools }: App): boolean {
  return tools.some(
    ({ gate, unknownLegs }) => gate.kind === 'unknown' || (asksAPerson(gate.kind) && unknownLegs.includes('C')),
  );
}

export function mayHaveLeg(leg: 'A' | 'B' | 'C'): (app: App) => boolean {
  return (app) => app.unresolved.length > 0 || app.tools.some(({ unknownLegs }) => unknownLegs.includes(leg));
}

/** A tool or an agent could not be made out at all, so it could be anything. */
export function mayHaveMore(app: App): boolean {
  const ofTools = app.tools.flatMap(({ unresolved }) => unresolved);
  return app.unresolved.length > ofTools.length || app.tools.some(({ kind }) => kind === 'unresolved');
}

/** Something may act whose gate is not shown to hold. */
export function mayActUngated(app: App): boolean {
  const gapInGraph = app.unresolved.length > app.tools.flatMap(({ unresolved }) => unresolved).length;
  return (
    gapInGraph ||
    actingTools(app).some(
      (tool) =>
        (tool.unknownLegs.includes('C') && isOpen(tool.gate.kind)) ||
        ([...tool.legs, ...tool.unknownLegs].includes('C') && tool.gate.kind === 'unknown'),
    )
  );
}

export const noHostExecution = nothing(
  'model-written code that runs on the host',
  effectsWhere(({ execution }) => execution?.isolation === 'host'),
);
/** Code that runs on the host, or in a live system such as a cluster, where it can read and destroy. */
export function isUnconfined({ execution, legs, irreversible }: Effect): boolean {
  return (
    execution?.isolation === 'host' ||
    (execution?.isolation === 'remote' && legs.includes('B') && Boolean(irreversible))
  );
}

export const noUnconfinedCode = nothing('model-written code that runs outside a sandbox', effectsWhere(isUnconfined));
export const noAction = nothing(
  'tool that changes state or sends data out',
  effectsWhere((effect, tool, app) => consequentialEffects(app, tool).includes(effect)),
  mayHaveLeg('C'),
);
export const noUngatedAction = nothing(
  'action that runs without a person',
  toolsWhere(
    (tool, app) => isConsequential(tool, app) && isOpen(tool.gate.kind),
    () => 'acts without a person',
  ),
  mayActUngated,
);
export const noAgentTools = nothing('agent used as a tool', (app) =>
  app.tools
    .filter(({ runs }) => runs.length > 0)
    .map(({ name, registration }) => ({
      at: registration,
      message: `'${name}' runs an agent with a session and a budget of its own`,
    })),
);

export const writesToOneSystem: Probe = nothing(
  'second system that tools write to',
  (app) => {
    const writes = actingTools(app).flatMap((tool) =>
      consequentialEffects(app, tool).map((effect) => ({ tool, effect })),
    );
    const systems = [...new Map(writes.map((write) => [write.effect.system, write])).values()];
    return systems.length > 1
      ? systems.map(({ tool, effect }) => ({ at: effect.at, message: `'${tool.name}' writes to ${effect.system}` }))
      : [];
  },
  mayHaveLeg('C'),
);

/** Code and servers that start with the app's keys in their environment. */
export function holdersOfEnvironment(app: App): Note[] {
  return [
    ...effectsWhere(({ execution }) => execution?.environment === 'keys')(app),
    ...effectsWhere(({ execution }) => execution && !['minimal', 'keys'].includes(execution.environment))(app).map(
      ({ at, message }) => ({ at, message: `${message}, with the whole environment` }),
    ),
    ...toolsWhere(
      ({ extension }) => extension?.inheritsEnviron,
      () => 'gives its server all of os.environ',
    )(app),
  ];
}

export const deniesUnlisted = control(
  'denies-unlisted',
  'hook that refuses a tool that it does not list',
  'everywhere',
);

import type { App, Tool } from '../../../../rules/facts';

/** The names that a policy lets through, besides those that only steer the conversation. */
export function allowList(apps: App[]): string[] {
  const tools = apps.flatMap((app) => app.tools).filter(({ hookable }) => hookable);
  const operations = tools.flatMap((tool) => tool.operations);
  const control = apps.flatMap(({ controlTools }) => controlTools);
  // The list goes by name, so a name is on it only if every tool of that name is harmless.
  const harmless = operations
    .map(({ name }) => name)
    .filter((name) => operations.every((other) => other.name !== name || other.harmless));
  // Inside an agent used as a tool nothing can ask, so its outer call must ask for whatever is held there.
  const holdsSomething = (name: string): boolean =>
    tools.some(
      (outer) =>
        outer.name === name &&
        tools.some((inner) => outer.runs.includes(inner.agentId) && isHeld(inner, [...harmless, ...control])),
    );
  return harmless.filter((name) => !control.includes(name) && !holdsSomething(name));
}

/** Whether a policy with this list would ask for any call to the tool. */
function isHeld({ hookable, operations }: Tool, passing: string[]): boolean {
  return hookable && (operations.length === 0 || operations.some(({ name }) => !passing.includes(name)));
}

export function heldTools(app: App): Tool[] {
  const passing = [...allowList([app]), ...app.controlTools];
  return app.tools.filter((tool) => !tool.gate.isUnanswerable && isHeld(tool, passing));
}

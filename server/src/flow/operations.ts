import type { Effect, Execution } from '../../../rules/facts';
import type { OperationModel } from '../../../rules/models/schema';
import type { Site } from '../python/values';
import { draftFromModel, placeEffect } from './library-call';

export function modelledEffects(
  operations: OperationModel[],
  at: Site,
  common: Partial<Effect>,
  environment?: Execution['environment'],
): Effect[] {
  return operations
    .filter(({ does }) => does)
    .map((operation) => {
      const flows = operation.hostFrom ? { flows: [{ sink: 'host' as const, source: operation.hostFrom }] } : {};
      return placeEffect(draftFromModel(operation, environment), at, { basis: 'model', ...flows, ...common });
    });
}

export function operationNames(
  operations: OperationModel[],
  prefix: string | undefined,
): { name: string; acts: boolean }[] {
  return operations.flatMap(({ names, legs, maybe }) =>
    names.map((name) => ({ name: prefix ? `${prefix}_${name}` : name, acts: [...legs, ...maybe].includes('C') })),
  );
}

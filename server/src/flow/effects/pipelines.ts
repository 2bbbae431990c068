// An aggregation reads, unless one of its stages saves the outcome to a collection.
import { isChosen } from '../../python/taint';
import { optionsOf, type Single } from '../../python/values';
import type { EffectDraft, LibraryCall } from '../library-call';

const WRITING_STAGES = ['$out', '$merge'];

export function withWritingStage(call: LibraryCall, draft: EffectDraft): EffectDraft {
  const stages = optionsOf(call.argument('stages')).flatMap((pipeline) =>
    pipeline.kind === 'list' ? pipeline.items.flatMap(({ value }) => optionsOf(value)) : pipeline,
  );
  if (stages.some((stage) => stage.kind === 'dict' && WRITING_STAGES.some((name) => stage.entries.has(name))))
    return { ...draft, does: `reads and changes ${call.library.system}`, legs: ['B', 'C'] };
  return stages.some(isOfChosenKind)
    ? { ...draft, does: `runs the model's pipeline on ${call.library.system}`, unknownLegs: ['C'] }
    : draft;
}

function isOfChosenKind(stage: Single): boolean {
  return stage.kind === 'dict' ? stage.rest.some(({ key }) => isChosen(key)) : isChosen(stage);
}

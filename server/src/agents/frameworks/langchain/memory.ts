// A LangGraph store adds no user to its keys, so the namespace alone decides who shares what.
import type { Effect, Hazard } from '../../../../../rules/facts';
import { type EffectDraft, placeEffect } from '../../../flow/library-call';
import { purposeOfName } from '../../../flow/purposes';
import { literalsOf, optionsOf, stringsOf, type Value } from '../../../python/values';
import type { ToolSpec } from '../../tool-spec';
import type { Session } from './session';

/** What a business acts on, as opposed to what an agent remembers about its user. */
const RECORDS = /^(claim|order|booking|reservation|appointment|ticket|invoice|payment|refund|transaction|account)s?$/i;

export function memoryUse({ saves }: Session): Pick<ToolSpec, 'memory' | 'hazards'> {
  return {
    memory: saves.map(({ namespace, site }) =>
      isFixed(namespace)
        ? { at: site, scope: 'everyone', message: 'saves to a store under a namespace that all users share' }
        : { at: site, scope: 'user', message: 'saves to a store' },
    ),
    hazards: saves.map(({ site }): Hazard => ({
      kind: 'memory-save',
      at: site,
      subject: 'memory',
      message: 'saves to long-term memory',
    })),
  };
}

/** An app may use the store as its database, and a save is then more than a note. */
export function recordChanges({ saves }: Session, toolName: string): Effect[] {
  const recordsIn = (namespace: Value): string[] =>
    optionsOf(namespace)
      .flatMap((option) => (option.kind === 'list' ? option.items : []))
      .flatMap(({ value }) => stringsOf(value).filter((part) => RECORDS.test(part)));
  return (purposeOfName(toolName) === 'acts' ? saves : []).flatMap(({ namespace, site }) => {
    const target = [...new Set(recordsIn(namespace))].join(' ');
    const draft: EffectDraft = { kind: 'service', does: 'changes records in a store', legs: ['C'] };
    return target ? [placeEffect(draft, site, { system: 'long-term memory', confidence: 'medium', target })] : [];
  });
}

function isFixed(namespace: Value): boolean {
  return optionsOf(namespace).every(
    (option) => option.kind === 'list' && option.items.every(({ value }) => literalsOf(value)),
  );
}

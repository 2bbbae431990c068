// The app's subclasses of a retriever, parser, loader or chain. Callers use an inherited method, which runs one of theirs.
import type { Machine } from '../../../python/machine';
import { makeArguments, valuesOf } from '../../../python/arguments';
import { visibleParameters } from '../../../flow/parameters';
import { join } from '../../../python/join';
import { type Arguments, type External, lastSegment, type Site, type Value } from '../../../python/values';
import { defines, RUN_METHOD } from './objects';

const STARTS_WORK = /^a?(get_relevant_documents|load|load_and_split|lazy_load)$/;
const DOES_WORK = [
  ...['_get_relevant_documents', '_aget_relevant_documents', 'lazy_load', 'alazy_load'],
  ...['parse_result', 'parse', '_transform', 'invoke', '_call', '_acall'],
];
/** What these do is ask a model provider. */
const MODEL_CLASS = /(ChatModel|LLM)\.\w+$|\.Chat\w+\.\w+$/;

export function runOwnMethod(
  machine: Machine,
  { owner, path }: External,
  args: Arguments,
  site: Site,
): Value | undefined {
  const called = lastSegment(path);
  if (!owner?.of || owner.symbol || MODEL_CLASS.test(path) || !(RUN_METHOD.test(called) || STARTS_WORK.test(called)))
    return undefined;
  // An override that calls `super()` has been run already.
  const own = DOES_WORK.filter(
    (name) => defines(owner, name) && name !== called && name !== machine.frame.running?.definition.name,
  );
  const results = own.map((name) => {
    const method = machine.attribute(owner, name, site);
    const takesInput = method.kind === 'function' && visibleParameters(method).length > 0;
    return machine.call(method, makeArguments(site, valuesOf(args).slice(0, takesInput ? 1 : 0)), site);
  });
  return results.length > 0 ? join(results) : undefined;
}

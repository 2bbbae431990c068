// Readers that take a URL where they take a path.
import { checksFor, checksOn, SHOWN, withOutcomes } from '../../python/checks';
import { computedFrom, taintOf } from '../../python/taint';
import { variantsOf, withHoles } from '../../python/text';
import { constant, DATA, optionsOf, type Value } from '../../python/values';
import { flowsTo, isDirect } from '../flows';
import type { EffectDraft, LibraryCall } from '../library-call';
import { fileEffects } from './files';
import { requestEffects } from './requests';
import { writtenTo } from './saved-results';

const NAMES_A_URL = /(^|[_.])(ur[li]|link|source|src|location|address)s?($|_)/i;

/** A converter of documents, which is as much meant for URLs as for files. */
export function documentEffects(call: LibraryCall): EffectDraft[] {
  return [...inputEffects(call), ...writtenTo(call, 'output')];
}

function inputEffects(call: LibraryCall): EffectDraft[] {
  if (!call.argument('path')) return call.argument('url') ? asRequest(call) : [];
  const variants = variantsOf(call.argument('path') ?? DATA);
  if (variants.every((parts) => /^https?:\/\//.test(withHoles(parts)))) return asRequest(call);
  const files = fileEffects(call).map((draft) => ({ ...draft, hasTimeout: undefined }));
  return [...files, ...(urlSources(call).length > 0 ? asRequest(call).filter(({ chosenHost }) => chosenHost) : [])];
}

/** A reader of tables or images. It fetches a URL too, but unless a name says that one is expected, that is only a maybe. */
export function tableEffects(call: LibraryCall): EffectDraft[] {
  const sources = urlSources(call);
  // A hosted parser fetches from its own network, not the agent's.
  const isFetched = !call.argument('fetchedByService') && sources.some((name) => NAMES_A_URL.test(name));
  if (sources.length === 0 || isFetched) return documentEffects(call);
  return fileEffects(call).map((draft) => ({ ...draft, unknownLegs: ['A', 'C'] }));
}

/** A path that is found on disk is no URL. */
export function testOfExistence({ callee, site, values }: LibraryCall): Value {
  const path = callee.path.startsWith('pathlib.') ? callee : values[0];
  return withOutcomes(computedFrom(path), checksOn(taintOf(path), [SHOWN.onDisk], site), []);
}

/** The model's values that can start the location, and that nothing has shown to be local. */
export function urlSources(call: LibraryCall): string[] {
  const { machine } = call;
  // Such a reader takes a URL only by another keyword.
  if (call.argument('urlsApart')) return [];
  const starts = optionsOf(call.argument('path'))
    .filter(({ kind }) => kind !== 'external')
    .flatMap(variantsOf)
    .flatMap(([first]) => (typeof first === 'object' ? [first] : []));
  const local = taintOf(...starts)
    .filter(
      (origin) => origin.tags?.includes('resolved') === true || checksFor(machine, origin, SHOWN.onDisk).length > 0,
    )
    .map(({ name }) => name);
  return flowsTo(machine, 'path', ...starts)
    .filter((flow) => isDirect(flow) && !local.includes(flow.source))
    .map(({ source }) => source);
}

function asRequest(call: LibraryCall): EffectDraft[] {
  return requestEffects({
    ...call,
    argument: (name) => call.argument(name) ?? (name === 'url' ? call.argument('path') : undefined),
    setting: (name) => (name === 'method' ? constant('GET') : call.setting(name)),
  });
}

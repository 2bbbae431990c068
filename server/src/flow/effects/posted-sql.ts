// A database's data API takes a statement in a request's body. The statement says what the request does.
import { isChosen } from '../../python/taint';
import { variantsOf, withHoles } from '../../python/text';
import { DATA } from '../../python/values';
import type { EffectDraft, LibraryCall } from '../library-call';
import { queryEffects } from './queries';

const RUNS_SQL = /^https:\/\/[\w.-]+\/.*[:/]execute(Streaming)?Sql$/s;

export function postedSql(call: LibraryCall): EffectDraft[] | undefined {
  const body = call.argument('json');
  const query =
    body?.kind === 'dict' ? (body.entries.get('sqlStatement') ?? body.entries.get('sql'))?.value : undefined;
  const url = call.argument('url') ?? DATA;
  if (!query || isChosen(url) || !variantsOf(url).every((parts) => RUNS_SQL.test(withHoles(parts)))) return undefined;
  const drafts = queryEffects({
    ...call,
    library: { ...call.library, system: 'a database' },
    argument: (name) => (name === 'query' ? query : undefined),
  });
  // Not every such API binds parameters, so quoting by hand may be all that the developer can do.
  return drafts.map((draft) => ({ ...draft, flows: [] }));
}

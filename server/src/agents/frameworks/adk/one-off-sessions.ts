// A constant user shares nothing where each run has a session of its own and nothing is kept per user.
import type { Runtime } from '../../../flow/runtime';
import type { Slot } from '../../../python/values';
import type { Source } from '../../../syntax/source';
import { nodesAround } from '../../../syntax/walk';
import { projectHas } from '../../inputs/authorship';
import { loadedSources } from '../../loaded-sources';
import { expressionAt } from '../../web/held-ids';
import { isRunPerVisit } from '../../web/kept-objects';

/** The whole expression is a random id, at most with a prefix or cut short. */
const RANDOM_ID =
  /^(f["'][\w-]*\{|["'][\w-]*["'] ?\+ ?)?(str\()?(\w+\.)?(uuid4|token_hex|token_urlsafe)\(\d*\)\)?(\.hex)?(\[:\d+\])?(\}["'])?$/;
const KEEPS_PER_USER =
  /MemoryService|MemoryBank|memory_service|(pre)?load_memory|(Pre)?[lL]oadMemory|search_memory|add_\w*memory|["'{]user:|USER_PREFIX|(context|ctx|session)\.user_id/;
/** Whoever lists the user's sessions sees every caller's. */
const LISTS_SESSIONS = /list_sessions|\/sessions\/?["']/;

const buildsAgent = ({ text }: Source): boolean => text.includes('google.adk') && text.includes('Agent(');
const keepsPerUser = ({ text }: Source): boolean => KEEPS_PER_USER.test(text);

/** A front end's agent may be anywhere in the project. Of one that is not there, nothing is known. */
export function sharesNothing(runtime: Runtime, session: Slot | undefined): boolean {
  return (
    session !== undefined &&
    isMadeForTheRun(runtime, session) &&
    !loadedSources(runtime).some(({ text }) => LISTS_SESSIONS.test(text)) &&
    projectHas(runtime, buildsAgent) &&
    !projectHas(runtime, keepsPerUser)
  );
}

function isMadeForTheRun({ sources }: Runtime, { site }: Slot): boolean {
  const source = sources.read(site.path);
  const id = expressionAt(source, site);
  if (!source || !id || isRunPerVisit(source)) return false;
  const maker = nodesAround(source.module?.body ?? [], id).findLast((node) => node.kind === 'function');
  // A parameter's default is worked out once.
  const isInBody = maker?.body.some(({ start }) => start <= id.start) === true;
  return isInBody && RANDOM_ID.test(source.text.slice(id.start, id.end));
}

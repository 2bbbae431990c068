// Firebase deploys each HTTPS function for anyone to call, unless it is given an invoker.
import type { Hazard } from '../../../../rules/facts';
import type { Source } from '../../syntax/source';
import { lastName } from '../../syntax/walk';
import { CallsByName, RUNS_AGENT } from './calls-by-name';
import { DEPLOY_PRIVATELY, IS_PUBLIC } from './hosting';
import { mayCheckCallers } from './open-routes';
import { codeAt, type Definition, definitionsIn } from './web-routes';

const USES_FIREBASE = /^(import|from) firebase_functions\b/m;
const HTTPS_TRIGGER = /^on_(request|call)$/;
/** These may be set for one function or for all. */
const KEEPS_OUT = /\binvoker ?=(?! ?\[?["']public["'])|\benforce_app_check ?=(?! ?False)|\bALLOW_INTERNAL/;
/** A callable function is told who signed in, and must refuse the others itself. */
const READS_CALLER = /\b(req|request)\.auth\b|\bUNAUTHENTICATED\b|\bPERMISSION_DENIED\b/;
const SERVES_AGENT = /\b(AdkApp|get_fast_api_app|to_a2a)\(/;
const MAX_CALLS_TO_RUN = 4;

export function openOnFirebase(sources: Source[]): Hazard[] {
  const hosts = sources.filter(({ path, text }) => path.endsWith('.py') && USES_FIREBASE.test(text));
  const isClosedForAll = ({ text }: Source): boolean =>
    KEEPS_OUT.test(/\bset_global_options\([^]{0,600}?\)\s*$/m.exec(text)?.[0] ?? '');
  if (hosts.length === 0 || hosts.some(isClosedForAll)) return [];
  const calls = new CallsByName(sources);
  const isOpenWayToAgent = (handler: Definition): boolean => {
    const reached = calls.reach([handler], MAX_CALLS_TO_RUN, ({ node }) => node.kind === 'function');
    return (
      reached.some(({ text }) => RUNS_AGENT.test(text) || SERVES_AGENT.test(text)) &&
      !reached.some(({ text }) => READS_CALLER.test(text)) &&
      !mayCheckCallers(handler, calls)
    );
  };
  return hosts.flatMap(definitionsIn).flatMap((handler): Hazard[] => {
    const { source, node } = handler;
    // Any other decorator may be a check.
    const [trigger, ...others] = node.kind === 'function' ? node.decorators : [];
    if (trigger?.kind !== 'call' || others.length > 0 || !HTTPS_TRIGGER.test(lastName(trigger.callee) ?? '')) return [];
    const options = codeAt(source, trigger);
    if (KEEPS_OUT.test(options) || options.includes('**') || !isOpenWayToAgent(handler)) return [];
    const at = { path: source.path, start: trigger.start, end: trigger.end };
    return [{ kind: 'open-bind', at, subject: 'host', message: IS_PUBLIC, advice: DEPLOY_PRIVATELY }];
  });
}

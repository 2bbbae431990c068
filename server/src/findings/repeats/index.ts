import type { App } from '../../../../rules/api';
import type { Sources } from '../../syntax/source';
import type { Finding } from '../findings';
import { withoutRepeatsOnServers } from './hosted-servers';
import { withoutRepeatsOnTrials } from './trial-runs';
import { withoutRepeatsOnUnrunAgents } from './unrun-agents';

export { withOneFindingPerTool } from './registrations';
export { withOneFindingPerSource } from './shared-sources';

/** Takes out of the default view what another app's finding already says. A rule sees one app, so it cannot. */
export function withoutRepeatsAcrossApps(findings: Finding[], apps: App[], sources: Sources): Finding[] {
  return withoutRepeatsOnUnrunAgents(withoutRepeatsOnTrials(withoutRepeatsOnServers(findings, apps), sources));
}

// Variables and flags with which a deployment, or the template for its settings, puts message content into exported traces.
import type { Hazard } from '../../../../rules/facts';
import { isTemplate } from '../../syntax/file-roles';
import type { Source } from '../../syntax/source';
import { isDeploymentFile } from './deployment';

export const ADK_CAPTURE_ADVICE = 'Set ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS=false.';

export const DEPLOY_SCRIPT = /\/(\w+[_-])?deploy[\w-]*\.py$/;
const UPLOADS_AGENT = /\b(ReasoningEngine|AgentEngine|agent_engines)\.(create|update)\(/;
const TRACE_FLAG = /^([^#\n]*?)(--(?:trace|otel)_to_cloud)\b/gm;
const IN_ENGINE_COMMAND = /\bdeploy\W{1,6}agent_engine\b(?:[^\n]|(?<=[\\`^]\r?)\n)*$/;
const FOR_DEVELOPMENT = /[/._-](dev|local)\b[^/]*$/;

/** As a shell, a Dockerfile, YAML or Python sets it. Group 1 is what comes before the name. */
const switchedOn = (names: string, values = 'true|True'): RegExp =>
  new RegExp(
    String.raw`^(?![ \t]*(?:echo|print)\b)([^#\n]{0,300}?)\b(${names})["'\]]{0,2}(?: ?[=:,] ?| |\s+value: )["']?(?:\$\{\w+:-)?(?:${values})\b(?! ?[/|] ?[Ff]alse)`,
    'm',
  );

const SWITCHES = [
  {
    sets: switchedOn('LANGSMITH_TRACING|LANGCHAIN_TRACING_V2'),
    // Splitting and loading documents leaves no trace.
    needs: /^[ \t]*(from|import) lang(chain|graph|smith)(?![\w.]*(text_splitter|document))/m,
    withholds: /hide_inputs/i,
    message:
      'sends traces with inputs and outputs in them to LangSmith. Set LANGSMITH_HIDE_INPUTS and LANGSMITH_HIDE_OUTPUTS to true',
  },
  {
    sets: switchedOn(
      'OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT',
      'true|True|TRUE|SPAN_ONLY|EVENT_ONLY|SPAN_AND_EVENT',
    ),
    needs: /AGENT_ENGINE_ENABLE_TELEMETRY\W{1,8}true|\bOTEL_EXPORTER_OTLP_\w*ENDPOINT\b/i,
    message: 'puts prompts and replies into the telemetry that the deployment exports. Set it to false',
  },
  {
    sets: switchedOn('enable_tracing', 'True'),
    needs: /\bAdkApp\(/,
    message:
      'exports traces and forces prompts and tool arguments into them, whatever the environment says. Remove enable_tracing',
  },
];

export function tracingSetByDeployment(sources: Source[]): Hazard[] {
  const scripts = sources
    .filter(({ path }) => isDeploymentFile(path) || DEPLOY_SCRIPT.test(path) || isTemplate(path))
    .sort((a, b) => distanceFromProduction(a) - distanceFromProduction(b));
  const has = (pattern: RegExp | undefined): boolean => sources.some(({ text }) => pattern?.test(text));
  return SWITCHES.flatMap(({ sets, needs, withholds, message }) =>
    scripts
      .flatMap(({ path, text }): Hazard[] => {
        const found = sets.exec(text);
        if (!found || !has(needs) || has(withholds)) return [];
        const [whole, before = '', name = ''] = found;
        if (staysWithDeployer(before, text)) return [];
        if (isTemplate(path) && sources.some((source) => overrides(source, name))) return [];
        const at = { path, start: found.index + before.length, end: found.index + whole.length };
        const says = isTemplate(path) ? `line, in settings that are made from this template, ${message}` : message;
        return [{ kind: 'trace-export', at, subject: name.toLowerCase(), message: says }];
      })
      .slice(0, 1),
  );
}

/** A script's own environment does not go with the agent that it uploads. */
function staysWithDeployer(before: string, script: string): boolean {
  return before.includes('os.environ') && UPLOADS_AGENT.test(script) && !script.includes('env_vars');
}

/** A template only proposes a value. A setting elsewhere, or code that always runs, has the last word. */
function overrides({ path, text }: Source, name: string): boolean {
  const switchedOff = new RegExp(String.raw`^(?:os\.environ\[["'])?${name}["'\]]{0,2} ?= ?["']?[Ff]alse\b`, 'm');
  return !isTemplate(path) && switchedOff.test(text);
}

function distanceFromProduction({ path }: Source): number {
  return isTemplate(path) ? 2 : Number(FOR_DEVELOPMENT.test(path));
}

/** The flags that make ADK's command line export traces. */
export function traceFlagsIn(sources: Source[]): Hazard[] {
  return sources
    .filter(({ path }) => isDeploymentFile(path) && !path.endsWith('.py'))
    .flatMap(({ path, text }) =>
      [...text.matchAll(TRACE_FLAG)]
        .flatMap(({ 1: before = '', 2: flag = '', index }): Hazard[] => {
          const start = index + before.length;
          const isForEngine = IN_ENGINE_COMMAND.test(text.slice(Math.max(0, start - 2000), start));
          // Agent Engine switches capture off, except under the older flag.
          if (isForEngine && flag === '--otel_to_cloud') return [];
          const message = 'exports traces with prompts and tool arguments in them';
          const advice = isForEngine
            ? 'Use --otel_to_cloud in its place, with which Agent Engine leaves them out.'
            : ADK_CAPTURE_ADVICE;
          return [
            { kind: 'trace-export', at: { path, start, end: start + flag.length }, subject: flag, message, advice },
          ];
        })
        .slice(0, 1),
    );
}

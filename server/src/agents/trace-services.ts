// Tracing services that take prompts and results unless they are told not to. Their decorators are not calls that the interpreter makes.
import type { Hazard } from '../../../rules/facts';
import { oncePer } from '../collections';
import { isTestFile } from '../syntax/file-roles';
import type { Source } from '../syntax/source';

interface Service {
  name: string;
  package: string;
  starts: string;
  /** Where it only records, what has to be in the project for anything to be sent. */
  sender?: RegExp;
  /** A setting that keeps content out. */
  withholds: RegExp;
  advice: string;
}

const SERVICES: Service[] = [
  {
    name: 'Langfuse',
    package: 'langfuse',
    starts: String.raw`@(?:langfuse\.)?observe\b|\b(?:Langfuse)?CallbackHandler\(`,
    withholds:
      /\bmask(_otel_spans)?\s*=|(capture_input|\btracing_enabled)\s*=\s*False|(IO_CAPTURE|LANGFUSE_TRACING)_ENABLED\W+false/i,
    advice: 'Give the client a mask function',
  },
  {
    name: 'LangSmith',
    package: 'langsmith',
    starts: String.raw`\b(?:OpenAIAgentsTracingProcessor|configure_google_adk)\(|\btracing_context\((?=[^()]{0,300}\benabled\s?=\s?True)`,
    withholds: /hide_inputs/i,
    advice: 'Set LANGSMITH_HIDE_INPUTS and LANGSMITH_HIDE_OUTPUTS to true',
  },
  {
    name: 'Opik',
    package: 'opik',
    starts: String.raw`\bOpik(?:Tracer|TracingProcessor)\(|@(?:opik\.)?track\b`,
    withholds: /capture_input\s*=\s*False|anonymizer|OPIK_TRACK_DISABLE|set_tracing_active\(False/i,
    advice: 'Switch capture off, or anonymise it',
  },
  {
    name: 'Braintrust',
    package: 'braintrust',
    starts: String.raw`\bBraintrust(?:TracingProcessor|CallbackHandler)\(|(?<!\bdef setup_(?:adk|braintrust)\([^]*)(?<!\bdef )\bsetup_(?:adk|braintrust)\(`,
    withholds: /set_masking_function/,
    advice: 'Give braintrust.set_masking_function a function that hides them',
  },
  {
    name: 'AgentOps',
    package: 'agentops',
    starts: String.raw`\bagentops\.init\(`,
    withholds: /instrument_llm_calls\W+false/i,
    advice: 'Keep it out of production',
  },
  {
    name: 'Weave',
    package: 'weave',
    starts: String.raw`\bweave\.init\(`,
    withholds: /redact_pii|postprocess_inputs|WEAVE_DISABLED/i,
    advice: 'Give it functions that redact inputs and outputs',
  },
  {
    name: 'Traceloop',
    package: 'traceloop',
    starts: String.raw`\bTraceloop\.init\(`,
    withholds: /TRACELOOP_TRACE_CONTENT\W+false/i,
    advice: 'Set TRACELOOP_TRACE_CONTENT=false',
  },
  {
    name: 'Keywords AI',
    package: 'keywordsai_tracing',
    starts: String.raw`\bKeywordsAITelemetry\(`,
    withholds: /ENABLE_CONTENT_TRACING|enable_content_tracing|\b(is_)?enabled\s*=\s*False/,
    advice: 'Keep it out of production',
  },
  {
    name: 'Logfire',
    package: 'logfire',
    starts: String.raw`\blogfire\.instrument_openai(?:_agents)?\(`,
    withholds: /send_to_logfire\W+false/i,
    advice: 'Keep it out of production',
  },
  {
    name: 'the service behind OpenInference',
    package: 'openinference',
    starts: String.raw`\b(?:OpenAIAgents|LangChain|OpenAI)Instrumentor\(`,
    sender: /^[ \t]*(from|import) (langfuse|phoenix|arize|langwatch)\b|^[^#\n]*\bOTLPSpanExporter\(/m,
    withholds: /hide_inputs|\bmask(_otel_spans)?\s*=|LANGFUSE_TRACING_ENABLED\W+false/i,
    advice: 'Give instrument() config=TraceConfig(hide_inputs=True, hide_outputs=True)',
  },
];

/** These only pass on the spans of OpenAI's Agents SDK. */
const RELAYS_SPANS = /instrument_openai_agents|TracingProcessor|OpenAIAgentsInstrumentor/;
const SPANS_LACK_CONTENT = /^[^#\n]*trace_include_sensitive_data\W+(false|0)\b/im;

/** Patterns for a call to one of the service's set-up functions under the name that an import gives it. */
function aliasesIn(text: string, service: Service): string[] {
  const imports = text.match(new RegExp(String.raw`^[ \t]*from ${service.package}\b.*`, 'gm')) ?? [];
  return [...imports.join('\n').matchAll(/\b(\w+) as (\w+)/g)].flatMap(([, name = '', alias = '']) =>
    new RegExp(service.starts).test(`${name}(`) ? String.raw`\b${alias}\(` : [],
  );
}

const startsIn = oncePer(({ path, text }: Source): [Service, Hazard][] =>
  SERVICES.flatMap((service): [Service, Hazard][] => {
    if (!path.endsWith('.py') || !text.includes(service.package)) return [];
    const isImported = new RegExp(String.raw`^[ \t]*(from|import) ${service.package}(\b|_)`, 'm').test(text);
    const starts = [service.starts, ...aliasesIn(text, service)].join('|');
    const found =
      isImported && new RegExp(String.raw`^((?:[^#\n"']|"[^"\n]*"|'[^'\n]*'){0,200}?)(${starts})`, 'm').exec(text);
    if (!found) return [];
    const at = { path, start: found.index + (found[1] ?? '').length, end: found.index + found[0].length };
    const message = `sends traces with inputs and outputs in them to ${service.name}. ${service.advice}`;
    return [[service, { kind: 'trace-export', at, subject: service.package, message }]];
  }),
);

/** One hazard for each service. An exporter that start-up makes already stands for the service behind it. */
export function tracingServices(atStartUp: Hazard[], sources: Source[], hasNoSpans: boolean): Hazard[] {
  if (atStartUp.some(({ kind }) => kind === 'trace-export')) return [];
  const relaysNothing = ({ text }: Source, { at }: Hazard): boolean =>
    RELAYS_SPANS.test(text.slice(at.start, at.end)) &&
    (hasNoSpans || sources.some((each) => SPANS_LACK_CONTENT.test(each.text)));
  // An evaluation or a side script may use the service too, but the app's own call is the one to change.
  const rankOf = ({ path }: Source): number => Number(isTestFile(path) || /\/(evals?[/_]|scripts\/)[^/]*$/.test(path));
  const starts = sources
    .toSorted((a, b) => rankOf(a) - rankOf(b))
    .flatMap((source) => startsIn(source).filter(([, hazard]) => !relaysNothing(source, hazard)));
  // What a test switches off stays on in the app.
  const found = new Map(starts.reverse());
  // A service that is reported itself stands for what records on its behalf.
  const isSent = ({ sender }: Service): boolean =>
    !sender ||
    (sources.some(({ text }) => sender.test(text)) &&
      ![...found.keys()].some((other) => sender.test(`import ${other.package}`)));
  return [...found]
    .filter(([service]) => isSent(service))
    .filter(([{ withholds }]) => !sources.some(({ path, text }) => !isTestFile(path) && withholds.test(text)))
    .map(([, hazard]) => hazard);
}

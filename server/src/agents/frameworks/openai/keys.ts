// Whether an app shows any need for an OpenAI key.
import { posix } from 'node:path';
import { optionsOf, type Single } from '../../../python/values';
import { ancestorsOf } from '../../../syntax/folders';
import type { Project } from '../../adapter';
import { fieldOf } from '../../fields';
import type { AgentNode } from './nodes';

/** The default client's key is the exporter's too, whoever issued it. */
const GIVES_KEY =
  /(?<!AZURE_)OPENAI_(API_)?KEY|\bOPENAI_BASE_URL|\b(set_tracing_export_api_key|set_default_openai_key)\(|\bset_default_openai_client\((?![^\n]*\bFalse\b)/i;
/** A client that is given no address, or a hosted tool, talks to OpenAI. */
const USES_OPENAI =
  /\b(Async)?OpenAI\((?!([^()]|\([^()]*\)){0,400}(\bbase_url|\*\*))|\b(WebSearchTool|FileSearchTool|OpenAIEmbeddings)\(|(Litellm|AnyLLM)Model\(\s*(model\s*=\s*)?["'](openai\/|gpt-)/;
const RUN_PICKS_MODEL = /\bRunConfig\(([^()]|\([^()]*\)){0,400}\bmodel(_provider)?\s*=|\bset_default_openai_client\(/;
const OTHERS_MODEL = /^(litellm|any-llm)\/(?!openai\/|gpt-)/;

/** `texts` are the app's code and settings. */
export function lacksOpenAiKey({ runtime, resolver }: Project, agents: AgentNode[], texts: string[]): boolean {
  const guides = [...new Set(agents.flatMap(({ instance }) => ancestorsOf(posix.dirname(instance.site.path))))]
    .map((folder) => `${folder}/README.md`)
    .flatMap((path) => (resolver.isInside(path) && runtime.sources.read(path)?.text) || []);
  const says = (pattern: RegExp): boolean => texts.some((text) => pattern.test(text));
  if (says(GIVES_KEY) || says(USES_OPENAI) || guides.some((text) => GIVES_KEY.test(text))) return false;
  const isElsewhere = (model: Single): boolean =>
    model.kind === 'constant' ? OTHERS_MODEL.test(String(model.value)) : model.kind !== 'data';
  const hasOwnProvider = ({ instance }: AgentNode): boolean => {
    const models = optionsOf(fieldOf(instance, 'model')?.value);
    return models.length > 0 && models.every(isElsewhere);
  };
  return says(RUN_PICKS_MODEL) || agents.every(hasOwnProvider);
}

// What a value is taken to be when neither its origin nor an annotation says.
import { valuesOf } from '../python/arguments';
import type { Interpreter } from '../python/interpreter';
import type { Host } from '../python/machine';
import { anyModulePasses } from '../python/module-texts';
import { isChosen } from '../python/taint';
import { type Arguments, type External, external, type FunctionValue, optionsOf, type Value } from '../python/values';
import type { Parameter } from '../syntax/ast';
import type { Source } from '../syntax/source';
import { isModelled } from './catalog';
import { lostClientPath } from './lost-clients';
import { ownObjectFor } from './own-objects';

/** Only a chat model's own methods are harmless on it. The code has no such class. */
export const GIVEN_MODEL = 'langchain_core.language_models.GivenChatModel';
export const MODEL_METHOD = /^(a?(invoke|stream)|bind_tools|with_(structured_output|config|retry))$/;
const NAMES_A_MODEL = /^(_?(\w+_)?llm|_?(chat_|llm_)?model)$/;
const NAMES_A_MODEL_BY_USE = /^\w+_model$|^_?(llm|model)_client$/;
const CHAT_MODEL_CLASS = /\.(Azure)?Chat(?!\w*(History|Memory|Loader|Tool|Agent|Chain|Retriever|Search))[A-Z]\w*$/;
/** Its model is in `formats.yaml`. The code has no such class. */
const GIVEN_UPLOAD = 'io.GivenUpload';
const NAMES_AN_UPLOAD = /^_?(attachment|upload|(uploaded|attached|upload)_(file|pdf|image|doc(ument)?))$/;
const READS_STREAM = /^(read|getvalue|getbuffer|seek)$/;
const NAMES_A_SESSION = /^_?(db|(db_|async_)?session)$/;
const NAMES_A_CONNECTION = /(^|_)(conn|con|connection|db)$/;
const SQL_DRIVERS = ['sqlite3', 'psycopg2', 'psycopg', 'pymysql', 'mysql', 'pyodbc'];
const MONGO_METHOD =
  /^((find|insert|update|replace|delete)_one|(insert|update|delete)_many|find_one_and_\w+|count_documents)$/;
const VECTOR_STORE = 'langchain_core.vectorstores.VectorStore';
const importsLangChain = ({ text }: Source): boolean => /^[ \t]*(from|import)\s+lang(chain|graph)/m.test(text);
const importsMapper = ({ text }: Source): boolean => /^[ \t]*(from|import)\s+(flask_)?sql(alchemy|model)/m.test(text);

function importsLibrary(library: string): (source: Source) => boolean {
  const statement = new RegExp(`^[ \\t]*(from|import)\\s+${library}\\b`, 'm');
  return ({ text }) => statement.test(text);
}

export function standInFor(host: Host, { scope }: FunctionValue, { name }: Parameter): External | undefined {
  return NAMES_A_MODEL.test(name) && host.testText(scope.module.source, 'imports LangChain', importsLangChain)
    ? made(GIVEN_MODEL)
    : undefined;
}

/** Providers publish their own packages for LangChain, and all name their models alike. */
export function chatModelFrom(path: string): External | undefined {
  const isChatModel = /langchain/.test(path) && CHAT_MODEL_CLASS.test(path);
  return isChatModel && !isModelled(path) ? made(GIVEN_MODEL) : undefined;
}

/** Only for one call, so any method that the supposed class lacks stays unresolved. */
export function receiverFor(machine: Interpreter, name: string, method: string, args: Arguments): Value | undefined {
  const { host, frame } = machine;
  const usesLangChain = (): boolean => host.testText(frame.scope.module.source, 'imports LangChain', importsLangChain);
  if (/^(a?(similarity|max_marginal_relevance)_search\w*|as_retriever|a?get_relevant_documents)$/.test(method))
    return made(VECTOR_STORE);
  if (/(^|_)retriever$/.test(name) && /^a?invoke$/.test(method)) return made(`${VECTOR_STORE}.as_retriever`);
  if ((NAMES_A_MODEL.test(name) || NAMES_A_MODEL_BY_USE.test(name)) && MODEL_METHOD.test(method) && usesLangChain())
    return made(GIVEN_MODEL);
  if (/^(with_structured_output|bind_tools)$/.test(method) || (/^_?chat$/.test(name) && /^a?invoke$/.test(method)))
    return usesLangChain() ? made(GIVEN_MODEL) : undefined;
  if (/^(get_table_info(_no_throw)?|get_usable_table_names|run_no_throw)$/.test(method) && usesLangChain())
    return made('langchain_community.utilities.SQLDatabase');
  if (NAMES_AN_UPLOAD.test(name) && READS_STREAM.test(method) && !valuesOf(args).some(isChosen))
    return made(GIVEN_UPLOAD);
  const isImported = (library: string): boolean =>
    anyModulePasses(machine, `imports ${library}`, importsLibrary(library));
  if (MONGO_METHOD.test(method) && (isImported('pymongo') || isImported('motor')))
    return made('pymongo.collection.Collection');
  const driver = method === 'cursor' && NAMES_A_CONNECTION.test(name) ? SQL_DRIVERS.find(isImported) : undefined;
  if (driver) return made(`${driver}.connect`);
  const isSession =
    NAMES_A_SESSION.test(name) &&
    suitsSession(method, args) &&
    anyModulePasses(machine, 'imports a mapper', importsMapper);
  if (isSession) return made('sqlalchemy.orm.Session');
  const own = machine.heap.isShared(frame.scope.module.scope) ? ownObjectFor(machine, name, method) : undefined;
  const client = own ? undefined : lostClientPath(machine, name, method, args);
  return client ? made(client) : own;
}

/** An HTTP session and a dict have some of the same methods, but take text where a mapper takes a class or a row. */
function suitsSession(method: string, { positional }: Arguments): boolean {
  const first = optionsOf(positional[0]?.value);
  if (!/^(query|get|add|merge|delete)$/.test(method))
    return /^(execute|exec|scalars?|add_all|commit|flush|refresh|rollback|close)$/.test(method);
  return first.some(({ kind }) => ['class', 'instance', 'external'].includes(kind));
}

function made(path: string): External {
  return { ...external(path), calls: [{ path, args: { positional: [], keywords: new Map() } }] };
}

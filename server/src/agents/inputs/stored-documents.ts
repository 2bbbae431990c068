// Whether a store of documents or a spreadsheet holds other people's text. A read cannot tell, but the code that fills it often can.
import type { Effect } from '../../../../rules/facts';
import { oncePer } from '../../collections';
import type { Runtime } from '../../flow/runtime';
import { nodesAround } from '../../syntax/walk';
import { textAt } from '../fields';

const MAX_FILES_SEARCHED = 400;
/** Not search engines and hosted indexes, which are filled from elsewhere. */
const VECTOR_STORE = /^(langchain(?!_aws)|streamlit|chromadb|qdrant|pinecone|faiss|weaviate|pymilvus|lancedb|openai)/;
const LOCAL_STORE =
  /^(chromadb\.(Persistent|Ephemeral)?Client|faiss|langchain\w*\..*\b(FAISS|Chroma|InMemoryVectorStore)\b)/;
const FILLS_STORE =
  /\.(a?(add|from)_(documents|texts)|upsert|upload_points)\(|collection\.add\(|\bvector_stores\.file\w+\.(create|upload)/;
/** Ways of filling a store with text that no loader has read. */
const FILLS_BY_HAND =
  /\.(a?(add|from)_texts|upsert|upload_points|create_documents)\(|collection\.add\(|\bDocument\(|page_content\s*\+?=/;
const SAVES_FILES =
  /["'][wax]b?\+?["']|\.write_(bytes|text)\(|\.to_(csv|json)\(|urlretrieve|download|clone|\.save\(|shutil/;
const CALLS_FILLER =
  /(ingest|upsert|(\b|_|re)index_|build_index|(add|store|save|embed)_(doc|text|chunk|knowledge|vector|to_|and_))\w*\(/;
const TAKES_UPLOADS =
  /:\s*(\w+\[)*UploadFile\b|\.file_uploader\(|\brequest\.(files|FILES)\b|\bAskFileMessage\(|\bgr\.UploadButton\(|\bgr\.File\([^)]*[uU]pload|\bfilters\.Document\b/;
const SPEAKS_OF_INDEXING = /ingest|embed|vector|chunk|index_|add_documents|retriever/i;
const LOADS_PAGES =
  /\b(WebBase|\w*URL|RecursiveUrl|Sitemap|FireCrawl|AsyncHtml|Wikipedia|Arxiv|Youtube|RSSFeed)Loader(\(|\.from)/;
const GATHERS_TEXT =
  /BeautifulSoup|scrapy|crawl|scraper|feedparser|playwright|selenium|load_dataset|\bgr\.(File|Upload)|\.elements\b|accept_file/i;
const REACHES_OUT =
  /\b(requests|httpx|aiohttp|urllib|boto3|googleapiclient|imaplib|sqlalchemy|sqlite3|psycopg2?|pymongo|supabase|streamlit|fastapi|flask|django)\b/i;
const NAMES_OTHERS_TEXT =
  /(\b|_)(tickets?|e?mails|reviews|comments|feedback|resumes?|transcripts?|tweets|uploa(d|ded|ds))(\b|_)/i;
const OWN_LOADER =
  /^(Text|Directory|CSV|JSON|Docx2txt|(?!Online)\w*PDF\w*|Unstructured(File|Markdown|WordDocument))Loader$/;

const SEARCH_ADDRESS =
  /\b([A-Z][A-Z_]{2,60}_(?=[A-Z])|\w{1,60}\}[\w/-]{0,60}\/)(SEARCH|QUERY|search|query)(?:_URL|_ENDPOINT)?\b/;
const SENDS_FILE = /\bfiles\s*=|["']file_?(data|content|name)["']/;

const READS_SHEET = /^gspread\.|\.spreadsheets\.values\./;
const APPENDS_ROWS = /\.(append|insert)_rows?\(|\.values\(\)\s*\.append\(/;
const PICKS_SHEET =
  /\bdef \w+\([^)]*\b(\w*(sheet|doc|file)_?(id|url|key|link)|spreadsheet_(name|title)|url)\b|\.openall\(|list_spreadsheet_files/i;
/** Anything but a literal, a constant or a setting may be a tool's argument. */
const OPENS_BY_VARIABLE =
  /(\.open(_by_(key|url))?\(|\bspreadsheetId\s*=)\s*(?![\s"']|[A-Z_]{3}|(os|settings|config)\.)/;
const ROWS_OF_OTHERS =
  /(\b|_)(forms?|responses|surveys?|leads?|customers?|clients|contacts?|candidates?|applicants?|guests?|patients?|bookings?|orders?|complaints?|[ei]nquir(y|ies)|gmail|imaplib|inbox|shared)(\b|_)|\.share\(/i;

type Content = 'uploads' | 'pages' | 'own' | undefined;

export function searchesDocuments({ system, legs, unknownLegs, api }: Effect): boolean {
  return (
    system === 'a document store' &&
    (!api || VECTOR_STORE.test(api)) &&
    legs.join() === 'B' &&
    unknownLegs.includes('A')
  );
}

/** A search of a store that the project is known to fill. */
export function withContent(runtime: Runtime, effect: Effect): Effect {
  const content = contentOf(runtime);
  if (!content) return effect;
  if (content === 'own') return withoutDoubt(effect);
  const does = content === 'uploads' ? 'searches uploaded documents' : 'searches stored web pages';
  return { ...withoutDoubt(effect), does, confidence: 'medium', legs: ['A', ...effect.legs] };
}

export function withStoredText(runtime: Runtime, effect: Effect): Effect {
  const { api = '', legs, unknownLegs } = effect;
  if (READS_SHEET.test(api) && legs.join() === 'B' && unknownLegs.includes('A'))
    return keepsOwnSheet(runtime) ? withoutDoubt(effect) : effect;
  if (searchesOwnUploads(runtime, effect))
    return {
      ...effect,
      does: 'searches uploaded documents',
      confidence: 'medium',
      legs: ['A', ...legs],
      unknownLegs: unknownLegs.filter((leg) => leg !== 'A'),
    };
  if (!searchesDocuments(effect)) return effect;
  // A hosted store may hold more than this project put there.
  return contentOf(runtime) === 'own' && !LOCAL_STORE.test(api) ? effect : withContent(runtime, effect);
}

/** A search at an address whose sibling the app sends files to, such as `{BASE}/search` beside `{BASE}/upload`. */
function searchesOwnUploads(runtime: Runtime, { kind, legs, unknownLegs, at }: Effect): boolean {
  if (kind !== 'request' || legs.includes('C') || legs.includes('A') || !unknownLegs.includes('A')) return false;
  const around = nodesAround(runtime.sources.read(at.path)?.module?.body ?? [], at).findLast(
    (node) => node.kind === 'function',
  );
  const [, base, ending] = SEARCH_ADDRESS.exec(textAt(runtime, { ...at, start: around?.start ?? at.start })) ?? [];
  if (!base || !ending) return false;
  const sibling = base + (ending === ending.toUpperCase() ? 'UPLOAD' : 'upload');
  return [...runtime.machine.modules.values()].some(
    ({ source }) => source?.text.includes(sibling) && SENDS_FILE.test(source.text),
  );
}

export function withoutDoubt(effect: Effect): Effect {
  return { ...effect, unknownLegs: effect.unknownLegs.filter((leg) => leg !== 'A') };
}

/** The code that fills a store is often a script that no import links to the agent. */
function projectTexts({ files, sources }: Runtime): string[] {
  const paths = files.filter((path) => path.endsWith('.py') && !/(^|\/)(tests?\/|test_)/.test(path));
  return paths.length > MAX_FILES_SEARCHED ? [] : paths.map((path) => sources.read(path)?.text ?? '');
}

const contentOf = oncePer((runtime: Runtime): Content => {
  const texts = projectTexts(runtime);
  const anyHas = (pattern: RegExp): boolean => texts.some((text) => pattern.test(text));
  const fillers = texts.filter((text) => FILLS_STORE.test(text));
  if (fillers.length === 0) return undefined;
  if (texts.some((text) => TAKES_UPLOADS.test(text) && SPEAKS_OF_INDEXING.test(text))) return 'uploads';
  if (fillers.some((text) => LOADS_PAGES.test(text))) return 'pages';
  const loaders = texts.flatMap((text) => text.match(/\b[A-Z]\w*Loader(?=\(|\.from)/g) ?? []);
  if (!loaders.every((name) => OWN_LOADER.test(name)) || anyHas(TAKES_UPLOADS) || anyHas(GATHERS_TEXT))
    return undefined;
  // Where only loaders feed the store and nothing saves files for them, what else a file talks to does not matter.
  const isFedByLoaders =
    loaders.length > 0 &&
    ![FILLS_BY_HAND, SAVES_FILES, /Loader\((?!\s*(\w+=)?r?["'](?!http)[^"']+["']\s*[,)])/].some(anyHas);
  const mayBeOthers = (text: string): boolean =>
    NAMES_OTHERS_TEXT.test(text) || (!isFedByLoaders && REACHES_OUT.test(text));
  return texts.some((text) => (FILLS_STORE.test(text) || CALLS_FILLER.test(text)) && mayBeOthers(text))
    ? undefined
    : 'own';
});

/** A ledger: the app adds rows to a sheet that it names itself, and nothing suggests that anyone else's words get there. */
const keepsOwnSheet = oncePer((runtime: Runtime): boolean => {
  const texts = projectTexts(runtime);
  const users = texts.filter((text) => /gspread|spreadsheets\(|worksheet/.test(text));
  return (
    users.some((text) => APPENDS_ROWS.test(text)) &&
    !users.some((text) =>
      [PICKS_SHEET, OPENS_BY_VARIABLE, ROWS_OF_OTHERS, NAMES_OTHERS_TEXT].some((sign) => sign.test(text)),
    ) &&
    !texts.some((text) => GATHERS_TEXT.test(text) || TAKES_UPLOADS.test(text))
  );
});

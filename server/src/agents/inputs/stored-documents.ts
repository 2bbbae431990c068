// Whether a store of documents holds other people's text. A read cannot tell, but the code that fills it often can.
import type { Effect } from '../../../../rules/facts';
import { oncePer } from '../../collections';
import { wordsIn } from '../../flow/purposes';
import type { Runtime } from '../../flow/runtime';
import { nodesAround } from '../../syntax/walk';
import { textAt } from '../fields';
import { loadedSources } from '../loaded-sources';
import {
  type Authorship,
  GATHERS_TEXT,
  NAMES_OTHERS_TEXT,
  projectTexts,
  REACHES_OUT,
  SAVES_FILES,
  SPEAKS_OF_INDEXING,
  TAKES_UPLOADS,
} from './authorship';
import { fillOnlyOwnText, fillsMatching } from './own-fillers';
import { documentHandling } from './sent-documents';

/** Not search engines and hosted indexes, which are filled from elsewhere. */
const VECTOR_STORE =
  /^(langchain(?!_aws)|streamlit|chromadb|qdrant|pinecone|faiss|weaviate|pymilvus|lancedb|openai|llama_index|vertexai|google)/;
const LOCAL_STORE =
  /^(chromadb\.(Persistent|Ephemeral)?Client|faiss|langchain\w*\..*\b(FAISS|Chroma|InMemoryVectorStore)\b)/;
const MAKES_STORE =
  /\.((re)?create_collection|create_index|create_corpus|vector_stores\.create|a?from_(documents|texts))\(/;
const FILLS_STORE =
  /\.(a?(add|from)_(documents|texts)|upsert|upload_points|import_files|upload_to_file_search_store)\(|\brag\.(upload_file|import_files)\b|collection\.add\(|\bvector_stores\.file\w+\.(create|upload)/;
/** These also have other uses, so they count only in code that is handed a document. */
const ADDS_PASSAGES =
  /\.(upsert_records|upload_collection|add_embeddings|insert_nodes)\(|\.add\([^()]{0,200}\b(documents|embeddings)=|index\.add(_with_ids)?\(/;
/** Ways of filling a store with text that no loader has read. */
const FILLS_BY_HAND =
  /\.(a?(add|from)_texts|upsert|upload_points|create_documents)\(|collection\.add\(|\bDocument\(|page_content\s*\+?=/;
const CALLS_FILLER =
  /(ingest|upsert|(\b|_|re)index_|build_index|(add|store|save|embed)_(doc|text|chunk|knowledge|vector|to_|and_))\w*\(/;
const FEEDS_FILLER = new RegExp(`${CALLS_FILLER.source}(?!\\))`);
const LOADS_PAGES =
  /\b(WebBase|\w*URL|RecursiveUrl|Sitemap|FireCrawl|AsyncHtml|Wikipedia|Arxiv|Youtube|RSSFeed)Loader(\(|\.from)/;
const SCRAPES =
  /\b(BeautifulSoup|feedparser\.parse|AsyncWebCrawler|Firecrawl\w*|trafilatura\.\w+|YouTubeTranscriptApi)[(.]/;
const LOADS_SHARED =
  /\b(GoogleDrive|OneDrive|SharePoint|Dropbox|Confluence|Notion(DB|Page)|G[Mm]ail|Slack\w*|Jira|Git[Hh]ub(Issues|File|Repository)|Git)(Loader|Reader)\(|(drive|docs)\\?\.google\\?\.com/;
/** What a search is named for. Not `documents` or `messages`, which may be the developer's or the user's. */
const SEARCHED_FOR =
  /\b(news|tickets|issues|e?mails|reviews|comments|complaints|resumes|cvs|tweets|uploaded|uploads)\b/;
const OWN_LOADER =
  /^(Text|Directory|CSV|JSON|Docx2txt|(?!Online)\w*PDF\w*|Unstructured(File|Markdown|WordDocument))Loader$/;

const FIXED_STORE_ID = /["']vs_(?=[a-zA-Z]*\d)[a-zA-Z\d]{6,}["']/;

const CATALOGUE = /^(products?|(product )?catalog(ue)?|inventory|menu)$/;
const INDEX_WORD = /^(elastic(search)?|es|opensearch|index|idx|name|data|v)$/;
const OTHERS_IN_CATALOGUE =
  /(\b|_)(reviews|review_\w+|review(?=["'])|comments|sellers?|vendors?|merchants?|suppliers?|marketplace)(\b|_)/i;
const WRITES_INDEX = /\.(index|update|create)\(\s*index\b|bulk\(/;

const SEARCH_ADDRESS =
  /\b([A-Z][A-Z_]{2,60}_(?=[A-Z])|\w{1,60}\}[\w/-]{0,60}\/)(SEARCH|QUERY|search|query)(?:_URL|_ENDPOINT)?\b/;
const SENDS_FILE = /\bfiles\s*=|["']file_?(data|content|name)["']/;

/**
 * Indexes that are filled by calls which `FILLS_STORE` lacks, and are made where they are filled. `doubts` are ways in which
 * a search may return something else: what was indexed elsewhere, or what another step of a pipeline fetches.
 */
const OTHER_FILLS = [
  {
    library: /^faiss\./,
    fills: /\.(add(_with_ids)?|merge_from)\(/g,
    doubts: /(read|deserialize)_index\w*\(|\b(np|numpy|pickle|joblib|torch)\.loads?\(|llama_index/,
  },
  {
    library: /^haystack/,
    fills: /\bDocumentWriter\(|\.write_documents\(/g,
    doubts:
      /\.load_from_disk\(|Pipeline\.(load|from_)|@(\w+\.)?component|DocumentStore\([^]*DocumentStore\(|\bhaystack\w*\.(?!utils|dataclasses|document_stores|components\.(writers|preprocessors|embedders|converters|builders|generators|retrievers|rankers|joiners))/,
  },
];

const UPLOADED = { does: 'searches uploaded documents' };

export function searchesDocuments({ system, legs, unknownLegs, api }: Effect): boolean {
  return (
    system === 'a document store' &&
    (!api || VECTOR_STORE.test(api)) &&
    legs.join() === 'B' &&
    unknownLegs.includes('A')
  );
}

export function authorsOfDocuments(runtime: Runtime, effect: Effect, reader: string): Authorship | undefined {
  if (searchesOwnUploads(runtime, effect)) return UPLOADED;
  if (searchesOwnCatalogue(runtime, effect)) return 'own';
  if (!searchesDocuments(effect)) return searchesOwnIndex(runtime, effect) ? 'own' : undefined;
  const authors = authorsInStore(runtime);
  if (!authors && searchesOwnIndex(runtime, effect)) return 'own';
  // A hosted store that was made elsewhere may hold more than this project put there.
  if (authors === 'own')
    return LOCAL_STORE.test(effect.api ?? '') || makesStore(runtime, effect, reader) ? 'own' : undefined;
  if (authors) return authors;
  return SEARCHED_FOR.test(wordsIn(reader).join(' ')) ? { does: "searches a store of other people's text" } : undefined;
}

function searchesOwnIndex(runtime: Runtime, { api = '', legs }: Effect): boolean {
  const kind = OTHER_FILLS.find(({ library }) => library.test(api));
  if (!kind || legs.join() !== 'B') return false;
  const code = projectTexts(runtime).join('\n');
  if (kind.doubts.test(code) || FILLS_STORE.test(code)) return false;
  const fills = fillsMatching(runtime, kind.fills);
  return fills.length > 0 && fillOnlyOwnText(runtime, fills);
}

/** The code that fills a store of the searched kind also creates it. */
function makesStore(runtime: Runtime, { api }: Effect, reader: string): boolean {
  // OpenAI's hosted search is no call of the app's.
  if (!api)
    return (
      reader === 'file_search' &&
      projectTexts(runtime).some((text) => text.includes('.vector_stores.create(') && FILLS_STORE.test(text)) &&
      !projectTexts(runtime).some((text) => FIXED_STORE_ID.test(text)) &&
      !searchesMoreStoresThanMade(projectTexts(runtime).join('\n'))
    );
  const [library = ''] = api.split('.');
  return (
    library !== '' &&
    projectTexts(runtime).some((text) => text.includes(library) && FILLS_STORE.test(text) && MAKES_STORE.test(text))
  );
}

/** The entries of one table count once, since a loop may have made them all. */
function searchesMoreStoresThanMade(code: string): boolean {
  const ids = [...code.matchAll(/\bvector_store_ids\s*=\s*\[((?:[^[\]]|\[[^[\]]*\])*)\]/g)]
    .flatMap(([, list = '']) => list.replace(/\([^()]*,[^()]*\)/g, (call) => call.replaceAll(',', '')).split(','))
    .map((id) => (id.includes('environ') ? id : id.replace(/\[.*/s, '')).trim())
    .filter(Boolean);
  return new Set(ids).size > code.split('.vector_stores.create(').length - 1;
}

/** A shop's list of products is its own, as a table of them is, unless the project shows that others write in it. */
function searchesOwnCatalogue(runtime: Runtime, { system, collection, legs }: Effect): boolean {
  if (system !== 'a document store' || !collection || legs.join() !== 'B') return false;
  const isCatalogue = (name: string): boolean =>
    !name.includes('*') &&
    CATALOGUE.test(
      wordsIn(name)
        .filter((word) => !INDEX_WORD.test(word))
        .join(' '),
    );
  if (!collection.split(',').every(isCatalogue)) return false;
  const texts = projectTexts(runtime);
  const signs = [TAKES_UPLOADS, GATHERS_TEXT, LOADS_PAGES, SCRAPES, LOADS_SHARED, OTHERS_IN_CATALOGUE];
  const isFedFromOutside = (text: string): boolean => WRITES_INDEX.test(text) && REACHES_OUT.test(text);
  return texts.length > 0 && !texts.some((text) => isFedFromOutside(text) || signs.some((sign) => sign.test(text)));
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
  return loadedSources(runtime).some(({ text }) => text.includes(sibling) && SENDS_FILE.test(text));
}

/** Going by all the code that fills any store. */
export const authorsInStore = oncePer((runtime: Runtime): Authorship | undefined => {
  const texts = projectTexts(runtime);
  const anyHas = (pattern: RegExp): boolean => texts.some((text) => pattern.test(text));
  const fillers = texts.filter((text) => FILLS_STORE.test(text));
  const fills = ({ text }: { text: string }): boolean => FILLS_STORE.test(text) || ADDS_PASSAGES.test(text);
  const handling = documentHandling(runtime);
  if (handling.sure.some(fills)) return UPLOADED;
  if (fillers.length === 0) return undefined;
  if (texts.some((text) => TAKES_UPLOADS.test(text) && SPEAKS_OF_INDEXING.test(text))) return UPLOADED;
  const feeders = texts.filter((text) => FILLS_STORE.test(text) || CALLS_FILLER.test(text));
  if (feeders.some((text) => LOADS_PAGES.test(text) || SCRAPES.test(text)))
    return { does: 'searches stored web pages' };
  if (fillers.some((text) => LOADS_SHARED.test(text))) return { does: 'searches imported shared documents' };
  if (handling.possible.some(fills)) return undefined;
  const fillsSomethingElse = (name: string): boolean =>
    texts.some((text) => text.includes(`class ${name}`)) && !feeders.some((text) => text.includes(name));
  const loaders = texts
    .flatMap((text) => text.match(/\b[A-Z]\w*Loader(?=\(|\.from)/g) ?? [])
    .filter((name) => !fillsSomethingElse(name));
  if (!loaders.every((name) => OWN_LOADER.test(name)) || anyHas(TAKES_UPLOADS) || anyHas(GATHERS_TEXT))
    return undefined;
  // Where only loaders feed the store and nothing saves files for them, what else a file talks to does not matter.
  const isFedByLoaders =
    loaders.length > 0 &&
    ![FILLS_BY_HAND, SAVES_FILES, /Loader\((?!\s*(\w+=)?r?["'](?!http)[^"']+["']\s*[,)])/].some(anyHas);
  const mayBeOthers = (text: string): boolean =>
    NAMES_OTHERS_TEXT.test(withoutOwnUploading(text)) ||
    (!isFedByLoaders && REACHES_OUT.test(text) && !onlyStartsFilling(text));
  return feeders.some(mayBeOthers) ? undefined : 'own';
});

/** Code that fills a hosted store speaks of uploading to it. A folder of `uploads` or an `uploaded_file` came from someone. */
function withoutOwnUploading(text: string): string {
  return text.includes('.vector_stores.')
    ? text.replace(/uploads (the |a )?(file|document|pdf)|(?<!\/)upload(?!s|_(dir|folder|path)|ed_|[/"'])/gi, '')
    : text;
}

/** A route or a job that calls the filler with no arguments, and saves no file for it, hands it nothing. */
function onlyStartsFilling(text: string): boolean {
  return ![FILLS_STORE, SAVES_FILES, FEEDS_FILLER].some((sign) => sign.test(text));
}

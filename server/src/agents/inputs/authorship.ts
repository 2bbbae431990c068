// What the judges of stored text share.
import { oncePer } from '../../collections';
import type { Runtime } from '../../flow/runtime';
import type { Source } from '../../syntax/source';

const MAX_FILES_SEARCHED = 400;
/** How far to either side of an upload the sort of file is looked for. */
const NEARBY = 120;

/** The app's or its user's own words, or other people's, with what the read then does. */
export type Authorship = 'own' | { does: string };

export const TAKES_ATTACHMENT =
  /\b(message|msg)\.(document|elements|attachments)\b|\b(message|msg|prompt|\w{0,20}_input)(\.files\b|(\[|\.get\()["']files["'])/;
/** A file box that filters or counts files takes them in, where a bare one may offer a download. */
const TAKES_FILE =
  /:\s*(\w+\[)*UploadFile\b|\bbytes = File\(|\.file_uploader\(|\baccept_file ?= ?(?!False)|\brequest\.(files|FILES)\b|\bAskFileMessage\(|\bgr\.(UploadButton|MultimodalTextbox)\(|\bgr\.Files?\(([^()]|\([^()]{0,100}\)){0,500}?([uU]pload|file_types|file_count)|\bfilters\.Document\b/;
export const TAKES_UPLOADS = new RegExp(`${TAKES_FILE.source}|${TAKES_ATTACHMENT.source}`);
/** A recording or a photo is most often the user's own message. */
const TAKES_MEDIA = /audio|voice|speech|image|photo|png|jpe?g/i;
export const TAKES_DOCUMENTS = /pdf|docx|csv|xlsx|document/i;
export const INSERTS = /\binsert\s+(?:or\s+\w+\s+)?into\s+["`[]?(?:\w+\.)?(\w+)/gi;
export const READ_TABLE = /\b(?:from|join)\s+["`[]?(?:\w+\.)?(\w+)/gi;
export const SPEAKS_OF_INDEXING = /ingest|embed|vector|chunk|index_|add_documents|retriever/i;
export const GATHERS_TEXT =
  /BeautifulSoup|scrapy|crawl|scraper|feedparser|playwright|patchright|selenium|load_dataset|\bgr\.(File|Upload)|\.elements\b|accept_file/i;
export const SAVES_FILES =
  /["'][wax]b?\+?["']|\.write_(bytes|text)\(|\.to_(csv|json)\(|urlretrieve|download|clone|\.save\(|shutil/;
export const REACHES_OUT =
  /\b(requests|httpx|aiohttp|urllib|boto3|googleapiclient|imaplib|sqlalchemy|sqlite3|psycopg2?|pymongo|supabase|streamlit|fastapi|flask|django)\b/i;
export const NAMES_OTHERS_TEXT =
  /(\b|_)(tickets?|e?mails|reviews|comments|feedback|resumes?|transcripts?|tweets|uploa(d|ded|ds))(\b|_)/i;

/** The code that fills a store is often a script that no import links to the agent. */
const projectPaths = oncePer(({ files }: Runtime): string[] => {
  const paths = files.filter((path) => path.endsWith('.py') && !/(^|\/)(tests?\/|test_)/.test(path));
  return paths.length > MAX_FILES_SEARCHED ? [] : paths;
});

/** After this, an edit to any of them has the app analysed again. */
export const projectSources = oncePer((runtime: Runtime): Source[] =>
  projectPaths(runtime).flatMap((path) => runtime.sources.read(path) ?? []),
);

export function projectHas(runtime: Runtime, test: (source: Source) => boolean): boolean {
  return projectPaths(runtime).some((path) => runtime.sources.passes(path, test));
}

export function projectTexts(runtime: Runtime): string[] {
  return projectSources(runtime).map(({ text }) => text);
}

export function tablesIn(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map(([, table = '']) => table.toLowerCase());
}

/** Of the upload that `file` takes at `index`, where `code` starts. */
export function isRecordingOrPhoto(file: string, index: number, code = file.slice(index)): boolean {
  const before = file.slice(Math.max(0, index - NEARBY), index);
  const opening = before.slice(before.lastIndexOf('\n') + 1) + code.slice(0, NEARBY);
  return TAKES_MEDIA.test(opening) && !TAKES_DOCUMENTS.test(opening);
}

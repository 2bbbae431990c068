// Whether a web server's own code checks who is calling.
import type { ClassDef, FunctionDef, Stmt } from '../../syntax/ast';
import type { Source } from '../../syntax/source';
import { lastName } from '../../syntax/walk';

export const AUTHENTICATES =
  /HTTPBearer|HTTPBasic|APIKey(Header|Query|Cookie)|OAuth2PasswordBearer|Auth\w{0,60}Middleware|(Depends|Security)\(\s*\w*(auth|verify|current_user|token|api_key)|login_required|verify_(oauth2_|id_|firebase_)token|jwt\.decode|status(_code)?\s*=\s*(401|status\.HTTP_401|HTTPStatus\.UNAUTHORIZED)|(abort|HTTPException|HTTPError|send_response|send_error)\(\s*(401|HTTPStatus\.UNAUTHORIZED)|raise (web\.HTTP)?Unauthorized\b|\bauth_basic\(|\bdash_auth\.|\b(st|streamlit)\.login\b|\b(stauth|streamlit_authenticator)\.Authenticate\(|\bAuthenticate\([^)]{0,200}cookie|@((cl|chainlit)\.)?(password_auth|header_auth|oauth)_callback|["']status["']:\s*401|[})],\s*401\b|SlackRequestHandler|SignatureVerifier|\bRequestValidator\(|InvalidSignatureError|launch\((?:[^()]|\((?:[^()]|\([^()]{0,200}\)){0,200}\)){0,2000}\bauth=/i;
const ADDS_ROUTES = /\bget_fast_api_app\(/;
const COVERS_ALL_ROUTES = /middleware|\.mount\(|router\.dependencies/i;
/** Neither a folder of files nor these stock middlewares can turn a stranger away. */
const COVERS_NOTHING = /\.mount\([^()]{0,100}\bStaticFiles\(|\.add_middleware\(\s*(CORS|GZip|HTTPSRedirect)Middleware/g;
const IS_MIDDLEWARE = /\bcall_next\b|\bscope\b[^\n]{0,40}\breceive\b/;
const READS_CREDENTIAL = /authorization|bearer|api[-_]?key|token/i;
const REFUSES = /\braise\s+\w|\b40[13]\b|_40[13]_|unauthori[sz]ed|forbidden/i;
/** Any other way to end a request, or to have other code do so. */
const MAY_REFUSE = /Response\(|\b\w*(verify|validate|authenticate|authorize|check|require)\w*\(/i;
const PASSES_ON = /^(BaseHTTP)?Middleware$|^object$/;
const COMMENT_OR_IMPORT = /^[ \t]*(#.*|from [\w.]+ import (?![^\n]*\bas\b)(\([^()]*\)|.*))/gm;
const CUSTOM_ROUTE = /^@[\w.]+\.custom_route\(/m;
/** Ways for a check to run on an MCP request, or for a tool to see who is calling. */
const MAY_COVER_TOOLS = /middleware|\.mount\(|\bget_(http_headers|http_request|access_token)\b|\brequest_context\b/i;

type Code = Pick<Source, 'path' | 'text'> & Partial<Pick<Source, 'module'>>;
type Definition = ClassDef | FunctionDef;

/** `leftOut` matches the top-level statements whose checks do not count. */
export function authenticatesCallers(sources: Code[], leftOut?: RegExp): boolean {
  const texts = codeInForce(sources, leftOut);
  // A check on one of the app's own routes does not cover those that the framework adds.
  const needsMiddleware = sources.some(({ text }) => ADDS_ROUTES.test(text));
  return (
    texts.some(
      ({ text }) =>
        AUTHENTICATES.test(text) && (!needsMiddleware || COVERS_ALL_ROUTES.test(text.replace(COVERS_NOTHING, ''))),
    ) ||
    texts.some(({ parts }) =>
      parts.some((part) => [IS_MIDDLEWARE, READS_CREDENTIAL, REFUSES].every((sign) => sign.test(part))),
    )
  );
}

/** A check in a route that is added beside an MCP endpoint does not cover that endpoint. */
export function checksOnlyCustomRoutes(sources: Code[]): boolean {
  const mayCoverTools = ({ path, text }: Code): boolean =>
    path.endsWith('.py') && MAY_COVER_TOOLS.test(text.replace(COMMENT_OR_IMPORT, ''));
  return (
    sources.some(({ text }) => CUSTOM_ROUTE.test(text)) &&
    !sources.some(mayCoverTools) &&
    !authenticatesCallers(sources, CUSTOM_ROUTE)
  );
}

/** It serves an A2A app just as the library builds it, which no check in another file covers. */
export function servesBareAgent({ text }: Code): boolean {
  const app = /\b(\w+)\s?=\s?(?:to_a2a|A2A\w{0,20}Application)\(/.exec(text)?.[1];
  const code = text.replace(COMMENT_OR_IMPORT, '');
  return (
    app !== undefined &&
    new RegExp(`uvicorn\\.run\\(\\s*(app\\s?=\\s?)?${app}(\\.build\\(\\))?,`).test(code) &&
    // Any further mention may wrap it.
    code.match(new RegExp(`\\b${app}\\b`, 'g'))?.length === 2 &&
    !/middleware|context_builder/i.test(code)
  );
}

/** Each file without comments, imports, definitions that nothing uses, and middleware that lets everyone through. */
function codeInForce(sources: Code[], leftOut?: RegExp): { text: string; parts: string[] }[] {
  const files = sources.map((source) =>
    partsOf(source.text, source.path.endsWith('.py') ? source.module?.body : undefined).filter(
      ({ text }) => !leftOut?.test(text),
    ),
  );
  const parts = files.flat();
  const suspects = parts.filter(
    ({ definition, text }) => definition && (AUTHENTICATES.test(text) || IS_MIDDLEWARE.test(text)),
  );
  const dropped = new Set(suspects.filter(({ definition, text }) => definition && passesAll(definition, text)));
  const isUsed = (part: Part): boolean => {
    const mention = new RegExp(`\\b${part.definition?.name ?? ''}\\b`);
    return parts.some((other) => other !== part && !dropped.has(other) && mention.test(other.text));
  };
  for (let count = -1; count !== dropped.size;) {
    count = dropped.size;
    for (const part of suspects) if (part.definition?.decorators.length === 0 && !isUsed(part)) dropped.add(part);
  }
  const names = new Set([...dropped].map(({ definition }) => definition?.name));
  return files.map((file) => {
    const kept = file
      .filter((part) => !dropped.has(part))
      .map(({ text }) => (names.size > 0 ? text.replace(/\w+/g, (word) => (names.has(word) ? '' : word)) : text));
    return { text: kept.join('\n'), parts: kept };
  });
}

interface Part {
  text: string;
  definition?: Definition;
}

function partsOf(text: string, body: Stmt[] | undefined): Part[] {
  const bare = (code: string): string => code.replace(COMMENT_OR_IMPORT, '');
  if (!body) return [{ text: bare(text) }];
  return body.map((statement) => {
    const definition = statement.kind === 'class' || statement.kind === 'function' ? statement : undefined;
    const start = Math.min(statement.start, definition?.decorators[0]?.start ?? Infinity);
    return { text: bare(text.slice(start, statement.end)), definition };
  });
}

function passesAll(definition: Definition, text: string): boolean {
  return (
    definition.kind === 'class' &&
    definition.bases.every((base) => PASSES_ON.test(lastName(base) ?? '')) &&
    IS_MIDDLEWARE.test(text) &&
    !REFUSES.test(text) &&
    !MAY_REFUSE.test(text)
  );
}

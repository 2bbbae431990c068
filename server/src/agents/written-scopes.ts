// The OAuth scopes that a project's strings ask for.
import type { Hazard, Tool } from '../../../rules/facts';
import { models } from '../../../rules/models';
import type { Source } from '../syntax/source';
import { descendants } from '../syntax/walk';

interface Written {
  scope: string;
  at: Hazard['at'];
}

const GOOGLE_SCOPE = /^https:\/\/(www\.googleapis\.com\/auth\/|mail\.google\.com\/$)/;
const SCOPE_WORDS = /^[\s,]*([a-z]+(-[a-z]+)*([\s,]+|$))+$/;

/** Google's scopes, by the last part of their URLs. */
export function scopesWritten(sources: Source[]): Written[] {
  return stringsIn(sources, (text) => /googleapis\.com\/auth\/|mail\.google\.com/.test(text))
    .filter(({ scope }) => GOOGLE_SCOPE.test(scope))
    .map(({ scope, at }) => ({ scope: scope.replace('https://www.googleapis.com/auth/', ''), at }));
}

/** Scopes that are bare words and that no call of their library needs. Those of one library are one hazard. */
export function unusedWords(tools: Tool[], sources: Source[]): Hazard[] {
  return [...new Set(models.scopes.flatMap(({ library }) => library ?? []))].flatMap((library): Hazard[] => {
    const calls = tools.flatMap(({ effects }) =>
      effects.flatMap(({ api }) => (api?.startsWith(`${library}.`) ? api : [])),
    );
    if (calls.length === 0 || tools.some(({ unresolved }) => unresolved.length > 0)) return [];
    const unneeded = models.scopes.filter(
      ({ library: taker, host, neededFor }) =>
        taker === library &&
        !calls.some((call) => new RegExp(neededFor).test(call)) &&
        !sources.some(
          ({ text }) =>
            (host !== undefined && text.includes(host)) || /\._(put|post|delete|internal_call)\(/.test(text),
        ),
    );
    const names = unneeded.flatMap(({ scopes }) => scopes);
    const [first, ...rest] = stringsIn(sources, (text) => names.some((name) => text.includes(name))).flatMap(
      ({ scope, at }) =>
        scope.split(/[\s,]+/).flatMap((word) => (names.includes(word) && SCOPE_WORDS.test(scope) ? { word, at } : [])),
    );
    const model = unneeded.find(({ scopes }) => first && scopes.includes(first.word));
    if (!first || !model) return [];
    const others = [...new Set(rest.map(({ word }) => word))].filter((word) => word !== first.word);
    const more = others.length > 0 ? `. The same goes for ${others.map((word) => `'${word}'`).join(', ')}` : '';
    const message = `allows more than any tool does with ${model.system}${more}. Ask only for what they need, such as ${model.narrower}`;
    return [{ kind: 'oauth-scope', at: first.at, subject: first.word, message }];
  });
}

function stringsIn(sources: Source[], mayHoldOne: (text: string) => boolean): Written[] {
  return sources
    .filter(({ path, text }) => path.endsWith('.py') && mayHoldOne(text))
    .flatMap(({ path, module }) =>
      descendants(module?.body ?? []).flatMap((node) =>
        node.kind === 'literal' ? { scope: String(node.value), at: { path, start: node.start, end: node.end } } : [],
      ),
    );
}

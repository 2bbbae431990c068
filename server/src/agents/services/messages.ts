// What a tool sends: where to, and the values in the path, the query and the body.
import { configuredUrls, type LocalAddress, localAddressOf } from '../../flow/deployed-addresses';
import type { SentRequest } from '../../flow/own-services';
import type { Runtime } from '../../flow/runtime';
import { unquoted } from '../../python/quoted';
import { concatenate, HOLE, type Part, withHoles } from '../../python/text';
import { DATA, isNone, optionsOf, type Value } from '../../python/values';

export interface Message {
  address: LocalAddress;
  /** The setting that can replace the address. */
  setting?: string;
  method: string;
  segments: Part[][];
  /** What the URL itself holds. */
  query: Map<string, Value>;
  params?: Value;
  body?: Value;
}

/** Undefined unless every URL is local. Where the code gives a setting a default, that stands for it. */
export function messagesOf(runtime: Runtime, { call, methods, urls, setting }: SentRequest): Message[] | undefined {
  const fixed = urls.filter((url) => !url.setting);
  const candidates =
    fixed.length > 0
      ? fixed.map(({ parts }) => parts)
      : urls.map(({ parts, setting: name }) => {
          const [base] = typeof parts[0] === 'string' ? [] : configuredUrls(runtime, [HOLE], name, call.site.path);
          return base && !base.includes(HOLE) ? [base, ...parts.slice(1)] : parts;
        });
  // A port from a setting has a default beside it too.
  const whole = candidates.filter((parts) => !/^\w+:\/\/[^/]*:\u{fffc}/u.test(withHoles(parts)));
  const given = (name: string): Value | undefined =>
    optionsOf(setting(name)).some((option) => !isNone(option)) ? setting(name) : undefined;
  const text = given('data') ?? given('content');
  const raw = unquoted(text, 'literal') ?? text;
  // Text is no record, even where one argument is all that varies in it.
  const form = raw && (optionsOf(raw).every(({ kind }) => kind === 'dict') ? raw : DATA);
  const sent = {
    setting: urls.find((url) => url.setting)?.setting,
    params: given('params'),
    body: given('json') ?? form,
  };
  const messages: Message[] = [];
  for (const parts of whole) {
    const [path = [], search = []] = split(parts, '?');
    const address = localAddressOf([withHoles(path)]);
    if (!address) return undefined;
    const segments = split(path, '/')
      .filter(({ length }) => length > 0)
      .slice(2);
    const pairs = split(search, '&').map((pair) => split(pair, '='));
    const query = new Map(
      pairs.flatMap(([name = [], value]) => (value ? [[withHoles(name), concatenate(value)]] : [])),
    );
    messages.push(...[...new Set(methods)].map((method) => ({ address, method, segments, query, ...sent })));
  }
  return messages.length > 0 ? messages : undefined;
}

function split(parts: Part[], separator: string): Part[][] {
  const pieces: Part[][] = [[]];
  for (const part of parts)
    for (const [index, piece] of (typeof part === 'string' ? part.split(separator) : [part]).entries()) {
      if (index > 0) pieces.push([]);
      if (piece !== '') pieces.at(-1)?.push(piece);
    }
  return pieces;
}

import type { Hazard } from '../../../rules/facts';
import { models } from '../../../rules/models';
import { argumentAt } from '../python/arguments';
import { taintOf } from '../python/taint';
import { variantsOf, withHoles } from '../python/text';
import {
  type Arguments,
  type External,
  lastSegment,
  optionsOf,
  type Origin,
  type Site,
  type Slot,
  type Value,
} from '../python/values';
import { isWithin, matchesGlob } from './catalog';
import { unpinnedServer } from './launched-servers';
import { areLoopback, isLocalUrl } from './local-urls';
import { remembered } from './remembered';

const COMMIT_HASH = /^[\da-f]{40}$/;

const hazardModelsAt = remembered((path) =>
  models.hazards.filter(
    ({ modules, methods }) =>
      (modules.length === 0 || modules.some((module) => isWithin(path, module))) &&
      (methods.length === 0 || methods.some((method) => matchesGlob(method, lastSegment(path)))),
  ),
);

/** The hazards that the models see in a call to any library. */
export function hazardsIn(called: string, args: Arguments, site: Site): Hazard[] {
  const path = called.replace(/\.__init__$/, '');
  if (path.endsWith('.stdio_client')) return unpinnedIn(argumentAt(args, 0, 'server')?.value);
  return hazardModelsAt(path).flatMap(
    ({ kind, says, argument, position, matches, carries, unless, advice }): Hazard[] => {
      if (unless && (unless.some((keyword) => args.keywords.has(keyword)) || args.moreKeywords)) return [];
      const slot = argument === undefined ? undefined : argumentAt(args, position, argument);
      if (argument !== undefined && !slot) return [];
      if (matches && !textsIn(slot?.value).some((text) => new RegExp(matches).test(text) && !isLocalUrl(text)))
        return [];
      if ((carries && !showsUnescaped(args, carries)) || isDefused(kind, args)) return [];
      return [
        {
          kind,
          at: slot && !carries ? slot.site : site,
          message: says,
          advice,
          subject: argument ?? lastSegment(path),
        },
      ];
    },
  );
}

function unpinnedIn(server: Value | undefined): Hazard[] {
  return optionsOf(server).flatMap((option) => {
    if (option.kind !== 'instance') return [];
    const words = ['command', 'args'].flatMap((name) => textsIn(option.fields.get(name)?.value));
    return unpinnedServer(words, option.site);
  });
}

/** A session's `verify` attribute applies to each request that does not give its own. */
export function withClientSettings({ client }: External, args: Arguments): Arguments {
  const verify = client?.fields.get('verify');
  return verify ? { ...args, keywords: new Map([['verify', verify], ...args.keywords]) } : args;
}

function showsUnescaped(args: Arguments, kind: Origin['kind']): boolean {
  const shown = [...args.positional, argumentAt(args, undefined, 'content', 'body', 'value', 'source')];
  return taintOf(...shown.map((slot) => slot?.value)).some(
    (origin) => origin.kind === kind && !origin.tags?.includes('html'),
  );
}

/** Another argument of the same call takes the risk away. */
function isDefused(kind: Hazard['kind'], args: Arguments): boolean {
  const always = (slot: Slot | undefined, pattern: RegExp): boolean => {
    const texts = textsIn(slot?.value);
    return texts.length > 0 && texts.every((text) => pattern.test(text));
  };
  const isRemote = (host: string): boolean => host.includes('.') && !isLocalUrl(`http://${host}`);
  const secure = argumentAt(args, undefined, 'secure', 'http_secure');
  if (kind === 'tls-off' && secure) {
    const hosts = textsIn(argumentAt(args, undefined, 'host', 'http_host')?.value);
    const known = hosts.filter((host) => !/^(None|\u{fffc})/u.test(host));
    // A client's gRPC half is set up beside its HTTP half, which has the finding.
    const isSecondHalf = always(args.keywords.get('port'), /^5005\d$/);
    return !always(secure, /^False$/) || isSecondHalf || (known.length > 0 && !known.some(isRemote));
  }
  if (kind === 'tls-off' && args.keywords.has('sslmode'))
    return (
      !always(args.keywords.get('sslmode'), /^disable$/) || !textsIn(args.keywords.get('host')?.value).some(isRemote)
    );
  // A check that some setting can switch off is on.
  if (kind === 'tls-off' && args.keywords.has('known_hosts'))
    return (
      !always(args.keywords.get('known_hosts'), /^None$/) ||
      areLoopback(textsIn(argumentAt(args, 0, 'host')?.value).map((host) => host.replace(/^(?=\w)/, 'http://')))
    );
  if (kind === 'tls-off')
    return (
      areLoopback(textsIn(argumentAt(args, 0, 'url', 'base_url')?.value)) ||
      textsIn(argumentAt(args, undefined, 'verify', 'ssl', 'verify_ssl')?.value).includes('True') ||
      // To aiohttp, `ssl=None` means the default check.
      textsIn(args.keywords.get('ssl')?.value).includes('None')
    );
  if (kind === 'trace-export') return args.keywords.has('config');
  return kind === 'remote-code' && always(argumentAt(args, undefined, 'code_revision', 'revision'), COMMIT_HASH);
}

/** A value's strings; for a list its elements', and for a dict its keys. */
function textsIn(value: Value | undefined): string[] {
  return optionsOf(value).flatMap((option) => {
    if (option.kind === 'list') return option.items.flatMap((slot) => textsIn(slot.value));
    return option.kind === 'dict' ? [...option.entries.keys()].map(String) : variantsOf(option).map(withHoles);
  });
}

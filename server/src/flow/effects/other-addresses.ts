// Where a model's value can take a request, beside where the developer meant it to go.
import type { Flow } from '../../../../rules/facts';
import { checksFor, SHOWN } from '../../python/checks';
import { taintOf } from '../../python/taint';
import { holesOf, type Part, withHoles } from '../../python/text';
import { optionsOf, type Value } from '../../python/values';
import { flowsTo, isDirect } from '../flows';
import type { EffectDraft, LibraryCall } from '../library-call';

const AFTER_WRITTEN_HOST = /^https?:\/\/([\w.-]+\.[a-z]{2,}|localhost|[\d.]{7,}|[\w.-]+(?=:))(:\d+)?\u{fffc}/iu;
const AFTER_UNKNOWN_BASE = /^\u{fffc}{2}/u;
const SEPARATE =
  "Nothing separates it from the base URL, so a value that starts with '@' names another host. Put a slash between them.";

export function otherAddresses(call: LibraryCall, urls: Part[][]): EffectDraft[] {
  return [...replacedHost(call, urls), ...localFile(call, urls)];
}

/** In `https://api.acme.io@other.io`, the developer's host is only a user's name. */
function replacedHost(call: LibraryCall, urls: Part[][]): EffectDraft[] {
  // Where the same address is also built with a slash there, a test most likely adds the one that is missing.
  const written = urls.map(withHoles);
  const flows = urls
    .filter((parts) => !written.includes(withHoles(parts).replace(/(?<=.)\u{fffc}/u, '/$&')))
    .flatMap((parts) => flowsWithout(call, afterBareBase(call, parts), SHOWN.startsPath))
    .filter(({ isDerived, weakCheck }) => !isDerived && !weakCheck)
    .slice(0, 1)
    .map((flow) => ({ ...flow, remedy: SEPARATE }));
  const does = 'can be sent to any host by text that the model appends to a base URL';
  return flows.length > 0
    ? [{ kind: 'request', does, legs: ['A', 'C'], chosenHost: true, steered: true, confidence: 'medium', flows }]
    : [];
}

/** What directly follows a base URL that is shown to end with its host or port. */
function afterBareBase(call: LibraryCall, parts: Part[]): Value | undefined {
  const [url, [first, second]] = [withHoles(parts), holesOf(parts)];
  if (AFTER_WRITTEN_HOST.test(url)) return first;
  // A default is a variant of its own, and says more than another use does.
  const isSetting = optionsOf(first).some((option) => option.kind === 'data' && option.setting);
  return AFTER_UNKNOWN_BASE.test(url) && isSetting && leavesSlashToItsUsers(call, first) ? second : undefined;
}

/** The file puts a slash after the setting elsewhere, and nowhere gives it a path. */
function leavesSlashToItsUsers({ machine }: LibraryCall, base: Value | undefined): boolean {
  const [name] = optionsOf(base).flatMap((option) => (option.kind === 'data' && option.setting) || []);
  if (!name || !/^\w+$/.test(name)) return false;
  const beforeSlash = new RegExp(String.raw`\b${name}(\}| ?\+ ?f?["'])/`);
  const withPath = new RegExp(String.raw`\b${name}\b.{0,80}://[^\s"'/]+/`);
  return machine.host.testText(
    machine.frame.scope.module.source,
    `puts a slash after ${name}`,
    ({ text }) => beforeSlash.test(text) && !withPath.test(text),
  );
}

/** A browser, a crawler and `urlopen` take a `file://` URL as readily as a page's. */
function localFile(call: LibraryCall, urls: Part[][]): EffectDraft[] {
  const starts = call.argument('opensFiles') ? urls.flatMap((parts) => holesOf(parts.slice(0, 1))) : [];
  return starts.some((start) => flowsWithout(call, start, SHOWN.webScheme).length > 0)
    ? [{ kind: 'request', does: 'opens a file:// URL if the model gives one', legs: [], unknownLegs: ['B'] }]
    : [];
}

/** The model's own values in `value` that are unsafe as a host, less those for which a test has shown `fact`. */
function flowsWithout({ machine }: LibraryCall, value: Value | undefined, fact: string): Flow[] {
  const open = taintOf(value).filter(
    (origin) => !origin.tags?.includes(fact) && checksFor(machine, origin, fact).length === 0,
  );
  return flowsTo(machine, 'host', value).filter(
    (flow) => isDirect(flow) && open.some(({ name }) => name === flow.source),
  );
}

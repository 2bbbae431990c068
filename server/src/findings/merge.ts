import { type Note, SEVERITIES } from '../../../rules/api';
import { closure, groupBy, oncePer } from '../collections';
import type { Sources } from '../syntax/source';
import { compareSpans, compareText, type Finding, firstLineOf, partsOf } from './findings';

type Parts = [Finding, ...Finding[]];

/** A finding whose parts an edit did not touch stays the same object, and is not sent again. */
export function oncePerGroup<Rest extends unknown[]>(
  join: (parts: Parts, ...rest: Rest) => Finding,
): (parts: Parts, ...rest: Rest) => Finding {
  const byFirstPart = new WeakMap<Finding, { parts: Parts; joined: Finding }>();
  return (parts, ...rest) => {
    const known = byFirstPart.get(parts[0]);
    if (known?.parts.length === parts.length && known.parts.every((part, index) => part === parts[index]))
      return known.joined;
    const joined = join(parts, ...rest);
    byFirstPart.set(parts[0], { parts, joined });
    return joined;
  };
}

/** Puts one finding in the place of each group. An empty key joins no group, and a group is a chain of linked findings. */
export function foldAlike(
  findings: Finding[],
  keyOf: (finding: Finding) => string,
  fold: (parts: Parts) => Finding,
  areLinked?: (a: Finding, b: Finding) => boolean,
): Finding[] {
  const alike = groupBy(findings.filter(keyOf), keyOf);
  const taken = new Set<Finding>();
  return findings.flatMap((finding) => {
    const all = alike.get(keyOf(finding));
    if (!all || all.length === 1) return finding;
    if (taken.has(finding)) return [];
    const linked = areLinked && closure([finding], (each) => all.filter((other) => areLinked(each, other)));
    const others = all.filter((other) => other !== finding && (linked?.has(other) ?? true));
    for (const other of others) taken.add(other);
    return others.length > 0 ? fold([finding, ...others]) : finding;
  });
}

/** The first part, standing for them all. */
export function foldedInto(parts: Parts, sentence: string, related: Note[]): Finding {
  const [first] = parts;
  return {
    ...first,
    message: `${first.message} ${sentence}`.trimEnd(),
    related: [...first.related, ...related],
    occurrences: parts.flatMap(({ occurrences }) => occurrences),
    parts: parts.flatMap(partsOf),
  };
}

const merged = oncePerGroup(merge);

const causeOf = oncePer(({ rule, at, subject, occurrences }: Finding) => {
  const tool = occurrences[0]?.tool;
  // A mounted server's tool is one cause, under whichever prefix it is offered.
  const own = subject === tool?.name ? (tool.served?.ownName ?? subject) : subject;
  // Code that supports several releases builds one toolset under each spelling of its class.
  const name = tool?.kind === 'toolset' ? own.toLowerCase() : own;
  return `${rule.id}\n${at.path}\n${at.start}\n${name}`;
});

/** What a finding says of an entry agent, less its name, since a factory may build one agent under several. */
const statementOf = oncePer(({ rule, at, subject, message, occurrences }: Finding) =>
  subject === occurrences[0]?.app.entry.name && message.startsWith(`'${subject}' `)
    ? `${rule.id}\n${at.path}\n${at.start}\n${message.slice(subject.length + 2)}`
    : '',
);

const packageOf = oncePer(({ rule, subject, cause }: Finding) =>
  cause ? `${rule.id}\n${cause.at.path}\n${cause.at.start}\n${cause.name}\n${subject}` : '',
);

/** One finding per cause, worded as its worst occurrence, in the order of the files. */
export function mergeFindings(findings: Finding[], sources: Sources): Finding[] {
  const alike = groupBy(findings.filter(statementOf), statementOf);
  const launches = groupBy(findings.filter(packageOf), packageOf);
  const firstLike = (finding: Finding): Finding =>
    (launches.get(packageOf(finding)) ?? alike.get(statementOf(finding)))?.[0] ?? finding;
  return [...groupBy(findings, (finding) => causeOf(firstLike(finding))).values()]
    .map((parts) => merged(parts, sources))
    .sort(compareFindings);
}

function merge(parts: Parts, sources: Sources): Finding {
  const [worst = parts[0], ...others] = parts.toSorted((a, b) => rankOf(a) - rankOf(b));
  const related = [...worst.related, ...others.flatMap((other) => other.related.slice(0, 2))];
  const keys = related.map(({ message, at }) => `${at.path}\n${at.start}\n${message}`);
  return {
    ...worst,
    at: firstLineOf(worst.at, sources),
    related: related.filter((_, index) => keys.indexOf(keys[index] ?? '') === index),
    occurrences: [worst, ...others].flatMap(({ occurrences }) => occurrences),
  };
}

/** A server names its own tool, where an agent that connects to it can name only the toolset, and a mount adds a prefix. */
function rankOf({ severity, occurrences }: Finding): number {
  const { app, tool } = occurrences[0] ?? {};
  return SEVERITIES.indexOf(severity) * 3 + (app?.server ? Number(tool?.served?.ownName !== undefined) : 2);
}

export function compareFindings(a: Finding, b: Finding): number {
  return compareSpans(a.at, b.at) || compareText(a.rule.id, b.rule.id) || compareText(a.subject, b.subject);
}

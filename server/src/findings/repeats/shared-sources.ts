// A fault that starts in one place and shows in several is one cause. Each place keeps its own part, for directives and baselines.
import { oncePer } from '../../collections';
import type { Finding } from '../findings';
import { foldAlike, oncePerGroup } from '../merge';

const sourceOf = oncePer(({ rule, source, message, severity }: Finding): string =>
  source ? [rule.id, source.at.path, source.at.start, message, severity].join('\n') : '',
);

const folded = oncePerGroup((parts): Finding => {
  const [first, ...others] = parts;
  return {
    ...first,
    message: `${first.message} It happens in ${parts.length} places.`,
    related: [
      ...first.related,
      ...(first.source ? [first.source] : []),
      ...others.map(({ at }) => ({ at, message: 'It happens here too' })),
    ],
    occurrences: parts.flatMap((part) => part.occurrences),
    parts,
  };
});

export function withOneFindingPerSource(findings: Finding[]): Finding[] {
  return foldAlike(findings, sourceOf, folded);
}

// A GraphQL client sends reads and writes alike. Only the document tells them apart.
import { HOLE, holesOf, variantsOf, withHoles } from '../../python/text';
import { anyModuleMatches } from '../../python/module-texts';
import { DATA, isNone } from '../../python/values';
import { flowsTo, isDirect } from '../flows';
import { secretIn } from '../held-credentials';
import type { EffectDraft, LibraryCall } from '../library-call';

const COMMENT = /^\s*#.*/gm;
const MUTATION = /(^|\})\s*mutation\b/;
const QUERY = /^\s*(query\b|subscription\b|fragment\b|\{)/;
const INNERMOST_BLOCK = /\{[^{}]*\}/g;
/** Code that looks at the kind of operation may refuse mutations. */
const TESTS_OPERATION =
  /\bOperationType\b|\.operation\b|mutation\W{0,3}["'] (not )?in |(startswith|search|match|compile)\([^\n]{0,40}mutation/i;

export function withGraphqlDocument(call: LibraryCall, general: EffectDraft): EffectDraft {
  if (call.library.system !== 'a GraphQL API' || !general.unknownLegs?.includes('C')) return general;
  const transport = call.setting('transport');
  const settings = transport?.kind === 'external' ? transport.calls[0]?.args.keywords : undefined;
  const auth = settings?.get('auth')?.value;
  const isSignedIn = (auth && !isNone(auth)) ?? secretIn(settings?.get('headers')?.value);
  const [legs, unknownLegs] = isSignedIn ? [['B'] as const, ['A'] as const] : [[], ['A', 'B'] as const];
  const read = { ...general, legs: [...legs], unknownLegs: [...unknownLegs] };

  const variants = variantsOf(call.argument('operation') ?? DATA);
  const texts = variants.map((parts) => withHoles(parts).replace(COMMENT, ''));
  if (texts.some((text) => MUTATION.test(text)))
    return { ...read, does: 'runs a GraphQL mutation', legs: [...legs, 'C'] };
  const whole = variants.flatMap((parts, index) => (texts[index]?.trim() === HOLE ? holesOf(parts) : []));
  const isOpen = flowsTo(call.machine, 'sql', ...whole).some((flow) => isDirect(flow) && !flow.weakCheck);
  if (isOpen && !anyModuleMatches(call.machine, TESTS_OPERATION)) {
    const does = 'runs any GraphQL query or mutation that the model writes';
    return { ...read, does, legs: [...legs, 'C'], steered: true, confidence: 'medium' };
  }
  return texts.length > 0 && texts.every((text) => QUERY.test(text) && !mayHoldMore(text))
    ? { ...read, does: 'queries a GraphQL API' }
    : { ...read, unknownLegs: [...unknownLegs, 'C'] };
}

/** Text after a closed operation could be another one. */
function mayHoldMore(text: string): boolean {
  const outer = text.replace(INNERMOST_BLOCK, ';');
  if (outer !== text) return mayHoldMore(outer);
  const rest = text.slice(text.indexOf(';') + 1);
  return rest.includes(HOLE) || /\bmutation\b/.test(rest);
}

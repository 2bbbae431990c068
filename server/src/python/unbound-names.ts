// Using a name that nothing binds raises NameError, and does nothing else.
import type { Source } from '../syntax/source';
import { isAssignedFromOutside } from './later-writes';
import type { Machine } from './machine';
import type { Site } from './values';

const BINDS_UNSEEN = /\bimport\s*\*|\b(globals|locals|vars|exec)\s*\(|\bsys\.modules\b/;
/** Code never has two names in a row. */
const PROSE = ' (?!(?:in|as|if|is|and|or|not|for|else|from|async)\\b)[a-z]';
const INJECTS = /\bsetattr\(\s*(builtins|\w*mod(ule)?\b)|\b__builtins__\b|\b__globals__\b|\bmod(ule)?\.__dict__/;

/** Asked only once start-up is over: an agent that is built from such a name stays unresolved. */
export function isNeverBound(machine: Machine, name: string, { end }: Site): boolean {
  const { module } = machine.frame.scope;
  // A half-typed name stops here, so that it leaves no question to be put to the whole text after each edit.
  if (!/[.(]/.test(module.source?.text.charAt(end) ?? '')) return false;
  return (
    machine.heap.isShared(module.scope) &&
    machine.host.testText(module.source, `only uses ${name}`, onlyUses(name)) &&
    !isAssignedFromOutside(machine, name) &&
    ![...machine.modules.values()].some(({ source }) => machine.host.testText(source, 'injects names', injectsNames))
  );
}

function injectsNames({ text }: Source): boolean {
  return INJECTS.test(text);
}

/** Every mention calls it or reads one of its attributes. */
function onlyUses(name: string): (source: Source) => boolean {
  const mayBind = new RegExp(`(?<![\\w.])${name}\\b(?![.(]|${PROSE})|\\b(def|class|import)\\b[^\\n(]*\\b${name}\\b`);
  return ({ text, module }) =>
    !module?.error && !BINDS_UNSEEN.test(text) && !mayBind.test(text.replace(/^[ \t]*#.*/gm, ''));
}

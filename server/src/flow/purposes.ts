// Whether a function or a route is named like a look-up or like an action.
import type { Machine } from '../python/machine';
import type { FunctionDef } from '../syntax/ast';

export type Purpose = 'looks' | 'acts';

// English, then Spanish and Portuguese.
const LOOKS =
  /^(get|list|search|find|lookup|look|query|describe|show|view|count|track|check|estimate|calculate|compute|fetch|retrieve|read|extract|summari[sz]e|analy[sz]e|translate|transcribe|classify|detect|recommend|suggest|parse|convert|compare|validate|geocode|rerank|ocr|forecast|predict|score|rank|assess|diagnose|identify|embed|simulate|scrape|buscar?|consultar?|obtener|listar|calcular|obter|pesquisar)$/;
const ACTS =
  /^(create|update|delete|write|send|push|merge|edit|remove|deploy|refund|pay|transfer|add|save|store|set|put|insert|upsert|submit|upload|cancel|book|reserve|place|register|notify|publish|assign|approve|reject|close|start|stop|restart|trigger|reset|mark|crear|guardar|enviar|actualizar|eliminar|registrar|criar|salvar)$/;
/** After one of these, a word such as `track` or `score` names a thing. */
const LEADING_VERBS =
  /^(post|run|exec|execute|skip|play|pause|resume|like|rate|log|record|schedule|move|rename|clear|share|escalate|forward)$/;
/** These look at one thing in order to make another. */
const PRODUCES = /^(convert|translate|transcribe|extract|summari[sz]e|parse|calculate|compute)$/;
/** How a docstring may open before it comes to its verb. */
const PREAMBLE =
  /^((use|call) (this|it)( tool| function)? (to|for)|(this|a|the) (tool|function)( (to|that|for|is used to))?|tool (to|for|that)|useful (for|to|when you (need|want) to)|used (to|for))\s+/i;
const ANSWERS = /^(return|answer|provide)$/;
/** These join two deeds, or turn a verb into another, as in `check_out`. */
const PARTICLES = /^(and|or|then|in|out)$/;
/** After these, `in` only says where or how. "Track an event in Mixpanel" records one. */
const ONLY_READS = /^(get|list|search|find|fetch|retrieve|show)$/;

/** Every request is sent by something, so such a helper's name says nothing. */
const TRANSPORT =
  /^_*(send|fetch|get|make)(_(api|http|rest|mcp|rpc|graphql|post|authenticated|signed))?(_(request|response|json|call))?$/;

export function wordsIn(name: string): string[] {
  return name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .split(/[^a-z]+/)
    .filter(Boolean);
}

export function startsWithVerb(name: string): boolean {
  return LEADING_VERBS.test(wordsIn(name)[0] ?? '');
}

/** The verb leads ("get_rates") or follows one word of context ("jira_search"). */
export function purposeOfName(name: string): Purpose | undefined {
  const words = wordsIn(name);
  if (words.some((word) => ACTS.test(word))) return 'acts';
  const verb = words.slice(0, 2).findIndex((word) => LOOKS.test(word));
  const isCompound = words.slice(verb + 1).some((word) => PARTICLES.test(word));
  return verb >= 0 && !isCompound && !LEADING_VERBS.test(words[0] ?? '') ? 'looks' : undefined;
}

/** A docstring speaks for a name that says nothing: "Returns the open slots". */
function purposeOfFunction({ name, body }: FunctionDef): Purpose | undefined {
  const [first] = body;
  const docstring = first?.kind === 'expression' && first.value.kind === 'literal' ? String(first.value.value) : '';
  const words = wordsIn(docstring.trimStart().replace(PREAMBLE, '').slice(0, 200).split(/[.\n]/)[0] ?? '');
  const isOneOf = (verbs: RegExp, word = ''): boolean =>
    [
      word,
      word.replace(/(s|ing)$/, ''),
      word.replace(/es$/, ''),
      word.replace(/ies$/, 'y'),
      word.replace(/(t?ing)$/, ''),
      word.replace(/ing$/, 'e'),
    ].some((form) => verbs.test(form));
  // `return_item` returns an item to the shop.
  const answers = isOneOf(ANSWERS, words[0]) && !wordsIn(name).includes('return');
  const isParticle = (word: string): boolean =>
    PARTICLES.test(word) && !(word === 'in' && isOneOf(ONLY_READS, words[0]));
  const saysItLooks =
    (answers || isOneOf(LOOKS, words[0])) && !words.some((word) => isOneOf(ACTS, word) || isParticle(word));
  return purposeOfName(name) ?? (saysItLooks ? 'looks' : undefined);
}

/** What the running functions with a telling name are for, innermost first. */
function purposesOfCallers(machine: Machine): Purpose[] {
  const purposes: Purpose[] = [];
  for (let frame: Machine['frame'] | undefined = machine.frame; frame; frame = frame.caller) {
    const definition = frame.running?.definition;
    const purpose = definition && !TRANSPORT.test(definition.name) ? purposeOfFunction(definition) : undefined;
    if (purpose) purposes.push(purpose);
  }
  return purposes;
}

export function purposeOfCallers(machine: Machine): Purpose | undefined {
  return purposesOfCallers(machine)[0];
}

export function purposeOfTool(machine: Machine): Purpose | undefined {
  return purposesOfCallers(machine).at(-1);
}

/** Outermost first. */
export function namesOfCallers(machine: Machine): string[] {
  const names: string[] = [];
  for (let frame: Machine['frame'] | undefined = machine.frame; frame; frame = frame.caller)
    if (frame.running) names.unshift(frame.running.definition.name);
  return names;
}

/** It looks something up, and is not named for making anything of it. */
export function onlyLooks(machine: Machine): boolean {
  const tool = namesOfCallers(machine).find((name) => purposeOfName(name)) ?? '';
  return purposeOfTool(machine) === 'looks' && !wordsIn(tool).some((word) => PRODUCES.test(word));
}

// An app's long-term memory where no framework provides it: a store that one tool fills and that later conversations read.
import { type App, type Effect, isSamePlace, type LegEvidence, type Note, type Tool } from './facts';
import { byWeight } from './queries';

const SAVES = /^(save|store|add|write|upsert|put|record|append|insert|create|update|set|ingest|index|embed|learn)$/;
const REMEMBERS = /^(remember|memori[sz]e)$/;
const NAMES_MEMORY = /^(memor(y|ies)|remember|memori[sz]e|recall)$/;
/** What a model keeps in order to act on it later, unlike an order or a booking. */
const NAMES_KNOWLEDGE = /^(preferences?|facts?|knowledge|lessons?|learnings?|reflections?)$/;
const PROMISES_MEMORY =
  /\b(long.?term|persistent|permanent) memory|\b(future|later|across) (conversations|sessions|chats|runs)\b|\bfuture (\w+ )?(responses|answers|interactions)\b/i;

/** One of a tool's effects, under the name by which the model knows it. */
export interface Use {
  name: string;
  tool: Tool;
  effect: Effect;
}

export interface Memory {
  saves: [Use, ...Use[]];
  /** Empty where it is the app's own code that reads it. */
  recalls: Use[];
}

function isMemoryService({ system }: Effect): boolean {
  return /\bmemory\b/i.test(system);
}

/** One for each kind of store. */
export function memoriesOf({ tools, agents }: Pick<App, 'tools' | 'agents'>): Memory[] {
  const uses = tools.flatMap((tool) =>
    tool.effects
      .filter(({ basis, execution }) => basis !== 'guess' && !execution)
      .map((effect) => ({ name: effect.operation ?? tool.name, tool, effect })),
  );
  // A tool that makes a folder and then fills an index in it has one store.
  const saves = uses
    .filter(isSave)
    .sort((a, b) => byWeight(a.effect, b.effect))
    .filter(({ name }, index, all) => all.findIndex((other) => other.name === name) === index);
  const prompted = agents.flatMap(({ instruction }) => instruction?.reads ?? []);
  return [...new Set(saves.map(({ effect }) => effect.system))].flatMap((system): Memory[] => {
    const [first, ...others] = saves.filter(({ effect }) => effect.system === system);
    if (!first) return [];
    const recalls = uses.filter((use) => use.effect.system === system && isRecall(use, [first, ...others]));
    // Nobody writes a tool that is called a memory and then never reads what it saved.
    const isRecalled =
      recalls.length > 0 ||
      prompted.some(
        (read) => read.system === system && (read.kind !== 'file' || read.target === first.effect.writes),
      ) ||
      [first, ...others].some(({ name, tool }) => tool.kind !== 'built-in' && hasWord(name, NAMES_MEMORY));
    return isRecalled ? [{ saves: [first, ...others], recalls }] : [];
  });
}

/** The untrusted input that a saved reply can repeat, other than that memory itself. */
export function sourceBehind({ ruleOfTwo }: App, recall: Note): LegEvidence | undefined {
  return ruleOfTwo.legs.A.find(({ effect }) => effect.confidence !== 'low' && !isSamePlace(effect.at, recall.at));
}

function isSave({ name, tool, effect }: Use): boolean {
  const { legs, irreversible, confidence, chosenFolder, chosenHost } = effect;
  // A framework's own tool brings no leg by saving.
  if (isMemoryService(effect)) return !irreversible && legs.join() === (tool.kind === 'built-in' ? '' : 'C');
  if (!legs.includes('C') || irreversible || chosenFolder || chosenHost || confidence === 'low') return false;
  if (hasWord(name, REMEMBERS)) return true;
  return (
    hasWord(name, SAVES) &&
    (isSearchedByMeaning(effect) ||
      speaksOfMemory(name, tool) ||
      (hasWord(name, /^(save|store)$/) && hasWord(name, /^profile$/)))
  );
}

function isRecall({ name, tool, effect }: Use, saves: Use[]): boolean {
  if (!effect.legs.includes('B') || effect.legs.includes('C')) return false;
  if (isMemoryService(effect)) return true;
  const acts = tool.effects.some((other) => other.operation === effect.operation && other.legs.includes('C'));
  if (saves.some((save) => save.name === name) || (acts && !hasWord(name, /^(recall|search|get|load)$/))) return false;
  // A module that keeps a memory has the query that searches it too.
  const searchesIt =
    /^search(_(history|notes|db))?$/.test(name) && saves.some((save) => save.effect.at.path === effect.at.path);
  return searchesIt || isSearchedByMeaning(effect) || speaksOfMemory(name, tool) || hasWord(name, /^profile$/);
}

/** Whatever goes into such a store may come up in any later search. */
function isSearchedByMeaning({ system }: Effect): boolean {
  return system === 'a document store';
}

function speaksOfMemory(name: string, { description = '' }: Tool): boolean {
  return hasWord(name, NAMES_MEMORY) || hasWord(name, NAMES_KNOWLEDGE) || PROMISES_MEMORY.test(description);
}

function hasWord(name: string, word: RegExp): boolean {
  return name.split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/).some((each) => word.test(each.toLowerCase()));
}

import { models } from '../../../rules/models';
import type { CallModel, FrameworkModel, LibraryModel, Models, SymbolModel } from '../../../rules/models/schema';
import { lastSegment } from '../python/values';
import { remembered } from './remembered';

export interface FrameworkSymbol extends SymbolModel {
  /** The same for every import path and alias. */
  id: string;
  name: string;
  framework: FrameworkModel;
}

const libraryByModule = new Map(
  models.libraries.flatMap((library) => library.modules.map((module) => [module, library] as const)),
);
const packageFamilies = [...libraryByModule].filter(([module]) => module.includes('*'));

const symbols: FrameworkSymbol[] = models.frameworks.flatMap((framework) =>
  framework.symbols.map((symbol) => {
    const name = symbol.names[0] ?? '';
    return {
      ...symbol,
      name,
      framework,
      id: [symbol.from?.[0] ?? framework.module, ...(symbol.within ? [symbol.within] : []), name].join('.'),
    };
  }),
);
const symbolsByName = new Map<string, FrameworkSymbol[]>();
for (const symbol of symbols)
  for (const name of symbol.names) symbolsByName.set(name, [...(symbolsByName.get(name) ?? []), symbol]);

const callModels = new WeakMap<LibraryModel, Map<string, CallModel | undefined>>();
const globs = new Map<string, RegExp>();

/** `*` matches any text, or with `within`, any text without that character. */
export function matchesGlob(pattern: string, text: string, within = ''): boolean {
  if (!pattern.includes('*')) return pattern === text;
  let expression = globs.get(within + pattern);
  if (!expression) {
    const pieces = pattern.split('*').map((piece) => piece.replace(/[^\w]/g, '\\$&'));
    globs.set(within + pattern, (expression = new RegExp(`^${pieces.join(`[^${within}]*`)}$`)));
  }
  return expression.test(text);
}

export function isWithin(path: string, module: string): boolean {
  return path === module || path.startsWith(`${module}.`);
}

export const frameworkOf = remembered((path): FrameworkModel | undefined => {
  return models.frameworks.find((framework) =>
    isWithin(path, framework.module)
      ? isMember(path, framework)
      : framework.companions.some((other) => isWithin(path, other)),
  );
});

/** Under a name that projects use too, what the framework does not have is someone else's. */
function isMember(path: string, { module, sharedName, symbols }: FrameworkModel): boolean {
  const [name = ''] = path.slice(module.length + 1).split('.');
  if (!sharedName || !name || symbols.some(({ names }) => names.includes(name))) return true;
  return sharedName.members.some((pattern) => matchesGlob(pattern, name));
}

/** Frameworks export one class from many modules, so a symbol is known by its package and its last name. */
export const symbolAt = remembered((path): FrameworkSymbol | undefined => {
  return symbolsByName.get(lastSegment(path))?.find(({ from, framework, within }) => {
    return (
      (from ?? [framework.module]).some((module) => isWithin(path, module)) &&
      (!isWithin(path, framework.module) || isMember(path, framework)) &&
      (!within || path.split('.').includes(within))
    );
  });
});

export function symbolsWithRole(...roles: SymbolModel['role'][]): FrameworkSymbol[] {
  return symbols.filter(({ role }) => roles.includes(role));
}

export const libraryAt = remembered((path): LibraryModel | undefined => {
  for (let prefix = path; prefix; prefix = prefix.slice(0, Math.max(prefix.lastIndexOf('.'), 0))) {
    const library = libraryByModule.get(prefix);
    if (library) return library;
  }
  const [top = ''] = path.split('.');
  return packageFamilies.find(([pattern]) => matchesGlob(pattern, top))?.[1];
});

export function isModelled(path: string): boolean {
  return Boolean(frameworkOf(path) ?? libraryAt(path) ?? symbolAt(path));
}

/** `leastNames` keeps a bare `get` or `update` from matching what is only a dict. */
export function callModelAt(library: LibraryModel, path: string, leastNames: number): CallModel | undefined {
  const known = callModels.get(library) ?? new Map<string, CallModel | undefined>();
  const key = `${leastNames} ${path}`;
  if (known.has(key)) return known.get(key);
  const names = path.split('.');
  const isClass = /^[A-Z]/.test(lastSegment(path));
  const model = library.calls.find(({ methods }) =>
    methods.some((method) => {
      // `*search*` is about methods. Building an `Elasticsearch` searches nothing.
      if (isClass && /^\*[a-z_]+\*?$/.test(method)) return false;
      const length = method.split('.').length;
      return length >= leastNames && matchesGlob(method, names.slice(-length).join('.'), '.');
    }),
  );
  callModels.set(library, known.set(key, model));
  return model;
}

export function programNamed(name: string): Models['programs'][number] | undefined {
  return models.programs.find(({ programs }) => programs.includes(name));
}

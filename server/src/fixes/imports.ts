import type { FromImport, Import, Stmt } from '../syntax/ast';
import { descendants, isImport } from '../syntax/walk';
import type { PythonFile } from './python-file';
import { blocksBefore, namesBoundBy } from './scopes';

export interface ImportRequest {
  module: string;
  name: string;
  /** Where the name is used. */
  before: number;
  /** Whether another module gives the same thing under this name. */
  isExportedBy?: (module: string) => boolean;
  /** The imports that it belongs among. It joins their block, which may follow an edit of `sys.path`. */
  isKin: (statement: Import) => boolean;
  /** The file may run as a script or in a package, so the relative module is tried both ways. */
  eitherWay?: boolean;
}

/** One new or extended import statement. */
interface Addition extends ImportRequest {
  items: Set<string>;
  /** The statements of its block that come before the first use. */
  earlier: Stmt[];
  /** The first statement of a nested block, or nothing for the top level. */
  block?: Stmt;
}

/** The imports that a fix needs in one file. They are written last, when all of them are known. */
export class Imports {
  private readonly additions: Addition[] = [];
  private readonly locals = new Map<string, string>();

  constructor(private readonly file: PythonFile) {}

  /** Returns what to write for a name, and imports it if the file does not. */
  use(request: ImportRequest): string {
    const { module, name, before, isKin } = request;
    const blocks = blocksBefore(this.file.body, before);
    const existing = blocks
      .flat()
      .flatMap((statement) => (exports(statement, request) ? statement.names : []))
      .find((each) => each.name === name && this.isFree(each.alias ?? name, request));
    if (existing) return existing.alias ?? name;

    const local = this.locals.get(`${module} ${name}`) ?? this.freeName(request);
    this.locals.set(`${module} ${name}`, local);
    // A line added after `import a; use()` would come too late, and one after `if x: import a` would not parse.
    const usable = blocks.map((block) => block.filter((statement) => this.file.ownsItsLines(statement)));
    const depth = usable.findIndex((block) => block.filter(isImport).some(isKin));
    const [earlier = [], block] = [usable[Math.max(depth, 0)], depth > 0 ? usable[depth]?.[0] : undefined];
    const item = local === name ? name : `${name} as ${local}`;
    const shared = this.additions.find((other) => other.module === module && other.block === block);
    if (!shared) this.additions.push({ ...request, items: new Set([item]), earlier, block });
    else {
      shared.items.add(item);
      if (earlier.length < shared.earlier.length) shared.earlier = earlier;
    }
    return local;
  }

  writeTo(file: PythonFile): void {
    const rank = ({ module, eitherWay }: Addition): string =>
      `${eitherWay ? 2 : Number(!module.startsWith('google.'))}${moduleKey(module)}`;
    for (const addition of this.additions.toSorted((a, b) => (rank(a) < rank(b) ? -1 : 1))) write(file, addition);
  }

  private freeName(request: ImportRequest): string {
    const taken = [...this.locals.values()];
    let local = request.name;
    for (let suffix = 2; taken.includes(local) || !this.isFree(local, request); suffix++)
      local = `${request.name}${suffix}`;
    return local;
  }

  /** No scope may give the name another meaning. One that is used but never bound comes from a star import. */
  private isFree(local: string, request: ImportRequest): boolean {
    const nodes = descendants(this.file.body);
    if (nodes.some((node) => node.kind === 'function' && node.parameters.some(({ name }) => name === local)))
      return false;
    const bindings = nodes.filter((node) => namesBoundBy(node).includes(local));
    if (bindings.length === 0) return !nodes.some((node) => node.kind === 'name' && node.id === local);
    return bindings.every(
      (node) =>
        node.kind === 'from-import' &&
        exports(node, request) &&
        node.names.some(({ name, alias }) => name === request.name && (alias ?? name) === local),
    );
  }
}

function exports(statement: Stmt, { module, isExportedBy }: ImportRequest): statement is FromImport {
  return statement.kind === 'from-import' && (statement.module === module || Boolean(isExportedBy?.(statement.module)));
}

function write(file: PythonFile, { module, items, earlier, isKin, eitherWay }: Addition): void {
  const names = [...items].sort();
  const same = earlier.find(
    (statement): statement is FromImport =>
      statement.kind === 'from-import' && statement.module === module && statement.names[0]?.name !== '*',
  );
  if (same) return extendImport(file, same, names);

  const line = (from: string): string => `from ${from} import ${names.join(', ')}`;
  const firstKin = earlier.findIndex((statement) => isImport(statement) && isKin(statement));
  const run = importRun(earlier, firstKin >= 0 ? firstKin : earlier.findIndex(isImport));
  const indent = run[0] ? file.source.lines.indentAt(run[0].start) : '';
  const lines = eitherWay
    ? ['if __package__:', file.indentUnit + line(module), 'else:', file.indentUnit + line(module.slice(1))]
    : [line(module)];
  const text = lines.map((each) => indent + each).join('\n');
  const kin = eitherWay ? [] : run.filter(isKin);
  const [first] = kin;
  if (first) {
    const keys = kin.map((statement) => (statement.kind === 'from-import' ? moduleKey(statement.module) : ''));
    const previous = kin[sortedIndex(keys, moduleKey(module)) - 1];
    return previous ? file.insertLinesAfter(previous.end, text) : file.insertLinesBefore(first.start, text);
  }

  // It starts a group of its own: a library before the relative imports, the app's own code last.
  const relative = run.find((statement) => statement.kind === 'from-import' && statement.module.startsWith('.'));
  if (relative && module.startsWith('google.')) return file.insertLinesBefore(relative.start, `${text}\n`);
  const [opening] = earlier;
  const anchor = run.at(-1) ?? (opening?.kind === 'expression' && opening.value.kind === 'literal' && opening);
  if (anchor) file.insertLinesAfter(anchor.end, `\n${text}`);
  else file.insert(/^(?:#(?!\s*merlon).*(?:\r\n?|\n))*/.exec(file.source.text)?.[0].length ?? 0, `${text}\n\n`);
}

/** The unbroken run of imports from an index on. */
function importRun(statements: Stmt[], from: number): Import[] {
  const rest = from < 0 ? [] : statements.slice(from);
  const end = rest.findIndex((statement) => !isImport(statement));
  return rest.slice(0, end < 0 ? undefined : end).filter(isImport);
}

export function extendImport(file: PythonFile, statement: FromImport, items: string[]): void {
  const keys = statement.names.map(({ name }) => nameKey(name));
  const last = items.filter((item) => {
    const next = statement.names[sortedIndex(keys, nameKey(item))];
    if (!next) return true;
    const isOnOwnLine = file.startsLine(next) && file.textOf(statement).includes('(');
    if (isOnOwnLine) file.insertLinesBefore(next.start, `${file.source.lines.indentAt(next.start)}${item},`);
    else file.insert(next.start, `${item}, `);
    return false;
  });
  if (last.length === 0) return;
  const bracket = file.textOf(statement).indexOf('(');
  if (bracket >= 0) file.append({ start: statement.start + bracket, end: statement.end }, statement.names, last);
  else file.insert(statement.end, `, ${last.join(', ')}`);
}

/** Where a key goes in a sorted list. In any other list it goes last. */
export function sortedIndex(keys: string[], key: string): number {
  const isSorted = keys.every((each, index) => (keys[index - 1] ?? '') <= each);
  return isSorted ? keys.filter((each) => each <= key).length : keys.length;
}

/** The order of isort and ruff: `..a` comes before `.a`. */
function moduleKey(module: string): string {
  const rest = module.replace(/^\.+/, '');
  return `${rest === module ? '' : `~${999 - (module.length - rest.length)}`}${rest.toLowerCase()}`;
}

/** Constants, then classes, then the rest. */
function nameKey(item: string): string {
  const [name = ''] = item.split(' ');
  return `${/^[A-Z][A-Z\d_]+$/.test(name) ? 0 : /^[A-Z]/.test(name) ? 1 : 2}${name.toLowerCase()}`;
}

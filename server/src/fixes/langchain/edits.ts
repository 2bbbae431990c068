import type { Span } from '../../../../rules/facts';
import type { Call, Import } from '../../syntax/ast';
import { keywordOf, setKeyword } from '../local/arguments';
import { type Edit, Obstacle } from '../plan';
import type { PythonFile, PythonFiles } from '../python-file';

/** What to write for a name of LangChain's, LangGraph's or Python's, which is imported if need be. */
export function importedName(file: PythonFile, module: string, name: string, before: number): string {
  const isFramework = (other: string): boolean => /^(lang(chain|graph)|deepagents)/.test(other);
  const modulesOf = (statement: Import): string[] =>
    statement.kind === 'from-import' ? [statement.module] : statement.names.map((each) => each.name);
  return file.imports.use({
    module,
    name,
    before,
    isKin: (statement) => isFramework(module) && modulesOf(statement).some(isFramework),
  });
}

/** Sets keys of a dict that is written out at `span`. */
export function addEntries(file: PythonFile, span: Span, entries: [string, string][], description: string): void {
  const dict = file.nodeAt(span);
  const written = entries.map(([key, text]) => `${JSON.stringify(key)}: ${text}`);
  if (dict?.kind === 'name' || dict?.kind === 'attribute')
    return file.replace(dict, `{**${file.textOf(dict)}, ${written.join(', ')}}`);
  if (dict?.kind !== 'dict') throw new Obstacle(`its ${description} is built elsewhere`);
  const added = written.filter((_, index) => {
    const [name, text = ''] = entries[index] ?? [];
    const old = dict.entries.find(({ key }) => key?.kind === 'literal' && key.value === name);
    if (old) file.replace(old.value, text);
    return !old;
  });
  const ranges = dict.entries.map(({ key, value }) => ({ start: (key ?? value).start, end: value.end }));
  if (added.length > 0) file.append(dict, ranges, added);
}

/** Two keywords added to one call must be laid out together, so they are written last. */
export class Workbench {
  private readonly keywords = new Map<Call, { file: PythonFile; added: Map<string, string> }>();

  constructor(readonly files: PythonFiles) {}

  setKeyword(file: PythonFile, call: Call, name: string, text: string): void {
    if (keywordOf(call, name)) return setKeyword(file, call, name, text);
    const { added } = this.keywords.get(call) ?? { added: new Map<string, string>() };
    this.keywords.set(call, { file, added: added.set(name, text) });
  }

  finish(): Edit[] {
    for (const [call, { file, added }] of this.keywords) {
      const [[name, text] = ['', ''], ...others] = added;
      const rest = others.map((pair) => pair.join('='));
      if (call.args.length > 0 && !file.textOf(call.brackets).includes('\n'))
        setKeyword(file, call, name, [text, ...rest].join(',\n'));
      else file.append(call.brackets, call.args, [`${name}=${text}`, ...rest]);
    }
    return this.files.edits;
  }
}

// Questions about the text of every module that has been loaded. Each is put again after an edit.
import type { Source } from '../syntax/source';
import type { Machine } from './machine';

type Loaded = Pick<Machine, 'host' | 'modules'>;

/** `key` names the question. */
export function anyModulePasses({ host, modules }: Loaded, key: string, test: (source: Source) => boolean): boolean {
  return [...modules.values()].some(({ source }) => host.testText(source, key, test));
}

export function anyModuleMatches(machine: Loaded, pattern: RegExp): boolean {
  return anyModulePasses(machine, String(pattern), ({ text }) => pattern.test(text));
}

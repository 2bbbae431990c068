// Questions that an analysis puts to files which it does not otherwise read.
import { addTo } from '../collections';
import type { Source, Sources } from '../syntax/source';

type Test = (source: Source) => boolean;

export function passes(sources: Sources, path: string, test: Test): boolean {
  const source = sources.read(path);
  return source !== undefined && test(source);
}

export class Questions {
  private readonly answers = new Map<string, { test: Test; passed: boolean }[]>();

  constructor(private readonly sources: Sources) {}

  ask(path: string, test: Test): boolean {
    const passed = passes(this.sources, path, test);
    addTo(this.answers, path, { test, passed });
    return passed;
  }

  haveSameAnswers(edited: string[]): boolean {
    return edited.every((path) =>
      (this.answers.get(path) ?? []).every(({ test, passed }) => passes(this.sources, path, test) === passed),
    );
  }
}

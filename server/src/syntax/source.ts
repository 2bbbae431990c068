import type { ParsedModule, ParseFailure } from './ast';
import { Lines } from './lines';
import type { ParsePython } from './parser';
import { type Earlier, reparse } from './reparse';

/** One version of a file's text. Its identity is the version, and it is parsed only when asked. */
export class Source {
  private parsed?: ParsedModule | ParseFailure;
  private lineIndex?: Lines;

  constructor(
    /** Absolute, with forward slashes. */
    readonly path: string,
    readonly text: string,
    private readonly parse: ParsePython,
    /** The last version that parsed. It is let go once it has served. */
    private earlier?: Earlier,
  ) {}

  get lines(): Lines {
    return (this.lineIndex ??= new Lines(this.text));
  }

  get module(): ParsedModule | undefined {
    const { text, earlier, parse } = this;
    const parsed = (this.parsed ??= (earlier && reparse(text, earlier, parse)) ?? parse(text));
    this.earlier = undefined;
    return 'body' in parsed ? parsed : undefined;
  }

  get failure(): ParseFailure | undefined {
    return this.module ? undefined : (this.parsed as ParseFailure);
  }
}

/** The files as the analysis sees them. It does no I/O of its own. */
export interface Sources {
  /** Undefined for a file that is missing or cannot be read. */
  read(path: string): Source | undefined;
  kindOf(path: string): 'file' | 'directory' | undefined;
}

/** The sources of one analysis, which stands only as long as what it learnt from them does. */
export interface WatchedSources extends Sources {
  /** Unlike `read`, it ties the analysis to the answer alone, so other edits to the file cost nothing. */
  passes: (path: string, test: (source: Source) => boolean) => boolean;
}

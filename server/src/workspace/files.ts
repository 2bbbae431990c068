import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Config } from '../../../rules/config-schema';
import type { ParsePython } from '../syntax/parser';
import { Source, type Sources } from '../syntax/source';
import { type EntryKind, isInside, listFolder, readText, sizeProblem } from './disk';
import { sayOnTests } from './misnamed-tests';

/** The disk, with unsaved text laid over it. What it has read is kept until it is told of a change. */
export class Files implements Sources {
  /** Changes whenever a file appears or goes, which is when imports may resolve differently. */
  layout = 0;
  /** Changes whenever any text may have, so that paused work can tell that it is out of date. */
  revision = 0;
  /** Why a file or folder could not be read. */
  readonly problems = new Map<string, string>();
  /** What stays in force while a config that is being edited has an error. */
  readonly lastGoodConfigs: Map<string, Config>;
  private readonly editedAt = new Map<string, number>();
  private readonly saved = new Map<string, Source | undefined>();
  private readonly listings = new Map<string, Map<string, EntryKind>>();
  private readonly unsaved = new Map<string, { latest: Source; lastGood?: Source }>();

  constructor(
    private readonly parse: ParsePython,
    private readonly base?: Files,
  ) {
    this.lastGoodConfigs = new Map(base?.lastGoodConfigs);
  }

  /** The same files with some texts replaced, to see what an edit would do. */
  withTexts(texts: Map<string, string>): Files {
    // One layer however many edits are stacked, so that reading a file does not slow down with each.
    const preview = new Files(this.parse, this.base ?? this);
    if (this.base) for (const [path, open] of this.unsaved) preview.unsaved.set(path, open);
    for (const [path, text] of texts) preview.unsaved.set(path, { latest: new Source(path, text, this.parse) });
    return preview;
  }

  /** While an unclosed bracket hides the rest of a file, this is the last text that parsed. */
  read(path: string): Source | undefined {
    const open = this.unsaved.get(path);
    if (!open) return this.base ? this.base.read(path) : this.readSaved(path);
    if (sizeProblem(open.latest.text)) return undefined;
    return open.lastGood && open.latest.failure?.halfTyped ? open.lastGood : open.latest;
  }

  /** The text as it is now, whether it parses or not. */
  latest(path: string): Source | undefined {
    return this.unsaved.get(path)?.latest ?? this.read(path);
  }

  /** The files whose text may differ from what it was at that revision, if `layout` is as it was then. */
  editedSince(revision: number): string[] {
    if (revision === this.revision) return [];
    return [...this.editedAt].filter(([, at]) => at > revision).map(([path]) => path);
  }

  stalePaths(): string[] {
    return [...this.unsaved]
      .filter(([path, { latest }]) => (this.read(path) ?? latest) !== latest)
      .map(([path]) => path);
  }

  kindOf(path: string): EntryKind | undefined {
    if (this.unsaved.has(path)) return 'file';
    const saved = this.listSaved(posix.dirname(path)).get(posix.basename(path));
    if (saved) return saved;
    for (const each of this.unsaved.keys()) if (isInside(path, each)) return 'directory';
    return undefined;
  }

  list(folder: string): Map<string, EntryKind> {
    const entries = new Map(this.listSaved(folder));
    for (const path of this.unsavedPaths()) {
      if (path === folder || !isInside(folder, path)) continue;
      // An unsaved file may be in a folder that is not on the disk yet.
      const [name = '', ...rest] = path.slice(folder.length).replace(/^\//, '').split('/');
      if (rest.length === 0) entries.set(name, 'file');
      else if (!entries.has(name)) entries.set(name, 'directory');
    }
    return entries;
  }

  /** Whether anything has asked for this file's saved text. */
  hasRead(path: string): boolean {
    return this.saved.has(path);
  }

  setUnsaved(path: string, given: string): void {
    this.editedAt.set(path, ++this.revision);
    const text = given.replace(/^\ufeff/, '');
    const isNew = !this.kindOf(path);
    const previous = isNew ? undefined : this.read(path);
    const lastGood = path.endsWith('.py') && previous?.module ? previous : undefined;
    const earlier = lastGood?.module && { text: lastGood.text, module: lastGood.module };
    this.unsaved.set(path, {
      latest: previous?.text === text ? previous : new Source(path, text, this.parse, earlier),
      lastGood,
    });
    this.setProblem(path, sizeProblem(text));
    const changesScan = sayOnTests(path, () => previous?.text) !== this.sayOf(path);
    if (isNew || changesScan || (shapesLayout(path) && previous?.text !== text)) this.layout++;
  }

  dropUnsaved(path: string): void {
    const said = this.sayOf(path);
    this.unsaved.delete(path);
    this.changedOnDisk(path);
    if (!this.kindOf(path) || said !== this.sayOf(path)) this.layout++;
  }

  /** Takes note that a file or folder was created, changed or deleted. */
  changedOnDisk(path: string): void {
    this.editedAt.set(path, ++this.revision);
    const [folder, name] = [posix.dirname(path), posix.basename(path)];
    const before = this.listings.get(folder);
    const said = this.saved.has(path) ? this.sayOf(path) : undefined;
    this.saved.delete(path);
    this.problems.delete(path);
    this.listings.delete(folder);
    // The new listing may show a neighbour whose own event is still to come, and would then pass for a mere edit.
    const isEdit = before?.get(name) === 'file' && isDeepStrictEqual(before, this.listSaved(folder));
    if (isEdit && !shapesLayout(path) && (said === undefined || said === this.sayOf(path))) return;
    this.layout++;
    this.listings.clear();
    this.editedAt.clear();
    for (const cache of [this.saved, this.problems])
      for (const each of [...cache.keys()]) if (isInside(path, each)) cache.delete(each);
  }

  private sayOf(path: string): string | undefined {
    return sayOnTests(path, () => this.read(path)?.text);
  }

  private *unsavedPaths(): Iterable<string> {
    yield* this.unsaved.keys();
    if (this.base) yield* this.base.unsavedPaths();
  }

  private listSaved(folder: string): Map<string, EntryKind> {
    if (this.base) return this.base.list(folder);
    let listing = this.listings.get(folder);
    if (!listing) {
      const found = listFolder(folder);
      if ('problem' in found && found.problem.includes('permission')) this.problems.set(folder, found.problem);
      this.listings.set(folder, (listing = 'problem' in found ? new Map<string, EntryKind>() : found));
    }
    return listing;
  }

  private readSaved(path: string): Source | undefined {
    const known = this.saved.get(path);
    if (known) return known;
    if (!this.saved.has(path)) {
      const found = this.kindOf(path) === 'file' ? readText(path) : undefined;
      this.setProblem(path, found && 'problem' in found ? found.problem : undefined);
      this.saved.set(path, found && 'text' in found ? new Source(path, found.text, this.parse) : undefined);
    }
    return this.saved.get(path);
  }

  private setProblem(path: string, problem: string | undefined): void {
    if (problem) this.problems.set(path, problem);
    else this.problems.delete(path);
  }
}

function shapesLayout(path: string): boolean {
  return /\/(\.gitignore|merlon\.toml|pyproject\.toml)$/.test(path);
}

// Finds each recording's labels: in a file or folder that the user named, or beside the recording.

import { readdirSync } from 'node:fs';
import { dirname, extname, join, resolve } from 'node:path';
import { InputError } from '../errors.ts';
import { groupByKey } from '../groups.ts';
import { type LabelOptions, readLabels, recordingNameOf } from '../labels/labels.ts';
import { loosely, NameIndex } from '../labels/matching.ts';
import { baseName, stemOf } from '../labels/names.ts';
import { readUem } from '../labels/uem.ts';
import { withFile } from '../system-errors.ts';
import type { Span, Turn } from '../timeline/types.ts';
import { type InputFile, isFolder, listFolder } from './find/inputs.ts';
import { readTextFile } from './text-file.ts';

/** What one file says about one recording. */
export interface Labels<Entry> {
  file: string;
  /** The recording's name in that file. */
  name: string;
  entries: Entry[];
}

export interface LabelKind<Entry> {
  /** In lower case, the preferred one first. Only files with the first can list many recordings. */
  extensions: readonly string[];
  read(text: string, file: string): Map<string, Entry[]>;
}

export const turnLabels = (options?: LabelOptions): LabelKind<Turn> => ({
  extensions: ['.rttm', '.textgrid', '.txt'],
  read: (text, file) => readLabels(text, file, options),
});

export const SCORED_TIME: LabelKind<Span> = {
  extensions: ['.uem'],
  read(text, file) {
    const recordings = readUem(text, file);
    if (recordings.size === 0) throw new InputError(file, 'lists no time to score');
    return recordings;
  },
};

/** The label files of one folder, or a single one. */
interface Shelf<Entry> {
  byFileName: NameIndex<string>;
  files: readonly string[];
  /** The files that may list many recordings. */
  collections: readonly string[];
  byContent?: NameIndex<Labels<Entry>>;
}

export class LabelFinder<Entry> {
  readonly #kind: LabelKind<Entry>;
  readonly #named: Shelf<Entry> | undefined;
  readonly #beside = new Map<string, Shelf<Entry>>();
  readonly #contents = new Map<string, Labels<Entry>[]>();
  /** The recordings that each name could loosely stand for. Copies that differ only in extension count once. */
  readonly #namesakes: Map<string, Set<string>>;
  readonly #takenBy = new Map<Labels<Entry>, string>();

  /** `recordings` are all that will be asked for, so that those with the same name can be told apart. */
  constructor(kind: LabelKind<Entry>, recordings: readonly string[], source?: string) {
    this.#kind = kind;
    const groups = groupByKey(recordings.map((path) => [looseStemOf(path), resolve(dirname(path), stemOf(path))]));
    this.#namesakes = new Map([...groups].map(([name, paths]) => [name, new Set(paths)]));
    this.#named = source === undefined ? undefined : this.#shelfAt(source);
  }

  /** Looks in `folder` if no source was named. Throws if the labels are faulty, or could as well be another's. */
  find(recording: string, folder = dirname(recording)): Labels<Entry> | undefined {
    const shelf = this.#named ?? this.#shelfIn(folder);
    const file = this.#fileNamedAfter(shelf, recording);
    // A .txt of the same name may be a transcript, so it comes last.
    const listed = file === undefined || /\.txt$/i.test(file) ? this.#findByContent(shelf, recording) : undefined;
    const labels = listed ?? (file === undefined ? undefined : this.#findInOwnFile(file, recording));
    if (!labels) return undefined;
    const rival = this.#takenBy.get(labels) ?? recording;
    if (dirname(resolve(rival)) !== dirname(resolve(recording))) {
      throw new InputError(recording, `"${labels.name}" in ${labels.file} fits ${rival} too; add folders to the names`);
    }
    this.#takenBy.set(labels, recording);
    return labels;
  }

  /** All that the named file holds, or the named folder's files of the most preferred type. */
  all(): Labels<Entry>[] {
    const files = this.#named?.files ?? [];
    return files.filter((file) => this.#rankOf(file) === this.#rankOf(files[0])).flatMap((file) => this.#read(file));
  }

  #fileNamedAfter(shelf: Shelf<Entry>, recording: string): string | undefined {
    const files = this.#match(shelf.byFileName, recording);
    const preferred = files.filter((file) => this.#rankOf(file) === this.#rankOf(files[0]));
    return onlyOne(preferred, recording, (file) => file);
  }

  /** A file with one recording describes its namesake, even if both have been renamed since it was written. */
  #findInOwnFile(file: string, recording: string): Labels<Entry> | undefined {
    const labels = this.#read(file);
    return labels.length === 1 ? labels[0] : this.#match(indexByName(labels), recording)[0];
  }

  #findByContent(shelf: Shelf<Entry>, recording: string): Labels<Entry> | undefined {
    shelf.byContent ??= indexByName(shelf.collections.flatMap((file) => this.#read(file)));
    return onlyOne(this.#match(shelf.byContent, recording), recording, ({ name, file }) => `"${name}" in ${file}`);
  }

  #match<Item>(index: NameIndex<Item>, recording: string): Item[] {
    return index.find(resolve(recording), this.#namesakes.get(looseStemOf(recording))?.size === 1);
  }

  #rankOf(file: string): number {
    return this.#kind.extensions.indexOf(extname(file).toLowerCase());
  }

  #read(file: string): Labels<Entry>[] {
    const labels =
      this.#contents.get(file) ??
      Array.from(this.#kind.read(readTextFile(file), file), ([name, entries]) => ({ file, name, entries }));
    this.#contents.set(file, labels);
    return labels;
  }

  #shelfAt(source: string): Shelf<Entry> {
    if (isFolder(source)) return this.#shelfOf(listFolder(source, (path) => this.#rankOf(path) >= 0));
    this.#read(source);
    return { ...this.#shelfOf([{ path: source, relative: baseName(source) }]), collections: [source] };
  }

  #shelfIn(folder: string): Shelf<Entry> {
    const shelf =
      this.#beside.get(folder) ??
      this.#shelfOf(
        withFile(folder, () => readdirSync(folder))
          .filter((name) => !name.startsWith('.') && this.#rankOf(name) >= 0)
          .map((name) => ({ path: join(folder, name), relative: name })),
      );
    this.#beside.set(folder, shelf);
    return shelf;
  }

  #shelfOf(files: readonly InputFile[]): Shelf<Entry> {
    const ranked = files.toSorted((a, b) => this.#rankOf(a.path) - this.#rankOf(b.path));
    const paths = ranked.map(({ path }) => path);
    return {
      files: paths,
      collections: paths.filter((path) => this.#rankOf(path) === 0 && !this.#namesakes.has(looseStemOf(path))),
      byFileName: new NameIndex(
        ranked.map(({ path, relative }) => [join(dirname(relative), recordingNameOf(path)), path]),
      ),
    };
  }
}

const looseStemOf = (path: string): string => loosely(stemOf(path));

const indexByName = <Entry>(labels: readonly Labels<Entry>[]) => new NameIndex(labels.map((each) => [each.name, each]));

function onlyOne<Item>(matches: Item[], recording: string, describe: (item: Item) => string): Item | undefined {
  if (matches.length > 1) {
    throw new InputError(recording, `both ${describe(matches[0])} and ${describe(matches[1])} could be its labels`);
  }
  return matches[0];
}

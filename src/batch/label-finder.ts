// Finds each recording's labels: in a file or folder that the user named, or beside the recording.

import { readdirSync } from 'node:fs';
import { dirname, extname, join, relative, resolve } from 'node:path';
import { InputError } from '../errors.ts';
import { groupByKey } from '../groups.ts';
import {
  DIARIZATION_EXTENSIONS,
  type LabelOptions,
  readLabels,
  recordingNameOf,
  TRANSCRIPT_EXTENSIONS,
} from '../labels/labels.ts';
import { hasNoNamesake, loosely, type Match, matchNames } from '../labels/matching.ts';
import { baseName, stemOf } from '../labels/names.ts';
import { readUem } from '../labels/uem.ts';
import { withFile } from '../system-errors.ts';
import type { Span, Turn } from '../timeline/types.ts';
import { type InputFile, isFolder, listFolder } from './find/inputs.ts';
import type { Source } from './find/recordings.ts';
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

export const diarizations = (options: LabelOptions): LabelKind<Turn> => ({
  ...turnLabels(options),
  extensions: DIARIZATION_EXTENSIONS,
});

export const TRANSCRIPTS: LabelKind<Turn> = { ...turnLabels(), extensions: TRANSCRIPT_EXTENSIONS };

export const SCORED_TIME: LabelKind<Span> = {
  extensions: ['.uem'],
  read(text, file) {
    const recordings = readUem(text, file);
    if (recordings.size === 0) throw new InputError(file, 'lists no time to score');
    return recordings;
  },
};

/** Where each recording's labels may lie unasked. A conversation's are beside its folder, or among its tracks. */
export function foldersBeside(recordings: readonly Source[]): (recording: string) => string[] {
  const tracksOf = new Map(recordings.map(({ path, tracks }) => [path, tracks]));
  return (path) => {
    const tracks = tracksOf.get(path);
    if (!tracks) return [dirname(path)];
    return isFolder(path) ? [join(path, '..'), path] : [dirname(tracks[0])];
  };
}

/** The label files of one folder, or a single one, and the recordings that look there. */
interface Shelf<Entry> {
  files: readonly string[];
  /** The files that may list many recordings. */
  collections: readonly string[];
  recordings: readonly string[];
  byFileName: Map<string, Match<string>>;
  byContent?: Map<string, Match<Labels<Entry>>>;
}

export class LabelFinder<Entry> {
  readonly #kind: LabelKind<Entry>;
  readonly #shelvesOf: (recording: string) => Shelf<Entry>[];
  readonly #named: Shelf<Entry> | undefined;
  readonly #contents = new Map<string, Labels<Entry>[]>();
  readonly #stems: Set<string>;
  readonly #anyFolder: (recording: string) => boolean;

  /**
   * `recordings` are all that will be asked for, so that those with the same name can be told apart. `source` is a file
   * or a folder to search, or gives the folders in which each recording's labels may lie.
   */
  constructor(
    kind: LabelKind<Entry>,
    recordings: readonly string[],
    source: string | ((recording: string) => string[]) = (path) => [dirname(path)],
  ) {
    this.#kind = kind;
    this.#stems = new Set(recordings.map(looseStemOf));
    this.#anyFolder = hasNoNamesake(recordings.map((path) => resolve(path)));
    if (typeof source === 'string') {
      const named = this.#shelfAt(source, recordings);
      this.#named = named;
      this.#shelvesOf = () => [named];
      return;
    }
    const seekers = groupByKey(recordings.flatMap((path) => source(path).map((folder) => [folder, path] as const)));
    const shelves = new Map<string, Shelf<Entry>>();
    this.#shelvesOf = (recording) =>
      source(recording).map((folder) => {
        const shelf = shelves.get(folder) ?? this.#shelfIn(folder, seekers.get(folder) ?? [recording]);
        shelves.set(folder, shelf);
        return shelf;
      });
  }

  /** Throws if the labels are faulty, or could as well be another's. */
  find(recording: string): Labels<Entry> | undefined {
    for (const shelf of this.#shelvesOf(recording)) {
      const file = this.#fileOn(shelf, recording);
      // A .txt or .json of the same name may hold something else, so it comes last.
      const listed =
        file === undefined || /\.(txt|json)$/i.test(file) ? this.#findByContent(shelf, recording) : undefined;
      const labels = listed ?? (file === undefined ? undefined : this.#findInOwnFile(file, recording));
      if (labels) return labels;
    }
    return undefined;
  }

  /** The file that is named after the recording, unread. */
  fileOf(recording: string): string | undefined {
    return this.#shelvesOf(recording)
      .map((shelf) => this.#fileOn(shelf, recording))
      .find(Boolean);
  }

  /** All that the named file holds, or the named folder's files of the most preferred type. */
  all(): Labels<Entry>[] {
    return this.#preferred(this.#named?.files ?? []).flatMap((file) => this.#read(file));
  }

  #fileOn(shelf: Shelf<Entry>, recording: string): string | undefined {
    const named = shelf.byFileName.get(resolve(recording));
    return onlyOne(named && { ...named, items: this.#preferred(named.items) }, recording, (path) => path);
  }

  #preferred(files: readonly string[]): string[] {
    return files.filter((file) => this.#rankOf(file) === this.#rankOf(files[0]));
  }

  /** A file with one recording describes its namesake, even if both have been renamed since it was written. */
  #findInOwnFile(file: string, recording: string): Labels<Entry> | undefined {
    const labels = this.#read(file);
    return labels.length === 1
      ? labels[0]
      : this.#match([recording], labels.map(byName)).get(resolve(recording))?.items[0];
  }

  #findByContent(shelf: Shelf<Entry>, recording: string): Labels<Entry> | undefined {
    shelf.byContent ??= this.#match(
      shelf.recordings,
      shelf.collections.flatMap((file) => this.#read(file)).map(byName),
    );
    return onlyOne(shelf.byContent.get(resolve(recording)), recording, ({ name, file }) => `"${name}" in ${file}`);
  }

  #match<Item>(recordings: readonly string[], entries: readonly (readonly [string, Item])[]): Map<string, Match<Item>> {
    return matchNames(
      recordings.map((path) => resolve(path)),
      entries,
      { anyFolder: this.#anyFolder },
    );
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

  #shelfAt(source: string, recordings: readonly string[]): Shelf<Entry> {
    if (isFolder(source))
      return this.#shelve(
        listFolder(source, (path) => this.#rankOf(path) >= 0),
        recordings,
      );
    this.#read(source);
    return { ...this.#shelve([{ path: source, relative: baseName(source) }], recordings), collections: [source] };
  }

  #shelfIn(folder: string, recordings: readonly string[]): Shelf<Entry> {
    const files = withFile(folder, () => readdirSync(folder))
      .filter((name) => !name.startsWith('.') && this.#rankOf(name) >= 0)
      .map((name) => ({ path: join(folder, name), relative: name }));
    return this.#shelve(files, recordings);
  }

  #shelve(files: readonly InputFile[], recordings: readonly string[]): Shelf<Entry> {
    const ranked = files.toSorted((a, b) => this.#rankOf(a.path) - this.#rankOf(b.path));
    const paths = ranked.map(({ path }) => path);
    return {
      files: paths,
      collections: paths.filter((path) => this.#rankOf(path) === 0 && !this.#stems.has(looseStemOf(path))),
      recordings,
      byFileName: this.#match(
        recordings,
        ranked.map(({ path, relative }) => [join(dirname(relative), recordingNameOf(path)), path]),
      ),
    };
  }
}

const looseStemOf = (path: string): string => loosely(stemOf(path));

const byName = <Entry>(labels: Labels<Entry>) => [labels.name, labels] as const;

function onlyOne<Item>(
  match: Match<Item> | undefined,
  recording: string,
  describe: (item: Item) => string,
): Item | undefined {
  if (!match) return undefined;
  const [first, second] = match.items.slice(0, 2).map(describe);
  if (second) throw new InputError(recording, `both ${first} and ${second} could be its labels`);
  if (match.rival) {
    throw new InputError(recording, `${first} fits ${relative('.', match.rival)} too; add folders to the names`);
  }
  return match.items[0];
}

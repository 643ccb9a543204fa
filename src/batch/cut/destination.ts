import { rmSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { withFile } from '../../system-errors.ts';
import { lengthOf, roundTime } from '../../timeline/spans.ts';
import type { Span } from '../../timeline/types.ts';
import type { InputFile } from '../find/inputs.ts';
import { foldName, outputNames } from '../output-names.ts';
import { Manifest, type ManifestRow } from './manifest.ts';

/** A WAV file to write: the spans of one recording, joined. */
export interface PlannedFile {
  readonly name: string;
  readonly spans: readonly Span[];
}

/** Where `cut` puts its files, and how it keeps track of them. */
export interface Destination {
  readonly folder: string;
  plan(path: string, spans: readonly Span[]): PlannedFile[];
  /** Called once a recording's files are in place. */
  record(path: string, files: readonly PlannedFile[]): void;
  save(): void;
}

export const singleFile = (name: string): Destination => ({
  folder: dirname(name),
  plan: (_, spans) => [{ name, spans }],
  record() {},
  save() {},
});

/** What follows a recording's name in the name of a clip, or of its joined speech. */
const SUFFIX = /_(\d{8,}-\d{8,}|clean)\.wav$/;

/** A folder of clips, or of one joined file a recording, with a manifest. */
export class ClipFolder implements Destination {
  readonly folder: string;
  /** The inputs, less this folder's own clips, which a search of a folder above it finds too. */
  readonly recordings: readonly InputFile[];
  readonly #manifest: Manifest;
  readonly #joined: boolean;
  readonly #stems: Map<string, string>;

  constructor(manifestPath: string, inputs: readonly InputFile[], joined: boolean) {
    this.folder = dirname(manifestPath);
    this.#manifest = new Manifest(manifestPath);
    this.#joined = joined;
    const rows = [...this.#manifest.earlier.values()].flat();
    const clips = new Set(rows.map(({ file }) => file));
    this.recordings = inputs.filter(({ path }) => !clips.has(resolve(path)));
    this.#stems = chooseStems(this.folder, this.recordings, rows);
  }

  isDone(path: string): boolean {
    return this.#manifest.earlier.has(resolve(path));
  }

  plan(path: string, spans: readonly Span[]): PlannedFile[] {
    const stem = this.#stems.get(path);
    if (this.#joined) return spans.length > 0 ? [{ name: `${stem}_clean.wav`, spans }] : [];
    const stamp = (seconds: number) => String(Math.round(1000 * seconds)).padStart(8, '0');
    return spans.map((span) => ({ name: `${stem}_${stamp(span.start)}-${stamp(span.end)}.wav`, spans: [span] }));
  }

  record(path: string, files: readonly PlannedFile[]): void {
    const source = resolve(path);
    const rows: ManifestRow[] = [];
    for (const { name, spans } of files) {
      let offset = 0;
      for (const span of spans) {
        const cells = [span.start, span.end, roundTime(lengthOf(span)), roundTime(offset)];
        rows.push({ file: resolve(name), source, cells });
        offset += lengthOf(span);
      }
    }
    this.#manifest.set(source, rows);
    this.#removeStale(source, new Set(rows.map(({ file }) => file)));
  }

  save(): void {
    this.#manifest.save();
  }

  /** An earlier run's clips of the same recording may hold what this run has found to be overlap. */
  #removeStale(source: string, kept: ReadonlySet<string>): void {
    for (const { file } of this.#manifest.earlier.get(source) ?? []) {
      const isOurs = file.startsWith(resolve(this.folder) + sep) && SUFFIX.test(file);
      if (isOurs && !kept.has(file)) withFile(file, () => rmSync(file, { force: true }));
    }
  }
}

/** Each recording's path in the folder, up to the suffix. One that another recording has had before gets a number. */
function chooseStems(folder: string, recordings: readonly InputFile[], earlier: readonly ManifestRow[]) {
  const keyOf = (stem: string) => foldName(resolve(stem));
  const owners = new Map(earlier.map(({ file, source }) => [keyOf(file.replace(SUFFIX, '')), source]));
  const names = outputNames(recordings);
  return new Map(
    recordings.map(({ path }, index) => {
      const source = resolve(path);
      const wanted = join(folder, names[index]);
      let stem = wanted;
      for (let number = 2; (owners.get(keyOf(stem)) ?? source) !== source; number++) stem = `${wanted}-${number}`;
      owners.set(keyOf(stem), source);
      return [path, stem];
    }),
  );
}

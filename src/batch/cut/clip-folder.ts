import { rmSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { UsageError } from '../../errors.ts';
import { groupByKey } from '../../groups.ts';
import { withFile } from '../../system-errors.ts';
import { lengthOf, roundTime } from '../../timeline/spans.ts';
import { type InputFile, placeOf, realPathOf, statsOf } from '../find/inputs.ts';
import { type FoundRecording, filesOf, type Source } from '../find/recordings.ts';
import { Journal } from '../journal.ts';
import { foldName, outputNames } from '../output-names.ts';
import { Drafts } from '../publish/drafts.ts';
import { refuseToReplace } from '../publish/guard.ts';
import type { DetectionSettings } from '../task.ts';
import type { Destination, PlannedFile, Stretch } from './destination.ts';
import { type CutEntry, type EarlierCut, fingerprintOf, matchHistory, readHistory, sourcePathOf } from './history.ts';
import { type ManifestRow, pathFrom, readManifest, rowOf, updateManifests } from './manifest.ts';

/** What follows a recording's name in the name of a clip, or of its joined speech. */
const SUFFIX = /_(\d{8,}-\d{8,}|clean(-[^_/\\]*)?)\.wav$/;

export interface ClipFolderOptions {
  /** Keeps apart the manifests and journals of shards. */
  readonly suffix: string;
  readonly settings: DetectionSettings;
  /** Whatever else decides a recording's files. */
  detailsOf(source: Source): unknown;
  readonly joined?: boolean;
  readonly force?: boolean;
}

/** A folder of clips, or of joined speech, with a manifest. Runs add to it, and cutting again replaces. */
export class ClipFolder implements Destination {
  readonly #name: string;
  /** Without links, since the manifest's paths lead up out of it. */
  readonly #folder: string;
  readonly #manifest: string;
  readonly #options: ClipFolderOptions;
  readonly #drafts: Drafts;
  readonly #journal: Journal<CutEntry>;
  readonly #history: readonly EarlierCut[];
  readonly #keys = new Map<Source, string>();
  readonly #changes = new Map<string, readonly ManifestRow[]>();
  #earlier = new Map<Source, EarlierCut[]>();
  #stems = new Map<Source, string>();

  constructor(name: string, options: ClipFolderOptions) {
    const manifest = `manifest${options.suffix}.csv`;
    this.#name = name;
    this.#folder = realPathOf(name);
    this.#manifest = join(this.#folder, manifest);
    this.#options = options;
    this.#drafts = new Drafts(join(name, manifest));
    if (!options.force && !readManifest(this.#manifest)) {
      throw new UsageError(
        `${join(name, manifest)}: this is not a manifest from cut and would be lost; choose another --out`,
      );
    }
    this.#history = readHistory(this.#folder);
    this.#journal = new Journal(join(name, `.overtalk-cut${options.suffix}.journal`), options.settings);
  }

  /** A search of a folder above this one finds its clips too. */
  withoutOwnClips(files: readonly InputFile[]): InputFile[] {
    const clips = new Set(this.#history.flatMap((cut) => [...cut.files.keys()]));
    const realFolders = new Map<string, string>();
    return files.filter(({ path }) => !clips.has(placeOf(path, realFolders)));
  }

  /** Names are settled for the whole corpus, so that they are the same in every shard. `share` is this run's part. */
  admit(corpus: readonly FoundRecording[], share: readonly Source[]): void {
    this.#earlier = matchHistory(this.#history, corpus);
    this.#stems = this.#chooseStems(corpus);
    for (const source of share) this.#keys.set(source, this.#journal.keyOf(source, this.#options.detailsOf(source)));
  }

  /** Lists a recording's files again, if they are all there and are what this run would write. */
  resume(source: Source): boolean {
    const entry = this.#journal.get(this.#keys.get(source) as string);
    const isThere = ([name, fingerprint]: [string, string]) =>
      statsOf(join(this.#folder, name))?.size === Number.parseInt(fingerprint, 10);
    if (entry?.source !== pathFrom(this.#folder, sourcePathOf(source))) return false;
    if (!Object.entries(entry.files).every(isThere)) return false;
    this.#list(source, entry);
    return true;
  }

  plan(source: Source, spans: readonly Stretch[]): PlannedFile[] {
    const stamp = (seconds: number) => String(Math.round(1000 * seconds)).padStart(8, '0');
    const parts = this.#options.joined
      ? joinedParts(spans)
      : spans.map((span) => [`${stamp(span.start)}-${stamp(span.end)}`, [span]] as const);
    const stem = join(this.#name, this.#stems.get(source) as string);
    return parts.map(([part, spans]) => ({ name: `${stem}_${part}.wav`, draft: this.#drafts.newPath(), spans }));
  }

  publish(source: Source, files: readonly PlannedFile[]): void {
    const from = pathFrom(this.#folder, sourcePathOf(source));
    const claim = { author: `cut ${from}`, force: this.#options.force };
    const inside = (name: string) => pathFrom(this.#name, name);
    for (const { name, draft } of files) {
      if (!this.#isOwn(source, resolve(this.#folder, inside(name)))) refuseToReplace(name, claim, draft);
    }
    const entry: CutEntry = {
      source: from,
      fingerprint: fingerprintOf(filesOf(source)[0]),
      files: Object.fromEntries(files.map(({ name, draft }) => [inside(name), fingerprintOf(draft)])),
      rows: files.flatMap(({ name, spans }) => cellsOf(spans).map((cells) => [inside(name), from, ...cells])),
    };
    for (const { name, draft } of files) this.#drafts.publish(draft, name, claim.author);
    this.#journal.add(this.#keys.get(source) as string, entry);
    this.#list(source, entry);
  }

  close(): void {
    try {
      if (this.#changes.size > 0) updateManifests(this.#manifest, this.#changes);
    } finally {
      this.#journal.close({ keep: true });
      this.#drafts.close();
    }
  }

  /** An earlier run's files of the same recording go, since they may hold what this run has found to be overlap. */
  #list(source: Source, entry: CutEntry): void {
    const rows = entry.rows.map((cells) => rowOf(this.#folder, cells));
    const kept = new Set(rows.map(({ file }) => file));
    for (const cut of this.#earlier.get(source) ?? []) {
      this.#changes.set(cut.source, []);
      for (const file of cut.files.keys()) {
        if (!kept.has(file) && this.#isOwn(source, file)) withFile(file, () => rmSync(file, { force: true }));
      }
    }
    this.#changes.set(sourcePathOf(source), rows);
  }

  /** Whether an earlier run cut this file from this recording, and nobody has changed it since. */
  #isOwn(source: Source, file: string): boolean {
    const written = this.#earlier
      .get(source)
      ?.find((cut) => cut.files.has(file))
      ?.files.get(file);
    if (!written || !file.startsWith(join(this.#folder, sep)) || !SUFFIX.test(file)) return false;
    return written.length === 0 || written.includes(fingerprintOf(file));
  }

  /** Each recording's path in the folder, up to the suffix. One that another recording has had gets a number. */
  #chooseStems(corpus: readonly FoundRecording[]): Map<Source, string> {
    const stemsOf = (cuts: readonly EarlierCut[]) =>
      new Set(
        cuts.flatMap(({ files }) =>
          Array.from(files.keys(), (file) => foldName(relative(this.#folder, file).replace(SUFFIX, ''))),
        ),
      );
    const used = stemsOf(this.#history);
    const chosen = new Set<string>();
    const names = outputNames(corpus);
    return new Map(
      corpus.map((recording, index) => {
        const own = stemsOf(this.#earlier.get(recording) ?? []);
        const isTaken = (key: string) => chosen.has(key) || (used.has(key) && !own.has(key));
        let stem = names[index];
        for (let number = 2; isTaken(foldName(stem)); number++) stem = `${names[index]}-${number}`;
        chosen.add(foldName(stem));
        return [recording, stem];
      }),
    );
  }
}

/** One file, or one for each person's own channel, under a name that any system allows. */
function joinedParts(spans: readonly Stretch[]): (readonly [string, readonly Stretch[]])[] {
  const taken = new Set<string>();
  return Array.from(groupByKey(spans.map((span) => [String(span.channel), span])).values(), (own) => {
    const { channel, speaker = '' } = own[0];
    let part = channel === undefined ? 'clean' : `clean-${speaker.replace(/[^\p{L}\p{M}\p{N}]+/gu, '-')}`;
    while (taken.has(foldName(part))) part += `-${(channel ?? 0) + 1}`;
    taken.add(foldName(part));
    return [part, own];
  });
}

/** The manifest's cells from `start` on, for the stretches of one file. */
function cellsOf(spans: readonly Stretch[]): (string | number)[][] {
  let offset = 0;
  return spans.map((span) => {
    const cells = [span.start, span.end, roundTime(lengthOf(span)), roundTime(offset)];
    offset += lengthOf(span);
    return span.speaker === undefined ? cells : [...cells, span.speaker];
  });
}

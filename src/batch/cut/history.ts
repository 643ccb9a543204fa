// What earlier runs left in a folder of clips, and which of today's recordings it came from.
import { createHash } from 'node:crypto';
import { closeSync, existsSync, fstatSync, openSync, readdirSync, readSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { groupByKey } from '../../groups.ts';
import type { Cell } from '../../labels/csv.ts';
import { isFolder, placeOf, realPathOf } from '../find/inputs.ts';
import { filesOf, type Source } from '../find/recordings.ts';
import { readJournal } from '../journal.ts';
import { manifestsIn, readManifest } from './manifest.ts';

const SAMPLED = { blocks: 8, bytes: 4096 };

/** A recording that has been cut, as the journal has it. Paths are relative to the folder. */
export interface CutEntry {
  readonly source: string;
  readonly fingerprint: string;
  /** Each file's fingerprint. */
  readonly files: Readonly<Record<string, string>>;
  /** The cells of its rows in the manifest. */
  readonly rows: readonly (readonly Cell[])[];
}

export interface EarlierCut {
  /** Absolute. The recording may no longer be there. */
  readonly source: string;
  fingerprint?: string;
  /** Each file, and the fingerprints with which it has been written. Release 0.1 noted none. */
  readonly files: Map<string, string[]>;
}

/** What the manifest calls a recording: its file, its folder of tracks, or else its first track. */
export const sourcePathOf = ({ path, tracks }: Source): string => resolve(tracks && !isFolder(path) ? tracks[0] : path);

/** The size and a hash of parts from all through the file, or nothing if it cannot be read. */
export function fingerprintOf(path: string): string {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, 'r');
    const { size } = fstatSync(descriptor);
    const hash = createHash('sha256');
    const block = Buffer.allocUnsafe(SAMPLED.bytes);
    for (let index = 0; index < SAMPLED.blocks; index++) {
      const position = Math.floor((index * size) / SAMPLED.blocks);
      hash.update(block.subarray(0, readSync(descriptor, block, 0, block.length, position)));
    }
    return `${size} ${hash.digest('base64url').slice(0, 16)}`;
  } catch {
    return '';
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** The manifests say whose each file is. The journals add fingerprints, and the files that a killed run did not list. */
export function readHistory(folder: string): EarlierCut[] {
  const cuts = new Map<string, EarlierCut>();
  const owners = new Map<string, EarlierCut>();
  const claim = (source: string, file: string) => {
    const cut = cuts.get(source) ?? { source, files: new Map() };
    cuts.set(source, cut);
    owners.set(file, cut);
    cut.files.set(file, []);
  };
  for (const { source, file } of manifestsIn(folder).flatMap((path) => readManifest(path) ?? [])) claim(source, file);

  for (const journal of readdirSync(folder).filter((name) => /^\.overtalk-cut.*\.journal$/.test(name))) {
    for (const entry of readJournal<CutEntry>(join(folder, journal))) {
      const source = resolve(folder, entry.source);
      for (const [name, fingerprint] of Object.entries(entry.files)) {
        const file = resolve(folder, name);
        if (!owners.has(file) && existsSync(file)) claim(source, file);
        owners.get(file)?.files.get(file)?.push(fingerprint);
      }
      const cut = cuts.get(source);
      if (cut) cut.fingerprint = entry.fingerprint;
    }
  }
  return [...cuts.values()];
}

/** Each recording's earlier cuts: from the same place, through a link, or from where it lay before it was moved. */
export function matchHistory(history: readonly EarlierCut[], recordings: readonly Source[]): Map<Source, EarlierCut[]> {
  const matches = new Map(recordings.map((recording) => [recording, [] as EarlierCut[]]));
  const left = new Set(history);
  const matchBy = (keyOfCut: (cut: EarlierCut) => string, keyOf: (recording: Source) => string, most?: number) => {
    const groups = groupByKey([...left].map((cut) => [keyOfCut(cut), cut]));
    groups.delete('');
    if (groups.size === 0) return;
    for (const [recording, cuts] of matches) {
      cuts.push(...(groups.get(keyOf(recording))?.splice(0, most ?? Infinity) ?? []));
      for (const cut of cuts) left.delete(cut);
    }
  };
  const realFolders = new Map<string, string>();
  for (const locate of [(path: string) => placeOf(path, realFolders), realPathOf]) {
    matchBy(
      ({ source }) => locate(source),
      (recording) => locate(sourcePathOf(recording)),
    );
  }
  // Equal recordings that have moved together take one cut each.
  matchBy(
    ({ source, fingerprint = '' }) => (existsSync(source) ? '' : fingerprint),
    (recording) => (matches.get(recording)?.length ? '' : fingerprintOf(filesOf(recording)[0])),
    1,
  );
  return matches;
}

// Sorts what the user drops or picks into recordings, labels and manifests.
import { hasRecordingExtension } from '../../../src/audio/extensions.ts';
import { InputError, messageOf } from '../../../src/errors.ts';
import { decodeText } from '../../../src/labels/encoding.ts';
import { DIARIZATION_EXTENSIONS } from '../../../src/labels/labels.ts';
import { loosely } from '../../../src/labels/matching.ts';
import { someNames, stemOf } from '../../../src/labels/names.ts';
import { NATURAL_ORDER } from '../../../src/report/wording.ts';
import { attach, parseLabels, placeLabels, strays } from './labels.ts';
import { addManifest, manifests, statusOf } from './manifests.ts';
import { dismiss, tell } from './notices.ts';
import type { Labels, Recording } from './recording.ts';
import { addRecordings, conversationOf, recordings } from './recordings.ts';

export interface Found {
  readonly file: File;
  /** With the folders that it was dropped in. */
  readonly path: string;
}

const isTable = (path: string) => /\.[ct]sv$/i.test(path);
const isLabels = (path: string) => DIARIZATION_EXTENSIONS.some((extension) => path.toLowerCase().endsWith(extension));

/** Other text in a folder is as likely to be notes or subtitles, so it counts only when it is picked. */
export const belongsInFolder = (name: string): boolean =>
  hasRecordingExtension(name) || isTable(name) || /\.rttm$/i.test(name);

const picked = (files: readonly File[]): Found[] => files.map((file) => ({ file, path: file.name }));
const textOf = async ({ file }: Found) => decodeText(new Uint8Array(await file.arrayBuffer()));

export const takeFiles = (files: readonly File[]): Promise<void> => take(picked(files));

/** The recordings among them are one conversation, with one track per person. */
export const takeTracks = (files: readonly File[]): Promise<void> => take(picked(files), { areTracks: true });

let turn = Promise.resolve();

/** One drop after another, so that each finds the recordings of the one before. */
export function take(found: readonly Found[], { areTracks = false } = {}): Promise<void> {
  const sorted = found.toSorted((a, b) => NATURAL_ORDER.compare(a.path, b.path));
  turn = turn.then(() => sort(sorted, areTracks)).catch((error) => tell('files', messageOf(error)));
  return turn;
}

async function sort(found: readonly Found[], areTracks: boolean): Promise<void> {
  dismiss('files');
  if (found.length === 0) return tell('files', 'There are no recordings in that folder.');
  const errors: string[] = [];
  /** A file that fails costs the others nothing. */
  const readEach = async <Value>(isKind: (path: string) => boolean, read: (text: string, path: string) => Value) => {
    const values: Awaited<Value>[] = [];
    for (const each of found.filter(({ path }) => isKind(path))) {
      try {
        values.push(await read(await textOf(each), each.path));
      } catch (error) {
        errors.push(error instanceof InputError ? error.message : `${each.path}: ${messageOf(error)}`);
      }
    }
    return values;
  };
  const labels = (await readEach(isLabels, parseLabels)).flat();
  const tables = await readEach(isTable, addManifest);

  const audio = found
    .filter(({ path }) => !isTable(path) && !isLabels(path))
    .map(({ file, path }) => ({ files: [file], path }));
  const before = new Set(recordings.value);
  const arrivals = await addRecordings(areTracks && audio.length > 1 ? [conversationOf(audio)] : audio);
  placeLabels(labels, arrivals);

  const again = arrivals.filter((recording) => before.has(recording));
  const paths = new Set(labels.map(({ path }) => path));
  const unplaced = () => [...new Set(strays.value.map(({ path }) => path))].filter((path) => paths.has(path));
  const unused = () => tables.filter((table) => manifests.value.includes(table) && statusOf(table).isAmiss);
  // The gravest is said. The lists of labels and of manifests show the rest.
  if (errors.length > 0) {
    tell('files', errors[0] + (errors.length > 1 ? `. ${errors.length - 1} more could not be used.` : ''));
  } else if (unplaced().length > 0) {
    tell('files', `No recording was found for labels in ${someNames(unplaced())}.`, {
      holds: () => unplaced().length > 0,
    });
  } else if (audio.length === 0 && unused().length > 0) {
    tell('files', `${unused()[0].name}: ${statusOf(unused()[0]).status.toLowerCase()}.`, {
      holds: () => unused().length > 0,
    });
  } else if (again.length > 0) {
    const holds = () => recordings.value.includes(again[0]);
    tell('files', `Here already, and not added again: ${someNames(again.map(({ name }) => name))}.`, { holds });
  }
}

/** A file about one recording is taken whatever it calls it. */
export async function takeLabelsFor(recording: Recording, file: File): Promise<void> {
  dismiss('files');
  try {
    const all = parseLabels(await textOf({ file, path: file.name }), file.name);
    const isOwn = ({ id }: Labels) => all.length === 1 || loosely(stemOf(recording.path)) === loosely(id);
    const own = all.filter(isOwn);
    if (own.length !== 1) throw new InputError(file.name, `it has no labels for ${recording.name}`);
    attach([[recording, own[0]]]);
  } catch (error) {
    tell('files', messageOf(error));
  }
}

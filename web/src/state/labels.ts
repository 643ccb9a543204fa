// Gives label files to the recordings that they describe.
import { batch, signal } from '@preact/signals';
import { InputError } from '../../../src/errors.ts';
import { groupByKey } from '../../../src/groups.ts';
import { readLabels, recordingNameOf, speakerTurns } from '../../../src/labels/labels.ts';
import { hasNoNamesake, matchNames } from '../../../src/labels/matching.ts';
import { baseName } from '../../../src/labels/names.ts';
import { offerUndo } from './notices.ts';
import { type Labels, type Recording, selected } from './recording.ts';
import { recordings } from './recordings.ts';

/** Labels that wait for their recording. */
export const strays = signal<readonly Labels[]>([]);

/** Throws if nobody is named, as in an export of overlaps, which must not erase the names that a recording has. */
export function parseLabels(text: string, path: string): Labels[] {
  const all = [...readLabels(text, path)]
    .map(([id, turns]) => ({ path, id, turns: speakerTurns(turns) }))
    .filter(({ turns }) => turns.length > 0);
  if (all.length === 0) throw new InputError(path, 'it names no speakers, and was not used');
  return all;
}

/**
 * Labels go first to the recordings that came with them, and then to the others. Where several of those fit, they
 * go to the one in view. Labels that were waiting go only to a recording that has none.
 */
export function placeLabels(fresh: readonly Labels[], arrivals: readonly Recording[]): void {
  const paths = new Set(fresh.map(({ path }) => path));
  const waiting = strays.value.filter(({ path }) => !paths.has(path));
  const left = new Set([...waiting, ...fresh]);
  const pairs = new Map<Recording, Labels>();
  const seen = new Set<Labels>();
  const place = (some: readonly Labels[], pool: readonly Recording[], favourite?: Recording) => {
    const byFile = groupByKey(some.map((labels) => [labels.path, labels]));
    const alone = some.filter(({ path }) => byFile.get(path)?.length === 1);
    // A file about one recording describes its namesake, even if both have been renamed since it was written.
    for (const names of [
      alone.map((labels) => [recordingNameOf(labels.path), labels] as const),
      some.map((labels) => [labels.id, labels] as const),
    ]) {
      const unseen = names.filter(([, labels]) => !seen.has(labels));
      for (const [labels, fitting] of recordingsFor(unseen, pool)) {
        seen.add(labels);
        const owner = fitting.length === 1 ? fitting[0] : fitting.find((recording) => recording === favourite);
        if (owner && !pairs.has(owner) && left.delete(labels)) pairs.set(owner, labels);
      }
    }
  };
  const isNew = new Set(arrivals);
  const others = recordings.value.filter((recording) => !isNew.has(recording));
  place(fresh, arrivals);
  place(fresh, others, selected.value);
  place(
    waiting,
    arrivals.filter(({ labels }) => !labels.value),
  );
  strays.value = [...left];
  attach([...pairs]);
}

function recordingsFor(names: readonly (readonly [string, Labels])[], pool: readonly Recording[]) {
  // An export calls a recording by its name, and the user's own files by its path.
  const byPath = groupByKey(
    pool.flatMap((one) => [...new Set([one.path, one.name])].map((path) => [path, one] as const)),
  );
  const isUnique = hasNoNamesake(recordings.value.map(({ path }) => path));
  // A file from another folder may fill a gap, but must not replace what lay beside the recording.
  const anyFolder = (path: string) => isUnique(path) && !byPath.get(path)?.some(({ labels }) => labels.value);
  const entries = names.map(
    ([name, labels]) => [labels.path.slice(0, -baseName(labels.path).length) + name, labels] as const,
  );
  const fitting = new Map<Labels, Recording[]>();
  for (const [path, { items }] of matchNames([...byPath.keys()], entries, { anyFolder })) {
    for (const labels of items) fitting.set(labels, [...(fitting.get(labels) ?? []), ...(byPath.get(path) ?? [])]);
  }
  return fitting;
}

export function attach(pairs: readonly (readonly [Recording, Labels])[]): void {
  const replaced = pairs.flatMap(([recording]) =>
    recording.labels.value ? [[recording, recording.labels.value] as const] : [],
  );
  const placed = new Set(pairs.map(([, labels]) => labels));
  batch(() => {
    for (const [recording, labels] of pairs) recording.labels.value = labels;
    strays.value = strays.value.filter((labels) => !placed.has(labels));
  });
  if (replaced.length === 0) return;
  offerUndo(
    `Replaced the labels of ${replaced.length > 1 ? `${replaced.length} recordings` : replaced[0][0].name}.`,
    () => {
      for (const [recording, labels] of replaced) recording.labels.value = labels;
    },
  );
}

export function detach(recording: Recording): void {
  const labels = recording.labels.value;
  recording.labels.value = undefined;
  offerUndo(`Removed ${labels?.path}.`, () => (recording.labels.value = labels));
}

export function removeStrays(path: string): void {
  strays.value = strays.value.filter((labels) => labels.path !== path);
}

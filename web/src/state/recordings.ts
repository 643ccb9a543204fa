// The list of recordings, and the changes to it and to their people that can be undone.
import { batch, computed, signal } from '@preact/signals';
import { pathParts, stemOf } from '../../../src/labels/names.ts';
import { offerUndo } from './notices.ts';
import { type Person, Recording, selected } from './recording.ts';

const COMPARED_BYTES = 2 ** 22;

export const recordings = signal<readonly Recording[]>([]);

export interface Arrival {
  readonly files: readonly File[];
  readonly path: string;
}

/** Gives each arrival's recording, which is the one in the list if it is there already. */
export async function addRecordings(arrivals: readonly Arrival[]): Promise<Recording[]> {
  const twins: (Recording | undefined)[] = [];
  for (const arrival of arrivals) twins.push(await twinOf(arrival));
  const taken = new Set(recordings.value.map(({ name }) => name));
  const all = arrivals.map(({ files, path }, index) => twins[index] ?? new Recording(files, path, claim(path, taken)));
  const added = all.filter((_, index) => !twins[index]);
  batch(() => {
    recordings.value = [...recordings.value, ...added];
    selected.value = added[0] ?? all[0] ?? selected.value;
  });
  return all;
}

function claim(path: string, taken: Set<string>): string {
  let name = path;
  for (let copy = 2; taken.has(name); copy++) name = path.replace(/(\.[^./]*)?$/, ` (${copy})$1`);
  taken.add(name);
  return name;
}

/** A browser gives only the end of a path, so a file is known again by that and by its bytes. */
async function twinOf({ files, path }: Arrival): Promise<Recording | undefined> {
  const ends = (a: string, b: string) => `/${a}`.endsWith(`/${b}`);
  for (const other of recordings.value) {
    if (other.files[0].size !== files[0].size || !(ends(path, other.path) || ends(other.path, path))) continue;
    if (await isSameData(new Blob([...files]), new Blob([...other.files]))) return other;
  }
}

async function isSameData(a: Blob, b: Blob): Promise<boolean> {
  for (let at = 0; a.size === b.size && at < a.size; at += COMPARED_BYTES) {
    const read = async (blob: Blob) => new Uint8Array(await blob.slice(at, at + COMPARED_BYTES).arrayBuffer());
    // A file that has been saved again since it was added can no longer be read, and is another file now.
    const [first, second] = await Promise.all([read(a), read(b)]).catch(() => []);
    if (!first?.every((byte, index) => byte === second[index])) return false;
  }
  return a.size === b.size;
}

/** Named after the folder that its tracks share, or else after the tracks. */
export function conversationOf(tracks: readonly Arrival[]): Arrival {
  const folders = new Set(tracks.map(({ path }) => pathParts(path).slice(0, -1).join('/')));
  const path = (folders.size === 1 && [...folders][0]) || tracks.map((track) => stemOf(track.path)).join(' + ');
  return { files: tracks.flatMap(({ files }) => files), path };
}

export const remove = (recording: Recording): void => replace([recording], [], `Removed ${recording.name}.`);

/** Puts one conversation in the place of its tracks. */
export function join(tracks: readonly Recording[]): void {
  const { files, path } = conversationOf(tracks);
  const conversation = new Recording(files, path, claim(path, new Set(recordings.value.map(({ name }) => name))));
  replace(tracks, [conversation], `Joined ${tracks.length} tracks.`);
}

function replace(gone: readonly Recording[], come: readonly Recording[], text: string): void {
  const index = recordings.value.findIndex((recording) => gone.includes(recording));
  const without = (some: readonly Recording[]) => recordings.value.filter((recording) => !some.includes(recording));
  const kept = without(gone);
  batch(() => {
    recordings.value = kept.toSpliced(index, 0, ...come);
    selected.value = come[0] ?? kept.find((other) => other === selected.value) ?? kept[index] ?? kept.at(-1);
  });
  const revert = () =>
    batch(() => {
      recordings.value = without(come).toSpliced(index, 0, ...gone);
      selected.value = gone[0];
    });
  const areNamesFree = () => !recordings.value.some((other) => gone.some(({ name }) => name === other.name));
  offerUndo(text, revert, areNamesFree);
}

export const withoutSpeakers = computed(() =>
  recordings.value.filter(({ result, speakers }) => result.value && !result.value.turns && !speakers.value),
);

export function findSpeakers(some: readonly Recording[], count: number | 'auto'): void {
  batch(() => {
    for (const recording of some) recording.listen(count);
  });
}

/** Somebody else's name merges the two. An empty one gives the original back, and undoes any merge. */
export function rename(recording: Recording, person: Person, typed: string): void {
  const [before, name] = [recording.names.value, typed.trim().replace(/\s+/g, ' ')];
  if (name === person.name) return;
  const isMerge = recording.people.value.some((other) => other.name === name);
  const names = new Map(before);
  for (const part of person.parts) {
    if (name) names.set(part, name);
    else names.delete(part);
  }
  recording.setNames(names);
  const isLatest = () => recording.names.value === names;
  if (isMerge) offerUndo(`Merged ${person.name} into ${name}.`, () => recording.setNames(before), isLatest);
}

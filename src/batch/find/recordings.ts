// What a run listens to: files, or conversations that have one track per person.
import { basename, dirname, extname, join, resolve } from 'node:path';
import { UsageError } from '../../errors.ts';
import { groupByKey } from '../../groups.ts';
import { findInputs, type InputFile, isFolder, listFolder, placeOf } from './inputs.ts';

/** A recording in a file or, with `tracks`, a conversation. Its `path` is then only its name, as a rule its folder. */
export interface Source {
  readonly path: string;
  /** One file per person. */
  readonly tracks?: readonly string[];
  /** The one channel that counts, from 0. */
  readonly channel?: number;
}

export type FoundRecording = Source & InputFile;

/** The files that hold a recording's audio. */
export const filesOf = ({ path, tracks }: Source): readonly string[] => tracks ?? [path];

/** The files that detection options name: a model, bases and voice samples. */
export function sideFilesOf({
  model,
  bases,
  voices,
}: {
  model?: unknown;
  bases?: unknown;
  voices?: unknown;
}): string[] {
  const samples = typeof voices === 'object' && voices ? Object.values(voices).flat() : [voices];
  return [model, bases, ...samples]
    .filter((path) => typeof path === 'string')
    .flatMap((path) => (isFolder(path) ? listFolder(path).map((file) => file.path) : [path]));
}

interface SearchOptions {
  /** The files that are named are one conversation, and so are the files of each folder. */
  tracks?: boolean;
  /** A search passes over voice samples. */
  voices?: unknown;
}

export const findRecordings = (paths: readonly string[], options: SearchOptions = {}): FoundRecording[] =>
  recordingsAmong(findInputs(paths), paths, options);

/** The recordings that the files which were `found` at `paths` make up. */
export function recordingsAmong(
  found: InputFile[],
  paths: readonly string[],
  { tracks, voices }: SearchOptions,
): FoundRecording[] {
  const named = new Set(paths);
  const samples = new Set(sideFilesOf({ voices }).map((path) => placeOf(path)));
  const others = samples.size > 0 ? found.filter(({ path }) => named.has(path) || !samples.has(placeOf(path))) : found;
  const files = others.length > 0 ? others : found;
  if (!tracks) return files;
  if (files.length < 2) throw new UsageError('--tracks needs two files or more, with one person in each');
  return conversationsOf(files, named);
}

function conversationsOf(files: readonly InputFile[], named: ReadonlySet<string>): FoundRecording[] {
  const folderOf = ({ path }: InputFile) => (named.has(path) ? '' : dirname(path));
  const folders = groupByKey(files.map((file) => [folderOf(file), file]));
  // Folders side by side that hold one file each are people, and not episodes.
  const holdsEpisodes = new Set([...folders].flatMap(([folder, { length }]) => (length > 1 ? [dirname(folder)] : [])));
  const homeOf = (folder: string) => (folder && !holdsEpisodes.has(dirname(folder)) ? dirname(folder) : folder);
  const homes = groupByKey(files.map((file) => [homeOf(folderOf(file)), file]));
  const groups = homes.size < files.length ? homes : new Map([['', files]]);

  return Array.from(groups, ([folder, members]) => {
    if (members.length === 1) return members[0];
    const tracks = members.map(({ path }) => path);
    if (folder === '') {
      const name = tracks.map((path) => basename(path, extname(path))).join('+');
      return { path: tracks.join(' + '), relative: name, tracks };
    }
    const below = dirname(members[0].relative);
    const inside = dirname(tracks[0]) === folder ? below : dirname(below);
    const path = [...named].find((given) => join(given, '.') === join(folder, '.')) ?? folder;
    return { path, relative: inside === '.' ? basename(resolve(folder)) : inside, tracks };
  });
}

/** One of several runs that share a corpus. */
export interface Shard {
  /** From 0. */
  index: number;
  count: number;
}

export const inShard = <Item>(items: readonly Item[], shard: Shard | undefined): readonly Item[] =>
  shard ? items.filter((_, index) => index % shard.count === shard.index) : items;

/** Keeps apart the files that shards write side by side, such as "-2-of-8". */
export const shardSuffix = (shard: Shard | undefined): string => (shard ? `-${shard.index + 1}-of-${shard.count}` : '');

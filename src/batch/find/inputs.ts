import { type Dirent, readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { hasRecordingExtension } from '../../audio/extensions.ts';
import { InputError } from '../../errors.ts';

export interface InputFile {
  path: string;
  /** The path below the folder that was named, or the base name of a file that was named. */
  relative: string;
}

/**
 * The files that `paths` name, once each, in the order given. Folders are searched recursively, in an order that is
 * the same on every machine, for the names that `accept` takes; hidden files and named pipes are passed over. A path
 * that cannot be read is kept, so that it fails in its turn and costs the others nothing.
 */
export function findInputs(paths: readonly string[], accept = hasRecordingExtension): InputFile[] {
  const files = new Map<string, InputFile>();
  const realFolders = new Map<string, string>();
  for (const named of paths) {
    const found = isFolder(named) ? listFolder(named, accept) : [{ path: named, relative: basename(named) }];
    for (const file of found) {
      const key = placeOf(file.path, realFolders);
      if (!files.has(key)) files.set(key, file);
    }
  }
  if (files.size === 0 && paths.length > 0) throw new InputError(paths.join(', '), 'no recordings in this folder');
  return [...files.values()];
}

/** The files below a folder that `accept` takes, if any. */
export const listFolder = (folder: string, accept = hasRecordingExtension): InputFile[] => [
  ...searchFolder(folder, '', accept, new Set()),
];

/** The absolute path without links, as far as it exists. */
export function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    const parent = dirname(resolve(path));
    return parent === path ? path : join(realPathOf(parent), basename(resolve(path)));
  }
}

/** The same through any link to a file's folder. A link to the file itself is a file of its own, with its own name. */
export function placeOf(path: string, realFolders = new Map<string, string>()): string {
  const folder = realFolders.get(dirname(path)) ?? realPathOf(dirname(path));
  realFolders.set(dirname(path), folder);
  return join(folder, basename(path));
}

/** Nothing for a path that cannot be read: whoever opens it reports why. */
export function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

export const isFolder = (path: string): boolean => statsOf(path)?.isDirectory() ?? false;

function* searchFolder(
  folder: string,
  relative: string,
  accept: (path: string) => boolean,
  visited: Set<string>,
): Generator<InputFile> {
  let entries: Dirent[];
  try {
    entries = readdirSync(folder, { withFileTypes: true });
  } catch {
    yield { path: folder, relative };
    return;
  }
  const real = realPathOf(folder);
  if (visited.has(real)) return;
  visited.add(real);
  for (const entry of entries.filter(({ name }) => !name.startsWith('.')).sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const file = { path: join(folder, entry.name), relative: join(relative, entry.name) };
    const target = entry.isSymbolicLink() ? statsOf(file.path) : entry;
    if (target?.isDirectory()) {
      yield* searchFolder(file.path, file.relative, accept, visited);
    } else if (!target?.isFIFO() && accept(file.path)) yield file;
  }
}

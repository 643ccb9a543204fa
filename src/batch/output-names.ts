import { extname } from 'node:path';
import type { FoundRecording } from './find/recordings.ts';

/** What a disk that ignores letter case makes of a name. */
export const foldName = (name: string): string => name.normalize().toLowerCase();

/**
 * For each input, a different path inside an output folder, without an extension. The inputs' own folders are
 * mirrored. Where names would clash, even on a disk that ignores letter case, they keep their extension, and then
 * get a number.
 */
export function outputNames(files: readonly FoundRecording[]): string[] {
  const stems = files.map(({ relative, tracks }) =>
    tracks ? relative : relative.slice(0, relative.length - extname(relative).length),
  );
  const uses = new Map<string, number>();
  for (const stem of stems) uses.set(foldName(stem), (uses.get(foldName(stem)) ?? 0) + 1);

  const taken = new Set(stems.map(foldName));
  const lastNumber = new Map<string, number>();
  return files.map(({ relative }, index) => {
    if (uses.get(foldName(stems[index])) === 1) return stems[index];
    let name = relative;
    let number = lastNumber.get(relative) ?? 1;
    while (taken.has(foldName(name))) name = `${relative}-${++number}`;
    lastNumber.set(relative, number);
    taken.add(foldName(name));
    return name;
  });
}

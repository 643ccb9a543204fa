import { statSync } from 'node:fs';
import { parse, sep } from 'node:path';
import { InputError } from '../../errors.ts';
import { groupByKey } from '../../groups.ts';
import { withFile } from '../../system-errors.ts';
import { findInputs } from './inputs.ts';

export interface SpeakerFolder {
  readonly name: string;
  /** Paths, in an order that is the same on every machine. */
  readonly recordings: readonly string[];
}

/** The speakers of a folder with a sub-folder each, and the recordings that lie outside those. */
export function findSpeakers(folder: string): { speakers: SpeakerFolder[]; strays: string[] } {
  const groups = groupRecordings(folder, () => '');
  const strays = groups.get('') ?? [];
  groups.delete('');
  if (groups.size === 0) throw new InputError(folder, "no speakers; put each speaker's recordings in a sub-folder");
  return { speakers: Array.from(groups, ([name, recordings]) => ({ name, recordings })), strays };
}

/** Voice samples by name, from a folder with a file or a sub-folder per person. */
export function readVoiceFolder(folder: string): Record<string, string[]> {
  const groups = groupRecordings(folder, (file) => parse(file).name);
  if (groups.size === 0)
    throw new InputError(folder, 'no voice samples; put in a recording or a sub-folder per person');
  return Object.fromEntries(groups);
}

/** By sub-folder, and by `nameOf` for recordings that lie in none. */
function groupRecordings(folder: string, nameOf: (file: string) => string): Map<string, string[]> {
  if (!withFile(folder, () => statSync(folder)).isDirectory()) {
    throw new InputError(folder, 'expected a folder with a sub-folder for each speaker');
  }
  return groupByKey(
    findInputs([folder]).map(({ path, relative }) => [
      // macOS and Linux spell an accented name with different code points.
      (relative.includes(sep) ? relative.split(sep)[0] : nameOf(relative)).normalize(),
      path,
    ]),
  );
}

import { statSync } from 'node:fs';
import { sep } from 'node:path';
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
  if (!withFile(folder, () => statSync(folder)).isDirectory()) {
    throw new InputError(folder, 'expected a folder with a sub-folder for each speaker');
  }
  const groups = groupByKey(
    // macOS and Linux spell an accented name with different code points.
    findInputs([folder]).map(({ path, relative }) => [
      relative.includes(sep) ? relative.split(sep)[0].normalize() : '',
      path,
    ]),
  );
  const strays = groups.get('') ?? [];
  groups.delete('');
  if (groups.size === 0) throw new InputError(folder, "no speakers; put each speaker's recordings in a sub-folder");
  return { speakers: Array.from(groups, ([name, recordings]) => ({ name, recordings })), strays };
}

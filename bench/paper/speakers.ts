import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { findSpeakers } from '../../src/batch/find/speakers.ts';
import { cached } from '../support/cache.ts';
import { outputOf, overtalk } from '../support/measure.ts';
import { required } from '../support/settings.ts';

export const ALL_SPEAKERS = 34;

/** A folder with the first `count` readers of `voices/`. */
export function speakerFolder(count: number): Promise<string> {
  const voices = join(required('data'), 'voices');
  return cached(`${count}-speakers`, (path) => {
    mkdirSync(path);
    for (const { name } of findSpeakers(voices).speakers.slice(0, count))
      symlinkSync(join(voices, name), join(path, name));
  });
}

/** The path of their bases. */
export function basesOf(count: number): Promise<string> {
  return cached(`${count}-speakers.bases`, async (path) => {
    outputOf(overtalk('enroll', await speakerFolder(count), '--out', path));
  });
}

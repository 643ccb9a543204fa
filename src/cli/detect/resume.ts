import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import packageJson from '../../../package.json' with { type: 'json' };
import { statsOf } from '../../batch/find/inputs.ts';
import { Journal } from '../../batch/journal.ts';
import type { Turn } from '../../timeline/types.ts';
import { settingsOf } from '../detection.ts';
import { warn } from '../failure.ts';
import type { DetectRequest } from './flags.ts';

/** Opens a run's journal. A result is reused only while its recording, the options and their files are unchanged. */
export async function openJournal(
  journalPath: string,
  paths: readonly string[],
  request: DetectRequest,
  diarizationOf: (path: string) => readonly Turn[] | undefined,
): Promise<Journal> {
  const run = JSON.stringify([
    packageJson.version,
    settingsOf(request),
    stampOf(request.model),
    stampOf(request.bases),
  ]);
  const keyOf = (path: string) =>
    createHash('sha256')
      .update(JSON.stringify([run, stampOf(path), diarizationOf(path)]))
      .digest('base64url');
  const journal = await Journal.open(journalPath, new Map(paths.map((path) => [path, keyOf(path)])));
  const done = paths.filter((path) => journal.has(path)).length;
  if (done > 0) warn(`resuming: ${done} of ${paths.length} recordings are done already`);
  return journal;
}

function stampOf(path: string | undefined): string | undefined {
  const stats = path === undefined ? undefined : statsOf(path);
  return stats && `${resolve(path ?? '')} ${stats.size} ${stats.mtimeMs}`;
}

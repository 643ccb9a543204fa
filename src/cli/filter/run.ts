import { randomUUID } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readLines } from '../../batch/filter/rows.ts';
import { type Limits, rowsOfShard, type ScreenOptions, screenRows } from '../../batch/filter/screen.ts';
import { realPathOf, statsOf } from '../../batch/find/inputs.ts';
import { filesOf, type Shard } from '../../batch/find/recordings.ts';
import { Journal } from '../../batch/journal.ts';
import { Drafts } from '../../batch/publish/drafts.ts';
import { refuseToOverwrite } from '../../batch/publish/guard.ts';
import { OutputFile } from '../../batch/publish/output-file.ts';
import { InputError, UsageError } from '../../errors.ts';
import { printable } from '../../labels/names.ts';
import { formatCount } from '../../labels/numbers.ts';
import type { OverlapResult } from '../../timeline/types.ts';
import { type DetectionFlags, reportOutcome, settingsOf } from '../detection.ts';
import { reportFailure, warn } from '../failure.ts';
import { ProgressBar, print } from '../progress.ts';
import { openRejected, startFiltering } from './outputs.ts';

export interface FilterFlags extends DetectionFlags, Pick<Limits, 'maxSpeakers'> {
  out?: string;
  rejected?: string;
  force?: boolean;
  shard?: Shard;
  resume?: boolean;
}

export async function runFilter(manifest: string, given: FilterFlags): Promise<void> {
  const flags = { ...given, out: given.out === '-' ? undefined : given.out };
  const { out, maxOverlap, maxSpeakers, shard, jobs } = flags;
  if (maxOverlap === undefined && !maxSpeakers)
    throw new UsageError('give --max-overlap, such as 2%, or --max-speakers');
  if (flags.resume && !out) throw new UsageError('--resume needs --out');
  if (out && flags.rejected && realPathOf(out) === realPathOf(flags.rejected))
    throw new UsageError('--rejected needs a file of its own');
  // The limits are left out, so that trying another with --resume hears nothing again.
  const settings = settingsOf({
    ...flags,
    maxOverlap: undefined,
    speakers: flags.speakers ?? (maxSpeakers ? 'auto' : undefined),
  });

  const filtering = await startFiltering(manifest, flags);
  const { name, inputs, journalPath } = filtering;
  const rejected = flags.rejected ? openRejected(flags.rejected, flags, inputs) : undefined;
  const journal = new Journal<OverlapResult>(
    journalPath ?? new Drafts(join(tmpdir(), randomUUID())).newPath(),
    settings,
  );
  const bar = new ProgressBar('Listening');
  const total =
    process.stderr.isTTY && statsOf(name)?.isFile() ? (await countLines(name)) / (shard?.count ?? 1) : Infinity;
  const outputs = [out, flags.rejected].filter((path) => path !== undefined);
  const options: ScreenOptions = {
    maxOverlap,
    maxSpeakers,
    jobs,
    journal,
    onResume: (done, all) => warn(`resuming: ${done} of the first ${all} recordings are done already`),
    onBatch: (sources) => refuseToOverwrite(outputs, sources.flatMap(filesOf)),
    onResult(result, rows) {
      reportOutcome(result, flags);
      bar.update(Math.min(1, rows / total));
    },
  };

  const counts = { rows: 0, kept: 0, errors: 0 };
  let isComplete = false;
  try {
    for await (const verdicts of screenRows(
      shard ? rowsOfShard(filtering.rows, shard) : filtering.rows,
      settings,
      options,
    )) {
      for (const { row, reason, isError } of verdicts.filter(({ row }) => row.mixes || row.error)) {
        counts.rows++;
        if (!reason) counts.kept++;
        if (!isError) continue;
        counts.errors++;
        reportFailure(new InputError(name, `line ${row.number}: ${reason}`));
      }
      await filtering.keep(verdicts.filter(({ reason }) => !reason).map(({ row }) => row));
      rejected?.add(verdicts.filter(({ reason }) => reason));
    }
    // A run in which everything failed leaves an earlier manifest alone.
    const files = counts.errors < counts.rows || counts.rows === 0 ? await filtering.finish() : [];
    OutputFile.commitAll(rejected ? [...files, rejected.file] : files);
    isComplete = counts.errors === 0;
  } finally {
    bar.clear();
    journal.close({ keep: flags.resume || !isComplete });
  }
  const unread = counts.errors > 0 ? `; ${counts.errors} could not be read` : '';
  const summary = `kept ${counts.kept} of ${formatCount(counts.rows, 'row')}${unread}`;
  if (out && journalPath) await print(`${printable(manifest)}: ${summary}\n`);
  else warn(summary);
}

async function countLines(path: string): Promise<number> {
  let count = 0;
  for await (const { number } of readLines(path)) count = number;
  return count;
}

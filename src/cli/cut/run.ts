import { extname, join } from 'node:path';
import { hasRecordingExtension } from '../../audio/extensions.ts';
import { refuseToOverwrite } from '../../batch/atomic.ts';
import { cutMany } from '../../batch/cut/cut-many.ts';
import { ClipFolder, type Destination, singleFile } from '../../batch/cut/destination.ts';
import { findInputs, type InputFile, isFolder, statsOf } from '../../batch/find/inputs.ts';
import { readList } from '../../batch/list.ts';
import { InputError, UsageError } from '../../errors.ts';
import { printable } from '../../labels/names.ts';
import { formatClock, formatCount } from '../../labels/numbers.ts';
import { totalSeconds } from '../../timeline/spans.ts';
import type { CutOptions } from '../../timeline/usable.ts';
import { type DetectionFlags, settingsOf } from '../detection.ts';
import { reportFailure, warn } from '../failure.ts';
import { ProgressBar, print } from '../progress.ts';
import { inShard, type Shard, shardSuffix } from '../shard.ts';

export interface CutFlags extends DetectionFlags, CutOptions {
  out: string;
  join?: boolean;
  list?: string;
  shard?: Shard;
  resume?: boolean;
}

export async function runCutCommand(inputs: readonly string[], flags: CutFlags): Promise<void> {
  const named = [...inputs, ...(flags.list ? await readList(flags.list) : [])];
  if (named.length === 0) throw new UsageError('name a file or a folder to cut');
  const pipe = named.find((path) => path === '-' || statsOf(path)?.isFIFO());
  if (pipe) throw new UsageError(`${pipe}: cut reads a recording twice, so it needs a file and not a pipe`);

  const { destination, paths } = chooseDestination(findInputs(named), flags);
  const { padding, minLength, maxPause, jobs } = flags;
  const bar = new ProgressBar('Cutting');
  const options = { padding, minLength, maxPause, jobs, onProgress: (fraction: number) => bar.update(fraction) };
  try {
    for await (const outcome of cutMany(paths, destination, settingsOf(flags), options)) {
      if (outcome instanceof InputError) {
        reportFailure(outcome);
        continue;
      }
      const { file, duration, truncated } = outcome.result;
      if (truncated) warn(`${file}: the recording is cut short; what is there was used`);
      const kept = `${formatClock(totalSeconds(outcome.spans))} of ${formatClock(duration)}`;
      await print(`${printable(file)}: kept ${kept} in ${formatCount(outcome.spans.length, 'piece')}\n`);
    }
  } finally {
    bar.clear();
  }
}

function chooseDestination(
  files: readonly InputFile[],
  { out, shard, resume, join: joined = false }: CutFlags,
): { destination: Destination; paths: string[] } {
  if (hasRecordingExtension(out) && !isFolder(out)) {
    if (extname(out).toLowerCase() !== '.wav') throw new UsageError(`${out}: cut writes WAV, so name it .wav`);
    if (files.length > 1) throw new UsageError(`${out} can hold one recording; give --out a folder, with --join`);
    refuseToOverwrite([out], [files[0].path]);
    return { destination: singleFile(out), paths: [files[0].path] };
  }

  if (statsOf(out)?.isDirectory() === false) throw new UsageError(`${out}: --out must be a folder or a .wav file`);
  const manifest = `manifest${shardSuffix(shard)}.csv`;
  const destination = new ClipFolder(join(out, manifest), files, joined);
  if (destination.recordings.length === 0) throw new UsageError(`the inputs are clips in ${out}; choose another --out`);
  const paths = inShard(destination.recordings, shard).map(({ path }) => path);
  return { destination, paths: resume ? paths.filter((path) => !destination.isDone(path)) : paths };
}

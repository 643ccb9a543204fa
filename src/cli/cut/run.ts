import { extname } from 'node:path';
import { hasRecordingExtension } from '../../audio/extensions.ts';
import { ClipFolder } from '../../batch/cut/clip-folder.ts';
import { cutMany } from '../../batch/cut/cut-many.ts';
import { singleFile } from '../../batch/cut/destination.ts';
import { findInputs, isFolder, statsOf } from '../../batch/find/inputs.ts';
import {
  filesOf,
  inShard,
  recordingsAmong,
  type Shard,
  type Source,
  shardSuffix,
  sideFilesOf,
} from '../../batch/find/recordings.ts';
import { readList } from '../../batch/list.ts';
import { inputGuard } from '../../batch/publish/guard.ts';
import { UsageError } from '../../errors.ts';
import { printable } from '../../labels/names.ts';
import { formatClock, formatCount } from '../../labels/numbers.ts';
import { totalSeconds } from '../../timeline/spans.ts';
import type { Turn } from '../../timeline/types.ts';
import { type CutOptions, usableSpans } from '../../timeline/usable.ts';
import { type DetectionFlags, reportOutcome, reportResuming, settingsOf } from '../detection.ts';
import { loadDiarization } from '../diarization.ts';
import { reportFailure } from '../failure.ts';
import { checkOutputName } from '../output.ts';
import { ProgressBar, print } from '../progress.ts';

export interface CutFlags extends DetectionFlags, CutOptions {
  out: string;
  force?: boolean;
  join?: boolean;
  ownChannel?: boolean;
  diarization?: string;
  list?: string;
  shard?: Shard;
  resume?: boolean;
}

export async function runCutCommand(inputs: readonly string[], flags: CutFlags): Promise<void> {
  const { out, force, join: joined, shard, jobs, padding, minLength, maxPause, maxLength } = flags;
  const named = [...inputs, ...(flags.list ? await readList(flags.list) : [])];
  const isOneFile = hasRecordingExtension(out) && !isFolder(out);
  checkRequest(named, flags, isOneFile);
  const settings = settingsOf(flags);
  const cutting = {
    padding,
    minLength,
    maxPause,
    maxLength,
    ownChannel: flags.ownChannel || (flags.tracks && !isOneFile),
  };
  let turns = new Map<string, readonly Turn[]>();
  const diarizationOf = (path: string) => turns.get(path);
  const detailsOf = ({ path }: Source) => [cutting, joined, diarizationOf(path)];

  const found = findInputs(named);
  if (isOneFile) inputGuard(found.map(({ path }) => path))(out);
  const folder = isOneFile
    ? undefined
    : new ClipFolder(out, { suffix: shardSuffix(shard), settings, detailsOf, joined, force });
  const destination = folder ?? singleFile(out, force);
  const bar = new ProgressBar('Cutting');
  const close = () => destination.close();
  // Ahead of the listener that lets go of the locks.
  process.prependOnceListener('exit', close);
  try {
    const files = folder?.withoutOwnClips(found) ?? found;
    if (files.length === 0) throw new UsageError(`the inputs are clips in ${out}; choose another --out`);
    const corpus = recordingsAmong(files, named, flags);
    if (isOneFile && corpus.length > 1)
      throw new UsageError(`${out} can hold one recording; give --out a folder, with --join`);
    const share = folder ? inShard(corpus, shard) : corpus;
    ({ turns } = await loadDiarization(share, corpus, flags));
    folder?.admit(corpus, share);
    const pending = flags.resume ? share.filter((source) => !folder?.resume(source)) : share;
    if (pending.length < share.length) reportResuming(share.length - pending.length, share.length);

    const spareInputs = inputGuard([...corpus.flatMap(filesOf), ...sideFilesOf(flags)]);
    const options = { ...cutting, jobs, diarizationOf, spareInputs, onProgress: (done: number) => bar.update(done) };
    for await (const outcome of cutMany(pending, destination, settings, options)) {
      if (outcome instanceof Error) {
        reportFailure(outcome);
        continue;
      }
      const { result, spans } = outcome;
      reportOutcome(result, flags);
      const kept = `${formatClock(totalSeconds(spans))} of ${formatClock(result.duration)}`;
      await print(`${printable(result.file)}: kept ${kept} in ${formatCount(spans.length, 'piece')}\n`);
    }
  } finally {
    bar.clear();
    process.off('exit', close);
    close();
  }
}

function checkRequest(named: readonly string[], flags: CutFlags, isOneFile: boolean): void {
  const { out } = flags;
  if (named.length === 0) throw new UsageError('name a file or a folder to cut');
  const pipe = named.find((path) => path === '-' || statsOf(path)?.isFIFO());
  if (pipe) throw new UsageError(`${pipe}: cut reads a recording twice, so it needs a file and not a pipe`);
  // Lengths that do not go together are refused before any recording is heard.
  usableSpans({ speech: [], segments: [], duration: 0 }, flags);
  if (isOneFile) {
    if (extname(out).toLowerCase() !== '.wav') throw new UsageError(`${out}: cut writes WAV, so name it .wav`);
    if (flags.ownChannel) throw new UsageError('--own-channel writes files for each person; give --out a folder');
  } else if (!isFolder(out)) {
    if (statsOf(out)) throw new UsageError(`${out}: --out must be a folder or a .wav file`);
    checkOutputName(out, 'cut', false);
  }
}

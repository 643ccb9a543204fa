import { refuseToOverwrite } from '../../batch/atomic.ts';
import { UsageError } from '../../errors.ts';
import type { Turn } from '../../timeline/types.ts';
import { detectRecordings } from '../detection.ts';
import { loadDiarization } from '../diarization.ts';
import { inShard } from '../shard.ts';
import { type DetectFlags, type DetectRequest, resolveFlags, STANDARD_INPUT } from './flags.ts';
import { Output } from './output.ts';
import { findRecordings, type Recording } from './recordings.ts';

export async function runDetect(inputs: readonly string[], flags: DetectFlags): Promise<void> {
  const request = resolveFlags(inputs, flags);
  const { shard } = request;
  const corpus = await findRecordings(inputs, request);
  const recordings = inShard(corpus, shard);
  if (request.live && recordings.length !== 1) throw new UsageError('--live follows one recording');
  const diarization = await loadDiarization(recordings, corpus, request);

  const output = new Output(recordings, request);
  const sources = recordings.flatMap(({ path, tracks }) => tracks?.map((track) => track.path) ?? path);
  const otherInputs = ['/dev/stdin', request.list, request.model, request.bases, ...diarization.files];
  refuseToOverwrite(output.paths, [...sources, ...otherInputs.filter((path) => path !== undefined)]);

  keepYoungGenerationSmall();
  const isStream = request.live || request.tracks || inputs.includes(STANDARD_INPUT);
  if (isStream) {
    const { detectStream } = await import('./stream.ts');
    await detectStream(recordings[0], request, output, diarization.turns.get(recordings[0].path));
  } else await detectFiles(recordings, request, output, diarization.turns);
}

/** Does for this thread what `resourceLimits` does for the workers. A short job ends first, and is spared the import. */
function keepYoungGenerationSmall(): void {
  const freeze = async () => (await import('node:v8')).setFlagsFromString('--semi-space-growth-factor=1');
  setTimeout(freeze, 100).unref();
}

async function detectFiles(
  recordings: readonly Recording[],
  request: DetectRequest,
  output: Output,
  turns: ReadonlyMap<string, readonly Turn[]>,
): Promise<void> {
  const paths = recordings.map(({ path }) => path);
  const diarizationOf = (path: string) => turns.get(path);
  const journalPath = paths.length > 1 || request.resume ? output.journalPath : undefined;
  output.open({ resumable: journalPath !== undefined });
  const journal = journalPath
    ? await (await import('./resume.ts')).openJournal(journalPath, paths, request, diarizationOf)
    : undefined;

  const pending = paths.filter((path) => !journal?.has(path));
  const fresh = detectRecordings(pending, request, { diarizationOf, onResult: (result) => journal?.add(result) });
  const isPending = new Set(pending);
  let isComplete = false;
  try {
    for (const recording of recordings) {
      const outcome = isPending.has(recording.path) ? (await fresh.next()).value : journal?.read(recording.path);
      await output.write(recording, outcome);
    }
    await output.finish();
    isComplete = !process.exitCode;
  } finally {
    await fresh.return(undefined);
    // After a failure the journal stays, so that the same command retries only what failed.
    journal?.close({ keep: request.resume || !isComplete });
  }
}

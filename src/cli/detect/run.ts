import { resolve } from 'node:path';
import { isFolder } from '../../batch/find/inputs.ts';
import { filesOf, findRecordings, inShard, type Source } from '../../batch/find/recordings.ts';
import { outputNames } from '../../batch/output-names.ts';
import { InputError, UsageError } from '../../errors.ts';
import { recordingIds } from '../../labels/names.ts';
import { FORMATS } from '../../labels/registry.ts';
import type { OverlapResult, Turn } from '../../timeline/types.ts';
import { detectRecordings, settingsOf } from '../detection.ts';
import { loadDiarization } from '../diarization.ts';
import { type DetectFlags, type DetectRequest, resolveFlags, STANDARD_INPUT } from './flags.ts';
import { Output, type Recording } from './output.ts';

export async function runDetect(inputs: readonly string[], flags: DetectFlags): Promise<void> {
  const request = resolveFlags(inputs, flags);
  keepYoungGenerationSmall();
  if (canAnswerEachLine(request)) return answerEachLine(inputs, request);

  const corpus = await nameRecordings(inputs, request);
  const recordings = inShard(corpus, request.shard);
  if (request.live && recordings.length !== 1) throw new UsageError('--live follows one recording');
  const diarization = await loadDiarization(recordings, corpus, request);
  const output = new Output(recordings, request);
  await output.open([...corpus.flatMap(filesOf), ...diarization.files]);

  if (request.live || inputs.includes(STANDARD_INPUT)) {
    const { detectStream } = await import('./stream.ts');
    await detectStream(recordings[0], request, output, diarization.turns.get(recordings[0].path));
  } else await detectFiles(recordings, request, output, diarization.turns);
}

/** Does for this thread what `resourceLimits` does for the workers. A short job ends first, and is spared the import. */
function keepYoungGenerationSmall(): void {
  const freeze = async () => (await import('node:v8')).setFlagsFromString('--semi-space-growth-factor=1');
  setTimeout(freeze, 100).unref();
}

/** The whole corpus. Names are settled before it is sharded, so that they are the same in every shard. */
async function nameRecordings(inputs: readonly string[], request: DetectRequest): Promise<Recording[]> {
  if (inputs.includes(STANDARD_INPUT)) return [{ path: STANDARD_INPUT, id: 'stdin', outputName: 'stdin' }];
  const listed = request.list ? await (await import('../../batch/list.ts')).readList(request.list) : [];
  const found = findRecordings([...inputs, ...listed], request);
  // A folder's name has no extension to lose.
  const ids = recordingIds(
    found.map(({ path, relative, tracks }) => (tracks ? `${isFolder(path) ? resolve(path) : relative}.` : path)),
  );
  const names = outputNames(found);
  return found.map((recording, index) => ({ ...recording, id: ids[index], outputName: names[index] }));
}

async function detectFiles(
  recordings: readonly Recording[],
  request: DetectRequest,
  output: Output,
  turns: ReadonlyMap<string, readonly Turn[]>,
): Promise<void> {
  const journalPath = recordings.length > 1 || request.resume ? output.journalPath : undefined;
  const journal = journalPath
    ? new (await import('../../batch/journal.ts')).Journal<OverlapResult>(journalPath, settingsOf(request))
    : undefined;
  let isComplete = false;
  try {
    let index = 0;
    for await (const outcome of detectRecordings(recordings, request, {
      diarizationOf: (path) => turns.get(path),
      journal,
    })) {
      await output.write(outcome, recordings[index++]);
    }
    await output.finish();
    isComplete = !process.exitCode;
  } finally {
    // After a failure the journal stays, so that the same command retries only what failed.
    journal?.close({ keep: request.resume || !isComplete });
  }
}

/** Files, shards, conversations and the names in RTTM and diarizations all depend on the whole list. */
const canAnswerEachLine = ({ list, out, shard, tracks, diarization, live, format }: DetectRequest): boolean =>
  list === STANDARD_INPUT &&
  !(out || shard || tracks || diarization || live || format === 'rttm') &&
  FORMATS[format].shareable;

/** Serves another program, which writes a path and waits for its answer. */
async function answerEachLine(inputs: readonly string[], request: DetectRequest): Promise<void> {
  const { followList } = await import('../../batch/list.ts');
  async function* arrivals(): AsyncGenerator<Source> {
    yield* findRecordings(inputs, request);
    for await (const path of followList(STANDARD_INPUT)) {
      try {
        yield* findRecordings([path], request);
      } catch {
        // A folder without recordings is owed an answer too.
        yield { path };
      }
    }
  }
  const output = new Output([], request);
  let answers = 0;
  try {
    for await (const outcome of detectRecordings(arrivals(), request)) {
      await output.write(outcome);
      answers++;
    }
  } finally {
    process.stdin.destroy();
  }
  if (answers === 0) throw new InputError(STANDARD_INPUT, 'the list names no recordings');
  await output.finish();
}

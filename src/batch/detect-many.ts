import { availableParallelism } from 'node:os';
import { openAudio } from '../audio/open.ts';
import { createScorer } from '../channels/choose.ts';
import { PREFERRED_RATE } from '../defaults.ts';
import type { Hearing } from '../detect/hearing.ts';
import { joinPieces, type Piece, planPieces, SHORTEST_PIECE } from '../detect/pieces.ts';
import { summarize } from '../detect/summarize.ts';
import { type FailedRecording, InputError } from '../errors.ts';
import { segmentRules } from '../timeline/segments.ts';
import type { OverlapResult, Turn } from '../timeline/types.ts';
import { mapOnCores } from './cores.ts';
import { statsOf } from './find/inputs.ts';
import { filesOf, type Source } from './find/recordings.ts';
import type { Journal } from './journal.ts';
import { createProgress, watchProgress } from './progress.ts';
import { type DetectionOutcome, type DetectionSettings, type DetectionTask, methodOf, runDetection } from './task.ts';

/** A file with more than this part of one core's work would leave other cores idle at the end. */
const LARGE_SHARE = 0.25;
/** The least that speech takes up, at 8 kbit/s. */
const MIN_BYTES_A_SECOND = 1000;

/** A recording's result, or why it could not be read. */
export type RecordingOutcome = OverlapResult | FailedRecording;

export interface CorpusOptions {
  /** Threads. By default, one per core. */
  jobs?: number;
  /** Who speaks when in a recording. */
  diarizationOf?(path: string): readonly Turn[] | undefined;
  /** Called now and then with the part that is done, from 0 to 1. */
  onProgress?(fraction: number): void;
}

export interface ResumeOptions {
  /** Gives the results that it has, and is given the others as soon as they are known. */
  journal?: Journal<OverlapResult>;
  /** Called before the work, if the journal has any. */
  onResume?(done: number, total: number): void;
}

type Run = DetectionTask['run'];

let runs = 0;

/** Detects overlap on all cores, and yields an outcome for each source in order. A bad one costs the others nothing. */
export async function* detectSources(
  sources: readonly Source[] | AsyncIterable<Source>,
  settings: DetectionSettings,
  { journal, onResume, ...options }: CorpusOptions & ResumeOptions = {},
): AsyncGenerator<RecordingOutcome> {
  if (!journal || Symbol.asyncIterator in sources) return yield* detectAfresh(sources, settings, options);
  const keys = sources.map((source) => journal.keyOf(source, options.diarizationOf?.(source.path)));
  const pending = new Map(
    sources.flatMap((source, index) => (journal.get(keys[index]) ? [] : [[source, keys[index]]])),
  );
  if (pending.size < sources.length) onResume?.(sources.length - pending.size, sources.length);
  const fresh = detectAfresh([...pending.keys()], settings, options, (source, result) =>
    journal.add(pending.get(source) as string, result),
  );
  try {
    for (const [index, source] of sources.entries()) {
      yield pending.has(source) ? (await fresh.next()).value : { ...journal.get(keys[index]), file: source.path };
    }
  } finally {
    await fresh.return(undefined);
  }
}

/** `onResult` is called as soon as a result is known, which may be ahead of its turn. */
async function* detectAfresh(
  sources: readonly Source[] | AsyncIterable<Source>,
  settings: DetectionSettings,
  { jobs = availableParallelism(), diarizationOf, onProgress }: CorpusOptions,
  onResult?: (source: Source, result: OverlapResult) => void,
): AsyncGenerator<RecordingOutcome> {
  const run = { id: runs++, settings, progress: createProgress() };
  const method = await methodOf(run);
  // A wrong threshold is refused before any recording is opened.
  segmentRules(method.traits, settings);

  const inTurn = new Map<number, DetectionTask>();
  let planned = 0;
  async function* planTasks(): AsyncGenerator<DetectionTask> {
    for await (const { source, share, size } of weigh(sources)) {
      const mayBeLong = size >= 2 * SHORTEST_PIECE.slow.seconds * MIN_BYTES_A_SECOND;
      const pieces = mayBeLong && jobs > 1 && share * jobs > LARGE_SHARE ? await piecesOf(source, jobs, run) : [];
      const whole = { source, run, share: share / (pieces.length || 1), diarization: diarizationOf?.(source.path) };
      for (const task of pieces.length > 0 ? pieces.map((piece) => ({ ...whole, piece })) : [whole]) {
        inTurn.set(planned++, task);
        yield task;
      }
    }
  }
  const isList = !(Symbol.asyncIterator in sources);
  const listed: DetectionTask[] = [];
  if (isList) for await (const task of planTasks()) listed.push(task);
  const isLong = listed.some(({ piece }) => piece);

  const onOutcome = (outcome: DetectionOutcome, { source }: DetectionTask) =>
    'segments' in outcome && onResult?.(source, outcome);
  const outcomes = mapOnCores(
    isList ? listed : planTasks(),
    { name: 'runDetection', work: runDetection, onOutcome },
    { jobs, eager: isLong, longTasks: isLong },
  );
  const stopWatching = isList && onProgress ? watchProgress(run.progress, onProgress) : undefined;
  try {
    let index = 0;
    const pieces: DetectionOutcome[] = [];
    for await (const outcome of outcomes) {
      const task = inTurn.get(index) as DetectionTask;
      inTurn.delete(index++);
      if (!task.piece) {
        yield outcome as RecordingOutcome;
        continue;
      }
      pieces.push(outcome);
      if (task.piece.kept.end < Infinity) continue;
      const whole =
        pieces.find((part) => 'error' in part) ??
        summarize(joinPieces(method, pieces as Hearing[]), {
          ...settings,
          diarization: task.diarization,
        });
      pieces.length = 0;
      onOutcome(whole, task);
      yield whole;
    }
  } finally {
    stopWatching?.();
  }
}

/** Each source's share of the work, for which size stands in. One that has just arrived is all the work there is. */
async function* weigh(sources: readonly Source[] | AsyncIterable<Source>) {
  if (Symbol.asyncIterator in sources) {
    for await (const source of sources) yield { source, size: bytesOf(source), share: 1 };
    return;
  }
  const sizes = sources.map(bytesOf);
  const total = sizes.reduce((sum, size) => sum + size, 1);
  for (const [index, source] of sources.entries()) yield { source, size: sizes[index], share: sizes[index] / total };
}

export const bytesOf = (source: Source): number =>
  filesOf(source).reduce((sum, path) => sum + (statsOf(path)?.size ?? 0), 0);

async function piecesOf({ path, tracks, channel }: Source, threads: number, run: Run): Promise<Piece[]> {
  const { settings } = run;
  if (tracks || channel !== undefined || settings.start !== undefined || settings.end !== undefined) return [];
  try {
    const audio = await openAudio(path, { ...settings, preferredRate: PREFERRED_RATE });
    await audio.close();
    if (audio.audioTracks && !settings.track) return [];
    return planPieces(audio, threads, await createScorer(await methodOf(run), audio, settings));
  } catch (error) {
    // The file's own task reports what is wrong with it.
    if (error instanceof InputError) return [];
    throw error;
  }
}

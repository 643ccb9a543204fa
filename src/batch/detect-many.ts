import { availableParallelism } from 'node:os';
import { openAudio } from '../audio/open.ts';
import { createScorer } from '../channels/choose.ts';
import { PREFERRED_RATE } from '../defaults.ts';
import { joinPieces, type Piece, planPieces, SHORTEST_PIECE } from '../detect/pieces.ts';
import { summarize } from '../detect/summarize.ts';
import { InputError } from '../errors.ts';
import type { Analysis } from '../timeline/analysis.ts';
import type { LoadedMethod } from '../timeline/detector.ts';
import { segmentRules } from '../timeline/segments.ts';
import type { FailedRecording, OverlapResult, Turn } from '../timeline/types.ts';
import { mapOnCores } from './cores.ts';
import { statsOf } from './find/inputs.ts';
import { createProgress, watchProgress } from './progress.ts';
import { type DetectionOutcome, type DetectionSettings, type DetectionTask, methodOf, runDetection } from './task.ts';

/** A file with more than this part of one core's work would leave other cores idle at the end. */
const LARGE_SHARE = 0.25;
/** The least that speech takes up, at 8 kbit/s. */
const MIN_BYTES_A_SECOND = 1000;

export type RecordingOutcome = OverlapResult | FailedRecording;

export interface CorpusOptions {
  /** Threads. By default, one a core. */
  jobs?: number;
  /** Who speaks when in a recording. */
  diarizationOf?(path: string): readonly Turn[] | undefined;
  /** Called now and then with the part that is done, from 0 to 1. */
  onProgress?(fraction: number): void;
  /** Called as soon as a result is known, which may be ahead of its turn. */
  onResult?(result: OverlapResult): void;
}

let runs = 0;

/** Detects overlap in files on all cores, and yields an outcome for each in order. A bad file costs the others nothing. */
export async function* detectMany(
  paths: readonly string[],
  settings: DetectionSettings = {},
  { jobs = availableParallelism(), diarizationOf, onProgress, onResult }: CorpusOptions = {},
): AsyncGenerator<RecordingOutcome> {
  const run = { id: runs++, settings, progress: createProgress() };
  const tasks = await planTasks(paths, run, jobs, diarizationOf);
  const onOutcome = (outcome: DetectionOutcome) => 'segments' in outcome && onResult?.(outcome);
  const isLong = tasks.some(({ piece }) => piece);
  const outcomes = mapOnCores(
    tasks,
    { name: 'runDetection', work: runDetection, onOutcome },
    { jobs, eager: isLong, longTasks: isLong },
  );
  const stopWatching = watchProgress(run.progress, (fraction) => onProgress?.(fraction));
  try {
    let index = 0;
    const pieces: DetectionOutcome[] = [];
    for await (const outcome of outcomes) {
      const { piece, diarization } = tasks[index++];
      if (!piece) {
        yield outcome as RecordingOutcome;
        continue;
      }
      pieces.push(outcome);
      if (piece.kept.end < Infinity) continue;
      const failure = pieces.find((part) => 'error' in part);
      const whole =
        failure ??
        summarize(await joinPieces(await methodOf(run), pieces as Analysis[], settings), { ...settings, diarization });
      pieces.length = 0;
      onOutcome(whole);
      yield whole;
    }
  } finally {
    stopWatching();
  }
}

/** A task a file, or several for a file that is a large part of the work. Size stands in for work. */
async function planTasks(
  paths: readonly string[],
  run: DetectionTask['run'],
  jobs: number,
  diarizationOf: CorpusOptions['diarizationOf'],
): Promise<DetectionTask[]> {
  const method = await methodOf(run);
  // A wrong threshold is refused before any recording is opened.
  segmentRules(method.traits, run.settings);
  const sizes = paths.map((path) => statsOf(path)?.size ?? 0);
  const total = sizes.reduce((sum, size) => sum + size, 1);
  const tasks: DetectionTask[] = [];
  for (const [index, path] of paths.entries()) {
    const share = sizes[index] / total;
    const mayBeLong = sizes[index] >= 2 * SHORTEST_PIECE.lossy.seconds * MIN_BYTES_A_SECOND;
    const pieces = mayBeLong && share * jobs > LARGE_SHARE ? await piecesOf(path, jobs, method, run.settings) : [];
    const task = { path, run, share: share / Math.max(1, pieces.length), diarization: diarizationOf?.(path) };
    tasks.push(...(pieces.length > 0 ? pieces.map((piece) => ({ ...task, piece })) : [task]));
  }
  return tasks;
}

async function piecesOf(
  path: string,
  threads: number,
  method: LoadedMethod,
  settings: DetectionSettings,
): Promise<Piece[]> {
  try {
    const audio = await openAudio(path, { raw: settings.raw, preferredRate: PREFERRED_RATE });
    await audio.close();
    if (!audio.seekable || !audio.duration) return [];
    const recording = { duration: audio.duration, isLossy: audio.bitDepth === undefined };
    return planPieces(recording, threads, await createScorer(method, audio, settings));
  } catch (error) {
    // The file's own task reports what is wrong with it.
    if (error instanceof InputError) return [];
    throw error;
  }
}

import type { OpenOptions } from '../audio/types.ts';
import type { ChannelOptions } from '../channels/choose.ts';
import { analyzeWith, type Progress } from '../detect/analyze.ts';
import { loadMethod, type MethodOptions } from '../detect/methods.ts';
import { analyzePiece, type Piece } from '../detect/pieces.ts';
import { type SummaryOptions, summarize } from '../detect/summarize.ts';
import { failureOf, UsageError } from '../errors.ts';
import type { Analysis } from '../timeline/analysis.ts';
import type { LoadedMethod } from '../timeline/detector.ts';
import type { FailedRecording, OverlapResult, Turn } from '../timeline/types.ts';
import { progressReporter, type SharedProgress } from './progress.ts';

/** Options that can be posted to another thread. */
export type DetectionSettings = MethodOptions &
  ChannelOptions &
  Omit<SummaryOptions, 'diarization'> &
  Omit<OpenOptions, 'name' | 'preferredRate'>;

export interface DetectionTask {
  readonly path: string;
  /** Absent for a whole recording. */
  readonly piece?: Piece;
  readonly diarization?: readonly Turn[];
  /** Shared by the tasks of one run. */
  readonly run: { readonly id: number; readonly settings: DetectionSettings; readonly progress: SharedProgress };
  /** This task's part of the run's work. */
  readonly share: number;
}

/** A piece gives frame scores, since segments may cross its ends. */
export type DetectionOutcome = OverlapResult | FailedRecording | Analysis;

let current: { id: number; method: Promise<LoadedMethod> } | undefined;

/** Each thread reads a run's model once. */
export function methodOf({ id, settings }: DetectionTask['run']): Promise<LoadedMethod> {
  if (current?.id !== id) current = { id, method: loadMethod(settings) };
  return current.method;
}

export async function runDetection({ path, piece, diarization, run, share }: DetectionTask): Promise<DetectionOutcome> {
  const method = await methodOf(run);
  const advanceTo = progressReporter(run.progress, share);
  const onProgress = ({ seconds, duration }: Progress) => advanceTo(duration ? seconds / duration : 0);
  try {
    const options = { ...run.settings, onProgress, diarization };
    if (piece) return await analyzePiece(method, path, piece, options);
    return summarize(await analyzeWith(method, path, options), options);
  } catch (error) {
    if (error instanceof UsageError) throw error;
    return failureOf(path, error);
  } finally {
    advanceTo(1);
  }
}

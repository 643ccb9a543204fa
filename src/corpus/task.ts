import { openAudio } from '../audio/open.ts';
import type { OpenOptions } from '../audio/types.ts';
import { UsageError } from '../errors.ts';
import { analyzeStream, type Progress } from '../pipeline/analyze.ts';
import type { ChannelOptions } from '../pipeline/channels/choose.ts';
import { type LoadedMethod, loadMethod, type MethodOptions, PREFERRED_RATE } from '../pipeline/method.ts';
import type { Analysis } from '../timeline/analysis.ts';
import { type SummaryOptions, summarize } from '../timeline/summarize.ts';
import type { FailedRecording, OverlapResult, Turn } from '../timeline/types.ts';
import { failureOf } from './failure.ts';
import { cropToPiece, type Piece } from './pieces.ts';
import { progressReporter, type SharedProgress } from './progress.ts';

/** Options that can be posted to another thread. */
export type DetectionSettings = MethodOptions &
  ChannelOptions &
  Omit<SummaryOptions, 'diarization'> &
  Pick<OpenOptions, 'raw'>;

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
    const audio = await openAudio(path, { ...piece?.heard, raw: run.settings.raw, preferredRate: PREFERRED_RATE });
    const analysis = await analyzeStream(audio, method, { ...run.settings, onProgress });
    return piece ? cropToPiece(analysis, piece) : summarize(analysis, { ...run.settings, diarization });
  } catch (error) {
    if (error instanceof UsageError) throw error;
    return failureOf(path, error);
  } finally {
    advanceTo(1);
  }
}

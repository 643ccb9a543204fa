import type { AudioStream, OpenOptions } from '../audio/types.ts';
import type { ChannelOptions } from '../channels/choose.ts';
import { openOwnChannel, openTracks } from '../channels/tracks.ts';
import { analyzeWith, type Progress } from '../detect/analyze.ts';
import type { Hearing } from '../detect/hearing.ts';
import { type DetectionMethod, loadMethod, type MethodOptions } from '../detect/methods.ts';
import { analyzePiece, type Piece } from '../detect/pieces.ts';
import { type SummaryOptions, summarize } from '../detect/summarize.ts';
import { failureOf, InputError, UsageError } from '../errors.ts';
import { recordingIds } from '../labels/names.ts';
import type { FailedRecording, OverlapResult, Turn } from '../timeline/types.ts';
import type { Source } from './find/recordings.ts';
import { progressReporter, type SharedProgress } from './progress.ts';

/** Options that can be posted to another thread. */
export type DetectionSettings = MethodOptions &
  ChannelOptions &
  Omit<SummaryOptions, 'diarization'> &
  Omit<OpenOptions, 'name' | 'preferredRate' | 'signal'>;

export interface DetectionTask {
  readonly source: Source;
  /** Absent for a whole recording. */
  readonly piece?: Piece;
  readonly diarization?: readonly Turn[];
  /** Shared by the tasks of one run. */
  readonly run: { readonly id: number; readonly settings: DetectionSettings; readonly progress: SharedProgress };
  /** This task's part of the run's work. */
  readonly share: number;
}

/** A piece gives frame scores, since segments may cross its ends. */
export type DetectionOutcome = OverlapResult | FailedRecording | Hearing;

let current: { id: number; method: Promise<DetectionMethod> } | undefined;

/** Each thread reads a run's model once. */
export function methodOf({ id, settings }: DetectionTask['run']): Promise<DetectionMethod> {
  if (current?.id !== id) current = { id, method: loadMethod(settings) };
  return current.method;
}

/** What to give `detectOverlap` for a source: a file's path, one of its channels, or a conversation's tracks, named after their files. */
export async function prepareSource<Options extends DetectionSettings>(
  { path, tracks, channel }: Source,
  options: Options,
): Promise<[input: string | AudioStream, options: Options]> {
  if (channel !== undefined) return [await openOwnChannel(path, channel, [], { track: options.track }), options];
  if (!tracks) return [path, options];
  return [
    await openTracks(tracks, { name: path, raw: options.raw }),
    { ...options, channels: 'separate', channelNames: channelNamesOf({ path, tracks }, options) },
  ];
}

export const channelNamesOf = ({ tracks }: Source, { channelNames }: ChannelOptions): readonly string[] | undefined =>
  channelNames ?? (tracks && recordingIds(tracks));

/** Names the file that is at fault, if that is a track or a model and not the recording itself. */
export const failureIn = ({ path }: Source, error: unknown): FailedRecording =>
  error instanceof InputError && error.input !== path ? { file: path, error: error.message } : failureOf(path, error);

export async function runDetection({
  source,
  piece,
  diarization,
  run,
  share,
}: DetectionTask): Promise<DetectionOutcome> {
  const method = await methodOf(run);
  const advanceTo = progressReporter(run.progress, share);
  const onProgress = ({ seconds, duration }: Progress) => advanceTo(duration ? seconds / duration : 0);
  try {
    const options = { ...run.settings, onProgress, diarization };
    if (piece) return await analyzePiece(method, source.path, piece, options);
    return summarize(await analyzeWith(method, ...(await prepareSource(source, options))), options);
  } catch (error) {
    if (error instanceof UsageError) throw error;
    return failureIn(source, error);
  } finally {
    advanceTo(1);
  }
}

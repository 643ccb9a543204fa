import type { AudioInput, AudioStream, OpenOptions } from '../audio/types.ts';
import type { ChannelOptions } from '../channels/choose.ts';
import { openRecording, type Recording } from '../channels/tracks.ts';
import { UsageError } from '../errors.ts';
import type { Analysis } from '../timeline/analysis.ts';
import type { LiveUpdate } from '../timeline/follower.ts';
import type { SegmentOptions } from '../timeline/segments.ts';
import { intersect, roundTime } from '../timeline/spans.ts';
import type { OverlapResult, OverlapSegment } from '../timeline/types.ts';
import { excerptOf, type Hearing } from './hearing.ts';
import { Listener } from './listener.ts';
import { type DetectionMethod, loadMethod, type MethodOptions } from './methods.ts';
import { type SummaryOptions, summarize } from './summarize.ts';

/** Seconds on each side of `start` and `end` that are heard too, so that the scores within are those of the whole recording. */
const CONTEXT_SECONDS = 12;

/** How far a recording has been read. */
export interface Progress {
  /** Seconds of audio done. */
  readonly seconds: number;
  /** Seconds in all, where the recording says. */
  readonly duration: number | undefined;
}

/** What `analyzeRecording` takes. With `start` and `end`, times still count from the recording's beginning. */
export interface AnalysisOptions
  extends MethodOptions,
    ChannelOptions,
    SegmentOptions,
    Omit<OpenOptions, 'preferredRate'> {
  /** Called after each block of audio. */
  onProgress?(progress: Progress): void;
  /** Called with each segment as soon as it has closed. */
  onSegment?(segment: OverlapSegment): void;
}

/** What `detectOverlap` takes. */
export interface DetectOptions extends AnalysisOptions, SummaryOptions {}

/** Finds where people talk over each other in one recording. */
export async function detectOverlap(
  input: AudioInput | AudioStream,
  options: DetectOptions = {},
): Promise<OverlapResult> {
  return summarize(await analyzeRecording(input, options), options);
}

/** The slow half of `detectOverlap`. `summarize` turns what it gives into a result, at any threshold. */
export async function analyzeRecording(
  input: AudioInput | AudioStream,
  options: AnalysisOptions = {},
): Promise<Analysis> {
  return analyzeWith(await loadMethod(options), input, options);
}

/** `analyzeRecording` with a method that is loaded already. */
export async function analyzeWith(
  method: DetectionMethod,
  input: AudioInput | AudioStream,
  options: AnalysisOptions,
): Promise<Analysis> {
  const { start = 0, end = Infinity } = options;
  if (!(start >= 0 && end > start))
    throw new UsageError('the start must be 0 or later, and the end must come after it');
  const heard = {
    start: isOpen(input) ? 0 : Math.max(0, Math.floor(start) - CONTEXT_SECONDS),
    end: end + CONTEXT_SECONDS,
  };
  const audio = isOpen(input)
    ? input
    : await openRecording(input, { ...options, start: heard.start, end: end < Infinity ? heard.end : undefined });
  if (start === 0 && end === Infinity) return conclude(method, await hear(audio, method, options));

  const onSegment = (segment: OverlapSegment) => {
    const moved = { start: roundTime(segment.start + heard.start), end: roundTime(segment.end + heard.start) };
    for (const inside of intersect([moved], [{ start, end }])) options.onSegment?.({ ...segment, ...inside });
  };
  const hearing = await hear(audio, method, { ...options, onSegment: options.onSegment && onSegment });
  return conclude(method, excerptOf(hearing, { kept: { start, end }, heard }));
}

const isOpen = (input: AudioInput | AudioStream): input is AudioStream => 'blocks' in Object(input);

/** Reads `audio` to its end, and closes it. */
export async function hear(audio: Recording, method: DetectionMethod, options: AnalysisOptions): Promise<Hearing> {
  const { onProgress, onSegment, signal } = options;
  try {
    signal?.throwIfAborted();
    const listener = await Listener.create(method, audio, {
      ...options,
      keeps: true,
      follows: onSegment !== undefined,
    });
    const announce = (update?: LiveUpdate) => {
      for (const segment of update?.segments ?? []) onSegment?.(segment);
    };
    for await (const channels of audio.blocks()) {
      announce(listener.push(channels));
      onProgress?.({ seconds: listener.seconds, duration: audio.duration });
      signal?.throwIfAborted();
    }
    announce(listener.flush());
    const { name: file, truncated, warning, tracks } = audio;
    const { scorer, seconds: duration, kept, embeddings } = listener;
    return {
      ...scorer.layout,
      file,
      method: method.name,
      duration,
      truncated,
      warning,
      tracks,
      frames: kept.frames,
      embeddings: embeddings.values,
    };
  } finally {
    await audio.close();
  }
}

/** Finds the speakers, where that is wanted. It takes the whole recording. */
export const conclude = (method: DetectionMethod, { embeddings, ...analysis }: Hearing): Analysis =>
  method.speakers?.find(analysis, embeddings) ?? analysis;

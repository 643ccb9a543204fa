import type { AudioInput, AudioStream, OpenOptions } from '../audio/types.ts';
import { type ChannelOptions, createScorer } from '../channels/choose.ts';
import { openRecording, type Recording } from '../channels/tracks.ts';
import type { Analysis } from '../timeline/analysis.ts';
import type { LoadedMethod } from '../timeline/detector.ts';
import { SegmentFollower } from '../timeline/follower.ts';
import { FrameQueue } from '../timeline/frames.ts';
import { type SegmentOptions, segmentRules } from '../timeline/segments.ts';
import type { OverlapResult, OverlapSegment } from '../timeline/types.ts';
import { loadMethod, type MethodOptions } from './methods.ts';
import { type SummaryOptions, summarize } from './summarize.ts';

export interface Progress {
  /** Seconds of audio done. */
  readonly seconds: number;
  /** Seconds in all, where the recording says. */
  readonly duration: number | undefined;
}

export interface AnalysisOptions
  extends MethodOptions,
    ChannelOptions,
    SegmentOptions,
    Omit<OpenOptions, 'preferredRate'> {
  /** Called after each block of audio. */
  onProgress?(progress: Progress): void;
  /** Called with each segment as soon as it has closed. */
  onSegment?(segment: OverlapSegment): void;
  signal?: AbortSignal;
}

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
  method: LoadedMethod,
  input: AudioInput | AudioStream,
  options: AnalysisOptions,
): Promise<Analysis> {
  return analyzeStream(isOpen(input) ? input : await openRecording(input, options), method, options);
}

const isOpen = (input: AudioInput | AudioStream): input is AudioStream => 'blocks' in Object(input);

/** Reads `audio` to its end, and closes it. */
export async function analyzeStream(
  audio: Recording,
  method: LoadedMethod,
  options: AnalysisOptions,
): Promise<Analysis> {
  const { onProgress, onSegment, signal } = options;
  try {
    signal?.throwIfAborted();
    const scorer = await createScorer(method, audio, options);
    const rules = segmentRules(scorer.layout, options);
    const follower = onSegment && new SegmentFollower(scorer.layout, rules);
    const all = new FrameQueue();
    let samples = 0;
    for await (const channels of audio.blocks()) {
      const frames = scorer.push(channels);
      all.push(frames);
      samples += channels[0].length;
      for (const segment of follower?.push(frames).segments ?? []) onSegment?.(segment);
      onProgress?.({ seconds: samples / audio.sampleRate, duration: audio.duration });
      signal?.throwIfAborted();
    }
    const duration = samples / audio.sampleRate;
    const frames = scorer.flush();
    all.push(frames);
    for (const segment of follower?.flush(frames, duration).segments ?? []) onSegment?.(segment);
    const { name: file, truncated, warning, tracks } = audio;
    return { ...scorer.layout, file, method: method.name, duration, truncated, warning, tracks, frames: all.frames };
  } finally {
    await audio.close();
  }
}

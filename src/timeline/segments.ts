import { DEFAULT_MIN_DURATION, DEFAULT_MIN_GAP } from '../defaults.ts';
import { mean } from '../dsp/arrays.ts';
import { UsageError } from '../errors.ts';
import type { FrameLayout, ThresholdPresets } from './analysis.ts';
import { FLOOR_SECONDS } from './floor.ts';
import type { Frames } from './frames.ts';
import { type FrameRange, framesIn, spanOf } from './frames.ts';
import type { SegmentRules } from './segmenter.ts';
import type { OverlapSegment } from './types.ts';

/** How frame scores become segments. */
export interface SegmentOptions {
  /** The score from which a frame is overlap, from 0 to 1, or a preset of `neural`. Each method has its own default. */
  threshold?: number | keyof ThresholdPresets;
  /** Seconds. Shorter overlaps are dropped. */
  minDuration?: number;
  /** Seconds. Overlaps that are closer are joined. */
  minGap?: number;
}

export function segmentRules(layout: FrameLayout, options: SegmentOptions): SegmentRules {
  const {
    threshold: wanted = layout.threshold,
    minDuration = DEFAULT_MIN_DURATION,
    minGap = DEFAULT_MIN_GAP,
  } = options;
  const threshold = typeof wanted === 'string' ? layout.presets?.[wanted] : wanted;
  if (threshold === undefined) throw new UsageError(`this method has no threshold preset "${wanted}"; give a number`);
  if (!(threshold >= 0 && threshold <= 1)) throw new UsageError('the threshold must be from 0 to 1');
  if (!(minDuration >= 0 && minGap >= 0)) throw new UsageError('the minimum duration and gap must be 0 or more');
  return { threshold, minDuration, minGap };
}

export const roundScore = (score: number): number => Math.round(score * 1e4) / 1e4;

/** Gives runs their times and scores, and their speakers where the detector itself tells voices apart. `frames` begin at frame `first`. */
export function describeRuns(
  runs: readonly FrameRange[],
  { step, talkers, duration, frames }: Pick<FrameLayout, 'step' | 'talkers'> & { duration: number; frames: Frames },
  first = 0,
): OverlapSegment[] {
  return runs
    .map((run) => {
      const local = { from: run.from - first, to: run.to - first };
      const speakers =
        talkers?.kind === 'voices' && voicesIn(local, frames.activity ?? [], step).map((index) => talkers.names[index]);
      const score = roundScore(meanOver(frames.overlap, local));
      return { ...spanOf(run, step, duration), score, ...(speakers && { speakers }) };
    })
    .filter(({ start, end }) => end > start);
}

const meanOver = (track: Float32Array, { from, to }: FrameRange): number =>
  to > from ? mean(track.subarray(from, to)) : 0;

/** The two most active of a detector's enrolled voices. The one that was more active just before comes first. */
function voicesIn(run: FrameRange, activity: readonly Float32Array[], step: number): number[] {
  const before = { from: Math.max(0, run.from - framesIn(FLOOR_SECONDS, step)), to: run.from };
  return activity
    .map((track, voice) => ({ voice, during: meanOver(track, run), earlier: meanOver(track, before) }))
    .sort((a, b) => b.during - a.during)
    .slice(0, 2)
    .sort((a, b) => b.earlier - a.earlier)
    .map(({ voice }) => voice);
}

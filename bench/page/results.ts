import type { Random } from '../../src/random.ts';
import { roundTime, totalSeconds } from '../../src/timeline/spans.ts';
import type { OverlapResult, OverlapSegment } from '../../src/timeline/types.ts';

export interface Conversation {
  file: string;
  duration: number;
  /** Seconds between overlaps, on average. */
  pause: number;
  /** The median overlap's seconds. */
  length: number;
}

/** A made-up result with speech throughout, for reports larger than any audio at hand. */
export function inventResult({ file, duration, pause, length }: Conversation, random: Random): OverlapResult {
  const segments: OverlapSegment[] = [];
  for (let time = 0; ; ) {
    const start = roundTime(time + 0.1 - pause * Math.log(1 - random.uniform()));
    time = roundTime(start + length * Math.exp(random.normal(0, 0.6)));
    if (time > duration) break;
    segments.push({ start, end: time, score: 0.8 });
  }
  const overlapSeconds = roundTime(totalSeconds(segments));
  const figures = { duration, speechSeconds: duration, overlapSeconds, overlapShare: overlapSeconds / duration };
  const speech = [{ start: 0, end: duration }];
  return { version: 1, file, method: 'neural', threshold: 0.5, channels: 'mix', ...figures, segments, speech };
}

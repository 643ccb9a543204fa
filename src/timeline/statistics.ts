import { lengthOf, roundTime } from './spans.ts';
import type { FailedRecording, OverlapResult, OverlapSegment, TalkOver } from './types.ts';

/** Overlap over speech time, and 0 where nobody speaks. */
export const shareOf = (overlapSeconds: number, speechSeconds: number): number =>
  speechSeconds > 0 ? overlapSeconds / speechSeconds : 0;

/** Running sums over a corpus. */
export class Totals {
  recordings = 0;
  failures = 0;
  duration = 0;
  speechSeconds = 0;
  overlapSeconds = 0;
  readonly verdicts = { pass: 0, fail: 0 };

  add(outcome: OverlapResult | FailedRecording): void {
    if ('error' in outcome) {
      this.failures++;
      return;
    }
    this.recordings++;
    this.duration += outcome.duration;
    this.speechSeconds += outcome.speechSeconds;
    this.overlapSeconds += outcome.overlapSeconds;
    if (outcome.verdict) this.verdicts[outcome.verdict]++;
  }
}

/** Who came in on whom, longest first. Everybody who joins an overlap is counted against the one who had the floor. */
export function talkOver(segments: readonly OverlapSegment[]): TalkOver[] {
  const pairs = new Map<string, TalkOver>();
  for (const segment of segments) {
    const [over, ...joiners] = segment.speakers ?? [];
    for (const speaker of joiners) {
      const key = JSON.stringify([speaker, over]);
      const { count = 0, seconds = 0 } = pairs.get(key) ?? {};
      pairs.set(key, { speaker, over, count: count + 1, seconds: roundTime(seconds + lengthOf(segment)) });
    }
  }
  return [...pairs.values()].sort((a, b) => b.seconds - a.seconds);
}

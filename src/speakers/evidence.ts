import { mean } from '../dsp/arrays.ts';
import type { Analysis, FoundSpeakers } from '../timeline/analysis.ts';
import { framesIn, SPEAKING, spanOf } from '../timeline/frames.ts';
import { findRuns } from '../timeline/segmenter.ts';
import { intersect, roundTime, spansNear, union } from '../timeline/spans.ts';
import type { Evidence } from '../timeline/speakers.ts';
import type { Span } from '../timeline/types.ts';

/** A word or two: 0.6 s. Another voice that leads for so long may be a listener's, and yet not be worth a turn. */
const DOUBT_BLOCKS = 3;

/** Who speaks when, one person at a time, within `speech`. The blocks begin at `origin` seconds. */
export function evidenceOf(
  { names, step, leaders, likeness }: FoundSpeakers,
  speech: readonly Span[],
  origin = 0,
): Evidence {
  const led = names.map((): Span[] => []);
  // A change within a block of a pause is that pause, or a sliver of the next turn would come before it.
  const edgeAt = (block: number) => {
    const time = roundTime(origin + block * step);
    const [around] = spansNear(speech, { start: time, end: time });
    if (!around || time <= around.start || time >= around.end) return time;
    const nearest = time - around.start < around.end - time ? around.start : around.end;
    return Math.abs(nearest - time) < step ? nearest : time;
  };
  for (let from = 0, to = 1; to <= leaders.length; to++) {
    if (leaders[to] === leaders[from]) continue;
    led[leaders[from]]?.push({ start: edgeAt(from), end: edgeAt(to) });
    from = to;
  }
  return {
    tracks: new Map(names.map((name, person) => [name, intersect(union(led[person]), speech)])),
    likeness({ start, end }) {
      const from = Math.min(Math.round((start - origin) / step), leaders.length - 1);
      const to = Math.max(Math.round((end - origin) / step), from + 1);
      return new Map(names.map((name, person) => [name, mean(likeness[person].subarray(from, to))]));
    },
  };
}

/** Where a second person cannot be ruled out: another voice fits better for a moment, or overlap is not unlikely. */
export function doubtsOf(
  { frames, step, duration, presets }: Analysis,
  { leaders, likeness, step: blockSeconds }: FoundSpeakers,
): Span[] {
  const runs = presets ? findRuns(frames, step, { threshold: presets.recall, minDuration: 0, minGap: 0 }) : [];
  const size = framesIn(blockSeconds, step);
  for (let first = 0; first + DOUBT_BLOCKS <= leaders.length; first++) {
    const fitOf = (track: Float32Array) => {
      let sum = 0;
      for (let block = first; block < first + DOUBT_BLOCKS; block++) sum += track[block];
      return sum;
    };
    const leader = likeness[leaders[first + (DOUBT_BLOCKS >> 1)]];
    const lead = leader ? fitOf(leader) : Infinity;
    if (!likeness.some((track) => fitOf(track) > lead)) continue;
    const [from, to] = [first * size, (first + DOUBT_BLOCKS) * size];
    if (mean(frames.speech.subarray(from, to)) >= SPEAKING) runs.push({ from, to });
  }
  return union(runs.map((run) => spanOf(run, step, duration)));
}

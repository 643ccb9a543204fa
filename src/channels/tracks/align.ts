// Finds how tracks that started at different times line up, from the bleed between them.
import { mean } from '../../dsp/arrays.ts';
import { Workspace } from '../../kernels/workspace.ts';
import { BANDS, STEP } from '../band-levels.ts';
import { deviationOf, indexOfMax } from '../leaks.ts';
import { DRIFT_PARTS } from '../mono.ts';
import { loudnessOf, type Probe, pooled } from './probe.ts';

/** Frames that are matched as one, which quarters the work. */
const POOL = 2;
const UNIT = POOL * STEP;
/** A minute, and room for drift. */
const REACH = Math.round(63 / UNIT);
/** Seconds. Two tracks that started a minute apart still share a minute of each probe. */
export const ALIGNING_SECONDS = 120;
/** Standard deviations. Unrelated speech reaches about 5 at the best of 3,000 lags. */
const SIGNIFICANT = 7;
/** Seconds. Bleed that lags by less may be a call's echo between tracks that do start together. */
const ECHO_SECONDS = 1;
/** Seconds within which two measurements of a lag agree. */
const TOLERANCE = 0.06;
/** Recorders' clocks differ by about a tenth of this, and film's 1000/1001 by half. */
const MAX_DRIFT = 0.002;

/** A track's time t is `offset + drift · t` later in the conversation. */
export interface Clock {
  readonly offset: number;
  readonly drift: number;
}

/** At `time` in one track, the same sound comes `lag` seconds later in another. */
interface Match {
  readonly time: number;
  readonly lag: number;
  readonly strength: number;
  /** Whether some of the bleed comes before its source, which no echo does. */
  readonly leads: boolean;
}

const IN_STEP: Clock = { offset: 0, drift: 0 };

/** The track that started first keeps its times, and so does one that shares no bleed. */
export function alignTracks(tracks: readonly (readonly Probe[])[]): Clock[] {
  const match = matcher();
  const sides = tracks.map((probes) => {
    const loudness = loudnessOf(probes, POOL);
    return probes.map(({ start, changes }, index) => ({
      start,
      changes: pooled(changes, POOL),
      loudness: loudness[index],
    }));
  });
  const links = sides
    .flatMap((side, b) =>
      sides
        .slice(0, b)
        .map((others, a) => ({ a, b, ...fitClock(side.flatMap((probe, at) => match(probe, others[at]) ?? [])) })),
    )
    .filter(({ strength }) => strength > 0)
    .sort((x, y) => y.strength - x.strength);
  // The strongest links join the tracks into groups, each with one clock.
  const placed = tracks.map((_, group) => ({ group, ...IN_STEP }));
  for (const { a, b, clock } of links) {
    const [to, from] = [placed[a], { ...placed[b] }];
    if (to.group === from.group) continue;
    for (const track of placed.filter(({ group }) => group === from.group)) {
      track.group = to.group;
      track.offset += to.offset + clock.offset - from.offset;
      track.drift += to.drift + clock.drift - from.drift;
    }
  }
  return placed.map(({ group, offset, drift }) => {
    const [first] = placed.filter((track) => track.group === group).sort((x, y) => x.offset - y.offset);
    const parts = Math.round((drift - first.drift) * DRIFT_PARTS);
    return { offset: Math.round((offset - first.offset) * 100) / 100, drift: parts / DRIFT_PARTS };
  });
}

/** The line that most matches lie on, unless an echo explains them. */
function fitClock(matches: readonly Match[]): { clock: Clock; strength: number } {
  const through = (x: Match, y: Match) => {
    const drift = Math.abs(y.lag - x.lag) > TOLERANCE ? (y.lag - x.lag) / (y.time - x.time) : 0;
    const near = matches.filter(({ time, lag }) => Math.abs(x.lag + drift * (time - x.time) - lag) <= TOLERANCE);
    const strength = Math.abs(drift) <= MAX_DRIFT ? near.reduce((sum, match) => sum + match.strength, 0) : 0;
    return { near, drift, strength };
  };
  const [best] = matches.flatMap((x) => matches.map((y) => through(x, y))).sort((x, y) => y.strength - x.strength);
  if (!best) return { clock: IN_STEP, strength: 0 };
  const { near, strength } = best;
  const isApart = near.some(({ lag, leads }) => Math.abs(lag) > (leads ? TOLERANCE : ECHO_SECONDS));
  const [time, lag] = [mean(near.map((match) => match.time)), mean(near.map((match) => match.lag))];
  const lags = near.map((match) => match.lag);
  const slope =
    mean(near.map((match) => (match.time - time) * (match.lag - lag))) /
    mean(near.map((match) => (match.time - time) ** 2));
  const drift = Math.max(...lags) - Math.min(...lags) > TOLERANCE ? slope : 0;
  return { clock: isApart ? { offset: lag - drift * time, drift } : IN_STEP, strength };
}

interface Side {
  readonly start: number;
  readonly changes: Float32Array;
  readonly loudness: Float32Array;
}

/** Makes a function that finds where the sound of one probe comes in another, if it does. */
function matcher(): (a: Side, b: Side) => Match | undefined {
  const workspace = new Workspace();
  const [length, lags] = [8 * Math.ceil(ALIGNING_SECONDS / UNIT / 8 + 1), 2 * REACH + 1];
  const sizes = [length * BANDS, (length + lags) * BANDS, lags];
  const [first, second, sums] = sizes
    .map((size) => workspace.reserve(4 * size))
    .map((at, index) => workspace.floats(at, sizes[index]));
  const correlate = (a: Float32Array, b: Float32Array, width: number) => {
    first.fill(0).set(a);
    second.fill(0).set(b, REACH * width);
    workspace.kernels.correlate(
      first.byteOffset,
      second.byteOffset,
      8 * Math.ceil(a.length / 8),
      width,
      lags,
      sums.byteOffset,
    );
    return sums.slice();
  };
  const dot = (a: Side, row: number, b: Side, other: number) => {
    let sum = 0;
    for (let band = 0; band < BANDS; band++)
      sum += a.changes[row * BANDS + band] * (b.changes[other * BANDS + band] ?? 0);
    return sum;
  };
  const energiesOf = (side: Side) => side.loudness.map((_, row) => dot(side, row, side, row));
  return (a, b) => {
    // Chance grows with how much of both sounds at each lag. Less than a few seconds of that counts for little.
    const chance = correlate(energiesOf(a), energiesOf(b), 1);
    const scores = correlate(a.changes, b.changes, BANDS).map((sum, lag) => sum / Math.sqrt(chance[lag] + 4 / UNIT));
    const best = indexOfMax(scores);
    const strength = scores[best] / deviationOf(scores.filter((_, lag) => chance[lag] >= chance[best] / 4));
    // A beat or a ring tone matches at many lags.
    const isUnique = scores.every(
      (score, lag) => score < (2 / 3) * scores[best] || Math.abs(lag - best) * UNIT < 2 * ECHO_SECONDS,
    );
    if (!(strength >= SIGNIFICANT && isUnique)) return undefined;
    const shift = best - REACH;
    let [total, time, leading] = [0, 0, 0];
    for (let row = Math.max(0, -shift); row < a.loudness.length; row++) {
      const product = dot(a, row, b, row + shift);
      total += product;
      time += product * row * UNIT;
      if ((a.loudness[row] - b.loudness[row + shift]) * shift < 0) leading += product;
    }
    const [before, after] = [scores[best - 1] ?? 0, scores[best + 1] ?? 0];
    const vertex = (after - before) / (2 * (2 * scores[best] - before - after));
    return { time: a.start + time / total, lag: (shift + vertex) * UNIT, strength, leads: leading > total / 4 };
  };
}

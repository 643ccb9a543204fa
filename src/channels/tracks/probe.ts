import type { AudioStream } from '../../audio/types.ts';
import { PREFERRED_RATE } from '../../defaults.ts';
import { concatenate, splitRows } from '../../dsp/arrays.ts';
import type { Detector } from '../../timeline/detector.ts';
import type { Span } from '../../timeline/types.ts';
import { BANDS, BandLevels } from '../band-levels.ts';
import { monoBlocks } from '../mono.ts';

/** Tracks are compared in this many stretches at most, so that the cost does not grow with their length. */
const MAX_PROBES = 6;

/** One stretch of one track: its `BandLevels`, and its speech scores where a detector heard it. */
export interface Probe {
  readonly start: number;
  readonly levels: Float32Array;
  readonly changes: Float32Array;
  readonly speech: Float32Array;
}

/** Stretches of `length` seconds, spread evenly. They cover a short recording whole. */
export function probeSpans(duration: number, length: number): Span[] {
  const count = Math.max(1, Math.min(MAX_PROBES, Math.ceil(duration / length)));
  return Array.from({ length: count }, (_, index) => {
    const start = index && Math.ceil((index * (duration - length)) / (count - 1));
    return { start, end: start + length };
  });
}

export async function readProbe(audio: AudioStream, start: number, detector?: Detector): Promise<Probe> {
  const bands = new BandLevels();
  const speech: Float32Array[] = [];
  for await (const samples of monoBlocks(audio, PREFERRED_RATE)) {
    bands.push(samples);
    if (detector) speech.push(detector.push(samples).speech);
  }
  bands.flush();
  if (detector) speech.push(detector.flush().speech);
  return { start, levels: bands.levels.values, changes: bands.changes.values, speech: concatenate(speech) };
}

/** Sums each `frames` rows of bands into one. */
export function pooled(values: Float32Array, frames: number): Float32Array {
  const sums = new Float32Array(Math.ceil(values.length / BANDS / frames) * BANDS);
  for (let at = 0; at < values.length; at++) sums[Math.floor(at / BANDS / frames) * BANDS + (at % BANDS)] += values[at];
  return sums;
}

/** The power in each band of each `frames` frames. `Math.exp` is much faster than `**`. */
export const powersOf = ({ levels }: Probe, frames: number): Float32Array =>
  pooled(
    levels.map((level) => Math.exp((level * Math.LN10) / 10)),
    frames,
  );

/** The power of each `frames` frames of each probe, as a share of the track's peak. */
export function loudnessOf(probes: readonly Probe[], frames: number): Float32Array[] {
  const totals = probes.map((probe) =>
    Float32Array.from(splitRows(powersOf(probe, frames), BANDS), (row) => row.reduce((sum, power) => sum + power)),
  );
  const sorted = concatenate(totals).sort();
  // The loudest fiftieth may be knocks.
  const peak = sorted[Math.floor(0.98 * sorted.length)];
  return totals.map((powers) => powers.map((power) => power / peak));
}

// Meeting recorders often hold the far voice twice, which sounds like two people. Where the detector hears overlap, this
// looks for such a copy. If there is one, a second detector hears those seconds without it, and the lower score stands.
import { PREFERRED_RATE as RATE } from '../defaults.ts';
import { concatenate } from '../dsp/arrays.ts';
import { FloatQueue } from '../dsp/float-queue.ts';
import { Workspace } from '../kernels/workspace.ts';
import type { LoadedMethod } from '../timeline/detector.ts';

/** Seconds. Earlier, a voice's own pitch fills the cepstrum, and a copy is heard as the room. */
const [MIN_DELAY, MAX_DELAY] = [0.06, 0.65];
/** The search hears 2 s of the band around 1300 Hz, where pitch seldom holds still, as complex samples at 1 kHz. */
const [POINTS, DECIMATION, CENTRE_HERTZ] = [2048, 16, 1300];
/** Times the RMS of so many lags on each side. In meetings with no copy, peaks reach 4.3. */
const [SIGNIFICANT, NEIGHBOURS] = [4.7, 60];
/** Seconds for which searches add up. */
const REMEMBERED = 20;
/** Seconds that one second opinion covers, and seconds of audio that it hears to give it. */
const [BLOCK_SECONDS, HEARD_SECONDS] = [0.5, 3];
const FRAME = 512;
/** The least share of its power that a bin keeps. */
const KEPT = 0.01;

/** Seconds of earlier frames that can affect a revised one. */
export const DOUBLING_MEMORY = REMEMBERED + 1;

export class Doubling {
  readonly #method: LoadedMethod;
  readonly #audio = new FloatQueue();
  /** Samples received. */
  #end = 0;
  #searches: { second: number; cepstrum: Float32Array }[] = [];
  /** What the latest search found: a delay in samples, and the ratio of amplitudes. */
  #copy: { delay: number; gain: number } | undefined;
  #opinion: { block: number; first: number; overlap: Float32Array } | undefined;

  constructor(method: LoadedMethod) {
    this.#method = method;
  }

  push(samples: Float32Array): void {
    this.#audio.push(samples);
    this.#end += samples.length;
  }

  /** Lowers the scores that a copy explains. They begin at frame `first`, and have come out of the detector already. */
  revise(overlap: Float32Array, first: number): void {
    const { step, threshold, lookAhead } = this.#method.traits;
    for (let index = 0; index < overlap.length; index++) {
      if (overlap[index] < threshold / 2) continue;
      const frame = first + index;
      const block = Math.floor(frame / Math.round(BLOCK_SECONDS / step));
      // The detector waited for about this much, so however the audio is cut into chunks, it has come.
      const end = Math.round((frame + Math.max(0, Math.floor(lookAhead / step) - 5)) * step * RATE);
      this.#search(Math.floor(block * BLOCK_SECONDS), end);
      if (!this.#copy) continue;
      if (this.#opinion?.block !== block) {
        const { delay, gain } = this.#copy;
        const start = end - HEARD_SECONDS * RATE;
        const detector = this.#method.createDetector();
        const samples = withoutCopy(this.#read(start, end), this.#read(start - delay, end - delay), gain);
        const scores = concatenate([detector.push(samples).overlap, detector.flush().overlap]);
        this.#opinion = { block, first: Math.round(start / RATE / step), overlap: scores };
      }
      overlap[index] = Math.min(overlap[index], this.#opinion.overlap[frame - this.#opinion.first] ?? 1);
    }
  }

  /** Promises that no earlier frame will be revised. */
  forgetBefore(frame: number): void {
    const first = Math.floor((frame * this.#method.traits.step - HEARD_SECONDS - MAX_DELAY) * RATE);
    this.#audio.take(this.#audio.length - (this.#end - first));
  }

  /** Silence lies outside the recording. */
  #read(from: number, to: number): Float32Array {
    const first = this.#end - this.#audio.length;
    const held = this.#audio.values.subarray(Math.max(0, from - first), Math.max(0, to - first));
    if (held.length === to - from) return held;
    const samples = new Float32Array(to - from);
    if (held.length > 0) samples.set(held, Math.max(0, first - from));
    return samples;
  }

  /** Searches once in a second at most. A faint copy shows in the sum of the searches, and a new one in the latest. */
  #search(second: number, end: number): void {
    if (this.#searches.at(-1)?.second === second) return;
    const cepstrum = cepstrumOf(this.#read(end - (POINTS + 1) * DECIMATION, end));
    this.#searches = [...this.#searches.filter((search) => search.second > second - REMEMBERED), { second, cepstrum }];
    const { workspace, first: sum, second: term } = tools();
    sum.fill(0, 0, cepstrum.length);
    for (const search of this.#searches) {
      term.set(search.cepstrum);
      workspace.kernels.addWeighted(sum.byteOffset, term.byteOffset, cepstrum.length, 1);
    }
    const lag = peakOf(cepstrum) ?? peakOf(sum.subarray(0, cepstrum.length));
    if (lag === undefined) this.#copy = undefined;
    else {
      const gain = Math.max(...this.#searches.map((search) => gainAt(search.cepstrum, lag)));
      this.#copy = { delay: (FIRST_LAG + lag) * DECIMATION, gain };
    }
  }
}

const [FIRST_LAG, LAGS] = [MIN_DELAY, MAX_DELAY - MIN_DELAY].map((seconds) =>
  Math.round((seconds * RATE) / DECIMATION),
);

/** Made on first use, and shared, since nothing stays in them between calls. */
let shared: ReturnType<typeof createTools> | undefined;
const tools = () => (shared ??= createTools());

function createTools() {
  const workspace = new Workspace();
  const roots = { search: workspace.kernels.createRoots(POINTS), frame: workspace.kernels.createRoots(FRAME) };
  const sizes = [(POINTS + 1) * DECIMATION, 2 * POINTS, 2 * POINTS, 2 * DECIMATION, 2 * DECIMATION];
  const [input, first, second, cosine, sine] = sizes
    .map((size) => workspace.reserve(4 * size))
    .map((at, index) => workspace.floats(at, sizes[index]));
  for (let n = 0; n < cosine.length; n++) {
    const [weight, angle] = [Math.sin((Math.PI * (n + 0.5)) / cosine.length), (2 * Math.PI * CENTRE_HERTZ * n) / RATE];
    [cosine[n], sine[n]] = [weight * Math.cos(angle), weight * Math.sin(angle)];
  }
  const window = new Float32Array(FRAME).map((_, n) => Math.sin((Math.PI * (n + 0.5)) / FRAME));
  return { workspace, roots, input, first, second, cosine, sine, window };
}

/** A copy puts a ripple on the log spectrum, and so a peak in its transform. Real parts come first, then imaginary ones. */
function cepstrumOf(samples: Float32Array): Float32Array {
  const { workspace, roots, input, first: values, cosine, sine } = tools();
  const { correlate, forwardTransform, logPowers, inverseTransform } = workspace.kernels;
  input.set(samples);
  correlate(cosine.byteOffset, input.byteOffset, cosine.length, DECIMATION, POINTS, values.byteOffset);
  correlate(sine.byteOffset, input.byteOffset, sine.length, DECIMATION, POINTS, values.byteOffset + 4 * POINTS);
  forwardTransform(values.byteOffset, POINTS, roots.search);
  logPowers(values.byteOffset, POINTS);
  inverseTransform(values.byteOffset, POINTS, roots.search);
  return concatenate([FIRST_LAG, POINTS + FIRST_LAG].map((start) => values.subarray(start, start + LAGS)));
}

const powerAt = (cepstrum: Float32Array, lag: number) => cepstrum[lag] ** 2 + cepstrum[LAGS + lag] ** 2 || 0;

/** ln|1 + a·e^(−iωD)|² has a peak of a at D, which may lie between two lags. */
const gainAt = (cepstrum: Float32Array, lag: number) =>
  (Math.sqrt(powerAt(cepstrum, lag - 1) + powerAt(cepstrum, lag) + powerAt(cepstrum, lag + 1)) * Math.LN2) / POINTS;

function peakOf(cepstrum: Float32Array): number | undefined {
  let [best, peak] = [0, 0];
  for (let lag = 0; lag < LAGS; lag++) if (powerAt(cepstrum, lag) > peak) [best, peak] = [lag, powerAt(cepstrum, lag)];
  // Chance is higher at short delays, so it is measured around the peak.
  const [from, to] = [Math.max(0, best - NEIGHBOURS), Math.min(LAGS, best + NEIGHBOURS)];
  let total = 0;
  for (let lag = from; lag < to; lag++) if (Math.abs(lag - best) > 1) total += powerAt(cepstrum, lag);
  return peak > (SIGNIFICANT ** 2 * total) / (to - from) ? best : undefined;
}

/**
 * Takes a share of the delayed power from each bin, which unlike a filter needs no knowledge of the copy's path. The
 * share is the copy's gain and not its square, to take its reverberation too.
 */
function withoutCopy(samples: Float32Array, delayed: Float32Array, share: number): Float32Array {
  const { workspace, roots, first: own, second: copy, window } = tools();
  const transform = (source: Float32Array, start: number, into: Float32Array) => {
    into.fill(0, 0, 2 * FRAME);
    for (let n = Math.max(0, -start); n < Math.min(FRAME, source.length - start); n++)
      into[n] = source[start + n] * window[n];
    workspace.kernels.forwardTransform(into.byteOffset, FRAME, roots.frame);
  };
  const cleaned = new Float32Array(samples.length);
  for (let start = -FRAME / 2; start < samples.length; start += FRAME / 2) {
    transform(samples, start, own);
    transform(delayed, start, copy);
    for (let re = 0, im = FRAME; re < FRAME; re++, im++) {
      const ratio = (copy[re] ** 2 + copy[im] ** 2) / (own[re] ** 2 + own[im] ** 2 + Number.MIN_VALUE);
      const gain = Math.sqrt(Math.max(KEPT, 1 - share * ratio)) / FRAME;
      own[re] *= gain;
      own[im] *= gain;
    }
    workspace.kernels.inverseTransform(own.byteOffset, FRAME, roots.frame);
    for (let n = Math.max(0, -start); n < Math.min(FRAME, samples.length - start); n++)
      cleaned[start + n] += own[n] * window[n];
  }
  return cleaned;
}

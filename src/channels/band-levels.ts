import { FloatQueue } from '../dsp/float-queue.ts';
import { decibels } from '../dsp/scales.ts';
import { BINS, FFT_SIZE, Spectrogram } from '../dsp/spectrogram.ts';

/** Narrow enough that two voices' harmonics often fall in different bands. */
export const BANDS = 24;
/** From 100 to 3700 Hz, which a telephone call holds too, widening like the mel scale. */
const EDGES = Array.from({ length: BANDS + 1 }, (_, edge) => 1000 * 4.6 ** (edge / BANDS) - 900);
/** Power is averaged over this long, to steady the ratio between channels. */
const SMOOTHING_SECONDS = 0.06;

/** A channel's level in each band, in dB. */
export class BandLevels {
  /** Laid out [frame][BANDS]. */
  readonly levels = new FloatQueue();
  readonly #spectrogram: Spectrogram;
  readonly #edges: number[];
  readonly #smoothing: number;
  readonly #recent: Float64Array[] = [];

  constructor({ sampleRate, step }: { sampleRate: number; step: number }) {
    this.#spectrogram = new Spectrogram({ windowLength: FFT_SIZE, hop: Math.round(step * sampleRate) });
    this.#edges = EDGES.map((hertz) => Math.round((hertz * FFT_SIZE) / sampleRate));
    this.#smoothing = Math.round(SMOOTHING_SECONDS / step);
  }

  push(samples: Float32Array): void {
    this.#pool(this.#spectrogram.push(samples));
  }

  flush(): void {
    this.#pool(this.#spectrogram.flush());
  }

  #pool(spectra: Float32Array): void {
    const levels = new Float32Array((spectra.length / BINS) * BANDS);
    for (let frame = 0; frame < spectra.length / BINS; frame++) {
      const powers = (
        this.#recent.length < this.#smoothing ? new Float64Array(BANDS) : (this.#recent.shift() as Float64Array)
      ).fill(0);
      this.#recent.push(powers);
      for (let band = 0; band < BANDS; band++) {
        for (let bin = this.#edges[band]; bin < this.#edges[band + 1]; bin++)
          powers[band] += spectra[frame * BINS + bin];
        let sum = 0;
        for (const earlier of this.#recent) sum += earlier[band];
        levels[frame * BANDS + band] = decibels(sum / this.#recent.length);
      }
    }
    this.levels.push(levels);
  }
}

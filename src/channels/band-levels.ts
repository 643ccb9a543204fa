import { PREFERRED_RATE } from '../defaults.ts';
import { FloatQueue } from '../dsp/float-queue.ts';
import { decibels } from '../dsp/scales.ts';
import { BINS, FFT_SIZE, Spectrogram } from '../dsp/spectrogram.ts';

/** Seconds a frame, as in the network's scores. */
export const STEP = 0.02;
/** Narrow enough that two voices' harmonics often fall in different bands. */
export const BANDS = 24;
/** Bins from 100 to 3700 Hz, which a telephone call holds too, widening like the mel scale. */
const EDGES = Array.from({ length: BANDS + 1 }, (_, edge) =>
  Math.round(((1000 * 4.6 ** (edge / BANDS) - 900) * FFT_SIZE) / PREFERRED_RATE),
);
/** In dB. A larger change says no more, and one from digital silence would drown the rest. */
const MAX_CHANGE = 15;

/** Describes a channel at `PREFERRED_RATE`. Both queues are laid out [frame][BANDS]. */
export class BandLevels {
  /** In dB, over two frames, which steadies the ratio between channels. */
  readonly levels = new FloatQueue();
  /**
   * How the spectrum's shape has changed since the frame before, as a vector of length 1 at most. Gain and colouring
   * leave it as it is, so a sound and its bleed have a large dot product, and two voices have none on average.
   */
  readonly changes = new FloatQueue();
  readonly #spectrogram = new Spectrogram({ windowLength: FFT_SIZE, hop: STEP * PREFERRED_RATE });
  readonly #lastPowers = new Float64Array(BANDS);
  readonly #lastLevels = new Float32Array(BANDS);

  push(samples: Float32Array): void {
    this.#pool(this.#spectrogram.push(samples));
  }

  flush(): void {
    this.#pool(this.#spectrogram.flush());
  }

  #pool(spectra: Float32Array): void {
    const levels = new Float32Array((spectra.length / BINS) * BANDS);
    const changes = new Float32Array(levels.length);
    for (let row = 0, bins = 0; row < levels.length; row += BANDS, bins += BINS) {
      let [sum, squares] = [0, 0];
      for (let band = 0; band < BANDS; band++) {
        let power = 0;
        for (let bin = EDGES[band]; bin < EDGES[band + 1]; bin++) power += spectra[bins + bin];
        levels[row + band] = decibels(power + this.#lastPowers[band]);
        const change = Math.max(-MAX_CHANGE, Math.min(MAX_CHANGE, levels[row + band] - this.#lastLevels[band]));
        changes[row + band] = change;
        sum += change;
        squares += change * change;
        this.#lastPowers[band] = power;
        this.#lastLevels[band] = levels[row + band];
      }
      // 1 dB in each band is added to the length, so that a steady sound has a short vector.
      const scale = 1 / Math.sqrt(squares - (sum * sum) / BANDS + BANDS);
      for (let at = row; at < row + BANDS; at++) changes[at] = (changes[at] - sum / BANDS) * scale;
    }
    this.levels.push(levels);
    this.changes.push(changes);
  }
}

import { Workspace } from '../../kernels/workspace.ts';
import { HOP_LENGTH } from './frames.ts';

/** 40 ms, which holds nearly three periods of a low voice. */
const WINDOW = 4 * HOP_LENGTH;
/** Periods in samples, for a pitch from 500 Hz down to 72 Hz. */
const [SHORTEST_PERIOD, LAGS] = [16, 112];
/** Voiced sound correlates at least this well with itself a period later. */
const PERIODIC = 0.65;
/** A low-pass at 450 Hz favours the first harmonics, which still line up when the pitch glides. */
const LOW_PASS_POLE = 0.7;

/** Tells whether the 40 ms that end with each frame have a pitch. */
export class VoicingDetector {
  readonly #workspace = new Workspace();
  readonly #windowAddress = this.#workspace.reserve((WINDOW + LAGS) * 4);
  readonly #correlationAddress = this.#workspace.reserve(LAGS * 4);
  readonly #window = this.#workspace.floats(this.#windowAddress, WINDOW);
  readonly #correlation = this.#workspace.floats(this.#correlationAddress, LAGS);

  /** Takes the frames in order. */
  isVoiced(frame: Float32Array): boolean {
    const window = this.#window.copyWithin(0, HOP_LENGTH);
    let smoothed = window[WINDOW - 1];
    for (let n = 0; n < HOP_LENGTH; n++) {
      smoothed = frame[n] + LOW_PASS_POLE * smoothed;
      window[WINDOW - HOP_LENGTH + n] = smoothed;
    }
    this.#workspace.kernels.autocorrelate(this.#windowAddress, WINDOW, LAGS, this.#correlationAddress);
    const correlation = this.#correlation;
    // Rumble correlates well at every short lag. A period's peak comes after a fall below 0.
    let lag = 1;
    while (lag < LAGS && correlation[lag] > 0) lag++;
    for (lag = Math.max(lag, SHORTEST_PERIOD); lag < LAGS; lag++) {
      if (correlation[lag] * WINDOW > PERIODIC * correlation[0] * (WINDOW - lag)) return true;
    }
    return false;
  }
}

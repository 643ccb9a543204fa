import { Workspace } from '../kernels/workspace.ts';
import { concatenate } from './arrays.ts';
import { FFT_SIZE, Framer, type SpectrogramOptions } from './framer.ts';

export { FFT_SIZE, type SpectrogramOptions };
/** Bin k lies at k / FFT_SIZE of the sample rate. */
export const BINS = FFT_SIZE / 2 + 1;

/**
 * A streaming power spectrogram, |X[k]|² with no scaling. Frame j is centred on sample (j + ½) · hop, the signal is
 * zero outside the recording, and after `flush` there are ceil(samples / hop) frames. Any chunking gives the same ones.
 */
export class Spectrogram {
  /** The most samples past a frame's hop that are needed before the frame comes out. */
  readonly lookAheadSamples: number;
  readonly #framer: Framer;
  readonly #batches: Float32Array[] = [];

  constructor(options: SpectrogramOptions) {
    const workspace = new Workspace();
    this.#framer = new Framer(workspace, options, (samples, frames) => {
      workspace.kernels.writeSpectra(spectra, samples, frames, rows);
      this.#batches.push(workspace.floats(rows, frames * BINS).slice());
    });
    const spectra = workspace.kernels.createSpectra(options.windowLength, options.hop);
    const rows = workspace.reserve(this.#framer.batchFrames * BINS * 4);
    this.lookAheadSamples = this.#framer.lookAheadSamples;
  }

  /** The frames that these samples complete, laid out [frame][BINS]. */
  push(samples: Float32Array): Float32Array {
    this.#framer.push(samples);
    return this.#take();
  }

  /** The remaining frames. The next `push` starts a new recording. */
  flush(): Float32Array {
    this.#framer.flush();
    return this.#take();
  }

  #take(): Float32Array {
    const batches = this.#batches.splice(0);
    return batches.length === 1 ? batches[0] : concatenate(batches);
  }
}

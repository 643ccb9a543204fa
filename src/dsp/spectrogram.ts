import { Workspace } from '../kernels/workspace.ts';
import { concatenate } from './arrays.ts';

export const FFT_SIZE = 512;
/** Bin k lies at k / FFT_SIZE of the sample rate. */
export const BINS = FFT_SIZE / 2 + 1;
/** Frames that are transformed together, one in each SIMD lane. */
export const GROUP_FRAMES = 4;

/** Bins rounded up to whole vectors. */
const PADDED_BINS = BINS + 3;
const BUFFERED_SAMPLES = 4096;

export interface SpectrogramOptions {
  /** Samples under the periodic Hann window, at most FFT_SIZE. */
  windowLength: number;
  /** Samples from one frame to the next. */
  hop: number;
}

/**
 * A streaming power spectrogram, |X[k]|² with no scaling. Frame j is centred on sample (j + ½) · hop, the signal is
 * zero outside the recording, and after `flush` there are ceil(samples / hop) frames. Any chunking gives the same ones.
 */
export class Spectrogram {
  /** The most samples past a frame's hop that are needed before the frame comes out. */
  readonly lookAheadSamples: number;
  readonly #workspace = new Workspace();
  readonly #rows = this.#workspace.reserve(GROUP_FRAMES * PADDED_BINS * 4);
  readonly #groups: SpectrumGroups;
  #frames: Float32Array[] = [];

  constructor(options: SpectrogramOptions) {
    this.#groups = new SpectrumGroups(this.#workspace, options, (power, count) => this.#collect(power, count));
    this.lookAheadSamples = this.#groups.overhang + (GROUP_FRAMES - 1) * options.hop;
  }

  /** The frames that these samples complete, laid out [frame][BINS]. */
  push(samples: Float32Array): Float32Array {
    this.#groups.push(samples);
    return this.#take();
  }

  /** The remaining frames. The next `push` starts a new recording. */
  flush(): Float32Array {
    this.#groups.flush();
    return this.#take();
  }

  #collect(power: number, count: number): void {
    this.#workspace.kernels.lanesToRows(power, PADDED_BINS, this.#rows, PADDED_BINS * 4);
    const rows = this.#workspace.floats(this.#rows, GROUP_FRAMES * PADDED_BINS).slice();
    for (let row = 0; row < count; row++) this.#frames.push(rows.subarray(row * PADDED_BINS, row * PADDED_BINS + BINS));
  }

  #take(): Float32Array {
    return concatenate(this.#frames.splice(0));
  }
}

/** Gets the address of BINS vectors of power, a frame a lane, and how many of the lanes hold frames. */
export type GroupConsumer = (power: number, count: number) => void;

/** The frames of `Spectrogram`, a group at a time and left in the workspace, for stages that go on in kernels. */
export class SpectrumGroups {
  /** Samples by which a frame's window reaches past the end of its hop. */
  readonly overhang: number;
  readonly #workspace: Workspace;
  readonly #consume: GroupConsumer;
  readonly #hop: number;
  /** Where frame 0's window begins, in samples; usually before the recording does. */
  readonly #firstStart: number;
  /** Samples that a group's windows cover. */
  readonly #groupSpan: number;
  readonly #capacity: number;
  readonly #samples: number;
  readonly #window: number;
  readonly #roots: number;
  readonly #points: number;
  readonly #power: number;
  #buffer: Float32Array = new Float32Array(0);
  #filled = 0;
  /** Where in the buffer the next group begins. */
  #next = 0;
  /** Samples received, less a hop for each frame given out. */
  #unframed = 0;

  constructor(workspace: Workspace, { windowLength, hop }: SpectrogramOptions, consume: GroupConsumer) {
    if (!(Number.isInteger(windowLength) && windowLength > 1 && windowLength <= FFT_SIZE)) {
      throw new RangeError(`The window must be 2 to ${FFT_SIZE} samples long, not ${windowLength}.`);
    }
    if (!(Number.isInteger(hop) && hop > 0)) throw new RangeError(`The hop must be a count of samples, not ${hop}.`);
    this.#workspace = workspace;
    this.#consume = consume;
    this.#hop = hop;
    this.#firstStart = Math.floor(hop / 2) - Math.floor(windowLength / 2);
    this.overhang = Math.max(0, this.#firstStart + windowLength - hop);
    this.#groupSpan = (GROUP_FRAMES - 1) * hop + Math.max(windowLength, hop - this.#firstStart);
    this.#capacity = this.#groupSpan + hop + BUFFERED_SAMPLES;
    this.#samples = workspace.reserve((this.#capacity + FFT_SIZE) * 4);
    this.#window = workspace.reserve(FFT_SIZE * 4);
    this.#roots = workspace.reserve(FFT_SIZE * 8);
    this.#points = workspace.reserve(FFT_SIZE * 16);
    this.#power = workspace.reserve(PADDED_BINS * 16);

    const window = workspace.floats(this.#window, windowLength);
    // Half a Hann window, because the kernel doubles the amplitude.
    for (let n = 0; n < windowLength; n++) window[n] = (1 - Math.cos((2 * Math.PI * n) / windowLength)) / 4;
    const roots = workspace.floats(this.#roots, 2 * FFT_SIZE);
    for (let k = 0; k < FFT_SIZE; k++) {
      roots[2 * k] = Math.cos((2 * Math.PI * k) / FFT_SIZE);
      roots[2 * k + 1] = -Math.sin((2 * Math.PI * k) / FFT_SIZE);
    }
    this.#rewind();
  }

  push(samples: Float32Array): void {
    for (let taken = 0; taken < samples.length; ) {
      const buffer = this.#makeRoom();
      const count = Math.min(samples.length - taken, this.#capacity - this.#filled);
      buffer.set(count === samples.length ? samples : samples.subarray(taken, taken + count), this.#filled);
      taken += count;
      this.#filled += count;
      this.#unframed += count;
      while (this.#next + this.#groupSpan <= this.#filled) this.#transform(GROUP_FRAMES);
    }
  }

  /** Gives out the remaining frames. The next `push` starts a new recording. */
  flush(): void {
    while (this.#unframed > 0) {
      this.#makeRoom().fill(0, this.#filled);
      this.#transform(Math.min(GROUP_FRAMES, Math.ceil(this.#unframed / this.#hop)));
    }
    this.#rewind();
  }

  #transform(count: number): void {
    const start = this.#samples + this.#next * 4;
    this.#workspace.kernels.powerSpectra(start, this.#hop * 4, this.#window, this.#roots, this.#points, this.#power);
    this.#next += GROUP_FRAMES * this.#hop;
    this.#unframed -= GROUP_FRAMES * this.#hop;
    this.#consume(this.#power, count);
  }

  /** Drops the samples that no frame needs any more. */
  #makeRoom(): Float32Array {
    // A view is emptied when another stage's reservation grows the memory.
    if (this.#buffer.length === 0) this.#buffer = this.#workspace.floats(this.#samples, this.#capacity);
    const spent = Math.min(this.#next, this.#filled);
    if (spent > 0) this.#buffer.copyWithin(0, spent, this.#filled);
    this.#next -= spent;
    this.#filled -= spent;
    return this.#buffer;
  }

  #rewind(): void {
    this.#makeRoom().fill(0);
    this.#filled = Math.max(0, -this.#firstStart);
    this.#next = Math.max(0, this.#firstStart);
    this.#unframed = 0;
  }
}

import type { Workspace } from '../kernels/workspace.ts';

export const FFT_SIZE = 512;
/** Frames that are transformed together, one in each SIMD lane. */
const GROUP_FRAMES = 4;

/** A batch is long enough that JavaScript does next to nothing, and short enough to stay in the cache. */
const BATCH_SAMPLES = 40_960;
const MAX_BATCH_GROUPS = 64;

/** How a spectrogram's frames are cut. */
export interface SpectrogramOptions {
  /** Samples under the periodic Hann window, at most FFT_SIZE. */
  windowLength: number;
  /** Samples from one frame to the next. */
  hop: number;
}

/** The value that the signal has beyond an end of the recording, given the samples nearest to that end. */
export type Outside = (edge: Float32Array) => number;

/** Gets the address of a frame's first sample, and how many frames there are: whole groups, until the end. */
export type BatchConsumer = (samples: number, frames: number) => void;

/**
 * Gathers a stream of samples in a workspace until whole groups of frames can be read there. Frame j is centred on
 * sample (j + ½) · hop, and there are ceil(samples / hop) frames in all.
 */
export class Framer {
  /** The most frames in a batch. */
  readonly batchFrames: number;
  /** The most samples past a frame's hop that are needed before the frame is given out. */
  readonly lookAheadSamples: number;
  readonly #workspace: Workspace;
  readonly #consume: BatchConsumer;
  readonly #outside: Outside;
  readonly #hop: number;
  /** Where frame 0's window begins, in samples; usually before the recording does. */
  readonly #firstStart: number;
  /** Samples of that window that lie before the recording. */
  readonly #lead: number;
  /** Samples from a group's start to the end of its last window or hop. */
  readonly #groupSpan: number;
  readonly #capacity: number;
  readonly #address: number;
  #buffer: Float32Array = new Float32Array(0);
  #filled = 0;
  /** Where in the buffer the next group begins. */
  #next = 0;
  /** Samples received, less a hop for each frame given out. */
  #unframed = 0;
  #isLeadFilled = false;

  constructor(
    workspace: Workspace,
    { windowLength, hop }: SpectrogramOptions,
    consume: BatchConsumer,
    outside: Outside = () => 0,
  ) {
    if (!(Number.isInteger(windowLength) && windowLength > 1 && windowLength <= FFT_SIZE)) {
      throw new RangeError(`The window must be 2 to ${FFT_SIZE} samples long, not ${windowLength}.`);
    }
    if (!(Number.isInteger(hop) && hop > 0)) throw new RangeError(`The hop must be a count of samples, not ${hop}.`);
    this.#workspace = workspace;
    this.#consume = consume;
    this.#outside = outside;
    this.#hop = hop;
    this.#firstStart = Math.floor(hop / 2) - Math.floor(windowLength / 2);
    this.#lead = Math.max(0, -this.#firstStart);
    this.#groupSpan = (GROUP_FRAMES - 1) * hop + Math.max(windowLength, hop - this.#firstStart);
    this.lookAheadSamples = this.#firstStart + this.#groupSpan - hop;
    this.batchFrames = GROUP_FRAMES * Math.min(MAX_BATCH_GROUPS, Math.ceil(BATCH_SAMPLES / (GROUP_FRAMES * hop)));
    this.#capacity = this.#groupSpan + this.batchFrames * hop - 1;
    this.#address = workspace.reserve((this.#capacity + FFT_SIZE) * 4);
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
      const groups = 1 + Math.floor((this.#filled - this.#next - this.#groupSpan) / (GROUP_FRAMES * this.#hop));
      if (groups > 0) this.#give(groups * GROUP_FRAMES);
    }
  }

  /** Gives out the remaining frames. The next `push` starts a new recording. */
  flush(): void {
    this.#fillLead();
    const after = this.#outside(this.#makeRoom().subarray(this.#filled - this.#lead, this.#filled));
    while (this.#unframed > 0) {
      this.#makeRoom().fill(after, this.#filled, this.#next + this.#groupSpan);
      this.#give(Math.min(GROUP_FRAMES, Math.ceil(this.#unframed / this.#hop)));
    }
    this.#rewind();
  }

  #fillLead(): void {
    if (this.#isLeadFilled) return;
    const buffer = this.#makeRoom();
    buffer.fill(this.#outside(buffer.subarray(this.#lead, Math.min(2 * this.#lead, this.#filled))), 0, this.#lead);
    this.#isLeadFilled = true;
  }

  #give(frames: number): void {
    this.#fillLead();
    this.#consume(this.#address + this.#next * 4, frames);
    this.#next += frames * this.#hop;
    this.#unframed -= frames * this.#hop;
  }

  /** Drops the samples that no frame needs any more. */
  #makeRoom(): Float32Array {
    // A view is emptied when another stage's reservation grows the memory.
    if (this.#buffer.length === 0) this.#buffer = this.#workspace.floats(this.#address, this.#capacity);
    const spent = Math.min(this.#next, this.#filled);
    if (spent > 0) this.#buffer.copyWithin(0, spent, this.#filled);
    this.#next -= spent;
    this.#filled -= spent;
    return this.#buffer;
  }

  #rewind(): void {
    this.#isLeadFilled = false;
    this.#filled = this.#lead;
    this.#next = Math.max(0, this.#firstStart);
    this.#unframed = 0;
  }
}

import { Workspace } from '../../../kernels/workspace.ts';
import { LINES, MAX_BANDS } from './bands.ts';
import { buildLookups } from './huffman.ts';
import {
  BLOCK_TYPE,
  blockMatrix,
  type Decimation,
  modulationMatrix,
  SLOTS,
  SUBBANDS,
  windowMatrix,
} from './matrices.ts';

/** A frame's own bytes, and those that it may borrow from earlier frames. */
const MAIN_DATA_BYTES = 2048;
/** 15 and thirteen extra bits. */
const LARGEST_VALUE = 15 + 8191;
/** Table B.9 of ISO/IEC 11172-3. */
const ALIAS_COEFFICIENTS = [-0.6, -0.535, -0.33, -0.185, -0.095, -0.041, -0.0142, -0.0037];
/** Vectors of earlier granules that the window reaches. */
export const PAST_VECTORS = 15;
/** The kernels may write a vector past the last line. */
const PADDED_LINES = LINES + 4;
/** All that is carved out below fits in this. */
const BYTES = 1 << 18;

/** The tables and buffers of an MP3 decoder, in the kernels' memory. */
export class Mp3Memory {
  readonly #workspace = new Workspace();
  /** One reservation, because a second could grow the memory and detach the views. */
  #next = this.#workspace.reserve(BYTES);
  readonly kernels = this.#workspace.kernels;

  readonly mainData = this.#workspace.bytes(this.#take(MAIN_DATA_BYTES), MAIN_DATA_BYTES);
  readonly mirrorEnd = this.#take(MAIN_DATA_BYTES + 32) + MAIN_DATA_BYTES + 32;
  /** The address of each Huffman table. */
  readonly lookups: (number | undefined)[];
  readonly powers = this.#floats(LARGEST_VALUE + 1);
  readonly unscaled = this.#floats(PADDED_LINES);
  readonly gains = this.#floats(MAX_BANDS);
  readonly bandEnds = this.#workspace.ints(this.#take(4 * MAX_BANDS), MAX_BANDS);
  /** Each channel's spectrum. */
  readonly lines = [this.#floats(PADDED_LINES), this.#floats(PADDED_LINES)];

  readonly aliasFactors = this.#store([
    ...ALIAS_COEFFICIENTS.map((c) => 1 / Math.hypot(1, c)),
    ...ALIAS_COEFFICIENTS.map((c) => c / Math.hypot(1, c)),
  ]);
  readonly blockMatrices = Object.values(BLOCK_TYPE).map((type) => this.#store(blockMatrix(type)));
  readonly subbandSamples = this.#floats(LINES);
  /** The subbands that the output has room for, which is also its samples a slot. */
  readonly subbands: number;
  /** Floats from one vector to the next: the matrix kernel works on 12 columns at a time. */
  readonly stride: number;
  readonly modulation: number;
  readonly window: number;
  /** What each channel carries from one granule to the next, and a frame of its samples. */
  readonly channels: { blocks: Float32Array; vectors: Float32Array; output: Float32Array }[];

  constructor(decimation: Decimation) {
    const { entries, starts } = buildLookups();
    const address = this.#take(entries.byteLength);
    this.#workspace.ints(address, entries.length).set(entries);
    this.lookups = starts.map((start) => (start === undefined ? undefined : address + 4 * start));
    for (let value = 0; value <= LARGEST_VALUE; value++) this.powers[value] = value * Math.cbrt(value);

    this.subbands = SUBBANDS / decimation.step;
    this.stride = 12 * Math.ceil((2 * this.subbands) / 12);
    this.modulation = this.#store(modulationMatrix(decimation, this.stride));
    this.window = this.#store(windowMatrix(decimation));
    this.channels = this.lines.map(() => ({
      blocks: this.#floats(2 * LINES),
      vectors: this.#floats((PAST_VECTORS + SLOTS) * this.stride),
      output: this.#floats(2 * LINES),
    }));
  }

  #take(bytes: number): number {
    const address = this.#next;
    this.#next += 64 * Math.ceil(bytes / 64);
    return address;
  }

  #floats(length: number): Float32Array {
    return this.#workspace.floats(this.#take(4 * length), length);
  }

  #store(values: ArrayLike<number>): number {
    const floats = this.#floats(values.length);
    floats.set(values);
    return floats.byteOffset;
  }
}

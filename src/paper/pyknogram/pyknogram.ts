import { splitRows } from '../../dsp/arrays.ts';
import { HopBuffer } from '../../dsp/hops.ts';
import { Workspace } from '../../kernels/workspace.ts';
import { gammatoneBandwidth, LANES, logSpaced, reserveGammatones } from './gammatone.ts';

const SAMPLE_RATE = 8000;
const HOP_LENGTH = SAMPLE_RATE / 100;
const CHANNELS = 128;
/** A channel is aligned when the frequency in it is within this share of its bandwidth from its centre. */
const ALIGNMENT = 1 / 5;
const BLOCK_HOPS = 50;

/**
 * The amplitudes of a signal's resonances: a row of 128 cells for each 10 ms, from 25 ms of signal. A cell is 0 unless
 * the frequency in its gammatone channel lies at that channel's centre. Any chunking gives the same rows.
 */
export class Pyknogram {
  /** The rate that `push` expects, in Hz. */
  static readonly sampleRate: number = SAMPLE_RATE;
  /** Row i stands for [i · step, (i + 1) · step) seconds. */
  static readonly step: number = HOP_LENGTH / SAMPLE_RATE;
  /** Each cell's frequency in Hz, from low to high. */
  static readonly centres: readonly number[] = logSpaced(80, 3800, CHANNELS);

  /** Seconds past a row's end that are needed before it comes out. */
  readonly lookAhead: number = Pyknogram.step;

  readonly #workspace = new Workspace();
  readonly #hops = new HopBuffer(HOP_LENGTH);
  readonly #input = this.#workspace.reserve(BLOCK_HOPS * HOP_LENGTH * 4);
  readonly #scratch = this.#workspace.reserve(3 * (HOP_LENGTH + 1) * LANES * 4);
  readonly #cells = this.#workspace.reserve(BLOCK_HOPS * CHANNELS * 4);
  readonly #filters = reserveGammatones(this.#workspace, Pyknogram.centres, SAMPLE_RATE);
  readonly #trackers = this.#filters.map((_, group) => this.#reserveTracker(group));
  /** A frame ends a hop after the hop that it stands for, so the first that the kernel writes is not wanted. */
  #rowsToSkip = 1;

  push(samples: Float32Array): Float32Array[] {
    return this.#analyse(this.#hops.push(samples));
  }

  /** The remaining rows, which bring the total to ceil(duration / step). */
  flush(): Float32Array[] {
    return [...this.#analyse(this.#hops.flush()), ...this.#analyse(new Float32Array(HOP_LENGTH))];
  }

  #reserveTracker(group: number): number {
    const address = this.#workspace.reserve(Number(this.#workspace.kernels.TRACKER_BYTES));
    const centres = Pyknogram.centres.slice(group * LANES, (group + 1) * LANES);
    const limits = [-ALIGNMENT, ALIGNMENT].flatMap((side) =>
      centres.map((centre) => (2 * Math.PI * (centre + side * gammatoneBandwidth(centre))) / SAMPLE_RATE),
    );
    this.#workspace.floats(address, limits.length).set(limits);
    return address;
  }

  #analyse(samples: Float32Array): Float32Array[] {
    const rows: Float32Array[] = [];
    const { pyknogram } = this.#workspace.kernels;
    for (let start = 0; start < samples.length; start += BLOCK_HOPS * HOP_LENGTH) {
      const block = samples.subarray(start, start + BLOCK_HOPS * HOP_LENGTH);
      const hops = block.length / HOP_LENGTH;
      this.#workspace.floats(this.#input, block.length).set(block);
      this.#filters.forEach((filters, group) => {
        const cells = this.#cells + group * LANES * 4;
        pyknogram(filters, this.#trackers[group], this.#input, hops, HOP_LENGTH, this.#scratch, cells, CHANNELS * 4);
      });
      const cells = this.#workspace.floats(this.#cells, hops * CHANNELS).slice();
      rows.push(...splitRows(cells, CHANNELS).slice(this.#rowsToSkip));
      this.#rowsToSkip = 0;
    }
    return rows;
  }
}

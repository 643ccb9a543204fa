import { concatenate } from '../dsp/arrays.ts';
import { UsageError } from '../errors.ts';
import { Workspace } from '../kernels/workspace.ts';

/** The sinc's reach on each side, in samples of the lower rate. It is flat to 0.89 of that rate's Nyquist frequency. */
const ZERO_CROSSINGS = 20;
/** Kaiser's β for a stop band 70 dB down. */
const KAISER_BETA = 6.76;
/** Rates with no common factor use the nearest of this many fractional delays. */
const MAX_PHASES = 1024;
/** Inputs a kernel call, few enough to stay in cache while each phase passes over them. */
const BLOCK = 8192;

/**
 * Changes the rate of a mono stream. Output j lies at time j / toRate, any chunking gives the same samples, and n
 * inputs give ceil(n · toRate / fromRate) outputs once flushed. At equal rates `push` returns its argument.
 */
export class Resampler {
  /** Seconds of input past an output's time that are needed before it comes out. */
  readonly lookAhead: number;
  readonly #filter: PolyphaseFilter | undefined;

  constructor(fromRate: number, toRate: number) {
    if (![fromRate, toRate].every((rate) => Number.isInteger(rate) && rate > 0)) {
      throw new UsageError(`sample rates must be positive whole numbers, not ${fromRate} and ${toRate}`);
    }
    const divisor = greatestCommonDivisor(fromRate, toRate);
    this.#filter = fromRate === toRate ? undefined : new PolyphaseFilter(toRate / divisor, fromRate / divisor);
    this.lookAhead = (this.#filter?.reach ?? 0) / fromRate;
  }

  push(samples: Float32Array): Float32Array {
    return this.#filter?.push(samples) ?? samples;
  }

  /** The last samples. The resampler is then ready for a new stream. */
  flush(): Float32Array {
    return this.#filter?.flush() ?? new Float32Array(0);
  }
}

/** Resamples a whole mono signal. */
export function resample(samples: Float32Array, fromRate: number, toRate: number): Float32Array {
  if (fromRate === toRate) return samples;
  const resampler = new Resampler(fromRate, toRate);
  return concatenate([resampler.push(samples), resampler.flush()]);
}

class PolyphaseFilter {
  /** Inputs on each side of an output. */
  readonly reach: number;
  readonly #up: number;
  readonly #down: number;
  readonly #rows: number;
  readonly #block: number;
  readonly #workspace = new Workspace();
  readonly #filters: number;
  readonly #input: Float32Array;
  readonly #output: Float32Array;
  #held = 0;
  /** Where the next output's first tap lies in `#input`, in 1 / up of a sample. */
  #time = 0;

  constructor(up: number, down: number) {
    this.#up = up;
    this.#down = down;
    this.#rows = Math.min(up, MAX_PHASES);
    // The kernel is quickest on four periods at a time.
    this.#block = BLOCK - (BLOCK % (4 * down)) || BLOCK;
    const cutoff = Math.min(1, up / down);
    this.reach = 2 * Math.ceil(ZERO_CROSSINGS / cutoff / 2);
    const filters = designFilters(cutoff, this.reach, this.#rows);

    const inputLength = BLOCK + 2 * this.reach;
    const outputLength = Math.ceil((inputLength * up) / down);
    this.#filters = this.#workspace.reserve(filters.byteLength);
    const input = this.#workspace.reserve(4 * inputLength);
    const output = this.#workspace.reserve(4 * outputLength);
    this.#workspace.floats(this.#filters, filters.length).set(filters);
    this.#input = this.#workspace.floats(input, inputLength);
    this.#output = this.#workspace.floats(output, outputLength);
    this.#reset();
  }

  push(samples: Float32Array): Float32Array {
    const result = new Float32Array(this.#outputsFrom(this.#held + samples.length));
    for (let read = 0, written = 0; read < samples.length; read += this.#block) {
      const block = samples.subarray(read, read + this.#block);
      this.#input.set(block, this.#held);
      this.#held += block.length;
      const count = this.#outputsFrom(this.#held);
      this.#filterInto(result, written, count);
      written += count;
    }
    return result;
  }

  flush(): Float32Array {
    const tail = this.push(new Float32Array(this.reach));
    this.#reset();
    return tail;
  }

  #reset(): void {
    this.#held = this.reach - 1;
    this.#input.fill(0, 0, this.#held);
    this.#time = 0;
  }

  /** How many outputs have all their taps among `inputs` samples. */
  #outputsFrom(inputs: number): number {
    return Math.max(0, Math.ceil(((inputs - 2 * this.reach + 1) * this.#up - this.#time) / this.#down));
  }

  #filterInto(result: Float32Array, offset: number, count: number): void {
    this.#workspace.kernels.resamplePolyphase(
      this.#input.byteOffset,
      this.#output.byteOffset,
      count,
      this.#time,
      this.#up,
      this.#down,
      this.#filters,
      this.#rows,
      2 * this.reach,
    );
    result.set(this.#output.subarray(0, count), offset);

    const time = this.#time + count * this.#down;
    const used = Math.floor(time / this.#up);
    this.#input.copyWithin(0, used, this.#held);
    this.#held -= used;
    this.#time = time % this.#up;
  }
}

/** A corpus mostly has one rate, so the last design is kept. */
let lastDesign: { key: string; filters: Float32Array } | undefined;

/** Kaiser-windowed sincs for delays of 0, 1 / rows, …, 1 sample, each with a gain of exactly 1 at 0 Hz. */
function designFilters(cutoff: number, reach: number, rows: number): Float32Array {
  const key = `${cutoff} ${rows}`;
  if (lastDesign?.key === key) return lastDesign.filters;

  const taps = 2 * reach;
  const filters = new Float32Array((rows + 1) * taps);
  for (let row = 0; row <= rows; row++) {
    const filter = filters.subarray(row * taps, (row + 1) * taps);
    let gain = 0;
    for (let tap = 0; tap < taps; tap++) {
      const distance = tap - (reach - 1) - row / rows;
      const angle = Math.PI * cutoff * distance;
      const window = besselI0(KAISER_BETA * Math.sqrt(1 - (distance / reach) ** 2));
      filter[tap] = window * (angle === 0 ? 1 : Math.sin(angle) / angle);
      gain += filter[tap];
    }
    for (let tap = 0; tap < taps; tap++) filter[tap] /= gain;
  }
  lastDesign = { key, filters };
  return filters;
}

/** I₀(x) = Σ ((x / 2)ᵏ / k!)². */
function besselI0(x: number): number {
  let sum = 1;
  for (let k = 1, term = 1; term > 1e-8 * sum; k++) {
    term *= (x * x) / (4 * k * k);
    sum += term;
  }
  return sum;
}

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}

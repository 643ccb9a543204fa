import loadPffft from '@echogarden/pffft-wasm/simd';

const pffft = await loadPffft();
const [REAL, FORWARD, BACKWARD] = [0, 0, 1];

/**
 * A real FFT of one size, in place. A spectrum holds the real and imaginary part of each bin in turn, but for its
 * second number, which is the real bin at half the sample rate.
 */
export class Fourier {
  readonly size: number;
  readonly #setup: number;
  readonly #data: number;
  readonly #work: number;

  constructor(size: number) {
    this.size = size;
    this.#setup = pffft._pffft_new_setup(size, REAL);
    this.#data = pffft._pffft_aligned_malloc(4 * size);
    this.#work = pffft._pffft_aligned_malloc(4 * size);
  }

  forward(values: Float32Array): Float32Array {
    return this.#transform(values, FORWARD);
  }

  /** Not scaled: after `forward`, it gives the input times `size`. */
  backward(values: Float32Array): Float32Array {
    return this.#transform(values, BACKWARD);
  }

  #transform(values: Float32Array, direction: number): Float32Array {
    const start = this.#data / 4;
    pffft.HEAPF32.set(values, start);
    pffft._pffft_transform_ordered(this.#setup, this.#data, this.#data, this.#work, direction);
    values.set(pffft.HEAPF32.subarray(start, start + this.size));
    return values;
  }
}

/** Room for most of a reverberation's tail after an example; the rest wraps round, like an earlier speaker's. */
export const wholeExample = new Fourier(3 * 2 ** 16);

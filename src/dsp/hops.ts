import { concatenate } from './arrays.ts';

/** Regroups samples that arrive in any chunks into whole hops. */
export class HopBuffer {
  readonly #hopLength: number;
  #rest: Float32Array = new Float32Array(0);

  constructor(hopLength: number) {
    this.#hopLength = hopLength;
  }

  /** The samples of every hop that is now complete. */
  push(samples: Float32Array): Float32Array {
    const all = this.#rest.length > 0 ? concatenate([this.#rest, samples]) : samples;
    const whole = all.length - (all.length % this.#hopLength);
    this.#rest = all.slice(whole);
    return all.subarray(0, whole);
  }

  /** The last hop filled up with zeros, or nothing if none was begun. */
  flush(): Float32Array {
    return this.push(new Float32Array((this.#hopLength - this.#rest.length) % this.#hopLength));
  }
}

/** Values that arrive at the back and leave at the front, in one buffer that grows as needed. */
export class FloatQueue {
  #buffer = new Float32Array(0);
  #start = 0;
  #end = 0;

  get length(): number {
    return this.#end - this.#start;
  }

  /** Everything in the queue, valid until the next `push`. */
  get values(): Float32Array {
    return this.#buffer.subarray(this.#start, this.#end);
  }

  push(values: ArrayLike<number>): void {
    if (this.#end + values.length > this.#buffer.length) this.#makeRoom(this.length + values.length);
    this.#buffer.set(values, this.#end);
    this.#end += values.length;
  }

  /** Removes up to `count` values from the front. They are valid until the next `push`. */
  take(count: number): Float32Array {
    const taken = this.values.subarray(0, Math.max(0, count));
    this.#start += taken.length;
    return taken;
  }

  #makeRoom(needed: number): void {
    const { values } = this;
    // Spare room keeps moves rare.
    if (needed * 1.5 > this.#buffer.length) this.#buffer = new Float32Array(needed * 2);
    this.#buffer.set(values);
    this.#start = 0;
    this.#end = values.length;
  }
}

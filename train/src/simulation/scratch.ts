// An example needs megabytes of short-lived buffers. Left to the garbage collector, they hold up all the threads.

const memory = new Float32Array(2 ** 24);
let used = 0;

/** Zeros that last until the enclosing `withScratch` ends. */
export function scratch(length: number): Float32Array {
  if (used + length > memory.length) return new Float32Array(length);
  used += length;
  return memory.subarray(used - length, used).fill(0);
}

export function scratchCopy(values: Float32Array): Float32Array {
  const copy = scratch(values.length);
  copy.set(values);
  return copy;
}

export function withScratch(work: () => void): void {
  const before = used;
  work();
  used = before;
}

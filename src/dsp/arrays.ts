export const concatenate = (parts: readonly Float32Array[]): Float32Array => join(Float32Array, parts);

export const joinBytes = (parts: readonly Uint8Array[]): Uint8Array => join(Uint8Array, parts);

function join<T extends Float32Array | Uint8Array>(Kind: new (length: number) => T, parts: readonly T[]): T {
  const whole = new Kind(parts.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/** Views of each `length` values in turn. */
export function splitRows(values: Float32Array, length: number): Float32Array[] {
  const rows: Float32Array[] = [];
  for (let start = 0; start < values.length; start += length) rows.push(values.subarray(start, start + length));
  return rows;
}

export function mean(values: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum / values.length;
}

export function meanSquare(samples: Float32Array): number {
  let sum = 0;
  for (let n = 0; n < samples.length; n++) sum += samples[n] * samples[n];
  return sum / Math.max(1, samples.length);
}

export const rootMeanSquare = (samples: Float32Array): number => Math.sqrt(meanSquare(samples));

import { expect } from 'vitest';

export const sine = (hertz, amplitude, length, rate) =>
  Float32Array.from({ length }, (_, n) => amplitude * Math.sin((2 * Math.PI * hertz * n) / rate));

/** Cuts samples into chunks of these lengths, over and over. */
export function chunksOf(samples, lengths) {
  const chunks = [];
  for (let start = 0; start < samples.length; start += chunks.at(-1).length) {
    chunks.push(samples.subarray(start, start + lengths[chunks.length % lengths.length]));
  }
  return chunks;
}

/** The largest difference between two arrays, which must be equally long. */
export function largestGap(actual, expected) {
  expect(actual.length).toBe(expected.length);
  let gap = 0;
  for (let i = 0; i < actual.length; i++) gap = Math.max(gap, Math.abs(actual[i] - expected[i]));
  return gap;
}

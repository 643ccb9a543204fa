import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mean } from '../../src/dsp/arrays.ts';
import { Workspace } from '../../src/kernels/workspace.ts';
import { extractFeatures } from '../../src/network/clip-features.ts';
import { BANDS, FEATURE_SCALE, FeatureStream, PLANES } from '../../src/network/features.ts';
import { textbookSpectrogram } from '../dsp/textbook-spectrogram.ts';
import { chunksOf, largestGap } from '../support/signals.ts';
import { babble } from './fixtures.ts';

const FRAME = BANDS * PLANES;

function textbookBands(power) {
  const corner = (index) => 57 * (256 / 57) ** (index / 41);
  const triangles = Array.from({ length: 40 }, (_, index) => {
    const [low, top, high] = [index, index + 1, index + 2].map(corner);
    const heights = power.map((_, bin) =>
      Math.max(0, bin < top ? (bin - low) / (top - low) : (high - bin) / (high - top)),
    );
    return mean(power.map((value, bin) => value * heights[bin])) / mean(heights);
  });
  return [...power.slice(2, 58), ...triangles];
}

function textbookFeatures(samples) {
  const bands = textbookSpectrogram(samples, { windowLength: 512, hop: 160 }).map(textbookBands);
  const powers = bands.map(mean);
  const levels = bands.map((frame, j) => {
    const level = mean(powers.slice(Math.max(0, j - 279), j + 21));
    return frame.map((power) => 0.25 * Math.log(power / level + 1e-6) + 1);
  });
  return levels.flatMap((frame, j) => {
    const past = levels.slice(Math.max(0, j - 299), j + 1);
    return frame.flatMap((value, band) => [value, value - mean(past.map((row) => row[band]))]);
  });
}

test.each([1, 160, 2500, 56_001])('the features of %i samples match their definition', (length) => {
  const samples = babble(length);
  const expected = textbookFeatures(samples).map((value) => value * FEATURE_SCALE);
  expect(largestGap(extractFeatures(samples), expected)).toBeLessThan(1.2);
});

test('digital silence gives the floor, and no samples give no frames', () => {
  const floor = Math.round((0.25 * Math.log(1e-6) + 1) * FEATURE_SCALE);
  expect([...extractFeatures(new Float32Array(480))]).toEqual(
    Array(3 * BANDS)
      .fill([floor, 0])
      .flat(),
  );
  expect(extractFeatures(new Float32Array(0))).toHaveLength(0);
});

test('the level cancels: exactly for a power of two, and to the last bit otherwise', () => {
  const samples = babble(20_000);
  const scaled = (gain) => extractFeatures(samples.map((sample) => sample * gain));
  expect(largestGap(scaled(2 ** -15), scaled(1))).toBe(0);
  expect(largestGap(scaled(3e-5), scaled(1))).toBeLessThanOrEqual(2);
  expect(largestGap(scaled(30_000), scaled(1))).toBeLessThanOrEqual(2);
});

test('a very loud passage leaves no trace once it is out of both means', () => {
  const quiet = babble(160_000).map((sample) => sample * 1e-6);
  const afterBang = quiet.map((sample, n) => (n < 16_000 ? sample * 1e9 : sample));
  const tail = (samples) => extractFeatures(samples).subarray(700 * FRAME);
  expect(largestGap(tail(afterBang), tail(quiet))).toBe(0);
});

test('any chunking gives the same integers', () => {
  const workspace = new Workspace();
  const streamed = [];
  const stream = new FeatureStream(workspace, (frames, count) =>
    streamed.push(...workspace.shorts(frames, count * FRAME)),
  );
  fc.assert(
    fc.property(fc.nat(60_000), fc.integer({ min: 1, max: 9000 }), (length, chunk) => {
      const samples = babble(length);
      for (const part of chunksOf(samples, [chunk])) stream.push(part);
      stream.flush();
      expect(largestGap(streamed.splice(0), extractFeatures(samples))).toBe(0);
    }),
    { seed: 1, numRuns: 25 },
  );
});

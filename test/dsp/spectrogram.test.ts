import fc from 'fast-check';
import { expect, test } from 'vitest';
import { concatenate } from '../../src/dsp/arrays.ts';
import { BINS, Spectrogram } from '../../src/dsp/spectrogram.ts';
import { Random } from '../../src/random.ts';
import { chunksOf, sine } from '../support/signals.ts';
import { textbookSpectrogram } from './textbook-spectrogram.ts';

function noise(length) {
  const random = new Random(length);
  return Float32Array.from({ length }, () => random.uniform(-1, 1));
}

function run(spectrogram, samples, chunk = samples.length) {
  const parts = chunksOf(samples, [chunk]).map((part) => spectrogram.push(part));
  return concatenate([...parts, spectrogram.flush()]);
}

test.each([
  [512, 160, 6000],
  [400, 160, 1601],
  [511, 33, 700],
  [64, 1001, 9100],
  [512, 160, 1],
  [512, 160, 0],
])('a window of %i every %i on %i samples matches the DFT', (windowLength, hop, length) => {
  const samples = noise(length);
  const expected = textbookSpectrogram(samples, { windowLength, hop }).flat();
  const actual = run(new Spectrogram({ windowLength, hop }), samples);

  expect(actual.length).toBe(expected.length);
  expect(expected.every((power, index) => Math.abs(actual[index] - power) < 1e-4 * (1 + power))).toBe(true);
});

test('a tone on a bin has the power (amplitude · length / 4)²', () => {
  const tone = sine(40, 0.5, 4000, 512);
  const power = run(new Spectrogram({ windowLength: 512, hop: 160 }), tone);
  expect(power[10 * BINS + 40]).toBeCloseTo(64 ** 2, 1);
});

test('any chunking gives the same frames, and so does a second recording', () => {
  const sizes = [fc.integer({ min: 2, max: 512 }), fc.integer({ min: 50, max: 2000 }), fc.nat(12_000), fc.nat(5000)];
  fc.assert(
    fc.property(...sizes, (windowLength, hop, length, chunk) => {
      const spectrogram = new Spectrogram({ windowLength, hop });
      const whole = run(spectrogram, noise(length));
      expect(whole.length).toBe(Math.ceil(length / hop) * BINS);
      expect(Buffer.from(run(spectrogram, noise(length), chunk + 1).buffer).equals(Buffer.from(whole.buffer))).toBe(
        true,
      );
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('a frame comes out within the stated look-ahead', () => {
  const spectrogram = new Spectrogram({ windowLength: 400, hop: 160 });
  expect(spectrogram.push(noise(160 + spectrogram.lookAheadSamples)).length).toBeGreaterThan(0);
});

import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Resampler, resample } from '../../src/audio/resampler.ts';
import { concatenate } from '../../src/dsp/arrays.ts';
import { from, largestDifference, testSignal } from './support.ts';

const tone = (hertz, rate) =>
  Float32Array.from({ length: rate }, (_, i) => Math.sin((2 * Math.PI * hertz * i) / rate + 1));
const middle = (samples) => from([samples], 200, -200);
const RATES = [8000, 11025, 22050, 32000, 44100, 44101, 48000, 96000, 768000];

describe('Resampler', () => {
  it.each(RATES)('turns a tone at %i Hz into the same tone, with no delay', (rate) => {
    for (const hertz of [100, 0.43 * Math.min(rate, 16000)]) {
      const resampled = resample(tone(hertz, rate), rate, 16000);
      expect(resampled.length).toBe(16000);
      expect(largestDifference(middle(resampled), middle(tone(hertz, 16000)))).toBeLessThan(1e-3);
    }
  });

  it.each([22050, 44100, 48000, 96000])('keeps what would alias from %i Hz 65 dB down', (rate) => {
    for (const hertz of [9000, 10500]) {
      const silence = [new Float32Array(16000)];
      expect(largestDifference(middle(resample(tone(hertz, rate), rate, 16000)), silence)).toBeLessThan(
        10 ** (-65 / 20),
      );
    }
  });

  it('turns a constant into a constant, with no ripple', () => {
    const resampled = resample(new Float32Array(44100).fill(0.5), 44100, 16000);
    expect(largestDifference(middle(resampled), [new Float32Array(16000).fill(0.5)])).toBeLessThan(3e-7);
  });

  it('gives the same samples, and the right number, in any chunking', () => {
    const [signal] = testSignal(1, 30000).samples;
    const rate = fc.oneof(fc.constantFrom(16000, ...RATES), fc.integer({ min: 4000, max: 50000 }));
    const property = fc.property(
      rate,
      rate,
      fc.array(fc.nat(signal.length), { minLength: 1 }),
      (fromRate, toRate, cuts) => {
        fc.pre(toRate < 10 * fromRate);
        const ends = cuts.sort((a, b) => a - b);
        const input = signal.subarray(0, ends.at(-1));
        const resampler = new Resampler(fromRate, toRate);
        const parts = ends.map((end, index) => resampler.push(input.subarray(ends[index - 1], end)));
        const chunked = concatenate([...parts, resampler.flush()]);
        expect(chunked.length).toBe(Math.ceil((input.length * toRate) / fromRate));
        expect(largestDifference([chunked], [resample(input, fromRate, toRate)])).toBe(0);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 40 });
  });

  it('passes samples through at equal rates', () => {
    const samples = tone(100, 16000);
    expect(new Resampler(16000, 16000).push(samples)).toBe(samples);
  });

  it.each([0, -1, 0.5, Number.NaN])('refuses a rate of %s', (rate) => {
    expect(() => new Resampler(rate, 16000)).toThrow(/positive whole numbers/);
  });
});

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { GammatoneFilterbank, gammatoneBandwidth, logSpaced } from '../../../src/paper/pyknogram/gammatone.ts';
import { Pyknogram } from '../../../src/paper/pyknogram/pyknogram.ts';
import { separateEnergy, teagerEnergy } from '../../../src/paper/pyknogram/teager.ts';
import { chunksOf } from '../../support/signals.ts';
import { RATE, talk, together } from '../../support/voices.ts';
import { gammatoneResponse, textbookChannel } from './textbook-pyknogram.ts';

const signal = (length, at) => Float32Array.from({ length }, (_, n) => at(n / RATE));
const tone = (frequency, amplitude, length = 4000) =>
  signal(length, (t) => amplitude * Math.cos(2 * Math.PI * frequency * t + 1));
const worstError = (values, expected) => Math.max(...Array.from(values, (value, n) => Math.abs(value - expected(n))));

function pyknogramOf(...chunks) {
  const pyknogram = new Pyknogram();
  return [...chunks.flatMap((chunk) => pyknogram.push(chunk)), ...pyknogram.flush()];
}

describe('the gammatone filterbank', () => {
  test('has the impulse response of a fourth-order gammatone', () => {
    const centres = logSpaced(80, 3800, 7);
    const bands = new GammatoneFilterbank({ sampleRate: RATE, centres }).push(signal(1500, (t) => Number(t === 0)));
    centres.forEach((centre, channel) => {
      const expected = gammatoneResponse(centre, RATE, 1500);
      expect(worstError(bands[channel], (n) => expected[n])).toBeLessThan(1e-4 * Math.max(...expected));
    });
  });

  test('passes its centre whole, and a quarter one bandwidth away', () => {
    const gainAt = (frequency) => {
      const [band] = new GammatoneFilterbank({ sampleRate: RATE, centres: [1010] }).push(tone(frequency, 1));
      return Math.max(...band.subarray(2000));
    };
    expect(gainAt(1010)).toBeCloseTo(1, 2);
    expect(gainAt(1010 + gammatoneBandwidth(1010))).toBeCloseTo(0.25, 2);
  });

  test('refuses a centre that the rate cannot hold', () => {
    expect(() => new GammatoneFilterbank({ sampleRate: RATE, centres: [4000] })).toThrow('between 0 and 4000 Hz');
  });
});

describe('energy separation', () => {
  test("a tone's Teager energy is A² sin² Ω, and it separates into its own amplitude and frequency", () => {
    const tones = [fc.integer({ min: 200, max: 3700 }), fc.double({ min: 0.001, max: 1, noNaN: true })];
    const property = fc.property(...tones, (hz, amplitude) => {
      const samples = tone(hz, amplitude, 101);
      const energy = (amplitude * Math.sin((2 * Math.PI * hz) / RATE)) ** 2;
      const separated = separateEnergy(samples, RATE);
      expect(worstError(teagerEnergy(samples).subarray(1, -1), () => energy)).toBeLessThan(1e-4 * energy);
      expect(worstError(separated.frequency.subarray(2, -1), () => hz)).toBeLessThan(0.5);
      expect(worstError(separated.amplitude.subarray(2, -1), () => amplitude)).toBeLessThan(2e-3 * amplitude);
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });

  test('follows the envelope and the frequency of an AM-FM signal', () => {
    const envelope = (t) => 1 + 0.5 * Math.cos(2 * Math.PI * 8 * t);
    const frequencyAt = (t) => 1000 + 200 * Math.cos(2 * Math.PI * 5 * t);
    const samples = signal(
      4000,
      (t) => envelope(t) * Math.cos(2 * Math.PI * 1000 * t + 40 * Math.sin(2 * Math.PI * 5 * t)),
    );
    const { amplitude, frequency } = separateEnergy(samples, RATE);
    expect(worstError(amplitude.subarray(2, -1), (n) => envelope((n + 2) / RATE))).toBeLessThan(0.01);
    expect(worstError(frequency.subarray(2, -1), (n) => frequencyAt((n + 2) / RATE))).toBeLessThan(5);
  });

  test('gives zeros where there is no solution', () => {
    const growing = Float32Array.from({ length: 9 }, (_, n) => Math.cosh(n / 3));
    for (const samples of [new Float32Array(9), growing]) {
      const { amplitude, frequency } = separateEnergy(samples, RATE);
      expect([...amplitude.subarray(2, -1), ...frequency.subarray(2, -1)]).toEqual(Array(12).fill(0));
    }
  });
});

describe('the Pyknogram', () => {
  /** A tone's cell: its amplitude through the filter, in the channels that lie within b / 5 of it. */
  const cellOf = (centre, hz, amplitude) => {
    const offset = (hz - centre) / gammatoneBandwidth(centre);
    return Math.abs(offset) < 0.2 ? amplitude / (1 + offset ** 2) ** 2 : 0;
  };

  test.each([150, 440, 1000, 3000])(
    'a tone of %d Hz lights the channels that it is aligned with, and no others',
    (hz) => {
      const row = pyknogramOf(tone(hz, 0.3))[30];
      expect(Math.max(...row)).toBeGreaterThan(0.27);
      expect(worstError(row, (channel) => cellOf(Pyknogram.centres[channel], hz, 0.3))).toBeLessThan(0.002);
    },
  );

  test('two tones give two ridges, each of its own height', () => {
    const row = pyknogramOf(together(tone(300, 0.4), tone(1500, 0.1)))[30];
    const near = (centre) => Math.abs(centre - 300) < 100 || Math.abs(centre - 1500) < 400;
    const ridges = row.map((cell, channel) => (near(Pyknogram.centres[channel]) ? cell : 0));
    const expected = Pyknogram.centres.map((centre) => cellOf(centre, 300, 0.4) + cellOf(centre, 1500, 0.1));
    expect(worstError(ridges, (channel) => expected[channel])).toBeLessThan(0.002);
    expect(worstError(row, (channel) => ridges[channel])).toBeLessThan(0.002);
  });

  test('agrees with the textbook implementation on speech', () => {
    const samples = together(talk('ann', 0.3), talk('bob', 0.3));
    const rows = pyknogramOf(samples);
    const cells = Pyknogram.centres.flatMap((centre, channel) =>
      textbookChannel(samples, centre).map((expected, frame) => ({ expected, actual: rows[frame][channel] })),
    );
    const lit = cells.filter(({ expected, actual }) => expected > 0 || actual > 0);
    // Where sin Ω is near 0, one sample's rounding can decide a cell.
    const apart = lit.filter(({ expected, actual }) => Math.abs(actual - expected) > 0.01 * expected);
    expect(lit.length).toBeGreaterThan(500);
    expect(apart.length / lit.length).toBeLessThan(0.01);
  });

  test('gives ceil(duration / step) rows, the same for any chunking', () => {
    const samples = talk('cal', 0.7031);
    const whole = pyknogramOf(samples);
    expect(whole).toHaveLength(71);
    expect(pyknogramOf(...chunksOf(samples, [1, 79, 333, 4100]))).toEqual(whole);
    expect(pyknogramOf()).toEqual([]);
  });
});

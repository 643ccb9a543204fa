import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { concatenate } from '../../src/dsp/arrays.ts';
import { encodeModel, readStoredModel } from '../../src/network/model.ts';
import { neuralDetectors } from '../../src/network/overlap-detector.ts';
import { joinFrames } from '../../src/timeline/frames.ts';
import { chunksOf, largestGap } from '../support/signals.ts';
import { babble } from './fixtures.ts';
import { randomModel, textbookScores } from './textbook-network.ts';

const SECOND = 16_000;
/** Differenced, so that it has no DC offset. */
const CLIP = babble(6 * SECOND + 401).map((sample, n, all) => sample - (all[n - 1] ?? sample));

const MODELS = {
  'three taps throughout': randomModel(
    4,
    [
      { outChannels: 16, height: 5, stride: 2, padding: 2, taps: 3, ahead: 1 },
      { outChannels: 16, height: 3, stride: 4, padding: 1, taps: 3, ahead: 1 },
      { height: 3, padding: 1, taps: 3, residual: true },
      { height: 3, padding: 1, taps: 3, dilation: 2, ahead: 1, residual: true },
      { outChannels: 32, height: 12 },
      { taps: 3, dilation: 3, ahead: 2, residual: true },
      { taps: 3, dilation: 32, residual: true },
      { outChannels: 6, taps: 3, ahead: 1 },
    ],
    CLIP,
  ),
  'odd shapes': randomModel(
    2,
    [
      { outChannels: 16, height: 7, stride: 13, padding: 1, taps: 2, ahead: 1 },
      { height: 5, padding: 2, taps: 3, ahead: 1, residual: true },
      { outChannels: 24, height: 2, stride: 3, taps: 3 },
      { height: 3, padding: 1, taps: 3, residual: true },
      { outChannels: 16, height: 3, taps: 3 },
      { taps: 5, dilation: 7, ahead: 3, residual: true },
      { outChannels: 3 },
    ],
    CLIP,
  ),
};

const detectorsOf = (model) =>
  neuralDetectors(readStoredModel({ name: 'random', bytes: encodeModel(model) }, 'overlap'));

/** Pushes chunks of these lengths in turn. */
function run(detector, samples, lengths = [samples.length]) {
  const parts = chunksOf(samples, lengths).map((chunk) => detector.push(chunk));
  const { overlap, speech } = joinFrames([...parts, detector.flush()]);
  return { overlap, speech };
}

const gap = (a, b) => Math.max(largestGap(a.overlap, b.overlap), largestGap(a.speech, b.speech));
const from = ({ overlap, speech }, frame) => ({ overlap: overlap.subarray(frame), speech: speech.subarray(frame) });

describe.each(Object.entries(MODELS))('a random model with %s', (_, model) => {
  const create = detectorsOf(model);

  test.each([CLIP.length, 1601, 7000])('matches floating point on %i samples', (length) => {
    const samples = CLIP.subarray(0, length);
    const expected = textbookScores(model, samples);
    expect(gap(run(create(), samples), expected)).toBeLessThan(0.004);
    expect(Math.max(...expected.overlap) - Math.min(...expected.overlap)).toBeGreaterThan(0.004);
  });

  test('gives the same frames for any chunking, through long silence too', () => {
    const samples = concatenate([CLIP, new Float32Array(25 * SECOND), CLIP]);
    const whole = run(detectorsOf(model)(), samples);
    const length = fc.oneof(fc.integer({ min: 100, max: 700 }), fc.integer({ min: 1, max: 8 * SECOND }));
    expect(gap(run(create(), samples, [160]), whole)).toBe(0);
    fc.assert(
      fc.property(fc.array(length, { minLength: 1, maxLength: 4 }), (lengths) => {
        fc.pre(lengths.reduce((sum, each) => sum + each) > 100);
        expect(gap(run(create(), samples, lengths), whole)).toBe(0);
      }),
      { seed: 1, numRuns: 20 },
    );
  });

  test('does not depend on the level', () => {
    const reference = run(create(), CLIP);
    fc.assert(
      fc.property(fc.integer({ min: -90, max: 30 }), (decibels) => {
        const scaled = CLIP.map((sample) => sample * 10 ** (decibels / 20));
        expect(gap(run(create(), scaled), reference)).toBeLessThan(0.003);
      }),
      { seed: 1, numRuns: 8 },
    );
  });

  test('is not disturbed by a DC offset far louder than the sound, at either end', () => {
    const shifted = CLIP.map((sample) => 0.01 * sample + 0.2);
    expect(gap(run(create(), shifted), run(create(), CLIP))).toBeLessThan(0.02);
    expect(gap(run(create(), shifted, [7]), run(create(), shifted))).toBe(0);
  });

  test('gives each frame within its stated look-ahead, which is no longer than needed', () => {
    const detector = create();
    let frames = 0;
    let longestWait = 0;
    for (let end = 16; end <= CLIP.length; end += 16) {
      const count = detector.push(CLIP.subarray(end - 16, end)).overlap.length;
      if (count > 0) longestWait = Math.max(longestWait, end / SECOND - (frames + 1) * detector.step);
      frames += count;
    }
    expect(longestWait).toBeCloseTo(detector.lookAhead, 6);
  });

  test('started late, it agrees exactly once its memory has passed', () => {
    const samples = babble(16 * SECOND);
    const settled = Math.ceil(create().memory * 50);
    const late = from(run(create(), samples.subarray(3 * SECOND)), settled);
    expect(late.overlap.length).toBeGreaterThan(50);
    expect(gap(late, from(run(create(), samples), 150 + settled))).toBe(0);
  });

  test('detectors that run side by side do not disturb each other', () => {
    const expected = run(create(), CLIP);
    const detector = create();
    const early = detector.push(CLIP);
    run(create(), babble(SECOND));
    expect(largestGap(concatenate([early.overlap, detector.flush().overlap]), expected.overlap)).toBe(0);
  });

  test.each([
    ['no samples', new Float32Array(0)],
    ['10 ms', CLIP.subarray(0, 160)],
    ['digital silence', new Float32Array(SECOND + 1)],
    ['a constant offset', new Float32Array(SECOND).fill(0.1)],
  ])('finds nobody in %s', (_, samples) => {
    const zeros = new Float32Array(Math.ceil(samples.length / 320));
    expect(run(create(), samples)).toEqual({ overlap: zeros, speech: zeros });
  });
});

test('sums do not overflow when every weight and every input is at its largest', () => {
  const shapes = [
    { outChannels: 64, height: 6, stride: 6 },
    { outChannels: 16, height: 16, taps: 3, ahead: 1 },
    { outChannels: 6 },
  ];
  const model = randomModel(4, shapes, CLIP.subarray(0, 640));
  const [first, wide, last] = model.layers;
  Object.assign(first, { weights: first.weights.fill(0), bias: first.bias.fill(1.25), peak: 1 });
  Object.assign(wide, { weights: wide.weights.fill(1 / 3072), bias: wide.bias.fill(0), peak: 1.25 });
  last.peak = 5;
  const samples = CLIP.subarray(0, SECOND);
  expect(gap(run(detectorsOf(model)(), samples), textbookScores(model, samples))).toBeLessThan(0.01);
});

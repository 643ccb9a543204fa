import { expect, test } from 'vitest';
import { createScorer } from '../../src/channels/choose.ts';
import { loadMethod } from '../../src/detect/methods.ts';
import { concatenate } from '../../src/dsp/arrays.ts';
import { detectOverlap } from '../../src/index.ts';
import { Workspace } from '../../src/kernels/workspace.ts';
import { Random } from '../../src/random.ts';
import { joinFrames, sliceFrames } from '../../src/timeline/frames.ts';
import { intersect, totalSeconds } from '../../src/timeline/spans.ts';
import { conversation, leak, RATE, sum, twoVoices, withHiss } from '../support/calls.ts';
import { chunksOf, largestGap } from '../support/signals.ts';

const method = await loadMethod({});
const { ada, ben, overlap } = twoVoices();
const doubled = (decibels, delay) => withHiss(sum(ada, ben, leak(ben, decibels, delay)), 1);

async function framesOf(samples, lengths = [Infinity]) {
  const scorer = await createScorer(method, { sampleRate: RATE, channelCount: 1 }, {});
  return joinFrames([...chunksOf(samples, lengths).map((chunk) => scorer.push([chunk])), scorer.flush()]);
}

test.each([
  [-3, 0.0875],
  [-3, 0.3],
  [-10, 0.6],
])('a copy at %i dB after %f s is no overlap, and a second person still is', async (decibels, delay) => {
  const result = await detectOverlap({ sampleRate: RATE, samples: doubled(decibels, delay) });
  expect(totalSeconds(intersect(result.segments, overlap)) / totalSeconds(overlap)).toBeGreaterThan(0.7);
  // Ben is alone here, once his copy has been heard for a second.
  const alone = [
    { start: 6.2, end: 10.5 },
    { start: 15.7, end: 22.6 },
  ];
  expect(totalSeconds(intersect(result.segments, alone))).toBeLessThan(0.05 * totalSeconds(alone));
});

test("with no copy, the scores are the detector's own", async () => {
  const detector = method.createDetector();
  expect(await framesOf(conversation)).toEqual(joinFrames([detector.push(conversation), detector.flush()]));
});

test('any chunking, and a start one memory earlier, give the same frames', async () => {
  const samples = concatenate([doubled(-6, 0.25), doubled(-20, 0.25)]);
  const whole = await framesOf(samples);
  expect(await framesOf(samples, [1, 333, 160, 2001])).toEqual(whole);
  const { memory, layout } = await createScorer(method, { sampleRate: RATE, channelCount: 1 }, {});
  const settled = (start) => Math.round((start + Math.ceil(memory)) / layout.step);
  expect(sliceFrames(await framesOf(samples.subarray(7 * RATE)), settled(0))).toEqual(sliceFrames(whole, settled(7)));
});

test.each([16, 512])('the product of two transforms of %i points is that of a circular convolution', (size) => {
  const [workspace, random] = [new Workspace(), new Random(size)];
  const roots = workspace.kernels.createRoots(size);
  const [a, b] = [0, 1].map(() => workspace.reserve(8 * size)).map((at) => workspace.floats(at, 2 * size));
  for (const values of [a, b]) values.set(values.map(() => random.uniform(-1, 1)));
  const times = (i, j) => [a[i] * b[j] - a[size + i] * b[size + j], a[i] * b[size + j] + a[size + i] * b[j]];
  const expected = new Float64Array(2 * size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < size; j++) {
      for (const [part, value] of times(i, j).entries()) expected[part * size + ((i + j) % size)] += value;
    }
  }
  for (const { byteOffset } of [a, b]) workspace.kernels.forwardTransform(byteOffset, size, roots);
  for (let bin = 0; bin < size; bin++) [a[bin], a[size + bin]] = times(bin, bin).map((value) => value / size);
  workspace.kernels.inverseTransform(a.byteOffset, size, roots);
  expect(largestGap(a, expected)).toBeLessThan(1e-4);
});

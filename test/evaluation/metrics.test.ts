import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readTextFile } from '../../src/batch/text-file.ts';
import { mean } from '../../src/dsp/arrays.ts';
import { bootstrapInterval } from '../../src/evaluation/bootstrap.ts';
import { Evaluation } from '../../src/evaluation/metrics.ts';
import { averagePrecision, bestF1, curveOf, equalErrorRate } from '../../src/evaluation/ranking.ts';
import { overlapOfLabels } from '../../src/labels/labels.ts';
import { readRttm } from '../../src/labels/rttm.ts';
import { readUem } from '../../src/labels/uem.ts';
import { Random } from '../../src/random.ts';
import { labelFrames } from '../../src/timeline/frames.ts';

/** A character a second. */
const drawn = (line) =>
  [...line.matchAll(/#+/g)].map(({ 0: run, index }) => ({ start: index, end: index + run.length }));
const near = (values, digits = 9) =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [key, expect.closeTo(value, digits)]));

describe('time', () => {
  const overlap = drawn(' ####   #   ##  ');
  const flagged = drawn('   ###      ####');
  const scoring = drawn('#############   ');

  test('is scored over the whole recording', () => {
    const metrics = new Evaluation().add({ overlap }, { duration: 16, segments: flagged }).metrics();
    expect(metrics).toMatchObject(
      near({ precision: 4 / 7, recall: 4 / 7, miss: 3 / 7, falseAlarm: 3 / 7, falsePositiveRate: 3 / 9 }),
    );
    expect(metrics.recallByLength.slice(3)).toEqual([
      { from: 1, to: 2, count: 1, seconds: 1, recall: 0, found: 0 },
      { from: 2, to: Infinity, count: 2, seconds: 6, recall: 4 / 6, found: 1 },
    ]);
  });

  test('is scored inside the UEM only', () => {
    const metrics = new Evaluation().add({ overlap, scored: scoring }, { duration: 16, segments: flagged }).metrics();
    expect(metrics).toMatchObject(near({ scoredSeconds: 13, precision: 3 / 4, recall: 3 / 6, f1: 6 / 10 }));
  });

  test('gives no figure where there is nothing to divide by', () => {
    const metrics = new Evaluation().add(
      { overlap: [] },
      { duration: 1, segments: [], scores: { step: 1, values: [0] } },
    );
    expect(metrics.metrics()).toMatchObject({
      precision: NaN,
      recall: NaN,
      f1: NaN,
      ap: NaN,
      eer: NaN,
      falsePositiveRate: 0,
    });
  });
});

test('a frame belongs to the span that holds its middle', () => {
  expect([
    ...labelFrames(
      [
        { start: 0.03, end: 0.07 },
        { start: 0.095, end: 9 },
      ],
      0.02,
      6,
    ),
  ]).toEqual([0, 1, 1, 0, 0, 1]);
});

// The expected values are from pyannote.metrics 3.2.1 (DetectionPrecisionRecallFMeasure, DetectionErrorRate and
// det_curve, on Annotation.get_overlap) and scikit-learn 1.9 (average_precision_score, precision_recall_curve).
describe('agrees with pyannote.metrics and scikit-learn', () => {
  const read = (name) => readTextFile(join(import.meta.dirname, 'fixtures', name));
  const [references, hypotheses] = ['reference.rttm', 'hypothesis.rttm'].map((name) => readRttm(read(name)));
  const evaluations = [...readUem(read('reference.uem'))].map(([id, scored]) => {
    const segments = overlapOfLabels(hypotheses.get(id));
    const score = (flag, frame) => Math.round(1000 * (0.3 * flag + (0.6 * ((frame * 37) % 101)) / 101)) / 1000;
    const scores = { step: 0.02, values: Array.from(labelFrames(segments, 0.02, 2000), score) };
    return new Evaluation().add(
      { overlap: overlapOfLabels(references.get(id)), scored },
      { duration: 40, segments, scores },
    );
  });

  test('for each file', () => {
    expect(evaluations.map((evaluation) => evaluation.metrics())).toMatchObject([
      near({
        precision: 0.5802107728,
        recall: 0.8925247673,
        f1: 0.7032525133,
        miss: 0.1074752327,
        falseAlarm: 0.6457520264,
      }),
      near({
        precision: 0.70516197,
        recall: 0.8969849246,
        f1: 0.7895900914,
        miss: 0.1030150754,
        falseAlarm: 0.375041876,
      }),
    ]);
  });

  test('pooled', () => {
    const pooled = evaluations.reduce((sum, evaluation) => sum.merge(evaluation), new Evaluation()).metrics();
    expect(pooled).toMatchObject({
      ...near({ precision: 0.6548199402, recall: 0.8953875927, f1: 0.7564376221, miss: 0.1046124073 }),
      ...near({ falseAlarm: 0.4719922589, referenceSeconds: 9.301, ap: 0.5026891471, bestF1: 0.5445292621 }),
      // pyannote averages the two points beside the crossing, where Overtalk interpolates between them.
      ...near({ eer: 0.2999 }, 2),
    });
  });
});

describe('scores', () => {
  test('two unit normals d apart have an EER of Φ(−d/2)', () => {
    const random = new Random(1);
    const draw = (centre) => Array.from({ length: 50_000 }, () => random.normal(centre));
    expect(equalErrorRate(curveOf(draw(1), draw(-1)))).toBeCloseTo(0.1587, 2);
  });

  test('perfect, reversed and constant scores', () => {
    const curves = [curveOf([1, 2], [-1, 0]), curveOf([-1, 0], [1, 2]), curveOf([3], [3, 3, 3])];
    expect(curves.map(equalErrorRate)).toEqual([0, 1, 0.5]);
    expect([averagePrecision(curves[0]), averagePrecision(curves[2])]).toEqual([1, 0.25]);
    expect(bestF1(curves[0])).toMatchObject({ threshold: 1, f1: 1 });
  });

  test('AP is the mean precision at each overlapped case', () => {
    const scores = fc.array(fc.integer({ min: -40, max: 40 }), { minLength: 1 });
    const property = fc.property(scores, scores, (positives, negatives) => {
      const from = (list, threshold) => list.filter((score) => score >= threshold).length;
      const precisions = positives.map((at) => from(positives, at) / (from(positives, at) + from(negatives, at)));
      expect(averagePrecision(curveOf(positives, negatives))).toBeCloseTo(mean(precisions), 9);
    });
    fc.assert(property, { seed: 1 });
  });
});

test('the bootstrap interval of a mean is about ±1.96 standard errors, and the same every time', () => {
  const coins = Array.from({ length: 400 }, (_, index) => index % 2);
  expect(bootstrapInterval(coins, mean)).toEqual(near({ low: 0.451, high: 0.549 }, 2));
  expect(bootstrapInterval(coins, mean)).toEqual(bootstrapInterval(coins, mean));
});

// Each feature against a value that is known in closed form.
import { expect, test } from 'vitest';
import { mean } from '../../../src/dsp/arrays.ts';
import { flatness } from '../../../src/paper/baselines/flatness.ts';
import { kurtosis } from '../../../src/paper/baselines/kurtosis.ts';
import { sapvr } from '../../../src/paper/baselines/sapvr.ts';
import { energyRatio, inverseVariance } from '../../../src/paper/cnmf/features.ts';
import { linearPyknogram } from '../../../src/paper/pyknogram/features.ts';
import { Pyknogram } from '../../../src/paper/pyknogram/pyknogram.ts';
import { calibrate } from '../../../src/paper/windowed/calibration.ts';
import { Random } from '../../../src/random.ts';
import { RATE, silence, talk, together } from '../../support/voices.ts';

const random = new Random(1);
const gaussian = silence(10).map(() => random.normal(0, 0.05));
const harmonics = (pitch, count) =>
  silence(1).map(
    (_, n) =>
      0.05 *
      mean(Array.from({ length: count }, (_, h) => Math.sin((2 * Math.PI * pitch * (h + 1) * n) / RATE + h * h))),
  );

function featureOf({ measure, ofWindow }, samples) {
  const rows = measure().push(samples).slice(10);
  return ofWindow(Array.from(rows[0], (_, column) => mean(rows.map((row) => row[column]))));
}

test('kurtosis is 3 for Gaussian noise and 1.5 for a tone', () => {
  expect(Math.exp(featureOf(kurtosis, gaussian))).toBeCloseTo(3, 1);
  expect(Math.exp(featureOf(kurtosis, harmonics(300, 1)))).toBeCloseTo(1.5, 3);
});

test("flatness is that of Rayleigh's distribution for white noise, and near 0 for a tone", () => {
  const EULER = 0.5772;
  expect(featureOf(flatness, gaussian)).toBeCloseTo((2 * Math.exp(-EULER / 2)) / Math.sqrt(Math.PI), 2);
  expect(featureOf(flatness, harmonics(1000, 1))).toBeLessThan(0.01);
});

test('SAPVR is high for one pitch, lower for two, and near 0 for noise', () => {
  const [one, two] = [harmonics(200, 18), together(harmonics(200, 18), harmonics(137, 18))].map((x) =>
    featureOf(sapvr, x),
  );
  expect(one).toBeGreaterThan(3);
  expect(two).toBeLessThan(one / 3);
  expect(featureOf(sapvr, gaussian)).toBeLessThan(0.1);
});

test("the Pyknogram's feature is the distance between successive frames, and 0 for a steady tone", () => {
  const samples = talk('ann', 0.5);
  const rows = new Pyknogram().push(samples);
  const distances = rows.slice(1).map((row, i) => Math.hypot(...row.map((cell, channel) => cell - rows[i][channel])));
  expect(featureOf(linearPyknogram, samples)).toBeCloseTo(mean(distances.slice(9)), 6);
  expect(featureOf(linearPyknogram, harmonics(1000, 1))).toBeLessThan(1e-5);
});

test('the energy ratio and the inverse variance follow eqs. 9 and 10', () => {
  expect(energyRatio(Float64Array.of(2, 10, 0, 9))).toBe(0.9);
  expect(energyRatio(Float64Array.of(0, 0))).toBe(0);
  // The differences are 1, 1, 1, 0, 0, 0 for one talker of four, and 1, 1, 1, 1, 0, 0 for two.
  expect(inverseVariance(Float64Array.of(7, 0, 0, 0))).toBeCloseTo(4);
  expect(inverseVariance(Float64Array.of(7, 7, 0, 0))).toBeCloseTo(4.5);
  expect(inverseVariance(Float64Array.of(3, 3, 3))).toBe(1000);
});

test.each([1, -1])('calibration passes a tenth of one talker, on the side of the overlap (%d)', (side) => {
  const single = Array.from({ length: 100 }, (_, i) => i);
  const passing = (shift) => {
    const calibration = calibrate(
      single,
      single.map((value) => value + side * shift),
    );
    return single.filter((value) => (value - calibration.centre) / calibration.spread > 0);
  };
  expect(passing(20)).toEqual(side > 0 ? single.slice(90) : single.slice(0, 10));
  expect(passing(200)).toEqual([]);
});

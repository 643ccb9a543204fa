import { expect, test } from 'vitest';
import { joinBases } from '../../../src/paper/cnmf/bases.ts';
import { CnmfDecomposer } from '../../../src/paper/cnmf/decomposer.ts';
import { initialCnmfState, OnlineCnmf } from '../../../src/paper/cnmf/online.ts';
import { Random } from '../../../src/random.ts';
import { cost, learn, nested, ones, reconstruct, sum, updateActivations } from './textbook-cnmf.ts';

const randomRows = (rows, columns, at) => Array.from({ length: rows }, () => Array.from({ length: columns }, at));
const noise = (frames, bins, seed) => {
  const random = new Random(seed);
  return randomRows(frames, bins, () => random.uniform() ** 2);
};

function expectClose(actual, expected) {
  expect(actual).toHaveLength(expected.length);
  expect(Math.max(...expected.map((value, i) => Math.abs(actual[i] - value) / (value + 1e-3)))).toBeLessThan(1e-3);
}

// The last two shapes have so many bases that the denominators are taken by way of Y.
const SHAPES = [
  { bins: 17, count: 3, span: 4 },
  { bins: 12, count: 1, span: 1 },
  { bins: 55, count: 13, span: 5 },
  { bins: 5, count: 14, span: 3 },
  { bins: 1, count: 2, span: 2 },
];

test.each(SHAPES)('decomposing agrees with the textbook for %o', (shape) => {
  const { bases } = initialCnmfState(shape, 3);
  const decomposer = new CnmfDecomposer(bases, { sparsity: 0.3, iterations: 4 });
  // A longer spectrogram makes new room, and must leave nothing behind for a shorter one.
  for (const frames of [4, 15, 1]) {
    const X = noise(frames, shape.bins, frames);
    let H = ones(frames, shape.count);
    for (let i = 0; i < 4; i++) H = updateActivations(X, nested(bases), H, 0.3);
    expectClose(
      decomposer.decompose(X).flatMap((row) => [...row]),
      H.flat(),
    );
  }
});

test.each(SHAPES)('learning agrees with the textbook for %o', (shape) => {
  const settings = { sparsity: 0.05, iterations: 3 };
  const utterances = [9, 14, 6].map((frames) => noise(frames, shape.bins, frames));
  const initial = initialCnmfState(shape);
  const cnmf = new OnlineCnmf(initial, settings);
  for (const spectra of utterances) cnmf.learn(spectra);
  expectClose(cnmf.state.bases.values, learn(initial.bases, utterances, settings).flat(2));
});

const SHAPE = { bins: 24, count: 3, span: 4 };

/** A rising line, a falling line and a pulsing chord. */
const PLANTED = [0, 1, 2, 3].map((t) =>
  Array.from({ length: SHAPE.bins }, (_, f) => [
    f === 2 * t ? 0.5 : 0,
    f === 15 - 2 * t ? 0.5 : 0,
    f >= 20 && t % 3 === 0 ? 8 ** -0.5 : 0,
  ]),
);

function plantedUtterance(seed) {
  const random = new Random(seed);
  return reconstruct(
    PLANTED,
    randomRows(80, 3, () => (random.chance(0.1) ? random.uniform(1, 3) : 0)),
  );
}

test('the cost falls from iteration to iteration, in learning and in decomposing', () => {
  const X = plantedUtterance(1);
  const initial = initialCnmfState(SHAPE);
  const counts = [2, 3, 5, 10, 20, 50, 100];
  const learning = counts.map((iterations) => {
    const cnmf = new OnlineCnmf(initial, { iterations });
    const H = cnmf.learn(X);
    return cost(X, nested(cnmf.state.bases), H, 0.01);
  });
  const decomposing = counts.map((iterations) =>
    cost(X, nested(initial.bases), new CnmfDecomposer(initial.bases, { iterations }).decompose(X), 0.01),
  );
  for (const costs of [learning, decomposing]) expect(costs).toEqual([...new Set(costs)].sort((a, b) => b - a));
  expect(learning.at(-1)).toBeLessThan(learning[0] / 4);
});

test('planted bases are recovered', () => {
  const [unheard, ...utterances] = Array.from({ length: 9 }, (_, seed) => plantedUtterance(seed));
  // About half of all starts end in a local minimum, so the one with the lowest cost is taken.
  const starts = [0, 1, 2, 3].map((seed) => {
    // A basis that is shifted in time explains the data as well, so the span leaves room for that.
    const cnmf = new OnlineCnmf(initialCnmfState({ ...SHAPE, span: 8 }, seed));
    for (const utterance of utterances) cnmf.learn(utterance);
    const { bases } = cnmf.state;
    return { W: nested(bases), cost: cost(unheard, nested(bases), new CnmfDecomposer(bases).decompose(unheard), 0.01) };
  });
  const [{ W }] = starts.sort((a, b) => a.cost - b.cost);
  for (const planted of [0, 1, 2]) {
    const cosine = (k, shift) => sum(4, (t) => sum(SHAPE.bins, (f) => W[t + shift][f][k] * PLANTED[t][f][planted]));
    const cosines = [0, 1, 2].flatMap((k) => [0, 1, 2, 3, 4].map((shift) => cosine(k, shift)));
    expect(Math.max(...cosines)).toBeGreaterThan(0.98);
  }
});

test('learning goes on from a saved state exactly as if it had never stopped', () => {
  const [first, second] = [1, 2].map(plantedUtterance);
  const unbroken = new OnlineCnmf(initialCnmfState(SHAPE));
  unbroken.learn(first);
  const resumed = new OnlineCnmf(unbroken.state);
  for (const cnmf of [unbroken, resumed]) cnmf.learn(second);
  expect(resumed.state).toEqual(unbroken.state);
});

test('silence changes nothing', () => {
  const cnmf = new OnlineCnmf(initialCnmfState(SHAPE));
  expect(cnmf.learn([])).toEqual([]);
  expect(cnmf.learn(randomRows(1, SHAPE.bins, () => 0))).toEqual([new Float32Array(3)]);
  expect(cnmf.state).toEqual(initialCnmfState(SHAPE));
});

test('joined bases lie side by side, and shapes that do not fit are refused', () => {
  const set = (count, ...values) => ({ bins: 2, span: 1, count, values: Float32Array.from(values) });
  expect(joinBases([set(1, 1, 2), set(2, 3, 4, 5, 6)])).toEqual(set(3, 1, 3, 4, 2, 5, 6));
  expect(() => joinBases([set(1, 1, 2), { ...set(1, 1, 2), span: 2 }])).toThrow('same bins and span');
  expect(() => new CnmfDecomposer(set(1, 1))).toThrow('stated size');
  expect(() => new CnmfDecomposer(set(1, 1, 2)).decompose([[1, 2, 3]])).toThrow('2 bins');
});

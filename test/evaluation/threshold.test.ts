import { expect, test } from 'vitest';
import { rethreshold, ThresholdSearch } from '../../src/evaluation/threshold.ts';

/** Scores that fall by 0.01 a second from 0.995, so that a threshold t flags the first 100 · (1 − t) seconds. */
const RESULT = {
  duration: 100,
  speech: [{ start: 0, end: 100 }],
  scores: { step: 1, values: Array.from({ length: 100 }, (_, second) => 0.995 - second / 100) },
};

const fit = (...ends) =>
  ends
    .reduce(
      (search, end) => search.add({ overlap: [{ start: 0, end }] }, RESULT, rethreshold(RESULT)),
      new ThresholdSearch(),
    )
    .fit();

test('each goal gets its threshold', () => {
  expect(fit(44)).toEqual({
    amount: { threshold: 0.56, precision: 1, recall: 1, f1: 1, amount: 1 },
    f1: expect.objectContaining({ threshold: 0.56 }),
    precision: expect.objectContaining({ threshold: 0.5, precision: 0.88 }),
    recall: expect.objectContaining({ threshold: 0.65, recall: 35 / 44 }),
  });
});

test('a recording that is held out has no say in its threshold', () => {
  // Fitted to the other two, they flag 40, 35 and 15 seconds.
  expect(fit(10, 20, 60).amount).toMatchObject({
    threshold: 0.7,
    recall: 60 / 90,
    heldOut: { recall: 45 / 90, amount: 1 },
  });
});

test('labels without overlap give no fit', () => expect(fit(0)).toBeUndefined());

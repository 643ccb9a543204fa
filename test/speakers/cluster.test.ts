// Clustering, on embeddings that are planted: a direction for each person, under noise.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { concatenate, splitRows } from '../../src/dsp/arrays.ts';
import { Random } from '../../src/random.ts';
import { blocksOf } from '../../src/speakers/blocks.ts';
import { findClusters, followVoices, parseSpeakerCount } from '../../src/speakers/cluster.ts';
import { dot, dotAll, unit } from '../../src/speakers/vectors.ts';

const noise = (random, length = 64) => Float32Array.from({ length }, () => random.normal(0, 1 / 8));

/** `order` gives whose turn each is. A turn lasts 4 s. */
function plant(order, random) {
  const voices = Array.from({ length: Math.max(...order) + 1 }, () => unit(noise(random)));
  const truth = order.flatMap((person) => Array(20).fill(person));
  const embeddings = concatenate(truth.map((person) => noise(random).map((value, i) => value + voices[person][i])));
  const speech = new Float32Array(truth.length).fill(1);
  return { truth, blocks: blocksOf(embeddings, { speech, overlap: speech.map(() => 0) }, 0.2) };
}

function recovers({ truth, blocks }, count) {
  const clusters = findClusters(blocks, parseSpeakerCount(count));
  const { leaders } = followVoices(blocks, clusters);
  const labelOf = (person) => leaders[truth.indexOf(person) + 10];
  expect(clusters).toHaveLength(new Set(truth).size);
  expect(new Set([...new Set(truth)].map(labelOf)).size).toBe(clusters.length);
  const labels = new Map([...new Set(truth)].map((person) => [person, labelOf(person)]));
  expect(truth.filter((person, block) => leaders[block] === labels.get(person)).length / truth.length).toBeGreaterThan(
    0.98,
  );
}

test('one to six people are found, told or not', () => {
  const holds = (people, seed, isTold) => {
    const random = new Random(seed);
    const order = random.shuffled(Array.from({ length: 6 * people }, (_, turn) => turn % people));
    recovers(plant(order, random), isTold ? people : 'auto');
  };
  fc.assert(fc.property(fc.integer({ min: 1, max: 6 }), fc.nat(), fc.boolean(), holds), { seed: 1, numRuns: 30 });
});

test('somebody with 5% of an hour is found', () => {
  recovers(
    plant(
      Array.from({ length: 900 }, (_, turn) => (turn % 20 === 7 ? 2 : turn % 2)),
      new Random(2),
    ),
    'auto',
  );
});

test('a range holds the count within it', () => {
  const { blocks } = plant([0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3], new Random(3));
  expect(['1-2', '2-6'].map((range) => findClusters(blocks, parseSpeakerCount(range)).length)).toEqual([2, 4]);
});

test('a count is a number, a range or auto', () => {
  expect([3, '3', ' 2-4', 'AUTO'].map(parseSpeakerCount).map(({ least, most }) => [least, most])).toEqual([
    [3, 3],
    [3, 3],
    [2, 4],
    [1, 100],
  ]);
  for (const wrong of [0, 2.5, '4-2', 101, 'two', ''])
    expect(() => parseSpeakerCount(wrong)).toThrow(/must be a count/);
});

test('the tiled products are the plain ones', () => {
  const random = new Random(4);
  const [vectors, others] = [noise(random, 250 * 64), splitRows(noise(random, 243 * 64), 64)];
  const plain = splitRows(vectors, 64).flatMap((vector) => others.map((other) => dot(vector, other)));
  const products = dotAll(vectors, others);
  expect(products).toHaveLength(plain.length);
  expect(plain.reduce((worst, value, at) => Math.max(worst, Math.abs(value - products[at])), 0)).toBeLessThan(1e-5);
});

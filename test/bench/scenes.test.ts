import { expect, test } from 'vitest';
import { interrupted, monologue, takingTurns } from '../../bench/robustness/scenes.ts';
import { findPhrases, RATE, within } from '../../bench/robustness/signal.ts';
import { meanSquare } from '../../src/dsp/arrays.ts';
import { Random } from '../../src/random.ts';
import { lengthOf, overlapOfTurns } from '../../src/timeline/spans.ts';

/** Hums for two seconds in every three. */
function hummer(name, amplitude, pitch) {
  const samples = Float32Array.from({ length: 20 * RATE }, (_, i) =>
    i % (3 * RATE) < 2 * RATE ? amplitude * Math.sin((2 * Math.PI * pitch * i) / RATE) : 0,
  );
  return { name, samples, phrases: findPhrases(samples) };
}

const [ann, bob] = [hummer('ann', 0.1, 200), hummer('bob', 0.5, 130)];

test('interruptions have the stated length and ratio, and lie where the labels say', () => {
  const scene = interrupted(ann, bob, { sir: 10, seconds: 0.5 }, new Random(1));
  const alone = monologue(ann).samples;
  const added = scene.samples.map((sample, i) => sample - alone[i]);
  const overlaps = overlapOfTurns(scene.turns);
  expect(overlaps.length).toBeGreaterThanOrEqual(5);
  expect(findPhrases(added)).toHaveLength(overlaps.length);
  for (const overlap of overlaps) {
    expect(lengthOf(overlap)).toBeCloseTo(0.5);
    expect(10 * Math.log10(meanSquare(within(alone, overlap)) / meanSquare(within(added, overlap)))).toBeCloseTo(10, 0);
  }
});

test('fast turns alternate and never overlap', () => {
  const { turns } = takingTurns([ann, bob], 0.1, new Random(1));
  expect(turns.slice(0, 3).map(({ speaker }) => speaker)).toEqual(['ann', 'bob', 'ann']);
  expect(overlapOfTurns(turns)).toEqual([]);
});

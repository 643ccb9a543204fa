// Guards the shipped weights and all that stands between them and a result. After new weights, store their scores
// with `npx vitest run test/accuracy --update`, and read the difference.
import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { detectOverlap } from '../../src/index.ts';
import { overtalk, parseJsonLines } from '../support/command.ts';
import { dataPath, describeWithData, SAMPLE } from '../support/data.ts';

/** Each floor lies about a point under the model card's figure. */
const MODELS = {
  default: { wordAp: 0.719, tightAp: 0.74, f1: 0.647, flagged: 0.0015 },
  fast: { wordAp: 0.7, tightAp: 0.716, f1: 0.627, flagged: 0.002 },
};

describe.each(Object.entries(MODELS))('%s', (model, floors) => {
  test('gives the stored scores on the sample', async () => {
    const { scores, speech } = await detectOverlap(SAMPLE, { model, scores: true });
    const everyFifth = scores.values.filter((_, frame) => frame % 5 === 0).map((score) => Math.round(100 * score));
    const spans = speech.map(({ start, end }) => `${start}-${end}`);
    await expect(`${everyFifth.join(' ')}\n${spans.join(' ')}\n`).toMatchFileSnapshot(`fixtures/${model}-scores.txt`);
  });

  describeWithData('on real recordings', () => {
    const evaluate = (...flags) =>
      JSON.parse(overtalk(['eval', dataPath('meetings'), '--model', model, '--format', 'json', ...flags]).stdout)
        .pooled;

    test('finds the overlap in meetings', () => {
      const { ap, f1 } = evaluate();
      expect(ap).toBeGreaterThan(floors.wordAp);
      expect(f1).toBeGreaterThan(floors.f1);
      expect(evaluate('--reference', dataPath('meetings-tight')).ap).toBeGreaterThan(floors.tightAp);
    });

    test('flags next to nothing of single readers', () => {
      const results = parseJsonLines(overtalk(['detect', dataPath('voices'), '--model', model, '-f', 'json']).stdout);
      const total = (field) => results.reduce((sum, result) => sum + result[field], 0);
      expect(results.length).toBeGreaterThanOrEqual(readdirSync(dataPath('voices')).length);
      expect(total('speechSeconds')).toBeGreaterThan(0.8 * total('duration'));
      expect(total('overlapSeconds')).toBeLessThan(floors.flagged * total('duration'));
    });
  });
});

import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { detectOverlap } from '../../src/detect/analyze.ts';
import { concatenate, mean } from '../../src/dsp/arrays.ts';
import { ColumnPool } from '../../src/report/plot/columns.ts';
import { pictureSvg } from '../../src/report/plot/figure.tsx';
import { takePicture } from '../../src/report/plot/picture.ts';
import { paintTimeFrequency } from '../../src/report/plot/time-frequency.ts';
import { describeWithProgram, overtalk, scratchFolder } from '../support/command.ts';
import { RATE, silence, talk, together, writeWav } from '../support/voices.ts';

const cwd = scratchFolder();

test('each column pools its own frames, however many frames come', () => {
  const frames = fc.array(fc.integer({ min: -99, max: 99 }), { maxLength: 200, size: 'max' });
  const property = fc.property(frames, fc.constantFrom('mean', 'max'), (values, pooling) => {
    const pool = new ColumnPool(8, 1, pooling);
    pool.push(values.map((value) => [value]));
    const { columns, step } = pool.result;
    expect(columns).toHaveLength(Math.ceil(values.length / step));
    expect(columns.length).toBeLessThanOrEqual(8);
    columns.forEach(([value], i) => {
      const own = values.slice(i * step, (i + 1) * step);
      expect(value).toBeCloseTo(pooling === 'mean' ? mean(own) : Math.max(...own), 3);
    });
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  ['spectrogram', 1000 / 4000],
  ['pyknogram', Math.log(1000 / 80) / Math.log(3800 / 80)],
])('a tone in the second half is drawn there, at its height in the %s', (kind, height) => {
  const samples = silence(2).map((_, n) => (n < RATE ? 0 : Math.sin((2 * Math.PI * 1000 * n) / RATE)));
  const image = paintTimeFrequency(samples, RATE, kind, 100);
  const greens = (x) => Array.from({ length: image.height }, (_, y) => image.data[4 * (y * image.width + x) + 1]);
  expect([image.width, Math.max(...greens(45))]).toEqual([100, 0]);
  expect(1 - greens(75).indexOf(Math.max(...greens(75))) / (image.height - 1)).toBeCloseTo(height, 1);
});

const NAME = 'a <b> & "c".wav';
const path = writeWav(
  join(cwd, NAME),
  concatenate([silence(33), talk('ann', 3), together(talk('ann', 3, 1), talk('bob', 3))]),
);

test('a stretch has the scores that it has in the whole recording', async () => {
  const { scores, start, end } = await takePicture({ path }, { method: 'kurtosis', start: 35, end: 99 });
  const whole = await detectOverlap(path, { method: 'kurtosis', scores: true });
  expect([start, end]).toEqual([35, 39]);
  expect(scores.columns.map(([score]) => score)).toEqual(
    whole.scores.values.slice(3500).map((score) => expect.closeTo(score, 2)),
  );
  await expect(takePicture({ path }, { method: 'kurtosis', start: 40 })).rejects.toThrow(
    'there is no audio from 40 s on',
  );
});

describeWithProgram('xmllint', 'the plot command', () => {
  test('writes an SVG with two images, and the name as text', () => {
    expect(overtalk(['plot', NAME, '--start', '34', '--out', 'a.svg'], { cwd })).toMatchObject({
      status: 0,
      stderr: '',
    });
    const query = 'concat(count(//*[local-name()="image"]), " ", //*[local-name()="text"])';
    expect(spawnSync('xmllint', ['--xpath', query, 'a.svg'], { cwd, encoding: 'utf8' }).stdout.trim()).toBe(
      `2 ${NAME}`,
    );
  });

  test.each([1, RATE])('draws %d samples of silence as well-formed XML', async (length) => {
    const svg = pictureSvg(
      await takePicture({ path: writeWav(join(cwd, 'b.wav'), new Float32Array(length)) }, { method: 'kurtosis' }),
    );
    expect(spawnSync('xmllint', ['--noout', '-'], { input: svg }).status).toBe(0);
    expect(svg).not.toMatch(/NaN|Infinity/);
  });
});

import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { detectOverlap } from '../../src/detect/analyze.ts';
import { concatenate } from '../../src/dsp/arrays.ts';
import { decodeModel } from '../../src/network/model.ts';
import { isBetter } from '../../train/src/training/validation.ts';
import { overtalk, scratchFolder } from '../support/command.ts';
import { describeIf } from '../support/suites.ts';
import { talk, together, writeSpeakers } from '../support/voices.ts';

const ROOT = resolve(import.meta.dirname, '../..');
const { LIBTORCH } = process.env;

const run = (program, ...args) =>
  spawnSync(program, args, {
    cwd: ROOT,
    encoding: 'utf8',
    env: { ...process.env, LD_LIBRARY_PATH: LIBTORCH, OMP_NUM_THREADS: '1' },
  });
const trainer = (...args) => run(process.execPath, 'train/dist/main.js', ...args);

describeIf(LIBTORCH, 'LIBTORCH is not set', 'the trainer', () => {
  const folder = scratchFolder();
  const corpus = join(folder, 'corpus');
  const train = (out, steps, ...more) =>
    trainer('train', corpus, '--out', join(folder, out), '--steps', `${steps}`, '--batch', '1', ...more);
  const stored = (out, name) => readFileSync(join(folder, out, name));

  beforeAll(() => {
    expect(run('npm', 'run', 'build', '--prefix', 'train').status).toBe(0);
    writeSpeakers(join(corpus, 'speech'), { ann: [1, 2], bob: [1, 2], cal: [1, 2] }, 3);
    mkdirSync(join(corpus, 'turns'));
    cpSync(join(ROOT, 'sample/conversation.rttm'), join(corpus, 'turns/meeting.rttm'));
    expect(train('whole', 3).stderr).toContain('step 3 of 3');
  });

  test('writes weights that the command runs', () => {
    const { stdout } = overtalk(
      ['detect', 'sample/conversation.opus', '-f', 'json', '--model', join(folder, 'whole/quick.bin')],
      { cwd: ROOT },
    );
    expect(JSON.parse(stdout).duration).toBeGreaterThan(25);
  });

  test('a resumed run on other threads gives the same weights as a whole one', () => {
    train('resumed', 2, '--threads', '2');
    expect(stored('resumed', 'quick.bin').equals(stored('whole', 'quick.bin'))).toBe(false);
    train('resumed', 3, '--threads', '2');
    expect(stored('resumed', 'quick.bin').equals(stored('whole', 'quick.bin'))).toBe(true);
  });

  test('each example is dealt as often as the recipe says, and alike after resuming', () => {
    const dealtFrom = (step) => JSON.parse(run(process.execPath, '--import', 'tsx', 'test/train/deal.ts', step).stdout);
    const batches = dealtFrom('1');
    expect(batches.flat().sort((a, b) => a - b)).toEqual(Array.from({ length: 192 }, (_, index) => index >> 1));
    expect(dealtFrom('12')).toEqual(batches.slice(11));
  });

  test("a short run lowers the overlap network's loss", () => {
    const lastLoss = (...args) => Number(/loss: \w+ ([\d.]+)\n$/.exec(train(...args).stderr)[1]);
    // The same 32 examples: one at a time while learning, and all at once before it.
    expect(lastLoss('longer', 32)).toBeLessThan(0.9 * lastLoss('briefly', 1, '--batch', '32'));
  }, 300_000);

  test('a new speaker network is written', () => {
    train('voices', 1, '--recipe', 'speakers', '--batch', '16');
    const { layers } = decodeModel({ name: 'voices', bytes: stored('voices', 'speakers.bin') }, 'speakers');
    expect(layers.at(-1).outChannels).toBe(64);
  });

  test('the speaker loss falls in training, and a like voice is a rival unless it may be the same person', () => {
    const { rival, same, learning } = JSON.parse(
      run(process.execPath, '--import', 'tsx', 'test/train/contrast.ts').stdout,
    );
    expect(learning.at(-1)).toBeLessThan(learning[0] / 2);
    // Each of 32 overlaps is torn between its two talkers. Four crops meet two rivals that lead by the margin.
    expect(same).toBeCloseTo((32 * 0.4 * Math.LN2) / 112, 3);
    expect(rival - same).toBeCloseTo((4 * Math.log(1 + 2 * Math.exp(20 * 0.1))) / 112, 3);
  });

  test("the speaker network refuses one's own recordings, which it would not use", () => {
    expect(train('refused', 1, '--recipe', 'alike', '--monologues', 'sample').stderr).toContain('the corpus alone');
  });

  test('a speaker network goes on from the bundled one', () => {
    expect(train('alike', 1, '--recipe', 'alike', '--batch', '16').status).toBe(0);
    const lastWeights = (bytes) => decodeModel({ name: 'voices', bytes }, 'speakers').layers.at(-1).weights;
    const [before, after] = [readFileSync(join(ROOT, 'weights/speakers.bin')), stored('alike', 'speakers.bin')].map(
      lastWeights,
    );
    const change = Math.hypot(...after.map((weight, index) => weight - before[index])) / Math.hypot(...before);
    expect(change).toBeGreaterThan(0);
    expect(change).toBeLessThan(0.01);
  });

  test("tuning on one's own labels prints the scores before and after, and writes only what is better", () => {
    const { stdout, status } = train('tuned', 2, '--from', 'fast', '--conversations', 'sample');
    expect(stdout).toMatch(
      /^before: simulated AP [\d.]+, sample \(held out\) AP [\d.]+\n(after, tuned.bin: |tuned got no better)/,
    );
    expect(existsSync(join(folder, 'tuned/tuned.bin'))).toBe(stdout.includes('after'));
    expect(status).toBe(stdout.includes('after') ? 0 : 1);
  });

  test("refuses another run's checkpoint, and a corpus without turns", () => {
    expect(train('whole', 5, '--seed', '7')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('other settings'),
    });
    expect(trainer('train', folder, '--out', folder).stderr).toContain('turns: needs RTTM files');
  });

  test("the detector's scores are the trainer's, on the same input", async () => {
    const samples = concatenate([talk('ann', 4), together(talk('bob', 8), talk('cal', 8))]);
    const [audio, weights] = [join(folder, 'audio.f32'), join(folder, 'forward.bin')];
    writeFileSync(audio, samples);
    const { stdout, stderr } = run(process.execPath, '--import', 'tsx', 'test/train/forward.ts', audio, weights);
    expect(stderr).toBe('');

    const expected = JSON.parse(stdout);
    // The script reads the samples as 16 kHz, so no resampler comes between the two.
    const { scores } = await detectOverlap({ samples, sampleRate: 16000 }, { model: weights, scores: true });
    expect(scores.values).toHaveLength(expected.length);
    expect(Math.max(...expected) - Math.min(...expected)).toBeGreaterThan(0.2);
    const errors = expected.map((value, frame) => Math.abs(value - scores.values[frame]));
    expect(Math.max(...errors)).toBeLessThan(0.02);
  });

  test('calibration makes the default threshold find as much overlap as the labels hold', () => {
    const out = join(folder, 'calibrated.bin');
    expect(trainer('calibrate', 'weights/fast.bin', 'sample', '--out', out).status).toBe(0);
    const { stdout } = overtalk(['eval', 'sample', '-f', 'json', '--model', out], { cwd: ROOT });
    const { precision, recall } = JSON.parse(stdout).pooled;
    expect(precision).toBeGreaterThan(0.8);
    expect(Math.abs(precision - recall)).toBeLessThan(0.03);
  });
});

test('a gain elsewhere does not make up for a loss on held-out labels', () => {
  const sets = [{ name: 'simulated' }, { name: 'own', isBinding: true }];
  const start = [80, 70];
  expect(
    [
      [85, 69],
      [79, 72],
      [77, 72],
    ].map((scores) => isBetter(scores, sets, start, start)),
  ).toEqual([false, true, false]);
});

import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findSpeakers } from '../../src/batch/find/speakers.ts';
import { rootMeanSquare } from '../../src/dsp/arrays.ts';
import { CONTENDERS, DEFAULT_DESIGN } from '../../src/paper/experiment/design.ts';
import { detPoints } from '../../src/paper/experiment/figures.ts';
import { summarizeTrials } from '../../src/paper/experiment/results.ts';
import { splitSpeakers } from '../../src/paper/experiment/run.ts';
import { atTrialLoudness, drawClip, drawTalk, mixClips } from '../../src/paper/experiment/trials.ts';
import { Random } from '../../src/random.ts';
import { describeWithProgram, overtalk, scratchFolder } from '../support/command.ts';
import { dataPath, describeWithData } from '../support/data.ts';
import { writeSpeakers } from '../support/voices.ts';

const cwd = scratchFolder();
const experiment = (...args) => overtalk(['experiment', ...args], { cwd });
// Like GRID's, the sentences are shorter than a trial.
const { speakers } = findSpeakers(
  writeSpeakers(join(cwd, 'three'), { ann: [1, 2, 3, 4], bob: [1, 2, 3], cal: [1, 2] }),
);
const SMALL = ['--trials', '6', '--sirs', '6,0', '--lengths', '1,2'];

test('enrolment and trials share out the utterances, and have none in common', () => {
  const { enrolled, tried } = splitSpeakers(speakers, 1);
  expect(enrolled.map(({ recordings }) => recordings.length)).toEqual([2, 1, 1]);
  speakers.forEach(({ recordings }, i) => {
    expect([...enrolled[i].recordings, ...tried[i].recordings].sort()).toEqual(recordings);
  });
});

test('trials of one talker and of two are equally long and equally loud', async () => {
  const random = new Random(1);
  const clips = [];
  for (const speaker of speakers) clips.push(drawClip(await drawTalk(speaker, 4, random), 4, random));
  for (const trial of [atTrialLoudness(clips[0]), await mixClips(clips[1], clips[2], 3)]) {
    expect(trial).toHaveLength(64_000);
    expect(rootMeanSquare(trial)).toBeCloseTo(0.05, 6);
  }
});

test('the EER and its interval follow from the scores', () => {
  const design = { ...DEFAULT_DESIGN, methods: ['kurtosis'], sirs: [0, 9], lengths: [2] };
  // One talker scores 0 to 99, and the mixtures 200 and 50 higher.
  const trials = Array.from({ length: 100 }, (_, i) => [i, i + 200, i + 50].map((kurtosis) => ({ kurtosis })));
  const [apart, overlapping] = summarizeTrials(design, 2, trials).methods[0].bySir;
  expect(apart).toEqual({ sir: 0, seconds: 2, eer: 0, low: 0, high: 0 });
  expect(overlapping).toMatchObject({ sir: 9, eer: 0.25, low: expect.closeTo(0.2, 1), high: expect.closeTo(0.3, 1) });
});

test('the DET curve of scores that are all equal is the line of chance', () => {
  expect(detPoints({ det: [{ falseAlarms: 1, misses: 0 }] })).toContainEqual({ x: 50, y: 50 });
});

const run = experiment('three', ...SMALL, '--out', 'all');
const all = JSON.parse(readFileSync(join(cwd, 'all/results.json'), 'utf8'));
const eersOf = ({ methods }, name) => methods.find(({ method }) => method === name).bySir.map(({ eer }) => eer);

test('every method is measured in every condition, and loudness tells nothing', () => {
  expect(run).toMatchObject({ status: 0, stderr: '', stdout: readFileSync(join(cwd, 'all/results.txt'), 'utf8') });
  expect(all.methods.map(({ method }) => method)).toEqual(CONTENDERS);
  for (const { bySir, byLength } of all.methods) {
    expect([...bySir, ...byLength].map(({ sir, seconds }) => `${sir} dB ${seconds} s`)).toEqual([
      '0 dB 2 s',
      '6 dB 2 s',
      '0 dB 1 s',
      '0 dB 2 s',
    ]);
  }
  expect(eersOf(all, 'cnmf-ratio')).toEqual([0, 0]);
  expect(eersOf(all, 'loudness')).toEqual([0.5, 0.5]);
});

test('a method alone, on one thread, meets the same trials', () => {
  const alone = JSON.parse(
    experiment('three', ...SMALL, '--methods', 'flatness', '--jobs', '1', '--format', 'json').stdout,
  );
  expect(alone.methods).toEqual(all.methods.filter(({ method }) => method === 'flatness'));
});

test('a method that the corpus is too small for is left out, or refused if it was asked for', () => {
  writeSpeakers(join(cwd, 'two'), { ann: [1], bob: [1, 2] });
  const { status, stdout, stderr } = experiment('two', '--trials', '2', '--sirs', '0', '--lengths', '2');
  expect([status, stdout.includes('cnmf')]).toEqual([0, false]);
  expect(stderr).toMatch(/ann has only one, so it is left out\n.*cnmf-variance needs at least 3 speakers/);
  expect(experiment('two', '--methods', 'cnmf-variance').status).toBe(1);
});

describeWithProgram('xmllint', "the experiment's figures", () => {
  test('are SVG, with a line a method', () => {
    const figures = readdirSync(join(cwd, 'all')).filter((name) => name.endsWith('.svg'));
    expect(figures).toEqual(['det.svg', 'length.svg', 'sir.svg']);
    for (const name of figures) {
      const query = 'count(//*[local-name()="polyline"][not(contains(@points, "NaN"))])';
      const { stdout } = spawnSync('xmllint', ['--xpath', query, join(cwd, 'all', name)], { encoding: 'utf8' });
      expect(Number(stdout)).toBe(CONTENDERS.length);
    }
  });
});

describeWithData('the experiment on real voices', () => {
  test('the Pyknogram and the baselines keep their error rates', () => {
    const limits = { pyknogram: 0.22, kurtosis: 0.38, flatness: 0.48, sapvr: 0.36 };
    const design = ['--trials', '50', '--sirs', '0', '--lengths', '2', '--methods', Object.keys(limits).join()];
    const result = JSON.parse(experiment(dataPath('voices'), ...design, '--format', 'json').stdout);
    for (const [method, limit] of Object.entries(limits))
      expect(eersOf(result, method)[0], method).toBeLessThanOrEqual(limit);
  });
});

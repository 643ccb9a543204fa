import fc from 'fast-check';
import { expect, test } from 'vitest';
import { concatenate } from '../../src/dsp/arrays.ts';
import { sigmoid } from '../../src/dsp/scales.ts';
import { Random } from '../../src/random.ts';
import { coveredBy } from '../../src/timeline/spans.ts';
import { fitLogistic } from '../../train/src/calibration/logistic.ts';
import { SIMULATION } from '../../train/src/simulation/settings.ts';
import { play, rms, soundOf } from '../../train/src/simulation/sound.ts';
import { STRETCH_MARGIN, stretch } from '../../train/src/simulation/stretch.ts';
import { targetsOf } from '../../train/src/simulation/targets.ts';
import { drawPattern } from '../../train/src/simulation/turns.ts';
import { voiceOf } from '../../train/src/simulation/voice.ts';
import { sine } from '../support/signals.ts';

const tone = (hertz, length, amplitude = 0.1) => sine(hertz, amplitude, length, 16000);
const pitchOf = (clip) => (clip.filter((sample, n) => sample >= 0 && clip[n - 1] < 0).length * 16000) / clip.length;

test('speed moves the pitch, and a sound plays at an RMS of 1 whatever its level', () => {
  for (const amplitude of [0.001, 0.9]) {
    const clip = play(soundOf(tone(1000, 32000, amplitude)), 100, 16000, 1.25);
    expect(pitchOf(clip)).toBeCloseTo(1250, -0.5);
    expect(rms(clip)).toBeCloseTo(1, 1);
  }
});

test('stretching keeps the pitch and the level', () => {
  const settings = [fc.integer({ min: 90, max: 400 }), fc.double({ min: 0.25, max: 1.6, noNaN: true })];
  const holds = (hertz, tempo) => {
    const clip = stretch(tone(hertz, Math.round(8000 * tempo) + STRETCH_MARGIN, Math.SQRT2), 8000);
    expect(Math.abs(pitchOf(clip) / hertz - 1)).toBeLessThan(0.04);
    expect(rms(clip)).toBeCloseTo(1, 1);
  };
  fc.assert(fc.property(...settings, holds), { seed: 1, numRuns: 50 });
});

test('speech is found to the frame, and a click or a breath is not speech', () => {
  const [hush, vowel, click, breath] = [tone(500, 8000, 1e-4), tone(200, 8000), tone(900, 320), tone(900, 4800, 0.006)];
  const { speaking } = voiceOf(soundOf(concatenate([hush, vowel, hush, click, hush, breath, hush])));
  expect(speaking.indexOf(1)).toBe(50);
  expect(speaking.lastIndexOf(1)).toBeOneOf([99, 100]);
});

test('targets blend the label styles', () => {
  // first   |=====|  |=====|
  // second       |=====|
  const heard = [
    [
      { start: 0, end: 1 },
      { start: 1.3, end: 2 },
    ],
    [{ start: 0.8, end: 1.6 }],
  ];
  const labels = [
    { widening: 0, gap: 0, weight: 0.25 },
    { widening: 0, gap: 0.4, weight: 0.75 },
  ];
  const targets = targetsOf(heard, { labels });
  const at = (seconds) => [...targets.subarray(150 * seconds).subarray(0, 3)];
  expect([0.5, 0.9, 1.2, 3].map(at)).toEqual([
    [0, 1, 0],
    [0, 0, 1],
    [0, 0.25, 0.75],
    [1, 0, 0],
  ]);
});

test('a quick exchange has several speakers and no overlap', () => {
  for (let seed = 0; seed < 50; seed++) {
    const pattern = drawPattern([], new Random(seed), { ...SIMULATION, nobody: 0, monologue: 0, quickExchange: 1 });
    expect(pattern.filter((turns) => turns.length > 0).length).toBeGreaterThan(1);
    expect(coveredBy(pattern, 2)).toEqual([]);
  }
});

test('the logistic fit recovers a planted line', () => {
  const random = new Random(1);
  const inputs = Array.from({ length: 20000 }, () => random.normal(0, 3));
  const { slope, offset } = fitLogistic(
    inputs,
    inputs.map((input) => Number(random.chance(sigmoid(0.7 * input - 1)))),
  );
  expect(slope).toBeCloseTo(0.7, 1);
  expect(offset).toBeCloseTo(-1, 1);
});

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { resample } from '../../src/audio/resampler.ts';
import { concatenate, splitRows } from '../../src/dsp/arrays.ts';
import { sigmoid } from '../../src/dsp/scales.ts';
import { groupByKey } from '../../src/groups.ts';
import { Random } from '../../src/random.ts';
import { coveredBy } from '../../src/timeline/spans.ts';
import { fitLogistic } from '../../train/src/calibration/logistic.ts';
import { prune } from '../../train/src/network/prune.ts';
import { recode } from '../../train/src/simulation/codecs.ts';
import { simulate } from '../../train/src/simulation/example.ts';
import { drawLineUps } from '../../train/src/simulation/line-up.ts';
import { AMID_LOOK_ALIKES, SIMULATION } from '../../train/src/simulation/settings.ts';
import { play, rms, soundOf } from '../../train/src/simulation/sound.ts';
import { STRETCH_MARGIN, stretch } from '../../train/src/simulation/stretch.ts';
import { targetsOf } from '../../train/src/simulation/targets.ts';
import { drawPattern } from '../../train/src/simulation/turns.ts';
import { voiceOf } from '../../train/src/simulation/voice.ts';
import { describeWithProgram } from '../support/command.ts';
import { sine } from '../support/signals.ts';
import { talk } from '../support/voices.ts';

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
  const targets = targetsOf(heard, { labels, falseAlarmWeight: 0 });
  const at = (seconds) => [...targets.subarray(150 * seconds).subarray(0, 3)];
  expect([0.5, 0.9, 1.2, 3].map(at)).toEqual([
    [0, 1, 0],
    [0, 0, 1],
    [0, 0.25, 0.75],
    [1, 0, 0],
  ]);
});

test('a lone talker amid look-alikes is labelled as usual, and overlap is ruled out with a weight', () => {
  const settings = { ...SIMULATION, ...AMID_LOOK_ALIKES };
  for (let seed = 0; seed < 50; seed++) expect(drawPattern([], new Random(seed), settings).length).toBeLessThan(2);
  const targets = targetsOf([[{ start: 0, end: 1 }]], settings);
  expect([...targets.subarray(75, 78)]).toEqual([0, 1, -3]);
  expect([...targets.subarray(-3)]).toEqual([1, 0, -3]);
});

test('a quick exchange has several speakers and no overlap', () => {
  for (let seed = 0; seed < 50; seed++) {
    const pattern = drawPattern([], new Random(seed), { ...SIMULATION, nobody: 0, monologue: 0, quickExchange: 1 });
    expect(pattern.filter((turns) => turns.length > 0).length).toBeGreaterThan(1);
    expect(coveredBy(pattern, 2)).toEqual([]);
  }
});

test('a line-up gives each talker six others of their own kind of voice, and two parts', () => {
  const voices = Array.from({ length: 3000 }, (_, person) => ({
    person,
    levels: { length: 1000 },
    print: new Float32Array(64).fill(1, person % 10, (person % 10) + 1),
  }));
  const parts = drawLineUps({ voices: [voices] }, new Random(1)).flat();
  const counts = (keyOf) =>
    [...groupByKey(parts.map((part) => [keyOf(part), part])).values()].map(({ length }) => length);
  expect(counts(({ voice }) => voice.person)).toEqual(Array(56).fill(2));
  for (const count of counts(({ voice, speed }) => `${voice.person % 10} ${speed}`)) expect(count % 14).toBe(0);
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

describe('with clean sources', () => {
  const random = new Random(4);
  // Phrases of a steady tone, so that two talkers at once are two tones.
  const voices = [230, 1900].map((hertz) =>
    voiceOf(
      soundOf(
        concatenate(
          Array.from({ length: 8 }, () => [tone(hertz, 4800, 1e-5), tone(hertz, 8000 + random.below(16000))]).flat(),
        ),
      ),
    ),
  );
  const corpus = {
    voices: [voices],
    unscripted: [],
    noise: [],
    music: [],
    vocal: [],
    interjections: [],
    rooms: [],
    meetings: [],
  };
  const off = Object.fromEntries(Object.keys(SIMULATION).map((name) => [name, 0]));
  const settings = { ...off, argument: 1, labels: [{ widening: 0, gap: 0, weight: 1 }] };
  const place = { background: new Float32Array(192000) };

  test('the labels agree with the energy of each talker', () => {
    const tally = { agreed: 0, frames: 0, several: 0 };
    for (let seed = 0; seed < 6; seed++) {
      const { samples, targets } = simulate(corpus, place, new Random(seed), settings);
      const levels = [230, 1900].map((hertz) => splitRows(samples, 320).map((frame) => amplitudeAt(frame, hertz)));
      const heard = levels.map((track) => track.map((level) => level > 0.06 * Math.max(...track)));
      for (let frame = 0; frame < 600; frame++) {
        tally.agreed += targets[3 * frame + heard[0][frame] + heard[1][frame]];
        tally.several += targets[3 * frame + 2];
        tally.frames++;
      }
    }
    expect(tally.several / tally.frames).toBeGreaterThan(0.1);
    expect(tally.agreed / tally.frames).toBeGreaterThan(0.9);
  });
});

/** Under a Hann window. */
function amplitudeAt(frame, hertz) {
  const part = (wave) =>
    frame.reduce(
      (sum, x, n) => sum + x * Math.sin((Math.PI * n) / 320) ** 2 * wave((2 * Math.PI * hertz * n) / 16000),
      0,
    );
  return Math.hypot(part(Math.sin), part(Math.cos));
}

describeWithProgram('ffmpeg', 'real codecs', () => {
  test('keep the time of what they code', async () => {
    for (let seed = 0; seed < 8; seed++) {
      const clip = concatenate([
        new Float32Array(96000),
        resample(talk('bob', 3), 8000, 16000),
        new Float32Array(48000),
      ]);
      const onset = (loud = 2 * rms(clip)) => clip.findIndex((sample) => Math.abs(sample) > loud);
      const [before, original] = [onset(), clip.slice()];
      await recode([clip], new Random(seed));
      expect(clip[97000]).not.toBe(original[97000]);
      expect(Math.abs(onset() - before)).toBeLessThan(320);
    }
  });
});

test('pruning keeps the channels that matter', () => {
  const layer = (inChannels, weights, bias) => ({
    inChannels,
    outChannels: bias.length,
    taps: 1,
    height: 1,
    weights: Float32Array.from(weights),
    bias: Float32Array.from(bias),
  });
  const whole = { layers: [layer(1, [1, 5, 2], [10, 20, 30]), layer(3, [1, 0, 3], [7])] };
  const { layers } = prune(whole, { layers: [{ outChannels: 2 }, { outChannels: 1 }] });
  expect(layers.map(({ weights, bias }) => [[...weights], [...bias]])).toEqual([
    [
      [2, 1],
      [30, 10],
    ],
    [[3, 1], [7]],
  ]);
});

// What every method of the paper must do as a detector.
import { describe, expect, test } from 'vitest';
import { loadMethod } from '../../../src/detect/methods.ts';
import { concatenate, mean } from '../../../src/dsp/arrays.ts';
import { enrollSpeakers } from '../../../src/paper/enrolment/enroll.ts';
import { Baseline } from '../../../src/paper/windowed/baseline.ts';
import { calibrate } from '../../../src/paper/windowed/calibration.ts';
import { Random } from '../../../src/random.ts';
import { joinFrames } from '../../../src/timeline/frames.ts';
import { chunksOf, largestGap, sine } from '../../support/signals.ts';
import { asAudio, RATE, silence, TALKERS, talk, together } from '../../support/voices.ts';

const bases = await enrollSpeakers(
  Object.fromEntries(Object.keys(TALKERS).map((name) => [name, [asAudio(talk(name, 5, 9))]])),
);

//  ann  ━━━━━━━━━━━━━━━━━━━━━━━━
//  cal              ━━━━━━━━━━━━
//       0           4           8     10 s
const scene = concatenate([together(talk('ann', 8), concatenate([silence(4), talk('cal', 4)])), silence(2.004)]);

const solos = Object.keys(TALKERS).map((name) => talk(name, 4, 1));

describe.each(['pyknogram', 'pyknogram-linear', 'cnmf-ratio', 'cnmf-variance', 'kurtosis', 'flatness', 'sapvr'])(
  '%s',
  async (method) => {
    const { createDetector } = await loadMethod({ method, bases: method.startsWith('cnmf') ? bases : undefined });
    function framesOf(...chunks) {
      const detector = createDetector();
      return joinFrames([...chunks.map((chunk) => detector.push(chunk)), detector.flush()]);
    }
    const whole = framesOf(scene);

    test('scores two talkers above one', () => {
      const meanScore = (clips) => mean(clips.map((clip) => mean(framesOf(clip).overlap)));
      const pairs = solos.map((solo, i) => together(solo, solos.at(i - 1)));
      expect(meanScore(pairs)).toBeGreaterThan(meanScore(solos));
    });

    test('finds the speech, and scores silence as 0', () => {
      expect(whole.overlap).toHaveLength(1001);
      expect(mean(whole.speech.subarray(0, 800))).toBeGreaterThan(0.95);
      expect(Math.max(...whole.overlap.subarray(810), ...whole.speech.subarray(810))).toBe(0);
      expect(whole.overlap.every((score) => score >= 0 && score <= 1)).toBe(true);
    });

    test('gives the same frames for any chunking, within its look-ahead', () => {
      const detector = createDetector();
      let [samples, frames] = [0, 0];
      const parts = chunksOf(scene, [1, 700, 0, 79, 2500]).map((chunk) => {
        const part = detector.push(chunk);
        samples += chunk.length;
        frames += part.overlap.length;
        expect(frames + 1).toBeGreaterThan((samples / RATE - detector.lookAhead) / detector.step);
        return part;
      });
      expect(joinFrames([...parts, detector.flush()])).toEqual(whole);
    });

    test('does not depend on the level or on a DC offset', () => {
      for (const changed of [scene.map((x) => x * 1e-3), scene.map((x) => x * 5), scene.map((x) => x + 0.2)]) {
        const frames = framesOf(changed);
        expect(frames.speech).toEqual(whole.speech);
        expect(largestGap(frames.overlap, whole.overlap)).toBeLessThan(0.01);
      }
    });

    test('hears nobody in silence, hum, noise that comes and goes, or next to no samples', () => {
      const random = new Random(1);
      const hum = sine(100, 0.1, RATE, RATE);
      const bursts = silence(2).map((_, n) => random.normal(0, n % 4000 < 2000 ? 0.1 : 0.001));
      for (const samples of [
        silence(1),
        hum,
        bursts,
        silence(0),
        scene.subarray(1000, 1080),
        scene.subarray(1000, 1001),
      ]) {
        const nothing = new Float32Array(Math.ceil(samples.length / 80));
        expect(framesOf(samples)).toMatchObject({ overlap: nothing, speech: nothing });
      }
    });

    test('forgets what came before its memory', () => {
      const long = concatenate([scene.map((x) => 100 * x), ...Array(8).fill(scene)]);
      const settled = 100 * Math.ceil(createDetector().memory);
      const late = framesOf(long.subarray(3 * RATE)).overlap.subarray(settled);
      expect(late.length).toBeGreaterThan(500);
      expect(largestGap(late, framesOf(long).overlap.subarray(300 + settled))).toBeLessThan(1e-3);
    });
  },
);

test('the threshold follows a recording whose typical value is far from the calibrated one', () => {
  const [baseline, random] = [new Baseline(), new Random(1)];
  const distances = Array.from({ length: 12000 }, () => baseline.follow(random.normal(3, 0.7))).slice(2000);
  expect(distances.filter((distance) => distance >= 0).length / distances.length).toBeCloseTo(0.1, 1);
});

test('a feature is taken to fall in overlap only where it clearly does', () => {
  const single = [9, 11, 9, 11];
  expect([[9.8], [9]].map((overlapped) => calibrate(single, overlapped).spread)).toEqual([1, -1]);
});

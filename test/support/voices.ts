// Synthetic talkers: syllables of gliding harmonics under formants, cheap enough to make in every test.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeWav } from '../../src/audio/wav-writer.ts';
import { Random } from '../../src/random.ts';

export const RATE = 8000;

export const TALKERS = {
  ann: { pitch: 220, formants: [850, 2500] },
  bob: { pitch: 105, formants: [350, 1200] },
  cal: { pitch: 155, formants: [600, 1800] },
};

export function talk(name, seconds, seed = 0) {
  const { pitch, formants } = TALKERS[name];
  const random = new Random(pitch, seed);
  const samples = Float32Array.from({ length: Math.round(seconds * RATE) }, () => random.normal(0, 1e-4));
  for (let start = 0; start < samples.length; start += Math.round(random.uniform(0.03, 0.09) * RATE)) {
    const length = Math.round(random.uniform(0.15, 0.3) * RATE);
    const [from, to] = [0, 0].map(() => pitch * random.uniform(0.92, 1.08));
    const shifted = formants.map((formant) => formant * random.uniform(0.9, 1.1));
    for (let harmonic = 1; harmonic * pitch < 3400; harmonic++) {
      const gain = shifted.reduce((sum, formant) => sum + 0.05 / (1 + ((harmonic * from - formant) / 120) ** 2), 0.001);
      let phase = 0;
      for (let n = 0; n < length && start + n < samples.length; n++) {
        phase += (2 * Math.PI * harmonic * (from + ((to - from) * n) / length)) / RATE;
        samples[start + n] += gain * Math.sin(phase) * Math.sin((Math.PI * n) / length);
      }
    }
    start += length;
  }
  return samples;
}

export const together = (a, b) => a.map((sample, n) => sample + b[n]);

export const silence = (seconds) => new Float32Array(Math.round(seconds * RATE));

export const asAudio = (samples) => ({ samples, sampleRate: RATE });

export function writeWav(path, samples, sampleRate = RATE) {
  mkdirSync(join(path, '..'), { recursive: true });
  writeFileSync(path, encodeWav({ samples, sampleRate }));
  return path;
}

/** A folder with a sub-folder per talker. `takes` gives each talker's file numbers. */
export function writeSpeakers(folder, takes, seconds = 1.5) {
  for (const [name, numbers] of Object.entries(takes)) {
    for (const number of numbers) writeWav(join(folder, name, `${number}.wav`), talk(name, seconds, number));
  }
  return folder;
}

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readAudio } from '../../src/audio/read.ts';
import { concatenate } from '../../src/dsp/arrays.ts';
import { mixRecordings } from '../../src/paper/mixing/mix.ts';
import { overtalk, scratchFolder } from '../support/command.ts';
import { sine } from '../support/signals.ts';
import { asAudio, RATE, silence, writeWav } from '../support/voices.ts';

const tone = (hz, amplitude, seconds, rate = RATE) => sine(hz, amplitude, seconds * rate, rate);

/** One frequency's amplitude in the second from `start` on. */
function amplitudeAt(samples, hz, start, rate = RATE) {
  const second = samples.subarray(start * rate, (start + 1) * rate);
  const part = (wave) => second.reduce((sum, sample, n) => sum + sample * wave((2 * Math.PI * hz * n) / rate), 0);
  return (2 * Math.hypot(part(Math.cos), part(Math.sin))) / rate;
}

async function mixed(first, second, sir) {
  const blocks = [];
  for await (const block of (await mixRecordings(asAudio(first), asAudio(second), { sir })).blocks())
    blocks.push(block);
  return concatenate(blocks);
}

test.each([-12, 0, 6])(
  'an SIR of %d dB holds over active speech, whatever the silence, hum or offset around it',
  async (sir) => {
    const hum = tone(100, 2e-4, 9);
    const second = concatenate([tone(700, 0.002, 1), hum]).map((sample) => sample + 0.001);
    const samples = await mixed(tone(300, 0.1, 2), second, sir);
    expect(samples).toHaveLength(10 * RATE);
    expect(amplitudeAt(samples, 300, 0)).toBeCloseTo(0.1, 4);
    expect(20 * Math.log10(0.1 / amplitudeAt(samples, 700, 0))).toBeCloseTo(sir, 2);
  },
);

test('a sum that would clip is turned down, and keeps its SIR', async () => {
  const samples = await mixed(tone(300, 0.9, 1), tone(700, 0.9, 1), -6);
  expect(Math.max(...samples.map(Math.abs))).toBeCloseTo(0.99, 5);
  expect(20 * Math.log10(amplitudeAt(samples, 300, 0) / amplitudeAt(samples, 700, 0))).toBeCloseTo(-6, 2);
});

const cwd = scratchFolder();
const mix = (...args) => overtalk(['mix', ...args], { cwd });
writeWav(
  join(cwd, 'a/take.wav'),
  concatenate([tone(300, 0.2, 1), silence(0.2), tone(300, 0.2, 1), silence(1), tone(300, 0.2, 1)]),
);
writeWav(join(cwd, 'b/take.wav'), concatenate([new Float32Array(32_000), tone(5000, 0.5, 1, 16_000)]), 16_000);
writeWav(join(cwd, 'quiet.wav'), silence(1));

test('the command writes the mixture at the higher rate, and who speaks when beside it', async () => {
  expect(mix('a/take.wav', 'b/take.wav', '--sir', '-3', '--out', 'out/two.wav')).toMatchObject({
    status: 0,
    stderr: '',
  });
  const { sampleRate, samples } = await readAudio(join(cwd, 'out/two.wav'));
  expect([sampleRate, samples.length, samples[0].length]).toEqual([16_000, 1, 4.2 * 16_000]);
  expect(
    20 * Math.log10(amplitudeAt(samples[0], 300, 0, 16_000) / amplitudeAt(samples[0], 5000, 2, 16_000)),
  ).toBeCloseTo(-3, 1);
  expect(readFileSync(join(cwd, 'out/two.rttm'), 'utf8').split('\n')).toEqual([
    'SPEAKER two 1 0.000 2.200 <NA> <NA> a/take <NA> <NA>',
    'SPEAKER two 1 2.000 1.000 <NA> <NA> b/take <NA> <NA>',
    'SPEAKER two 1 3.200 1.000 <NA> <NA> a/take <NA> <NA>',
    '',
  ]);
});

test.each([
  [['quiet.wav', '--out', 'x.wav'], 1, 'quiet.wav: there is no speech to measure the SIR on'],
  [['b/take.wav', '--out', 'b/take.wav'], 2, 'b/take.wav: the output would replace an input'],
  [['b/take.wav', '--out', 'x.mp3'], 2, "x.mp3: the mixture's name must end in .wav"],
])('the command refuses %j', (args, status, line) => {
  expect(mix('a/take.wav', ...args)).toMatchObject({ status, stderr: `overtalk: ${line}\n` });
});

import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { resample } from '../../src/audio/resampler.ts';
import {
  analyzeRecording,
  createOverlapDetector,
  detectOverlap,
  InputError,
  summarize,
  UsageError,
} from '../../src/index.ts';
import { callOf, conversation, f1, RATE, twoVoices } from '../support/calls.ts';
import { SAMPLE } from '../support/data.ts';

test('a path, bytes and a Blob give the same result, near the truth', async () => {
  const result = await detectOverlap(SAMPLE);
  const bytes = readFileSync(SAMPLE);
  expect(await detectOverlap(bytes, { name: SAMPLE })).toEqual(result);
  expect(await detectOverlap(new Blob([bytes]), { name: SAMPLE })).toEqual(result);
  expect(
    f1(result.segments, [
      { start: 9.615, end: 11.315 },
      { start: 19.644, end: 21.044 },
      { start: 21.462, end: 23.462 },
    ]),
  ).toBeGreaterThan(0.6);
});

test('summarize gives what a new run at that threshold gives', async () => {
  const options = { threshold: 0.8, scores: true };
  expect(summarize(await analyzeRecording(SAMPLE), options)).toEqual(await detectOverlap(SAMPLE, options));
});

test.each([0, 1, 441, 44100])('%i samples of silence give a valid result in every channel mode', async (length) => {
  for (const channels of ['auto', 'mix', 'separate']) {
    const samples = [new Float32Array(length), new Float32Array(length)];
    const result = await detectOverlap({ sampleRate: 44100, samples }, { channels, scores: true });
    expect(result).toMatchObject({ speechSeconds: 0, overlapShare: 0, segments: [] });
    expect(result.scores.values).toEqual(
      new Array(Math.ceil(length / 44100 / result.scores.step)).fill(0).map(() => expect.any(Number)),
    );
  }
});

test('progress reaches the end, and a signal stops the run', async () => {
  const seen = [];
  await detectOverlap(SAMPLE, { onProgress: ({ seconds }) => seen.push(seconds) });
  expect(seen.at(-1)).toBeCloseTo(conversation.length / RATE, 3);
  const controller = new AbortController();
  const run = detectOverlap(SAMPLE, { signal: controller.signal, onProgress: () => controller.abort() });
  await expect(run).rejects.toMatchObject({ name: 'AbortError' });
});

test.each([
  ['mono', 48000, () => [conversation], 'auto'],
  ['a stereo mix', 11025, () => [conversation, conversation.map((sample) => -sample)], 'mix'],
  ['a call', 8000, () => callOf(twoVoices()), 'auto'],
  ['separate channels', 16000, () => callOf(twoVoices()), 'separate'],
])(
  '%s in 10 ms chunks gives the whole recording’s scores and segments, within the stated delay',
  async (_, sampleRate, make, channels) => {
    const samples = make().map((channel) => resample(channel, RATE, sampleRate));
    const analysis = await analyzeRecording({ sampleRate, samples }, { channels });
    const live = await createOverlapDetector({ sampleRate, channelCount: samples.length, channels });
    const size = Math.round(sampleRate / 100);
    const updates = [];
    for (let at = 0; at < samples[0].length; at += size) {
      updates.push(live.push(samples.map((channel) => channel.subarray(at, at + size))));
      for (const { end } of updates.at(-1).segments) expect(at / sampleRate - end).toBeLessThan(live.delay);
    }
    updates.push(live.flush());
    expect(updates.flatMap(({ scores }) => [...scores])).toEqual([...analysis.frames.overlap]);
    expect(updates.flatMap(({ segments }) => segments)).toEqual(
      summarize(analysis).segments.map(({ type, ...segment }) => segment),
    );
    expect(live.delay).toBeLessThan(3);
  },
);

test('wrong options and samples are refused', async () => {
  for (const options of [
    { method: 'guess' },
    { channels: 'left' },
    { minGap: -1 },
    { bases: 'a.bin' },
    { channelNames: ['a', 'a'] },
  ]) {
    await expect(detectOverlap(SAMPLE, options)).rejects.toThrow(UsageError);
  }
  await expect(createOverlapDetector({})).rejects.toThrow(/sample rate/);
  const live = await createOverlapDetector({ sampleRate: RATE });
  expect(() => live.push(new Uint8Array(4))).toThrow(UsageError);
  expect(() => live.push(Float32Array.of(0, Number.NaN))).toThrow(InputError);
  live.flush();
  expect(() => live.push(new Float32Array(4))).toThrow(/flushed/);
});

test('live 16-bit samples give the scores of the same floats', async () => {
  const integers = Int16Array.from(conversation.subarray(9 * RATE, 12 * RATE), (sample) => 32768 * sample);
  const scoresOf = async (samples) => (await createOverlapDetector({ sampleRate: RATE })).push(samples).scores;
  const scores = await scoresOf(integers);
  expect(Math.max(...scores)).toBeGreaterThan(0.5);
  expect(scores).toEqual(await scoresOf(Float32Array.from(integers, (integer) => integer / 32768)));
});

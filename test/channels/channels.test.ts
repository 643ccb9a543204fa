import { expect, test } from 'vitest';
import { openAudio } from '../../src/audio/open.ts';
import { resample } from '../../src/audio/resampler.ts';
import { analyzeStream } from '../../src/detect/analyze.ts';
import { loadMethod } from '../../src/detect/methods.ts';
import { concatenate } from '../../src/dsp/arrays.ts';
import { detectOverlap, openTracks } from '../../src/index.ts';
import { callOf, conversation, f1, leak, RATE, sum, twoVoices, withHiss } from '../support/calls.ts';
import { dataPath, describeWithData } from '../support/data.ts';

const detect = (samples, options) => detectOverlap({ sampleRate: RATE, samples }, options);
const silence = new Float32Array(conversation.length);
const voices = twoVoices();
const { ada, ben } = voices;
const mono = await detect([conversation]);

test.each([
  ['dual mono', [conversation, conversation]],
  ['opposite phase', [conversation, conversation.map((sample) => -sample)]],
  ['left only', [conversation, silence]],
  ['right only, with hiss on the left', [withHiss(silence, 1), conversation]],
  ['5.1 with speech in the centre', [silence, silence, conversation, silence, silence, silence]],
  ['a delayed, quieter copy', [conversation, leak(conversation, -12, 0.2)]],
])('%s is heard as its mono recording is', async (_, samples) => {
  const result = await detect(samples);
  expect(result.channels).toBe('mix');
  expect(f1(result.segments, mono.segments)).toBeGreaterThan(0.95);
  expect(f1(result.speech, mono.speech)).toBeGreaterThan(0.98);
});

test('gently panned talkers are a mix, and cost one detector', async () => {
  const method = await loadMethod({});
  let heard = 0;
  const createDetector = () => {
    const detector = method.createDetector();
    return {
      ...detector,
      push(samples) {
        heard += samples.length;
        return detector.push(samples);
      },
    };
  };
  const audio = await openAudio({ sampleRate: RATE, samples: [sum(ada, leak(ben, -6)), sum(ben, leak(ada, -6))] });
  await analyzeStream(audio, { ...method, createDetector }, {});
  expect(heard).toBe(ada.length);
});

test.each([
  ['digital silence between turns', [ada, ben]],
  ['bleed and echo', callOf(voices)],
  ['one channel 20 dB quieter', callOf(voices).map((channel, index) => leak(channel, -20 * index))],
  ['a DC offset', callOf(voices).map((channel) => channel.map((sample) => sample + 0.1))],
])('a call with %s says who came in on whom', async (_, samples) => {
  const result = await detect(samples, { channelNames: ['Ada', 'Ben'] });
  expect(result.channels).toBe('separate');
  expect(f1(result.segments, voices.overlap)).toBeGreaterThan(0.88);
  const during = voices.overlap.map(({ start }) => result.segments.find(({ end }) => end > start + 0.2).speakers);
  expect(during).toEqual([
    ['Ada', 'Ben'],
    ['Ben', 'Ada'],
  ]);
});

test('a channel that is silent for the first minute is still a talker', async () => {
  const late = twoVoices(60);
  const result = await detect(callOf(late));
  expect(result.channels).toBe('separate');
  expect(f1(result.segments, late.overlap)).toBeGreaterThan(0.85);
});

test.each([
  [-6, 0],
  [-10, 0.008],
  [-6, 0.12],
  [-15, 0.45],
])('one talker and a copy at %i dB after %f s is no overlap', async (decibels, delay) => {
  const result = await detect([ada, leak(ada, decibels, delay)].map(withHiss), { channels: 'separate' });
  expect(result.talkOver).toEqual([]);
  expect(result.overlapShare).toBeLessThan(0.02);
});

test('a prompt on both lines is no overlap, and the call after it keeps its names', async () => {
  const prompt = concatenate([conversation.subarray(11.5 * RATE, 14 * RATE), new Float32Array(RATE / 2)]);
  const result = await detect(callOf(voices).map((channel) => concatenate([channel, prompt, channel])));
  const later = voices.overlap.map(({ start, end }) => ({ start: start + 31, end: end + 31 }));
  expect(f1(result.segments, [...voices.overlap, ...later])).toBeGreaterThan(0.9);
  expect(result.talkOver.map(({ count }) => count)).toEqual([2, 2]);
});

test('two people on one of the separate channels are found', async () => {
  const other = new Float32Array(conversation.length + ada.length);
  other.set(ada, conversation.length);
  const pair = new Float32Array(other.length);
  pair.set(conversation);
  const result = await detect([pair, other]);
  expect(result.channels).toBe('separate');
  expect(f1(result.segments, mono.segments)).toBeGreaterThan(0.9);
  expect(result.segments[0].speakers).toEqual(['channel 1']);
});

test('tracks may differ in rate, channels and length', async () => {
  const [first, second] = callOf(voices);
  const stereo = resample(second.subarray(0, 26 * RATE), RATE, 44100);
  const tracks = await openTracks([
    { sampleRate: RATE, samples: first },
    { sampleRate: 44100, samples: [stereo, stereo] },
  ]);
  const result = await detectOverlap(tracks, { channels: 'separate' });
  expect(result.duration).toBe(28);
  expect(f1(result.segments, voices.overlap)).toBeGreaterThan(0.85);
});

test('another method takes channels apart when told to', async () => {
  const result = await detect(callOf(voices), { method: 'flatness', channels: 'separate' });
  expect(f1(result.segments, voices.overlap)).toBeGreaterThan(0.85);
});

describeWithData('real headsets', () => {
  test.each(['0523', '0674', '0684', '1046'])('clip %s is separate, and its overlap at 3 s is found', async (clip) => {
    const result = await detectOverlap(dataPath('two-headsets', `ES2002a_${clip}_2ch.flac`));
    expect(result.channels).toBe('separate');
    expect(result.segments.find(({ start, end }) => start < 3.15 && end > 3.15).speakers).toHaveLength(2);
  });

  test('breaths on an idle headset are not overlap', async () => {
    const { segments } = await detectOverlap(dataPath('two-headsets', 'ES2002a_1046_2ch.flac'));
    expect(segments).toHaveLength(1);
  });
});

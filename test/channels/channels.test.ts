import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createScorer } from '../../src/channels/choose.ts';
import { loadMethod } from '../../src/detect/methods.ts';
import { concatenate } from '../../src/dsp/arrays.ts';
import { detectOverlap } from '../../src/index.ts';
import { readRttm } from '../../src/labels/rttm.ts';
import { Random } from '../../src/random.ts';
import { joinFrames } from '../../src/timeline/frames.ts';
import { intersect, overlapOfTurns, totalSeconds } from '../../src/timeline/spans.ts';
import { breath, knock, scatter } from '../../train/src/channels/nuisances.ts';
import { callOf, conversation, f1, leak, RATE, sum, twoVoices, withHiss } from '../support/calls.ts';
import { dataPath, describeWithData } from '../support/data.ts';
import { chunksOf } from '../support/signals.ts';

const detect = (samples, options) => detectOverlap({ sampleRate: RATE, samples }, options);
const silence = new Float32Array(conversation.length);
const [early, late] = [silence.slice().fill(1, 0, 11 * RATE), silence.slice().fill(1, 11 * RATE)].map((mask) =>
  mask.map((gain, n) => gain * conversation[n]),
);
const voices = twoVoices();
const { ada, ben } = voices;
const mono = await detect([conversation]);

test.each([
  ['dual mono', [conversation, conversation]],
  ['opposite phase', [conversation, conversation.map((sample) => -sample)]],
  ['left only', [conversation, silence]],
  ['right only, with hiss on the left', [withHiss(silence, 1), conversation]],
  ['5.1 with speech in the centre', [silence, silence, conversation, silence, silence, silence]],
  ['loud buzz on a spare channel', [conversation, silence.map((_, n) => (n % 267 < 133 ? 0.5 : -0.5))]],
  ['loud hiss on a spare channel', [leak(withHiss(silence, 1), 60), conversation]],
  ['5.1 whose speech moves from the centre to left and right', [late, late, early, silence, silence, silence]],
  ['three channels whose speech moves in the same way', [late, late, early]],
  ['a delayed, quieter copy', [conversation, leak(conversation, -12, 0.2)]],
])('%s is heard as its mono recording is', async (_, samples) => {
  const result = await detect(samples);
  expect(result.channels).toBe('mix');
  expect(f1(result.segments, mono.segments)).toBeGreaterThan(0.93);
  expect(f1(result.speech, mono.speech)).toBeGreaterThan(0.98);
});

test('gently panned talkers are a mix, which needs one detector and comes out sooner than a call', async () => {
  const method = await loadMethod({});
  const layout = { sampleRate: RATE, channelCount: 2 };
  const scorer = await createScorer({ ...method, createDetector: undefined }, layout, {});
  const { speech, activity } = scorer.push([sum(ada, leak(ben, -6)), sum(ben, leak(ada, -6))]);
  expect(speech.length * scorer.layout.step).toBeGreaterThan(28 - 1.6);
  expect(activity.map((track) => Math.max(...track))).toEqual([0, 0]);
});

function withBreaths(channel, seed) {
  const [samples, random] = [channel.slice(), new Random(seed)];
  scatter(
    samples,
    0.5,
    () => breath(random),
    () => 0.015,
    random,
  );
  scatter(
    samples,
    0.2,
    () => knock(random),
    () => 0.03,
    random,
  );
  return samples;
}

test.each([
  ['digital silence between turns', [ada, ben]],
  ['bleed and echo', callOf(voices)],
  ['one channel 20 dB quieter', callOf(voices).map((channel, index) => leak(channel, -20 * index))],
  ['one talker 60 dB quieter', [ada, leak(ben, -60)]],
  ['bleed 1.9 s after its source', [sum(ada, leak(ben, -15, 1.9)), ben].map(withHiss)],
  ['breaths and knocks', callOf(voices).map(withBreaths)],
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

test('bleed 1.9 s before its source is no overlap, once the source has been heard', async () => {
  const { segments } = await detect([sum(ada, leak(ben, -15, -1.9)), ben].map(withHiss));
  expect(
    f1(
      segments.filter(({ end }) => end > 5),
      voices.overlap,
    ),
  ).toBeGreaterThan(0.9);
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
  [-15, -0.1],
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

test('in a room, somebody with no microphone who talks over a headset is overlap', async () => {
  const samples = [sum(ada, leak(ben, -10, 0.004)), sum(leak(ada, -20, 0.003), leak(ben, -10, 0.006))].map(withHiss);
  expect(f1((await detect(samples, { channels: 'separate' })).segments, voices.overlap)).toBeGreaterThan(0.8);
});

test('any chunking gives the same frames, each within the look-ahead', async () => {
  const method = await loadMethod({});
  const channels = callOf(voices).map((channel) => concatenate([conversation.subarray(0, 4 * RATE), channel]));
  const run = async (lengths) => {
    const scorer = await createScorer(method, { sampleRate: RATE, channelCount: 2 }, {});
    const [left, right] = channels.map((samples) => chunksOf(samples, lengths));
    let behind = 0;
    const parts = left.map((chunk, index) => {
      const frames = scorer.push([chunk, right[index]]);
      behind += chunk.length / RATE - frames.speech.length * scorer.layout.step;
      expect(behind).toBeLessThan(scorer.lookAhead + scorer.layout.step + 1e-6);
      return frames;
    });
    return joinFrames([...parts, scorer.flush()]);
  };
  expect(await run([1, 777, 160, 4099])).toEqual(await run([Infinity]));
});

test.each([0, 1, 500, 3200])('%i samples of stereo give a frame for each 20 ms', async (length) => {
  for (const channels of ['auto', 'separate']) {
    const samples = [ada, ben].map((voice) => voice.subarray(RATE, RATE + length));
    const scorer = await createScorer(await loadMethod({}), { sampleRate: RATE, channelCount: 2 }, { channels });
    const { overlap } = joinFrames([scorer.push(samples), scorer.flush()]);
    expect(Array.from(overlap, (score) => score < 0.3)).toEqual(new Array(Math.ceil(length / 320)).fill(true));
  }
});

test('ten microphones in a room', async () => {
  const spare = sum(leak(ada, -25, 0.004), leak(ben, -22, 0.006));
  const samples = [sum(ada, leak(ben, -20, 0.003)), sum(ben, leak(ada, -20, 0.003)), ...new Array(8).fill(spare)];
  const result = await detect(samples.map((channel, seed) => withHiss(channel.subarray(0, 17 * RATE), seed)));
  expect(f1(result.segments, voices.overlap.slice(0, 1))).toBeGreaterThan(0.85);
});

test('another method takes channels apart when told to', async () => {
  const result = await detect(callOf(voices), { method: 'flatness', channels: 'separate' });
  expect(f1(result.segments, voices.overlap)).toBeGreaterThan(0.85);
});

describeWithData('real headsets', () => {
  test('are separate, and more accurate than their downmix', async () => {
    const totals = { auto: [0, 0], mix: [0, 0] };
    for (const clip of ['0523', '0674', '0684', '1046']) {
      const path = dataPath('two-headsets', `ES2002a_${clip}_2ch`);
      const [turns] = readRttm(readFileSync(`${path}.rttm`, 'utf8'), path).values();
      for (const [channels, total] of Object.entries(totals)) {
        const result = await detectOverlap(`${path}.flac`, { channels });
        expect(result.channels).toBe(channels === 'auto' ? 'separate' : 'mix');
        total[0] += 2 * totalSeconds(intersect(result.segments, overlapOfTurns(turns)));
        total[1] += result.overlapSeconds + totalSeconds(overlapOfTurns(turns));
      }
    }
    const [auto, mix] = Object.values(totals).map(([shared, all]) => shared / all);
    expect(auto).toBeGreaterThan(Math.max(mix, 0.76));
  });
});

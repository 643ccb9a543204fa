import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { resample } from '../../src/audio/resampler.ts';
import { openOwnChannel } from '../../src/channels/tracks.ts';
import { concatenate } from '../../src/dsp/arrays.ts';
import { detectOverlap, openTracks } from '../../src/index.ts';
import { Random } from '../../src/random.ts';
import { knock, scatter } from '../../train/src/channels/nuisances.ts';
import { ffmpeg } from '../audio/support.ts';
import { callOf, conversation, exchange, f1, leak, RATE, sum, twoVoices, withHiss } from '../support/calls.ts';
import { describeWithProgram, scratchFolder } from '../support/command.ts';

const { ada, ben, overlap } = exchange;
const asInputs = (tracks) => tracks.map((samples) => ({ sampleRate: RATE, samples }));
const detectTracks = async (tracks) => detectOverlap(await openTracks(asInputs(tracks)), { channels: 'separate' });

async function usesOf(tracks) {
  const audio = await openTracks(asInputs(tracks));
  await audio.close();
  return audio.tracks;
}

async function firstChannel(audio) {
  const parts = [];
  for await (const [samples] of audio.blocks()) parts.push(samples.slice());
  return concatenate(parts);
}

/** Two sources that never repeat, and take turns of 5 s. */
function babble(seconds) {
  const random = new Random(seconds);
  return [0, 1].map((side) => {
    const samples = new Float32Array(seconds * RATE);
    for (let start = 5 * side; start < seconds; start += 10) {
      scatter(
        samples.subarray(start * RATE, (start + 5) * RATE),
        20,
        () => knock(random),
        () => 0.05,
        random,
      );
    }
    return samples;
  });
}

test('tracks may differ in rate, channels and length', async () => {
  const voices = twoVoices();
  const [first, second] = callOf(voices);
  const stereo = resample(second.subarray(0, 26 * RATE), RATE, 44100);
  const tracks = await openTracks([...asInputs([first]), { sampleRate: 44100, samples: [stereo, stereo] }]);
  const result = await detectOverlap(tracks, { channels: 'separate' });
  expect(result.duration).toBe(28);
  expect(f1(result.segments, voices.overlap)).toBeGreaterThan(0.85);
});

test.each([0.4, 1.7])('a track that started %f s late is aligned by its bleed', async (late) => {
  const tracks = [sum(ada, leak(ben, -18)).subarray(late * RATE), sum(ben, leak(ada, -18))].map(withHiss);
  const result = await detectTracks(tracks);
  expect(result.tracks.map(({ offset }) => offset)).toEqual([expect.closeTo(late, 1.4), 0]);
  expect(f1(result.segments, overlap)).toBeGreaterThan(0.8);
});

test.each([
  ['no bleed', [ada, ben]],
  ["a call's echo", [sum(ada, leak(ben, -15, 0.4)), sum(ben, leak(ada, -15, 0.3))]],
])('tracks with %s keep their times', async (_, tracks) => {
  expect((await usesOf(tracks.map(withHiss))).map(({ offset }) => offset)).toEqual([0, 0]);
});

test('a minute of offset and a drifting clock are found, and undone in an excerpt', async () => {
  const [a, b] = babble(360);
  const heard = sum(b, leak(a, -20));
  // This recorder started 58 s late, and its clock is slow by 1 in 2,000.
  const tracks = [sum(a, leak(b, -20)), resample(heard.subarray(58 * RATE), 2001, 2000)];
  const uses = await usesOf(tracks);
  expect(uses[0]).toEqual({ track: 1, name: 'audio', used: true, offset: 0 });
  expect(uses[1]).toMatchObject({ offset: expect.closeTo(58, 1), drift: expect.closeTo(0.0005, 3.7) });

  const exact = [uses[0], { ...uses[1], offset: 58, drift: 0.0005 }];
  for (const start of [55, 344]) {
    const excerpt = await firstChannel(await openOwnChannel(asInputs(tracks), 1, exact, { start, end: start + 6 }));
    const loudest = (samples) => samples.indexOf(samples.reduce((a, b) => Math.max(a, b)));
    const expected = heard.slice(start * RATE, (start + 6) * RATE).fill(0, 0, Math.max(0, 58 - start) * RATE);
    expect(excerpt.length / RATE).toBeCloseTo(6, 2);
    expect(loudest(excerpt) / RATE).toBeCloseTo(loudest(expected) / RATE, 2);
  }
});

test("a mix among the files is left out, and the others keep their channels' names", async () => {
  const result = await detectTracks([sum(ada, ben), ada, ben]);
  expect(result.tracks.map(({ used }) => used)).toEqual([false, true, true]);
  expect(result.segments.map(({ speakers }) => speakers)).toEqual([['channel 2', 'channel 3']]);
});

describeWithProgram('ffmpeg', 'a file with several audio tracks', () => {
  const folder = scratchFolder();
  let files = 0;
  function fileOf(tracks, flags = []) {
    const inputs = tracks.flatMap((samples, index) => {
      writeFileSync(join(folder, `${index}.raw`), samples.slice());
      return ['-f', 'f32le', '-ar', `${RATE}`, '-i', join(folder, `${index}.raw`)];
    });
    const path = join(folder, `${files++}.mka`);
    ffmpeg([...inputs, ...tracks.flatMap((_, index) => ['-map', `${index}`]), '-c:a', 'libopus', ...flags, path]);
    return path;
  }
  const both = sum(ada, ben);

  test.each([
    ['a person each', [ada, ben], [true, true], 'separate'],
    ['a mix, and a person each', [leak(both, -6), ada, ben], [false, true, true], 'separate'],
    ['headsets', [sum(ada, leak(ben, -10)), sum(ben, leak(ada, -10))], [true, true], 'separate'],
    ['a copy', [both, leak(both, -4, 0.02)], [true, false], 'mix'],
    ['a dub', [both, leak(conversation.subarray(9.5 * RATE), 0, 1.5).subarray(0, 10 * RATE)], [true, false], 'mix'],
    ['silence first', [ada.map(() => 0), both], [false, true], 'mix'],
  ])('%s', async (_, tracks, used, channels) => {
    const result = await detectOverlap(fileOf(tracks));
    expect(result.tracks.map((track) => track.used)).toEqual(used);
    expect(result.channels).toBe(channels);
    expect(f1(result.segments, overlap)).toBeGreaterThan(0.75);
  });

  test('another language is left out, and `track` picks it', async () => {
    const path = fileOf([ada, ben], ['-metadata:s:a:0', 'language=eng', '-metadata:s:a:1', 'language=fra']);
    expect((await detectOverlap(path)).tracks[1]).toMatchObject({ used: false, reason: 'in another language (fra)' });
    expect(f1((await detectOverlap(path, { track: 2 })).speech, [{ start: 4.5, end: 9.3 }])).toBeGreaterThan(0.9);
  });
});

import { expect, test } from 'vitest';
import { openAudio } from '../../src/audio/open.ts';
import { createScorer } from '../../src/channels/choose.ts';
import { hear } from '../../src/detect/analyze.ts';
import { cropToPiece, joinHearings } from '../../src/detect/hearing.ts';
import { loadMethod } from '../../src/detect/methods.ts';
import { pieceBetween, planPieces } from '../../src/detect/pieces.ts';
import { concatenate } from '../../src/dsp/arrays.ts';
import { callOf, conversation, twoVoices } from '../support/calls.ts';

const call = callOf(twoVoices());
const mix = [conversation, conversation];
const joined = (...parts) => [0, 1].map((channel) => concatenate(parts.map((part) => part[channel])));

// The samples are declared to be at other rates, so that resampling is part of the test.
test.each([
  ['mono', 22050, [concatenate([conversation, conversation, conversation])], 41],
  ['stereo that changes between a call and a mix', 14700, joined(call, mix, mix, call, call, mix), 131],
])('pieces of %s give exactly the frames of one pass', async (_, sampleRate, samples, cut) => {
  const method = await loadMethod({ speakers: 'auto' });
  const scorer = await createScorer(method, { sampleRate, channelCount: samples.length }, {});
  const analyze = async (range) => hear(await openAudio({ sampleRate, samples }, range), method, {});
  const pieces = [pieceBetween(0, cut, scorer), pieceBetween(cut, Infinity, scorer)];
  expect(pieces[1].heard.start).toBeGreaterThan(0);

  const parts = await Promise.all(pieces.map(async (piece) => cropToPiece(await analyze(piece.heard), piece)));
  const whole = await analyze();
  expect(joinHearings(parts).frames).toEqual(whole.frames);
  expect(whole.embeddings.length).toBe(64 * Math.ceil(whole.duration * 5));
  expect(Buffer.from(joinHearings(parts).embeddings.buffer).equals(Buffer.from(whole.embeddings.slice().buffer))).toBe(
    true,
  );
  expect(joinHearings(parts).duration).toBeCloseTo(whole.duration, 9);
});

test('short recordings, and methods that never forget, are left whole', () => {
  const timing = { memory: 14, lookAhead: 1 };
  expect(planPieces({ duration: 300, seekable: true, bitDepth: 16 }, 8, timing)).toEqual([]);
  expect(planPieces({ duration: 36000, seekable: true, bitDepth: 16 }, 8, { lookAhead: 1 })).toEqual([]);
  expect(planPieces({ duration: 3600, seekable: true, bitDepth: 16 }, 2, timing).map(({ kept }) => kept)).toEqual([
    { start: 0, end: 1807 },
    { start: 1807, end: Infinity },
  ]);
});

test('ten minutes are shared out only where decoding is slow, and a stream never is', () => {
  const count = (audio) =>
    planPieces({ duration: 600, seekable: true, ...audio }, 2, { memory: 110, lookAhead: 3 }).length;
  expect([{}, { isDecodedAside: true }, { bitDepth: 16 }, { seekable: false }].map(count)).toEqual([2, 0, 0, 0]);
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withDiarization } from '../../src/detect/summarize.ts';
import { overlapOfTurns, subtract, totalSeconds } from '../../src/timeline/spans.ts';
import {
  attribute,
  completeTurns,
  countTalkOver,
  poolTalkOver,
  renameSpeakers,
  typeOverlaps,
} from '../../src/timeline/talk-over.ts';

/** "a 0-5, b 2-3" */
const turns = (text) =>
  text.split(', ').map((turn) => {
    const [speaker, start, end] = turn.split(/[ -]/);
    return { speaker, start: Number(start), end: Number(end) };
  });
const detected = (diarization, ...times) =>
  withDiarization({ segments: times.map(([start, end]) => ({ start, end, score: 1 })) }, turns(diarization));

test.each([
  ['interruption', 'a 0-5, b 3-9'],
  ['interruption', 'a 0-5, b 3-5.2, b 5.9-9'],
  ['attempt', 'a 0-9, b 3-5'],
  ['attempt', 'a 0-4.8, a 5.3-9, b 3-5'],
  ['backchannel', 'a 0-9, b 3-3.5'],
  ['backchannel', 'a 0-5, b 4.7-5.3'],
  ['handover', 'a 0-5, b 4.6-9'],
  ['handover', 'a 0-5, b 4.7-5.1, b 5.7-9'],
  ['collision', 'c 0-2, a 3-6, b 3.1-4'],
])('%s: %s', (type, text) => {
  expect(typeOverlaps(turns(text))).toMatchObject([{ speakers: ['a', 'b'], type }]);
});

test('one entry counts once, and keeps its direction, when the other pauses', () => {
  const reference = turns('a 0-4, a 4.5-6, b 3-9');
  const { segments, talkOver } = countTalkOver(typeOverlaps(reference), reference);
  expect(segments.map(({ speakers, type }) => `${speakers} ${type}`)).toEqual(['a,b interruption', 'a,b interruption']);
  expect(talkOver).toEqual([
    { speaker: 'b', over: 'a', count: 1, seconds: 2.5, types: { interruption: { count: 1, seconds: 2.5 } } },
  ]);
});

test("an overlap found just after the first speaker's turn keeps its direction", () => {
  expect(detected('a 50-57.1, b 57.1-60', [57.2, 57.5]).segments).toMatchObject([
    { speakers: ['a', 'b'], type: 'handover' },
  ]);
});

test('a name that the turns do not show is a guess, unless there is nobody else', () => {
  const guessed = (text) => detected(text, [2, 3]).segments[0].guessed;
  expect(guessed('a 0-4, b 4-6, c 6-8')).toEqual(['b']);
  expect(guessed('a 0-2.5, b 2.5-6, c 6-8')).toBeUndefined();
  expect(guessed('a 0-4, b 4-6')).toBeUndefined();
});

test('a diarization with one speaker at a time gains the second', () => {
  expect(completeTurns(detected('a 0-4, b 4-6', [3, 4.5]))).toEqual(turns('a 0-4.5, b 3-6'));
});

test('merging two people ends the talk-over between them', () => {
  const result = detected('a 0-5, b 3-9, c 7-7.5', [3, 5], [7, 7.5]);
  const merged = renameSpeakers(
    result,
    new Map([
      ['a', 'Ann'],
      ['b', 'Ann'],
    ]),
  );
  expect(merged.segments).toEqual([
    { start: 3, end: 5, score: 1, speakers: ['Ann'] },
    { start: 7, end: 7.5, score: 1, speakers: ['Ann', 'c'], type: 'backchannel' },
  ]);
  expect(merged.talkOver).toMatchObject([{ speaker: 'c', over: 'Ann', count: 1 }]);
});

test('pooling keeps the types apart, and takes stored entries that have none', () => {
  const entry = (count, types) => ({ speaker: 'b', over: 'a', count, seconds: count, types });
  const one = { count: 1, seconds: 1 };
  expect(poolTalkOver([entry(1, { attempt: one }), entry(2, { attempt: one, handover: one }), entry(4)])).toEqual([
    entry(7, { attempt: { count: 2, seconds: 2 }, handover: one }),
  ]);
});

test('talk-over adds up to the overlap, by pair and by type', () => {
  const turn = fc.tuple(fc.constantFrom('a', 'b', 'c'), fc.nat(200), fc.integer({ min: 1, max: 50 }));
  const holds = (drawn) => {
    const reference = drawn.map(([speaker, at, length]) => ({ speaker, start: at / 8, end: (at + length) / 8 }));
    const { segments, talkOver } = countTalkOver(typeOverlaps(reference), reference);
    const overlap = totalSeconds(overlapOfTurns(reference));
    const seconds = (tallies) => tallies.reduce((sum, tally) => sum + tally.seconds, 0);
    expect(seconds(talkOver)).toBeCloseTo(overlap, 1);
    expect(seconds(talkOver.flatMap(({ types }) => Object.values(types)))).toBeCloseTo(overlap, 1);
    expect(segments.every(({ type, speakers }) => type && speakers.length >= 2)).toBe(true);
    expect(subtract(completeTurns({ segments, turns: reference }), reference)).toEqual([]);
  };
  fc.assert(fc.property(fc.array(turn, { maxLength: 12 }), holds), { seed: 5 });
});

test('in a chain with one speaker at a time, each came in on the one before', () => {
  const result = detected('a 0-3, b 3-5, c 5-9', [2, 6]);
  expect(completeTurns(result)).toEqual(turns('a 0-4, b 2-6, c 4-9'));
  expect(result.talkOver.map(({ speaker, over }) => `${speaker} over ${over}`)).toEqual(['b over a', 'c over b']);
});

test('overlaps that follow each other closely get no speakers where nobody is known, as in live mono audio', () => {
  const segments = [
    { start: 1, end: 2, score: 0.5 },
    { start: 2.5, end: 3, score: 0.5 },
  ];
  expect(attribute(segments, { tracks: new Map(), isComplete: true })).toStrictEqual({ segments, talkOver: [] });
});

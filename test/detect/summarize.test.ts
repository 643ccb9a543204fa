import fc from 'fast-check';
import { expect, test } from 'vitest';
import { summarize } from '../../src/detect/summarize.ts';
import { SegmentFollower } from '../../src/timeline/follower.ts';
import { sliceFrames } from '../../src/timeline/frames.ts';
import { subtract } from '../../src/timeline/spans.ts';

/** A character is 0.1 s: a digit is that many tenths, # is 1 and a space is 0. */
const track = (drawing) => Float32Array.from(drawing, (mark) => (mark === '#' ? 1 : Number(mark) / 10));

const analysisOf = (overlap, speech = '#'.repeat(overlap.length), rest = {}) => ({
  file: 'a.wav',
  method: 'neural',
  step: 0.1,
  threshold: 0.5,
  duration: overlap.length / 10,
  truncated: false,
  ...rest,
  frames: { overlap: track(overlap), speech: track(speech), activity: rest.activity?.map(track) },
});
const times = ({ segments }) => segments.map(({ start, end }) => [start, end]);
const speakers = ({ segments }) => segments.map((segment) => segment.speakers);

test('gaps are closed before short segments are dropped', () => {
  const analysis = analysisOf('  9 9   9    999');
  expect(times(summarize(analysis, { minGap: 0.2, minDuration: 0.3 }))).toEqual([
    [0.2, 0.5],
    [1.3, 1.6],
  ]);
  expect(times(summarize(analysis, { minGap: 0, minDuration: 0 }))).toHaveLength(4);
});

test('overlap needs speech, and its share is of the speech', () => {
  const result = summarize(analysisOf('99  68    ', '  ########'));
  expect(result).toMatchObject({ speechSeconds: 0.8, overlapSeconds: 0.2, overlapShare: 0.25 });
  expect(result.segments).toEqual([{ start: 0.4, end: 0.6, score: 0.7 }]);
  expect(summarize(analysisOf('999', '   ')).overlapShare).toBe(0);
});

test('the last segment ends with the recording', () => {
  expect(times(summarize(analysisOf(' 999', undefined, { duration: 0.333 })))).toEqual([[0.1, 0.333]]);
});

test('a threshold is a number or a preset, and a score that equals it counts', () => {
  const analysis = analysisOf('33 77 99', undefined, { presets: { precision: 0.9, recall: 0.3 } });
  const count = (threshold) => summarize(analysis, { threshold, minGap: 0 }).segments.length;
  expect([count('recall'), count(0.7), count('precision')]).toEqual([3, 2, 1]);
  expect(() => summarize(analysisOf('9'), { threshold: 'recall' })).toThrow(/no threshold preset/);
  for (const threshold of [50, Number.NaN, 'constructor']) expect(() => summarize(analysis, { threshold })).toThrow();
});

test('a verdict passes at the limit and fails above it', () => {
  const analysis = analysisOf('99        ');
  expect([0.2, 0.19].map((maxOverlap) => summarize(analysis, { maxOverlap }).verdict)).toEqual(['pass', 'fail']);
});

test('channels say who came in second, and a short pause does not give up the floor', () => {
  const activity = ['######          ####    ', '    ########## ####     '];
  const talkers = { kind: 'channels', names: ['agent', 'caller'] };
  const result = summarize(analysisOf('    ##          ###     ', undefined, { activity, talkers }));
  expect(speakers(result)).toEqual([
    ['agent', 'caller'],
    ['caller', 'agent'],
  ]);
  expect(result.talkOver).toMatchObject([
    { speaker: 'agent', over: 'caller', count: 1, seconds: 0.3 },
    { speaker: 'caller', over: 'agent', count: 1, seconds: 0.2 },
  ]);
});

test('enrolled voices name the two most active', () => {
  const activity = ['1111144', '0000111', '8888855'];
  const talkers = { kind: 'voices', names: ['a', 'b', 'c'] };
  expect(speakers(summarize(analysisOf('     99', undefined, { activity, talkers })))).toEqual([['c', 'a']]);
});

test('a diarization names the speakers, even one that allows a single speaker at a time', () => {
  const analysis = analysisOf(`${' '.repeat(20)}#####${' '.repeat(75)}`);
  const named = (...turns) =>
    speakers(summarize(analysis, { diarization: turns.map(([speaker, start, end]) => ({ speaker, start, end })) }))[0];
  expect(named(['b', 2, 4], ['a', 0, 2.5], ['c', 2.45, 6])).toEqual(['a', 'b']);
  expect(named(['b', 2, 4], ['a', 0, 2.5], ['c', 2.2, 6])).toEqual(['a', 'b', 'c']);
  expect(named(['a', 0, 3], ['b', 3, 4], ['c', 4, 6])).toEqual(['a', 'b']);
  expect(named(['a', 0, 9], ['b', 9, 10])).toEqual(['a']);
});

test('in a chain of overlaps, each person comes in on one who is still speaking', () => {
  const analysis = analysisOf(`${' '.repeat(20)}${'#'.repeat(30)}${' '.repeat(50)}`);
  const talkOver = (...turns) =>
    summarize(analysis, { diarization: turns.map(([speaker, start, end]) => ({ speaker, start, end })) }).talkOver;
  expect(talkOver(['a', 0, 3], ['b', 2, 5], ['c', 3, 7])).toMatchObject([
    { speaker: 'c', over: 'b', count: 1, seconds: 2 },
    { speaker: 'b', over: 'a', count: 1, seconds: 1 },
  ]);
  expect(talkOver(['a', 0, 9], ['b', 2, 3], ['c', 3, 5])).toMatchObject([
    { speaker: 'c', over: 'a', count: 1, seconds: 2 },
    { speaker: 'b', over: 'a', count: 1, seconds: 1 },
  ]);
});

test('segments are sorted, disjoint, inside speech, and the same when followed live', () => {
  const drawing = fc.string({ unit: fc.constantFrom(' ', '4', '9'), minLength: 60, maxLength: 60 });
  const rules = fc.record({ minGap: fc.constantFrom(0, 0.15, 0.3), minDuration: fc.constantFrom(0, 0.2) });
  const property = fc.property(
    fc.tuple(drawing, drawing, drawing, drawing),
    rules,
    fc.integer({ min: 1, max: 9 }),
    ([overlap, speech, ...activity], options, size) => {
      const analysis = analysisOf(overlap, speech, { activity, talkers: { kind: 'channels', names: ['a', 'b'] } });
      const result = summarize(analysis, options);
      expect(result.segments.every(({ start }, index) => index === 0 || start > result.segments[index - 1].end)).toBe(
        true,
      );
      expect(subtract(result.segments, result.speech)).toEqual([]);

      const follower = new SegmentFollower(analysis, { threshold: 0.5, ...options });
      const followed = [];
      for (let at = 0; at < 60; at += size)
        followed.push(...follower.push(sliceFrames(analysis.frames, at, at + size)).segments);
      followed.push(...follower.flush(sliceFrames(analysis.frames, 60), 6).segments);
      expect(followed).toEqual(result.segments.map(({ type, ...segment }) => segment));
    },
  );
  fc.assert(property, { seed: 3 });
});

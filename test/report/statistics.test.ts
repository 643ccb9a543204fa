import { expect, test } from 'vitest';
import { inventResult } from '../../bench/page/results.ts';
import { Random } from '../../src/random.ts';
import { explainLeader } from '../../src/report/comparison.ts';
import { Ratio, rateOf } from '../../src/report/interval.ts';
import { heatedMoments } from '../../src/report/moments.ts';
import { courseOf, lengthQuantiles, ratesOf, shareInterval } from '../../src/report/statistics.ts';
import { studyOf } from '../../src/report/study.ts';
import { resultOf } from './results.ts';

const every = (pause, length, duration) =>
  Array.from({ length: duration / pause }, (_, index) => [index * pause, index * pause + length]);

test('a share is pooled by speech time, not averaged over recordings', () => {
  const short = resultOf('short', 10, [[0, 5]]);
  const long = resultOf('long', 200, every(40, 1, 80), [[0, 110]]);
  expect(ratesOf([short, long])).toMatchObject({ share: 7 / 120, overlaps: 3, perMinute: 1.5, meanLength: 7 / 3 });
});

test('lengths have their quantiles, and the course splits an overlap between the parts that it crosses', () => {
  const overlaps = [1, 2, 3, 4, 5].map((length) => [length * 50 - 1, length * 51 - 1]);
  const results = [resultOf('a', 400, overlaps)];
  const [lengths, course] = [lengthQuantiles(results), courseOf(results)];
  expect(lengths).toEqual([1.4, 2, 3, 4, 4.6].map((length) => expect.closeTo(length)));
  expect([course[0], course[24], course[25]]).toEqual([0, 0.1, 0.4]);
});

test('a result that begins late is measured from there', () => {
  const results = [{ ...resultOf('a', 140, [[100, 101]], [[100, 140]]), start: 100 }];
  expect([ratesOf(results).duration, courseOf(results)[0], heatedMoments(results)[0].start]).toEqual([40, 1, 100]);
});

// Garwood's exact limits, from tables of χ².
test.each([
  [0, 0, 3.689],
  [3, 0.619, 8.767],
  [20, 12.217, 30.888],
])('a count of %i gets the Poisson interval', (count, low, high) => {
  const ratio = new Ratio();
  ratio.add(count, 1);
  expect(rateOf(ratio)).toEqual({ value: count, low: expect.closeTo(low, 1), high: expect.closeTo(high, 1) });
});

test('silence and an empty recording give zeros', () => {
  const results = [resultOf('silent', 5, [], []), resultOf('empty', 0, [], [])];
  expect(ratesOf(results)).toMatchObject({ share: 0, perMinute: 0 });
  expect(courseOf(results)).toEqual(Array(40).fill(0));
  expect(shareInterval(results)).toEqual({ low: 0, high: 1 });
});

test.each([
  [3, 4.303],
  [7, 2.447],
  [11, 2.228],
  [121, 1.98],
])('%i equally long recordings get the textbook t interval', (count, t) => {
  const shares = Array.from({ length: count }, (_, index) => index / 200);
  const deviation = Math.sqrt((count * (count + 1)) / 12) / 200;
  const ratio = new Ratio();
  for (const share of shares) ratio.add(60 * share, 60);
  const margin = ratio.interval.high - ratio.value;
  expect(margin / (deviation / Math.sqrt(count))).toBeCloseTo(t, 2);
});

test.each([
  [1, 0],
  [3, 0.3],
  [20, 0.3],
])('the interval of %i recordings holds the true share about 95 times in 100', (count, spread) => {
  const random = new Random(count);
  const invent = () => {
    const pause = 8 * Math.exp(random.normal(0, spread));
    return inventResult({ file: 'a', duration: random.uniform(200, 600), pause, length: 0.5 }, random);
  };
  const truth = ratesOf(Array.from({ length: 2000 }, invent)).share;
  const intervals = Array.from({ length: 300 }, () => shareInterval(Array.from({ length: count }, invent)));
  const coverage = intervals.filter(({ low, high }) => low <= truth && truth <= high).length / intervals.length;
  expect(coverage).toBeGreaterThan(0.9);
  expect(coverage).toBeLessThan(0.99);
});

test.each([
  [
    every(10, 1, 1200),
    'Mostly more overlaps. b has 2.00× the overlap of a: its overlaps come 2.00× as often and last 1.00×',
  ],
  [every(20, 3, 1200), 'Mostly longer overlaps. b has 3.00× the overlap of a'],
  [every(10, 2, 1200), 'Both. b has 4.00× the overlap of a'],
  [[], 'Only a has any overlap.'],
])('more overlaps, or longer ones (%#)', (overlaps, answer) => {
  const { recordings } = studyOf([resultOf('a', 1200, every(20, 1, 1200)), resultOf('b', 1200, overlaps)]);
  expect(explainLeader(recordings, 'recording')).toContain(answer);
});

test.each([
  [
    'uneven',
    [
      [0, 2.3],
      [3, 5.3],
      [40, 42.3],
    ],
    'No clear difference. The 95% intervals of b',
  ],
  ['even', every(10, 1, 60), 'too few to say why'],
])('a few %s overlaps give no cause', (kind, overlaps, answer) => {
  const few = kind === 'even' ? every(20, 0.5, 60).map(([start, end]) => [start + 9.75, end + 9.75]) : every(20, 1, 60);
  const { recordings } = studyOf([resultOf('a', 60, few), resultOf('b', 60, overlaps)]);
  expect(explainLeader(recordings, 'recording')).toContain(answer);
});

test('recordings that differ by chance alone are seldom told apart', () => {
  const random = new Random(1);
  const invent = (file) => inventResult({ file, duration: 60, pause: 15, length: 0.6 }, random);
  const answers = Array.from({ length: 300 }, () => explainLeader(studyOf([invent('a'), invent('b')]).recordings, ''));
  expect(answers.filter((answer) => /^(Mostly|Both|. has more)/.test(answer)).length).toBeLessThan(6);
});

test('a burst of short overlaps is more heated than one longer overlap, and moments lie apart', () => {
  const burst = every(2, 1, 6).map(([start, end]) => [start + 50, end + 50]);
  const moments = heatedMoments([resultOf('a', 100, [[0.5, 2.5], ...burst, [99, 100]])]);
  expect(moments.map(({ start, end, overlapSeconds }) => [start, end, overlapSeconds])).toEqual([
    [49, 57, 3],
    [0, 8, 2],
    [92, 100, 1],
  ]);
});

test('a study counts a repeated recording once, drops the shared folder, and names what is amiss', () => {
  const { recordings, notes } = studyOf([
    resultOf('/home/ann/x/a.wav', 10, [[0, 1]]),
    { ...resultOf('/home/ann/y/a.wav', 10, []), method: 'sapvr', truncated: true },
    resultOf('/home/ann/x/a.wav', 10, [[0, 2]]),
    { file: '/home/ann/bad.wav', error: 'damaged' },
  ]);
  expect(recordings.map(({ name, share }) => `${name} ${share}`)).toEqual(['x/a.wav 0.2', 'y/a.wav 0']);
  expect(notes.map(({ items }) => items.join(' | '))).toEqual([
    'bad.wav: damaged',
    'y/a.wav: the file is truncated',
    'x/a.wav',
    'neural, threshold 0.5 | sapvr, threshold 0.5',
  ]);
});

import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { withDiarization } from '../../src/detect/summarize.ts';
import { createReport } from '../../src/report/report.ts';
import { shorten } from '../../src/report/wording.ts';
import { exportsOf, resultOf } from './results.ts';

/** In each minute, `second` interrupts `first` after 20 s, and then talks for 40 s less a pause of 2 s. */
function debate(file, minutes, first, second) {
  const starts = Array.from({ length: minutes }, (_, minute) => 60 * minute);
  const turns = starts.flatMap((start) => [
    { speaker: first, start, end: start + 22 },
    { speaker: second, start: start + 20, end: start + 58 },
  ]);
  const overlaps = starts.map((start) => [start + 20, start + 22]);
  return withDiarization(resultOf(file, 60 * minutes, overlaps), turns);
}

const table = (html, name) => parse(exportsOf(html)[name], { columns: true, bom: true, cast: true });
const answerOf = (html) => html.match(/class="answer">([^<]*)/)[1];

test('interruptions are per minute of talk, pooled by name across recordings and within groups', async () => {
  const results = [debate('a', 10, 'Ann', 'Bo'), debate('b', 20, 'ann', 'Bo'), debate('c', 10, 'Bo', 'Ann')];
  const { html } = await createReport(results, { manifest: { text: 'file,year\na,2016\nb,2016\nc,2020' } });
  expect(html.match(/<h2>([^<]*)/)[1]).toBe('Who interrupts whom?');
  const [bo, ann] = [30 * 38 + 10 * 22, 30 * 22 + 10 * 38];
  const rate = (count, seconds) => expect.closeTo((60 * count) / seconds, 2);
  expect(table(html, 'people.csv')).toMatchObject([
    { speaker: 'Bo', recordings: 3, talkSeconds: bo, madePerMinute: rate(30, bo), sufferedPerMinute: rate(10, bo) },
    { speaker: 'Ann', recordings: 3, talkSeconds: ann, madePerMinute: rate(10, ann), interruptionsSuffered: 30 },
  ]);
  expect(
    table(html, 'people-by-group.csv').map((row) => `${row.speaker} ${row.group} ${row.interruptionsMade}`),
  ).toEqual(['Bo 2016 30', 'Bo 2020 0', 'Ann 2016 0', 'Ann 2020 10']);
});

test('people with only a number are not pooled', async () => {
  const { html } = await createReport(['a', 'b'].map((file) => debate(file, 1, 'Ann', 'speaker 2')));
  expect(table(html, 'people.csv').map(({ speaker, onlyIn }) => `${speaker} ${onlyIn}`)).toEqual([
    'Ann ',
    'speaker 2 a',
    'speaker 2 b',
  ]);
});

test('in a large corpus, only people with names are listed', async () => {
  const { html } = await createReport(
    Array.from({ length: 1001 }, (_, call) => debate(`${call}`, 1, 'Ann', 'channel 2')),
  );
  expect(table(html, 'people.csv')).toMatchObject([{ speaker: 'Ann', interruptionsSuffered: 1001 }]);
  expect(html).toContain('appear in pairs alone');
});

test.each([
  [3, 'Nobody clearly interrupts the most. The 95% intervals of Bo and Ann overlap.'],
  [30, 'Bo interrupts the most: 1.58 times per minute of talk.'],
])('from %i interruptions the report says: %s', async (minutes, answer) => {
  expect(answerOf((await createReport([debate('a', minutes, 'Ann', 'Bo')])).html)).toBe(answer);
});

test('a stored result without types gets them from its turns', async () => {
  const result = debate('a', 3, 'Ann', 'Bo');
  const stored = { ...result, talkOver: result.talkOver.map(({ types, ...pair }) => pair) };
  expect((await createReport([stored])).html).toBe((await createReport([result])).html);
});

test('cancelled recordings, losses and tracks are named for what they are, and clip2 comes before clip10', async () => {
  const tracks = [
    { track: 1, used: true },
    { track: 2, name: 'Bo', used: true, offset: -3 },
    { track: 3, used: false, reason: 'a mix of the others' },
  ];
  const { html, notes } = await createReport([
    { ...resultOf('clip10', 10, []), warning: 'a gap' },
    { ...resultOf('clip2', 10, []), tracks },
    { file: 'long', cancelled: true },
  ]);
  expect(table(html, 'recordings.csv').map(({ file }) => file)).toEqual(['clip2', 'clip10']);
  expect(notes.map(({ heading, items }) => `${heading}: ${items}`)).toEqual([
    'Cancelled, and left out: long',
    'Not heard whole, and counted as far as it goes: clip10: a gap',
    'Heard from several tracks: clip2: track 1 used, Bo moved 3.00 s earlier, track 3 left out (a mix of the others)',
  ]);
});

test('a Japanese letter takes the room of two', () => {
  expect([shorten('abcdefghij', 10), shorten('あいうえおかきくけこ', 10)]).toEqual(['abcdefghij', 'あい…けこ']);
});

import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MAX_TEXT_MEGABYTES, readTextFile } from '../../src/batch/text-file.ts';
import { InputError } from '../../src/errors.ts';
import { readAudacity } from '../../src/labels/audacity.ts';
import { overlapOfLabels, readLabels } from '../../src/labels/labels.ts';
import { formatResult } from '../../src/labels/registry.ts';
import { readResults } from '../../src/labels/results.ts';
import { readRttm, writeRttm } from '../../src/labels/rttm.ts';
import { readTextGrid } from '../../src/labels/textgrid.ts';
import { readUem, writeUem } from '../../src/labels/uem.ts';
import { scratchFolder } from '../support/command.ts';
import { RESULT } from './examples.ts';

const fixture = (name) => join(import.meta.dirname, 'fixtures', name);
const overlapIn = (text, file, options) => overlapOfLabels([...readLabels(text, file, options).values()][0]);

const TURNS = [
  { start: 0.5, end: 4.75, speaker: 'Ann' },
  { start: 3.125, end: 7.125, speaker: 'Bo' },
];

describe('RTTM', () => {
  const clean = writeRttm('a', TURNS);

  test.each([
    ['CRLF and empty rows', clean.replaceAll('\n', '\r\n\r\n')],
    ['CR', clean.replaceAll('\n', '\r')],
    ['tabs', clean.replaceAll(' ', '\t')],
    ['lower case', clean.replaceAll('SPEAKER', 'speaker')],
    ['decimal commas', clean.replaceAll('.', ',')],
    ['nine fields', clean.replaceAll(' <NA>\n', '\n')],
    ['a note after the last field', clean.replace('\n', ' loud here\n')],
    ['eight fields', clean.replaceAll(' <NA> <NA>\n', '\n')],
    ['confidences', clean.replace('Ann <NA>', 'Ann 1').replace('Bo <NA>', 'Bo 0.9')],
    ['a title and comments', `Speaker turns, take 2\n;; note\n${clean}# end`],
    ['comments after one semicolon', `; 1.5 s were cut\n${clean.replace('\n', ' ; loud\n')};end`],
    [
      'other types of line',
      `${clean}SPKR-INFO a 1 <NA> <NA> <NA> unknown Ann <NA>\nLEXEME a 1 1.0 0.2 hi lex Ann <NA>`,
    ],
  ])('with %s', (_, text) => expect(readRttm(text)).toEqual(new Map([['a', TURNS]])));

  test('names may hold spaces and numbers', () => {
    const text = 'SPEAKER take 2 1 0.5 1 <NA> <NA> Speaker 1 <NA> <NA>\nSPEAKER 7 1 2 1 <NA> <NA> 0 <NA> <NA>';
    expect([...readRttm(text)]).toEqual([
      ['take 2', [{ start: 0.5, end: 1.5, speaker: 'Speaker 1' }]],
      ['7', [{ start: 2, end: 3, speaker: '0' }]],
    ]);
  });

  test.each([
    ['SPEAKER a 1 x 1.0 <NA> <NA> A', /x.rttm: line 1: expected SPEAKER/],
    ['SPEAKER a 1 1.0 -0.5 <NA> <NA> A', /line 1: the end comes before the start/],
    ['SPEAKER a 1 1e999 1 <NA> <NA> A', /line 1: Infinity is too large/],
    ['SPEAKR a 1 0.5 1.0 <NA> <NA> A\nSPEAKER a 1 0.5 1.0 <NA> <NA> B', /line 1: expected SPEAKER/],
    [`${clean}SPEAKER a 1 9.0 1.`, /line 3: expected SPEAKER/],
    ['Dear diary', /line 1: expected SPEAKER/],
  ])('refuses %j', (text, message) => expect(() => readRttm(text, 'x.rttm')).toThrow(message));

  test("neither a speaker's own lines nor turns that only touch are overlap", () => {
    const lines = ['0.1 0.2 <NA> <NA> A', '0.3 2 <NA> <NA> B', '1 2 <NA> <NA> B'];
    expect(overlapIn(lines.map((line) => `SPEAKER a 1 ${line}\n`).join(''), 'a.rttm')).toEqual([]);
  });

  test('any names come back as they were written', () => {
    const name = fc.string({ unit: fc.constantFrom(...'aé2%0 \t\n"\ufeff\u3000.'), minLength: 1 });
    const property = fc.property(name, name, (id, speaker) => {
      const turns = [{ start: 1, end: 2.5, speaker }];
      expect(readRttm(writeRttm(id, turns))).toEqual(new Map([[id, turns]]));
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

test('UEM lists spans by recording, and names a faulty line', () => {
  const spans = [{ start: 0, end: 4.5 }];
  expect(readUem(`file channel start end\r\n${writeUem('a b', spans)}c\tNA\t1,5\t2`)).toEqual(
    new Map([
      ['a b', spans],
      ['c', [{ start: 1.5, end: 2 }]],
    ]),
  );
  expect(() => readUem('a 1 0 4\na 1 5 x', 'a.uem')).toThrow('a.uem: line 2: expected recording channel start end');
});

describe("Audacity's labels", () => {
  test.each([
    ['frequency ranges', '0.500000\t4.750000\tAnn\n\\\t100.000000\t900.000000\n3.125000\t7.125000\tBo\n'],
    ['decimal commas', '0,500000\t4,750000\tAnn\r\n3,125000\t7,125000\tBo\r\n'],
    ['point labels', '0.5\t4.75\tAnn\n2.0\t2.0\t\n3.125\t7.125\tBo'],
    ['semicolons and a header', 'start;end;label\n0,5;4,75;Ann\n;;\n3,125;7,125;Bo'],
    ['commas and quotes', '"0.5","4.75","Ann"\n3.125,7.125,Bo'],
  ])('with %s', (_, text) => expect(readAudacity(text)).toEqual(TURNS));

  test('one name in two spellings is one speaker', () => {
    expect(overlapIn('0\t2\tAnn\n1\t3\tann.', 'a.txt')).toEqual([]);
  });

  test('a label that starts before the recording is cut off', () => {
    expect(readAudacity('-0.012\t1\tAnn\n-2\t-1\tBo')).toEqual([{ start: 0, end: 1, speaker: 'Ann' }]);
  });

  test('sounds are not speakers, even where names are in brackets too', () => {
    const speakers = (...texts) =>
      readLabels(texts.map((text) => `0\t1\t${text}`).join('\n'), 'a.txt')
        .get('a')
        .map(({ speaker }) => speaker);
    expect(speakers('Ann', '[laughter]', '(door slams)', 'Applause', '<noise>', '[Ann]')).toEqual(['Ann', 'Ann']);
    expect(speakers('[Ann]', '[laughter]', '[Bo]')).toEqual(['Ann', 'Bo']);
  });

  test('labels can mark overlap itself', () => {
    expect(overlapIn('1\t2\tOverlap 1\n4\t5\tcrosstalk', 'a.txt')).toEqual([
      { start: 1, end: 2 },
      { start: 4, end: 5 },
    ]);
  });

  test('a damaged first row is not taken for a title, and a label needs a text', () => {
    expect(() => readAudacity('n/a\t4.75\tAnn\n3.125\t7.125\tBo')).toThrow(/line 1: expected an Audacity label/);
    expect(() => readAudacity('#REF!\t4.75\tAnn\n3.125\t7.125\tBo')).toThrow(/line 1: expected/);
    expect(() => readAudacity('1.0\t2.0\t')).toThrow(/line 1: the label has no text/);
  });
});

describe('TextGrid', () => {
  const long = readTextFile(fixture('praat-long.TextGrid'));

  test.each(['praat-long.TextGrid', 'praat-short.TextGrid'])('%s, which Praat saved as UTF-16', (name) => {
    const text = readTextFile(fixture(name));
    expect(readTextGrid(text)[0]).toEqual({
      name: 'Zoë',
      intervals: [{ start: 1, end: 4, text: 'she said "no" ! 3 times\nxmin = 5 [ʃ]' }],
    });
    expect(overlapIn(text, name)).toEqual([{ start: 3, end: 4 }]);
  });

  test("one speaker's word and phone tiers do not overlap each other", () => {
    expect(overlapIn(long.replace('"Zoë"', '"Ann - words"').replace('"Ann"', '"Ann - phones"'), 'a')).toEqual([]);
    expect(overlapIn(long.replace('"Zoë"', '"words"').replace('"Ann"', '"phones"'), 'a')).toEqual([]);
  });

  test('two tiers of one name are two speakers', () => {
    expect(overlapIn(long.replace('"Zoë"', '"Ann"'), 'a')).toEqual([{ start: 3, end: 4 }]);
  });

  /** A second an interval. */
  const gridOf = (tiers) => {
    const bodies = Object.entries(tiers).map(([name, texts]) => {
      const intervals = texts.map((text, at) => `${at} ${at + 1} "${text}"`);
      return `"IntervalTier" "${name}" 0 9 ${texts.length} ${intervals.join(' ')}`;
    });
    return `"ooTextFile" "TextGrid" 0 9 <exists> ${bodies.length} ${bodies.join(' ')}`;
  };

  test.each(['A+B', 'A + C', 'A & B', 'A&B', 'B, A', 'A/B', 'A and B', 'both'])(
    'one label, %s, is two people',
    (both) => {
      const texts = ['A', both, 'B'];
      const labels = texts.map((text, at) => `${at}\t${at + 1}\t${text}`).join('\n');
      expect(overlapIn(labels, 'a.txt')).toEqual([{ start: 1, end: 2 }]);
      expect(overlapIn(gridOf({ Speakers: texts, words: ['so', 'we', 'go'] }), 'a')).toEqual([{ start: 1, end: 2 }]);
    },
  );

  test('a single tier of any name holds names if it joins them, and otherwise words', () => {
    expect(overlapIn(gridOf({ Mary: ['A', 'A+B', 'B'] }), 'a')).toEqual([{ start: 1, end: 2 }]);
    expect(overlapIn(gridOf({ Mary: ['yes', 'okay', 'yes, okay', 'both', 'well, you and I'] }), 'a')).toEqual([]);
  });

  test.each(['(laughs)', '(pause 0.5)', '<eps>', '((door)) (.)', '[phone rings]', '{BR}', '*rires*', '!SIL'])(
    '%s is not speech',
    (text) => {
      expect(overlapIn(gridOf({ Ann: ['so'], Bo: [text] }), 'a')).toEqual([]);
    },
  );

  test.each(['(laughs) no', '<unk>', '[inaudible]', '(xxx)', 'music'])('%s is speech', (text) => {
    expect(overlapIn(gridOf({ Ann: ['so'], Bo: [text] }), 'a')).toEqual([{ start: 0, end: 1 }]);
  });

  test('square brackets on two tiers at once are overlapped talk, unless they name a sound', () => {
    expect(overlapIn(gridOf({ Ann: ['so [we]', '[laughs]'], Bo: ['[yeah]', '[laughs]'] }), 'a')).toEqual([
      { start: 0, end: 1 },
    ]);
  });

  test('tiers can be chosen', () => {
    expect(overlapIn(long, 'a', { tiers: ['Ann', 'notes'] })).toEqual([{ start: 3, end: 6.5 }]);
    expect(() => overlapIn(long, 'a', { tiers: ['Bo'] })).toThrow(
      'a: no interval tier "Bo" among "Zoë", "Ann", "notes"',
    );
  });

  test('a file that is cut short, miscounted or binary is refused', () => {
    expect(() => readTextGrid(long.slice(0, 400), 'a')).toThrow(/^a: line \d+: /);
    expect(() => readTextGrid(long.replace('size = 4', 'size = 1'), 'a')).toThrow(/holds more than its sizes say/);
    expect(() => readLabels('ooBinaryFile\bTextGrid', 'a')).toThrow(/choose "Save as text file"/);
  });
});

describe('stored results', () => {
  test('version 1 opens whole', () => {
    const text = readFileSync(fixture('results-v1.jsonl'), 'utf8');
    expect(readResults(text)).toEqual(text.trimEnd().split('\n').map(JSON.parse));
  });

  test('an array, or one result over many lines, reads the same', () => {
    expect(readResults(JSON.stringify([RESULT, RESULT], null, 2))).toEqual([RESULT, RESULT]);
    expect(readResults(JSON.stringify(RESULT, null, 2))).toEqual([RESULT]);
  });

  test('guesses, types, tracks and a warning are kept', () => {
    const segments = RESULT.segments.map((segment) => ({ ...segment, guessed: ['Zoë'] }));
    const tracks = [{ track: 1, name: 'mix', used: false, reason: 'a copy', offset: -0.5 }];
    const result = { ...RESULT, segments, tracks, start: 1, warning: 'cut short' };
    expect(readResults(JSON.stringify(result))).toEqual([result]);
  });

  test('the basic fields are enough', () => {
    const { version, threshold, speech, channels, turns, ...basic } = RESULT;
    expect(readResults(JSON.stringify(basic))).toMatchObject([{ ...basic, version: 1, speech: [], channels: 'mix' }]);
  });

  test('faults are named by line and field', () => {
    const line = JSON.stringify(RESULT);
    expect(() => readResults(`${line}\n${line.slice(0, 50)}`, 'a')).toThrow(/a: line 2: expected one whole JSON/);
    expect(() => readResults(line.replace('"end":4', '"end":"4"'))).toThrow(/"segments.0.end" is missing or wrong/);
    expect(() => readResults(line.replace('"version":1', '"version":2'))).toThrow(/a newer Overtalk/);
  });
});

describe('any reader', () => {
  const folder = scratchFolder();

  test('refuses a file past the limit without reading it', () => {
    const path = join(folder, 'huge.rttm');
    writeFileSync(path, '');
    truncateSync(path, MAX_TEXT_MEGABYTES * 2 ** 20 + 1);
    expect(() => readTextFile(path)).toThrow(/huge.rttm: larger than the limit of 256 MB/);
  });

  test('refuses names that are not Unicode, but minds no other text', () => {
    const read = (name, text, encoding = 'latin1') => {
      writeFileSync(join(folder, name), text, encoding);
      return overlapIn(readTextFile(join(folder, name)), name);
    };
    // Two Russian names in Windows-1251.
    const turns = TURNS.map((turn, index) => ({ ...turn, speaker: ['\xc0\xed\xff', '\xce\xeb\xff'][index] }));
    expect(() => read('a.rttm', writeRttm('a', turns))).toThrow(/a.rttm: line 1: not UTF-8/);
    expect(() => read('a.txt', `0\t2\tAnn\n1\t3\t${turns[0].speaker}`)).toThrow(/a.txt: line 2: not UTF-8/);
    expect(() => read('a.rttm', writeRttm('a', TURNS), 'utf16le')).toThrow(
      /a.rttm: .*UTF-16 without a byte-order mark/,
    );
    expect(read('a.rttm', `;; caf\xe9\n${writeRttm('a', TURNS)}`)).toEqual([{ start: 3.125, end: 4.75 }]);
  });

  test('names the formats that it knows', () => {
    expect(() => readLabels(formatResult(RESULT, 'elan'), 'a.eaf')).toThrow(
      'a.eaf: not RTTM, a TextGrid, Audacity labels or a transcript',
    );
  });

  const spansOfLabels = (file) => (text) => [...readLabels(text, file).values()].flat();
  const READERS = [
    ['RTTM', writeRttm('a', RESULT.turns), spansOfLabels('a.rttm')],
    ['Audacity', formatResult(RESULT, 'audacity', { regions: 'both' }), spansOfLabels('a.txt')],
    ['TextGrid', formatResult(RESULT, 'textgrid'), spansOfLabels('a.TextGrid')],
    ['WebVTT', formatResult(RESULT, 'webvtt', { regions: 'both' }), spansOfLabels('a.vtt')],
    ['UEM', writeUem('a', RESULT.speech), (text) => [...readUem(text).values()].flat()],
    ['JSON', formatResult(RESULT, 'json'), (text) => readResults(text).flatMap((result) => result.segments ?? [])],
  ];

  function isSoundOrRefused(read, text) {
    try {
      return read(text).every(({ start, end }) => start >= 0 && end >= start && end < Infinity);
    } catch (error) {
      return error instanceof InputError && !error.message.includes('\n');
    }
  }

  test.each(READERS)('gives sound spans or a one-line error for damaged %s', (_, valid, read) => {
    const insertion = fc.oneof(
      fc.string({ unit: 'binary', maxLength: 3 }),
      fc.constantFrom('-', '"', '\n', '\t', 'e999', '9999999999'),
    );
    const edits = fc.array(fc.tuple(fc.nat(valid.length), fc.nat(12), insertion), { minLength: 1, maxLength: 4 });
    const property = fc.property(edits, (changes) => {
      const text = changes.reduce((old, [at, cut, added]) => old.slice(0, at) + added + old.slice(at + cut), valid);
      return isSoundOrRefused(read, text);
    });
    fc.assert(property, { seed: 1, numRuns: 1500 });
  });

  test.each(READERS)('gives the same kinds of answer for a very long line of %s', (_, valid, read) => {
    for (const filler of ['1', ' ', '1 ', '"', 'SPEAKER ', '1,', '(', '1:', '<v ']) {
      expect(isSoundOrRefused(read, `${valid.slice(0, 80)}\n${filler.repeat(200_000)}x`), filler).toBe(true);
    }
  });
});

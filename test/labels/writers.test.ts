import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { writeCsv } from '../../src/labels/csv.ts';
import { overlapOfLabels, readLabels } from '../../src/labels/labels.ts';
import { recordingIds } from '../../src/labels/names.ts';
import { formatClock } from '../../src/labels/numbers.ts';
import { regionsOf } from '../../src/labels/regions.ts';
import { FORMAT_NAMES, FORMATS, findFormat, formatResult } from '../../src/labels/registry.ts';
import { readRttm } from '../../src/labels/rttm.ts';
import { markTranscript } from '../../src/labels/transcripts/mark.ts';
import { describeWithProgram, scratchFolder } from '../support/command.ts';
import { AWKWARD_NAMES, EMPTY, OTHER, RESULT } from './examples.ts';

const folder = scratchFolder();

function save(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

const output = (program, args) => execFileSync(program, args, { encoding: 'utf8' });

test.each([
  ['stops before the third begins', 4.5, 'Bo over Ann, Cy over Bo'],
  ['goes on', 9, 'Bo + Cy over Ann'],
])('an overlap of three names the right pairs where the first person %s', (_, end, who) => {
  const segments = [{ start: 3, end: 6, score: 0.9, speakers: ['Ann', 'Bo', 'Cy'] }];
  const turns = [
    { start: 0, end, speaker: 'Ann' },
    { start: 3, end: 6, speaker: 'Bo' },
    { start: 4.6, end: 10, speaker: 'Cy' },
  ];
  const result = { ...RESULT, segments, turns };
  for (const format of ['text', 'audacity', 'textgrid']) expect(formatResult(result, format)).toContain(who);
  expect(markTranscript('1\n00:00:03,000 --> 00:00:06,000\nNo.\n', result)).toContain(`[overlap 100%: ${who}]`);
  expect(formatResult({ ...result, turns: undefined }, 'audacity')).toContain('overlap: Ann + Bo + Cy\n');
});

test('clean regions are the speech outside overlap, cut where the speaker changes', () => {
  expect(regionsOf(RESULT, 'clean')).toEqual([
    { start: 1, end: 3.125, kind: 'clean', speakers: ['Zoë'] },
    { start: 4, end: 6, kind: 'clean', speakers: [OTHER] },
    { start: 7, end: 9, kind: 'clean', speakers: ['Zoë'] },
  ]);
  expect(regionsOf({ ...RESULT, turns: undefined }, 'both').map(({ kind, start }) => `${kind} ${start}`)).toEqual([
    'clean 1',
    'overlap 3.125',
    'clean 4',
    'clean 7',
  ]);
});

test("a little speech beside a turn is that speaker's, and a lot is nobody's", () => {
  const turns = [
    { start: 0.1, end: 2, speaker: 'A' },
    { start: 2.2, end: 4, speaker: 'A' },
    { start: 4.1, end: 6, speaker: 'B' },
  ];
  expect(regionsOf({ ...RESULT, segments: [], speech: [{ start: 0, end: 9 }], turns }, 'clean')).toEqual([
    { start: 0, end: 4.1, kind: 'clean', speakers: ['A'] },
    { start: 4.1, end: 6, kind: 'clean', speakers: ['B'] },
    { start: 6, end: 9, kind: 'clean' },
  ]);
});

test.each(FORMAT_NAMES)('%s writes a recording of no length without NaN', (name) => {
  expect(formatResult(EMPTY, name, { regions: 'both' })).not.toMatch(/NaN|undefined|Infinity/);
});

test.each(['rttm', 'audacity', 'textgrid'])('%s reads back as the same overlap, beside clean regions', (name) => {
  const [labels] = readLabels(formatResult(RESULT, name, { regions: 'both' }), `a${FORMATS[name].extension}`).values();
  expect(overlapOfLabels(labels)).toEqual([{ start: 3.125, end: 4 }]);
});

test('formats go by name or extension, in any case', () => {
  expect(['.TextGrid', 'EAF', 'vtt', '.jsonl', 'constructor'].map(findFormat)).toEqual([
    'textgrid',
    'elan',
    'webvtt',
    'json',
    undefined,
  ]);
  expect(() => formatResult(RESULT, 'pdf')).toThrow(/unknown format "pdf"/);
});

describe('text', () => {
  test('gives the share, a timeline and the segments', () => {
    const text = formatResult(RESULT, 'text');
    expect(text).toContain('12.5% of the speech is overlapped');
    expect(text).toMatch(/0:00 ·{6}▁{12}▃█{5}▁{12}·{6}▁{12}·{6} 0:10/);
    expect(text).toMatch(/0:03\.13 +0:04\.00 +0\.88 s +0\.87 +interruption +=O'Neil.* over Zoë/);
  });

  test('keeps control characters from the terminal', () => {
    expect(formatResult({ ...RESULT, file: 'a\x1b[2J.wav' }, 'text')).toContain('a%1B[2J.wav');
  });

  test('clocks carry when they round', () => {
    expect([59.999, 3599.999, 3723.25].map((time) => formatClock(time))).toEqual([
      '1:00.00',
      '1:00:00.00',
      '1:02:03.25',
    ]);
  });
});

test.each(FORMAT_NAMES.filter((name) => name !== 'rttm'))('%s says that a recording was not heard whole', (name) => {
  expect(formatResult({ ...RESULT, warning: 'only 10 s were heard' }, name)).toContain('only 10 s were heard');
});

test.each(['audacity', 'textgrid'])('a warning in %s is not read back as a speaker', (name) => {
  const read = (result) => readLabels(formatResult(result, name), `a${FORMATS[name].extension}`);
  expect(read({ ...RESULT, warning: 'cut short' })).toEqual(read(RESULT));
});

describe('speakers', () => {
  // One at a time, as many diarizers have it.
  const DIARIZED = {
    ...RESULT,
    file: 'a.wav',
    segments: [{ start: 3, end: 4, score: 1, speakers: ['Ann', 'speaker 2'], guessed: ['speaker 2'], type: 'attempt' }],
    talkOver: [
      { speaker: 'speaker 2', over: 'Ann', count: 1, seconds: 1, types: { attempt: { count: 1, seconds: 1 } } },
    ],
    turns: [
      { start: 0, end: 5, speaker: 'Ann' },
      { start: 5.5, end: 6, speaker: 'Ann' },
      { start: 6, end: 8, speaker: 'speaker 2' },
      { start: 8, end: 9.5, speaker: 'Ann' },
    ],
  };
  const rowsOf = (result, options) => parse(formatResult(result, 'speakers', options), { columns: true, cast: true });

  test('a diarization has both people in an overlap', () => {
    const options = { regions: 'speakers' };
    const turns = [DIARIZED.turns[0], { start: 3, end: 4, speaker: 'speaker 2' }, ...DIARIZED.turns.slice(1)];
    const read = (name) => readLabels(formatResult(DIARIZED, name, options), `a${FORMATS[name].extension}`).get('a');
    expect(read('rttm')).toEqual(turns.map((turn) => ({ ...turn, speaker: turn.speaker.replace(' ', '_') })));
    expect(read('textgrid').sort((a, b) => a.start - b.start)).toEqual(turns);
    expect(parse(formatResult(DIARIZED, 'csv', options), { columns: true, cast: true })).toMatchObject(
      turns.map(({ start, end, speaker }) => ({ start, end, kind: 'turn', speakers: speaker })),
    );
  });

  test('each person gets a row', () => {
    expect(rowsOf(DIARIZED)).toMatchObject([
      {
        speaker: 'Ann',
        talkSeconds: 7,
        talkShare: 0.7,
        turns: 2,
        overlapsBegun: 0,
        overlapsSuffered: 1,
        attemptsSufferedSeconds: 1,
      },
      { speaker: 'speaker 2', talkSeconds: 3, talkShare: 0.3, turns: 1, attemptsBegun: 1, interruptionsBegun: 0 },
    ]);
  });

  test('so does a silent channel, and a silent recording', () => {
    const monologue = { ...DIARIZED, segments: [], talkOver: [], turns: DIARIZED.turns.slice(0, 1) };
    expect(rowsOf(monologue, { channelNames: ['Bo', 'Ann'] })).toMatchObject([
      { speaker: 'Bo', talkShare: 0, turns: 0 },
      { speaker: 'Ann', talkShare: 1, overlapsBegun: 0 },
    ]);
    expect(rowsOf(EMPTY)).toMatchObject([{ file: EMPTY.file, speaker: '' }]);
  });

  test('text marks a guess, and gives totals by type', () => {
    const text = formatResult(DIARIZED, 'text');
    expect(text).toContain('speaker 2 came in on Ann 1 time (1.0 s): 1 attempt (1.0 s)');
    expect(text).toMatch(/attempt +speaker 2\? over Ann\n +A name with "\?" is a guess/);
  });

  test.each([['speakers'], ['rttm', { regions: 'speakers' }], ['elan', { regions: 'speakers' }]])(
    '%s needs somebody who is known',
    (name, options) => {
      expect(() => formatResult({ ...DIARIZED, turns: undefined }, name, options)).toThrow(
        /^a.wav: .*give --speakers auto/,
      );
    },
  );
});

describe('RTTM', () => {
  test('awkward names stay ten fields, and come back as they were', () => {
    const text = AWKWARD_NAMES.map((name) => formatResult({ ...RESULT, file: `${name}.wav` }, 'rttm')).join('');
    const lines = text.trimEnd().split('\n');
    expect(lines.map((line) => line.split(/\s+/).length)).toEqual(AWKWARD_NAMES.map(() => 10));
    expect(lines[0]).toBe('SPEAKER a%20b 1 3.125 0.875 <NA> <NA> overlap <NA> <NA>');
    expect([...readRttm(text).keys()]).toEqual(AWKWARD_NAMES);
  });

  test('ids are as short as they can be while staying different', () => {
    const paths = ['c/a/x.wav', 'c/b/x.wav', 'c/y.wav', 'c/y.mp3', 'c/z.1.wav'];
    expect(recordingIds(paths)).toEqual(['a/x', 'b/x', 'y.wav', 'y.mp3', 'z.1']);
  });
});

describe('CSV, read by csv-parse', () => {
  test('has a row per segment', () => {
    expect(parse(formatResult(RESULT, 'csv'), { columns: true, cast: true })).toEqual([
      {
        file: RESULT.file,
        start: 3.125,
        end: 4,
        duration: 0.875,
        kind: 'overlap',
        score: 0.87,
        speakers: `Zoë + ${OTHER}`,
        type: 'interruption',
        cameIn: `'${OTHER}`,
        guessed: '',
        warning: '',
      },
    ]);
  });

  test('the summary gives a failed recording a row of the same width', () => {
    const text =
      formatResult(RESULT, 'summary') + FORMATS.summary.writeFailure({ file: 'b.wav', error: 'empty, it is' });
    expect(parse(text, { columns: true })).toMatchObject([{ overlapShare: '0.125' }, { error: 'empty, it is' }]);
  });

  test('the summary gives the silence, and how the recording was heard', () => {
    const tracks = [1, 2, 3].map((track) => ({ track, used: track !== 2 }));
    expect(parse(formatResult({ ...RESULT, start: 0.5, tracks }, 'summary'), { columns: true })).toMatchObject([
      { silenceSeconds: '2.5', channels: 'separate', tracks: '1 + 3 of 3' },
    ]);
  });

  test('awkward names stay different, and none is a formula', () => {
    const cells = parse(writeCsv(AWKWARD_NAMES.map((name) => [name, -1])));
    expect(new Set(cells.map(([name]) => name)).size).toBe(AWKWARD_NAMES.length);
    expect(cells.filter(([name, number]) => /^[=+\-@]/.test(name) || number !== '-1')).toEqual([]);
  });
});

test("Audacity's labels are three fields between tabs, whatever the names", () => {
  const segments = [{ start: 3.125, end: 4, score: 1, speakers: ['a\tb', 'a\nb'] }];
  const rows = parse(formatResult({ ...RESULT, segments }, 'audacity'), { delimiter: '\t', quote: false });
  expect(rows).toEqual([['3.125000', '4.000000', 'overlap: a%0Ab over a%09b']]);
});

describeWithProgram('ffmpeg', 'WebVTT, read by ffmpeg', () => {
  test('has the times and the text', () => {
    const cues = output('ffmpeg', [
      '-v',
      'error',
      '-i',
      save('a.vtt', formatResult(RESULT, 'webvtt')),
      '-f',
      'srt',
      '-',
    ]);
    expect(cues.trim().split(/\r?\n/)).toEqual([
      '1',
      '00:00:03,125 --> 00:00:04,000',
      `overlap: ${OTHER} over Zoë (interruption)`,
    ]);
  });
});

describeWithProgram('praat', 'TextGrid, read by Praat', () => {
  const script = `form Read
  sentence path
endform
Read from file: path$
tiers = Get number of tiers
for tier to tiers
  name$ = Get tier name: tier
  count = Get number of intervals: tier
  for i to count
    start = Get start time of interval: tier, i
    stop = Get end time of interval: tier, i
    text$ = Get label of interval: tier, i
    appendInfoLine: name$, "|", start, "|", stop, "|", text$
  endfor
endfor`;
  const intervalsOf = (result) =>
    output('praat', [
      '--run',
      '--no-pref-files',
      save('read.praat', script),
      save('a.TextGrid', formatResult(result, 'textgrid')),
    ])
      .trimEnd()
      .split('\n');

  test('has gapless tiers for overlap, clean speech and each speaker', () => {
    const intervals = intervalsOf(RESULT);
    expect(intervals.slice(0, 3)).toEqual([
      'overlap|0|3.125|',
      `overlap|3.125|4|overlap: ${OTHER} over Zoë (interruption)`,
      'overlap|4|10|',
    ]);
    expect(intervals).toContain('clean|7|9|clean: Zoë');
    expect(intervals.slice(-3)).toEqual([`${OTHER}|0|3.125|`, `${OTHER}|3.125|6|${OTHER}`, `${OTHER}|6|10|`]);
  });

  test('opens for a recording of no length', () => {
    expect(intervalsOf(EMPTY)).toEqual(['overlap|0|0.001|', 'clean|0|0.001|']);
  });
});

describeWithProgram('xmllint', 'ELAN, read by libxml2', () => {
  const query = (result, path) =>
    output('xmllint', ['--xpath', `string(${path})`, save('a.eaf', formatResult(result, 'elan'))]).replace(/\n$/, '');

  test('annotations point at their times', () => {
    const annotation = '//TIER[@TIER_ID="overlap"]//ALIGNABLE_ANNOTATION';
    const timeOf = (slot) => query(RESULT, `//TIME_SLOT[@TIME_SLOT_ID=${annotation}/@${slot}]/@TIME_VALUE`);
    expect([timeOf('TIME_SLOT_REF1'), timeOf('TIME_SLOT_REF2')]).toEqual(['3125', '4000']);
    expect(query(RESULT, `${annotation}/ANNOTATION_VALUE`)).toBe(`overlap: ${OTHER} over Zoë (interruption)`);
    expect(query(RESULT, '//@RELATIVE_MEDIA_URL')).toBe('./=Zoë\'s "best" take.wav');
  });

  test('every speaker gets a tier with an id of its own', () => {
    const turns = [...AWKWARD_NAMES, 'overlap', '\0'].map((speaker) => ({ start: 1, end: 2, speaker }));
    const distinct = 'count(//TIER[not(@TIER_ID = preceding-sibling::TIER/@TIER_ID)])';
    expect(query({ ...RESULT, segments: [], turns }, distinct)).toBe(String(turns.length + 2));
  });
});

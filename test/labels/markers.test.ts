import { execFileSync } from 'node:child_process';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkFormatOptions, formatOfFile, formatResult } from '../../src/labels/registry.ts';
import { FrameClock } from '../../src/labels/timecode.ts';
import { describeWithProgram } from '../support/command.ts';
import { OTHER, RESULT } from './examples.ts';

const LABEL = `overlap: ${OTHER} over Zoë (interruption)`;
const LONG = { ...RESULT, duration: 4000, segments: [...RESULT.segments, { start: 3600, end: 3601.5, score: 1 }] };

test('Reaper gets regions', () => {
  expect(parse(formatResult(LONG, 'reaper'))).toEqual([
    ['#', 'Name', 'Start', 'End', 'Length'],
    ['R1', LABEL, '0:03.125', '0:04.000', '0:00.875'],
    ['R2', 'overlap', '1:00:00.000', '1:00:01.500', '0:01.500'],
  ]);
});

test('Audition gets a start and a duration, between tabs', () => {
  expect(parse(formatResult(RESULT, 'audition'), { delimiter: '\t', quote: false })).toEqual([
    ['Name', 'Start', 'Duration', 'Time Format', 'Type', 'Description'],
    [LABEL, '0:03.125', '0:00.875', 'decimal', 'Cue', ''],
  ]);
});

test('Resolve gets events on a timeline that starts at one hour, and a name cannot end its field', () => {
  const segments = [{ start: 3.12, end: 4, score: 1, speakers: ['a |D:9', 'b\n002'] }];
  expect(formatResult({ ...RESULT, file: 'talk.wav', segments }, 'resolve', { frameRate: 25 })).toBe(`TITLE: talk
FCM: NON-DROP FRAME

001  001      V     C        01:00:03:03 01:00:03:04 01:00:03:03 01:00:03:04${'  '}
 |C:ResolveColorRed |M:overlap: b%0A002 over a %7CD:9 |D:22

`);
});

test.each([
  [24, '01:00:00:00'],
  ['23.976', '00:59:56:10'],
  [29.97, '00:59:56:12'],
  ['29.97df', '01:00:00;00'],
  ['59.94 DF', '01:00:00;00'],
])('at %s frames a second, an hour ends at %s', (frameRate, timecode) => {
  const clock = new FrameClock({ frameRate });
  expect(clock.timecodeOf(clock.framesIn(3600))).toBe(timecode);
});

test('drop-frame timecode skips two numbers in nine minutes of ten, and reads back', () => {
  const clock = new FrameClock({ frameRate: '29.97df' });
  expect([1799, 1800, 17_981, 17_982].map((frame) => clock.timecodeOf(frame))).toEqual([
    '00:00:59;29',
    '00:01:00;02',
    '00:09:59;29',
    '00:10:00;00',
  ]);
  const property = fc.property(
    fc.nat(2e6),
    (frame) => new FrameClock({ frameRate: '29.97df', startTimecode: clock.timecodeOf(frame) }).first === frame,
  );
  fc.assert(property, { seed: 1 });
});

test.each([
  ['resolve', { frameRate: '25df' }, /not a frame rate/],
  ['resolve', { frameRate: 27.5 }, /not a frame rate/],
  ['premiere', { frameRate: 'fast' }, /not a frame rate/],
  ['premiere', { startTimecode: '01:00:00:24' }, /not a timecode/],
  ['reaper', { frameRate: 25 }, /needs the format resolve or premiere/],
])('%s refuses %j', (format, options, message) => expect(() => checkFormatOptions(format, options)).toThrow(message));

test('an extension picks the format where it is clear', () => {
  const files = [
    'a.EDL',
    'a.xml',
    'a.reaper.csv',
    'a.audition.csv',
    'a.speakers.csv',
    'a.labels.txt',
    'a.csv',
    'a.txt',
    'csv',
    'a.json/b',
  ];
  expect(files.map(formatOfFile)).toEqual([
    'resolve',
    'premiere',
    'reaper',
    'audition',
    'speakers',
    'audacity',
    'csv',
    'text',
    undefined,
    undefined,
  ]);
});

describeWithProgram('xmllint', "Premiere's XML, read by libxml2", () => {
  test('has the rate, the recording and markers in frames', () => {
    const media = { absolute: 'file:///talks/a%20&.wav', relative: '' };
    const input = formatResult(LONG, 'premiere', { frameRate: 29.97, media });
    const paths = ['rate/timebase', 'rate/ntsc', '/pathurl', 'marker[1]/name', 'marker[2]/in', 'marker[2]/out'];
    const query = `concat(${paths.map((path) => `/xmeml/sequence/${path}`).join(', "|", ')})`;
    expect(execFileSync('xmllint', ['--xpath', query, '-'], { input, encoding: 'utf8' }).trimEnd().split('|')).toEqual([
      ...['30', 'TRUE', 'file://localhost/talks/a%20&.wav'],
      ...[LABEL, '107892', '107937'],
    ]);
  });
});

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LabelFinder, turnLabels } from '../../src/batch/label-finder.ts';
import { writeRttm } from '../../src/labels/rttm.ts';
import { scratchFolder, writeFiles } from '../support/command.ts';

const root = scratchFolder();
let folders = 0;

const rttm = (speakers) =>
  Object.entries(speakers)
    .map(([id, speaker]) => writeRttm(id, [{ start: 0, end: 1, speaker }]))
    .join('');

/** The speaker that each recording's labels turn out to name. */
function speakersOf(recordings, files, source) {
  const folder = join(root, String(folders++));
  writeFiles(folder, files);
  const paths = recordings.map((name) => join(folder, name));
  const finder = new LabelFinder(turnLabels(), paths, source && join(folder, source));
  return paths.map((path) => finder.find(path)?.entries[0].speaker);
}

test('beside a recording, RTTM comes before a text file, and a shared RTTM before a transcript', () => {
  const files = {
    'a.rttm': rttm({ 'old name': 'A' }),
    'a.txt': 'a transcript',
    'all.rttm': rttm({ b: 'B', z: 'Z' }),
    'b.txt': 'a transcript',
    'c.labels.txt': '0\t1\tC',
  };
  expect(speakersOf(['a.wav', 'a.mp3', 'b.wav', 'c.wav', 'd.wav'], files)).toEqual(['A', 'A', 'B', 'C', undefined]);
});

test('names match across letter case, Unicode forms, underscores, extensions and folders', () => {
  const files = {
    'all.rttm': rttm({ TALK: 'A', 'e\u0301': 'B', a_b: 'C', 'd.wav': 'D', '/data/f.wav': 'E', ES2004a: 'F' }),
  };
  const recordings = ['talk.wav', 'é.wav', 'a b.wav', 'd.wav', 'f.wav', 'ES2004a.Mix-Headset.wav'];
  expect(speakersOf(recordings, files, 'all.rttm')).toEqual([...'ABCDEF']);
});

test("a loose match never takes another recording's labels", () => {
  const files = { 'all.rttm': rttm({ a_b: 'A', talk: 'B' }) };
  expect(speakersOf(['a b.wav', 'a_b.wav', 'Talk.wav', 'talk.wav'], files, 'all.rttm')).toEqual([
    undefined,
    'A',
    undefined,
    'B',
  ]);
});

test('recordings of one name are told apart by their folders', () => {
  const recordings = ['audio/2016/x.wav', 'audio/2020/x.wav', 'audio/2024/x.wav'];
  const files = { 'labels/2016/x.rttm': rttm({ x: 'A' }), 'labels/2020/x.rttm': rttm({ x: 'B' }) };
  expect(speakersOf(recordings, files, 'labels')).toEqual(['A', 'B', undefined]);
  expect(speakersOf(recordings, { 'all.rttm': rttm({ '2016/x': 'A' }) }, 'all.rttm')).toEqual([
    'A',
    undefined,
    undefined,
  ]);
});

test('labels that could belong to either of two recordings, or two that fit one, are refused', () => {
  expect(() => speakersOf(['a/x.wav', 'b/x.wav'], { 'all.rttm': rttm({ x: 'A' }) }, 'all.rttm')).toThrow(
    /fits .*x.wav too/,
  );
  const files = { 'labels/dev/x.rttm': rttm({ x: 'A' }), 'labels/test/x.rttm': rttm({ x: 'B' }) };
  expect(() => speakersOf(['x.wav'], files, 'labels')).toThrow(/both .* could be its labels/);
});

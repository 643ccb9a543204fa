import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { overlapOfLabels, readLabels } from '../../src/labels/labels.ts';
import { overtalk, scratchFolder, writeFiles } from '../support/command.ts';
import { SAMPLE, SAMPLE_RTTM } from '../support/data.ts';

const [TURNS] = readLabels(readFileSync(SAMPLE_RTTM, 'utf8'), SAMPLE_RTTM).values();
const longest = overlapOfLabels(TURNS).sort((a, b) => b.end - b.start - (a.end - a.start))[0];
const middle = (longest.start + longest.end) / 2;
const WORDS = [TURNS[0].start + 0.5, middle].map((start) => ({ word: 'so', start, end: start + 0.2 }));
const AUDIO = readFileSync(SAMPLE);

const root = scratchFolder();
let folders = 0;

function mark(files, args) {
  const cwd = join(root, String(folders++));
  writeFiles(cwd, { 'a.opus': AUDIO, 'a.json': JSON.stringify({ words: WORDS }), ...files });
  return {
    ...overtalk(['mark', ...args.split(' ')], { cwd }),
    cwd,
    read: (name) => readFileSync(join(cwd, name), 'utf8'),
  };
}

test('marks words and names their speakers, and its output serves as a diarization', () => {
  const { status, read, cwd } = mark(
    { 'a.rttm': readFileSync(SAMPLE_RTTM) },
    'a.opus --transcript a.json --diarization a.rttm --out marked.json',
  );
  expect(status).toBe(0);
  expect(JSON.parse(read('marked.json')).words).toMatchObject([
    { overlap: 0, speaker: TURNS[0].speaker },
    { overlap: 1 },
  ]);
  const { turns } = JSON.parse(
    overtalk(['detect', 'a.opus', '--diarization', 'marked.json', '-f', 'json'], { cwd }).stdout,
  );
  expect(turns[0].speaker).toBe(TURNS[0].speaker);
});

test('in a folder, a missing or faulty transcript costs the others nothing', () => {
  const files = {
    'b.opus': AUDIO,
    'c.opus': AUDIO,
    'c.srt': Buffer.from('1\n00:00:01,000 --> 00:00:02,000\ncaf\xe9', 'latin1'),
  };
  const { status, stderr, read } = mark(files, '. --out marked');
  expect(status).toBe(1);
  expect(stderr).toMatch(/b.opus: no b.json, .vtt or .srt beside it.*\n.*c.srt: not UTF-8/);
  expect(JSON.parse(read('marked/a.json')).words.map(({ overlap }) => overlap)).toEqual([0, 1]);
});

test.each([
  ['a.json', /would replace an input/],
  ['./', /would replace an input/],
  ['b.json', /kept, because it is not what mark wrote/],
  ['a.srt', /in its own format/],
])('--out %s is refused', (out, message) => {
  const { stderr, read } = mark({ 'b.json': 'mine' }, `a.opus --out ${out}`);
  expect(stderr).toMatch(message);
  expect([read('a.json'), read('b.json')]).toEqual([JSON.stringify({ words: WORDS }), 'mine']);
});

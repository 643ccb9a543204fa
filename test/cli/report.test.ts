import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { beforeAll, expect, test } from 'vitest';
import { readMono } from '../../src/audio/read.ts';
import { encodeWav } from '../../src/audio/wav-writer.ts';
import { exportsOf, resultOf } from '../report/results.ts';
import { describeWithProgram, overtalk, scratchFolder, writeFiles } from '../support/command.ts';
import { SAMPLE } from '../support/data.ts';

const folder = scratchFolder();
const report = (args, options?) => overtalk(['report', ...args], { cwd: folder, ...options });
const save = (name, text) => writeFileSync(join(folder, name), text);
const saveResults = (name, results) => save(name, results.map((result) => JSON.stringify(result)).join('\n'));
const table = (html, name) => parse(exportsOf(html)[name], { columns: true, bom: true });
const clipsOf = (html) => html.match(/data:audio\/wav;base64,[^"]+/g) ?? [];

beforeAll(() => {
  mkdirSync(join(folder, 'corpus'));
  copyFileSync(SAMPLE, join(folder, 'corpus/talk.opus'));
  saveResults('debates.json', [
    resultOf('d/a.wav', 100, [[10, 12, 'Ann', 'Bob']]),
    resultOf('d/b.wav', 300, [[10, 28]]),
    resultOf('d/c.wav', 100, [[10, 11]]),
    resultOf('d/stray.wav', 100, []),
  ]);
  save('m.csv', '\ufeffDebates;\r\nFile;Year\r\n;\r\nA.wav;2016\r\nb.wav;2016\r\nc.wav;2012\r\nlost.wav;2020\r\n');
});

test('recordings and their JSON give the same report, with the figures of detect and no audio', () => {
  const { stdout: json } = overtalk(['detect', 'corpus', '--format', 'json'], { cwd: folder });
  const { stdout: html, status } = report(['corpus']);
  expect(status).toBe(0);
  expect(report(['-'], { input: json }).stdout).toBe(html);
  expect(Number(table(html, 'recordings.csv')[0].overlapShare)).toBe(JSON.parse(json).overlapShare);
  expect(html).not.toContain('<audio');
});

test('groups are pooled by time, and what does not match the manifest is named', () => {
  const { status, stderr } = report(['debates.json', '--manifest', 'm.csv', '--group-by', 'year', '--out', 'r.html']);
  const html = readFileSync(join(folder, 'r.html'), 'utf8');
  expect(status).toBe(0);
  expect(table(html, 'groups.csv')).toMatchObject([
    { group: '2012', overlapShare: '0.01' },
    { group: '2016', overlapShare: '0.05', recordings: '2', meanLength: '10', overlapsPerMinute: '0.3' },
  ]);
  expect(table(html, 'speakers.csv')).toMatchObject([
    { file: 'a.wav', speaker: 'Bob', over: 'Ann', count: '1', seconds: '2' },
  ]);
  for (const text of [stderr, html]) expect(text).toMatch(/row in the manifest.*stray\.wav.*lost\.wav \(line 7\)/s);
});

test('clips hold the right audio, stay within their limit, and are found beside moved JSON', async () => {
  const overlaps = [
    [3, 4],
    [20, 23],
  ];
  saveResults('corpus/talk.json', [resultOf('talk.opus', 28, overlaps), resultOf('gone.wav', 28, [[1, 2]])]);
  const whole = report(['corpus/talk.json', '--clips']);
  expect(clipsOf(whole.stdout)).toHaveLength(2);
  expect(whole.stderr).toContain('no audio for a clip: gone.wav: no such file');

  const [clip, ...others] = clipsOf(report(['corpus/talk.json', '--clips', '--clip-limit', '0.5']).stdout);
  expect(others).toEqual([]);
  const heard = await readMono(Buffer.from(clip.split(',')[1], 'base64'), 16000);
  const source = (await readMono(SAMPLE, 16000)).subarray(19 * 16000, 27 * 16000);
  const dot = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);
  expect(dot(heard, source) / Math.sqrt(dot(heard, heard) * dot(source, source))).toBeGreaterThan(0.9);
});

test('a diarization names the speakers of stored results', () => {
  saveResults('one.json', [resultOf('one.wav', 20, [[5, 6]])]);
  save('one.rttm', 'SPEAKER one 1 0 6 <NA> <NA> Cal <NA> <NA>\nSPEAKER one 1 5 9 <NA> <NA> Dee <NA> <NA>\n');
  const { stdout } = report(['one.json', '--diarization', 'one.rttm']);
  expect(table(stdout, 'speakers.csv')).toMatchObject([{ speaker: 'Dee', over: 'Cal' }]);
});

test('one track per person gives people and clips, also from stored results, and a plot with their lanes', async () => {
  const samples = await readMono(SAMPLE, 16000);
  const track = (from, to, at) => {
    const own = new Float32Array(12 * 16000);
    own.set(samples.subarray(from * 16000, to * 16000), at * 16000);
    return encodeWav({ sampleRate: 16000, samples: own });
  };
  writeFiles(folder, { 'season/one/ben.wav': track(4.5, 9.5, 1), 'season/one/ada.wav': track(0.5, 4, 4.5) });
  const { stdout: html } = report(['season', '--tracks', '--clips']);
  expect(table(html, 'speakers.csv')).toMatchObject([{ file: 'one', speaker: 'ada', over: 'ben' }]);
  expect(clipsOf(html)).toHaveLength(1);
  const { stdout: input } = overtalk(['detect', 'season', '--tracks', '--format', 'json'], { cwd: folder });
  expect(report(['-', '--clips'], { input }).stdout).toBe(html);

  overtalk(['plot', 'season/one', '--tracks', '--start', '3', '--out', 'one.svg'], { cwd: folder });
  const lanes = readFileSync(join(folder, 'one.svg'), 'utf8').matchAll(/>(ben|ada)<.*?<path d="M([\d.]+) /g);
  // 1,000 pixels show the 9 s from 3 s on.
  const starts = Array.from(lanes, ([, name, left]) => [name, 3 + 0.009 * left]);
  expect(Object.fromEntries(starts)).toEqual({ ben: expect.closeTo(3, 0), ada: expect.closeTo(4.5, 0) });
});

test("the user's own file is replaced only with --force, and an earlier report always", () => {
  save('mine.html', 'mine');
  const run = (...flags) => report(['debates.json', '--out', 'mine.html', ...flags]).status;
  expect([run(), readFileSync(join(folder, 'mine.html'), 'utf8'), run('--force'), run()]).toEqual([1, 'mine', 0, 0]);
});

test('a bad file is named, and costs the others nothing', () => {
  save('bad.wav', 'not audio');
  const { status, stderr, stdout } = report(['debates.json', 'bad.wav']);
  expect([status, stderr.trim().split('\n').length]).toEqual([1, 1]);
  expect(table(stdout, 'recordings.csv')).toHaveLength(4);
  expect(stdout).toContain('<li>bad.wav: ');
});

test.each([
  [['debates.json', '--out', 'debates.json'], 2, 'the output would replace an input'],
  [['debates.json', '--out', 'corpus/talk.opus'], 2, '--out names a recording'],
  [['debates.json', '--threshold', '0.3'], 2, '--threshold cannot change stored results'],
  [['debates.json', '--group-by', 'year'], 2, '--group-by needs --manifest, a CSV file with the columns file and year'],
  [['debates.json', '--manifest', 'm.csv', '--group-by', 'host'], 2, 'it has Year'],
  [['missing.json'], 1, 'missing.json: no such file'],
])('%j is refused, and leaves no file', (args, status, reason) => {
  const run = report(['--out', 'refused.html', ...args]);
  expect([run.status, run.stderr]).toEqual([status, expect.stringContaining(reason)]);
  expect(existsSync(join(folder, 'refused.html'))).toBe(false);
  expect(readdirSync(folder).filter((name) => name.endsWith('.tmp'))).toEqual([]);
});

describeWithProgram('xmllint', 'exports', () => {
  const name = '=1+<b a="">&amp;\x01';
  test.each([
    ['odd names', [resultOf(name, 60, [[1, 2, name, '']]), resultOf('b', 0, [], [])]],
    ['many recordings', Array.from({ length: 30 }, (_, index) => resultOf(`${index}`, 60, []))],
  ])('are well-formed SVG and hold no formula, with %s', (_, results) => {
    saveResults('odd.json', results);
    const files = Object.entries(exportsOf(report(['odd.json']).stdout));
    const charts = files.filter(([file]) => file.endsWith('.svg')).map(([, text]) => text);
    expect(charts.length).toBeGreaterThan(1);
    for (const input of charts) expect(spawnSync('xmllint', ['--noout', '-'], { input }).status).toBe(0);
    expect(charts.join()).not.toMatch(/NaN|Infinity|undefined/);
    const cells = files.filter(([file]) => file.endsWith('.csv')).flatMap(([, text]) => parse(text).flat());
    expect(cells.filter((cell) => cell.startsWith('='))).toEqual([]);
  });
});

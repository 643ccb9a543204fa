import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { readAudio, readMono } from '../../src/audio/read.ts';
import { encodeWav } from '../../src/audio/wav-writer.ts';
import { detectOverlap } from '../../src/detect/analyze.ts';
import { cutOverlap } from '../../src/detect/clips.ts';
import { intersect } from '../../src/timeline/spans.ts';
import { usableSpans } from '../../src/timeline/usable.ts';
import { from, largestDifference } from '../audio/support.ts';
import { CLI, overtalk, scratchFolder } from '../support/command.ts';
import { SAMPLE } from '../support/data.ts';

const RATE = 22050;
const folder = scratchFolder();
const pathOf = (...parts) => join(folder, ...parts);
const cut = (...args) => overtalk(['cut', ...args], { cwd: folder });
const manifestOf = (out, name = 'manifest.csv') =>
  parse(readFileSync(pathOf(out, name)), { columns: true, cast: true });
const listing = (out) =>
  readdirSync(pathOf(out), { recursive: true })
    .filter((name) => !name.endsWith('.journal'))
    .sort();

const talk = await readMono(SAMPLE, RATE);
writeFileSync(pathOf('talk.wav'), encodeWav({ sampleRate: RATE, samples: [talk, talk.map((x) => 0.7 * x)] }, 's24le'));
const source = await readAudio(pathOf('talk.wav'));
const result = await detectOverlap(pathOf('talk.wav'));
const spans = usableSpans(result);
const excerpt = ({ start, end }) => from(source.samples, Math.round(start * RATE), Math.round(end * RATE));

function expectSameAudio(audio, span) {
  expect(audio.sampleRate).toBe(RATE);
  expect(audio.samples.map(({ length }) => length)).toEqual(excerpt(span).map(({ length }) => length));
  expect(largestDifference(audio.samples, excerpt(span))).toBe(0);
}

function copyTalk(...paths) {
  for (const path of paths) {
    mkdirSync(pathOf(path, '..'), { recursive: true });
    copyFileSync(pathOf('talk.wav'), pathOf(path));
  }
}

it('cutOverlap yields the samples that are clear of overlap', async () => {
  const clips = [];
  for await (const clip of cutOverlap(source)) clips.push(clip);
  expect(clips.length).toBeGreaterThan(1);
  expect(clips).toMatchObject(spans);
  expect(intersect(clips, result.segments)).toEqual([]);
  for (const clip of clips) expectSameAudio(clip, clip);
});

describe('overtalk cut', () => {
  it("writes the source's own samples as clips, and a bad file costs the others nothing", async () => {
    const { status, stdout, stderr } = cut('missing.wav', 'talk.wav', '--out', 'clips');
    expect({ status, stderr }).toEqual({ status: 1, stderr: 'overtalk: missing.wav: no such file or directory\n' });
    expect(stdout).toMatch(/^talk\.wav: kept /);
    const rows = manifestOf('clips');
    expect(rows).toMatchObject(spans.map((span) => ({ ...span, source: '../talk.wav', offset: 0 })));
    expect(listing('clips')).toEqual(['manifest.csv', ...rows.map(({ file }) => file)]);
    for (const row of rows) expectSameAudio(await readAudio(pathOf('clips', row.file)), row);
  });

  it('joins the clips, with a fade at each seam', async () => {
    cut('talk.wav', '--out', 'joined', '--join');
    cut('talk.wav', '--out', 'one.wav');
    expect(readFileSync(pathOf('one.wav')).equals(readFileSync(pathOf('joined/talk_clean.wav')))).toBe(true);
    const { samples } = await readAudio(pathOf('one.wav'));
    let at = 0;
    for (const row of manifestOf('joined')) {
      expect(row.offset).toBeCloseTo(at / RATE, 2);
      expect(largestDifference(from(samples, at + 120), from(excerpt(row), 120, -120))).toBe(0);
      if (at > 0) expect(Math.abs(samples[0][at] - samples[0][at - 1])).toBeLessThan(0.005);
      at += excerpt(row)[0].length;
    }
    expect(samples[0].length).toBe(at);
  });

  it('keeps recordings of one name apart, in one run and over several', () => {
    copyTalk('2019/=a b.wav', '2020/=a b.wav', '2021/=a b.wav', '2022/=a b.wav');
    cut('2019', '2020', '--out', 'years', '--join');
    for (const year of ['2021', '2022'])
      overtalk(['cut', '=a b.wav', '--out', '../years', '--join'], { cwd: pathOf(year) });
    const files = new Map(manifestOf('years').map(({ source, file }) => [source, file]));
    expect(files.size).toBe(4);
    expect(listing('years').map((name) => `./${name}`)).toEqual([...files.values(), './manifest.csv'].sort());
  });

  it('replaces its own clips on a second run, and does not cut them again', () => {
    copyTalk('corpus/sub/a.wav');
    cut('corpus', '--out', 'corpus/clips');
    expect(cut('corpus', '--out', 'corpus/clips', '--resume')).toMatchObject({ status: 0, stdout: '' });
    cut('corpus', '--out', 'corpus/clips', '--padding', '0.3');
    const rows = manifestOf('corpus/clips');
    expect(rows).toMatchObject(usableSpans(result, { padding: 0.3 }));
    expect(listing('corpus/clips')).toEqual(['manifest.csv', 'sub', ...rows.map(({ file }) => file)]);
  });

  it('gives each shard its own manifest', () => {
    copyTalk('many/a.wav', 'many/b.wav');
    cut('many', '--out', 'shards', '--join', '--shard', '2/2');
    expect(listing('shards')).toEqual(['b_clean.wav', 'manifest-2-of-2.csv']);
  });

  it('overwrites neither an input nor a manifest that is not its own', () => {
    mkdirSync(pathOf('study'));
    writeFileSync(pathOf('study/manifest.csv'), 'file,year\n');
    expect(cut('talk.wav', '--out', './talk.wav')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/replace an input/),
    });
    expect(cut('talk.wav', '--out', 'study')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/would be lost/),
    });
    expect(listing('study')).toEqual(['manifest.csv']);
  });

  it.skipIf(process.platform === 'win32')('leaves only whole, listed files after Ctrl-C', async () => {
    copyTalk(...'abcdefgh'.split('').map((name) => `queue/${name}.wav`));
    const child = spawn(process.execPath, [CLI, 'cut', 'queue', '--out', 'stopped'], { cwd: folder });
    child.stdout.once('data', () => child.kill('SIGINT'));
    await once(child, 'close');
    expect(listing('stopped')).toEqual([...manifestOf('stopped').map(({ file }) => file), 'manifest.csv']);
  });

  it('lists what it has written as it goes, so that a killed run resumes', async () => {
    copyTalk(...'abcdef'.split('').map((name) => `doomed/${name}.wav`));
    const child = spawn(process.execPath, [CLI, 'cut', 'doomed', '--out', 'killed'], { cwd: folder });
    child.stdout.once('data', () => child.kill('SIGKILL'));
    await once(child, 'close');
    expect(cut('doomed', '--out', 'killed', '--resume').stdout).not.toContain('a.wav');
    expect(manifestOf('killed')).toHaveLength(6 * spans.length);
  });

  it('finishes its files when nobody reads its messages', async () => {
    copyTalk('unread/a.wav', 'unread/b.wav', 'unread/c.wav');
    const child = spawn(process.execPath, [CLI, 'cut', 'missing.wav', 'unread', '--out', 'whole'], { cwd: folder });
    child.stdout.destroy();
    child.stderr.destroy();
    expect(await once(child, 'close')).toEqual([1, null]);
    expect(new Set(manifestOf('whole').map(({ source }) => source)).size).toBe(3);
  });

  it.skipIf(process.platform === 'win32')('leaves nothing half-written when a write fails', () => {
    const limited = ['-c', 'trap "" XFSZ; ulimit -f 100; exec "$@"', 'sh', process.execPath, CLI];
    const { status, stderr } = spawnSync('sh', [...limited, 'cut', 'talk.wav', '--out', 'full'], {
      cwd: folder,
      encoding: 'utf8',
    });
    expect({ status, stderr }).toEqual({
      status: 1,
      stderr: expect.stringMatching(/^overtalk: full.talk_.*: file too large\n$/),
    });
    expect(listing('full')).toEqual([]);
  });
});

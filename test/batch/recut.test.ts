import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { readAudio } from '../../src/audio/read.ts';
import { encodeWav } from '../../src/audio/wav-writer.ts';
import { largestDifference } from '../audio/support.ts';
import { callOf, conversation, RATE, twoVoices } from '../support/calls.ts';
import { CLI, overtalk, scratchFolder, writeFiles } from '../support/command.ts';
import { SAMPLE, SAMPLE_RTTM } from '../support/data.ts';

const cwd = scratchFolder();
const at = (...parts) => join(cwd, ...parts);
const cut = (args) => overtalk(['cut', ...args.split(' ')], { cwd });
const wav = (samples) => encodeWav({ sampleRate: RATE, samples });
const talk = (from, to) => wav(conversation.subarray(from * RATE, to * RATE));
const namesIn = (out, pattern) => readdirSync(at(out), { recursive: true }).filter((name) => pattern.test(name));

/** The rows of all a folder's manifests, which must list each of its clips once. */
function rowsOf(out) {
  const rows = namesIn(out, /\.csv$/).flatMap((name) =>
    parse(readFileSync(at(out, name)), { columns: true, cast: true }),
  );
  expect(rows.map(({ file }) => file).sort()).toEqual(namesIn(out, /\.wav$/).sort());
  return rows;
}

describe('cutting again', () => {
  test('--resume redoes a recording whose audio, options or clips have changed, and no other', () => {
    writeFiles(cwd, { 'grown/a.wav': talk(0, 2), 'grown/b.wav': talk(2, 4) });
    const redone = (more = '') => cut(`grown -o resumed --resume${more}`).stdout.match(/\w+(?=\.wav)/g);
    expect(redone()).toEqual(['a', 'b']);
    writeFiles(cwd, { 'grown/a.wav': talk(0, 3) });
    expect(redone()).toEqual(['a']);
    rmSync(at('resumed', rowsOf('resumed')[1].file));
    expect(redone()).toEqual(['b']);
    expect(redone(' --max-length 1')).toEqual(['a', 'b']);
    expect(Math.max(...rowsOf('resumed').map(({ duration }) => duration))).toBeLessThanOrEqual(1);
  });

  test('with other shards, through a link or after a move leaves each clip once', async () => {
    writeFiles(cwd, { 'corpus/a.wav': talk(0, 2), 'corpus/b.wav': talk(2, 4) });
    cut('corpus -o clips');
    const shard = (index) =>
      spawn(process.execPath, [CLI, ...`cut corpus -o clips --max-length 1.5 --shard ${index}/2`.split(' ')], { cwd });
    await Promise.all([1, 2].map((index) => once(shard(index), 'close')));
    expect(namesIn('clips', /\.csv$/).sort()).toEqual(['manifest-1-of-2.csv', 'manifest-2-of-2.csv']);
    expect(rowsOf('clips')).toHaveLength(4);

    symlinkSync('corpus', at('link'));
    cut('link -o clips');
    expect(rowsOf('clips').map(({ source }) => source)).toEqual(['../link/a.wav', '../link/b.wav']);

    renameSync(at('corpus'), at('moved'));
    cpSync(at('clips'), at('deeper/clips'), { recursive: true });
    cut('moved -o deeper/clips --max-length 1.5');
    expect(rowsOf('deeper/clips').map(({ file }) => file.split('_')[0])).toEqual(['a', 'a', 'b', 'b']);
  });

  test('keeps the clips of a recording that is gone, when another takes its name', () => {
    writeFiles(cwd, { '2019/t.wav': talk(0, 2), '2020/t.wav': talk(2, 4) });
    cut('2019 -o years --join');
    rmSync(at('2019'), { recursive: true });
    cut('2020 -o years --join');
    expect(rowsOf('years').map(({ file }) => file)).toEqual(['t_clean.wav', 't-2_clean.wav']);
  });

  test('replaces what release 0.1 left', () => {
    const manifest = 'file,source,start,end,duration,offset\nr_00000100-00000900.wav,../r.wav,0.1,0.9,0.8,0\n';
    writeFiles(cwd, {
      'r.wav': talk(0, 2),
      'old/manifest.csv': manifest,
      'old/r_00000100-00000900.wav': talk(0.1, 0.9),
    });
    cut('r.wav -o old --resume');
    expect(rowsOf('old')).toMatchObject([{ end: 2 }]);
  });

  test("keeps a user's own or edited file, and neither that nor too long a name stops the others", () => {
    const long = `own/${'n'.repeat(250)}.wav`;
    writeFiles(cwd, {
      'own/a.wav': talk(0, 2),
      [long]: talk(0, 2),
      'own/z.wav': talk(2, 4),
      'mine/a_clean.wav': 'mine',
    });
    const { status, stdout, stderr } = cut('own -o mine --join');
    expect([status, stdout]).toEqual([1, expect.stringMatching(/^own.z.wav: kept .*\n$/)]);
    expect(stderr).toMatch(/a_clean.wav: .*--force\n.*name too long\n$/);
    writeFiles(cwd, { 'mine/z_clean.wav': 'edited' });
    cut('own -o mine --join');
    expect(['a', 'z'].map((name) => readFileSync(at(`mine/${name}_clean.wav`), 'utf8'))).toEqual(['mine', 'edited']);
    cut('own -o mine --join --force');
    expect(rowsOf('mine')).toHaveLength(2);
  });
});

describe('where people are known', () => {
  const sides = callOf(twoVoices());

  /** Each clip must be the very samples of its speaker's side. */
  async function expectOwnSides(out, names) {
    const rows = rowsOf(out);
    expect([...new Set(rows.map(({ speaker }) => speaker))].sort()).toEqual(names);
    for (const { file, start, end, speaker } of rows) {
      const side = sides[names.indexOf(speaker)].subarray(Math.round(start * RATE), Math.round(end * RATE));
      const { samples } = await readAudio(at(out, file));
      expect(samples.map(({ length }) => length)).toEqual([side.length]);
      expect(largestDifference(samples, [side])).toBeLessThan(2 ** -15);
    }
  }

  test('the manifest names them', () => {
    cut(`${SAMPLE} -o named --diarization ${SAMPLE_RTTM}`);
    expect(rowsOf('named').map(({ speaker }) => speaker)).toEqual(expect.arrayContaining(['Ben', 'Cal']));
  });

  test("--own-channel writes the speaker's side of a call", async () => {
    writeFiles(cwd, { 'call.wav': wav(sides) });
    cut('call.wav -o sides --own-channel --channel-names agent,caller');
    await expectOwnSides('sides', ['agent', 'caller']);
  });

  test("--tracks writes from each person's own file", async () => {
    writeFiles(cwd, { 'episode/Ada.wav': wav(sides[0]), 'episode/Ben.wav': wav(sides[1]) });
    cut('--tracks episode -o people');
    await expectOwnSides('people', ['Ada', 'Ben']);
    cut('--tracks episode -o people --join');
    expect(namesIn('people', /\.wav$/).sort()).toEqual(['episode_clean-Ada.wav', 'episode_clean-Ben.wav']);
  });
});

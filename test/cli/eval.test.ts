import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { encodeWav } from '../../src/audio/wav-writer.ts';
import { writeRttm } from '../../src/labels/rttm.ts';
import { overtalk, scratchFolder, writeFiles } from '../support/command.ts';
import { SAMPLE } from '../support/data.ts';

const root = scratchFolder();
const SILENCE = encodeWav({ sampleRate: 8000, samples: new Float32Array(80_000) });

/** Two speakers who overlap from `start` to `end`. */
const talk = (id, start, end) =>
  writeRttm(id, [
    { start: 0, end, speaker: 'A' },
    { start, end: 8, speaker: 'B' },
  ]);

let folders = 0;

/** Lays out the files in a fresh folder, and runs `eval` there. */
function evaluate(files, args) {
  const cwd = join(root, String(folders++));
  writeFiles(cwd, files);
  const run = overtalk(['eval', '--format', 'json', ...args.split(' ')], { cwd });
  return { ...run, cwd, card: run.stdout.startsWith('{') ? JSON.parse(run.stdout) : undefined };
}

describe('a method', () => {
  test('gets the figures that its own stored output gets', () => {
    const live = JSON.parse(overtalk(['eval', SAMPLE, '--format', 'json']).stdout);
    expect(live).toMatchObject({ method: 'neural', files: [{ file: SAMPLE, referenceSeconds: 5.1 }] });
    expect(live.pooled.ap).toBeGreaterThan(0.9);

    const stored = (name, ...flags) => {
      overtalk(['detect', SAMPLE, '--out', join(root, name), ...flags]);
      return JSON.parse(overtalk(['eval', SAMPLE, '--hypothesis', join(root, name), '--format', 'json']).stdout).pooled;
    };
    expect(stored('found.json', '--scores')).toEqual(live.pooled);
    expect(stored('found.rttm')).toMatchObject({ f1: live.pooled.f1, ap: null });
  });

  test('a recording without a reference, or that is not audio, costs the others nothing', () => {
    const files = {
      'a.wav': SILENCE,
      'a.rttm': talk('a', 2, 4),
      'b.wav': SILENCE,
      'c.wav': '',
      'c.rttm': talk('c', 2, 4),
    };
    const { status, stderr, card } = evaluate(files, '. missing.wav');
    expect(status).toBe(1);
    expect(stderr).toMatch(/b\.wav: no reference beside it/);
    expect(stderr).toMatch(/missing\.wav: no such file/);
    expect(card.files.map((file) => 'error' in file)).toEqual([false, true, true, true]);
    expect(card.pooled).toMatchObject({ scoredSeconds: 10, referenceSeconds: 2, recall: 0, miss: 1 });
  });
});

describe("another system's output", () => {
  const corpus = { 'ref.rttm': talk('a', 2, 4) + talk('b', 1, 7), 'sys.rttm': talk('a', 3, 5) + talk('b', 1, 4) };

  test('is pooled by time, with no audio', () => {
    const { card, stderr } = evaluate(corpus, '--reference ref.rttm --hypothesis sys.rttm');
    expect(stderr).toBe('');
    expect(card.files).toMatchObject([
      { file: 'a', precision: 0.5, recall: 0.5 },
      { file: 'b', precision: 1, recall: 0.5 },
    ]);
    expect(card.pooled).toMatchObject({ precision: 0.8, recall: 0.5, falseAlarm: 0.125 });
  });

  test('is scored inside the UEM beside the reference', () => {
    const { card } = evaluate({ ...corpus, 'ref.uem': 'a 1 0 4\nb 1 0 4\n' }, 'sys.rttm --reference ref.rttm');
    expect(card.pooled).toMatchObject({ scoredSeconds: 8, precision: 1, recall: 0.8 });
  });

  test('may leave out a recording without overlap, but not all of them', () => {
    const overlapIn = (id) => writeRttm(id, [{ start: 2, end: 4, speaker: 'OVERLAP' }]);
    const partial = evaluate({ ...corpus, 'sys.rttm': overlapIn('a') }, 'ref.rttm --hypothesis sys.rttm');
    expect(partial).toMatchObject({ status: 0, card: { pooled: { precision: 1, recall: 0.25 } } });
    expect(partial.stderr).toMatch(/lacks 1 recording.*"b"/);
    expect(evaluate({ ...corpus, 'sys.rttm': overlapIn('z') }, 'ref.rttm --hypothesis sys.rttm')).toMatchObject({
      status: 1,
      stderr: 'overtalk: sys.rttm: has "z", but not "a", "b"\n',
    });
  });

  test('prints a table, or CSV', () => {
    expect(evaluate(corpus, 'ref.rttm --hypothesis sys.rttm --format text').stdout).toMatch(
      /against "ref.rttm"\n.*\(pooled\) +16\.0 s +8\.0 s +80\.0% +50\.0% +61\.5% +50\.0% +12\.5%\n/s,
    );
    const rows = parse(evaluate(corpus, 'ref.rttm --hypothesis sys.rttm --format csv').stdout, { columns: true });
    expect(rows.at(-1)).toMatchObject({ file: '(pooled)', precision: '0.8', ap: '', recallFrom2000ms: '0.5' });
  });

  test('never replaces a label file', () => {
    const { status, cwd } = evaluate(corpus, 'ref.rttm --hypothesis sys.rttm --out ref.rttm');
    expect(status).toBe(2);
    expect(readFileSync(join(cwd, 'ref.rttm'), 'utf8')).toBe(corpus['ref.rttm']);
    const inFolder = { 'ref.rttm': corpus['ref.rttm'], 'sys/all.rttm': corpus['sys.rttm'] };
    expect(evaluate(inFolder, '-r ref.rttm --hypothesis sys --out sys/all.rttm --force').status).toBe(2);
  });

  test('takes no option that it would have to ignore', () => {
    expect(evaluate(corpus, 'ref.rttm --hypothesis sys.rttm --threshold 0.9').status).toBe(2);
  });
});

test('names that match nothing are spelled out', () => {
  const { status, stderr } = evaluate(
    { 'c.wav': SILENCE, 'ref.rttm': talk('a', 2, 4) + talk('b', 1, 7) },
    'c.wav -r ref.rttm',
  );
  expect(status).toBe(1);
  expect(stderr).toBe('overtalk: c.wav: no reference named "c" in ref.rttm, which has "a", "b"\n');
});

test('a TextGrid that Praat saved is a reference', () => {
  const grid = readFileSync('test/labels/fixtures/praat-short.TextGrid');
  const { card } = evaluate({ 'a.wav': SILENCE, 'labels.TextGrid': grid }, 'a.wav --reference labels.TextGrid');
  expect(card.pooled.referenceSeconds).toBe(1);
});

test('a diarization gets its error rate, with an absent recording as missed', () => {
  const files = { 'ref.rttm': talk('a', 2, 4) + talk('b', 2, 4), 'sys.rttm': talk('a', 3, 4).replaceAll(' A ', ' X ') };
  const { card } = evaluate(files, 'ref.rttm --hypothesis sys.rttm');
  expect(card.files[0]).toMatchObject({ referenceNames: ['A', 'B'], speakers: { der: 0.1, pairAccuracy: 1 } });
  expect(card.pooled.speakers).toMatchObject({ der: 0.55, miss: 0.55, confusion: 0, countAccuracy: 0.5 });
  expect(evaluate(files, 'ref.rttm --hypothesis sys.rttm -f text').stdout).toMatch(
    /with the speakers "A", "B"\n.*2 for 4 +55\.0%/s,
  );
});

test('a fitted threshold gives what was promised for it', () => {
  const card = (...flags) => JSON.parse(overtalk(['eval', SAMPLE, '--format', 'json', ...flags]).stdout);
  const { threshold, f1, amount } = card('--fit-threshold').fitted.amount;
  expect(amount).toBeCloseTo(1, 1);
  expect(card('--threshold', String(threshold)).pooled.f1).toBeCloseTo(f1, 2);
});

test('each folder of tracks is scored against the labels beside it, or inside', () => {
  const tracks = (folder) => ({ [`${folder}/ann.wav`]: SILENCE, [`${folder}/bo.wav`]: SILENCE });
  const files = {
    ...tracks('s/one'),
    ...tracks('s/two'),
    's/one.rttm': talk('one', 2, 4),
    's/two/two.rttm': talk('two', 2, 5),
  };
  const { card, status } = evaluate(files, '--tracks s');
  expect([status, ...card.files.map(({ referenceSeconds }) => referenceSeconds)]).toEqual([0, 2, 3]);
});

test("an output replaces eval's own earlier one, and no recording or other file", () => {
  const files = { 'a.wav': SILENCE, 'a.rttm': talk('a', 2, 4), 'b.wav': SILENCE, 'notes.json': '{}' };
  for (const out of ['b.wav', 'notes.json']) {
    const { status, cwd } = evaluate(files, `a.wav --out ${out}`);
    expect(status).not.toBe(0);
    expect(readFileSync(join(cwd, out))).toEqual(Buffer.from(files[out]));
  }
  const { cwd } = evaluate(files, 'a.wav --out scores.json');
  expect(overtalk(['eval', 'a.wav', '--out', 'scores.json'], { cwd }).status).toBe(0);
});

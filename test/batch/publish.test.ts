import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  copyFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { encodeWav } from '../../src/audio/wav-writer.ts';
import { Journal } from '../../src/batch/journal.ts';
import { Drafts } from '../../src/batch/publish/drafts.ts';
import { OutputFile, writeAtomically } from '../../src/batch/publish/output-file.ts';
import { conversation, RATE } from '../support/calls.ts';
import { CLI, overtalk, scratchFolder, writeFiles } from '../support/command.ts';

const cwd = scratchFolder();
const at = (name) => join(cwd, name);
const read = (name) => readFileSync(at(name), 'utf8');
const run = (args, options) => overtalk(args.split(' '), { cwd, ...options });
const talk = (from, to) => encodeWav({ sampleRate: RATE, samples: conversation.subarray(from * RATE, to * RATE) });
const LABEL = 'SPEAKER t 1 1.000 2.000 <NA> <NA> overlap <NA> <NA>\n';

writeFiles(cwd, { 'a/t.wav': talk(8, 12), 'b/t.wav': talk(9, 12), 'b/u.wav': talk(0, 3) });

describe('an existing file', () => {
  const write = (name, text, options) => () => writeAtomically(at(name), text, { author: 'detect', ...options });

  test('is replaced by its own author, wherever it has moved', () => {
    write('own.rttm', LABEL)();
    for (let round = 0; round < 300; round++) write('own.rttm', LABEL + round)();
    renameSync(at('own.rttm'), at('moved.rttm'));
    expect(write('moved.rttm', 'new', { author: 'mix' })).toThrow('--force');
    write('moved.rttm', 'new')();
    expect(read('moved.rttm')).toBe('new');
  });

  test('is no more than a tenth of a second older for its seal', () => {
    const file = new OutputFile(at('timed'), { author: 'detect' });
    writeFileSync(at('input'), 'x');
    file.write('x');
    file.commit();
    expect(statSync(at('input')).mtimeMs - statSync(at('timed')).mtimeMs).toBeLessThan(100.001);
  });

  test('is kept once it is edited, unless it is equal or the run is forced', () => {
    write('edited.rttm', LABEL)();
    appendFileSync(at('edited.rttm'), LABEL);
    expect(write('edited.rttm', LABEL, { mayBeEqual: true })).toThrow('--force');
    expect(read('edited.rttm')).toBe(LABEL + LABEL);
    write('edited.rttm', LABEL + LABEL, { mayBeEqual: true })();
    writeFileSync(at('edited.rttm'), 'mine');
    write('edited.rttm', LABEL, { force: true })();
    expect(read('edited.rttm')).toBe(LABEL);
  });

  test('is known without a seal if it is a result of release 0.1', () => {
    copyFileSync(join(import.meta.dirname, '../labels/fixtures/results-v1.jsonl'), at('released.jsonl'));
    writeFiles(cwd, { 'transcript.json': '{"text": "Hello", "segments": []}' });
    expect(write('transcript.json', '{}')).toThrow('--force');
    write('released.jsonl', '{}')();
    expect(read('released.jsonl')).toBe('{}');
  });
});

describe('a command', () => {
  test.each(['text', 'json', 'summary'])('knows a copy of its %s', (format) => {
    writeFiles(cwd, { copy: run(`detect b -f ${format}`).stdout });
    expect(run(`detect a -f ${format} -o copy`).stderr).toBe('');
  });

  test.each([
    ['detect a/t.wav -o kept/t.rttm', 'kept/t.rttm'],
    ['detect a -f rttm -o kept/', 'kept/t.rttm'],
    ['mix a/t.wav b/u.wav -o kept/t.wav', 'kept/t.rttm'],
    ['cut b/u.wav -o kept/u.wav', 'kept/u.wav'],
  ])("%s replaces a user's file only with --force", (args, name) => {
    writeFiles(cwd, { [name]: LABEL });
    expect(run(args)).toMatchObject({ status: 1, stderr: expect.stringMatching(/^overtalk: kept.*--force\n$/) });
    expect(read(name)).toBe(LABEL);
    expect(run(`${args} --force`).status).toBe(0);
    expect(read(name)).not.toBe(LABEL);
  });

  test("keeps one recording's result from its namesake", () => {
    const detect = (folder, more = '') => run(`detect t.wav -f json -o ../results/${more}`, { cwd: at(folder) }).status;
    expect([detect('a'), detect('b'), detect('a', ' -t 0.9')]).toEqual([0, 1, 0]);
    expect(JSON.parse(read('results/t.json'))).toMatchObject({ duration: 4, threshold: 0.9 });
  });

  test('is refused while another run has its output, and not after that one is killed', async () => {
    const first = spawn(process.execPath, [CLI, 'detect', '-', '-o', 'locked/all.json'], { cwd });
    mkdirSync(at('locked'), { recursive: true });
    await expect.poll(() => readdirSync(at('locked'), { recursive: true }), { timeout: 60_000 }).toHaveLength(3);
    expect(run('detect a -o locked/all.json').stderr).toContain('another run');
    expect(run('enroll . -o locked/all.json').stderr).toContain('another run');
    first.kill('SIGKILL');
    await once(first, 'close');
    expect(run('detect a -o locked/all.json').status).toBe(0);
    expect(readdirSync(at('locked'))).toEqual(['all.json']);
  });
});

test("another machine's lock holds until it has not been touched for a minute", () => {
  const theirs = new Drafts(at('shared/out'));
  const folder = at(`shared/${readdirSync(at('shared'))[0]}`);
  writeFileSync(join(folder, 'owner'), `${spawnSync('true').pid} id elsewhere`);
  expect(() => new Drafts(at('shared/out'))).toThrow('another run');
  utimesSync(folder, 0, Date.now() / 1000 - 61);
  const ours = new Drafts(at('shared/out'));
  theirs.close();
  expect(readdirSync(at('shared'))).toHaveLength(1);
  ours.close();
});

test('a journal gives the last entry of each key, whatever a crash left at its end', () => {
  // These keys all begin alike, so they compete for one slot.
  const entry = fc.tuple(
    fc.constantFrom('0000000a', '0000000b', '0000001a'),
    fc.constantFrom('é\n', 'x', 'y'.repeat(70_000)),
  );
  const session = fc.tuple(
    fc.array(entry, { minLength: 1, maxLength: 3 }),
    fc.constantFrom('', '00', '0000000c\t{"te'),
  );
  const remembers = (sessions) => {
    const expected = new Map();
    for (const [entries, scrap] of [...sessions, [[]]]) {
      const journal = new Journal(at('journal'), {});
      for (const [key, text] of entries) {
        journal.add(key, { text });
        expected.set(key, { text });
      }
      for (const key of [...expected.keys(), '0000000c']) expect(journal.get(key)).toEqual(expected.get(key));
      journal.close({ keep: scrap !== undefined });
      if (scrap) appendFileSync(at('journal'), scrap);
    }
  };
  fc.assert(fc.property(fc.array(session, { maxLength: 4 }), remembers), { seed: 1, numRuns: 50 });
});

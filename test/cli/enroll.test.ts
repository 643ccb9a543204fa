import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { overtalk, scratchFolder } from '../support/command.ts';
import { silence, writeSpeakers, writeWav } from '../support/voices.ts';

const cwd = scratchFolder();
const enroll = (folder, out, ...flags) => overtalk(['enroll', folder, '--out', out, ...flags], { cwd });
const bytesOf = (name) => readFileSync(join(cwd, name));

writeSpeakers(join(cwd, 'first'), { bob: [1], cal: [1] }, 5);
writeSpeakers(join(cwd, 'second'), { ann: [1], bob: [2] }, 5);
writeSpeakers(join(cwd, 'all'), { ann: [1], bob: [1, 2], cal: [1] }, 5);

test('a second run, without the old audio, gives the file that one run over everything gives', () => {
  expect(enroll('first', 'steps.bases', '--iterations', '10').stdout).toContain('cnmf-variance needs at least 3');
  expect(enroll('second', 'steps.bases').stdout).toMatch(/ann +1 +1 .*\nbob +2 +1 .*\ncal +1 +0 /);
  enroll('all', 'once.bases', '--iterations', '10', '--jobs', '1');
  expect(bytesOf('steps.bases').equals(bytesOf('once.bases'))).toBe(true);

  // Nothing is learned twice.
  expect(enroll('all', 'steps.bases').stdout).toContain('already held 3 speakers');
  const { status, stderr } = enroll('all', 'steps.bases', '--span', '3');
  expect([status, stderr]).toEqual([1, 'overtalk: steps.bases: these bases were learned with span 5, not 3\n']);
  expect(bytesOf('steps.bases').equals(bytesOf('once.bases'))).toBe(true);
});

test('a recording that is broken or silent is named, and costs the others nothing', () => {
  writeSpeakers(join(cwd, 'mixed'), { ann: [1] });
  writeFileSync(join(cwd, 'mixed/ann/0.wav'), '');
  writeWav(join(cwd, 'mixed/bob/1.wav'), silence(1));
  const { status, stdout, stderr } = enroll('mixed', 'mixed.bases', '--iterations', '2');
  expect(status).toBe(1);
  expect(stderr).toMatch(
    /^overtalk: mixed.ann.0.wav: .*\novertalk: mixed.bob.1.wav: there is no speech to learn from\n$/,
  );
  expect(stdout).toContain('now holds 1 speaker.');
});

test('another file is never replaced, and a folder without speakers is explained', () => {
  const before = bytesOf('first/bob/1.wav');
  expect(enroll('first', 'first/bob/1.wav').stderr).toContain('first/bob/1.wav: not a bases file');
  expect(bytesOf('first/bob/1.wav').equals(before)).toBe(true);
  expect(enroll('first/bob', 'none.bases').stderr).toContain("put each speaker's recordings in a sub-folder");
  expect(existsSync(join(cwd, 'none.bases'))).toBe(false);
  expect(readdirSync(cwd).filter((name) => name.startsWith('.'))).toEqual([]);
});

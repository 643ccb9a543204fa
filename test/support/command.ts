import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { afterAll } from 'vitest';
import { describeIf } from './suites.ts';

export const CLI = resolve(import.meta.dirname, '../../dist/cli.js');

/** Runs the built command. */
export const overtalk = (args, options = {}) =>
  spawnSync(process.execPath, [CLI, ...args], { encoding: 'utf8', maxBuffer: 2 ** 28, ...options });

/** A folder that is removed when the calling suite ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'overtalk-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Writes each name's contents below `folder`, and makes the folders that it takes. */
export function writeFiles(folder, files) {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
}

export const parseJsonLines = (text) => text.trimEnd().split('\n').map(JSON.parse);

/** A suite that needs another program on the PATH. */
export const describeWithProgram = (program, name, suite) =>
  describeIf(spawnSync('which', [program]).status === 0, `${program} is not installed`, name, suite);

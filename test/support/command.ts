import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, describe } from 'vitest';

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

/** A suite that needs another program on the PATH. */
export function describeWithProgram(program, name, suite) {
  if (spawnSync('which', [program]).status === 0) return describe(name, suite);
  console.warn(`Skipping "${name}": ${program} is not installed.`);
  return describe.skip(name, suite);
}

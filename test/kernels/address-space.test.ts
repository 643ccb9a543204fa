import { spawnSync } from 'node:child_process';
import { copyFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, it } from 'vitest';
import { scratchFolder } from '../support/command.ts';

const folder = scratchFolder();
const [CLI, SAMPLE] = ['dist/cli.js', 'sample/conversation.opus'].map((path) =>
  resolve(import.meta.dirname, '../..', path),
);

it.runIf(process.platform === 'linux')('gives the same result and status under ulimit -v of 8 GB', () => {
  for (let copy = 0; copy < 12; copy++) copyFileSync(SAMPLE, join(folder, `${copy}.opus`));
  const run = (limit) => {
    const command = [process.execPath, CLI, 'detect', folder, 'missing.wav', '--jobs', '4', '--format', 'summary'];
    const { status, stdout } = spawnSync('sh', ['-c', `ulimit -v ${limit}; exec "$@"`, 'sh', ...command]);
    return { status, rows: `${stdout}`.trim().split('\n') };
  };
  const limited = run(8_000_000);
  expect(limited.rows.filter((row) => row.includes('.opus')).length).toBe(12);
  expect(limited).toEqual({ ...run('unlimited'), status: 1 });
});

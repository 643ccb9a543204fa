// Runs the benchmarks that are named, or all of them. Every other script in this folder is one.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { basename, join } from 'node:path';
import { settings } from './support/settings.ts';

const all = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith('.ts') && file !== basename(import.meta.filename))
  .map((file) => basename(file, '.ts'));

const unknown = settings.names.find((name) => !all.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from ${all.join(', ')}.`);
  process.exit(2);
}

console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.version}\n`);
for (const name of settings.names.length > 0 ? settings.names : all) {
  console.log(`## ${name}\n`);
  const script = join(import.meta.dirname, `${name}.ts`);
  const run = spawnSync(process.execPath, [...process.execArgv, script, ...process.argv.slice(2)], {
    stdio: 'inherit',
  });
  if (run.status !== 0) process.exitCode = 1;
}

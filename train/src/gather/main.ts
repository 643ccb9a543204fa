import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { convertOutputs, copyOutputs } from './build.ts';
import { openOrigin } from './origins.ts';
import { planOutputs } from './plan.ts';
import { SOURCES } from './sources/index.ts';

const USAGE = 'Usage: gather --base FOLDER --out FOLDER [--mirror FOLDER] [--only PATTERN]';

const text = { type: 'string' } as const;
const { base, out, mirror, only } = parseArgs({ options: { base: text, out: text, mirror: text, only: text } }).values;
if (!base || !out) {
  console.error(USAGE);
  process.exit(2);
}

const folder = resolve(out);
const downloads = join(folder, 'downloads');
mkdirSync(downloads, { recursive: true });
const scratch = mkdtempSync(join(downloads, 'scratch-'));
try {
  for (const source of SOURCES.filter(({ title }) => new RegExp(only ?? '', 'i').test(title))) {
    const tree = openOrigin(source.origin, { base, mirror, downloads });
    const outputs = planOutputs(source, tree);
    if (outputs.length === 0) throw new Error(`${source.title}: none of its files were found`);
    console.error(`${source.title}: ${outputs.length} files`);
    (source.origin === 'base' ? copyOutputs : convertOutputs)(outputs, tree, { folder, scratch });
  }
} finally {
  rmSync(scratch, { recursive: true });
}

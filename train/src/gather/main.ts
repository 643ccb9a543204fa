import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { InputError, messageOf } from '../../../src/errors.ts';
import { convertOutputs, copyOutputs } from './build.ts';
import { openOrigin } from './origins.ts';
import { planOutputs } from './plan.ts';
import { sourcesFor } from './sources/index.ts';

const USAGE = 'Usage: gather --out FOLDER [--base FOLDER] [--mirror FOLDER] [--only PATTERN]';

const text = { type: 'string' } as const;
const { base, out, mirror, only } = parseArgs({ options: { base: text, out: text, mirror: text, only: text } }).values;
if (!out) {
  console.error(USAGE);
  process.exit(2);
}

const folder = resolve(out);
const downloads = join(folder, 'downloads');
mkdirSync(downloads, { recursive: true });
const scratch = mkdtempSync(join(downloads, 'scratch-'));
try {
  for (const source of sourcesFor(Boolean(base)).filter(({ title }) => new RegExp(only ?? '', 'i').test(title))) {
    const tree = openOrigin(source.origin, { base, mirror, downloads });
    const outputs = planOutputs(source, tree);
    if (outputs.length === 0) throw new InputError(source.title, 'none of its files were found');
    console.error(`${source.title}: ${outputs.length} files`);
    (source.origin === 'base' || outputs[0].kind === 'turns' ? copyOutputs : convertOutputs)(outputs, tree, {
      folder,
      scratch,
    });
  }
} catch (error) {
  console.error(`gather: ${messageOf(error).split('\n')[0]}`);
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true });
}

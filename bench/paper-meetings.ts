// Every method on real meetings.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { isCnmfMethod } from '../src/detectors/cnmf/enrolment.ts';
import { METHODS } from '../src/detectors/methods.ts';
import { formatPercent } from '../src/formats/numbers.ts';
import { ALL_SPEAKERS, basesOf } from './paper/speakers.ts';
import { overtalk } from './support/measure.ts';
import { required, settings } from './support/settings.ts';
import { printTable } from './support/table.ts';

const meetings = join(required('data'), 'meetings');
const rows: string[][] = [];
for (const method of Object.keys(METHODS).filter((name) => settings.only.test(name))) {
  // The meetings' own speakers have no other recordings to be enrolled from.
  const bases = isCnmfMethod(method) ? ['--bases', await basesOf(ALL_SPEAKERS)] : [];
  const model = method === 'neural' && settings.model ? ['--model', settings.model] : [];
  const [program, ...args] = overtalk('eval', meetings, '--method', method, '--format', 'json', ...bases, ...model);
  const { eer, ap, precision, recall, f1 } = JSON.parse(execFileSync(program, args, { encoding: 'utf8' })).pooled;
  rows.push([method, ...[eer, ap, precision, recall, f1].map((share) => formatPercent(share))]);
}

printTable('Meetings, against the word labels', ['Method', 'EER', 'AP', 'Precision', 'Recall', 'F1'], rows);

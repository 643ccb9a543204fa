import { join } from 'node:path';
import { METHODS } from '../src/detect/methods.ts';
import { formatPercent } from '../src/labels/numbers.ts';
import { isCnmfMethod } from '../src/paper/cnmf/enrolment.ts';
import { ALL_SPEAKERS, basesOf } from './paper/speakers.ts';
import { outputOf, overtalk } from './support/measure.ts';
import { isWanted, modelFlags, required } from './support/settings.ts';
import { printTable } from './support/table.ts';

const meetings = join(required('data'), 'meetings');
const rows: string[][] = [];
for (const method of Object.keys(METHODS).filter(isWanted)) {
  // The meetings' own speakers have no other recordings to be enrolled from.
  const bases = isCnmfMethod(method) ? ['--bases', await basesOf(ALL_SPEAKERS)] : [];
  const model = method === 'neural' ? modelFlags : [];
  const command = overtalk('eval', meetings, '--method', method, '--format', 'json', ...bases, ...model);
  const { eer, ap, precision, recall, f1 } = JSON.parse(outputOf(command)).pooled;
  rows.push([method, ...[eer, ap, precision, recall, f1].map((share) => formatPercent(share))]);
}

printTable('Meetings, against the word labels', ['Method', 'EER', 'AP', 'Precision', 'Recall', 'F1'], rows);

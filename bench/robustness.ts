// False alarms and misses in one hard condition at a time, on voices, sounds and rooms that training never sees.
import { Evaluation, type Metrics } from '../src/evaluation/metrics.ts';
import { formatPercent } from '../src/labels/numbers.ts';
import { type Condition, WITH_OVERLAP, WITHOUT_OVERLAP } from './robustness/conditions.ts';
import { renderCondition } from './robustness/render.ts';
import { readTruths, recordingsIn } from './support/references.ts';
import { isWanted, required } from './support/settings.ts';
import { loadSystems } from './support/systems.ts';
import { printTable } from './support/table.ts';

const folders = { data: required('data'), corpus: required('corpus') };
const systems = await loadSystems();

async function report(title: string, conditions: Condition[], columns: Record<string, (of: Metrics) => string>) {
  const rows: string[][] = [];
  for (const condition of conditions.filter(({ name }) => isWanted(name))) {
    const folder = await renderCondition(condition, folders);
    const clips = recordingsIn(folder);
    const truths = readTruths(clips, folder);
    const row = [condition.name];
    for (const system of systems) {
      const evaluation = new Evaluation();
      for (const [clip, result] of (await system.detectAll(clips)).entries()) evaluation.add(truths[clip], result);
      const metrics = evaluation.metrics();
      row.push(...Object.values(columns).map((cell) => cell(metrics)));
    }
    rows.push(row);
  }
  const header = systems.flatMap(({ name }) => Object.keys(columns).map((column) => `${name} ${column}`));
  if (rows.length > 0) printTable(title, ['Condition', ...header], rows);
}

await report('No overlap: the share of the time that is flagged', WITHOUT_OVERLAP, {
  flagged: ({ falsePositiveRate }) => formatPercent(falsePositiveRate, 2),
});
await report('Two talkers', WITH_OVERLAP, {
  recall: ({ recall }) => formatPercent(recall),
  precision: ({ precision }) => formatPercent(precision),
  AP: ({ ap }) => formatPercent(ap),
});

// False alarms and misses in one hard condition at a time, on voices, sounds and rooms that training never sees.
import { Evaluation, type Metrics } from '../src/evaluation/metrics.ts';
import { formatPercent } from '../src/labels/numbers.ts';
import { type Condition, UNSCRIPTED, WITH_OVERLAP, WITHOUT_OVERLAP } from './robustness/conditions.ts';
import { renderCondition } from './robustness/render.ts';
import { readTruths, recordingsIn, type Truth } from './support/references.ts';
import { required, wantedEntries } from './support/settings.ts';
import { loadSystems } from './support/systems.ts';
import { printTable } from './support/table.ts';

const folders = { data: required('data'), corpus: required('corpus') };
const systems = await loadSystems();

async function report(
  title: string,
  conditions: Record<string, Condition[]>,
  columns: Record<string, (of: Metrics) => string>,
) {
  const rows: string[][] = [];
  for (const [name, parts] of wantedEntries(conditions)) {
    const [clips, truths] = [[] as string[], [] as Truth[]];
    for (const condition of parts) {
      const folder = await renderCondition(condition, folders);
      clips.push(...recordingsIn(folder));
      truths.push(...readTruths(recordingsIn(folder), folder));
    }
    const row = [name];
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

const apart = (conditions: Condition[]) =>
  Object.fromEntries(conditions.map((condition) => [condition.name, [condition]]));

await report('No overlap: the share of the time that is flagged', apart(WITHOUT_OVERLAP), {
  flagged: ({ falsePositiveRate }) => formatPercent(falsePositiveRate, 2),
});
await report(
  'Two talkers',
  { ...apart(WITH_OVERLAP), unscripted: UNSCRIPTED },
  {
    recall: ({ recall }) => formatPercent(recall),
    precision: ({ precision }) => formatPercent(precision),
    AP: ({ ap }) => formatPercent(ap),
  },
);

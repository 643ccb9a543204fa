// The outcome of an evaluation, and the ways to print it.
import { writeCsv } from '../labels/csv.ts';
import { printable, someNames } from '../labels/names.ts';
import { formatPercent } from '../labels/numbers.ts';
import { formatTable } from '../labels/table.ts';
import type { FailedRecording } from '../timeline/types.ts';
import type { LengthRecall, Metrics } from './metrics.ts';

export interface ScoredRecording extends Metrics {
  file: string;
  /** The label file that it was scored against. */
  reference: string;
  /** The file that limited the scored time, if any. */
  uem?: string;
}

export interface Scorecard {
  version: 1;
  /** The detector, or the file or folder whose output was scored. */
  method: string;
  threshold?: number;
  files: (ScoredRecording | FailedRecording)[];
  pooled: Metrics;
}

const SECONDS = ['scoredSeconds', 'referenceSeconds', 'detectedSeconds'] as const;
const SHARES = { precision: 'precision', recall: 'recall', f1: 'F1', miss: 'miss', falseAlarm: 'false alarm' } as const;
const RANKINGS = { ap: 'AP', eer: 'EER' } as const;
const POOLED = '(pooled)';

const keysOf = <Key extends string>(record: Partial<Record<Key, unknown>>) => Object.keys(record) as Key[];
const isScored = (file: ScoredRecording | FailedRecording): file is ScoredRecording => !('error' in file);
const inSeconds = (seconds: number): string => `${seconds.toFixed(1)} s`;

/** Six digits, which hides the noise of floating-point sums. */
const tidy = <Value>(value: Value) => (typeof value === 'number' ? Number(value.toFixed(6)) : value);

function writeText({ method, threshold, files, pooled }: Scorecard): string {
  const scored = files.filter(isScored);
  if (scored.length === 0) return '';
  const titles = { ...SHARES, ...(!Number.isNaN(pooled.ap) && RANKINGS) };
  const row = (name: string, metrics: Metrics) => [
    printable(name),
    inSeconds(metrics.scoredSeconds),
    inSeconds(metrics.referenceSeconds),
    ...keysOf(titles).map((key) => formatPercent(metrics[key])),
  ];
  const lines = [
    `${printable(method)}${threshold === undefined ? '' : ` at threshold ${threshold}`}`,
    ...sourceLine(
      'against',
      scored.map(({ reference }) => reference),
    ),
    ...sourceLine(
      'inside',
      scored.flatMap(({ uem }) => uem ?? []),
    ),
    '',
    ...formatTable([
      ['file', 'scored', 'overlap', ...Object.values(titles)],
      ...scored.map((metrics) => row(metrics.file, metrics)),
      row(POOLED, pooled),
    ]),
    '',
    ...formatTable([
      ['length of overlap', 'count', 'time', 'recall', 'found'],
      ...pooled.recallByLength.map(lengthRow),
    ]),
  ];
  if (!Number.isNaN(pooled.bestF1)) {
    lines.push(
      '',
      `The best F1 of the frame scores is ${formatPercent(pooled.bestF1)}, at threshold ${Number(pooled.bestThreshold.toPrecision(3))}.`,
    );
  }
  return `${lines.join('\n')}\n`;
}

/** Label files are found unasked, so the reader is told which were used. */
const sourceLine = (preposition: string, files: readonly string[]): string[] =>
  files.length > 0 ? [printable(`${preposition} ${someNames([...new Set(files)])}`)] : [];

function lengthRow({ from, to, count, seconds, recall, found }: LengthRecall): string[] {
  const range = from === 0 ? `under ${to} s` : to === Infinity ? `${from} s or more` : `${from} to ${to} s`;
  return [range, String(count), inSeconds(seconds), formatPercent(recall), formatPercent(found)];
}

function writeSpreadsheet({ files, pooled }: Scorecard): string {
  const columns = [
    ...SECONDS,
    ...keysOf(SHARES),
    'falsePositiveRate',
    ...keysOf(RANKINGS),
    'bestF1',
    'bestThreshold',
  ] as const;
  const byLength = pooled.recallByLength.map(({ from }) => `recallFrom${from * 1000}ms`);
  const figures = (metrics: Metrics) =>
    [...columns.map((key) => metrics[key]), ...metrics.recallByLength.map(({ recall }) => recall)].map(tidy);
  const blanks = [...columns, ...byLength].map(() => '');
  return writeCsv([
    ['file', ...columns, ...byLength, 'error'],
    ...files.map((file) => (isScored(file) ? [file.file, ...figures(file), ''] : [file.file, ...blanks, file.error])),
    [POOLED, ...figures(pooled), ''],
  ]);
}

export const SCORECARD_FORMATS = {
  text: writeText,
  json: (card) => `${JSON.stringify(card, (_, value) => tidy(value))}\n`,
  csv: writeSpreadsheet,
} satisfies Record<string, (card: Scorecard) => string>;

export type ScorecardFormat = keyof typeof SCORECARD_FORMATS;

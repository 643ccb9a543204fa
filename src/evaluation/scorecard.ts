// The outcome of an evaluation, and the ways to print it.
import { type Cell, writeCsv } from '../labels/csv.ts';
import { printable, someNames } from '../labels/names.ts';
import { formatPercent, formatTable } from '../labels/numbers.ts';
import type { FailedRecording } from '../timeline/types.ts';
import type { DiarizationMetrics } from './diarization.ts';
import type { LengthRecall, Metrics } from './metrics.ts';
import {
  type FittedThreshold,
  MIN_HELD_OUT_RECORDINGS,
  type ThresholdFigures,
  type ThresholdGoal,
} from './threshold.ts';

interface Figures extends Metrics {
  /** Where both sides say who speaks. */
  speakers?: DiarizationMetrics;
}

export interface ScoredRecording extends Figures {
  file: string;
  /** The label file that it was scored against. */
  reference: string;
  /** The file that limited the scored time, if any. */
  uem?: string;
  /** The labels that were taken as speakers. */
  referenceNames: string[];
}

export interface Scorecard {
  version: 1;
  /** The detector, or the file or folder whose output was scored. */
  method: string;
  threshold?: number;
  files: (ScoredRecording | FailedRecording)[];
  pooled: Figures;
  fitted?: Record<ThresholdGoal, FittedThreshold>;
}

const SECONDS = ['scoredSeconds', 'referenceSeconds', 'detectedSeconds'] as const;
const SHARES = { precision: 'precision', recall: 'recall', f1: 'F1', miss: 'miss', falseAlarm: 'false alarm' } as const;
const RANKINGS = { ap: 'AP', eer: 'EER' } as const;
const SPEAKER_SHARES = {
  der: 'DER',
  miss: 'miss',
  falseAlarm: 'false alarm',
  confusion: 'confusion',
  pairAccuracy: 'pair',
  directionAccuracy: 'direction',
  typeAccuracy: 'type',
} as const;
const FIT_SHARES = { precision: 'precision', recall: 'recall', f1: 'F1', amount: 'amount' } as const;
const POOLED = '(pooled)';
const MAX_NAMES_SHOWN = 20;

const keysOf = <Key extends string>(record: Partial<Record<Key, unknown>>) => Object.keys(record) as Key[];
const isScored = (file: ScoredRecording | FailedRecording): file is ScoredRecording => !('error' in file);
const inSeconds = (seconds: number): string => `${seconds.toFixed(1)} s`;

/** Six digits, which hides the noise of floating-point sums. */
const tidy = <Value>(value: Value) => (typeof value === 'number' ? Number(value.toFixed(6)) : value);

function writeText(card: Scorecard): string {
  const { files, pooled, fitted } = card;
  const scored = files.filter(isScored);
  if (scored.length === 0) return '';
  const rows = [...scored, { ...pooled, file: POOLED }];
  const paragraphs = [
    heading(card, scored),
    overlapTable(rows, pooled),
    formatTable([['length of overlap', 'count', 'time', 'recall', 'found'], ...pooled.recallByLength.map(lengthRow)]),
    pooled.speakers && speakerTable(rows, pooled.speakers),
    fitted ? fitTable(fitted) : !Number.isNaN(pooled.bestF1) && [bestF1Line(pooled)],
  ];
  return paragraphs.flatMap((lines) => (lines ? `${lines.join('\n')}\n` : [])).join('\n');
}

/** Label files are found unasked, and any label may be a speaker, so the reader is told what was used. */
function heading({ method, threshold }: Scorecard, scored: readonly ScoredRecording[]): string[] {
  const listing = (lead: string, names: readonly string[], limit?: number) =>
    names.length > 0 ? [`${lead} ${someNames([...new Set(names)], limit)}`] : [];
  return [
    `${method}${threshold === undefined ? '' : ` at threshold ${threshold}`}`,
    ...listing(
      'against',
      scored.map(({ reference }) => reference),
    ),
    ...listing(
      'with the speakers',
      scored.flatMap(({ referenceNames }) => referenceNames),
      MAX_NAMES_SHOWN,
    ),
    ...listing(
      'inside',
      scored.flatMap(({ uem }) => uem ?? []),
    ),
  ].map(printable);
}

type Row = Figures & { file: string };

function overlapTable(rows: readonly Row[], pooled: Metrics): string[] {
  const titles = { ...SHARES, ...(!Number.isNaN(pooled.ap) && RANKINGS) };
  return formatTable([
    ['file', 'scored', 'overlap', ...Object.values(titles)],
    ...rows.map((row) => [
      printable(row.file),
      inSeconds(row.scoredSeconds),
      inSeconds(row.referenceSeconds),
      ...keysOf(titles).map((key) => formatPercent(row[key])),
    ]),
  ]);
}

function lengthRow({ from, to, count, seconds, recall, found }: LengthRecall): string[] {
  const range = from === 0 ? `under ${to} s` : to === Infinity ? `${from} s or more` : `${from} to ${to} s`;
  return [range, String(count), inSeconds(seconds), formatPercent(recall), formatPercent(found)];
}

const bestF1Line = ({ bestF1, bestThreshold }: Metrics): string =>
  `The best F1 of the frame scores is ${formatPercent(bestF1)}, at threshold ${Number(bestThreshold.toPrecision(3))}.`;

function speakerTable(rows: readonly Row[], pooled: DiarizationMetrics): string[] {
  const cellsOf = (file: string, metrics: DiarizationMetrics) => [
    printable(file),
    `${metrics.detectedSpeakers} for ${metrics.referenceSpeakers}`,
    ...keysOf(SPEAKER_SHARES).map((key) => formatPercent(metrics[key])),
  ];
  const { countAccuracy, singleSpeakerConfusion, foundSeconds, unguessedSeconds, unguessedPairAccuracy } = pooled;
  return [
    ...formatTable([
      ['who speaks', 'people', ...Object.values(SPEAKER_SHARES)],
      ...rows.flatMap(({ file, speakers }) => (speakers ? [cellsOf(file, speakers)] : [])),
    ]),
    `The count is right in ${formatPercent(countAccuracy)} of the recordings. ${formatPercent(singleSpeakerConfusion)} of one person's speech is given to another.`,
    `Pair, direction and type are right in these shares of the ${inSeconds(foundSeconds)} of overlap that was found.`,
    ...(unguessedSeconds < foundSeconds
      ? [
          `In the ${inSeconds(unguessedSeconds)} of it with no guessed name, the pair is right in ${formatPercent(unguessedPairAccuracy)}.`,
        ]
      : []),
  ];
}

function fitTable(fitted: Record<ThresholdGoal, FittedThreshold>): string[] {
  const cellsOf = (figures?: ThresholdFigures) =>
    figures ? keysOf(FIT_SHARES).map((key) => formatPercent(figures[key])) : [];
  const [first, ...titles] = Object.values(FIT_SHARES);
  const isHeldOut = fitted.amount.heldOut !== undefined;
  return [
    ...formatTable([
      ['fitted for', 'threshold', first, ...titles, ...(isHeldOut ? [`held out: ${first}`, ...titles] : [])],
      ...Object.entries(fitted).map(([goal, fit]) => [
        goal,
        fit.threshold.toFixed(2),
        ...cellsOf(fit),
        ...cellsOf(fit.heldOut),
      ]),
    ]),
    `To flag as much overlap as these labels hold, use --threshold ${fitted.amount.threshold}.`,
    isHeldOut
      ? 'Held out, each recording is scored at the threshold that was fitted to the others.'
      : `These figures flatter the fit: holding recordings out takes ${MIN_HELD_OUT_RECORDINGS} or more with overlap.`,
  ];
}

function writeSpreadsheet({ files, pooled, fitted }: Scorecard): string {
  const basic = [...SECONDS, ...keysOf(SHARES), 'falsePositiveRate', ...keysOf(RANKINGS), 'bestF1', 'bestThreshold'];
  const byLength = ({ recallByLength }: Metrics) =>
    Object.fromEntries(recallByLength.map(({ from, recall }) => [`recallFrom${from * 1000}ms`, recall]));
  const ofSpeakers = ({ speakers }: Figures) =>
    Object.fromEntries(Object.entries(speakers ?? {}).map(([key, value]) => [`speakers.${key}`, value]));
  const cellsOf = (row: Row & Partial<ScoredRecording>) => ({
    ...row,
    ...byLength(row),
    ...ofSpeakers(row),
    referenceNames: row.referenceNames?.join(' + '),
  });
  const columns = [
    ...['file', ...basic, ...Object.keys(byLength(pooled)), 'error', 'referenceNames'],
    ...Object.keys(ofSpeakers(pooled)),
    ...(fitted ? ['threshold', 'amount'] : []),
  ];
  const rows: object[] = [
    ...files.map((file) => (isScored(file) ? cellsOf(file) : file)),
    cellsOf({ ...pooled, file: POOLED }),
    ...Object.entries(fitted ?? {}).flatMap(([goal, fit]) => [
      { ...fit, file: `(fitted for ${goal})` },
      ...(fit.heldOut ? [{ ...fit.heldOut, file: `(fitted for ${goal}, held out)` }] : []),
    ]),
  ];
  return writeCsv([columns, ...rows.map((row) => columns.map((key) => tidy((row as Record<string, Cell>)[key])))]);
}

export const SCORECARD_FORMATS = {
  text: writeText,
  json: (card) => `${JSON.stringify(card, (_, value) => tidy(value))}\n`,
  csv: writeSpreadsheet,
} satisfies Record<string, (card: Scorecard) => string>;

export type ScorecardFormat = keyof typeof SCORECARD_FORMATS;

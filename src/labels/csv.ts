import { roundScore } from '../timeline/segments.ts';
import { lengthOf, roundTime } from '../timeline/spans.ts';
import { OVERLAP_TYPES, type OverlapResult } from '../timeline/types.ts';
import { type OutputFormat, warningOf } from './format.ts';
import { type Person, peopleOf } from './people.ts';
import { type Region, regionsOf } from './regions.ts';

export type Cell = string | number | boolean | null | undefined;

/** RFC 4180 rows, safe to open in a spreadsheet. A missing value or NaN gives an empty cell. */
export const writeCsv = (rows: readonly (readonly Cell[])[]): string =>
  rows.map((row) => `${row.map(writeCell).join(',')}\n`).join('');

function writeCell(cell: Cell): string {
  if (typeof cell !== 'string') return Number.isNaN(cell) ? '' : String(cell ?? '');
  const text = notFormula(cell);
  return /[",;\t\r\n]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** An apostrophe keeps a spreadsheet from running a cell. One that is there gets a second, so =a and '=a still differ. */
export const notFormula = (cell: string): string => (/^'*(\s*[=+\-@＝＋－＠]|[\t\r])/.test(cell) ? `'${cell}` : cell);

/** A format whose rows are given as cells by column name. Columns are only ever added at the end. */
function spreadsheet(title: string, columns: readonly string[]) {
  const rowsOf = (rows: readonly Record<string, Cell>[]) => writeCsv(rows.map((row) => columns.map((key) => row[key])));
  return { rowsOf, format: { title, mediaType: 'text/csv', shareable: true, header: writeCsv([columns]) } };
}

const SEGMENTS = spreadsheet('CSV, a row per segment', [
  ...['file', 'start', 'end', 'duration', 'kind', 'score', 'speakers'],
  ...['type', 'cameIn', 'guessed', 'warning'],
]);

const regionRow = ({ over, ...region }: Region, file: string, warning?: string) => ({
  ...region,
  file,
  warning,
  duration: roundTime(lengthOf(region)),
  speakers: region.speakers?.join(' + '),
  cameIn: region.speakers?.slice(1).join(' + '),
  guessed: region.guessed?.join(' + '),
});

export const csv: OutputFormat = {
  ...SEGMENTS.format,
  extension: '.csv',
  write: (result, { regions } = {}) =>
    SEGMENTS.rowsOf(regionsOf(result, regions).map((region) => regionRow(region, result.file, warningOf(result)))),
  writeSegment: (segment, { file }) => SEGMENTS.rowsOf([regionRow({ ...segment, kind: 'overlap' }, file)]),
};

const RECORDINGS = spreadsheet('CSV, a row per recording', [
  ...[
    'file',
    'duration',
    'speechSeconds',
    'overlapSeconds',
    'overlapShare',
    'segments',
    'verdict',
    'truncated',
    'error',
  ],
  ...['silenceSeconds', 'channels', 'tracks', 'warning'],
]);

function recordingRow(result: OverlapResult) {
  const { file, duration, start = 0, speechSeconds, overlapSeconds, overlapShare, verdict, channels, tracks } = result;
  const used = tracks?.filter(({ used }) => used).map(({ track }) => track);
  return {
    ...{ file, duration, speechSeconds, overlapSeconds, overlapShare, verdict, channels },
    segments: result.segments.length,
    truncated: result.truncated ?? false,
    silenceSeconds: roundTime(Math.max(0, duration - start - speechSeconds)),
    tracks: tracks && `${used?.join(' + ')} of ${tracks.length}`,
    warning: warningOf(result),
  };
}

export const summary: OutputFormat = {
  ...RECORDINGS.format,
  extension: '.csv',
  write: (result) => RECORDINGS.rowsOf([recordingRow(result)]),
  writeFailure: ({ file, error }) => RECORDINGS.rowsOf([{ file, error }]),
};

/** Such as `overlapsBegun`, `overlapsBegunSeconds` and `attemptsSuffered`. */
const AMOUNTS = [undefined, ...OVERLAP_TYPES].flatMap((type) =>
  (['begun', 'suffered'] as const).flatMap((side) =>
    (['count', 'seconds'] as const).map((unit) => ({
      column: `${type ?? 'overlap'}s${side === 'begun' ? 'Begun' : 'Suffered'}${unit === 'count' ? '' : 'Seconds'}`,
      of: (person: Person) => (type ? person[side].types[type] : person[side])[unit],
    })),
  ),
);

const PEOPLE = spreadsheet('CSV, a row per person', [
  ...['file', 'speaker', 'talkSeconds', 'talkShare', 'turns'],
  ...AMOUNTS.map(({ column }) => column),
  ...['warning', 'error'],
]);

const personRow = ({ begun, suffered, ...figures }: Person) => ({
  ...figures,
  talkShare: roundScore(figures.talkShare),
});

export const speakers: OutputFormat = {
  ...PEOPLE.format,
  extension: '.speakers.csv',
  needsSpeakers: true,
  write(result, { channelNames } = {}) {
    const recording = { file: result.file, warning: warningOf(result) };
    const rows = peopleOf(result, result.channels === 'separate' ? namesInUse(result, channelNames) : []).map(
      (person) => ({
        ...recording,
        ...personRow(person),
        ...Object.fromEntries(AMOUNTS.map(({ column, of }) => [column, of(person)])),
      }),
    );
    // A recording in which nobody speaks is listed too.
    return PEOPLE.rowsOf(rows.length > 0 ? rows : [recording]);
  },
  writeFailure: ({ file, error }) => PEOPLE.rowsOf([{ file, error }]),
};

/** A diarization may have put other names in the place of the channels'. */
const namesInUse = ({ turns = [] }: OverlapResult, names: readonly string[] = []): readonly string[] =>
  turns.every(({ speaker }) => names.includes(speaker)) ? names : [];

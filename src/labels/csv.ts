import { lengthOf, roundTime } from '../timeline/spans.ts';
import type { OutputFormat } from './format.ts';
import { regionsOf } from './regions.ts';

export type Cell = string | number | boolean | null | undefined;

/** RFC 4180 rows, safe to open in a spreadsheet. A missing value or NaN gives an empty cell. */
export const writeCsv = (rows: readonly (readonly Cell[])[]): string =>
  rows.map((row) => `${row.map(writeCell).join(',')}\n`).join('');

function writeCell(cell: Cell): string {
  if (typeof cell !== 'string') return Number.isNaN(cell) ? '' : String(cell ?? '');
  // An apostrophe keeps a spreadsheet from running the cell as a formula. One that is there already gets a second,
  // so that =a and '=a stay different.
  const text = /^'*(\s*[=+\-@＝＋－＠]|[\t\r])/.test(cell) ? `'${cell}` : cell;
  return /[",;\t\r\n]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

const SPREADSHEET = { extension: '.csv', mediaType: 'text/csv', shareable: true };

export const csv: OutputFormat = {
  ...SPREADSHEET,
  title: 'CSV, a row a segment',
  header: writeCsv([['file', 'start', 'end', 'duration', 'kind', 'score', 'speakers']]),
  write: (result, { regions } = {}) =>
    writeCsv(
      regionsOf(result, regions).map((region) => [
        result.file,
        region.start,
        region.end,
        roundTime(lengthOf(region)),
        region.kind,
        region.score,
        region.speakers?.join(' + '),
      ]),
    ),
};

const FIGURES = ['duration', 'speechSeconds', 'overlapSeconds', 'overlapShare'] as const;

export const summary: OutputFormat = {
  ...SPREADSHEET,
  title: 'CSV, a row a recording',
  header: writeCsv([['file', ...FIGURES, 'segments', 'verdict', 'truncated', 'error']]),
  write: (result) =>
    writeCsv([
      [
        result.file,
        ...FIGURES.map((name) => result[name]),
        result.segments.length,
        result.verdict,
        result.truncated ?? false,
        '',
      ],
    ]),
  writeFailure: ({ file, error }) => writeCsv([[file, ...FIGURES.map(() => ''), '', '', '', error]]),
};

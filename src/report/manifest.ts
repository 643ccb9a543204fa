import { CsvError, parse } from '#csv-parse';
import { InputError } from '../errors.ts';

const SEPARATORS = [',', ';', '\t', '|'];
/** How far down the header may stand, below a title and notes. */
const MAX_HEADER_LINE = 100;

export interface ManifestRow {
  readonly line: number;
  readonly file: string;
  /** A cell for each of the manifest's `columns`. */
  readonly cells: readonly string[];
}

/** A table with one row per recording. */
export interface Manifest {
  /** Its path, which errors name and which the rows' paths may be relative to. */
  readonly name: string;
  readonly columns: readonly string[];
  readonly rows: readonly ManifestRow[];
}

interface Row {
  line: number;
  cells: string[];
}

/** Makes text equal that differs only in letter case, spacing, width or how its accents are encoded. */
export const fold = (text: string): string => text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ');

const isFileColumn = (name: string): boolean => fold(name) === 'file';

/** The columns that recordings can be grouped by. */
export const groupColumns = ({ columns }: Manifest): string[] => columns.filter((name) => name && !isFileColumn(name));

/** Reads CSV with a `file` column, as spreadsheets save it. */
export function parseManifest(text: string, name = 'manifest'): Manifest {
  const lines = text.split(/\r\n?|\n/);
  const header = findHeader(lines);
  if (!header) throw new InputError(name, 'no column is named "file"; a manifest is CSV with such a column');
  const [{ cells: columns }, ...body] = parseBody(lines, header, name);
  const fileIndex = columns.findIndex(isFileColumn);
  const rows = body
    .filter(({ cells }) => cells.some(Boolean) && fold(cells.join()) !== fold(columns.join()))
    .map(({ line, cells }) => {
      if (cells.slice(columns.length).some(Boolean)) {
        const hint = `put quotes around a cell that holds ${JSON.stringify(header.separator)}`;
        throw new InputError(name, `line ${line}: more cells than columns; ${hint}`);
      }
      return { line, file: cells[fileIndex] ?? '', cells: columns.map((_, index) => cells[index] ?? '') };
    });
  return { name, columns, rows };
}

/** The first line with a `file` cell beside others, and the separator that splits it into the most. */
function findHeader(lines: string[]): { index: number; separator: string } | undefined {
  const candidates = lines.slice(0, MAX_HEADER_LINE).flatMap((line, index) =>
    SEPARATORS.map((separator) => ({ index, separator, cells: parseLine(line, separator).filter(Boolean) }))
      .filter(({ cells }) => cells.some(isFileColumn))
      .sort((a, b) => b.cells.length - a.cells.length),
  );
  return candidates.find(({ cells }) => cells.length > 1) ?? candidates[0];
}

function parseLine(line: string, separator: string): string[] {
  try {
    return parseRows(line, separator)[0]?.cells ?? [];
  } catch {
    return [];
  }
}

function parseBody(lines: string[], { index, separator }: { index: number; separator: string }, name: string): Row[] {
  try {
    return parseRows('\n'.repeat(index) + lines.slice(index).join('\n'), separator);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new InputError(name, `a quotation mark is out of place, on line ${error.lines} or above`, { cause: error });
  }
}

function parseRows(text: string, delimiter: string): Row[] {
  const rows: Row[] = [];
  parse(text, {
    delimiter,
    bom: true,
    trim: true,
    comment: '# ',
    comment_no_infix: true,
    relax_quotes: true,
    relax_column_count: true,
    skip_empty_lines: true,
    on_record: (cells: string[], { lines }) => void rows.push({ line: lines, cells: cells.map((cell) => cell.trim()) }),
  });
  return rows;
}

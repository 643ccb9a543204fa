// Manifests of one file: JSON Lines, or CSV with a header.
import { CsvError, parse } from 'csv-parse/sync';
import { InputError } from '../../errors.ts';
import { parseJson } from '../../stored-file.ts';
import { mayNameAudio, namesAudio, readRecord } from './records.ts';
import { type Line, type PathFinder, type Row, RowError, readLines, readRow, textOf } from './rows.ts';

const SEPARATORS = [',', ';', '\t', '|'];
/** How far down the first row or the header may stand, and how many lines a quoted cell may take. */
const MAX_LINES = 100;

export interface Table {
  readonly kind: 'json' | 'csv';
  readonly rows: AsyncIterable<Row>;
}

/** The first lines tell the kind. */
export async function openTable(path: string, paths: PathFinder): Promise<Table> {
  const lines = new Lines(readLines(path));
  const opening = await lines.peek(MAX_LINES);
  const texts = opening.map(textOf);
  if (/^\[\s*(\{|$)/.test(texts.find(Boolean) ?? '')) {
    throw new InputError(path, 'this is one JSON array; a manifest has a row of JSON on each line');
  }
  // A title above the header may be a word such as "Audio", so that stands for a header only if nothing else does.
  const headerTests = [
    (columns: string[]) => columns.some(namesAudio),
    (columns: string[]) => columns.length > 1 && columns.some(mayNameAudio),
    (columns: string[]) => columns.some(mayNameAudio),
  ];
  for (const isHeader of headerTests) {
    for (const [index, text] of texts.entries()) {
      if (text.startsWith('{') && parseJson(text)) return { kind: 'json', rows: jsonRows(lines, paths) };
      for (const separator of SEPARATORS) {
        const cells = cellsOf(text, separator, true);
        const columns = Array.isArray(cells) ? cells.map((cell) => cell.trim().toLowerCase()) : [];
        const isSplit = columns.length > 1 || !SEPARATORS.some((other) => text.includes(other));
        if (isSplit && isHeader(columns))
          return { kind: 'csv', rows: csvRows(lines, index, columns, separator, paths) };
      }
    }
  }
  throw new InputError(
    path,
    'not a manifest: expected a row of JSON on each line, or CSV with a path or file_name column',
  );
}

/** Lines that can be looked at before they are taken. */
class Lines {
  readonly #source: AsyncIterator<Line>;
  readonly #ahead: Line[] = [];

  constructor(source: AsyncIterator<Line>) {
    this.#source = source;
  }

  async peek(count: number): Promise<Line[]> {
    while (this.#ahead.length < count) {
      const { done, value } = await this.#source.next();
      if (done) break;
      this.#ahead.push(value);
    }
    return this.#ahead.slice(0, count);
  }

  /** The next lines as one, or nothing at the end. */
  async take(count = 1): Promise<Line | undefined> {
    const lines = await this.peek(count);
    this.#ahead.splice(0, count);
    return lines[0] && { number: lines[0].number, bytes: lines.map(({ bytes }) => bytes).join('') };
  }
}

async function* jsonRows(lines: Lines, paths: PathFinder): AsyncGenerator<Row> {
  for (let line = await lines.take(); line; line = await lines.take()) {
    const text = textOf(line);
    if (line.number === 0) yield line;
    if (text === '') continue;
    yield readRow(line, () => {
      const value = parseJson(withoutPythonNumbers(text));
      if (value === undefined) throw new RowError('not one whole row of JSON');
      return readRecord(value, paths);
    });
  }
}

/** Python writes and reads NaN and Infinity, which JSON does not have. */
const withoutPythonNumbers = (text: string): string =>
  /NaN|Infinity/.test(text)
    ? text.replace(/("(?:[^"\\]|\\.)*")|NaN|-?Infinity/g, (_, string) => string ?? 'null')
    : text;

async function* csvRows(
  lines: Lines,
  headerIndex: number,
  columns: readonly string[],
  separator: string,
  paths: PathFinder,
): AsyncGenerator<Row> {
  yield (await lines.take(headerIndex + 1)) as Line;
  for (let line = await lines.take(); line; line = await lines.take()) {
    const decode = (bytes: string) => Buffer.from(bytes, 'latin1').toString();
    let cells = cellsOf(decode(line.bytes), separator, true);
    // A quoted cell may run on. If it never closes properly, only its first line is at fault.
    for (let count = 1; cells === 'open' && count < MAX_LINES; count++) {
      const more = await lines.peek(count);
      const bytes: string = line.bytes + more.map((next) => next.bytes).join('');
      cells = more.length < count ? 'faulty' : cellsOf(decode(bytes), separator, false);
      if (!Array.isArray(cells)) continue;
      await lines.take(count);
      line = { ...line, bytes };
    }
    if (Array.isArray(cells) && cells.every((cell) => cell.trim() === '')) continue;
    yield readRow(line, () => {
      if (!Array.isArray(cells)) throw new RowError('a quotation mark is not closed');
      if (cells.slice(columns.length).some((cell) => cell.trim() !== '')) {
        throw new RowError(`more cells than columns; put quotes around a cell that holds ${JSON.stringify(separator)}`);
      }
      return readRecord(Object.fromEntries(columns.map((name, index) => [name, cells[index] ?? ''])), paths);
    });
  }
}

/** With `relaxed`, a quotation mark inside a cell is text, as it is to pandas. */
function cellsOf(text: string, delimiter: string, relaxed: boolean): string[] | 'open' | 'faulty' {
  if (!text.includes('"')) return text.replace(/[\r\n]+$/, '').split(delimiter);
  try {
    return parse(text, { delimiter, relax_quotes: relaxed, relax_column_count: true, ltrim: delimiter !== '\t' })[0];
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    return error.code === 'CSV_QUOTE_NOT_CLOSED' ? 'open' : 'faulty';
  }
}

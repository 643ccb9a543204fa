// What the line-based label formats share.
import { InputError } from '../errors.ts';
import type { Span } from '../timeline/types.ts';

/** Over a year: a larger time is not in seconds. */
const MAX_SECONDS = 1e8;

/** A line with a number such as 4.75 among its fields is a damaged entry, not a title. */
const HOLDS_TIME = /(^|[\s;])\p{Nd}+[.,．]\p{Nd}+([\s;]|$)/u;

/** A spreadsheet's #N/A or #REF! is no comment. */
const COMMENT_OR_EMPTY = /^(;;|#(?!N\/A|[A-Z/0]+[!?])|[\s,;]*$)/;

/** Takes a decimal point or comma. Anything else gives NaN. */
export const parseDecimal = (text = ''): number =>
  /^[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?$/i.test(text) ? Number(text.replace(',', '.')) : Number.NaN;

export const isDecimal = (text?: string): boolean => !Number.isNaN(parseDecimal(text));

/** A fault in one line. `parseLines` adds the file and the line's number. */
export class LineError extends Error {}

/** Rounds to the microsecond, so that 0.1 + 0.2 does not overlap a turn that starts at 0.3. */
export function checkedSpan(start: number, end: number): Span {
  if (start < 0) throw new LineError(`the start, ${start}, is negative`);
  if (end < start) throw new LineError('the end comes before the start');
  if (!(end <= MAX_SECONDS)) throw new LineError(`${end} is too large to be a time in seconds`);
  return { start: Math.round(start * 1e6) / 1e6, end: Math.round(end * 1e6) / 1e6 };
}

export interface LineFormat<Entry> {
  /** What a line should hold, for errors. */
  expected: string;
  /** Lines that are valid but of no use here. */
  ignored?: RegExp;
  /** Undefined for a line that does not look like an entry at all. */
  parse(line: string): Entry | undefined;
}

/** Passes over empty rows, comments, and a title or column names above the first entry. Other stray lines are errors. */
export function parseLines<Entry>(text: string, file: string, format: LineFormat<Entry>): Entry[] {
  const entries: Entry[] = [];
  const fault = (index: number, reason: string) => new InputError(file, `line ${index + 1}: ${reason}`);
  let firstTitle: number | undefined;
  for (const [index, untrimmed] of text.split(/\r\n?|\n/).entries()) {
    const line = untrimmed.trim();
    if (COMMENT_OR_EMPTY.test(line) || format.ignored?.test(line)) continue;
    try {
      const entry = format.parse(line);
      if (entry !== undefined) entries.push(entry);
      else if (entries.length === 0 && !HOLDS_TIME.test(line)) firstTitle ??= index;
      else throw new LineError(`expected ${format.expected}`);
    } catch (error) {
      throw error instanceof LineError ? fault(index, error.message) : error;
    }
  }
  if (entries.length === 0 && firstTitle !== undefined) throw fault(firstTitle, `expected ${format.expected}`);
  return entries;
}

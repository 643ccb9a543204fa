// What the readers of text share.
import { InputError } from '../errors.ts';
import type { Span } from '../timeline/types.ts';

const LINE_END = /\r\n?|\n/;

export const NOT_UNICODE = 'not UTF-8, nor UTF-16 with a byte-order mark; save the file as UTF-8';

export const HAS_NUL = 'holds a NUL byte, as UTF-16 without a byte-order mark does; save the file as UTF-8';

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

/** The fields of a line of RTTM or UEM, up to a comment. */
export const nistFields = (line: string): string[] => line.split(/\s;/, 1)[0].trimEnd().split(/\s+/);

/** A fault in one line. `parseLines` adds the file and the line's number. */
export class LineError extends Error {}

/**
 * Rounds to the microsecond, so that 0.1 + 0.2 does not overlap a turn that starts at 0.3. Time before the recording's
 * start, as a shifted label track has it, is cut off.
 */
export function checkedSpan(start: number, end: number): Span {
  if (end < start) throw new LineError('the end comes before the start');
  if (!(end <= MAX_SECONDS)) throw new LineError(`${end} is too large to be a time in seconds`);
  const tidy = (time: number) => Math.max(0, Math.round(time * 1e6) / 1e6);
  return { start: tidy(start), end: tidy(end) };
}

/** Letters that were lost in decoding could make two names into one. Where only other text lost any, no harm is done. */
export function checkNames(names: Iterable<string>, text: string, file: string): void {
  const lost = text.indexOf('\ufffd');
  if (lost < 0 || ![...names].some((name) => name.includes('\ufffd'))) return;
  throw new InputError(file, `line ${lineAt(text, lost)}: ${NOT_UNICODE}`);
}

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split(LINE_END).length;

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
  for (const [index, untrimmed] of text.split(LINE_END).entries()) {
    const line = untrimmed.trim();
    if (line.includes('\0')) throw fault(index, HAS_NUL);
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

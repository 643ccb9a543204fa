// What every kind of manifest is read as: rows that keep their bytes, and say which audio they stand for.
import { createReadStream, existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { InputError, messageOf } from '../../errors.ts';
import { explainSystemError } from '../../system-errors.ts';
import type { Span } from '../../timeline/types.ts';
import type { Source } from '../find/recordings.ts';

const MAX_LINE_MEGABYTES = 64;
const LINES = /[^\r\n]*(\r\n?|\n)|[^\r\n]+/g;
const BYTE_ORDER_MARK = '\xef\xbb\xbf';

export interface Line {
  /** From 1. */
  readonly number: number;
  /** With the line's end, and a character for each byte, so that it can be written back exactly. */
  readonly bytes: string;
}

/** A stretch of a recording. Its `end` is infinite if it runs to the recording's. */
export interface Excerpt extends Span {
  readonly source: Source;
  /** Where it begins in its mix, in seconds. */
  readonly at?: number;
}

export interface Row extends Line {
  readonly id?: string;
  /** The row's audio, which is as a rule one mix of one excerpt. A header has none, and is always kept. */
  readonly mixes?: readonly (readonly Excerpt[])[];
  /** Why the row cannot be judged. */
  readonly error?: string;
}

/** A fault that costs only its own row. */
export class RowError extends Error {}

export function readRow(line: Line, read: () => Pick<Row, 'id' | 'mixes'>): Row {
  try {
    return { ...line, ...read() };
  } catch (error) {
    if (!(error instanceof RowError)) throw error;
    return { ...line, error: error.message };
  }
}

export const textOf = ({ bytes }: Line): string => Buffer.from(bytes, 'latin1').toString().trim();

/** Seconds, as a number or as text. */
export function secondsOf(name: string, value: unknown, absent?: number): number {
  const seconds =
    typeof value === 'string' && value.trim() !== '' ? Number(value) : ((value === '' ? null : value) ?? absent);
  if (typeof seconds === 'number' && seconds >= 0) return seconds;
  throw new RowError(`${name} must be a number of seconds, 0 or more, not ${JSON.stringify(value) ?? 'nothing'}`);
}

/** Finds the files that a manifest names, and remembers the last, which the next row often names again. */
export class PathFinder {
  readonly #folder: string;
  #last = { written: '', path: '' };
  /** Whether a path has been found that leads somewhere only from the manifest's folder. */
  dependsOnFolder = false;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** From the working folder, and then from the manifest's, or the other way round with `besideFirst`. */
  find(written: unknown, besideFirst = false): string {
    if (typeof written !== 'string' || written.trim() === '')
      throw new RowError('the path of the recording is missing');
    if (written === this.#last.written) return this.#last.path;
    const own = written.trim().replace(/^~(?=\/)/, homedir);
    const beside = join(this.#folder, own.replaceAll('\\', '/'));
    const candidates = isAbsolute(own) ? [] : besideFirst ? [beside, own] : [own, beside];
    const path = candidates.find((candidate) => existsSync(candidate)) ?? candidates[0] ?? own;
    this.dependsOnFolder ||= path === beside && path !== own;
    this.#last = { written, path };
    return path;
  }
}

/** Commands that only decode one file, as most recipes have them. sph2pipe counts channels from 1. */
const DECODER =
  /^(?:\S*\/)?(?:flac(?: +-[cds]+)+|sph2pipe(?: +(?:-f +\w+|-p|-c +(?<channel>[12])))*) +(?<file>[^\s;|&<>$`'"-][^\s;|&<>$`'"]*)$/;

/** No command is ever run. The file that a plain decoder is given is read directly. */
export function sourceOfCommand(command: string, paths: PathFinder): Source {
  const { file, channel } = DECODER.exec(command.trim())?.groups ?? {};
  if (!file) throw new RowError('the audio comes from a command, which is never run; name a file in its place');
  return { path: paths.find(file), channel: channel ? Number(channel) - 1 : undefined };
}

export const isGzipped = (path: string): boolean => /\.gz$/i.test(path);

/** The lines of a file that may be gzipped. A byte-order mark comes first by itself, as line 0. */
export async function* readLines(path: string): AsyncGenerator<Line> {
  let number = 0;
  let rest: string | undefined;
  try {
    const file = createReadStream(path);
    for await (const block of isGzipped(path) ? pipeline(file, createGunzip(), () => {}) : file) {
      let text: string = block.toString('latin1');
      if (rest === undefined) {
        if (text.slice(0, 16).includes('\0')) throw new InputError(path, 'not text in UTF-8, which a manifest must be');
        if (text.startsWith(BYTE_ORDER_MARK)) yield { number, bytes: BYTE_ORDER_MARK };
        text = text.slice(text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length : 0);
        rest = '';
      }
      if (rest.length > MAX_LINE_MEGABYTES * 2 ** 20) {
        throw new InputError(path, `line ${number + 1}: longer than the limit of ${MAX_LINE_MEGABYTES} MB`);
      }
      if (!/[\r\n]/.test(text)) {
        rest += text;
        continue;
      }
      // The last line waits for the next block, which may hold the second half of its end.
      const lines: string[] = (rest + text).match(LINES) ?? [];
      rest = lines.pop() ?? '';
      for (const bytes of lines) yield { number: ++number, bytes };
    }
  } catch (error) {
    if (/^Z_/.test((error as NodeJS.ErrnoException).code ?? ''))
      throw new InputError(path, `faulty gzip: ${messageOf(error)}`);
    throw explainSystemError(path, error);
  }
  for (const bytes of rest?.match(LINES) ?? []) yield { number: ++number, bytes };
}

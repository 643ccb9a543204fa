import { createHash } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import packageJson from '../../package.json' with { type: 'json' };
import { InputError } from '../errors.ts';
import { parseJson } from '../stored-file.ts';
import { withFile } from '../system-errors.ts';
import { statsOf } from './find/inputs.ts';
import { filesOf, type Source, sideFilesOf } from './find/recordings.ts';
import { Drafts } from './publish/drafts.ts';
import type { DetectionSettings } from './task.ts';

const HEADER = 'overtalk journal 1';
const NEWLINE = 0x0a;

/**
 * The finished work of a run, appended as it arrives, a line each: a key, a tab and JSON. A line that a crash cut short
 * counts as absent. Only the lines' places are held in memory.
 */
export class Journal<Entry> {
  readonly #path: string;
  readonly #settings: string;
  readonly #lock: Drafts;
  readonly #descriptor: number;
  /** By the first bits of the key, or the next free number after them. Small integers take a fifth of the room of keys. */
  readonly #positions = new Map<number, number>();
  #size: number;
  #opening = `${HEADER}\n`;

  /** An entry counts only while its recording, `settings` and the files that those name are unchanged. */
  constructor(path: string, settings: DetectionSettings) {
    this.#path = path;
    this.#settings = JSON.stringify([packageJson.version, settings, sideFilesOf(settings).map(stampOf)]);
    this.#lock = new Drafts(path);
    try {
      this.#descriptor = withFile(path, () => openSync(path, 'a+'));
      this.#size = fstatSync(this.#descriptor).size;
      let end = 0;
      for (const line of linesOf(this.#descriptor)) {
        if (end === 0 && String(line) !== HEADER) throw new InputError(path, 'not a journal; move it out of the way');
        if (end > 0) this.#positions.set(this.#find(keyIn(line)).slot, end);
        end += line.length + 1;
      }
      // Windows cannot truncate a file that is open for appending, so a line that was cut short is ended instead.
      if (this.#size > 0) this.#opening = end > this.#size ? '\n' : '';
    } catch (error) {
      this.#lock.close();
      throw error;
    }
  }

  /** Take it before the work, in case the recording changes meanwhile. `more` is whatever else decides the entry. */
  keyOf(source: Source, more?: unknown): string {
    const facts = JSON.stringify([this.#settings, filesOf(source).map(stampOf), source.channel, more]);
    return createHash('sha256').update(facts).digest('hex').slice(0, 32);
  }

  get(key: string): Entry | undefined {
    const { line } = this.#find(key);
    return line && entryIn(line);
  }

  add(key: string, entry: Entry): void {
    const text = `${this.#opening}${key}\t${JSON.stringify(entry)}\n`;
    withFile(this.#path, () => writeFileSync(this.#descriptor, text));
    this.#positions.set(this.#find(key).slot, this.#size + this.#opening.length);
    this.#size += Buffer.byteLength(text);
    this.#opening = '';
  }

  /** A journal with nothing in it is not kept. */
  close({ keep }: { keep: boolean }): void {
    closeSync(this.#descriptor);
    if (!keep || this.#size === 0) rmSync(this.#path, { force: true });
    this.#lock.close();
  }

  #find(key: string): { slot: number; line?: Buffer } {
    for (let slot = Number.parseInt(key.slice(0, 7), 16) || 0; ; slot++) {
      const position = this.#positions.get(slot);
      if (position === undefined) return { slot };
      const [line] = linesOf(this.#descriptor, position, 1024);
      if (keyIn(line) === key) return { slot, line };
    }
  }
}

/** Every entry of a journal, whatever its key. Another run may be writing it. */
export function* readJournal<Entry>(path: string): Generator<Entry> {
  const descriptor = withFile(path, () => openSync(path, 'r'));
  try {
    for (const line of linesOf(descriptor)) {
      const entry = entryIn<Entry>(line);
      if (entry) yield entry;
    }
  } finally {
    closeSync(descriptor);
  }
}

const keyIn = (line: Buffer): string => line.toString('latin1', 0, line.indexOf('\t'));
const entryIn = <Entry>(line: Buffer) => parseJson(line.toString('utf8', line.indexOf('\t') + 1)) as Entry | undefined;

function* linesOf(descriptor: number, position = 0, blockBytes = 2 ** 16): Generator<Buffer> {
  for (let length = blockBytes; ; ) {
    const space = Buffer.allocUnsafe(length);
    const block = space.subarray(0, readSync(descriptor, space, 0, length, position));
    let start = 0;
    for (let end = block.indexOf(NEWLINE); end >= 0; end = block.indexOf(NEWLINE, start)) {
      yield block.subarray(start, end);
      start = end + 1;
    }
    if (block.length < length) {
      if (start < block.length) yield block.subarray(start);
      return;
    }
    position += start;
    length = start > 0 ? blockBytes : 4 * length;
  }
}

function stampOf(path: string): string {
  const stats = statsOf(path);
  return `${resolve(path)} ${stats?.size} ${stats?.mtimeMs}`;
}

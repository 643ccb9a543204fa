import {
  appendFileSync,
  closeSync,
  createReadStream,
  fstatSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readSync,
  rmSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { InputError } from '../errors.ts';
import { parseJson } from '../stored-file.ts';
import { withFile } from '../system-errors.ts';
import type { OverlapResult } from '../timeline/types.ts';

const HEADER = 'overtalk journal 1';

/**
 * The results of a run, appended as they arrive, a line each: a key, a tab and JSON. Only their places are held in
 * memory. A line that a crash cut short is dropped.
 */
export class Journal {
  readonly #path: string;
  readonly #descriptor: number;
  readonly #keys: ReadonlyMap<string, string>;
  readonly #places = new Map<string | undefined, { position: number; length: number }>();
  #isEmpty = true;

  /** `keys` gives, for each recording, a word that changes whenever its result would. */
  static async open(path: string, keys: ReadonlyMap<string, string>): Promise<Journal> {
    const journal = new Journal(path, keys);
    await journal.#index();
    return journal;
  }

  private constructor(path: string, keys: ReadonlyMap<string, string>) {
    this.#path = path;
    this.#keys = keys;
    this.#descriptor = withFile(path, () => {
      mkdirSync(dirname(path), { recursive: true });
      return openSync(path, 'a+');
    });
  }

  /** Whether an earlier run finished this recording. */
  has(file: string): boolean {
    return this.#places.has(this.#keys.get(file));
  }

  read(file: string): OverlapResult {
    const { position, length } = this.#places.get(this.#keys.get(file)) ?? { position: 0, length: 0 };
    const bytes = Buffer.alloc(length);
    readSync(this.#descriptor, bytes, 0, length, position);
    return { ...JSON.parse(bytes.toString()), file };
  }

  add(result: OverlapResult): void {
    const line = `${this.#keys.get(result.file)}\t${JSON.stringify(result)}\n`;
    withFile(this.#path, () => appendFileSync(this.#descriptor, this.#isEmpty ? `${HEADER}\n${line}` : line));
    this.#isEmpty = false;
  }

  /** A journal with nothing in it is not kept. */
  close({ keep }: { keep: boolean }): void {
    closeSync(this.#descriptor);
    if (!keep || this.#isEmpty) rmSync(this.#path, { force: true });
  }

  async #index(): Promise<void> {
    const { size } = fstatSync(this.#descriptor);
    let position = 0;
    // In Latin-1 a character is a byte.
    for await (const line of createInterface({ input: createReadStream(this.#path, 'latin1') })) {
      if (position === 0 && line !== HEADER) throw new InputError(this.#path, 'not a journal; move it out of the way');
      const tab = line.indexOf('\t');
      if (position + line.length >= size || (position > 0 && parseJson(line.slice(tab + 1)) === undefined)) break;
      if (tab > 0)
        this.#places.set(line.slice(0, tab), { position: position + tab + 1, length: line.length - tab - 1 });
      position += line.length + 1;
    }
    ftruncateSync(this.#descriptor, position);
    this.#isEmpty = position === 0;
  }
}

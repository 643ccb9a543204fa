import { existsSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { parse } from 'csv-parse/sync';
import { UsageError } from '../../errors.ts';
import { groupByKey } from '../../groups.ts';
import { type Cell, writeCsv } from '../../labels/csv.ts';
import { writeAtomically } from '../atomic.ts';
import { readTextFile } from '../text-file.ts';

const COLUMNS = ['file', 'source', 'start', 'end', 'duration', 'offset'];
/** The most of a run's time that goes into saving, which rewrites the whole file. */
const SAVING_SHARE = 0.02;

/** A stretch of `source` that was written to `file`, `offset` seconds in. Both paths are absolute. */
export interface ManifestRow {
  readonly file: string;
  readonly source: string;
  /** The remaining columns. */
  readonly cells: readonly Cell[];
}

/** The list of what an output folder holds. Runs add to it, and a recording that is cut again replaces its own rows. */
export class Manifest {
  readonly path: string;
  /** By source, as they were when this run began. */
  readonly earlier: ReadonlyMap<string, readonly ManifestRow[]>;
  readonly #changed = new Map<string, readonly ManifestRow[]>();
  #nextSave = 0;

  constructor(path: string) {
    this.path = path;
    this.earlier = this.#read();
  }

  /** Saves now and then, so that a run that is killed can resume. */
  set(source: string, rows: readonly ManifestRow[]): void {
    this.#changed.set(source, rows);
    if (performance.now() >= this.#nextSave) this.save();
  }

  /** The file is read again first, since another run may have added to it. */
  save(): void {
    if (this.#changed.size === 0) return;
    const began = performance.now();
    const rows = [...new Map([...this.#read(), ...this.#changed]).values()].flat();
    const lines = rows.map(({ file, source, cells }) => [this.#relative(file), this.#relative(source), ...cells]);
    writeAtomically(this.path, writeCsv([COLUMNS, ...lines]));
    this.#changed.clear();
    this.#nextSave = began + (performance.now() - began) / SAVING_SHARE;
  }

  #read(): Map<string, readonly ManifestRow[]> {
    if (!existsSync(this.path)) return new Map();
    const options = { skip_empty_lines: true, relax_column_count: true, relax_quotes: true };
    const text = readTextFile(this.path);
    const [header = [], ...lines] = text.startsWith(COLUMNS.join()) ? parse(text, options) : [];
    if (header.length !== COLUMNS.length) {
      throw new UsageError(`${this.path}: this is not a manifest from cut and would be lost; choose another --out`);
    }
    const folder = dirname(this.path);
    const rows = lines.map(([file, source = '', ...cells]) => ({
      file: resolve(folder, file),
      source: resolve(folder, source),
      cells,
    }));
    return groupByKey(rows.map((row) => [row.source, row]));
  }

  /** With "./" before a name that a spreadsheet could take for a formula, so that it stays a usable path. */
  #relative(path: string): string {
    return relative(dirname(this.path), path)
      .replaceAll(sep, '/')
      .replace(/^(?![\p{L}\p{N}._])/u, './');
  }
}

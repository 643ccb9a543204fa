// The lists of what a folder of clips holds: manifest.csv, or one for each shard.
import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { parse } from 'csv-parse/sync';
import { groupByKey } from '../../groups.ts';
import { type Cell, writeCsv } from '../../labels/csv.ts';
import { withFile } from '../../system-errors.ts';
import { Drafts } from '../publish/drafts.ts';
import { readTextFile } from '../text-file.ts';

const COLUMNS = 'file,source,start,end,duration,offset';
const HEADER = new RegExp(`^${COLUMNS}(,speaker)?(\r?\n|$)`);

/** A stretch of `source` that was written to `file`. Both paths are absolute. */
export interface ManifestRow {
  readonly file: string;
  readonly source: string;
  /** The whole row as it is written, without its line end. */
  readonly text: string;
  readonly hasSpeaker: boolean;
}

export const manifestsIn = (folder: string): string[] =>
  readdirSync(folder)
    .filter((name) => /^manifest(-\d+-of-\d+)?\.csv$/.test(name))
    .map((name) => join(folder, name));

/** With "./" before a name that a spreadsheet could take for a formula, so that it stays a usable path. */
export const pathFrom = (folder: string, path: string): string =>
  relative(folder, path)
    .replaceAll(sep, '/')
    .replace(/^(?![\p{L}\p{N}._])/u, './');

export function rowOf(folder: string, cells: readonly Cell[], text = writeCsv([cells])): ManifestRow {
  const [file, source] = cells.slice(0, 2).map((path) => resolve(folder, String(path)));
  return { file, source, text: text.trim(), hasSpeaker: cells.length > COLUMNS.split(',').length };
}

/** Nothing for a file that is not a manifest from `cut`. */
export function readManifest(path: string): ManifestRow[] | undefined {
  const text = existsSync(path) ? readTextFile(path) : '';
  if (text !== '' && !HEADER.test(text)) return undefined;
  const options = { from: 2, raw: true, skip_empty_lines: true, relax_column_count: true, relax_quotes: true };
  const lines = parse(text, options) as unknown as { record: string[]; raw: string }[];
  return lines.map(({ record, raw }) => rowOf(dirname(path), record, raw));
}

/**
 * Gives some sources new rows in the manifest at `path`, and takes their rows out of the folder's other manifests.
 * Shards that end together take turns.
 */
export function updateManifests(path: string, changes: ReadonlyMap<string, readonly ManifestRow[]>): void {
  const turn = new Drafts(join(dirname(path), 'manifests'), { wait: true });
  const write = (manifest: string, rows: readonly ManifestRow[]) => {
    const draft = turn.newPath();
    withFile(manifest, () => writeFileSync(draft, textOf(rows)));
    turn.publish(draft, manifest);
  };
  try {
    const earlier = groupByKey((readManifest(path) ?? []).map((row) => [row.source, row]));
    write(path, [...new Map([...earlier, ...changes]).values()].flat());
    for (const other of manifestsIn(dirname(path)).filter((each) => each !== path)) {
      const rows = readManifest(other) ?? [];
      const left = rows.filter(({ source }) => !changes.has(source));
      if (left.length === rows.length) continue;
      if (left.length > 0) write(other, left);
      else rmSync(other);
    }
  } finally {
    turn.close();
  }
}

function textOf(rows: readonly ManifestRow[]): string {
  const named = rows.some(({ hasSpeaker }) => hasSpeaker);
  const lines = rows.map(({ text, hasSpeaker }) => (named && !hasSpeaker ? `${text},\n` : `${text}\n`));
  return `${COLUMNS}${named ? ',speaker' : ''}\n${lines.join('')}`;
}

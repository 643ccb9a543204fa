// Decides which row of a manifest speaks of which recording.
import { InputError, UsageError } from '../errors.ts';
import { matchNames } from '../labels/matching.ts';
import { pathParts } from '../labels/names.ts';
import { fold, groupColumns, type Manifest, type ManifestRow } from './manifest.ts';

export interface Grouping {
  /** As the manifest spells it. */
  readonly column: string;
  /** Each file's group, which is empty where its cell is. A file with no row is absent. */
  readonly groups: ReadonlyMap<string, string>;
  /** Such as "a.wav (line 3)". */
  readonly unusedRows: readonly string[];
}

const folderOf = (path: string): string => pathParts(path).slice(0, -1).join('/');

/** Each file's rows. Among several manifests, one that lies with recordings speaks of those alone. */
export function matchRows(files: readonly string[], manifest: Manifest, isOneOfSeveral: boolean) {
  const home = folderOf(manifest.name);
  const near = isOneOfSeveral ? files.filter((file) => `${folderOf(file)}/`.startsWith(`${home}/`)) : [];
  const rows = manifest.rows.map((row) => [row.file, row] as const);
  return matchNames(near.length > 0 ? near : files, rows, { home });
}

/** Groups files by a column of the manifests; by default, the only one beside `file`. */
export function groupFiles(files: readonly string[], manifests: readonly Manifest[], groupBy?: string): Grouping {
  const isSeveral = manifests.length > 1;
  const columns = manifests.map((manifest) => findColumn(manifest, groupBy));
  const spellings = new Map<string, string>();
  const groups = new Map<string, string>();
  const unusedRows: string[] = [];
  for (const [index, manifest] of manifests.entries()) {
    const fail = (reason: string) => new InputError(manifest.name, reason);
    const cellOf = (row: ManifestRow) => row.cells[columns[index]];
    for (const row of manifest.rows) {
      // Letters that were lost in decoding could make two names into one.
      if ((row.file + cellOf(row)).includes('\ufffd')) {
        throw fail(`line ${row.line}: not UTF-8; save the manifest as "CSV UTF-8"`);
      }
      if (!spellings.has(fold(cellOf(row)))) spellings.set(fold(cellOf(row)), cellOf(row));
    }
    const groupOf = (row: ManifestRow) => spellings.get(fold(cellOf(row))) ?? '';
    const unused = new Set(manifest.rows);
    for (const [file, { items, rival }] of matchRows(files, manifest, isSeveral)) {
      const [row] = items;
      const group = groupOf(row);
      if (rival) throw fail(`line ${row.line}: "${row.file}" could be ${file} or ${rival}; add its folder`);
      const other = items.find((each) => groupOf(each) !== group);
      if (other) throw fail(`lines ${row.line} and ${other.line} put ${file} in different groups`);
      if ((groups.get(file) ?? group) !== group)
        throw fail(`line ${row.line}: another manifest puts ${file} elsewhere`);
      groups.set(file, group);
      for (const each of items) unused.delete(each);
    }
    const where = isSeveral ? `${manifest.name}, ` : '';
    for (const { file, line } of unused) unusedRows.push(`${file || 'no file name'} (${where}line ${line})`);
  }
  return { column: manifests[0].columns[columns[0]], groups, unusedRows };
}

function findColumn(manifest: Manifest, groupBy: string | undefined): number {
  const { name, columns } = manifest;
  const choices = groupColumns(manifest);
  const has = choices.length > 0 ? `it has ${choices.join(', ')}` : 'it has none beside "file"';
  const wanted = groupBy?.trim() ?? (choices.length === 1 ? choices[0] : undefined);
  if (!wanted) throw new UsageError(`${name}: say which column to group by; ${has}`);
  const [found, twin] = columns.flatMap((column, index) => (fold(column) === fold(wanted) ? [index] : []));
  if (found === undefined) throw new UsageError(`${name}: no column is named "${wanted}"; ${has}`);
  if (twin !== undefined) throw new InputError(name, `two columns are named "${wanted}"`);
  return found;
}

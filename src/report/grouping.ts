// Decides which row of a manifest speaks of which recording.
import { group, max } from 'd3-array';
import { InputError, UsageError } from '../errors.ts';
import { baseName, pathParts, stemOf } from '../labels/names.ts';
import { fold, groupColumns, type Manifest, type ManifestRow } from './manifest.ts';

export interface Grouping {
  /** As the manifest spells it. */
  readonly column: string;
  /** Each file's group, which is empty where its cell is. A file with no row is absent. */
  readonly groups: ReadonlyMap<string, string>;
  readonly unusedRows: readonly ManifestRow[];
}

/** Groups files by a column of the manifest; by default, the only one beside `file`. */
export function groupFiles(files: readonly string[], manifest: Manifest, groupBy?: string): Grouping {
  const column = findColumn(manifest, groupBy);
  // Letters that were lost in decoding could make two names into one.
  const garbled = manifest.rows.find(({ file, cells }) => (file + cells[column]).includes('\ufffd'));
  if (garbled) throw new InputError(manifest.name, `line ${garbled.line}: not UTF-8; save the manifest as "CSV UTF-8"`);
  const spellings = new Map(manifest.rows.map(({ cells }) => [fold(cells[column]), cells[column]] as const).reverse());
  const groupOf = (row: ManifestRow) => spellings.get(fold(row.cells[column])) ?? '';

  const owners = new Map<string, Match>();
  const used = new Set<ManifestRow>();
  // Rows that fit best choose first, so that "sub/a.wav" has its file before "a.wav" looks.
  for (const matches of matchRows(files, manifest).sort((a, b) => bestFit(b) - bestFit(a))) {
    const free = matches.filter(({ file, fit }) => fit >= (owners.get(file)?.fit ?? 0));
    const fit = bestFit(free);
    const chosen = free.filter((match) => match.fit === fit);
    for (const match of chosen) {
      const { row, file } = match;
      if (folderOf(file) !== folderOf(chosen[0].file)) {
        const reason = `line ${row.line}: "${row.file}" could be ${chosen[0].file} or ${file}; add its folder`;
        throw new InputError(manifest.name, reason);
      }
      const rival = owners.get(file)?.row;
      if (rival && groupOf(rival) !== groupOf(row)) {
        throw new InputError(manifest.name, `lines ${rival.line} and ${row.line} put ${file} in different groups`);
      }
      owners.set(file, match);
      used.add(row);
    }
  }
  return {
    column: manifest.columns[column],
    groups: new Map([...owners].map(([file, { row }]) => [file, groupOf(row)])),
    unusedRows: manifest.rows.filter((row) => !used.has(row)),
  };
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

interface Match {
  row: ManifestRow;
  file: string;
  fit: number;
}

const bestFit = (matches: Match[]): number => max(matches, ({ fit }) => fit) ?? 0;
const folderOf = (path: string): string => pathParts(path).slice(0, -1).join('/');
const partsOf = (path: string): string[] => pathParts(path.normalize()).filter((part) => part !== '..');

function matchRows(files: readonly string[], manifest: Manifest): Match[][] {
  // Every tail of every path, with and without the extension: a corpus may hold thousands of files named audio.wav.
  const byTail = group(
    [...new Set(files)].flatMap((file) => {
      const parts = partsOf(file);
      const names = new Set([baseName(file), stemOf(file)]);
      return parts.flatMap((_, skipped) =>
        [...names].map((name) => ({ file, skipped, tail: fold([...parts.slice(skipped, -1), name].join('/')) })),
      );
    }),
    ({ tail }) => tail,
  );
  const byWholePath = group(
    [...byTail.values()].flat().filter(({ skipped }) => skipped === 0),
    ({ tail }) => tail,
  );
  const home = partsOf(manifest.name).slice(0, -1);
  return manifest.rows.map((row) => {
    const parts = partsOf(row.file);
    // The row's path ends the file's, or the file's ends the row's.
    return parts.flatMap((_, skipped) => {
      const tail = parts.slice(skipped).join('/');
      return ((skipped === 0 ? byTail : byWholePath).get(fold(tail)) ?? []).map(({ file }) => {
        const path = partsOf(file).join('/');
        const besideManifest = folderOf(path) === folderOf([...home, ...parts].join('/'));
        const hasExtension = fold(path).endsWith(fold(tail));
        const sameCase = path.includes(tail);
        const depth = parts.length - skipped;
        return { row, file, fit: 8 * depth + 4 * Number(besideManifest) + 2 * Number(hasExtension) + Number(sameCase) };
      });
    });
  });
}

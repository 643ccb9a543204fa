// The tables that put recordings in groups for the report.
import { computed, signal } from '@preact/signals';
import { InputError } from '../../../src/errors.ts';
import { loosely } from '../../../src/labels/matching.ts';
import { baseName } from '../../../src/labels/names.ts';
import { formatCount } from '../../../src/labels/numbers.ts';
import { FORMATS } from '../../../src/labels/registry.ts';
import { NATURAL_ORDER } from '../../../src/report/wording.ts';
import { recordings } from './recordings.ts';

export interface Table {
  /** Its path. */
  readonly name: string;
  readonly text: string;
  /** What it can group by. */
  readonly columns: readonly string[];
  /** Why it can group by nothing. */
  readonly problem?: string;
  /** How many of these recordings have a row. */
  countRows?(files: readonly string[], isOneOfSeveral: boolean): number;
}

export const manifests = signal<readonly Table[]>([]);

/** An export is known by this many of its first columns. */
const TELLING_COLUMNS = 4;
const EXPORT_HEADERS = Object.values(FORMATS).map(({ header = '' }) => header.trim().split(','));

/** The columns that Overtalk wrote, if the table is one of its exports. A user may have added others. */
function exportedColumns(columns: readonly string[]): readonly string[] {
  const isFromReport = columns.includes('overlapsPerMinute') || columns.join().startsWith('file,speaker,over,count');
  const start = (names: readonly string[]) => names.slice(0, TELLING_COLUMNS).join();
  return isFromReport ? columns : (EXPORT_HEADERS.find((header) => start(header) === start(columns)) ?? []);
}

/** Replaces the table at the same path. One that comes without its folder replaces its only namesake. */
export async function addManifest(text: string, path: string): Promise<Table> {
  const [{ groupColumns, parseManifest }, { matchRows }] = await Promise.all([
    import('../../../src/report/manifest.ts'),
    import('../../../src/report/grouping.ts'),
  ]);
  const namesakes = manifests.value.filter((other) => baseName(other.name) === path);
  const name = namesakes.length === 1 ? namesakes[0].name : path;
  let table: Table;
  try {
    const manifest = parseManifest(text, name);
    const exported = exportedColumns(manifest.columns);
    const columns = groupColumns(manifest).filter((column) => !exported.includes(column));
    const lack = exported.length > 0 ? 'it is an export of Overtalk' : 'it has no column beside "file" to group by';
    const countRows: Table['countRows'] = (files, isOneOfSeveral) => matchRows(files, manifest, isOneOfSeveral).size;
    table = columns.length > 0 ? { name, text, columns, countRows } : { name, text, columns, problem: lack };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    table = { name, text, columns: [], problem: error.reason };
  }
  const others = manifests.value.filter((other) => other.name !== name);
  manifests.value = [...others, table].sort((a, b) => NATURAL_ORDER.compare(a.name, b.name));
  return table;
}

export function removeManifest(table: Table): void {
  manifests.value = manifests.value.filter((other) => other !== table);
}

const rowCounts = computed(() => {
  const files = recordings.value.map(({ name }) => name);
  const isSeveral = manifests.value.filter(({ problem }) => !problem).length > 1;
  return new Map(manifests.value.map((table) => [table, table.countRows?.(files, isSeveral) ?? 0]));
});

export function statusOf(table: Table): { status: string; isAmiss: boolean } {
  const count = rowCounts.value.get(table) ?? 0;
  if (count === 0) return { status: `Not used: ${table.problem ?? 'it matches no recording'}`, isAmiss: true };
  return { status: `Lists ${count} of ${formatCount(recordings.value.length, 'recording')}`, isAmiss: false };
}

/** A table that is called a manifest comes first, so that its first column is the default. */
const usable = computed(() => {
  const rank = ({ name }: Table) => Number(!/manifest/i.test(baseName(name)));
  return manifests.value.filter((table) => rowCounts.value.get(table)).sort((a, b) => rank(a) - rank(b));
});

export const groupChoices = computed(() =>
  usable.value
    .flatMap(({ columns }) => columns)
    .filter((column, index, all) => all.findIndex((other) => loosely(other) === loosely(column)) === index),
);

/** The column that the user picked, or '' for no groups. */
export const pickedColumn = signal<string>();

export const groupBy = computed(
  () => ['', ...groupChoices.value].find((column) => column === pickedColumn.value) ?? groupChoices.value[0] ?? '',
);

/** The report's options for groups. */
export const grouping = computed(() => {
  const manifest = usable.value
    .filter(({ columns }) => columns.some((column) => loosely(column) === loosely(groupBy.value)))
    .map(({ name, text }) => ({ name, text }));
  return manifest.length > 0 ? { manifest, groupBy: groupBy.value } : {};
});

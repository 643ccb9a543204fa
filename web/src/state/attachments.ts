// The text files that can be dropped in beside recordings.
import { computed, signal } from '@preact/signals';
import { decodeText } from '../../../src/labels/encoding.ts';
import { speakerTurns } from '../../../src/labels/labels.ts';
import { NameIndex } from '../../../src/labels/matching.ts';
import { stemOf } from '../../../src/labels/names.ts';
import { readRttm } from '../../../src/labels/rttm.ts';
import type { Turn } from '../../../src/timeline/types.ts';

export const manifest = signal<{ name: string; text: string; columns: readonly string[] }>();
export const groupBy = signal<string>();

const diarizations = signal<ReadonlyMap<string, readonly Turn[]>>(new Map());
const diarizationIndex = computed(() => new NameIndex([...diarizations.value]));

const readText = async (file: File) => decodeText(new Uint8Array(await file.arrayBuffer()));

export async function attachManifest(file: File, path = file.name): Promise<void> {
  const { groupColumns, parseManifest } = await import('../../../src/report/manifest.ts');
  const text = await readText(file);
  const columns = groupColumns(parseManifest(text, path));
  if (columns.length === 0) throw new Error(`${path}: it has no column beside "file" to group by`);
  manifest.value = { name: path, text, columns };
  groupBy.value = columns[0];
}

/** `path` has the folders that the file was dropped in, which keep recordings of one name apart. */
export async function attachDiarization(file: File, path: string): Promise<void> {
  const listed = [...readRttm(await readText(file), path)];
  // A file about one recording also describes its namesake.
  const named = listed.length === 1 ? [...listed, [stemOf(path), listed[0][1]] as const] : listed;
  const folder = path.slice(0, -file.name.length);
  const added = named.map(([id, turns]) => [folder + id, speakerTurns(turns)] as const);
  diarizations.value = new Map([...diarizations.value, ...added]);
}

/** Turns from another folder count only for a recording that has no namesake. */
export function diarizationOf(name: string, hasNamesake: boolean): readonly Turn[] | undefined {
  const found = diarizationIndex.value.find(name, !hasNamesake);
  return found.length === 1 ? found[0] : undefined;
}

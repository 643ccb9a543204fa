// The text files that can be dropped in beside recordings.
import { computed, signal } from '@preact/signals';
import { decodeText } from '../../../src/formats/encoding.ts';
import { speakerTurns } from '../../../src/formats/labels.ts';
import { NameIndex } from '../../../src/formats/matching.ts';
import { stemOf } from '../../../src/formats/names.ts';
import { readRttm } from '../../../src/formats/rttm.ts';
import type { Turn } from '../../../src/timeline/types.ts';

export const manifest = signal<{ name: string; text: string; columns: readonly string[] }>();
export const groupBy = signal<string>();

const diarizations = signal<ReadonlyMap<string, readonly Turn[]>>(new Map());
const diarizationIndex = computed(() => new NameIndex([...diarizations.value]));

const readText = async (file: File) => decodeText(new Uint8Array(await file.arrayBuffer()));

export async function attachManifest(file: File): Promise<void> {
  const { groupColumns, parseManifest } = await import('../../../src/report/manifest.ts');
  const text = await readText(file);
  const columns = groupColumns(parseManifest(text, file.name));
  if (columns.length === 0) throw new Error(`${file.name}: it has no column beside "file" to group by`);
  manifest.value = { name: file.name, text, columns };
  groupBy.value = columns[0];
}

export async function attachDiarization(file: File): Promise<void> {
  const listed = [...readRttm(await readText(file), file.name)];
  // A file about one recording also describes its namesake.
  const named = listed.length === 1 ? [...listed, [stemOf(file.name), listed[0][1]] as const] : listed;
  diarizations.value = new Map([
    ...diarizations.value,
    ...named.map(([id, turns]) => [id, speakerTurns(turns)] as const),
  ]);
}

export const diarizationOf = (name: string): readonly Turn[] | undefined => diarizationIndex.value.find(name, false)[0];

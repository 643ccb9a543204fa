import { isFolder } from '../batch/find/inputs.ts';
import { InputError } from '../errors.ts';
import type { Turn } from '../timeline/types.ts';
import { reportFailure } from './failure.ts';

/** Who speaks when in each recording, and the files that say so. A recording that has none is named, and still run. */
export async function loadDiarization(
  recordings: readonly { path: string }[],
  corpus: readonly { path: string }[],
  { diarization }: { diarization?: string },
): Promise<{ turns: Map<string, readonly Turn[]>; files: Set<string> }> {
  const turns = new Map<string, readonly Turn[]>();
  const files = new Set<string>();
  if (!diarization) return { turns, files };
  files.add(diarization);
  const { diarizations, LabelFinder } = await import('../batch/label-finder.ts');
  const { speakerTurns } = await import('../labels/labels.ts');
  const finder = new LabelFinder(
    diarizations({ onFault: reportFailure }),
    corpus.map(({ path }) => path),
    diarization,
  );
  for (const { path } of recordings) {
    try {
      const found =
        finder.find(path) ?? (corpus.length === 1 && !isFolder(diarization) ? onlyOne(finder.all()) : undefined);
      if (!found) throw new InputError(path, `no speaker turns for this recording in ${diarization}`);
      turns.set(path, speakerTurns(found.entries));
      files.add(found.file);
    } catch (error) {
      if (recordings.length === 1 || !(error instanceof InputError)) throw error;
      reportFailure(error);
    }
  }
  return { turns, files };
}

/** One recording, and a file that describes one, go together whatever their names. */
const onlyOne = <Item>(items: readonly Item[]): Item | undefined => (items.length === 1 ? items[0] : undefined);

import { basename, resolve } from 'node:path';
import { InputError, UsageError } from '../../errors.ts';
import { recordingIds } from '../../formats/names.ts';
import { findInputs, type InputFile, isFolder } from '../../io/inputs.ts';
import { outputNames } from '../../io/output-names.ts';
import type { Turn } from '../../timeline/types.ts';
import { reportFailure } from '../failure.ts';
import { type DetectRequest, STANDARD_INPUT } from './flags.ts';

export interface Recording {
  readonly path: string;
  /** Its name in label files. */
  readonly id: string;
  /** Its place in an output folder, without an extension. */
  readonly outputName: string;
  /** The files of a conversation that has one a person. */
  readonly tracks?: readonly { path: string; speaker: string }[];
}

/** The whole corpus. Names are settled before it is sharded, so that they are the same in every shard. */
export async function findRecordings(inputs: readonly string[], { list, tracks }: DetectRequest): Promise<Recording[]> {
  if (inputs.includes(STANDARD_INPUT)) return [{ path: STANDARD_INPUT, id: 'stdin', outputName: 'stdin' }];
  const listed = list ? await (await import('../../io/list.ts')).readList(list) : [];
  const files = findInputs([...inputs, ...listed]);
  if (tracks) return [conversationOf(files, inputs)];
  const ids = recordingIds(files.map(({ path }) => path));
  const names = outputNames(files);
  return files.map(({ path }, index) => ({ path, id: ids[index], outputName: names[index] }));
}

function conversationOf(files: readonly InputFile[], inputs: readonly string[]): Recording {
  if (files.length < 2) throw new UsageError('--tracks needs two files or more, one a person');
  const paths = files.map(({ path }) => path);
  const speakers = recordingIds(paths);
  const tracks = paths.map((path, index) => ({ path, speaker: speakers[index] }));
  const folder = inputs.length === 1 ? inputs[0] : undefined;
  const id = folder ? basename(resolve(folder)) : speakers.join('+').replaceAll('/', '-');
  return { path: folder ?? paths.join(' + '), id, outputName: id, tracks };
}

/** Who speaks when in each recording, and the files that say so. A recording that has none is named, and still run. */
export async function loadDiarization(
  recordings: readonly Pick<Recording, 'path'>[],
  corpus: readonly Pick<Recording, 'path'>[],
  { diarization }: Pick<DetectRequest, 'diarization'>,
): Promise<{ turns: Map<string, readonly Turn[]>; files: Set<string> }> {
  const turns = new Map<string, readonly Turn[]>();
  const files = new Set<string>();
  if (!diarization) return { turns, files };
  files.add(diarization);
  const { LabelFinder, turnLabels } = await import('../../io/labels.ts');
  const { speakerTurns } = await import('../../formats/labels.ts');
  const finder = new LabelFinder(
    turnLabels(),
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

import { basename, resolve } from 'node:path';
import { findInputs, type InputFile } from '../../batch/find/inputs.ts';
import { outputNames } from '../../batch/output-names.ts';
import { UsageError } from '../../errors.ts';
import { recordingIds } from '../../labels/names.ts';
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
  const listed = list ? await (await import('../../batch/list.ts')).readList(list) : [];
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

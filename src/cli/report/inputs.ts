import { dirname, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { hasRecordingExtension } from '../../audio/extensions.ts';
import { findInputs, isFolder, listFolder, statsOf } from '../../batch/find/inputs.ts';
import { filesOf, findRecordings, type Source } from '../../batch/find/recordings.ts';
import { readTextFile } from '../../batch/text-file.ts';
import { InputError } from '../../errors.ts';
import { decodeText } from '../../labels/encoding.ts';
import { findFormat } from '../../labels/registry.ts';
import type { FailedRecording, OverlapResult } from '../../timeline/types.ts';
import { STANDARD_INPUT } from '../detect/flags.ts';
import type { DetectionFlags } from '../detection.ts';
import { reportFailure } from '../failure.ts';

export interface ReportInputs {
  /** Those that have yet to be heard. */
  readonly recordings: readonly Source[];
  /** What the JSON files hold. */
  readonly stored: readonly (OverlapResult | FailedRecording)[];
  /** Every file that was named or found. */
  readonly paths: readonly string[];
  /** Where the audio of a result's `file` is now: one file, or one per person. */
  audioOf(file: string): readonly string[];
}

const isResults = (path: string): boolean =>
  path === STANDARD_INPUT || findFormat(path.match(/\.\w+$/)?.[0] ?? '') === 'json';

export async function readInputs(inputs: readonly string[], flags: DetectionFlags): Promise<ReportInputs> {
  // Beside recordings, JSON is about the same audio or is something else, so a folder gives one kind.
  const holdsResults = (input: string) =>
    isFolder(input) ? listFolder(input, hasRecordingExtension).length === 0 : isResults(input);
  const stores = inputs.filter(holdsResults);
  const audio = inputs.filter((input) => !stores.includes(input));
  const paths = stores.length > 0 ? findInputs(stores, isResults).map(({ path }) => path) : [];
  const recordings = audio.length > 0 ? findRecordings(audio, flags) : [];

  const files: (OverlapResult | FailedRecording)[][] = [];
  for (const path of paths) files.push(await readStored(path));
  const audioOf = (file: string) => {
    const source = recordings.find(({ path }) => path === file);
    const home = dirname(paths[files.findLastIndex((results) => results.some((result) => result.file === file))] ?? '');
    return source ? filesOf(source) : storedAudio(file, home);
  };
  return { recordings, stored: files.flat(), paths: [...paths, ...recordings.flatMap(filesOf)], audioOf };
}

/** From the current folder, or else from `home`. A conversation is named after its folder, or "a.wav + b.wav". */
function storedAudio(file: string, home: string): readonly string[] {
  const locate = (path: string) => (statsOf(path) ? path : resolve(home, path));
  const path = locate(file);
  if (!isFolder(path)) return statsOf(path) ? [path] : file.split(' + ').map(locate);
  if (listFolder(path, hasRecordingExtension).length < 2) throw new InputError(file, 'its tracks are gone');
  return filesOf(findRecordings([path], { tracks: true })[0]);
}

async function readStored(path: string): Promise<(OverlapResult | FailedRecording)[]> {
  const { readResults } = await import('../../labels/results.ts');
  const name = path === STANDARD_INPUT ? 'standard input' : path;
  try {
    const text = path === STANDARD_INPUT ? decodeText(await buffer(process.stdin)) : readTextFile(path);
    const results = readResults(text, name);
    if (results.length === 0) throw new InputError(name, 'holds no results');
    return results;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    reportFailure(error);
    return [{ file: name, error: error.reason }];
  }
}

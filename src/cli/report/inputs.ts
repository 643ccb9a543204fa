import { dirname, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { hasRecordingExtension } from '../../audio/extensions.ts';
import { findInputs, isFolder, listFolder, statsOf } from '../../batch/find/inputs.ts';
import { readTextFile } from '../../batch/text-file.ts';
import { InputError } from '../../errors.ts';
import { decodeText } from '../../labels/encoding.ts';
import { findFormat } from '../../labels/registry.ts';
import type { FailedRecording, OverlapResult } from '../../timeline/types.ts';
import { STANDARD_INPUT } from '../detect/flags.ts';
import { reportFailure } from '../failure.ts';

export interface ReportInputs {
  /** Paths of recordings that have yet to be heard. */
  readonly recordings: readonly string[];
  /** What the JSON files hold. */
  readonly stored: readonly (OverlapResult | FailedRecording)[];
  /** Every file that was named or found. */
  readonly paths: readonly string[];
  /** Where the audio of a result's `file` is now. */
  audioOf(file: string): string;
}

const isResults = (path: string): boolean =>
  path === STANDARD_INPUT || findFormat(path.match(/\.\w+$/)?.[0] ?? '') === 'json';

export async function readInputs(inputs: readonly string[]): Promise<ReportInputs> {
  // Beside recordings, JSON is about the same audio or is something else, so a folder gives one kind.
  const holdsResults = (input: string) => isFolder(input) && listFolder(input, hasRecordingExtension).length === 0;
  const found = inputs.flatMap((input) => findInputs([input], holdsResults(input) ? isResults : undefined));
  const paths = findInputs(found.map(({ path }) => path)).map(({ path }) => path);

  const files: (OverlapResult | FailedRecording)[][] = [];
  const homes = new Map<string, string>();
  for (const path of paths.filter(isResults)) {
    files.push(await readStored(path));
    for (const { file } of files[files.length - 1]) homes.set(file, dirname(path));
  }
  return {
    recordings: paths.filter((path) => !isResults(path)),
    stored: files.flat(),
    paths,
    audioOf: (file) => (statsOf(file) ? file : resolve(homes.get(file) ?? '', file)),
  };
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

import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isFolder } from '../../batch/find/inputs.ts';
import { filesOf, type Source } from '../../batch/find/recordings.ts';
import { foldersBeside, LabelFinder, type Labels, SCORED_TIME, turnLabels } from '../../batch/label-finder.ts';
import { InputError } from '../../errors.ts';
import type { Reference } from '../../evaluation/metrics.ts';
import { overlapOfLabels, speakerTurns } from '../../labels/labels.ts';
import { someNames, stemOf } from '../../labels/names.ts';
import { withFile } from '../../system-errors.ts';
import { latestEnd } from '../../timeline/spans.ts';
import type { FailedRecording, Turn } from '../../timeline/types.ts';
import { reportFailure, warn } from '../failure.ts';

export interface ReferenceFlags {
  reference?: string;
  uem?: string;
  tiers?: string[];
}

export interface FoundReference extends Reference {
  file: string;
  uem?: string;
  turns: Turn[];
  /** Where the last label ends, in seconds. */
  end: number;
}

function orFailure<Value>(recording: string, work: () => Value): Value | FailedRecording {
  try {
    return work();
  } catch (error) {
    return failureIn(recording, error);
  }
}

/** Prints the line of an error in one recording. The row keeps the name of a faulty label file. */
export function failureIn(recording: string, error: unknown): FailedRecording {
  if (!(error instanceof InputError)) throw error;
  reportFailure(error);
  return { file: recording, error: error.input === recording ? error.reason : error.message };
}

/** The truth about each recording: its labels, and the time to score. Without audio, those that the reference lists. */
export function findReferences(
  audio: readonly Source[],
  flags: ReferenceFlags,
): Map<string, FoundReference | FailedRecording> {
  const { reference, tiers } = flags;
  const beside = foldersBeside(audio);
  const finder = new LabelFinder(
    turnLabels({ tiers }),
    audio.map(({ path }) => path),
    reference ?? beside,
  );
  const labels =
    audio.length === 0 && reference !== undefined
      ? listedIn(reference, finder)
      : new Map(
          audio.map((each) => [each.path, orFailure(each.path, () => labelsOf(each, finder, reference, audio.length))]),
        );

  const uemFolders = (path: string) => [
    dirname(labels.get(path)?.file ?? path),
    ...(audio.length > 0 ? beside(path) : []),
  ];
  const uemFinder = new LabelFinder(SCORED_TIME, [...labels.keys()], flags.uem ?? uemFolders);
  const referenceOf = (recording: string, { file, entries }: Labels<Turn>): FoundReference => {
    const uem = uemFinder.find(recording);
    if (entries.length === 0) warn(`${file}: no labels, so ${recording} is scored as having no overlap`);
    if (!uem && flags.uem !== undefined) throw new InputError(recording, `not listed in ${flags.uem}`);
    const truth = { overlap: overlapOfLabels(entries), turns: speakerTurns(entries), scored: uem?.entries };
    return { file, uem: uem?.file, ...truth, end: latestEnd(entries) };
  };
  return new Map(
    Array.from(labels, ([path, found]) => [
      path,
      'error' in found ? found : orFailure(path, () => referenceOf(path, found)),
    ]),
  );
}

function listedIn(reference: string, finder: LabelFinder<Turn>): Map<string, Labels<Turn> | FailedRecording> {
  const inFolder = isFolder(reference);
  const listed = finder.all();
  if (listed.length === 0) throw new InputError(reference, 'no label files in this folder');
  return new Map(listed.map((labels) => [inFolder ? join(dirname(labels.file), labels.name) : labels.name, labels]));
}

function labelsOf(
  source: Source,
  finder: LabelFinder<Turn>,
  reference: string | undefined,
  count: number,
): Labels<Turn> {
  const recording = source.path;
  for (const file of filesOf(source)) withFile(file, () => statSync(file));
  const found = finder.find(recording);
  if (found) return found;
  const stem = stemOf(recording);
  if (reference === undefined) {
    throw new InputError(
      recording,
      `no reference beside it (${stem}.rttm, .TextGrid or .txt); name one with --reference`,
    );
  }
  if (isFolder(reference)) throw new InputError(recording, `no reference named "${stem}" in ${reference}`);
  const listed = finder.all();
  const names = someNames(listed.map(({ name }) => name));
  if (count > 1 || listed.length > 1) {
    throw new InputError(recording, `no reference named "${stem}" in ${reference}, which has ${names}`);
  }
  // One recording and the labels of one recording were named together, so they belong together.
  if (/\.rttm$/i.test(reference)) warn(`${recording}: scored against ${names}, the only name in ${reference}`);
  return listed[0];
}

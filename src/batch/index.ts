// The entry `overtalk/batch`, for Node only.
import { UsageError } from '../errors.ts';
import type { OverlapResult } from '../timeline/types.ts';
import { type CorpusOptions, detectSources, type RecordingOutcome } from './detect-many.ts';
import { findRecordings } from './find/recordings.ts';
import { Journal } from './journal.ts';
import type { DetectionSettings } from './task.ts';

export type { RecordingOutcome };

/** The options of `detectOverlap` that other threads can be given, and those of a run over many files. */
export interface BatchOptions extends Omit<DetectionSettings, 'model' | 'bases' | 'voices'>, CorpusOptions {
  /** A bundled model's name, or the path of weights. */
  model?: string;
  /** The path of the enrolled speakers, for the CNMF methods. */
  bases?: string;
  /** A folder with a file or a sub-folder per person, or each person's files. */
  voices?: string | Readonly<Record<string, string | readonly string[]>>;
  /** The files that are named are one conversation with one track per person, and so are the files of each folder. */
  tracks?: boolean;
  /** The path of a journal. Results that are in it, and still hold, are not worked out again. */
  resume?: string;
}

/**
 * Detects overlap in files and folders on all cores, and yields an outcome for each recording, in order. One that cannot
 * be read gives `{ file, error }`, and costs the others nothing. Leaving the loop stops the work.
 */
export async function* detectMany(
  inputs: string | readonly string[],
  { jobs, diarizationOf, onProgress, tracks, resume, ...settings }: BatchOptions = {},
): AsyncGenerator<RecordingOutcome> {
  if (jobs !== undefined && !(Number.isInteger(jobs) && jobs >= 1)) {
    throw new UsageError('jobs must be a whole number, 1 or more');
  }
  const recordings = findRecordings([inputs].flat(), { tracks, voices: settings.voices });
  const journal = resume === undefined ? undefined : new Journal<OverlapResult>(resume, settings);
  try {
    yield* detectSources(recordings, settings, { jobs, diarizationOf, onProgress, journal });
  } finally {
    journal?.close({ keep: true });
  }
}

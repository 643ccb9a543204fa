import { InputError } from '../../errors.ts';
import type { Hypothesis } from '../../evaluation/metrics.ts';
import type { FailedRecording } from '../../timeline/types.ts';
import { reportFailure } from '../failure.ts';

/** What there is to score in one recording, or why there is nothing. */
export type Outcome = (Hypothesis & { file: string; threshold?: number }) | FailedRecording;

/** Prints the error's line. The row keeps the name of a faulty label file. */
export function fail(recording: string, error: unknown): FailedRecording {
  if (!(error instanceof InputError)) throw error;
  reportFailure(error);
  return { file: recording, error: error.input === recording ? error.reason : error.message };
}

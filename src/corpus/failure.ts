import { InputError } from '../errors.ts';
import type { FailedRecording } from '../timeline/types.ts';

/** An error as plain data, which can be posted between threads and written as a result. */
export const failureOf = (file: string, error: unknown): FailedRecording => ({
  file,
  error: error instanceof InputError ? error.reason : String(error),
});

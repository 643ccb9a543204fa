/** A fault in a recording or another input. The message is one line that names the input and the cause. */
export class InputError extends Error {
  override readonly name = 'InputError';
  /** The file's name, as the caller gave it. */
  readonly input: string;
  readonly reason: string;

  constructor(input: string, reason: string, options?: ErrorOptions) {
    super(`${input}: ${reason}`, options);
    this.input = input;
    this.reason = reason;
  }
}

/** Options that are out of range or do not go together. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** A recording that could not be read. */
export interface FailedRecording {
  readonly file: string;
  readonly error: string;
}

/** An error as plain data, which can be posted between threads and written as a result. */
export const failureOf = (file: string, error: unknown): FailedRecording => ({
  file,
  error: error instanceof InputError ? error.reason : String(error),
});

import { type FailedRecording, InputError, messageOf, UsageError } from '../errors.ts';

export const EXIT_FAILED_INPUT = 1;
export const EXIT_WRONG_USAGE = 2;

/** One line on stderr that does not change the exit status. */
export function warn(message: string): void {
  const clearProgressBar = process.stderr.isTTY ? '\r\x1b[K' : '';
  process.stderr.write(`${clearProgressBar}overtalk: ${message.replace(/\p{Cc}+/gu, ' ')}\n`);
}

/** Prints an error's line and sets the exit status. The command carries on. */
export function reportFailure(error: unknown): void {
  warn(messageOf(error));
  process.exitCode = error instanceof UsageError ? EXIT_WRONG_USAGE : EXIT_FAILED_INPUT;
}

export const reportFailedRecording = ({ file, error }: FailedRecording): void =>
  reportFailure(new InputError(file, error));

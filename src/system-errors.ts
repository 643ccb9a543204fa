import { getSystemErrorMap } from 'node:util';
import { InputError } from './errors.ts';

/** Turns a failed system call into one line that names `path`, such as "out.csv: no space left on device". */
export function explainSystemError(path: string, error: unknown): unknown {
  const { errno, code, path: opened } = error as NodeJS.ErrnoException;
  // Node has replaced the bytes that it could not decode, so the name no longer leads to the file.
  if (code === 'ENOENT' && opened?.includes('\ufffd')) {
    return new InputError(path, 'the name is not UTF-8; rename the file', { cause: error });
  }
  const reason = errno === undefined ? undefined : getSystemErrorMap().get(errno)?.[1];
  return reason ? new InputError(path, reason, { cause: error }) : error;
}

/** Runs file operations on `path`, and explains their failure. */
export function withFile<T>(path: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    throw explainSystemError(path, error);
  }
}

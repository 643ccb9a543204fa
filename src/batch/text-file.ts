import { readFileSync, statSync } from 'node:fs';
import { InputError } from '../errors.ts';
import { decodeText } from '../labels/encoding.ts';
import { withFile } from '../system-errors.ts';

/** About four million lines of RTTM. */
export const MAX_TEXT_MEGABYTES = 256;

/** A label file, a list or stored results. */
export function readTextFile(path: string, decode: (bytes: Uint8Array, file: string) => string = decodeText): string {
  return withFile(path, () => {
    if (statSync(path).size > MAX_TEXT_MEGABYTES * 2 ** 20) {
      throw new InputError(path, `larger than the limit of ${MAX_TEXT_MEGABYTES} MB for text files`);
    }
    return decode(readFileSync(path), path);
  });
}

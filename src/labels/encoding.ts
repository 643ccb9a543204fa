// Text is UTF-8, unless a byte-order mark says UTF-16, as Praat's and spreadsheets' files do.
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '../errors.ts';
import { NOT_UNICODE } from './lines.ts';

/** Other bytes become U+FFFD, which a reader refuses where it matters. */
export const decodeText = (bytes: Uint8Array): string => legacyHookDecode(bytes);

/** For text that is written back: it keeps a byte-order mark, and loses no letter. `file` is for errors. */
export function decodeExactly(bytes: Uint8Array, file: string): string {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch (cause) {
    throw new InputError(file, NOT_UNICODE, { cause });
  }
}

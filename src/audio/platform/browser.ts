import { InputError } from '../../errors.ts';
import { readFromMemory, type StoredFile, type StoredInput } from '../../stored-file.ts';
import type { ByteReader, ByteSource } from '../byte-reader.ts';
import { AudioFault, type Track } from '../track.ts';
import type { OpenOptions } from '../types.ts';

const NO_PATHS = 'a browser cannot open a path; pass a File, a Blob or bytes';

export async function openFile(_path: string): Promise<ByteSource> {
  throw new AudioFault(NO_PATHS);
}

/** Opens a format that has no decoder of ours. */
export async function openOther(reader: ByteReader, options: OpenOptions): Promise<Track> {
  return (await import('./webcodecs.ts')).openWithWebCodecs(reader, options);
}

/** A browser has no quicker way to decode a long recording. */
export function speedUp(track: Track, _reader: ByteReader, _options: OpenOptions): Track {
  return track;
}

/** Reads a model or bases whole. */
export async function readStoredFile(input: StoredInput): Promise<StoredFile> {
  if (typeof input === 'string') throw new InputError(input, NO_PATHS);
  return readFromMemory(input);
}

import { open, readFile } from 'node:fs/promises';
import { InputError } from '../../errors.ts';
import type { StoredFile } from '../../stored-file.ts';
import { readFromMemory, type StoredInput } from '../../stored-file.ts';
import { explainSystemError } from '../../system-errors.ts';
import { type ByteReader, type ByteSource, streamSource } from '../byte-reader.ts';
import { AudioFault, type Track } from '../track.ts';
import type { OpenOptions } from '../types.ts';

export async function openFile(path: string): Promise<ByteSource> {
  const file = await open(path).catch(fail);
  const stats = await file.stat();
  if (stats.isDirectory()) {
    await file.close();
    throw new AudioFault('this is a folder, not a file');
  }
  if (!stats.isFile()) return streamSource(file.createReadStream());
  return {
    path,
    size: stats.size,
    read: async (position, target) => (await file.read(target, 0, target.length, position).catch(fail)).bytesRead,
    close: () => file.close(),
  };
}

/** Opens a format that has no decoder of ours. */
export async function openOther(reader: ByteReader, options: OpenOptions): Promise<Track> {
  return (await import('./ffmpeg.ts')).openWithFfmpeg(reader, options);
}

/** Below this, starting ffmpeg costs more than it saves. */
const LONG_SECONDS = 300;

/** Has ffmpeg, if it is there, decode a long MP3. The range read plays no part, so that all ranges agree. */
export function speedUp(track: Track): Track {
  if (!track.mp3Frames || !track.seekable || (track.frameCount ?? 0) < LONG_SECONDS * track.sampleRate) return track;
  return {
    ...track,
    async *decode(from) {
      return yield* (await import('./ffmpeg-mp3.ts')).decodeWithFfmpeg(track, from);
    },
  };
}

/** Reads a model or bases whole. */
export async function readStoredFile(input: StoredInput): Promise<StoredFile> {
  if (typeof input !== 'string') return readFromMemory(input);
  try {
    return { name: input, bytes: await readFile(input) };
  } catch (error) {
    throw explainSystemError(input, error);
  }
}

function fail(error: unknown): never {
  const explained = explainSystemError('', error);
  throw explained instanceof InputError ? new AudioFault(explained.reason, { cause: error }) : error;
}

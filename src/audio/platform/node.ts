import { existsSync } from 'node:fs';
import { open, readFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { InputError } from '../../errors.ts';
import { collectIfCrowded } from '../../kernels/address-space.ts';
import { readFromMemory, type StoredFile, type StoredInput } from '../../stored-file.ts';
import { explainSystemError } from '../../system-errors.ts';
import { type ByteReader, type ByteSource, streamSource } from '../byte-reader.ts';
import { AudioFault, type Track } from '../track.ts';
import type { OpenOptions } from '../types.ts';

export async function openFile(path: string): Promise<ByteSource> {
  collectIfCrowded();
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

/** Below this, starting ffmpeg costs more than it saves. The pieces that threads share are longer. */
const LONG_SECONDS = 120;

/** ffmpeg decodes faster than WebAssembly, and on another core. It pays where it also lowers the rate for the pipe. */
export function speedUp(track: Track, reader: ByteReader, options: OpenOptions): Track {
  const { start = 0, end = Infinity, preferredRate } = options;
  const isLong = Math.min(end, track.duration ?? 0) - start >= LONG_SECONDS;
  if (!isLong || !preferredRate || !track.seekable || reader.source.path === undefined) return track;
  const sampleRate = Math.min(track.sampleRate, Math.round(preferredRate));
  return {
    ...track,
    sampleRate,
    // Only for planning the threads, so ffmpeg is not started to find out.
    isDecodedAside: findOnPath(['ffmpeg', 'ffmpeg.exe']) !== undefined,
    async *decode(from, findings) {
      const { decodeLong } = await import('./ffmpeg-long.ts');
      yield* decodeLong(track, reader, { preferredRate: sampleRate }, from, findings);
    },
  };
}

export const findOnPath = (names: readonly string[]): string | undefined =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);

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

import { openFile } from '#platform';
import { UsageError } from '../errors.ts';
import { ByteReader, type ByteSource, blobSource, memorySource, streamSource } from './byte-reader.ts';
import { openRaw } from './formats/raw.ts';
import { openSamples } from './formats/samples.ts';
import { checkLayout } from './limits.ts';
import { openFirstPart, openNextPart } from './parts.ts';
import { named, type Parts, TrackStream, unlessAborted } from './stream.ts';
import { AudioFault, type Track } from './track.ts';
import { type AudioInput, type AudioStream, type OpenOptions, PCM_ENCODINGS } from './types.ts';

/** Opens a recording, whose content decides its format. Whatever is wrong with it is an `InputError`. */
export async function openAudio(input: AudioInput, options: OpenOptions = {}): Promise<AudioStream> {
  checkOptions(options);
  const name = options.name ?? nameOf(input);
  let reader: ByteReader | undefined;
  let first: Track | undefined;
  const close = async () => {
    first?.close?.();
    await reader?.source.close?.();
  };
  async function open(): Promise<Parts> {
    if (input && typeof input === 'object' && ('samples' in input || 'getChannelData' in input)) {
      first = openSamples(input);
    } else {
      reader = new ByteReader(await openSource(input));
      first = options.raw ? openRaw(reader, options.raw) : await openFirstPart(reader, options);
    }
    const { length } = first.audioTracks ?? [first];
    if ((options.track ?? 1) > length) throw new AudioFault(`there is no audio track ${options.track}`);
    checkLayout(first);
    const isOnlyChance = length > 1 && !options.track && reader?.source.size === undefined;
    return {
      first,
      // A track that holds something to release has read the source by itself, and to its end.
      next: async () => (reader && !options.raw && !first?.close ? openNextPart(reader, options) : false),
      warning: isOnlyChance ? `only the first of ${length} audio tracks is read from a stream` : undefined,
      close,
    };
  }
  let opening: Promise<Parts> | undefined;
  try {
    return new TrackStream(name, await unlessAborted(() => (opening = open()), options.signal), options);
  } catch (error) {
    await close();
    // After an abort, opening may still get hold of something.
    if (options.signal?.aborted) opening?.finally(close).catch(() => {});
    throw named(error, name);
  }
}

/** What errors call an input that the caller has not named. A URL's query is left out, since it may hold a key. */
export function nameOf(input: AudioInput): string {
  if (typeof input === 'string') return input;
  if (isResponse(input)) return input.url.replace(/\?.*/, '') || 'audio';
  return input instanceof File ? input.name : 'audio';
}

/** Not `instanceof`, since Node loads its HTTP client when `Response` is first named. */
const isResponse = (input: unknown): input is Response => 'bodyUsed' in Object(input);

function checkOptions({ start = 0, end = Infinity, track = 1, raw }: OpenOptions): void {
  if (!(Number.isFinite(start) && start >= 0 && end >= start)) {
    throw new UsageError(`start and end must be seconds from 0 up, in that order, not ${start} and ${end}`);
  }
  if (!Number.isInteger(track) || track < 1) throw new UsageError(`track must be a whole number from 1, not ${track}`);
  if (raw && !PCM_ENCODINGS.includes(raw.encoding)) {
    throw new UsageError(`the encoding must be one of ${PCM_ENCODINGS.join(', ')}, not ${raw.encoding}`);
  }
}

async function openSource(input: AudioInput): Promise<ByteSource> {
  if (typeof input === 'string') return openFile(input);
  if (input instanceof Uint8Array) return memorySource(input);
  if (input instanceof ArrayBuffer) return memorySource(new Uint8Array(input));
  if (input instanceof Blob) return blobSource(input);
  if (isResponse(input)) {
    if (!input.ok) throw new AudioFault(`the server answered ${input.status} ${input.statusText}`.trim());
    if (input.bodyUsed) throw new AudioFault('the response has been read already');
    return input.body ? streamSource(input.body) : memorySource(new Uint8Array());
  }
  if (Symbol.asyncIterator in Object(input) || input instanceof ReadableStream) {
    return streamSource(input as AsyncIterable<Uint8Array>);
  }
  throw new UsageError('audio must be a path, a Blob, a Response, bytes, a stream of bytes, an AudioBuffer or samples');
}

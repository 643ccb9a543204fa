import { openFile } from '#platform';
import { InputError, UsageError } from '../errors.ts';
import { ByteReader, type ByteSource, blobSource, memorySource, streamSource } from './byte-reader.ts';
import { openRaw } from './formats/raw.ts';
import { openSamples } from './formats/samples.ts';
import { checkLayout } from './limits.ts';
import { openByContent } from './sniff.ts';
import { TrackStream } from './stream.ts';
import { AudioFault, type Track } from './track.ts';
import { type AudioInput, type AudioStream, type OpenOptions, PCM_ENCODINGS, type Samples } from './types.ts';

/** Opens a recording, whose content decides its format. Whatever is wrong with it is an `InputError`. */
export async function openAudio(input: AudioInput, options: OpenOptions = {}): Promise<AudioStream> {
  checkOptions(options);
  const name = options.name ?? nameOf(input);
  let source: ByteSource | undefined;
  let track: Track | undefined;
  const release = async () => {
    track?.close?.();
    await source?.close?.();
  };
  try {
    if (isSamples(input)) {
      track = openSamples(input);
    } else {
      source = await openSource(input);
      const reader = new ByteReader(source);
      track = options.raw ? openRaw(reader, options.raw) : await openByContent(reader, options);
    }
    if ((options.track ?? 1) > (track.audioTracks?.length ?? 1))
      throw new AudioFault(`there is no audio track ${options.track}`);
    checkLayout(track);
    return new TrackStream(name, track, options, release);
  } catch (error) {
    await release();
    throw error instanceof AudioFault ? new InputError(name, error.message, { cause: error.cause }) : error;
  }
}

/** What errors call an input that the caller has not named. */
export function nameOf(input: AudioInput): string {
  if (typeof input === 'string') return input;
  return input instanceof File ? input.name : 'audio';
}

function checkOptions({ start = 0, end = Infinity, raw }: OpenOptions): void {
  if (!(Number.isFinite(start) && start >= 0 && end >= start)) {
    throw new UsageError(`start and end must be seconds from 0 up, in that order, not ${start} and ${end}`);
  }
  if (raw && !PCM_ENCODINGS.includes(raw.encoding)) {
    throw new UsageError(`the encoding must be one of ${PCM_ENCODINGS.join(', ')}, not ${raw.encoding}`);
  }
}

function isSamples(input: AudioInput): input is Samples {
  return typeof input === 'object' && input !== null && 'samples' in input;
}

async function openSource(input: Exclude<AudioInput, Samples>): Promise<ByteSource> {
  if (typeof input === 'string') return openFile(input);
  if (input instanceof Uint8Array) return memorySource(input);
  if (input instanceof ArrayBuffer) return memorySource(new Uint8Array(input));
  if (input instanceof Blob) return blobSource(input);
  if (input?.[Symbol.asyncIterator]) return streamSource(input);
  throw new UsageError('audio must be a path, a Blob, bytes, a stream of bytes or { samples, sampleRate }');
}

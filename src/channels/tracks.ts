import { openAudio } from '../audio/open.ts';
import type { AudioInput, AudioStream, OpenOptions } from '../audio/types.ts';
import { PREFERRED_RATE } from '../defaults.ts';
import { FloatQueue } from '../dsp/float-queue.ts';
import { UsageError } from '../errors.ts';
import type { TrackUse } from '../timeline/types.ts';
import { monoBlocks } from './mono.ts';

/** A recording as detection hears it. */
export interface Recording extends AudioStream {
  /** Known once `blocks` has ended. */
  readonly tracks?: readonly TrackUse[];
}

/** Opens a recording for detection. */
export const openRecording = (input: AudioInput, options: OpenOptions): Promise<Recording> =>
  openAudio(input, { ...options, preferredRate: PREFERRED_RATE });

const BLOCK_SAMPLES = 4 * PREFERRED_RATE;

/**
 * Opens recordings that start together, one a person, as the channels of one. They may differ in format, rate and
 * length. Pass the result to `detectOverlap` with `channels: 'separate'`.
 */
export async function openTracks(
  inputs: readonly AudioInput[],
  { name, raw, sampleRate = PREFERRED_RATE }: Pick<OpenOptions, 'name' | 'raw'> & { sampleRate?: number } = {},
): Promise<AudioStream> {
  if (inputs.length === 0) throw new UsageError('there are no tracks');
  const streams: AudioStream[] = [];
  const close = async () => void (await Promise.all(streams.map((stream) => stream.close())));
  try {
    for (const input of inputs) streams.push(await openAudio(input, { raw, preferredRate: sampleRate }));
  } catch (error) {
    await close();
    throw error;
  }
  return {
    name: name ?? streams.map((stream) => stream.name).join(' + '),
    sampleRate,
    channelCount: streams.length,
    duration: Math.max(...streams.map(({ duration }) => duration ?? 0)) || undefined,
    bitDepth: undefined,
    seekable: false,
    get truncated() {
      return streams.some(({ truncated }) => truncated);
    },
    blocks: () => sideBySide(streams.map((stream) => monoBlocks(stream, sampleRate))),
    close,
  };
}

/** Silence follows a track that ends early. */
async function* sideBySide(tracks: readonly AsyncGenerator<Float32Array>[]): AsyncGenerator<Float32Array[]> {
  const queues = tracks.map(() => new FloatQueue());
  try {
    for (;;) {
      for (const [index, queue] of queues.entries()) {
        while (queue.length < BLOCK_SAMPLES) {
          const { done, value } = await tracks[index].next();
          if (done) break;
          queue.push(value);
        }
      }
      const length = Math.min(BLOCK_SAMPLES, Math.max(...queues.map((queue) => queue.length)));
      if (length === 0) return;
      for (const queue of queues) queue.push(new Float32Array(Math.max(0, length - queue.length)));
      yield queues.map((queue) => queue.take(length));
    }
  } finally {
    await Promise.all(tracks.map((track) => track.return(undefined)));
  }
}

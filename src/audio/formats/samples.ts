import { checkSamples } from '../limits.ts';
import { AudioFault, type Track } from '../track.ts';
import type { Samples } from '../types.ts';

const BLOCK_FRAMES = 1 << 16;

export function channelsOf({ samples }: Samples): Float32Array[] {
  return Array.isArray(samples) ? samples : [samples];
}

export function openSamples(audio: Samples): Track {
  const { sampleRate } = audio;
  const whole = channelsOf(audio);
  if (!whole.every((channel) => channel instanceof Float32Array)) {
    throw new AudioFault('samples must be a Float32Array, or an array with one for each channel');
  }
  const frameCount = whole[0]?.length;
  if (whole.some((channel) => channel.length !== frameCount)) throw new AudioFault('the channels differ in length');

  return {
    sampleRate,
    channelCount: whole.length,
    bitDepth: 32,
    frameCount,
    seekable: true,
    async *decode(from) {
      for (let position = from; position < frameCount; position += BLOCK_FRAMES) {
        const channels = whole.map((channel) => channel.subarray(position, position + BLOCK_FRAMES));
        checkSamples(channels, position, sampleRate);
        yield { position, channels };
      }
      return false;
    },
  };
}

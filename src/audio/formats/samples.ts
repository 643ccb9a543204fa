import { AudioFault, type Track } from '../track.ts';
import type { AudioBufferLike, Samples } from '../types.ts';

const BLOCK_FRAMES = 1 << 16;

/** The arrays of `samples`, one per channel and all of one length. */
export function channelsOf(samples: Samples['samples']): (Float32Array | Int16Array)[] {
  const channels = Array.isArray(samples) ? samples : [samples];
  if (!channels.every((channel) => channel instanceof Float32Array || channel instanceof Int16Array)) {
    throw new AudioFault('samples must be a Float32Array or an Int16Array, or an array with one for each channel');
  }
  if (channels.some(({ length }) => length !== channels[0].length)) {
    throw new AudioFault('the channels differ in length');
  }
  return channels;
}

/** Floats from −1 to 1, one array per channel. Those that are floats already are not copied. */
export function toFloatChannels(samples: Samples['samples']): Float32Array[] {
  return channelsOf(samples).map((channel) => {
    if (channel instanceof Float32Array) return channel;
    const floats = new Float32Array(channel.length);
    for (let i = 0; i < floats.length; i++) floats[i] = channel[i] / 32768;
    return floats;
  });
}

export function openSamples(audio: Samples | AudioBufferLike): Track {
  const { sampleRate } = audio;
  const whole =
    'samples' in audio
      ? channelsOf(audio.samples)
      : Array.from({ length: audio.numberOfChannels }, (_, index) => audio.getChannelData(index));
  const frameCount = whole[0]?.length;
  return {
    sampleRate,
    channelCount: whole.length,
    bitDepth: 8 * whole[0]?.BYTES_PER_ELEMENT,
    duration: frameCount / sampleRate,
    seekable: true,
    async *decode(from) {
      for (let position = Math.round(from * sampleRate); position < frameCount; position += BLOCK_FRAMES) {
        const channels = toFloatChannels(whole.map((channel) => channel.subarray(position, position + BLOCK_FRAMES)));
        yield { time: position / sampleRate, sampleRate, channels };
      }
    },
  };
}

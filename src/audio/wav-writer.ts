import { SAMPLE_BYTES } from './codecs/pcm.ts';
import { toFloatChannels } from './formats/samples.ts';
import type { Samples } from './types.ts';

/** How a written WAV stores its samples. */
export type WavEncoding = 's16le' | 's24le' | 'f32le';

export interface WavFormat {
  sampleRate: number;
  channelCount: number;
  encoding: WavEncoding;
}

/** Short of 4 GiB, since readers take the last sizes to mean that the length is unknown. */
const MAX_RIFF_DATA_BYTES = 2 ** 32 - 2 ** 20;
const SEE_DS64 = 0xffffffff;

/** A whole WAV file. */
export function encodeWav(audio: Samples, encoding: WavEncoding = 's16le'): Uint8Array<ArrayBuffer> {
  const channels = toFloatChannels(audio.samples);
  const header = wavHeader(
    { sampleRate: audio.sampleRate, channelCount: channels.length, encoding },
    channels[0].length,
  );
  const data = encodePcm(channels, encoding);
  const file = new Uint8Array(header.length + data.length + (data.length & 1));
  file.set(header);
  file.set(data, header.length);
  return file;
}

/**
 * What precedes `frameCount` frames in a WAV file: RF64 (EBU Tech 3306) if `capacity` frames would pass 4 GiB.
 * Data of an odd length is followed by one zero byte.
 */
export function wavHeader(
  { sampleRate, channelCount, encoding }: WavFormat,
  frameCount: number,
  capacity = frameCount,
): Uint8Array {
  const frameBytes = channelCount * SAMPLE_BYTES[encoding];
  const dataBytes = frameCount * frameBytes;
  const format = chunk('fmt ', [
    ...integer(encoding === 'f32le' ? 3 : 1, 2),
    ...integer(channelCount, 2),
    ...integer(sampleRate, 4),
    ...integer(sampleRate * frameBytes, 4),
    ...integer(frameBytes, 2),
    ...integer(8 * SAMPLE_BYTES[encoding], 2),
    ...(encoding === 'f32le' ? integer(0, 2) : []),
  ]);
  const riffBytes = 4 + format.length + 8 + dataBytes + (dataBytes % 2);
  if (capacity * frameBytes <= MAX_RIFF_DATA_BYTES) {
    return Uint8Array.from(chunk('RIFF', [...ascii('WAVE'), ...format, ...chunk('data', [], dataBytes)], riffBytes));
  }
  const sizes = [riffBytes + 36, dataBytes, frameCount].flatMap((size) => integer(size, 8));
  const chunks = [...chunk('ds64', [...sizes, ...integer(0, 4)]), ...format, ...chunk('data', [], SEE_DS64)];
  return Uint8Array.from(chunk('RF64', [...ascii('WAVE'), ...chunks], SEE_DS64));
}

/** Interleaves the channels. Integers are rounded and clipped, so that samples read from a WAV come back exactly. */
export function encodePcm(channels: readonly Float32Array[], encoding: WavEncoding): Uint8Array {
  const sampleBytes = SAMPLE_BYTES[encoding];
  const frameBytes = channels.length * sampleBytes;
  const bytes = new Uint8Array(channels[0].length * frameBytes);
  const view = new DataView(bytes.buffer);
  const scale = 2 ** (8 * sampleBytes - 1);
  for (const [channel, samples] of channels.entries()) {
    for (let i = 0, offset = channel * sampleBytes; i < samples.length; i++, offset += frameBytes) {
      if (sampleBytes === 4) {
        view.setFloat32(offset, samples[i], true);
        continue;
      }
      const rounded = Math.floor(samples[i] * scale + 0.5);
      const value = Math.max(-scale, Math.min(scale - 1, rounded));
      view.setInt16(offset, value, true);
      if (sampleBytes === 3) bytes[offset + 2] = value >> 16;
    }
  }
  return bytes;
}

function chunk(id: string, body: number[], size = body.length): number[] {
  return [...ascii(id), ...integer(size, 4), ...body];
}

function ascii(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

function integer(value: number, byteCount: number): number[] {
  return Array.from({ length: byteCount }, (_, index) => Math.floor(value / 256 ** index) % 256);
}

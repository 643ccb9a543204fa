import type { ByteReader } from '../byte-reader.ts';
import { PcmDecoder, SAMPLE_BYTES } from '../codecs/pcm.ts';
import { checkLayout, checkSamples } from '../limits.ts';
import { Pool } from '../pool.ts';
import type { Track } from '../track.ts';
import type { PcmFormat } from '../types.ts';

const decoders = new Pool<PcmDecoder>();

/** Bare samples from the reader's position on: `statedBytes` of them, or else all that there are. */
export function openRaw(
  reader: ByteReader,
  format: PcmFormat,
  { statedBytes, littleEndian = true }: { statedBytes?: number; littleEndian?: boolean } = {},
): Track {
  checkLayout(format);
  const { sampleRate, channelCount, encoding } = format;
  const frameBytes = channelCount * SAMPLE_BYTES[encoding];
  const { size } = reader.source;
  const storedBytes = size === undefined ? Infinity : Math.max(0, size - reader.position);
  const frameCount = Math.floor(Math.min(statedBytes ?? Infinity, storedBytes) / frameBytes);

  return {
    sampleRate,
    channelCount,
    bitDepth: 8 * SAMPLE_BYTES[encoding],
    frameCount: Number.isFinite(frameCount) ? frameCount : undefined,
    seekable: size !== undefined,
    async *decode(from) {
      const key = `${encoding} ${channelCount}`;
      const decoder = decoders.take(key) ?? new PcmDecoder(encoding, channelCount);
      let position = Math.min(from, frameCount);
      reader.skip(position * frameBytes);
      try {
        for (let held = 0; position < frameCount; ) {
          const read = await reader.readInto(decoder.input.subarray(held, (frameCount - position) * frameBytes));
          if (read === 0) break;
          held += read;
          const frames = Math.floor(held / frameBytes);
          if (!littleEndian) swapBytes(decoder.input.subarray(0, frames * frameBytes), SAMPLE_BYTES[encoding]);
          const channels = decoder.decode(frames);
          if (encoding === 'f32le' || encoding === 'f64le') checkSamples(channels, position, sampleRate);
          yield { position, channels };
          position += frames;
          decoder.input.copyWithin(0, frames * frameBytes, held);
          held -= frames * frameBytes;
        }
      } finally {
        decoders.giveBack(decoder, key);
      }
      return position < Math.floor((statedBytes ?? 0) / frameBytes);
    },
  };
}

function swapBytes(bytes: Uint8Array, width: number): void {
  for (let start = 0; start < bytes.length; start += width) {
    for (let low = start, high = start + width - 1; low < high; low++, high--) {
      const byte = bytes[low];
      bytes[low] = bytes[high];
      bytes[high] = byte;
    }
  }
}

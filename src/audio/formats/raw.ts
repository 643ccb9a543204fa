import type { ByteReader } from '../byte-reader.ts';
import { PcmDecoder, SAMPLE_BYTES } from '../codecs/pcm.ts';
import { checkLayout } from '../limits.ts';
import type { Track } from '../track.ts';
import type { PcmFormat } from '../types.ts';

/** Kept from one recording to the next, since making a decoder costs more than decoding a short clip. */
let idle: { key: string; decoder: PcmDecoder } | undefined;

interface RawOptions {
  statedBytes?: number;
  littleEndian?: boolean;
  /** Called with the reader after the stated bytes. If it says so, the samples go on to the end. */
  goesOn?(): Promise<boolean>;
}

/** Bare samples from the reader's position on: `statedBytes` of them, or else all that there are. */
export function openRaw(reader: ByteReader, format: PcmFormat, options: RawOptions = {}): Track {
  checkLayout(format);
  const { statedBytes, littleEndian = true, goesOn } = options;
  const { sampleRate, channelCount, encoding } = format;
  const frameBytes = channelCount * SAMPLE_BYTES[encoding];
  const framesIn = (bytes: number) => Math.floor(bytes / frameBytes);
  const { source, position: firstByte } = reader;
  const storedBytes = Math.max(0, (source.size ?? Infinity) - firstByte);
  const duration = framesIn(Math.min(statedBytes ?? Infinity, storedBytes)) / sampleRate;

  return {
    sampleRate,
    channelCount,
    bitDepth: 8 * SAMPLE_BYTES[encoding],
    duration: Number.isFinite(duration) ? duration : undefined,
    minDuration: framesIn(statedBytes ?? 0) / sampleRate,
    seekable: source.size !== undefined,
    async *decode(from, findings) {
      const key = `${encoding} ${channelCount}`;
      const decoder = idle?.key === key ? idle.decoder : new PcmDecoder(encoding, channelCount);
      idle = undefined;
      let endByte = firstByte + (statedBytes ?? Infinity);
      let position = source.size === undefined ? 0 : Math.round(Math.min(from, duration) * sampleRate);
      reader.seek(firstByte + position * frameBytes);
      try {
        for (let held = 0; ; ) {
          if (reader.position === endByte && (await goesOn?.())) endByte = Infinity;
          if (reader.position >= endByte) break;
          const read = await reader.readInto(decoder.input.subarray(held, held + endByte - reader.position));
          if (read === 0) break;
          held += read;
          const frames = framesIn(held);
          if (!littleEndian) swapBytes(decoder.input.subarray(0, frames * frameBytes), SAMPLE_BYTES[encoding]);
          yield { time: position / sampleRate, sampleRate, channels: decoder.decode(frames) };
          position += frames;
          decoder.input.copyWithin(0, frames * frameBytes, held);
          held -= frames * frameBytes;
        }
      } finally {
        idle = { key, decoder };
      }
      findings.end = position / sampleRate;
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

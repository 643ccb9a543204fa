import { OpusDecoder } from 'opus-decoder';
import { concatenate } from '../../dsp/arrays.ts';
import { type ByteReader, hasText, viewOf } from '../byte-reader.ts';
import type { Track } from '../track.ts';

export async function openOgg(reader: ByteReader, preferredRate?: number): Promise<Track | undefined> {
  const head = (await reader.peek(47)).subarray(28);
  if (!hasText(head, 0, 'OpusHead') || head[9] > 2) return undefined;
  const channelCount = head[9];
  const sampleRate = preferredRate === 16000 ? 16000 : 48000;
  const preSkip = viewOf(head).getUint16(10, true);
  return {
    sampleRate,
    channelCount,
    frameCount: undefined,
    seekable: false,
    async *decode() {
      const decoder = new OpusDecoder({ sampleRate, channels: channelCount });
      await decoder.ready;
      let position = -Math.round((preSkip * sampleRate) / 48000);
      let partial: number[] = [];
      for (let index = 0; ; ) {
        const header = (await reader.read(27)).slice();
        if (header.length < 27) return true;
        const lacing = (await reader.read(header[26])).slice();
        const parts: Float32Array[][] = [];
        for (const size of lacing) {
          partial.push(...(await reader.read(size)));
          if (size === 255) continue;
          if (index++ >= 2) parts.push(decoder.decodeFrame(Uint8Array.from(partial)).channelData);
          partial = [];
        }
        const end = Math.round(((Number(viewOf(header).getBigInt64(6, true)) - preSkip) * sampleRate) / 48000);
        const channels = Array.from({ length: channelCount }, (_, channel) =>
          concatenate(parts.map((part) => part[channel])).subarray(0, header[5] & 4 ? end - position : undefined),
        );
        yield { position, channels };
        position += channels[0].length;
        if (header[5] & 4) return false;
      }
    },
  };
}

import { FlacDecoder } from './flac.ts';
import { parseStreamInfo } from './flac-headers.ts';
import { createOpusDecoder } from './opus.ts';
import type { PacketDecoder } from './packets.ts';
import { createVorbisDecoder } from './vorbis.ts';

export type PacketCodec = 'opus' | 'vorbis' | 'flac';

/** A decoder from the codec's header packets: Opus's first, Vorbis's three, or FLAC's signature with what follows it. */
export function createPacketDecoder(
  codec: PacketCodec,
  headers: readonly Uint8Array[],
  preferredRate?: number,
): PacketDecoder {
  const [first = new Uint8Array(), , third = new Uint8Array()] = headers;
  if (codec === 'opus') return createOpusDecoder(first, preferredRate);
  if (codec === 'vorbis') return createVorbisDecoder(first, third);
  return new FlacDecoder(parseStreamInfo(first.subarray(8)));
}

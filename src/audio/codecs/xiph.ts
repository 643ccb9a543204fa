// The codecs that Ogg and Matroska carry.
import { canDecodeFlac, FlacDecoder } from './flac.ts';
import { parseStreamInfo } from './flac-headers.ts';
import { createOpusDecoder } from './opus.ts';
import type { PacketDecoder } from './packets.ts';
import { createVorbisDecoder } from './vorbis.ts';

/**
 * A decoder from the codec's header packets: Opus's first, Vorbis's three, or FLAC's signature with what follows it.
 * Returns nothing for what another decoder must take.
 */
export function createXiphDecoder(
  codec: string | null,
  headers: readonly Uint8Array[],
  preferredRate?: number,
): PacketDecoder | undefined {
  const [first = new Uint8Array(), , third = new Uint8Array()] = headers;
  if (codec === 'opus') return createOpusDecoder(first, preferredRate);
  if (codec === 'vorbis') return createVorbisDecoder(first, third);
  const info = codec === 'flac' ? parseStreamInfo(first.subarray(8)) : undefined;
  return info && canDecodeFlac(info) ? new FlacDecoder(info) : undefined;
}

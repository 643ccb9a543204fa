import { FlacDecoder, parseStreamInfo } from './flac.ts';
import type { PacketDecoder } from './packets.ts';

export type PacketCodec = 'opus' | 'vorbis' | 'flac';

/**
 * A decoder from the codec's header packets: Opus's first, Vorbis's three, or FLAC's signature with what follows it.
 * The WebAssembly of Opus and Vorbis loads on first use.
 */
export async function createPacketDecoder(
  codec: PacketCodec,
  headers: readonly Uint8Array[],
  preferredRate?: number,
): Promise<PacketDecoder> {
  const [first = new Uint8Array(), , third = new Uint8Array()] = headers;
  if (codec === 'opus') return (await import('./opus.ts')).createOpusDecoder(first, preferredRate);
  if (codec === 'vorbis') return (await import('./vorbis.ts')).createVorbisDecoder(first, third);
  return new FlacDecoder(parseStreamInfo(first.subarray(8)));
}

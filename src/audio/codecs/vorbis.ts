import type { OggVorbisDecoder } from '@wasm-audio-decoders/ogg-vorbis';
import { viewOf } from '../byte-reader.ts';
import { checkLayout } from '../limits.ts';
import { AudioFault } from '../track.ts';
import { inWavOrder, type PacketDecoder, whenReady } from './packets.ts';

type OggPage = Parameters<OggVorbisDecoder['decodeOggPages']>[0][number];

const IDENTIFICATION_BYTES = 30;

/** Takes the first and the third of the stream's header packets (Vorbis I, section 4.2). */
export function createVorbisDecoder(identification: Uint8Array, vorbisSetup: Uint8Array): PacketDecoder {
  if (identification.length !== IDENTIFICATION_BYTES) throw new AudioFault('the Vorbis header is damaged');
  const channelCount = identification[11];
  const sampleRate = viewOf(identification).getUint32(12, true);
  checkLayout({ sampleRate, channelCount });

  let libvorbis: OggVorbisDecoder | undefined;
  return {
    sampleRate,
    channelCount,
    delay: 0,
    async decode(packets) {
      // The package takes parsed Ogg pages, so packets from any container are handed over as one.
      const codecFrames = packets.map((data) => ({ data, header: { vorbisSetup } }));
      const page = { data: libvorbis ? new Uint8Array() : identification, codecFrames } as OggPage;
      libvorbis ??= await whenReady(new (await import('@wasm-audio-decoders/ogg-vorbis')).OggVorbisDecoder());
      // It goes on after libvorbis has refused a header, and then traps or gives no channels.
      const decoded = await libvorbis.decodeOggPages([page]).catch(() => undefined);
      if (decoded?.channelData.length !== channelCount) throw new AudioFault('the Vorbis header or data is damaged');
      return { channels: inWavOrder(decoded.channelData), isDamaged: decoded.errors.length > 0 };
    },
  };
}

import { OggVorbisDecoder } from '@wasm-audio-decoders/ogg-vorbis';
import { viewOf } from '../byte-reader.ts';
import { checkLayout } from '../limits.ts';
import { AudioFault } from '../track.ts';
import type { PacketDecoder } from './packets.ts';
import { inWavOrder } from './xiph-channels.ts';

/** The package's own packet decoder. Its public class reads only Ogg, and WebM holds Vorbis too. */
interface LibVorbis {
  sendSetupHeader(packet: Uint8Array): void;
  initDsp(): void;
  decodePackets(packets: Uint8Array[]): { channelData: Float32Array[] };
}

const IDENTIFICATION_BYTES = 30;
/** The size of the package's input buffer. */
const MAX_PACKET_BYTES = 128 * 1024;

/** Takes the first and the third of the stream's header packets (Vorbis I, section 4.2). */
export async function createVorbisDecoder(identification: Uint8Array, setup: Uint8Array): Promise<PacketDecoder> {
  const damaged = 'the Vorbis header is damaged';
  if (identification.length !== IDENTIFICATION_BYTES) throw new AudioFault(damaged);
  const channelCount = identification[11];
  const sampleRate = viewOf(identification).getUint32(12, true);
  checkLayout({ sampleRate, channelCount });

  const owner = new OggVorbisDecoder();
  await owner.ready;
  const codec = (owner as unknown as { _decoder: LibVorbis })._decoder;
  guard(damaged, () => {
    codec.sendSetupHeader(identification);
    codec.sendSetupHeader(setup);
    codec.initDsp();
  });
  return {
    sampleRate,
    channelCount,
    delay: 0,
    decode(packet) {
      const packets = [packet.subarray(0, MAX_PACKET_BYTES)];
      const { channelData } = guard('the Vorbis data is damaged', () => codec.decodePackets(packets));
      if (channelData.length !== channelCount) throw new AudioFault(damaged);
      return inWavOrder(channelData);
    },
    close() {},
  };
}

/** The package goes on after libvorbis has refused a header, and then traps. */
function guard<T>(reason: string, operation: () => T): T {
  try {
    return operation();
  } catch (cause) {
    throw new AudioFault(reason, { cause });
  }
}

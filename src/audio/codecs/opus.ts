import { hasText, viewOf } from '../byte-reader.ts';
import { checkLayout } from '../limits.ts';
import { Pool } from '../pool.ts';
import { AudioFault } from '../track.ts';
import { LibOpus, MAX_PACKET_FRAMES } from './libopus.ts';
import { type PacketDecoder, planesOf } from './packets.ts';
import { inWavOrder } from './xiph-channels.ts';

/** The rate at which Opus counts time, whatever the rate of decoding. */
const OPUS_CLOCK = 48000;
/** The other rates that libopus can decode at. */
const DIRECT_RATES = [8000, 12000, 16000, 24000];

const libraries = new Pool<LibOpus>();

/** `head` is the identification header (RFC 7845, section 5.1). */
export async function createOpusDecoder(head: Uint8Array, preferredRate = OPUS_CLOCK): Promise<PacketDecoder> {
  const { channelCount, preSkip, gain, family, ...layout } = parseHead(head);
  const sampleRate = DIRECT_RATES.includes(preferredRate) ? preferredRate : OPUS_CLOCK;
  checkLayout({ sampleRate, channelCount });

  const library = libraries.take() ?? (await LibOpus.load());
  library.reset(sampleRate, layout);
  const lengthOf = (packet: Uint8Array) => (ticksIn(packet) * sampleRate) / OPUS_CLOCK;

  return {
    sampleRate,
    channelCount,
    delay: Math.round((preSkip * sampleRate) / OPUS_CLOCK),
    lengthOf,
    decode(packet) {
      const length = lengthOf(packet);
      const samples = library.output.subarray(0, length * channelCount);
      if (length > 0 && library.decode(packet) !== length) samples.fill(0);
      if (gain !== 1) for (let i = 0; i < samples.length; i++) samples[i] *= gain;
      const channels = planesOf(samples, channelCount, length);
      return family === 1 ? inWavOrder(channels) : channels;
    },
    close() {
      if (library.reusable) libraries.giveBack(library);
    },
  };
}

function parseHead(head: Uint8Array) {
  const channelCount = head[9];
  const family = head[18];
  const streamCount = family === 0 ? 1 : head[19];
  const coupledCount = family === 0 ? channelCount - 1 : head[20];
  const mapping = family === 0 ? [0, 1].slice(0, channelCount) : [...head.subarray(21, 21 + channelCount)];
  const intact =
    head.length >= 19 &&
    hasText(head, 0, 'OpusHead') &&
    streamCount >= Math.max(1, coupledCount) &&
    streamCount <= channelCount &&
    mapping.length === channelCount &&
    mapping.every((index) => index === 255 || index < streamCount + coupledCount);
  if (!intact) throw new AudioFault('the Opus header is damaged');
  const preSkip = viewOf(head).getUint16(10, true);
  const gain = 10 ** (viewOf(head).getInt16(16, true) / 256 / 20);
  return { channelCount, preSkip, gain, family, streamCount, coupledCount, mapping };
}

/** From the table-of-contents byte (RFC 6716, section 3.1), and 0 for a packet that makes no sense. */
function ticksIn(packet: Uint8Array): number {
  if (packet.length === 0) return 0;
  const config = packet[0] >> 3;
  const code = packet[0] & 3;
  const frames = code === 3 ? packet[1] & 63 : Math.min(2, code + 1);
  const each =
    config < 12 ? Math.min(2880, 480 << (config & 3)) : config < 16 ? 480 << (config & 1) : 120 << (config & 3);
  return frames * each <= MAX_PACKET_FRAMES ? frames * each : 0;
}

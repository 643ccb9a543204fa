import type { OpusDecoder, OpusDecoderSampleRate } from 'opus-decoder';
import { decibelsToGain } from '../../dsp/scales.ts';
import { hasText, viewOf } from '../byte-reader.ts';
import { checkLayout } from '../limits.ts';
import { AudioFault } from '../track.ts';
import { inWavOrder, type PacketDecoder, quietly, silence, whenReady } from './packets.ts';

/** The rate at which Opus counts time, whatever the rate of decoding. */
const OPUS_CLOCK = 48000;
/** The other rates that libopus can decode at. */
const DIRECT_RATES = [8000, 12000, 16000, 24000] as const;
/** 120 ms. */
const MAX_PACKET_TICKS = 5760;
/** For each channel. The package's buffer holds no more, which is 120 ms at 256 kbit/s. */
const MAX_PACKET_BYTES = 3840;

/** `head` is the identification header (RFC 7845, section 5.1). */
export function createOpusDecoder(head: Uint8Array, preferredRate?: number): PacketDecoder {
  const { channelCount, preSkip, gain, family, streamCount, coupledCount, mapping } = parseHead(head);
  const sampleRate = DIRECT_RATES.find((rate) => rate === preferredRate) ?? OPUS_CLOCK;
  checkLayout({ sampleRate, channelCount });
  const layout = {
    channels: channelCount,
    streamCount,
    coupledStreamCount: coupledCount,
    channelMappingTable: mapping,
  };
  const lengthOf = (packet: Uint8Array) => (ticksIn(packet) * sampleRate) / OPUS_CLOCK;

  let libopus: OpusDecoder<OpusDecoderSampleRate> | undefined;
  return {
    sampleRate,
    channelCount,
    delay: Math.round((preSkip * sampleRate) / OPUS_CLOCK),
    lengthOf,
    async decode(packets) {
      if (packets.some((packet) => packet.length > MAX_PACKET_BYTES * channelCount)) {
        throw new AudioFault('an Opus packet is damaged, or too large to decode; convert the file to WAV first');
      }
      libopus ??= await whenReady(new (await import('opus-decoder')).OpusDecoder({ sampleRate, ...layout }));
      const decoder = libopus;
      const { channelData, errors } = quietly(() => decoder.decodeFrames(packets.filter(lengthOf)));
      const channels = padTo(
        channelData,
        packets.reduce((sum, packet) => sum + lengthOf(packet), 0),
      );
      if (gain !== 1) for (const samples of channels) for (let i = 0; i < samples.length; i++) samples[i] *= gain;
      return { channels: family === 1 ? inWavOrder(channels) : channels, isDamaged: errors.length > 0 };
    },
  };
}

/** A damaged packet gives no samples, so silence makes up the time. */
function padTo(channels: Float32Array[], length: number): Float32Array[] {
  if (channels[0].length === length) return channels;
  const padded = silence(channels.length, length);
  for (const [index, samples] of channels.entries()) padded[index].set(samples);
  return padded;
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
  const gain = decibelsToGain(viewOf(head).getInt16(16, true) / 256);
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
  return frames * each <= MAX_PACKET_TICKS ? frames * each : 0;
}

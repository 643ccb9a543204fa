/** The header of a layer III frame (ISO/IEC 11172-3 and 13818-3, section 2.4.1.3). */
export interface FrameHeader {
  sampleRate: number;
  channelCount: number;
  /** Samples in each channel. */
  length: number;
  bytes: number;
  sideInfoBytes: number;
}

export const HEADER_BYTES = 4;
/** Samples by which a decoder lags. */
export const DECODER_DELAY = 529;
/** With LAME's own, which is assumed where no tag gives the encoder's. */
export const USUAL_DELAY = DECODER_DELAY + 576;
/** In kbit/s. Index 0 is the free format, which is not supported. */
const MPEG1_BITRATES = [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
const MPEG2_BITRATES = [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
const MPEG1_RATES = [44100, 48000, 32000];
/** By the version field: MPEG-2.5, reserved, MPEG-2 and MPEG-1. */
const RATE_FACTORS = [0.25, 0, 0.5, 1];
const MONO = 3;

export function parseFrameHeader(bytes: Uint8Array, at = 0): FrameHeader | undefined {
  // Eleven ones, and the layer's field.
  if (at + HEADER_BYTES > bytes.length || bytes[at] !== 0xff || (bytes[at + 1] & 0xe6) !== 0xe2) return undefined;
  const factor = RATE_FACTORS[(bytes[at + 1] >> 3) & 3];
  const mpeg1 = factor === 1;
  const bitrate = (mpeg1 ? MPEG1_BITRATES : MPEG2_BITRATES)[bytes[at + 2] >> 4];
  const sampleRate = Math.round(MPEG1_RATES[(bytes[at + 2] >> 2) & 3] * factor);
  if (!bitrate || !sampleRate) return undefined;

  const length = mpeg1 ? 1152 : 576;
  const mono = bytes[at + 3] >> 6 === MONO;
  return {
    sampleRate,
    channelCount: mono ? 1 : 2,
    length,
    bytes: Math.floor((125 * length * bitrate) / sampleRate) + ((bytes[at + 2] >> 1) & 1),
    sideInfoBytes: mono ? (mpeg1 ? 17 : 9) : mpeg1 ? 32 : 17,
  };
}

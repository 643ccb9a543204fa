import { AudioFault } from './track.ts';

const MIN_SAMPLE_RATE = 4_000;
const MAX_SAMPLE_RATE = 768_000;
const MAX_CHANNELS = 64;
/** Floats on the scale of 32-bit integers pass; much larger ones would overflow a power spectrum. */
const MAX_MAGNITUDE = 2 ** 32;

export function checkLayout({ sampleRate, channelCount }: { sampleRate: number; channelCount: number }): void {
  if (!Number.isInteger(sampleRate) || sampleRate < MIN_SAMPLE_RATE || sampleRate > MAX_SAMPLE_RATE) {
    const range = `${MIN_SAMPLE_RATE} to ${MAX_SAMPLE_RATE} Hz`;
    throw new AudioFault(`the sample rate is ${sampleRate} Hz, and must be a whole number from ${range}`);
  }
  if (!Number.isInteger(channelCount) || channelCount < 1 || channelCount > MAX_CHANNELS) {
    throw new AudioFault(`there are ${channelCount} channels, and must be 1 to ${MAX_CHANNELS}`);
  }
}

/** The index of the first sample that is NaN, infinite or absurdly large, or −1. */
function findInvalidSample(samples: Float32Array): number {
  for (let i = 0; i < samples.length; i++) if (!(Math.abs(samples[i]) <= MAX_MAGNITUDE)) return i;
  return -1;
}

export function checkSamples(channels: readonly Float32Array[], position: number, sampleRate: number): void {
  for (const samples of channels) {
    const index = findInvalidSample(samples);
    if (index < 0) continue;
    const seconds = ((position + index) / sampleRate).toFixed(3);
    throw new AudioFault(`the sample at ${seconds} s is ${samples[index]}, which is not audio`);
  }
}

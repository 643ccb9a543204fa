import { Workspace } from '../kernels/workspace.ts';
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

const CHECKED_AT_ONCE = 1 << 12;
let scratch: { workspace: Workspace; floats: Float32Array } | undefined;

/** Refuses a sample that is NaN, infinite or absurdly large. `position` is the number of the first. */
export function checkSamples(channels: readonly Float32Array[], position: number, sampleRate: number): void {
  if (!scratch) {
    const workspace = new Workspace();
    scratch = { workspace, floats: workspace.floats(workspace.reserve(4 * CHECKED_AT_ONCE), CHECKED_AT_ONCE) };
  }
  const { workspace, floats } = scratch;
  for (const samples of channels) {
    for (let start = 0; start < samples.length; start += CHECKED_AT_ONCE) {
      const part = samples.subarray(start, start + CHECKED_AT_ONCE);
      floats.set(part);
      const index = workspace.kernels.findBeyond(floats.byteOffset, part.length, MAX_MAGNITUDE);
      if (index < 0) continue;
      const seconds = ((position + start + index) / sampleRate).toFixed(3);
      throw new AudioFault(`the sample at ${seconds} s is ${part[index]}, which is not audio`);
    }
  }
}

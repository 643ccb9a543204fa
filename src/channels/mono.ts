import { Resampler } from '../audio/resampler.ts';
import type { AudioStream } from '../audio/types.ts';
import { Downmixer } from './downmix.ts';

/** Drift is a whole number of these parts, so that it is a ratio of two sample rates. */
export const DRIFT_PARTS = 100_000;

/**
 * A recording as one channel at `sampleRate`, made longer by the share `drift`. Each block is valid until the next is
 * asked for.
 */
export async function* monoBlocks(stream: AudioStream, sampleRate: number, drift = 0): AsyncGenerator<Float32Array> {
  const downmixer = stream.channelCount > 1 ? new Downmixer(stream.sampleRate, stream.channelCount) : undefined;
  const rate = new Resampler(stream.sampleRate, sampleRate);
  const clock = new Resampler(DRIFT_PARTS, Math.round(DRIFT_PARTS * (1 + drift)));
  for await (const channels of stream.blocks()) yield clock.push(rate.push(downmixer?.push(channels) ?? channels[0]));
  if (downmixer) yield clock.push(rate.push(downmixer.flush()));
  yield clock.push(rate.flush());
  yield clock.flush();
}

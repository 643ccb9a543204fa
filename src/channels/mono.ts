import { Resampler } from '../audio/resampler.ts';
import type { AudioStream } from '../audio/types.ts';
import { Downmixer } from './downmix.ts';

/** A recording as one channel at `sampleRate`. Each block is valid until the next is asked for. */
export async function* monoBlocks(stream: AudioStream, sampleRate: number): AsyncGenerator<Float32Array> {
  const downmixer = new Downmixer(stream.sampleRate, stream.channelCount);
  const resampler = new Resampler(stream.sampleRate, sampleRate);
  for await (const channels of stream.blocks()) yield resampler.push(downmixer.push(channels));
  yield resampler.push(downmixer.flush());
  yield resampler.flush();
}

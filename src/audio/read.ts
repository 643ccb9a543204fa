import { concatenate } from '../dsp/arrays.ts';
import { meanOf } from './conform.ts';
import { openAudio } from './open.ts';
import { resample } from './resampler.ts';
import type { AudioInput, OpenOptions } from './types.ts';

/** A whole recording in memory, one array per channel. For long ones, use `openAudio`. */
export async function readAudio(
  input: AudioInput,
  options?: OpenOptions,
): Promise<{ sampleRate: number; samples: Float32Array[] }> {
  const audio = await openAudio(input, options);
  const parts = Array.from({ length: audio.channelCount }, (): Float32Array[] => []);
  for await (const block of audio.blocks()) {
    for (const [channel, samples] of block.entries()) parts[channel].push(samples.slice());
  }
  return { sampleRate: audio.sampleRate, samples: parts.map(concatenate) };
}

/** A whole recording in memory, as the mean of its channels at `sampleRate`. */
export async function readMono(input: AudioInput, sampleRate: number, options?: OpenOptions): Promise<Float32Array> {
  const audio = await readAudio(input, { preferredRate: sampleRate, ...options });
  return resample(meanOf(audio.samples), audio.sampleRate, sampleRate);
}

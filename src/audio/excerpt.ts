import type { Span } from '../timeline/types.ts';
import { readAudio, readMono } from './read.ts';
import type { AudioInput } from './types.ts';

/** A stretch of a recording for a person to hear, at its own rate. Stereo stays stereo, and more channels are mixed. */
export async function readExcerpt(
  input: AudioInput,
  { start, end }: Span,
  { mono = false } = {},
): Promise<{ sampleRate: number; samples: Float32Array[] }> {
  const audio = await readAudio(input, { start, end });
  const { sampleRate } = audio;
  return audio.samples.length > (mono ? 1 : 2) ? { sampleRate, samples: [await readMono(audio, sampleRate)] } : audio;
}

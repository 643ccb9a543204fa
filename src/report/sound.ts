// A recording's audio as the detector heard it, for playing and drawing.
import { readExcerpt } from '../audio/excerpt.ts';
import type { AudioInput, AudioStream } from '../audio/types.ts';
import { monoBlocks } from '../channels/mono.ts';
import { openRecording, openTracks } from '../channels/tracks.ts';
import { concatenate } from '../dsp/arrays.ts';
import type { Span, TrackUse } from '../timeline/types.ts';

/** Hz. Enough for speech to sound natural. */
const MIX_RATE = 24_000;

export interface Sound<Input extends AudioInput = AudioInput> {
  /** Several are one track per person. */
  readonly files: readonly Input[];
  /** From the result: the tracks that were used, and how far each was moved. */
  readonly tracks?: readonly TrackUse[];
}

export function openSound(
  { files, tracks }: Sound,
  more: Partial<Span> & { sampleRate?: number } = {},
): Promise<AudioStream> {
  const options = { ...more, tracks };
  return files.length > 1 ? openTracks(files, options) : openRecording(files[0], options);
}

/** A stretch in the result's time. Tracks are mixed. */
export async function readSound(
  sound: Sound,
  { start, end }: Span,
  { mono = false } = {},
): Promise<{ sampleRate: number; samples: Float32Array[] }> {
  if (sound.files.length === 1 && !sound.tracks) return readExcerpt(sound.files[0], { start, end }, { mono });
  const blocks: Float32Array[] = [];
  const audio = await openSound(sound, { start, end, sampleRate: MIX_RATE });
  for await (const block of monoBlocks(audio, MIX_RATE)) blocks.push(block.slice());
  return { sampleRate: MIX_RATE, samples: [concatenate(blocks)] };
}

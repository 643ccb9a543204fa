import { openAudio } from '../audio/open.ts';
import { frameCountOf, readSpans } from '../audio/span-reader.ts';
import type { AudioInput } from '../audio/types.ts';
import { UsageError } from '../errors.ts';
import { type CutOptions, type UsableSpan, usableSpans } from '../timeline/usable.ts';
import { type DetectOptions, detectOverlap } from './analyze.ts';

/** A stretch of a recording, at its own rate and with all its channels. */
export interface Clip extends UsableSpan {
  readonly sampleRate: number;
  readonly samples: Float32Array[];
}

/** The usable speech of a recording, with the overlap removed, a clip at a time. */
export async function* cutOverlap(
  input: Exclude<AudioInput, AsyncIterable<Uint8Array>>,
  options: DetectOptions & CutOptions = {},
): AsyncGenerator<Clip> {
  if (Symbol.asyncIterator in Object(input)) throw new UsageError('cutting reads twice, so it cannot take a stream');
  const spans = usableSpans(await detectOverlap(input, options), options);
  const audio = await openAudio(input, { name: options.name, raw: options.raw });
  const { sampleRate } = audio;
  let clip: Clip | undefined;
  let filled = 0;
  const finished = (whole: Clip): Clip => ({ ...whole, samples: whole.samples.map((all) => all.subarray(0, filled)) });

  for await (const { index, offset, channels } of readSpans(audio, spans)) {
    options.signal?.throwIfAborted();
    if (!clip || offset === 0) {
      if (clip) yield finished(clip);
      const length = frameCountOf(spans[index], sampleRate);
      clip = { ...spans[index], sampleRate, samples: channels.map(() => new Float32Array(length)) };
    }
    for (const [channel, samples] of channels.entries()) clip.samples[channel].set(samples, offset);
    filled = offset + channels[0].length;
  }
  if (clip) yield finished(clip);
}

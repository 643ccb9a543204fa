import type { Span } from '../timeline/types.ts';
import type { AudioStream } from './types.ts';

/** The frames of one block that lie inside one span. */
export interface SpanPart {
  /** Which span. */
  index: number;
  /** Frames from the span's start to this part. */
  offset: number;
  /** Valid until the next part is asked for. */
  channels: Float32Array[];
}

export function frameCountOf({ start, end }: Span, sampleRate: number): number {
  return Math.round(end * sampleRate) - Math.round(start * sampleRate);
}

/**
 * Reads sorted, disjoint spans in one pass, and closes `audio`, which was opened at `audioStart` seconds. A span past
 * the end comes out short, or not at all.
 */
export async function* readSpans(audio: AudioStream, spans: readonly Span[], audioStart = 0): AsyncGenerator<SpanPart> {
  let index = 0;
  let position = Math.round(audioStart * audio.sampleRate);
  for await (const block of audio.blocks()) {
    const blockEnd = position + block[0].length;
    for (; index < spans.length; index++) {
      const start = Math.round(spans[index].start * audio.sampleRate);
      const end = start + frameCountOf(spans[index], audio.sampleRate);
      const from = Math.max(start, position);
      if (from < Math.min(end, blockEnd)) {
        const channels = block.map((samples) => samples.subarray(from - position, end - position));
        yield { index, offset: from - start, channels };
      }
      if (end > blockEnd) break;
    }
    if (index === spans.length) return;
    position = blockEnd;
  }
}

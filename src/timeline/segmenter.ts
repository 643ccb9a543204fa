import type { Frames } from './frames.ts';
import { type FrameRange, framesIn, SPEAKING, spanOf } from './frames.ts';
import type { Span } from './types.ts';

export interface SegmentRules {
  readonly threshold: number;
  /** Seconds. Shorter segments are dropped. */
  readonly minDuration: number;
  /** Seconds. Segments that are closer are joined, before any is dropped. */
  readonly minGap: number;
}

/** Finds the runs of overlapped frames, and gives each out as soon as nothing can extend it. */
export class Segmenter {
  readonly #threshold: number;
  readonly #minFrames: number;
  readonly #gapFrames: number;
  #next = 0;
  #open: { from: number; to: number } | undefined;

  constructor(step: number, { threshold, minDuration, minGap }: SegmentRules) {
    // Scores are single precision, and a score that equals the threshold counts.
    this.#threshold = Math.fround(threshold);
    this.#minFrames = framesIn(minDuration, step);
    this.#gapFrames = Math.max(1, framesIn(minGap, step));
  }

  /** The run that has begun and not yet closed. */
  get open(): FrameRange | undefined {
    return this.#open;
  }

  push({ overlap, speech }: Frames): FrameRange[] {
    const closed: FrameRange[] = [];
    for (let i = 0; i < overlap.length; i++) {
      const after = this.#next + i + 1;
      if (overlap[i] >= this.#threshold && speech[i] >= SPEAKING) {
        this.#open ??= { from: after - 1, to: after };
        this.#open.to = after;
      } else if (this.#open && after - this.#open.to >= this.#gapFrames) closed.push(...this.flush());
    }
    this.#next += overlap.length;
    return closed;
  }

  flush(): FrameRange[] {
    const run = this.#open;
    this.#open = undefined;
    return run && run.to - run.from >= this.#minFrames ? [run] : [];
  }
}

export function findRuns(frames: Frames, step: number, rules: SegmentRules): FrameRange[] {
  const segmenter = new Segmenter(step, rules);
  return [...segmenter.push(frames), ...segmenter.flush()];
}

/** Where a track of speech or activity scores says that somebody speaks. It begins at frame `first`. */
export function speakingSpans(track: Float32Array, step: number, duration: number, first = 0): Span[] {
  return findRuns({ overlap: track, speech: track }, step, { threshold: SPEAKING, minDuration: 0, minGap: 0 })
    .map(({ from, to }) => spanOf({ from: first + from, to: first + to }, step, duration))
    .filter(({ start, end }) => end > start);
}

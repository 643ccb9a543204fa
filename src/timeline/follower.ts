import type { FrameLayout } from './analysis.ts';
import type { Frames } from './frames.ts';
import { FrameQueue, type FrameRange, framesIn, spanOf } from './frames.ts';
import { Segmenter, type SegmentRules } from './segmenter.ts';
import { describeRuns } from './segments.ts';
import { roundTime } from './spans.ts';
import { FLOOR_SECONDS } from './speakers.ts';
import type { OverlapSegment, Span } from './types.ts';

/** What the latest audio of a stream has settled. */
export interface LiveUpdate {
  /** The segments that have just closed. */
  readonly segments: OverlapSegment[];
  /** An overlap that is still going on. It is dropped if it ends up too short. */
  readonly open?: Span;
  /** The time of the first new frame, in seconds. */
  readonly start: number;
  /** The new frames' overlap scores. */
  readonly scores: Float32Array;
  /** The new frames' speech scores: somebody speaks from 0.5 up. */
  readonly speech: Float32Array;
}

/** Turns a stream of frames into segments, and keeps only the frames that the next segment may need. */
export class SegmentFollower {
  readonly #layout: FrameLayout;
  readonly #segmenter: Segmenter;
  readonly #recent = new FrameQueue();

  constructor(layout: FrameLayout, rules: SegmentRules) {
    this.#layout = layout;
    this.#segmenter = new Segmenter(layout.step, rules);
  }

  push(frames: Frames): LiveUpdate {
    return this.#update(frames, this.#segmenter.push(frames), Infinity);
  }

  /** Takes the last frames of a stream that was `duration` seconds long. */
  flush(frames: Frames, duration: number): LiveUpdate {
    return this.#update(frames, [...this.#segmenter.push(frames), ...this.#segmenter.flush()], duration);
  }

  #update(frames: Frames, closed: FrameRange[], duration: number): LiveUpdate {
    const { step } = this.#layout;
    const { open } = this.#segmenter;
    const recent = this.#recent;
    const start = roundTime(recent.end * step);
    recent.push(frames);
    const segments = describeRuns(closed, { ...this.#layout, duration, frames: recent.frames }, recent.first);
    recent.dropBefore((open?.from ?? recent.end) - framesIn(FLOOR_SECONDS, step));
    return {
      segments,
      open: open && spanOf(open, step, duration),
      start,
      scores: frames.overlap,
      speech: frames.speech,
    };
  }
}

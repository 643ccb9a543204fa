import type { FrameLayout } from './analysis.ts';
import { CONTEXT_SECONDS } from './floor.ts';
import { FrameQueue, type FrameRange, type Frames, framesIn, sliceFrames, spanOf } from './frames.ts';
import { Segmenter, type SegmentRules, speakingSpans } from './segmenter.ts';
import { describeRuns } from './segments.ts';
import { roundTime } from './spans.ts';
import { type Evidence, nameSpeakers } from './speakers.ts';
import type { OverlapSegment, Span } from './types.ts';

/** What the latest audio of a stream has settled. */
export interface LiveUpdate {
  /** The segments that have just closed. They have no `type`, which depends on what follows. */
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

/** Says who speaks in `frames`, which begin at frame `first`, a whole second, and end with an overlap. */
export type Witness = (frames: Frames, first: number) => Evidence;

/** Turns a stream of frames into segments, and keeps only the frames that the next segment may need. */
export class SegmentFollower {
  readonly #layout: FrameLayout;
  readonly #segmenter: Segmenter;
  readonly #witness: Witness | undefined;
  readonly #recent = new FrameQueue();
  #previous: OverlapSegment | undefined;

  /** Without a `witness`, the channels say who speaks. */
  constructor(layout: FrameLayout, rules: SegmentRules, witness?: Witness) {
    this.#layout = layout;
    this.#segmenter = new Segmenter(layout.step, rules);
    this.#witness = witness;
  }

  /** The earliest frame that is still needed. */
  get first(): number {
    return this.#recent.first;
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
    const segments = closed.flatMap((run) => this.#describe(run, duration));
    recent.dropBefore(this.#contextStart(open?.from ?? recent.end));
    return {
      segments,
      open: open && spanOf(open, step, duration),
      start,
      scores: frames.overlap,
      speech: frames.speech,
    };
  }

  #describe(run: FrameRange, duration: number): OverlapSegment[] {
    const { step, talkers } = this.#layout;
    // The same frames whatever the chunking.
    const first = this.#contextStart(run.from);
    const frames = sliceFrames(this.#recent.frames, first - this.#recent.first, run.to - this.#recent.first);
    return describeRuns([run], { ...this.#layout, duration, frames }, first).map((segment) => {
      if (talkers?.kind === 'voices') return segment;
      const tracks = new Map(
        frames.activity?.map((track, channel) => [
          talkers?.names[channel] ?? '',
          speakingSpans(track, step, duration, first),
        ]),
      );
      const evidence = this.#witness?.(frames, first) ?? { tracks, isComplete: true };
      this.#previous = nameSpeakers(segment, evidence, this.#previous);
      return this.#previous;
    });
  }

  #contextStart(frame: number): number {
    const { step } = this.#layout;
    return framesIn(Math.floor(frame * step - CONTEXT_SECONDS), step);
  }
}

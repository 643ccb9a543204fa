import { concatenate } from '../dsp/arrays.ts';
import { FloatQueue } from '../dsp/float-queue.ts';
import { roundTime, union } from './spans.ts';
import type { Span } from './types.ts';

/** Consecutive frames from a detector. The arrays are equally long, and the caller may keep them. */
export interface Frames {
  /** Higher means overlap, whatever the input's level. */
  overlap: Float32Array;
  /** From 0 to 1; somebody speaks from 0.5 up. */
  speech: Float32Array;
  /** How active each of the detector's `speakers` is, in their order. */
  activity?: Float32Array[];
}

/** The speech or activity score from which somebody speaks. */
export const SPEAKING = 0.5;

/** Frames `from` up to but not including `to`. */
export interface FrameRange {
  readonly from: number;
  readonly to: number;
}

/** The frames that it takes to cover `seconds`. The margin absorbs the rounding of a step such as 0.02. */
export const framesIn = (seconds: number, step: number): number => Math.max(0, Math.ceil(seconds / step - 1e-6));

/** The time that frames cover. The last frame of a recording is cut off at its end. */
export const spanOf = ({ from, to }: FrameRange, step: number, duration: number): Span => ({
  start: roundTime(from * step),
  end: roundTime(Math.min(to * step, duration)),
});

/** 1 for each frame whose middle lies in one of the spans. */
export function labelFrames(spans: readonly Span[], step: number, frameCount: number): Uint8Array {
  const firstFrameFrom = (time: number) => Math.max(0, Math.ceil(time / step - 0.5 - 1e-6));
  const labels = new Uint8Array(frameCount);
  for (const { start, end } of union(spans)) labels.fill(1, firstFrameFrom(start), firstFrameFrom(end));
  return labels;
}

export function sliceFrames({ overlap, speech, activity }: Frames, from: number, to?: number): Frames {
  return {
    overlap: overlap.slice(from, to),
    speech: speech.slice(from, to),
    activity: activity?.map((track) => track.slice(from, to)),
  };
}

/** Consecutive frames, from frame `first` on. */
export class FrameQueue {
  first = 0;
  readonly #overlap = new FloatQueue();
  readonly #speech = new FloatQueue();
  #activity: FloatQueue[] | undefined;

  /** The frame that comes next. */
  get end(): number {
    return this.first + this.#overlap.length;
  }

  /** Valid until the next `push`. */
  get frames(): Frames {
    const activity = this.#activity?.map((track) => track.values);
    return { overlap: this.#overlap.values, speech: this.#speech.values, activity };
  }

  push({ overlap, speech, activity }: Frames): void {
    this.#overlap.push(overlap);
    this.#speech.push(speech);
    this.#activity ??= activity?.map(() => new FloatQueue());
    for (const [speaker, track] of activity?.entries() ?? []) this.#activity?.[speaker].push(track);
  }

  dropBefore(frame: number): void {
    const count = Math.max(0, Math.min(frame, this.end) - this.first);
    for (const track of [this.#overlap, this.#speech, ...(this.#activity ?? [])]) track.take(count);
    this.first += count;
  }
}

/** A part without activity has none. */
export function joinFrames(parts: readonly Frames[]): Frames {
  return {
    overlap: concatenate(parts.map(({ overlap }) => overlap)),
    speech: concatenate(parts.map(({ speech }) => speech)),
    activity: parts
      .find(({ activity }) => activity)
      ?.activity?.map((_, speaker) =>
        concatenate(parts.map(({ activity, speech }) => activity?.[speaker] ?? new Float32Array(speech.length))),
      ),
  };
}

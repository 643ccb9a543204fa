/** A stretch of a recording, in seconds. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A stretch in which one named person speaks. */
export interface Turn extends Span {
  readonly speaker: string;
}

/** A stretch in which people talk over each other. */
export interface OverlapSegment extends Span {
  /** The mean frame score. */
  readonly score: number;
  /** Who talks, where that is known, in the order in which they began: the second came in on the first. */
  readonly speakers?: readonly string[];
}

/** How often, and for how long, `speaker` came in while `over` was talking. */
export interface TalkOver {
  readonly speaker: string;
  readonly over: string;
  readonly count: number;
  readonly seconds: number;
}

/** What was found in one recording. Times are rounded to the millisecond. */
export interface OverlapResult {
  /** The version of this layout. */
  readonly version: 1;
  readonly file: string;
  readonly method: string;
  readonly threshold: number;
  readonly duration: number;
  readonly speechSeconds: number;
  readonly overlapSeconds: number;
  /** Overlap over speech time, and 0 where nobody speaks. */
  readonly overlapShare: number;
  /** Sorted, disjoint and inside the recording. */
  readonly segments: readonly OverlapSegment[];
  /** Where anybody speaks, overlap included. */
  readonly speech: readonly Span[];
  /** Whether the channels were heard as a mix or as one talker each. */
  readonly channels: 'mix' | 'separate';
  /** Who speaks when, where channels or a diarization say. */
  readonly turns?: readonly Turn[];
  /** Who came in on whom, where speakers are known. */
  readonly talkOver?: readonly TalkOver[];
  /** With `maxOverlap`: whether `overlapShare` is within that limit. */
  readonly verdict?: 'pass' | 'fail';
  /** Present when the recording stopped short of its stated end. */
  readonly truncated?: true;
  /** Value i covers [i · step, (i + 1) · step). */
  readonly scores?: { readonly step: number; readonly values: readonly number[] };
}

/** A recording that could not be read. */
export interface FailedRecording {
  readonly file: string;
  readonly error: string;
}

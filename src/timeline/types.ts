/** A stretch of a recording, in seconds. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A stretch in which one named person speaks. */
export interface Turn extends Span {
  readonly speaker: string;
}

/** What the timing of the turns says about an overlap. It says nothing of intent. */
export const OVERLAP_TYPES = ['interruption', 'attempt', 'backchannel', 'handover', 'collision'] as const;
/** One of `OVERLAP_TYPES`. */
export type OverlapType = (typeof OVERLAP_TYPES)[number];

/** A stretch in which people talk over each other. */
export interface OverlapSegment extends Span {
  /** The mean frame score. */
  readonly score: number;
  /** Who talks, where that is known, in the order in which they began: the second came in on the first. */
  readonly speakers?: readonly string[];
  /** Those of `speakers` whose name is a guess. */
  readonly guessed?: readonly string[];
  /** How the second speaker came in, where two are named. */
  readonly type?: OverlapType;
}

/** How often, and for how long, `speaker` came in while `over` was talking. */
export interface TalkOver {
  readonly speaker: string;
  readonly over: string;
  readonly count: number;
  readonly seconds: number;
  /** The same for each type that occurred. */
  readonly types?: Partial<Record<OverlapType, { readonly count: number; readonly seconds: number }>>;
}

/** One of a recording's audio tracks, or one file of a conversation. */
export interface TrackUse {
  /** From 1. */
  readonly track: number;
  readonly name?: string;
  readonly used: boolean;
  /** Why it was not used. */
  readonly reason?: string;
  /** Seconds that were added to its times to align it with the others. */
  readonly offset?: number;
  /** Seconds by which `offset` grows in each second of the track, where its clock runs at another speed. */
  readonly drift?: number;
}

/** What was found in one recording. Times are rounded to the millisecond. */
export interface OverlapResult {
  /** The version of this layout. */
  readonly version: 1;
  readonly file: string;
  readonly method: string;
  readonly threshold: number;
  readonly duration: number;
  /** With the option `start`: where listening began. Times still count from the recording's beginning. */
  readonly start?: number;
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
  /** Where speakers are found by voice: the stretches in which a second person cannot be ruled out. */
  readonly doubts?: readonly Span[];
  /** Who came in on whom, where speakers are known. */
  readonly talkOver?: readonly TalkOver[];
  /** With `maxOverlap`: whether there is speech, all was heard, and `overlapShare` is within that limit. */
  readonly verdict?: 'pass' | 'fail';
  /** Present when the recording stopped short of its stated end. */
  readonly truncated?: true;
  /** Present when the recording was not heard whole: one line that gives the cause. */
  readonly warning?: string;
  /** Present when the recording has several audio tracks. */
  readonly tracks?: readonly TrackUse[];
  /** Value i covers [i · step, (i + 1) · step). */
  readonly scores?: { readonly step: number; readonly values: readonly number[] };
}

export type { FailedRecording } from '../errors.ts';

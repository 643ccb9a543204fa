import type { Frames } from './frames.ts';
import type { TrackUse } from './types.ts';

export interface ThresholdPresets {
  readonly precision: number;
  readonly recall: number;
}

/** Whose activity the frames hold: a detector's enrolled voices, or channels that may or must be one talker each. */
export interface Talkers {
  readonly kind: 'voices' | 'channels' | 'possible channels';
  readonly names: readonly string[];
}

/** What it takes to read a method's frames. */
export interface FrameLayout {
  /** Seconds per frame. */
  readonly step: number;
  /** The method's own threshold. */
  readonly threshold: number;
  readonly presets?: ThresholdPresets;
  readonly talkers?: Talkers;
}

/** The people whose voices were told apart, block by block. */
export interface FoundSpeakers {
  readonly names: readonly string[];
  /** Seconds per block. */
  readonly step: number;
  /** Whose voice leads in each block, as an index into `names`. It means nothing where nobody speaks. */
  readonly leaders: Uint8Array;
  /** For each person, how like them each block sounds: about the cosine, once averaged over a stretch. */
  readonly likeness: readonly Float32Array[];
}

/** A recording's frame scores, before any threshold. It is plain data, so it can be posted between threads. */
export interface Analysis extends FrameLayout {
  readonly file: string;
  readonly method: string;
  readonly duration: number;
  readonly truncated: boolean;
  readonly warning?: string;
  readonly tracks?: readonly TrackUse[];
  readonly frames: Frames;
  /** Where listening began, if not at the beginning. Earlier frames are 0. */
  readonly start?: number;
  /** With the options `speakers` or `voices`, unless the channels say who speaks. */
  readonly speakers?: FoundSpeakers;
}

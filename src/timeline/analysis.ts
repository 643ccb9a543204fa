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
  /** Seconds a frame. */
  readonly step: number;
  /** The method's own threshold. */
  readonly threshold: number;
  readonly presets?: ThresholdPresets;
  readonly talkers?: Talkers;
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
}

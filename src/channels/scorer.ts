import type { FrameLayout } from '../timeline/analysis.ts';
import type { Frames } from '../timeline/frames.ts';

/** Like a `Detector`, for audio with any number of channels. */
export interface Scorer {
  readonly layout: FrameLayout;
  readonly lookAhead: number;
  readonly memory?: number;
  push(channels: readonly Float32Array[]): Frames;
  flush(): Frames;
}
